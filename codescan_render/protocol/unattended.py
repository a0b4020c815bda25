"""The base of a production that has no visitor, so that its picture follows from the time alone."""

from collections.abc import Collection, Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from codescan_render.core.units import RATE, Size
from codescan_render.protocol.editing import Animation, Subjects
from codescan_render.protocol.events import Event
from codescan_render.protocol.film import END, Locator, Picture, Visit


class Instant(NamedTuple):
    """The moment of a film that has no visitor. Such a film starts again whenever it has played through."""

    progress: float
    """How far it has come this time round, from 0 to 1."""
    cuts: int
    """How many times it has started again."""


class _Clock:
    """A visit that only counts its ticks, and that has nothing to point at."""

    landmarks: Mapping[str, float] = {}
    targets: Collection[str] = ()

    def __init__(self, duration: Fraction) -> None:
        self._ticks, self._tick = round(duration * RATE), -1

    def step(self, events: Sequence[Event]) -> None:
        self._tick += 1

    def snapshot(self) -> Instant:
        rounds, tick = divmod(self._tick, self._ticks)
        return Instant(tick / self._ticks, rounds)

    def find(self, name: str) -> None:
        return None

    def refusal(self, gesture: str) -> None:
        return None


class Unattended:
    """A subclass adds `ground`, `describe` and `titler`, and its `Film` gives its `seconds`."""

    def __init__(self, viewport: Size, marks: Mapping[str, Fraction]) -> None:
        self.viewport, self.duration = viewport, marks[END]
        """The `duration` is the film's `seconds` to the nearest tick, unless `--duration` has stretched it."""

    def visit(self) -> Visit[Instant]:
        return _Clock(self.duration)

    def scripted_visit(self) -> tuple[Visit[Instant], Locator]:
        clock = _Clock(self.duration)
        return clock, clock

    def progress(self, moment: Instant) -> float:
        return moment.progress

    def situation(self, moment: Instant) -> tuple[float, str]:
        return moment.progress, ""

    def subjects(self) -> Subjects[Instant] | None:
        return None

    def pictures(self) -> Mapping[str, Picture]:
        return {}

    def footage_look(self, asked: Collection[str], animation: Animation | None) -> Any:
        """It is asked for only if the film has `effects`."""
