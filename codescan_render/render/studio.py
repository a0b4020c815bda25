"""Draws frames from their descriptions: the scene in GL, then the overlay."""

from functools import cached_property
from typing import TYPE_CHECKING, Self

import numpy as np

from codescan_render.film import Camera, Frame, Production
from codescan_render.overlay.painter import Painter
from codescan_render.stopwatch import RunningStopwatch, Stopwatch
from codescan_render.units import Pixels, Size

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver


def find_driver(device: str = "auto") -> "Driver":
    from codescan_render.gl.context import choose, drivers

    return choose(drivers(), device)


class Studio:
    """Owns one GL context. A frame is the same whatever was drawn before it."""

    def __init__(self, production: Production, size: Size, driver: "Driver", *, timed: bool = False) -> None:
        from codescan_render.gl.context import Context

        self._production, self._context = production, Context(driver.device)
        self.stopwatch = RunningStopwatch(self._context.finish) if timed else Stopwatch()
        self._painter = Painter(size, production.viewport)
        self._pixels = np.zeros((size.height, size.width, 4), np.uint8)

    @cached_property
    def _camera(self) -> Camera:
        return self._production.camera(self.stopwatch)

    def draw(self, frame: Frame) -> Pixels:
        """The array is the studio's own, and is drawn over by the next call."""
        if frame.scene is not None:
            self._context.use()
            self._camera.draw([frame.scene], self._pixels)
            self._context.check()
        self._painter.paint(self._pixels, frame.overlay)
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
