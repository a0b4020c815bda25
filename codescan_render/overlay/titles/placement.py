"""Finds where type goes: a title's column, its way through the safe area, and a caption's place clear of titles."""

from collections.abc import Collection
from typing import NamedTuple

from codescan_render.core.maths import clamp, mix
from codescan_render.core.units import Point
from codescan_render.overlay.items import Rect
from codescan_render.overlay.titles.style import MARGIN, TitleStyle
from codescan_render.overlay.typeset import CENTRE, LEFT, RIGHT
from codescan_render.protocol.editing import Anchor, Place, Placement

MIDDLE = 0.5
CENTRE_SHARE, EDGE_SHARE = 0.85, 0.36
"""The shares of the height within the margins that copy may take, in the centre and anywhere else."""
SIDE = 0.2
"""Unless a script aligns it, type starts from an anchor that is within this share of the safe area's side."""
LEAST_MEASURE = 0.25
"""The share of the safe area's width that type may take however little room its anchor leaves."""
CLEARANCE = 5.0
"""The space that a caption keeps from a title above or below it."""

PLACES: dict[Place, tuple[float, float]] = {
    "centre": (CENTRE, MIDDLE),
    "lower third": (LEFT, 0.94),
    "top": (CENTRE, 0),
    "bottom": (CENTRE, 1),
    "top left": (LEFT, 0),
    "top right": (RIGHT, 0),
    "bottom left": (LEFT, 1),
    "bottom right": (RIGHT, 1),
}
"""Each place, as the shares of the spare space that lie to the left of the title and above it."""


class Column(NamedTuple):
    """The space in which copy is set, in CSS px."""

    area: Rect
    across: float
    down: float
    """These two are the shares of the area's spare space that lie to the left of each line, and above the copy."""
    height: float
    """The most height that the copy may take."""
    narrowed: bool = False
    """Whether a script chose the width, so that it may be far less than the frame's."""
    padding: float = 0.0
    """The space that has been left round the area for a plate."""

    @classmethod
    def at_place(cls, area: Rect, across: float = CENTRE, down: float = MIDDLE) -> "Column":
        return cls(area, across, down, area.height * (CENTRE_SHARE if down == MIDDLE else EDGE_SHARE))

    def padded(self, padding: float) -> "Column":
        """Returns this column with space for a plate, though never so much that little is left to the copy."""
        padding = min(padding, self.area.width / 5, self.height / 5)
        return self._replace(area=self.area.inset(padding, padding), height=self.height - 2 * padding, padding=padding)


def column_for(placement: Placement, style: TitleStyle, padding: float, *, right_to_left: bool) -> Column:
    """Returns a title's column, which leaves `padding` CSS px on each side for a plate."""
    if placement.anchor:
        return _at_anchor(placement.anchor, placement, style, padding)
    area, (side, down) = style.within_margins, PLACES[placement.place]
    if placement.place == "lower third" and right_to_left:
        side = RIGHT
    if placement.width:
        width = min(placement.width * style.safe_area.width, area.width)
        area = Rect.sized(area.left + side * (area.width - width), area.top, width, area.height)
    column = Column.at_place(area, side if placement.across is None else placement.across, down)
    return column._replace(narrowed=bool(placement.width)).padded(padding)


def side_of(left: float, right: float) -> float:
    """Returns the alignment of a title that gives none, and whose anchor moves between these shares of the width."""
    return LEFT if (left + right) / 2 < SIDE else RIGHT if (left + right) / 2 > 1 - SIDE else CENTRE


def _at_anchor(anchor: Anchor, placement: Placement, style: TitleStyle, padding: float) -> Column:
    """Returns the column at an anchor's first position. Its size suits every position, so the copy never reflows."""
    (left, top, right, bottom), safe, margin = anchor.extent, style.safe_area, MARGIN * style.unit
    across, down = placement.across, MIDDLE if placement.down is None else placement.down
    if across is None:
        across = side_of(left, right)
    # A stated width may reach the safe area's edge. Otherwise a margin is left there.
    room = _room(left, right, across, 0 if placement.width else margin / safe.width)
    width = safe.width * min(placement.width or 1, max(room, LEAST_MEASURE))
    height = safe.height * _room(top, bottom, down, margin / safe.height)
    height = clamp(height, *(share * style.within_margins.height for share in (EDGE_SHARE, CENTRE_SHARE)))
    column = Column(Rect(0, 0, width, height), across, down, height, narrowed=True).padded(padding)
    # It is the type that lies at the anchor, so a script places it alike with a plate and without.
    (x, y), width, height = _in_px(anchor.at(0), safe), column.area.width, column.area.height
    return column._replace(area=Rect.sized(x - across * width, y - down * height, width, height))


def _room(first: float, last: float, before: float, margin: float) -> float:
    """Returns the greatest length that stays a `margin` inside 0 and 1, with its anchor from `first` to `last`.

    `before` is the share of the length that lies before the anchor.
    """
    sides = (first, before), (1 - last, 1 - before)
    return min((free - margin) / share for free, share in sides if share)


def _in_px(shares: Point, safe_area: Rect) -> Point:
    return mix(safe_area.left, safe_area.right, shares[0]), mix(safe_area.top, safe_area.bottom, shares[1])


def offset_at(anchor: Anchor, elapsed: float, bounds: Rect, safe_area: Rect) -> Point:
    """Returns how far to move a title, set within `bounds`, to follow its anchor and stay inside the safe area."""
    (x, y), (first_x, first_y) = (_in_px(anchor.at(time), safe_area) for time in (elapsed, 0))
    return (
        clamp(x - first_x, safe_area.left - bounds.left, safe_area.right - bounds.right),
        clamp(y - first_y, safe_area.top - bounds.top, safe_area.bottom - bounds.bottom),
    )


def caption_middle(width: float, height: float, style: TitleStyle, titles: Collection[Rect]) -> float:
    """Returns the height in the frame at which to centre a caption of this size, so that it keeps clear of `titles`.

    It goes to the foot, or else to the top, or else just above the titles at the foot.
    """
    area, clearance = style.within_margins, CLEARANCE * style.unit
    middles = [area.bottom - height / 2, area.top + height / 2]
    if low := [title.top for title in titles if title.centre[1] > area.centre[1]]:
        middles.append(clamp(min(low) - clearance - height / 2 - 1, middles[1], middles[0]))

    def crowding(middle: float) -> tuple[bool, bool]:
        """Returns whether a caption there would cover a title, and whether it would be level with one."""
        box = Rect.around((area.centre[0], middle), width, height)
        level = [title for title in titles if title.top - clearance < box.bottom and box.top < title.bottom + clearance]
        return any(title.left < box.right and box.left < title.right for title in level), bool(level)

    return min(middles, key=crowding)
