"""The team panel: a cylinder of cards seen from inside, under a heading and over the front member's name."""

import math
from collections.abc import Sequence

from codescan_render.core.inputs import Asset
from codescan_render.core.maths import half_up, phase
from codescan_render.core.units import Point
from codescan_render.films.codescan.page.chrome import DIGITS
from codescan_render.films.codescan.page.moment import TeamMoment
from codescan_render.films.codescan.page.settings import RING_SLOTS
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Box, Card, Drawing, GradientBox, PictureBox, Rect, grouped
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.typeset import CENTRE, TextBox, paragraph, snapped

STEP = 360 / RING_SLOTS
"""The degrees from one slot to the next."""

_RATIO = 1.36
_RADIUS = 3
"""The ring's radius, in card widths."""
_PUSH = 0.3
"""How far the ring's axis stands in front of the page, in radii."""
_FADE = (92, 58)
"""The degrees from the front at which a card is gone, and whole."""
_HOVER_GROWTH = 0.05
_SCRIM = ((0.45, 0.0), (0.7, 0.25), (1.0, 0.85))


def front_slot(angle: float) -> int:
    """Returns the slot at the front. Slots are numbered without end, so the ring can turn any number of times."""
    return half_up(-angle / STEP)


def slots_in_view(angle: float) -> list[int]:
    front, reach = front_slot(angle), math.ceil(_FADE[0] / STEP)
    return [slot for slot in range(front - reach, front + reach + 1) if abs(slot * STEP + angle) < _FADE[0]]


class Cylinder:
    """The ring's geometry. A card's `turn` is its degrees from the front, positive to the left."""

    def __init__(self, sheet: PageStylesheet) -> None:
        (width, height), area = sheet.viewport, sheet.area
        shrink = min(area.width / width, area.height / height)
        card = max(150, min(width * sheet.pick(0.52, 0.3, 0.17), height * 0.26)) * shrink
        self.centre, self.card = area.centre, Rect.around((0, 0), card, card * _RATIO)
        self.corner = sheet.rem(1)
        self._radius, self._perspective = _RADIUS * card, max(900, width * 1.15) * shrink

    def project(self, point: Point, turn: float) -> Point:
        """Returns where a point, measured from a card's centre, lands on the page."""
        sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
        z = (_PUSH - cos) * self._radius - point[0] * sin
        scale = self._perspective / (self._perspective - z)
        return self.centre[0] + (point[0] * cos - self._radius * sin) * scale, self.centre[1] + point[1] * scale

    def corners(self, turn: float, hover: float) -> tuple[Point, Point, Point, Point]:
        left, top, right, bottom = (edge * (1 + _HOVER_GROWTH * hover) for edge in self.card)
        landed = (self.project(corner, turn) for corner in ((left, top), (right, top), (right, bottom), (left, bottom)))
        a, b, c, d = ((round(x, 2), round(y, 2)) for x, y in landed)
        return a, b, c, d

    def holds(self, point: Point, turn: float, hover: float) -> bool:
        """Returns whether a point of the page is on a card, by undoing `project`."""
        sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
        x, y, eye = point[0] - self.centre[0], point[1] - self.centre[1], self._perspective
        depth, facing = eye - (_PUSH - cos) * self._radius, eye * cos - x * sin
        if facing <= 0:
            return False
        across, zoom = (x * depth + eye * self._radius * sin) / facing, 1 + _HOVER_GROWTH * hover
        return self.card.holds((across / zoom, y * (depth + across * sin) / eye / zoom), self.corner)


class TeamPanel:
    def __init__(self, sheet: PageStylesheet, portraits: Sequence[Asset]) -> None:
        self._sheet, team = sheet, sheet.settings.team
        self.heading = sheet.heading("team")
        self.ring = Cylinder(sheet)
        self._endless = sheet.settings.motion.ring.endless

        card, margin = self.ring.card, sheet.rem(1.75)
        flat = Rect(0, 0, card.width, card.height)
        centres = (member.portrait.centre if member.portrait else (0.5, 0.5) for member in team)
        fade = sheet.panel.faded(sheet.settings.theme.portrait_fade)
        ground, scrim = Box(flat, sheet.panel), GradientBox(flat, fade, "y", _SCRIM)
        cropped = zip(portraits, centres, strict=True)
        self._faces = [(ground, PictureBox(flat, portrait, "cover", centre), scrim) for portrait, centre in cropped]
        frame = snapped(Rect.around(self.ring.centre, card.width + margin, card.height + margin))
        self._frame = Box(frame, sheet.accent, sheet.rem(1.25), border=1)

        style, top = sheet.body(0.875, 1), sheet.area.top + sheet.rem(8.75, 10.5, 12.5625)
        style.checked(DIGITS + " /", "fonts.sans")
        space = TextBox(sheet.measure, style.line, "words.readout_brackets")
        crowded = sheet.settings.layout.limit_lines and top + style.line > frame.top
        self._captions: list[tuple[Drawing, ...]] = []
        for index, member in enumerate(team):
            count = sheet.bracketed(f"{index + 1:02} / {len(team):02}", style, "team")
            counter = paragraph(count, style, space, CENTRE)
            caption = sheet.caption(member, f"team.{index + 1}", sheet.column_foot, frame.bottom + sheet.rem(0.5))
            self._captions.append(caption if crowded else counter.at(sheet.middle, top) + caption)

    def member(self, slot: int) -> int:
        return (slot if self._endless else slot % RING_SLOTS) % len(self._faces)

    def items(self, moment: TeamMoment, y: float) -> tuple[Drawing, ...]:
        """Returns the panel's contents when it lies `y` down the frame."""
        ring, seen = self.ring, self._sheet.frame.moved(0, -y)
        cards: list[Drawing] = []
        for slot in slots_in_view(moment.angle):
            turn = slot * STEP + moment.angle
            corners = ring.corners(turn, moment.hovers[slot % RING_SLOTS])
            xs, ys = zip(*corners, strict=True)
            if max(xs) > seen.left and min(xs) < seen.right and max(ys) > seen.top and min(ys) < seen.bottom:
                card = Card(self._faces[self.member(slot)], ring.card.width, ring.card.height, ring.corner, corners)
                cards += grouped((card,), opacity=phase(abs(turn), *_FADE))
        heading = scattered(self.heading, moment.letters, self._sheet.settings.motion.scatter.blur)
        return *cards, self._frame, *heading, *self._captions[self.member(front_slot(moment.angle))]
