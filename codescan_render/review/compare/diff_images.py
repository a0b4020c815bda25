"""The pictures that show a reader how two frames differ."""

from functools import reduce
from typing import NamedTuple

import numpy as np
from PIL import Image

from codescan_render.review.compare.scores import Bitmap, Scores, composited, distance, over_black_and_white

MAX_SIDE = 1920
"""Larger frames are shown reduced, with a detail at full size."""
DETAIL = 96, 54
"""The width and height of the detail, in pixels."""
CHECKER = 8
"""The side, in pixels, of the squares that show through a transparent frame."""
HEAT = {0: "#000000", 1: "#0c2a30", 2: "#14505a", 8: "#5fc9c8", 24: "#ff7c5c", 96: "#ffffff"}
"""The heat map's colour at each difference in levels. It is steep at first, where the film's faults are."""


class ImageSet(NamedTuple):
    """The two frames, or a part of them, and the heat map of their difference."""

    before: Image.Image | None
    after: Image.Image | None
    heat: Image.Image | None = None


class DiffImages(NamedTuple):
    whole: ImageSet
    detail: ImageSet | None = None
    """The area around the worst window, pixel for pixel."""

    @property
    def pixels(self) -> int:
        return max((view.width * view.height for view in self.whole if view), default=0)


def diff_images(before: Bitmap | None, after: Bitmap | None, scores: Scores | None) -> DiffImages:
    shown = [None if bitmap is None else _on_checkerboard(bitmap) for bitmap in (before, after)]
    whole = ImageSet(*(None if bitmap is None else _reduced(bitmap) for bitmap in shown))
    if before is None or after is None or scores is None:
        return DiffImages(whole)
    apart = (distance(*frames) for frames in over_black_and_white(before, after))
    levels = reduce(np.maximum, (channels[..., channel] for channels in apart for channel in range(3)))
    left, top = (
        max(0, min(middle - side // 2, extent - side))
        for middle, side, extent in zip(scores.worst, DETAIL, levels.shape[::-1], strict=True)
    )
    part = np.s_[top : top + DETAIL[1], left : left + DETAIL[0]]
    crops = [Image.fromarray(bitmap[part]) for bitmap in shown if bitmap is not None]
    detail = ImageSet(crops[0], crops[1], _heat(levels[part]))
    return DiffImages(whole._replace(heat=_heat(_brightest(levels))), detail)


def _on_checkerboard(bitmap: Bitmap) -> Bitmap:
    if bitmap.shape[2] == 3:
        return bitmap
    rows, columns = np.ogrid[: bitmap.shape[0], : bitmap.shape[1]]
    return composited(bitmap, np.where((rows // CHECKER + columns // CHECKER) % 2, 96, 144).astype(np.uint8)[..., None])


def _factor(pixels: Bitmap) -> int:
    return -(-int(max(pixels.shape[:2])) // MAX_SIDE)


def _reduced(pixels: Bitmap) -> Image.Image:
    return Image.fromarray(pixels).reduce(_factor(pixels))


def _brightest(levels: Bitmap) -> Bitmap:
    """Downscales by the same factor as `_reduced`, but to each block's maximum, so that a single pixel survives."""
    step = _factor(levels)
    for axis in (0, 1) if step > 1 else ():
        levels = np.maximum.reduceat(levels, np.arange(0, levels.shape[axis], step), axis=axis)
    return levels


def _heat(levels: Bitmap) -> Image.Image:
    stops = np.array([list(bytes.fromhex(colour[1:])) for colour in HEAT.values()])
    palette = np.stack([np.interp(np.arange(256), list(HEAT), channel) for channel in stops.T], axis=1)
    picture = Image.fromarray(levels).copy()
    picture.putpalette(np.rint(palette).astype(np.uint8).tobytes())
    return picture
