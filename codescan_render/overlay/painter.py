"""Compositing a display list over a frame."""

import math
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.core.units import Size
from codescan_render.overlay.coverage import (
    SummedMask,
    colour_masks,
    rounded,
    stroke_mask,
    text_gamma_table,
    text_mask,
    to_mask,
)
from codescan_render.overlay.glyphs import split_by_colour
from codescan_render.overlay.items import (
    Box,
    Card,
    Cells,
    Drawing,
    Frost,
    GradientBox,
    Group,
    PictureBox,
    Primitive,
    Rect,
    SoftBox,
    Stroke,
    Text,
)
from codescan_render.overlay.shapes import (
    CARD_MARGIN,
    PixelTransform,
    box_sprites,
    card_sprites,
    cell_sprites,
    gradient_sprites,
    picture_sprites,
    soft_box_sprites,
)
from codescan_render.overlay.shaping import Glyph
from codescan_render.overlay.sprites import BackdropBlur, Canvas, Sprite, around, clipped, flattened, merged
from codescan_render.protocol.editing import OverlayItem

T = TypeVar("T", SummedMask, tuple[SummedMask, ...], Image.Image, list[Sprite])

_LEAST_CACHE = 24 << 20
_CACHE_FRAMES = 3
"""The cache holds as many bytes as this many frames, or the least above."""


class SpriteCache:
    """A least-recently-used cache of sprites and masks that holds at most `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self.budget, self.held = budget, 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        # Taken out and put back, to make it the newest.
        entry = self._kept.pop(key, None)
        if entry is None:
            made = make()
            entry = made, _bytes_of(made)
            self.held += entry[1]
        self._kept[key] = entry
        while self.held > self.budget:
            self.held -= self._kept.popitem(last=False)[1][1]
        sprite: T = entry[0]
        return sprite


def _bytes_of(sprite: SummedMask | tuple[SummedMask, ...] | Image.Image | list[Sprite] | None) -> int:
    """Returns the bytes that a sprite holds, with an allowance for the Python objects."""
    if isinstance(sprite, SummedMask):
        return 1000 + sprite.sums.nbytes
    if isinstance(sprite, Image.Image):
        return 1000 + sprite.width * sprite.height * len(sprite.getbands())
    return 500 + sum(_bytes_of(part.image if isinstance(part, Sprite) else part) for part in sprite or ())


class Painter:
    """Paints display lists laid out for `viewport` on frames of `size`.

    Every sprite is a function of its key alone, so a frame does not depend on those painted before it.
    """

    def __init__(self, size: Size, viewport: Size) -> None:
        self._size = size
        self._to_pixels = PixelTransform(size.width / viewport.width, size.height / viewport.height)
        self._scale = max(self._to_pixels.scale_x, self._to_pixels.scale_y)
        self.cache = SpriteCache(max(_LEAST_CACHE, _CACHE_FRAMES * 4 * size.width * size.height))

    def paint(self, frame: NDArray[np.uint8], items: Sequence[OverlayItem]) -> None:
        """Composites `items` in place on `frame`: C-contiguous RGBA, (height, width, 4), top row first."""
        if frame.shape != (self._size.height, self._size.width, 4) or not frame.flags.carray:
            raise ValueError(f"the frame must be writable, C-contiguous, {self._size} RGBA")
        canvas = Canvas(frame)
        for sprite in self.sprites(items):
            canvas.lay(sprite)

    def sprites(self, items: Sequence[OverlayItem]) -> Iterator[Sprite | BackdropBlur]:
        """Rasterises `items`, and yields the sprites in the order in which they are to be painted."""
        for item in items:
            if isinstance(item, Frost):
                rect = self._to_pixels.rect(item.rect)
                bounds = around([rect])
                mask = to_mask(rounded(rect, self._to_pixels.length(item.radius), bounds))
                yield BackdropBlur(Sprite.of(mask, *bounds[:2]), self._to_pixels.length(item.blur))
            else:
                assert isinstance(item, Drawing)
                yield from self._sprites(item, self._to_pixels)

    def _sprites(self, item: Drawing, to_pixels: PixelTransform) -> list[Sprite]:
        if not isinstance(item, Group):
            return self.cache.get((item, to_pixels), lambda: self._draw(item, to_pixels))
        inner = to_pixels.within(item.offset, item.zoom)
        sprites = [sprite for member in item.items for sprite in self._sprites(member, inner)]
        if sprites and (item.blur or item.opacity < 1):
            sprites = [merged(sprites, inner.length(item.blur)).faded(item.opacity)]
        return clipped(sprites, inner.rect(item.clip)) if item.clip else sprites

    def _draw(self, item: Primitive, to_pixels: PixelTransform) -> list[Sprite]:
        match item:
            case Box():
                return box_sprites(item, to_pixels)
            case GradientBox():
                return gradient_sprites(item, to_pixels)
            case SoftBox():
                return soft_box_sprites(item, to_pixels)
            case Cells():
                return cell_sprites(item, to_pixels)
            case PictureBox():
                return picture_sprites(item, to_pixels)
            case Text():
                return self._text(item, to_pixels)
            case Stroke():
                outline = item.paths, item.width, item.filled
                summed = self.cache.get(outline, lambda: stroke_mask(*outline, self._scale))
                return [Sprite.of(*summed.resample(to_pixels.point(item.at), to_pixels[:2]), item.colour)]
            case Card():
                key = item.items, item.width, item.height, item.radius
                texture = self.cache.get(key, lambda: self._card_texture(item))
                return card_sprites(texture, [to_pixels.point(corner) for corner in item.corners])

    def _text(self, text: Text, to_pixels: PixelTransform) -> list[Sprite]:
        plain, coloured = split_by_colour(text.shaped.glyphs, text.face)
        sprites = [self._colour_glyph(text, glyph, to_pixels) for glyph in coloured]
        if plain:
            line = plain, text.face, text.size
            summed = self.cache.get(line, lambda: text_mask(*line, self._scale))
            mask, left, top = summed.resample(to_pixels.point(text.at), to_pixels[:2])
            sprites.append(Sprite.of(mask.point(text_gamma_table(text.colour)), left, top, text.colour))
        return sprites

    def _colour_glyph(self, text: Text, glyph: Glyph, to_pixels: PixelTransform) -> Sprite:
        key = text.face.fonts[glyph.font], glyph.id, text.size, text.colour._replace(alpha=255)
        at = to_pixels.point((text.at[0] + glyph.x * text.size, text.at[1] - glyph.y * text.size))
        masks = self.cache.get(key, lambda: colour_masks(*key, self._scale))
        bands = [summed.resample(at, to_pixels[:2]) for summed in masks]
        image = Image.merge("RGBa", [mask for mask, _, _ in bands])
        return Sprite.of(image, *bands[0][1:]).faded(text.colour.alpha / 255)

    def _card_texture(self, card: Card) -> Image.Image:
        width, height = math.ceil(card.width * self._scale), math.ceil(card.height * self._scale)
        to_pixels = PixelTransform(width / card.width, height / card.height)
        sprites = [sprite for item in card.items for sprite in self._sprites(item, to_pixels)]
        bounds, texture = (0, 0, width, height), Image.new("RGBa", (width + 2 * CARD_MARGIN, height + 2 * CARD_MARGIN))
        mask = to_mask(rounded(Rect(*bounds), to_pixels.length(card.radius), bounds))
        texture.paste(flattened(sprites, bounds), (CARD_MARGIN, CARD_MARGIN), mask)
        return texture
