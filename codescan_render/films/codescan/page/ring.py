"""The team as the page shows it: a cylinder of cards seen from inside, over the front member's name."""

import math
from collections.abc import Sequence

from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp, half_up, phase
from codescan_render.core.units import Point
from codescan_render.films.codescan.page.chrome import DIGITS
from codescan_render.films.codescan.page.moment import TeamMoment
from codescan_render.films.codescan.page.settings import RING_SLOTS
from codescan_render.films.codescan.page.stylesheet import PageStylesheet
from codescan_render.overlay.items import Box, Card, Drawing, GradientBox, PictureBox, Rect, grouped
from codescan_render.overlay.typeset import CENTRE, TextBox, paragraph, snapped

STEP = 360 / RING_SLOTS
"""The degrees from one slot to the next."""
CARD_RATIO = 1.36
"""A card's height, in its widths."""

Corners = tuple[Point, Point, Point, Point]

_RADIUS = 3
"""The ring's radius, in card widths."""
_PUSH = 0.3
"""How far the ring's axis stands in front of the page, in radii."""
_FADE = (92, 58)
"""The degrees from the front at which a card is gone, and whole."""
IN_VIEW = math.ceil(2 * _FADE[0] / STEP)
"""The most cards that are in view at once. A smaller team would be seen twice."""
_HOVER_GROWTH = 0.05
_SCRIM = ((0.45, 0.0), (0.7, 0.25), (1.0, 0.85))


def front_slot(angle: float) -> int:
    """Returns the slot at the front. Slots are numbered without end, so the ring can turn any number of times."""
    return half_up(-angle / STEP)


def _slots_in_view(angle: float) -> list[int]:
    front, reach = front_slot(angle), math.ceil(_FADE[0] / STEP)
    return [slot for slot in range(front - reach, front + reach + 1) if abs(slot * STEP + angle) < _FADE[0]]


def faces(sheet: PageStylesheet, portraits: Sequence[Asset], card: Rect, centre: Point) -> list[tuple[Drawing, ...]]:
    """Returns what is drawn on each member's card. A portrait is cropped around `centre` unless it has its own."""
    made: list[tuple[Drawing, ...]] = []
    for member, picture in zip(sheet.settings.team, portraits, strict=True):
        own = member.portrait.centre if member.portrait and "centre" in member.portrait.model_fields_set else None
        made.append((Box(card, sheet.panel), PictureBox(card, picture, "cover", own or centre)))
    return made


class Cylinder:
    """The ring's geometry. A card's `turn` is its degrees from the front, positive to the left."""

    def __init__(self, sheet: PageStylesheet) -> None:
        (width, height), area = sheet.viewport, sheet.area
        shrink = min(area.width / width, area.height / height)
        card = max(150, min(width * sheet.pick(0.52, 0.3, 0.17), height * 0.26)) * shrink
        self.centre, self.card = area.centre, Rect.around((0, 0), card, card * CARD_RATIO)
        self.corner = sheet.rem(1)
        self._radius, self._perspective = _RADIUS * card, max(900, width * 1.15) * shrink

    def project(self, point: Point, turn: float) -> Point:
        """Returns where a point, measured from a card's centre, lands on the page."""
        sin, cos = math.sin(math.radians(turn)), math.cos(math.radians(turn))
        z = (_PUSH - cos) * self._radius - point[0] * sin
        scale = self._perspective / (self._perspective - z)
        return self.centre[0] + (point[0] * cos - self._radius * sin) * scale, self.centre[1] + point[1] * scale

    def corners(self, turn: float, hover: float) -> Corners:
        grown = Rect(*(edge * (1 + _HOVER_GROWTH * hover) for edge in self.card))
        landed = (self.project(corner, turn) for corner in grown.corners)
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


class Ring:
    """The team on the cylinder. `angle` is the ring's turn in degrees, and `hovers` has each card's growth."""

    reach = 2
    """The most slots from the front at which a script can point at a member."""

    def __init__(self, sheet: PageStylesheet, portraits: Sequence[Asset]) -> None:
        self._sheet, team = sheet, sheet.settings.team
        self._cylinder = cylinder = Cylinder(sheet)
        self.card = card = cylinder.card

        flat, margin = Rect(0, 0, card.width, card.height), sheet.rem(1.75)
        scrim = GradientBox(flat, sheet.panel.faded(sheet.settings.theme.portrait_fade), "y", _SCRIM)
        self._faces = [(*face, scrim) for face in faces(sheet, portraits, flat, (0.5, 0.5))]
        frame = snapped(Rect.around(cylinder.centre, card.width + margin, card.height + margin))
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
        return (slot if self._sheet.settings.motion.ring.endless else slot % RING_SLOTS) % len(self._faces)

    def card_in(self, slot: int) -> int:
        """Returns the index of the card in a slot, which is also that of its hover."""
        return slot % RING_SLOTS

    def slot_at(self, point: Point, angle: float, hovers: Sequence[float]) -> int | None:
        for slot in _slots_in_view(angle):
            if self._cylinder.holds(point, slot * STEP + angle, hovers[self.card_in(slot)]):
                return slot
        return None

    def middle(self, slot: int, angle: float) -> Point | None:
        """Returns the middle of the part of a slot's card that is in the frame, or None if no part is."""
        if slot not in _slots_in_view(angle):
            return None
        ends = self._cylinder.corners(slot * STEP + angle, 0)[:2]
        left, right = (clamp(x, 0, self._sheet.viewport.width) for x, _ in ends)
        return ((left + right) / 2, self._cylinder.centre[1]) if right > left else None

    def cards(self, moment: TeamMoment, seen: Rect) -> tuple[Drawing, ...]:
        """Returns the cards that reach into `seen`, and the outline around the front one."""
        cards: list[Drawing] = []
        for slot in _slots_in_view(moment.angle):
            turn = slot * STEP + moment.angle
            corners = self._cylinder.corners(turn, moment.hovers[self.card_in(slot)])
            xs, ys = zip(*corners, strict=True)
            if max(xs) > seen.left and min(xs) < seen.right and max(ys) > seen.top and min(ys) < seen.bottom:
                face = self._faces[self.member(slot)]
                card = Card(face, self.card.width, self.card.height, self._cylinder.corner, corners)
                cards += grouped((card,), opacity=phase(abs(turn), *_FADE))
        return *cards, self._frame

    def captions(self, angle: float) -> tuple[Drawing, ...]:
        return self._captions[self.member(front_slot(angle))]
