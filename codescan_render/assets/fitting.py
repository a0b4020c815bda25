"""Fits frames to a screen: their orientation, and cropping or letterboxing them to its aspect ratio."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.units import Pixels, Point, Size

Box = tuple[int, int, int, int]
"""The left, top, right and bottom of a part of a picture, in pixels."""
Window = tuple[float, float, float, float]
"""The same, in shares of the upright picture. What lies beyond 0 to 1 is bars."""


class Orientation(NamedTuple):
    """The steps that make a stored frame upright: swap its axes, mirror it left to right, then top to bottom."""

    swap: bool = False
    mirror_x: bool = False
    mirror_y: bool = False

    def size(self, size: Size) -> Size:
        """Returns a stored size as upright, or an upright one as stored."""
        return Size(size.height, size.width) if self.swap else size

    def stored_point(self, upright: Point) -> Point:
        """Returns where an upright point is stored. Both are fractions of the picture, from its top left."""
        x = 1 - upright[0] if self.mirror_x else upright[0]
        y = 1 - upright[1] if self.mirror_y else upright[1]
        return (y, x) if self.swap else (x, y)

    def upright_point(self, stored: Point) -> Point:
        """Undoes `stored_point`."""
        x, y = stored[::-1] if self.swap else stored
        return 1 - x if self.mirror_x else x, 1 - y if self.mirror_y else y

    def upright(self, pixels: Pixels) -> Pixels:
        """Returns stored pixels of shape (h, w, 4) upright and C-contiguous."""
        whole = pixels.view(np.uint32)[..., 0]  # Moving whole pixels is several times faster than moving bytes.
        return np.ascontiguousarray(self.turned(whole))[..., None].view(np.uint8)

    def turned(self, plane: NDArray[Any]) -> NDArray[Any]:
        """Returns an upright view of a stored array of shape (h, w)."""
        return (plane.T if self.swap else plane)[:: -1 if self.mirror_y else 1, :: -1 if self.mirror_x else 1]


def size_of(box: Box) -> Size:
    return Size(box[2] - box[0], box[3] - box[1])


def cover(picture: Box, aspect: float, centre: Point) -> Box:
    """Returns the largest box of that aspect within `picture`, as nearly about `centre` as fits."""
    whole = size_of(picture)
    width = max(1, min(whole.width, round(whole.height * aspect)))
    height = max(1, min(whole.height, round(whole.width / aspect)))
    # An even corner keeps subsampled chroma aligned with luma.
    left = picture[0] + (min(max(round(centre[0] * whole.width - width / 2), 0), whole.width - width) & ~1)
    top = picture[1] + (min(max(round(centre[1] * whole.height - height / 2), 0), whole.height - height) & ~1)
    return left, top, left + width, top + height


def contain(aspect: float, size: Size) -> Size:
    """Returns the largest size of that aspect within `size`."""
    width, height = min(size.width, round(size.height * aspect)), min(size.height, round(size.width / aspect))
    return Size(max(1, width), max(1, height))


def contained_shares(aspect: float, frame: float) -> Point:
    """Returns the shares of a frame's width and height that a picture of that aspect takes if it is shown whole."""
    return min(aspect / frame, 1), min(frame / aspect, 1)


def whole_pixel(colour: str) -> NDArray[np.uint32]:
    """Returns `#rrggbb` as the four bytes of opaque RGBA, in one number."""
    return np.frombuffer(bytes.fromhex(f"{colour[1:]}ff"), np.uint32)


def letterboxed(pixels: Pixels, size: Size, background: str) -> Pixels:
    """Returns RGBA of that size, with `pixels` in its middle and the `background` around them."""
    if pixels.shape[1::-1] == size:
        return pixels
    framed = np.full((size.height, size.width, 1), whole_pixel(background)).view(np.uint8)
    height, width = pixels.shape[:2]
    top, left = (size.height - height) // 2, (size.width - width) // 2
    framed[top : top + height, left : left + width] = pixels
    return framed
