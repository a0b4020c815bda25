"""Draws the frames of footage cuts, without OpenGL."""

from fractions import Fraction
from functools import lru_cache
from typing import Any, NamedTuple

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace
from numpy.typing import NDArray

from codescan_render.assets.clips import Clip, ClipReader, scaled_down
from codescan_render.assets.fitting import whole_pixel
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.frame_conversion import planes_of
from codescan_render.assets.playheads import Playheads
from codescan_render.assets.resampling import Place, draw_moving
from codescan_render.core.units import Pixels, Size
from codescan_render.geometry.look import rgb

KEPT_CLIPS = 3
"""This many of the latest clips stay open, which is enough for a dissolve at the end of a loop."""


class FootageScene(NamedTuple):
    """The scene of a footage cut."""

    clip: Clip
    frame: int
    place: Place
    """Where the whole picture lies, in shares of the frame."""
    tallest: float | None
    """The greatest height that the picture reaches if it moves in this cut. One that rests lies on whole pixels."""
    blur_fill: float
    """The opacity of a blurred copy of the picture in its bars."""
    look: Any
    """The film's look, if the cut asks for any of its effects."""
    time: Fraction
    """The time for those effects."""


class FootageRenderer:
    def __init__(self, cache: FrameCache | None) -> None:
        self._cache = cache
        self._open: dict[Clip, Playheads] = {}
        """The longest unused comes first."""
        # A still, or a clip that is slower than the film, repeats its frames. A dissolve takes turns with two.
        self.pixels, self.video_frame = lru_cache(2)(self._pixels), lru_cache(2)(self._video_frame)

    def _pixels(self, samples: tuple[FootageScene, ...], size: Size) -> Pixels:
        """Draws the first sample's frame. Footage has its own motion blur, so the others blur only a zoom or a pan."""
        scene, into = samples[0], np.empty((size.height, size.width, 4), np.uint8)
        pixels, places = self._reader(scene, size).frame(scene.frame), [_in_pixels(each, size) for each in samples]
        draw_moving(pixels, places, whole_pixel(scene.clip.background), into, scene.blur_fill)
        return into

    def _video_frame(self, samples: tuple[FootageScene, ...], size: Size) -> av.VideoFrame | None:
        """Draws the same in 4:2:0 if the clip is BT.709 video, which takes half the samples and no conversion."""
        scene, places = samples[0], [_in_pixels(each, size) for each in samples]
        if not (planes := self._reader(scene, size).planes(scene.frame)):
            return None
        frame = av.VideoFrame(*size, "yuv420p")
        frame.colorspace, frame.color_range = Colorspace.ITU709, ColorRange.MPEG
        halved = [(left / 2, top / 2, width / 2, height / 2) for left, top, width, height in places]
        for each in zip(planes, (places, halved, halved), _ycbcr(scene.clip.background), planes_of(frame), strict=True):
            draw_moving(*each, scene.blur_fill)
        return frame

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _reader(self, scene: FootageScene, size: Size) -> ClipReader:
        """Returns a reader of the scene's clip, at the largest size at which its cut shows it."""
        *_, width, height = _in_pixels(scene, size)
        if scene.tallest:
            width, height = scene.tallest * size.height * scene.clip.aspect, scene.tallest * size.height
        clip = scaled_down(scene.clip, Size(max(round(width), 1), max(round(height), 1)))
        self._open[clip] = self._open.pop(clip) if clip in self._open else Playheads(clip, self._cache)
        if len(self._open) > KEPT_CLIPS:
            self._open.pop(next(iter(self._open))).close()
        return self._open[clip].reader(scene.frame)


def _ycbcr(colour: str) -> NDArray[np.uint8]:
    """Returns a colour's Y, Cb and Cr in BT.709's limited range, as (3, 1)."""
    red, green, blue = rgb(colour)
    luma = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    levels = 16 + 219 * luma, 128 + 224 * (blue - luma) / 1.8556, 128 + 224 * (red - luma) / 1.5748
    return np.rint(levels).astype(np.uint8)[:, None]


def _in_pixels(scene: FootageScene, size: Size) -> Place:
    place = np.multiply(scene.place, (*size, *size)).round(4)
    if not scene.tallest:
        whole = np.maximum(place[2:].round(), 1)
        place = np.array([*np.floor(place[:2] + (place[2:] - whole) / 2 + 0.5), *whole])
    left, top, width, height = place.tolist()
    return left, top, width, height
