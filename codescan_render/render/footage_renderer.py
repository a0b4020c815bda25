"""Draws the frames of footage cuts, without OpenGL."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from codescan_render.assets.clips import Clip, scaled_down
from codescan_render.assets.fitting import fill
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.playheads import Playheads
from codescan_render.core.units import Pixels, Size

KEPT_CLIPS = 3
"""This many of the latest clips stay open, which is enough for a dissolve at the end of a loop."""

Place = tuple[float, float, float, float]
"""The left, top, width and height of a picture in a frame."""


class FootageScene(NamedTuple):
    """The scene of a footage cut."""

    clip: Clip
    frame: int
    place: Place
    """Where the whole picture lies, in shares of the frame."""
    tallest: float | None
    """The greatest height that the picture reaches if it moves in this cut. One that rests lies on whole pixels."""
    look: Any
    """The film's look, if the cut asks for any of its effects."""
    time: Fraction
    """The time for those effects."""


class FootageRenderer:
    def __init__(self, cache: FrameCache | None) -> None:
        self._cache = cache
        self._open: dict[Clip, Playheads] = {}
        """The longest unused comes first."""

    def draw(self, samples: Sequence[FootageScene], into: Pixels) -> None:
        """Draws the first sample's frame. Footage has its own motion blur, so the others blur only a zoom or a pan."""
        scene, size = samples[0], Size(into.shape[1], into.shape[0])
        places = [_in_pixels(sample, size) for sample in samples]
        height = scene.tallest * size.height if scene.tallest else places[0][3]
        width = height * scene.clip.aspect if scene.tallest else places[0][2]
        clip = scaled_down(scene.clip, Size(max(round(width), 1), max(round(height), 1)))
        pixels = self._playheads(clip).frame(scene.frame)
        if len(set(places)) == 1:
            draw_picture(pixels, places[0], clip.background, into)
            return
        total = np.full(into.shape, len(places) // 2, np.uint16)
        for place in places:
            draw_picture(pixels, place, clip.background, into)
            total += into
        into[:] = total // len(places)

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].close()

    def _playheads(self, clip: Clip) -> Playheads:
        self._open[clip] = self._open.pop(clip, None) or Playheads(clip, self._cache)
        if len(self._open) > KEPT_CLIPS:
            self._open.pop(next(iter(self._open))).close()
        return self._open[clip]


def _in_pixels(scene: FootageScene, size: Size) -> Place:
    place = np.multiply(scene.place, (*size, *size)).round(4)
    if not scene.tallest:
        whole = np.maximum(place[2:].round(), 1)
        place = np.array([*np.floor(place[:2] + (place[2:] - whole) / 2 + 0.5), *whole])
    left, top, width, height = place.tolist()
    return left, top, width, height


def draw_picture(pixels: Pixels, place: Place, background: str, into: Pixels) -> None:
    """Draws opaque `pixels` at a place that may lie between pixels, and the `background` around them."""
    size, own = Size(into.shape[1], into.shape[0]), Size(pixels.shape[1], pixels.shape[0])
    x, y, width, height = place
    left, top = max(math.ceil(x), 0), max(math.ceil(y), 0)
    right, bottom = min(math.floor(round(x + width, 3)), size.width), min(math.floor(round(y + height, 3)), size.height)
    if (left, top, right, bottom) != (0, 0, *size):
        fill(into, background)
    if right <= left or bottom <= top:
        return
    across, down = own.width / width, own.height / height
    box = (
        (left - x) * across,
        (top - y) * down,
        min((right - x) * across, own.width),
        min((bottom - y) * down, own.height),
    )
    if across == down == 1 and not (x % 1 or y % 1):
        into[top:bottom, left:right] = pixels[int(box[1]) : int(box[3]), int(box[0]) : int(box[2])]
    else:
        picture = Image.frombuffer("RGBX", own, pixels, "raw", "RGBX", 0, 1)
        into[top:bottom, left:right] = picture.resize((right - left, bottom - top), Image.Resampling.LANCZOS, box)
    # A row or column that the picture covers in part gets that share of the one beside it.
    for lines, first, end, near, far in (
        (into.swapaxes(0, 1), left, right, x, x + width),
        (into, top, bottom, y, y + height),
    ):
        for line, inner, share in (first - 1, first, first - near), (end, end - 1, far - end):
            if 0 <= line < len(lines):
                lines[line] = lines[line] * (1 - share) + lines[inner] * share + 0.5
