"""The page at one instant. Between two ticks the floats may be interpolated, and everything else holds."""

from typing import Literal, NamedTuple

from codescan_render.core.units import Point
from codescan_render.overlay.cursor import CursorMoment

Letters = tuple[float, ...]
"""The progress of each letter of a heading, from 0 for hidden to 1 for sharp."""
ChipTone = Literal["work", "noise", "plain"]


class PreloaderMoment(NamedTuple):
    shown: float
    """The share of the bar that is full."""
    lift: float
    """The share of the frame from which the sheet has lifted."""


class CasesMoment(NamedTuple):
    letters: Letters
    fade: float
    swap: float
    """How far the caption has arrived since the last turn."""
    hovers: tuple[float, ...]
    """The fill of the Previous and Next buttons, each from 0 to 1."""


class TeamMoment(NamedTuple):
    letters: Letters
    angle: float
    """The ring's turn, in degrees."""
    hovers: tuple[float, ...]
    """The growth of each slot's card under the pointer, from 0 to 1."""


class AboutMoment(NamedTuple):
    letters: Letters
    cards: tuple[float, ...]


class ChipMoment(NamedTuple):
    at: Point
    level: float
    """The chip's opacity."""
    label: str
    tone: ChipTone
    typed: int
    """The number of the label's graphemes that have been typed."""


class PageMoment(NamedTuple):
    tick: int
    preloader: PreloaderMoment
    headline: Letters
    cases: CasesMoment
    team: TeamMoment
    about: AboutMoment
    closing: Letters
    chip: ChipMoment
    cursor: CursorMoment
