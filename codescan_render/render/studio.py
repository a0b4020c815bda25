"""Draws frames from their descriptions: the scene in GL, then the overlay."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import NDArray

from codescan_render.film import Camera, Frame, Production
from codescan_render.overlay.painter import Painter
from codescan_render.render.layer import Layer
from codescan_render.stopwatch import RunningStopwatch, Stopwatch
from codescan_render.units import Size

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver


def find_driver(device: str = "auto") -> "Driver":
    from codescan_render.gl.context import choose, drivers

    return choose(drivers(), device)


class Studio:
    """Owns one GL context. A frame is the same whatever was drawn before it."""

    def __init__(
        self,
        production: Production,
        size: Size,
        driver: "Driver",
        *,
        timed: bool = False,
        deep: bool = False,
        alpha: bool = False,
    ) -> None:
        """`deep` frames have 16 bits a channel. With `alpha`, frames have no scene and keep the overlay's alpha."""
        from codescan_render.gl.context import Context

        self._production, self._size, self._context = production, size, Context(driver.device)
        self._deep, self._alpha = deep, alpha
        self.stopwatch = RunningStopwatch(self._context.finish) if timed else Stopwatch()
        self._painter = Painter(size, production.viewport)
        self._pixels: NDArray[Any] = np.zeros((size.height, size.width, 4), np.uint16 if deep else np.uint8)

    @cached_property
    def _camera(self) -> Camera:
        return self._production.camera(self.stopwatch)

    @cached_property
    def _layer(self) -> Layer:
        return Layer(self._painter, self._size, self._production.viewport)

    def draw(self, *exposure: Frame) -> NDArray[Any]:
        """One frame, or the motion blur of several. The array is the studio's own, and the next call draws over it."""
        scenes = [frame.scene for frame in exposure if frame.scene is not None]
        overlays = [frame.overlay for frame in exposure]
        if all(overlay == overlays[0] for overlay in overlays[1:]):
            del overlays[1:]
        layered = self._deep or self._alpha or len(overlays) > 1
        if scenes:
            self._context.use()
            self._camera.draw(scenes, self._pixels)
            self._context.check()
        elif layered:
            self._pixels.fill(0)
        if not layered:
            self._painter.paint(self._pixels, overlays[0])
        elif any(overlays):
            self._layer.lay(self._pixels, overlays, straight=self._alpha)
        self.stopwatch.lap("overlay")
        return self._pixels

    def close(self) -> None:
        if "_camera" in vars(self):
            self._camera.close()
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
