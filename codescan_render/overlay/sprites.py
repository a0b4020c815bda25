"""Sprites, which are rasterised items at whole-pixel places, and the canvas on which they are composited."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from codescan_render.overlay.items import Rect, Rgba

Bounds = tuple[int, int, int, int]
"""A box's left, top, right and bottom, in pixels."""


class Sprite(NamedTuple):
    """A solid rectangle of `colour`, or `colour` through an "L" mask, or a premultiplied "RGBa" `image` alone."""

    bounds: Bounds
    colour: Rgba | None
    image: Image.Image | None = None

    @classmethod
    def of(cls, image: Image.Image, left: int, top: int, colour: Rgba | None = None) -> "Sprite":
        """Returns the sprite of `image` at a place. The alpha of `colour` moves into the mask."""
        bounds = (left, top, left + image.width, top + image.height)
        if colour is None:
            return cls(bounds, None, image)
        return cls(bounds, colour._replace(alpha=255), image).faded(colour.alpha / 255)

    def moved(self, x: int, y: int) -> "Sprite":
        left, top, right, bottom = self.bounds
        return Sprite((left + x, top + y, right + x, bottom + y), self.colour, self.image)

    def faded(self, opacity: float) -> "Sprite":
        level = round(255 * opacity)
        if level == 255:
            return self
        if self.image:
            clear = Image.new(self.image.mode, self.image.size)
            return self._replace(image=Image.blend(clear, self.image, level / 255))
        assert self.colour
        return self._replace(colour=self.colour.faded(opacity))

    def cropped(self, bounds: Bounds) -> "Sprite | None":
        kept = overlap(self.bounds, bounds)
        if kept is None or kept == self.bounds:
            return kept and self
        left, top = self.bounds[:2]
        image = self.image and self.image.crop((kept[0] - left, kept[1] - top, kept[2] - left, kept[3] - top))
        return Sprite(kept, self.colour, image)


class BackdropBlur(NamedTuple):
    """Blurs what lies under the mask of `shape`, reading nothing outside its bounds."""

    shape: Sprite
    sigma: float

    @property
    def bounds(self) -> Bounds:
        return self.shape.bounds

    def moved(self, x: int, y: int) -> "BackdropBlur":
        return BackdropBlur(self.shape.moved(x, y), self.sigma)


class Canvas:
    """Composites sprites in place on a C-contiguous (height, width, 4) array of premultiplied RGBA."""

    def __init__(self, pixels: NDArray[np.uint8]) -> None:
        self.pixels = pixels
        # As "RGBX", Pillow blends all four bytes alike, which is "over" for premultiplied colour. Its core object is
        # used because `Image.paste` would copy a borrowed buffer, and convert premultiplied sources.
        self._image = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels.data, "raw", "RGBX", 0, 1)  # type: ignore[arg-type]

    def lay(self, sprite: Sprite | BackdropBlur) -> None:
        if isinstance(sprite, BackdropBlur):
            self._blur(*sprite)
            return
        bounds, colour, image = sprite
        target = self._image.im
        if image:
            target.paste(colour or image.im, bounds, image.im)
        elif colour and colour.alpha == 255:
            target.paste(colour, bounds)
        elif colour and (seen := overlap(bounds, (0, 0, *self._image.size))):
            premultiplied = (*(round(value * colour.alpha / 255) for value in colour[:3]), colour.alpha)
            block = Image.new("RGBa", (seen[2] - seen[0], seen[3] - seen[1]), premultiplied)
            target.paste(block.im, seen, block.im)

    def _blur(self, shape: Sprite, sigma: float) -> None:
        seen = shape.cropped((0, 0, *self._image.size))
        if seen and seen.image:
            blurred = self._image.crop(seen.bounds).filter(ImageFilter.GaussianBlur(sigma))
            self._image.im.paste(blurred.im, seen.bounds, seen.image.im)


def overlap(a: Bounds, b: Bounds) -> Bounds | None:
    left, top, right, bottom = max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])
    return (left, top, right, bottom) if left < right and top < bottom else None


def around(areas: Iterable[Sequence[float]], margin: int = 0) -> Bounds:
    """Returns the whole-pixel bounding box of `areas`, each a left, top, right and bottom, grown by `margin`."""
    left, top, right, bottom = Rect.enclosing(areas)
    return math.floor(left) - margin, math.floor(top) - margin, math.ceil(right) + margin, math.ceil(bottom) + margin


def coverage_blocks(rect: Rect) -> Iterator[tuple[Bounds, float]]:
    """Yields `rect` as up to nine blocks of whole pixels, each with the share of its pixels that `rect` covers."""
    for top, bottom, down in _spans(rect.top, rect.bottom):
        for left, right, across in _spans(rect.left, rect.right):
            yield (left, top, right, bottom), across * down


def _spans(start: float, end: float) -> list[tuple[int, int, float]]:
    start, end = round(start, 3), round(end, 3)
    first, last = math.ceil(start), math.floor(end)
    if first > last:
        return [(last, first, end - start)] if end > start else []
    spans = (first - 1, first, first - start), (first, last, float(last > first)), (last, last + 1, end - last)
    return [span for span in spans if span[2] > 0]


def flattened(sprites: Iterable[Sprite], bounds: Bounds) -> Image.Image:
    """Returns what `sprites` paint within `bounds`, as one "RGBa" image."""
    left, top, right, bottom = bounds
    canvas = Canvas(np.zeros((bottom - top, right - left, 4), np.uint8))
    for sprite in sprites:
        canvas.lay(sprite.moved(-left, -top))
    return Image.frombytes("RGBa", (right - left, bottom - top), canvas.pixels.tobytes())


def merged(sprites: Sequence[Sprite], sigma: float) -> Sprite:
    """Returns `sprites` as one, blurred by a Gaussian of `sigma` pixels, which may be 0."""
    bounds = around((sprite.bounds for sprite in sprites), math.ceil(2.6 * sigma) + 1)
    image = flattened(sprites, bounds)
    return Sprite(bounds, None, image.filter(ImageFilter.GaussianBlur(sigma)) if sigma else image)


def clipped(sprites: Sequence[Sprite], rect: Rect) -> list[Sprite]:
    """Returns the parts of `sprites` inside `rect`, whose edges may fall between pixels."""
    blocks = list(coverage_blocks(rect))
    return [part.faded(share) for sprite in sprites for bounds, share in blocks if (part := sprite.cropped(bounds))]
