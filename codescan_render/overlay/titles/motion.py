"""How a title or a card arrives and leaves."""

from dataclasses import replace
from typing import NamedTuple

from codescan_render.core.maths import clamp, mix, phase, smooth
from codescan_render.overlay.items import Box, Drawing, Rect, Stroke, grouped
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.titles.layout import WEIGHT, Layout
from codescan_render.overlay.titles.style import MARGIN, TitleStyle
from codescan_render.protocol.editing import Transition

OWN_ARRIVAL, OWN_LEAVING = (1.6, 0.45), (0.3, 0.25)
"""The film's own entrance and exit each take so many seconds, or such a share of the title's length if that is less."""
ARRIVAL, LEAVING = (0.7, 0.2), (0.4, 0.14)
"""The same for the transitions that a script names. They leave even a short title whole for two thirds of its time."""
RISE, BLUR = 3.2, 1.3
"""The distance through which type rises, and the sigma of the blur out of which it resolves."""
STAGGER = 0.35
"""The share of a transition by which the last letter or line follows the first."""
BRACKET = 4.5
"""The side of each of a card's corner brackets."""


class Phase(NamedTuple):
    """How far a title has arrived or left at one instant."""

    transition: Transition | None
    """The transition that is playing or last played. None is the film's own entrance."""
    shown: float
    """From 0, before it arrives and after it has left, to 1."""
    leaving: bool = False
    opacity: float = 1.0
    """The opacity of the whole title, which falls during the film's own exit."""

    @property
    def backing(self) -> float:
        """How far the scrim or the plate is shown. It comes before the type, and goes after it."""
        return clamp(self.shown * (3 if self.transition is None else 1.4))


class Timing(NamedTuple):
    length: float
    arrive: Transition | None
    leave: Transition | None
    fades_out: bool = False
    """Whether the film's own exit plays if there is no `leave`."""

    def at(self, elapsed: float) -> Phase:
        remaining = self.length - elapsed
        if self.leave not in (None, "cut") and remaining < self._seconds(LEAVING):
            return Phase(self.leave, clamp(remaining / self._seconds(LEAVING)), leaving=True)
        shown = 1 if self.arrive == "cut" else clamp(elapsed / self._seconds(ARRIVAL if self.arrive else OWN_ARRIVAL))
        fading = self.fades_out and not self.leave
        return Phase(self.arrive, shown, opacity=smooth(clamp(remaining / self._seconds(OWN_LEAVING))) if fading else 1)

    def _seconds(self, limits: tuple[float, float]) -> float:
        return min(limits[0], limits[1] * self.length)


def animated(layout: Layout, style: TitleStyle, now: Phase) -> tuple[Drawing, ...]:
    """Returns the copy as it is at one instant."""
    share, unit = now.shown, style.unit
    if now.transition is None:
        early, late = smooth(phase(share, 0, 0.5)), smooth(phase(share, 0.15, 0.7))
        return (
            *grouped(layout.emblem, opacity=early),
            *_rule(layout, late),
            *style.arriving(layout.heading, share),
            *grouped(layout.lines, offset=(0, unit * (1 - late)), opacity=late),
        )

    def turn(order: float) -> float:
        """Returns how far a part is shown. Its `order` runs from 0, for the first to arrive and to leave, to 1."""
        delay = STAGGER * (1 - order if now.leaving else order)
        return phase(share, delay, delay + 1 - STAGGER)

    def part(items: tuple[Drawing, ...], order: float) -> tuple[Drawing, ...]:
        shown = turn(order)
        if now.transition == "blur":
            return grouped(items, opacity=smooth(shown), blur=BLUR * unit * (1 - smooth(shown)))
        drop = RISE * unit * (1 - shown) ** 2
        return grouped(items, offset=(0, -drop if now.leaving else drop), opacity=smooth(clamp(1.6 * shown)))

    count = len(layout.heading)
    heading = scattered(layout.heading, (1.0,) * count, 0)
    if now.transition in ("fade", "cut"):
        return grouped((*layout.emblem, *_rule(layout, 1), *heading, *layout.lines), opacity=smooth(share))
    if now.transition == "blur":
        heading = scattered(layout.heading, tuple(smooth(turn(place / count)) for place in range(count)), BLUR * unit)
    else:
        heading = part(heading, 0.5 if layout.emblem else 0)
    return *part(layout.emblem, 0), *_rule(layout, smooth(turn(1))), *heading, *part(layout.lines, 1)


def on_plate(words: tuple[Drawing, ...], plate: tuple[Box, ...], across: float, now: Phase) -> tuple[Drawing, ...]:
    """Returns copy on its plate, which fades with it or wipes out from the side `across` at which it is aligned."""
    if now.transition == "fade" or now.shown == 1:
        return *grouped(plate, opacity=smooth(now.backing)), *words
    left, top, right, bottom = plate[0].rect
    hidden = (1 - smooth(now.backing)) * (right - left)
    wiped = Rect(left + across * hidden, top, right - (1 - across) * hidden, bottom)
    return grouped((*plate, *words), clip=wiped) if now.backing else ()


def brackets(style: TitleStyle, now: Phase) -> tuple[Drawing, ...]:
    """Returns the corners of a viewfinder, which close in on a card's copy as it arrives."""
    unit, entered = style.unit, _settling(now.shown)
    closed = 1 if now.transition == "fade" else entered
    edge, side = style.safe_area.inset(*[MARGIN * unit * mix(0.3, 0.8, closed)] * 2), BRACKET * unit
    corners = tuple(
        ((x + inward * side, y), (x, y), (x, y + downward * side))
        for x, inward in ((edge.left, 1), (edge.right, -1))
        for y, downward in ((edge.top, 1), (edge.bottom, -1))
    )
    colour = style.heading_colour.faded(0.7 * entered)
    return tuple(Stroke((0, 0), (corner,), WEIGHT * unit, colour) for corner in corners if colour.alpha)


def _rule(layout: Layout, drawn: float) -> tuple[Drawing, ...]:
    """Returns a card's rule, of which the share `drawn` has grown from its middle."""
    rule = layout.rule
    return (replace(rule, rect=rule.rect.inset((1 - drawn) * rule.rect.width / 2, 0)),) if rule and drawn else ()


def _settling(share: float) -> float:
    """Eases a move that starts fast and comes slowly to rest."""
    return 1 - (1 - share) ** 3
