"""A visit that a person drives, and the take that it becomes."""

from collections.abc import Sequence
from fractions import Fraction

from codescan_render.core.maths import half_up
from codescan_render.core.units import RATE
from codescan_render.protocol.events import Event
from codescan_render.render.exposure import Exposure
from codescan_render.studio.version import Version, with_uniform_look
from codescan_render.timeline.take import Take


class Recording:
    """Each event is written down at the tick on which it was played, so the take replays what the person saw."""

    def __init__(self, version: Version) -> None:
        self.version, self._production = version, version.project.production
        self._visit, locator = self._production.scripted_visit()
        self.scrolls = bool(locator.landmarks)
        """Whether the wheel scrolls this page. Otherwise it zooms."""
        self._events: list[Event] = []
        self._tick = -1

    def advance(self, seconds: float, events: Sequence[Event]) -> None:
        """Runs the visit up to a time, with the events since the last call."""
        first, last = self._tick + 1, max(half_up(seconds * RATE), self._tick + 1)
        by_tick: dict[int, list[Event]] = {}
        for event in events:
            tick = min(max(half_up(event.t * RATE), first), last)
            by_tick.setdefault(tick, []).append(event.model_copy(update={"t": round(tick / RATE, 4)}))
        for self._tick in range(first, last + 1):
            self._visit.step(by_tick.get(self._tick, ()))
            self._events += by_tick.get(self._tick, ())

    def exposure(self) -> Exposure:
        moment, time = self._visit.snapshot(), Fraction(self._tick, RATE)
        return with_uniform_look([self._production.describe(moment, time, overlay=self.version.project.overlay)])

    def take(self) -> Take:
        return Take(version=1, duration=max(self._tick + 1, 1) / RATE, events=tuple(self._events))
