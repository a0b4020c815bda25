"""Sets a title's or a card's copy in its column: a picture or a wordmark, over a heading, over smaller lines."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp, mix
from codescan_render.core.units import Point
from codescan_render.overlay.items import Box, Card, Drawing, PictureBox, Rect, Rgba, Text
from codescan_render.overlay.shapes import contained
from codescan_render.overlay.titles.placement import Column
from codescan_render.overlay.titles.style import TitleStyle
from codescan_render.overlay.typeset import SMALLEST, Block, TextBox, TextStyle, fitted, lettered, paragraph
from codescan_render.protocol.editing import TitleContent

GAP, LINE, WORDMARK = 1.8, 3.7, 4.6
RULE, WEIGHT = 9.0, 0.28
"""The length and the thickness of a card's rule."""
HEADING_LINES, NARROW = 3, 55.0
"""A heading that needs more lines than this is set smaller. It may have more in a column narrower than this."""
SMALLEST_NARROWED = 0.05
"""The least factor on its usual size at which type is set in a column whose width a script chose."""
LINE_TO_HEADING = 0.55
"""The size of the smaller lines, as a share of a heading that a narrow column has shrunk."""
LONE_PICTURE = 2.0
"""The factor on the space for a picture that has no text beside it. A lone wordmark fills the same space."""
PICTURE_PADDING = 0.22
"""The space round a picture on a plate of its own, as a share of the height that the picture may have."""


class Sizes(NamedTuple):
    heading: float
    picture: tuple[float, float]
    """The width and height that a picture may take."""


LARGE, USUAL = Sizes(13.0, (38.0, 12.0)), Sizes(9.5, (24.0, 9.0))
"""The sizes of a card or a title in the centre, and of any other title."""


class Layout(NamedTuple):
    """Copy in its place, in CSS px."""

    emblem: tuple[Drawing, ...]
    """The picture with any plate of its own, or the wordmark."""
    heading: tuple[Text, ...]
    rule: Box | None
    lines: tuple[Text, ...]
    origin: Point
    """The point of its top edge on which the lines are aligned."""
    width: float
    height: float
    scale: float
    """The factor by which it was made smaller to fit."""

    @property
    def ink(self) -> Rect:
        """The box round all that is painted. It has room for a capital on every line, so that plates match."""
        return Rect.enclosing([*_inked((*self.emblem, *self.heading, *self.lines))] or [self.origin * 2])

    def movable(self) -> "Layout":
        """Returns this with its picture on a `Card`, which moves smoothly and is decoded only once."""
        return self._replace(emblem=tuple(_carded(i) if isinstance(i, PictureBox) else i for i in self.emblem))


def lay_out(
    copy: TitleContent,
    style: TitleStyle,
    sizes: Sizes,
    column: Column,
    picture_plate: Rgba | None = None,
    *,
    card: bool = False,
) -> Layout:
    """Returns the copy in its column, made smaller if it would not fit. `picture_plate` goes behind its picture."""
    area, across = column.area, column.across
    smallest = (SMALLEST_NARROWED if column.narrowed else SMALLEST) / max(copy.scale, 1)
    x, box = mix(area.left, area.right, across), TextBox(area.width, math.inf, f"{copy.where}.text", smallest)
    heading, *rest = copy.lines or [""]
    body = list(filter(None, rest))
    wordmark = style.wordmark if copy.brand or (copy.brand is None and card and heading and style.signs_cards) else ""
    wordmark_face = style.face("sans_bold") if wordmark and copy.brand else style.body_face
    if wordmark and not (copy.picture or heading or body):
        heading, wordmark = wordmark, ""
        style = replace(style, heading_face=wordmark_face, heading_colour=style.body_colour)
        ems = wordmark_face.advance(wordmark_face.require(heading, box.place).replace("\n", " "), 1) or 1
        most_width, most_height = (LONE_PICTURE * side for side in sizes.picture)
        sizes = sizes._replace(heading=clamp(most_width / ems, sizes.heading, most_height))
    narrowness = NARROW * style.unit / area.width if column.narrowed else 1
    heading_lines = round(HEADING_LINES * math.sqrt(max(narrowness, 1)))

    def laid_out(scale: float, top: float) -> Layout:
        unit, y = style.unit * copy.scale * scale, top
        emblem: tuple[Drawing, ...] = ()
        if copy.picture:
            zoom = unit * (1 if heading or body else LONE_PICTURE)
            most = min(sizes.picture[0] * zoom, area.width), sizes.picture[1] * zoom
            emblem, height = _picture(copy.picture, picture_plate, most, x, y, across)
            y += height + (2.4 * GAP * unit if heading or body else 0)
        elif wordmark:
            name = paragraph(wordmark, TextStyle(wordmark_face, WORDMARK * unit, 1.2, style.body_colour), box, across)
            emblem, y = name.at(x, y), y + name.height + (2 if card else 1) * GAP * unit
        heading_style = TextStyle(style.heading_face, sizes.heading * unit, 1, style.heading_colour)
        large, size = _balanced(heading, heading_style, box, across, heading_lines), LINE * unit
        if column.narrowed and large.texts:
            size = min(clamp(LINE_TO_HEADING * large.texts[0].size, size / 2, size), large.texts[0].size)
        body_style = TextStyle(style.body_face, size, 1.3, style.body_colour)
        small = paragraph("\n".join(_broken_list(line, body_style, box) for line in body), body_style, box, across)
        gap = (3.6 if card else 1) * GAP * unit if heading and body else 0
        below = y + large.height + gap
        bar = Rect.around((x, below - 0.42 * gap), RULE * unit, WEIGHT * unit)
        rule, height = Box(bar, style.heading_colour) if card and gap else None, below + small.height - top
        return Layout(emblem, large.at(x, y), rule, small.at(x, below), (x, top), area.width, height, scale)

    trial = fitted(lambda scale: laid_out(scale, 0), box._replace(height=column.height))
    return laid_out(trial.scale, area.top + column.down * (area.height - trial.height))


def _picture(
    picture: Asset, plate: Rgba | None, most: tuple[float, float], x: float, top: float, across: float
) -> tuple[tuple[Drawing, ...], float]:
    """Returns a picture on its `plate`, if it has one, and their height. Both are no wider than `most` allows."""
    padding = min(PICTURE_PADDING * most[1], most[0] / 8) if plate else 0
    width, height = (side + 2 * padding for side in contained(picture, most[0] - 2 * padding, most[1]))
    rect = Rect.sized(x - across * width, top, width, height)
    shown = PictureBox(rect.inset(padding, padding), picture, "contain")
    return (Box(rect, plate), shown) if plate else (shown,), height


def _carded(picture: PictureBox) -> Card:
    rect = picture.rect
    face = replace(picture, rect=rect.moved(-rect.left, -rect.top))
    return Card((face,), rect.width, rect.height, 0, rect.corners)


def _inked(items: tuple[Drawing, ...]) -> Iterator[Rect]:
    for item in items:
        if isinstance(item, Box | PictureBox):
            yield item.rect
        elif isinstance(item, Card):
            yield Rect(*item.corners[0], *item.corners[2])
        elif isinstance(item, Text):
            (x, y), size, face = item.at, item.size, item.face
            yield Rect(x, y - face.ink_extents(face.shape("H"))[0] * size, x, y)
            for glyph in item.shaped.glyphs:
                left, bottom, right, top = face.fonts[glyph.font].ink(glyph.id, glyph.x, glyph.y)
                yield Rect(x + left * size, y - top * size, x + right * size, y - bottom * size)


def _balanced(text: str, style: TextStyle, space: TextBox, across: float, most_lines: int) -> Block:
    """Sets a heading in lines of about one length, so that no word is left alone on the last."""
    lines = max(most_lines, text.count("\n") + 1)
    block = lettered(text, style, space._replace(height=(lines + 0.5) * style.line), across)
    if block.texts and block.height > 1.5 * style.line:
        style = replace(style, size=block.texts[0].size)
        while True:
            narrower = lettered(text, style, space._replace(width=0.95 * block.width), across)
            if narrower.height > block.height or narrower.texts[0].size < style.em:
                break
            block = narrower
    # The page counts the space at a line's end as a part of it, which would push the line off centre.
    letters: list[Text] = []
    for _, members in itertools.groupby(block.texts, lambda letter: letter.at[1]):
        line = [letter for letter in members if letter.text.strip()]
        left = min((letter.at[0] for letter in line), default=0)
        right = max((letter.at[0] + letter.width for letter in line), default=0)
        letters += [replace(letter, at=(letter.at[0] - mix(left, right, across), letter.at[1])) for letter in line]
    return block._replace(texts=tuple(letters))


def _broken_list(line: str, style: TextStyle, space: TextBox) -> str:
    """Breaks a list such as "a · b" between its items, with no dot at a row's end."""
    first, *items = (style.checked(item, space.place) for item in line.split(" · "))
    rows = [first]
    for item in items:
        longer = f"{rows[-1]}\xa0 ·\xa0 {item}"
        rows[-1:] = [longer] if style.advance(longer) <= space.width else [rows[-1], item]
    return "\n".join(rows)
