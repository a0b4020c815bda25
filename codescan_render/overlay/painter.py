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
    Master,
    colour_masters,
    rounded,
    stroke_master,
    text_master,
    to_mask,
    type_weight,
)
from codescan_render.overlay.glyphs import by_kind
from codescan_render.overlay.items import (
    Box,
    Card,
    Cells,
    Drawing,
    Frost,
    Group,
    Picture,
    Primitive,
    Ramp,
    Stroke,
    Text,
)
from codescan_render.overlay.marks import Blur, Canvas, Mark, around, clipped, flattened, merged
from codescan_render.overlay.shapes import View, box_marks, card_face, card_marks, cell_marks, picture_marks, ramp_marks
from codescan_render.overlay.shaping import Glyph
from codescan_render.protocol.editing import OverlayItem

T = TypeVar("T", Master, tuple[Master, ...], Image.Image, list[Mark])

_LEAST_CACHE = 24 << 20
_CACHE_FRAMES = 3
"""The cache holds as many bytes as this many frames, or the least above."""


class SpriteCache:
    """Keeps the most recently used of what it has made, within `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self.budget, self.held = budget, 0
        self._kept: OrderedDict[Hashable, tuple[Any, int]] = OrderedDict()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        # Taken out and put back, to make it the newest.
        entry = self._kept.pop(key, None)
        if entry is None:
            made = make()
            entry = made, _weight(made)
            self.held += entry[1]
        self._kept[key] = entry
        while self.held > self.budget:
            self.held -= self._kept.popitem(last=False)[1][1]
        sprite: T = entry[0]
        return sprite


def _weight(sprite: Master | tuple[Master, ...] | Image.Image | list[Mark] | None) -> int:
    """Returns the bytes that a sprite holds, with an allowance for the Python objects."""
    if isinstance(sprite, Master):
        return 1000 + sprite.sums.nbytes
    if isinstance(sprite, Image.Image):
        return 1000 + sprite.width * sprite.height * len(sprite.getbands())
    return 500 + sum(_weight(part.image if isinstance(part, Mark) else part) for part in sprite or ())


class Painter:
    """Paints display lists laid out for `viewport` on frames of `size`.

    Every sprite is a function of its key alone, so a frame does not depend on those painted before it.
    """

    def __init__(self, size: Size, viewport: Size) -> None:
        self._size = size
        self._view = View(size.width / viewport.width, size.height / viewport.height)
        self._scale = max(self._view.scale_x, self._view.scale_y)
        self.cache = SpriteCache(max(_LEAST_CACHE, _CACHE_FRAMES * 4 * size.width * size.height))

    def paint(self, frame: NDArray[np.uint8], items: Sequence[OverlayItem]) -> None:
        """Composites `items` in place on `frame`: C-contiguous RGBA, (height, width, 4), top row first."""
        if frame.shape != (self._size.height, self._size.width, 4) or not frame.flags.carray:
            raise ValueError(f"the frame must be writable, C-contiguous, {self._size} RGBA")
        canvas = Canvas(frame)
        for mark in self.marks(items):
            canvas.lay(mark)

    def marks(self, items: Sequence[OverlayItem]) -> Iterator[Mark | Blur]:
        """Yields all that `items` paint, from the bottom up."""
        for item in items:
            if isinstance(item, Frost):
                rect = self._view.rect(item.rect)
                bounds = around([rect])
                mask = to_mask(rounded(rect, self._view.length(item.radius), bounds))
                yield Blur(Mark.of(mask, *bounds[:2]), self._view.length(item.blur))
            else:
                assert isinstance(item, Drawing)
                yield from self._marks(item, self._view)

    def _marks(self, item: Drawing, view: View) -> list[Mark]:
        if isinstance(item, Group):
            return self._group(item, view.within(item.offset, item.zoom))
        return self.cache.get((item, view), lambda: self._draw(item, view))

    def _group(self, group: Group, view: View) -> list[Mark]:
        marks = [mark for item in group.items for mark in self._marks(item, view)]
        if marks and (group.blur or group.opacity < 1):
            marks = [merged(marks, view.length(group.blur)).faded(group.opacity)]
        return clipped(marks, view.rect(group.clip)) if group.clip else marks

    def _draw(self, item: Primitive, view: View) -> list[Mark]:
        match item:
            case Box():
                return box_marks(item, view)
            case Ramp():
                return ramp_marks(item, view)
            case Cells():
                return cell_marks(item, view)
            case Picture():
                return picture_marks(item, view)
            case Text():
                return self._text(item, view)
            case Stroke():
                outline = item.paths, item.width, item.filled
                master = self.cache.get(outline, lambda: stroke_master(*outline, self._scale))
                return [Mark.of(*master.sample(view.point(item.at), view[:2]), item.colour)]
            case Card():
                face = self.cache.get((item.face, item.width, item.height, item.radius), lambda: self._face(item))
                return card_marks(face, [view.point(corner) for corner in item.corners])

    def _text(self, text: Text, view: View) -> list[Mark]:
        plain, coloured = by_kind(text.shaped.glyphs, text.face)
        marks = [self._colour_glyph(text, glyph, view) for glyph in coloured]
        if plain:
            line = plain, text.face, text.size
            master = self.cache.get(line, lambda: text_master(*line, self._scale))
            mask, left, top = master.sample(view.point(text.at), view[:2])
            marks.append(Mark.of(mask.point(type_weight(text.colour)), left, top, text.colour))
        return marks

    def _colour_glyph(self, text: Text, glyph: Glyph, view: View) -> Mark:
        key = text.face.fonts[glyph.font], glyph.id, text.size, text.colour._replace(alpha=255)
        at = view.point((text.at[0] + glyph.x * text.size, text.at[1] - glyph.y * text.size))
        bands = [
            master.sample(at, view[:2]) for master in self.cache.get(key, lambda: colour_masters(*key, self._scale))
        ]
        image = Image.merge("RGBa", [mask for mask, _, _ in bands])
        return Mark.of(image, *bands[0][1:]).faded(text.colour.alpha / 255)

    def _face(self, card: Card) -> Image.Image:
        width, height = math.ceil(card.width * self._scale), math.ceil(card.height * self._scale)
        view = View(width / card.width, height / card.height)
        marks = [mark for item in card.face for mark in self._marks(item, view)]
        return card_face(flattened(marks, (0, 0, width, height)), view.length(card.radius))
