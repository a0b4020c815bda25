"""The about panel: a heading and a lead, over cards that rise one after another."""

import math
from typing import NamedTuple

from codescan_render.films.codescan.page.moment import AboutMoment
from codescan_render.films.codescan.page.stylesheet import PageStylesheet, icon
from codescan_render.overlay.items import Box, Drawing, PictureBox, Rect, Rgba, Text, grouped
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.typeset import START, Block, TextBox, fitted, lettered, snapped, wrapped

_RISE = 64
"""The distance below its place at which a card starts, in CSS px."""
_TRIANGLE = (((18, 3.5), (34, 32.5), (2, 32.5), (18, 3.5)),)


class _Column(NamedTuple):
    """The panel's contents at one scale, and the least space they need."""

    heading: tuple[Text, ...]
    lead: tuple[Text, ...]
    cards: list[tuple[Drawing, ...]]
    width: float
    height: float


class AboutPanel:
    def __init__(self, sheet: PageStylesheet) -> None:
        self._sheet, area, margin = sheet, sheet.area, sheet.rem(1.5, 2.5, 3.75)
        fit = sheet.settings.layout.fit_about
        # The foot clears the HUD's readouts, which the page's own margin only just meets.
        foot = sheet.column_foot - (sheet.rem(0, 0.5) if fit else 0)
        self._inner = Rect(area.left + margin, sheet.heading_top, area.right - margin, foot)
        self._gutter = sheet.rem(0.75, 1)
        heading = lettered(sheet.words.about, sheet.heading_style, TextBox(math.inf, math.inf, "words.about"))
        self._mirrored = heading.right_to_left or self._lead_block(1, self._inner.width).right_to_left
        space = TextBox(self._inner.width, self._inner.height if fit else math.inf, "words.lead, words.cards")
        column = fitted(self._column, space)
        self.heading, self._lead, self.cards = column.heading, column.lead, column.cards

    def items(self, moment: AboutMoment) -> tuple[Drawing, ...]:
        items = [*scattered(self.heading, moment.letters, self._sheet.settings.motion.scatter.blur), *self._lead]
        for card, x in zip(self.cards, moment.cards, strict=True):
            items += grouped(card, offset=(0, _RISE * (1 - x)), opacity=x)
        return tuple(items)

    def _column_width(self, count: int) -> float:
        """Returns the width of one of `count` columns. Below the `SM` breakpoint there is only one."""
        return (self._inner.width + self._gutter) / count - self._gutter if self._sheet.sm else self._inner.width

    def _column(self, scale: float) -> _Column:
        sheet, inner, gutter = self._sheet, self._inner, self._gutter
        style = sheet.heading_style.scaled(scale)
        third = self._column_width(3)
        heading = lettered(sheet.words.about, style, TextBox(third, 2 * style.line, "words.about"), START)
        lead_left, lead_down = (third + gutter, 0.0) if sheet.sm else (0.0, heading.height + gutter)
        lead_measure = min(inner.width - lead_left, sheet.rem(41.6875))
        lead = self._lead_block(scale, lead_measure)
        head = max(heading.height, lead_down + lead.height) + sheet.rem(2, 2.5) * scale

        count = len(sheet.words.cards)
        padding, tile = sheet.rem(1, 1.5, 2) * scale, sheet.rem(2.5, 3.25, 4.125) * scale
        width, apart = self._column_width(count), sheet.rem(1, 1.5) * scale
        measure = min(width - 2 * padding - (0 if sheet.sm else tile + apart), sheet.rem(21.3125))
        style = sheet.body(0.8125, 0.9375, 1, leading=1.3).scaled(scale)
        texts = (style.checked(card.text, f"words.cards.{index + 1}") for index, card in enumerate(sheet.words.cards))
        copies = [wrapped(((text, sheet.ink),), style, measure, START) for text in texts]
        if sheet.sm:
            least = 2 * padding + tile + apart + max(copy.height for copy in copies)
            tall = max(least, min(sheet.rem(0, lg=20.6875), inner.height - head))
            rects = [Rect.sized(inner.left + index * (width + gutter), 0, width, tall) for index in range(count)]
        else:
            rects = []
            for copy in copies:
                top = rects[-1].bottom + gutter if rects else 0
                rects.append(Rect.sized(inner.left, top, width, 2 * padding + max(tile, copy.height)))

        height = head + rects[-1].bottom
        slack = inner.height - height
        # From `lg` the head and the cards go to the two ends; below it they are centred together.
        top = inner.top + (0 if sheet.lg else slack / 2)
        cards_top = top + head + (max(slack, 0) if sheet.lg else 0)
        cards = [
            self._card(index, rect.moved(0, cards_top), copy, padding, tile, apart)
            for index, (rect, copy) in enumerate(zip(rects, copies, strict=True))
        ]
        # A word too long for its measure counts as the whole column being that much too wide.
        excess = max(lead.width / lead_measure, *(copy.width / measure for copy in copies))
        lead_texts = self._place(lead, inner.left + lead_left, top + lead_down, lead_measure)
        return _Column(self._place(heading, inner.left, top, third), lead_texts, cards, inner.width * excess, height)

    def _mirror(self, rect: Rect) -> Rect:
        """Returns where a rectangle of the left-to-right layout lies. A right-to-left panel is its mirror image."""
        across = self._inner.left + self._inner.right
        return Rect(across - rect.right, rect.top, across - rect.left, rect.bottom) if self._mirrored else rect

    def _place(self, block: Block, left: float, top: float, measure: float) -> tuple[Text, ...]:
        box = self._mirror(Rect.sized(left, top, measure, block.height))
        return block.between(box.left, box.right, top)

    def _lead_block(self, scale: float, measure: float) -> Block:
        sheet = self._sheet
        style = sheet.body(1, 1.5, 2, leading=sheet.pick(1.35, 1.2)).scaled(scale)
        runs = [
            (style.checked(clause, f"words.lead.{index + 1}"), sheet.accent if index % 2 else sheet.muted)
            for index, clause in enumerate(sheet.words.lead)
        ]
        return wrapped(tuple(runs), style, measure, START)

    def _card(
        self, index: int, rect: Rect, copy: Block, padding: float, side: float, apart: float
    ) -> tuple[Drawing, ...]:
        """Returns a card. From `sm` its tile stands over its copy, and in a narrower viewport beside it."""
        sheet, inside = self._sheet, rect.inset(padding, padding)
        if sheet.sm:
            tile = Rect.sized(inside.left, inside.top, side, side)
            texts = self._place(copy, inside.left, inside.bottom - copy.height, inside.width)
        else:
            middle = inside.centre[1]
            tile = Rect.sized(inside.left, middle - side / 2, side, side)
            texts = self._place(copy, tile.right + apart, middle - copy.height / 2, inside.width - side - apart)
        rect, tile = self._mirror(rect), self._mirror(tile)
        ground = Box(snapped(rect), sheet.fill, sheet.rem(1))
        if picture := sheet.icons[index]:
            return ground, PictureBox(snapped(tile), picture, "contain"), *texts
        glyph = side * sheet.pick(1.25, 2.1875) / sheet.pick(2.5, 3.25, 4.125)
        outline = _glyph(index, snapped(Rect.around(tile.centre, glyph, glyph)), sheet.fill)
        return ground, Box(snapped(tile), sheet.ink, sheet.rem(0.5)), outline, *texts


def _glyph(index: int, rect: Rect, colour: Rgba) -> Drawing:
    """Returns a circle, a triangle and a square in turn, outlined in a square 36 units wide."""
    unit = rect.width / 36
    if index % 3 == 1:
        return icon(rect, 36, _TRIANGLE, 1.5, colour)
    inset, radius = (0.75, 17.25) if index % 3 == 0 else (0.5, 5.75)
    return Box(rect.inset(inset * unit, inset * unit), colour, radius * unit, border=1.5 * unit)
