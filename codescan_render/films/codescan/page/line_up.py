"""A small team in rows, with each person in view once and named. The ring's angle moves a highlight along them."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.maths import mix, smooth
from codescan_render.core.units import Point
from codescan_render.films.codescan.page.moment import TeamMoment
from codescan_render.films.codescan.page.ring import CARD_RATIO, STEP, faces, front_slot
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Box, Card, Drawing, Rect, Text, grouped
from codescan_render.overlay.typeset import CENTRE, Block, TextBox, TextStyle, paragraph, tags

_RESTING, _HOVER_GROWTH = 0.92, 0.025
"""The size of a card that is not chosen, and what the pointer adds to it, as shares of the chosen card's size."""
_HEAD = 0.5, 0.4
"""Where a head usually is in a portrait, which a square card would otherwise crop."""
_TAG_LINES = 3
"""The most lines of tags for which a caption has room at full size."""


class _Grid(NamedTuple):
    """A way to arrange the cards. Lengths are CSS px."""

    rows: tuple[int, ...]
    """The number of cards in each row, from the top."""
    width: float
    height: float
    pitch: float
    """The distance from the middle of a card to that of its neighbour."""


class LineUp:
    """The team in rows. It has the methods of `Ring`, and slot after slot runs through the members in their order."""

    def __init__(self, sheet: PageStylesheet, portraits: Sequence[Asset]) -> None:
        self._sheet, self._count = sheet, len(portraits)
        self.reach = self._count // 2
        self._gap, self._corner, self._margin = sheet.rem(0.75, 1.25, 1.5), sheet.rem(0.75, 1), sheet.rem(0.25, 0.4375)
        self._name_style, self._tag_style = sheet.display(1.25, 1.75, 2.25), sheet.body(0.75, 0.9375, 1.125)
        self._over_name, self._over_tags = self._margin + sheet.rem(0.375, 0.75, 1), sheet.rem(0.125, 0.375, 0.5)
        tag_lines = min(max(len(member.tags) for member in sheet.settings.team), _TAG_LINES)
        self._tags_height = max(tag_lines, 1) * self._tag_style.line

        top = sheet.heading_top + sheet.heading_style.line + sheet.rem(1, 1.5, 2)
        room = sheet.area.inset(sheet.rem(1.5, 3, 5), 0)._replace(top=top, bottom=sheet.area.bottom - sheet.rem(3.5))
        grids = (self._grid(rows, room) for rows in range(1, self._count))
        grid = max(grids, key=lambda grid: grid.width * grid.height)
        self.card = Rect.around((0, 0), grid.width, grid.height)
        self._faces = faces(sheet, portraits, Rect(0, 0, grid.width, grid.height), _HEAD)

        names, tag_rows = self._set_captions(max(grid.pitch - self._gap, 1))
        name_height, tags_height = (max(block.height for block in blocks) for blocks in (names, tag_rows))
        row_pitch = grid.height + self._over_name + name_height + self._over_tags + tags_height + self._gap
        first = room.centre[1] - (len(grid.rows) * row_pitch - self._gap - grid.height) / 2
        self._centres = [
            (sheet.middle + (column - (columns - 1) / 2) * grid.pitch, first + row * row_pitch)
            for row, columns in enumerate(grid.rows)
            for column in range(columns)
        ]
        self._captions: tuple[Text, ...] = ()
        for (x, y), name, row in zip(self._centres, names, tag_rows, strict=True):
            name_top = y + self.card.bottom + self._over_name
            self._captions += name.at(x, name_top) + row.at(x, name_top + name_height + self._over_tags)

    def _grid(self, rows: int, room: Rect) -> _Grid:
        """Returns the largest cards, from square to upright, that fit `room` in so many rows with their captions."""
        counts = tuple((self._count + row) // rows for row in range(rows))
        caption = self._over_name + self._name_style.line + self._over_tags + self._tags_height
        widest, tallest = (room.width + self._gap) / counts[-1], (room.height + self._gap) / rows - caption
        width = max(min(widest, tallest) - self._gap, 1)
        height = max(min(tallest - self._gap, width * CARD_RATIO), 1)
        return _Grid(counts, width, height, min(widest, 1.25 * width + self._gap))

    def _set_captions(self, width: float) -> tuple[list[Block], list[Block]]:
        """Returns each member's name and tags. The names share one size, as do the tags."""
        sheet, team = self._sheet, list(enumerate(self._sheet.settings.team, 1))

        def names(style: TextStyle) -> list[Block]:
            height = self._name_style.line
            return [paragraph(one.name, style, TextBox(width, height, f"team.{n}.name"), CENTRE) for n, one in team]

        def rows(style: TextStyle) -> list[Block]:
            spaces = ((one, TextBox(width, self._tags_height, f"team.{n}.tags")) for n, one in team)
            return [tags(sheet.tag_labels(one, style), style, space, (style.em * 0.75, 0)) for one, space in spaces]

        return _in_one_size(names, self._name_style), _in_one_size(rows, self._tag_style)

    def member(self, slot: int) -> int:
        return slot % self._count

    card_in = member

    def slot_at(self, point: Point, angle: float, hovers: Sequence[float]) -> int | None:
        """Returns the slot, of those of the card at `point`, that is nearest to the chosen one."""
        for member in range(self._count):
            if self._rect(member, angle, hovers).holds(point, self._corner):
                return front_slot(angle) + round(math.remainder(member - front_slot(angle), self._count))
        return None

    def middle(self, slot: int, angle: float) -> Point | None:
        return self._centres[self.member(slot)]

    def cards(self, moment: TeamMoment, seen: Rect) -> tuple[Drawing, ...]:
        cards: list[Drawing] = []
        for member, face in enumerate(self._faces):
            rect = self._rect(member, moment.angle, moment.hovers)
            if rect.bottom + self._margin > seen.top and rect.top - self._margin < seen.bottom:
                cards.append(Card(face, self.card.width, self.card.height, self._corner, rect.corners))
                around = rect.inset(-self._margin, -self._margin)
                outline = Box(around, self._sheet.accent, self._corner + self._margin, border=2)
                cards += grouped((outline,), opacity=self._highlight(member, moment.angle))
        return tuple(cards)

    def captions(self, angle: float) -> tuple[Drawing, ...]:
        return self._captions

    def _highlight(self, member: int, angle: float) -> float:
        """Returns 1 for the chosen member, falling to 0 as the angle moves on to a neighbour."""
        return smooth(max(1 - abs(math.remainder(member + angle / STEP, self._count)), 0))

    def _rect(self, member: int, angle: float, hovers: Sequence[float]) -> Rect:
        size = mix(_RESTING, 1, self._highlight(member, angle)) + _HOVER_GROWTH * hovers[member]
        rect = Rect.around(self._centres[member], self.card.width * size, self.card.height * size)
        return Rect(*(round(edge, 2) for edge in rect))


def _in_one_size(set_all: Callable[[TextStyle], list[Block]], style: TextStyle) -> list[Block]:
    """Returns the blocks that `set_all` makes, at the size of the one that had to shrink the most."""
    return set_all(style.scaled(min((text.size / style.em for one in set_all(style) for text in one.texts), default=1)))
