"""Draws frames from their descriptions: the scene in GL or the footage, and then the overlay."""

import sys
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple, Self

import av
import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.frame_conversion import FrameConverter
from codescan_render.core.stopwatch import RunningStopwatch, Stopwatch
from codescan_render.core.units import Size
from codescan_render.overlay.painter import Painter
from codescan_render.protocol.film import AnyFrame, FlatDesign, FlatScene, RendererOptions, Scene, SceneRenderer
from codescan_render.render.compositor import composite, dissolve
from codescan_render.render.exposure import Dissolve, Exposure
from codescan_render.render.footage_renderer import FootageRenderer, FootageScene

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

MakeSceneRenderer = Callable[[RendererOptions], SceneRenderer[Scene]]
"""A film's `renderer`."""


class Raster(NamedTuple):
    """The grid of pixels that a frame is drawn on."""

    size: Size
    viewport: Size
    deep: bool = False
    """Whether a channel has 16 bits, and not 8."""
    alpha: bool = False
    """Whether the frame has straight alpha, from its overlay and from a scene with a transparent background."""
    subsampled: bool = False
    """Whether the frame will be encoded in 4:2:0 at 8 bits, so that footage need be drawn in no more than that."""


class _Buffers:
    def __init__(self, raster: Raster) -> None:
        self.painter = Painter(raster.size, raster.viewport)
        self.pixels: NDArray[Any] = np.zeros((*raster.size[::-1], 4), np.uint16 if raster.deep else np.uint8)


class FrameRenderer:
    """Owns one GL context, and draws any frames of one film in it. A frame is the same whatever was drawn before."""

    def __init__(
        self,
        make_scene_renderer: MakeSceneRenderer,
        driver: "Driver",
        frame_cache: FrameCache | None = None,
        *,
        timed: bool = False,
    ) -> None:
        from codescan_render.gl.platform.context import Context

        self._context = Context(driver.device)
        self.stopwatch = RunningStopwatch(self._context.finish) if timed else Stopwatch()
        self._scenes = make_scene_renderer(RendererOptions(self.stopwatch, driver.takes_shortcuts, frame_cache))
        self._footage, self._converter = FootageRenderer(frame_cache), FrameConverter()
        self._buffers = lru_cache(maxsize=1)(_Buffers)

    def draw(self, exposure: Exposure, raster: Raster) -> NDArray[Any]:
        """Draws one frame of the film. The next call draws over the array that this returns."""
        if not isinstance(exposure, Dissolve):
            return self._draw_samples(exposure, raster)
        under = self.draw(exposure.under, raster).copy()
        pixels = self.draw(exposure.over, raster)
        dissolve(under, pixels, exposure.share, straight=raster.alpha)
        self.stopwatch.lap("dissolve")
        return pixels

    def draw_to_encode(self, exposure: Exposure, raster: Raster) -> NDArray[Any] | av.VideoFrame:
        """Draws as `draw` does, but footage with nothing over it stays video, and never goes through RGB."""
        if raster.subsampled and not (isinstance(exposure, Dissolve) or any(frame.overlay for frame in exposure)):
            footage = _footage_in(exposure)
            if footage and not footage[0].look and (video := self._footage.video_frame(footage, raster.size)):
                self.stopwatch.lap("footage")
                return video
        return self.draw(exposure, raster)

    def _draw_samples(self, exposure: Sequence[AnyFrame], raster: Raster) -> NDArray[Any]:
        buffers = self._buffers(raster)
        scenes = [frame.scene for frame in exposure if frame.scene is not None]
        overlays = [frame.overlay for frame in exposure]
        if all(overlay == overlays[0] for overlay in overlays[1:]):
            del overlays[1:]
        layered = raster.deep or raster.alpha or len(overlays) > 1
        if footage := _footage_in(exposure):
            self._draw_footage(footage, raster, buffers.pixels)
        elif scenes:
            self._draw_scenes(scenes, buffers.pixels, alpha=raster.alpha)
        elif layered:
            buffers.pixels.fill(0)
        if not layered:
            buffers.painter.paint(buffers.pixels, overlays[0])
        elif any(overlays):
            composite(buffers.pixels, buffers.painter, overlays, straight=raster.alpha)
        self.stopwatch.lap("overlay")
        return buffers.pixels

    def _draw_scenes(self, samples: Sequence[Scene], into: NDArray[Any], *, alpha: bool = False) -> None:
        self._context.use()
        self._scenes.draw(samples, into, alpha=alpha)
        self._context.check()

    def _draw_footage(self, samples: tuple[FootageScene, ...], raster: Raster, into: NDArray[Any]) -> None:
        scene, size = samples[0], raster.size
        if raster.subsampled and (frame := self._footage.video_frame(samples, size)):
            pixels = self._converter.srgb(frame, (0, 0, *size), size, None, None)
        else:
            pixels = self._footage.pixels(samples, size)
        self.stopwatch.lap("footage")
        if scene.look:
            self._draw_scenes([FlatScene(FlatDesign(raster.viewport), scene.look, scene.time, pixels)], into)
        else:
            into[:] = pixels * np.uint16(257) if raster.deep else pixels

    def close(self) -> None:
        if sys.is_finalizing():
            return  # PyOpenGL can no longer look up a function, and the process's end frees everything.
        self._footage.close()
        self._context.use()
        self._scenes.close()
        self._context.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _footage_in(samples: Sequence[AnyFrame]) -> tuple[FootageScene, ...]:
    return tuple(frame.scene for frame in samples if isinstance(frame.scene, FootageScene))
