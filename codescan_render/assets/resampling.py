"""Draws a picture at any size and place in a frame, to a fraction of a pixel."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter, ImageOps

from codescan_render.core.units import Pixels, Size

Place = tuple[float, float, float, float]
"""The left, top, width and height of a picture in a frame."""
COARSE, SIGMA = 128, 6
"""A blurred fill is made with this many pixels along its longer side, and a Gaussian of this many."""


def draw_moving(
    picture: Pixels, places: Sequence[Place], background: NDArray[Any], into: Pixels, blur_fill: float
) -> None:
    """Draws the mean of a picture at each of `places`, which are in pixels, with the `background` around it.

    The picture is opaque RGBA, or one plane. The background is one of its pixels, as a single number. `blur_fill` is
    the opacity of a blurred copy of the picture that lies over it.
    """

    def fill_bars() -> None:
        if blur_fill:
            into[:] = _blurred(picture, background, blur_fill, Size(into.shape[1], into.shape[0]))
        else:
            into.view(background.dtype)[:] = background

    if len(set(places)) == 1:
        _draw(picture, places[0], fill_bars, into)
        return
    total = np.full(into.shape, len(places) // 2, np.uint16)
    for place in places:
        _draw(picture, place, fill_bars, into)
        total += into
    into[:] = total // len(places)


def _blurred(picture: Pixels, background: NDArray[Any], opacity: float, size: Size) -> Pixels:
    """Returns the picture covering a frame of that size, blurred, and laid over the background."""
    coarse = Size(*(max(round(side * COARSE / max(size)), 1) for side in size))
    small = ImageOps.fit(_image(picture), coarse, Image.Resampling.BOX).filter(ImageFilter.GaussianBlur(SIGMA))
    behind = np.atleast_1d(background).view(np.uint8).ravel()
    mixed = np.rint(np.asarray(small) * opacity + behind * (1 - opacity)).astype(np.uint8)
    return np.asarray(_image(mixed).resize(size, Image.Resampling.BILINEAR))


def _draw(picture: Pixels, place: Place, fill_bars: Callable[[], None], into: Pixels) -> None:
    size, (x, y, width, height) = Size(into.shape[1], into.shape[0]), place
    # These are the pixels that the picture covers whole.
    left, top = max(math.ceil(x), 0), max(math.ceil(y), 0)
    right, bottom = min(math.floor(round(x + width, 3)), size.width), min(math.floor(round(y + height, 3)), size.height)
    if (left, top, right, bottom) != (0, 0, *size):
        fill_bars()
    if right <= left or bottom <= top:
        return
    own = np.array(picture.shape[1::-1] * 2)
    box = np.minimum((left - x, top - y, right - x, bottom - y) * (own / ((width, height) * 2)), own)
    into[top:bottom, left:right] = _resampled(picture, box, Size(right - left, bottom - top))
    # A row or a column that it covers in part gets that share of the one beside it.
    columns = into.swapaxes(0, 1), left, right, x, x + width
    for lines, first, end, near, far in columns, (into, top, bottom, y, y + height):
        for line, inner, share in (first - 1, first, first - near), (end, end - 1, far - end):
            if 0 <= line < len(lines):
                lines[line] = lines[line] * (1 - share) + lines[inner] * share + 0.5


def _resampled(picture: Pixels, box: NDArray[np.float64], size: Size) -> Pixels:
    """Returns the part of a picture between the edges in `box`. Lanczos' kernel is nearly as sharp at every phase."""
    left, top, right, bottom = box.tolist()
    if (right - left, bottom - top) == size and not (left % 1 or top % 1):
        return picture[int(top) : int(bottom), int(left) : int(right)]
    return np.asarray(_image(picture).resize(size, Image.Resampling.LANCZOS, (left, top, right, bottom)))


def _image(picture: Pixels) -> Image.Image:
    mode = "RGBX" if picture.ndim == 3 else "L"  # As RGBA, Pillow would premultiply it before it resizes.
    return Image.frombuffer(mode, picture.shape[1::-1], np.ascontiguousarray(picture), "raw", mode, 0, 1)
