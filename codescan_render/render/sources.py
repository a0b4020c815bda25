"""The sources of cuts. A source is a film opened with some settings, and its visit, which can be sampled freely."""

import itertools
import math
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any, get_args
from weakref import WeakValueDictionary

from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Colour, Table
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.film import END, AnyFilm, AnyProduction, Moment
from codescan_render.script.alignment import Timetable, Trace
from codescan_render.script.performance import Performance
from codescan_render.script.trimming import first_of
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.playback import play, sample
from codescan_render.timeline.take import Take

MOST_KEPT = 12_000
"""The most moments that one `SourceCache` holds, so that checking a batch and drawing it need not both play a visit."""

MAX_CACHED_SOURCES = 32

Kept = OrderedDict[tuple[object, int], Moment]
TICKS_IN_A_STEP = 30
"""`Playback.simulation` yields after this many ticks, so that the studio can answer its page."""


class Playback:
    """Simulates one visit. A script's beats are acted out, and compiled to a take, when it is first sampled.

    A live one runs only as far as it is asked to, so a beat that cannot be played is refused only once it is reached.
    It keeps the moment of every tick that it passes, so that a scrub finds it.
    """

    def __init__(
        self, production: AnyProduction, inputs: Inputs, schedule: Timetable, take: Take | None, kept: Kept | None
    ) -> None:
        """A `take` is played in place of the schedule's beats. Visits share the moments `kept`, and None means live."""
        self.duration, self.inputs = take.exact_duration if take else schedule.beats[-1].end, inputs
        self._production, self._cues, self._take = production, schedule.cues, take
        self._live, self._kept = kept is None, Kept() if kept is None else kept
        self._key = object()
        """This visit's key in `kept`. Using `self` would keep the whole production alive."""
        self._running: Performance | _Replay | None = None
        self._tick = self._furthest = -1
        self._traces: dict[Take, tuple[Trace, Trace]] = {}

    @property
    def take(self) -> Take:
        return self._take or self._compile()

    def traces(self, take: Take) -> tuple[Trace, Trace]:
        """Returns the tick-by-tick traces of the script's visit and of `take` on the same page, for aligning them."""
        if take not in self._traces:
            production, performance = self._production, Performance(self._cues, self._production)
            acted = sample(performance.visit, performance.ticks, _ticks(self.duration))
            played = play(production.visit(), take, _ticks(take.exact_duration))
            self._traces = {take: (Trace.of(production, acted), Trace.of(production, played))}
        return self._traces[take]

    def moments(self, times: Collection[Fraction]) -> dict[Fraction, Moment]:
        """Returns the page's state at each of `times`, in seconds. Raises BadInput if any beat cannot be played."""
        found = {time: self._at(time) for time in sorted(times)}
        if not (self._take or self._live):
            self._compile()
        return found

    def simulation(self) -> Iterator[None]:
        """Simulates the visit to its end, and yields after every few ticks."""
        last = math.ceil(self.duration * RATE)
        while self._furthest < last:
            self._run_to(min(self._tick + TICKS_IN_A_STEP, last))
            yield

    def _compile(self) -> Take:
        """Acts out the beats that remain, and keeps the take that they make."""
        running, self._running = self._running, None
        performance = running if isinstance(running, Performance) else Performance(self._cues, self._production)
        self._take = performance.take(self.duration)
        return self._take

    def _at(self, time: Fraction) -> Moment:
        tick, share = divmod(time * RATE, 1)
        before = self._after(tick)
        if share and (following := self._after(tick + 1)).cuts == before.cuts:
            return between(before, following, float(share))
        return before

    def _after(self, tick: int) -> Moment:
        if (self._key, tick) not in self._kept:
            self._run_to(tick)
        return self._kept[self._key, tick]

    def _run_to(self, tick: int) -> None:
        # The running visit is stored again only after it succeeds, so that one which failed is never resumed.
        running, self._running = self._running, None
        if running is None or tick <= self._tick:
            running = _Replay(self._production, self._take) if self._take else Performance(self._cues, self._production)
            self._tick = -1
        for passed in range(self._tick + 1, tick + 1):
            next(running.ticks)
            if self._live or passed == tick:
                self._kept[self._key, passed] = running.visit.snapshot()
                self._kept.move_to_end((self._key, passed))
                if len(self._kept) > MOST_KEPT:
                    self._kept.popitem(last=False)
        self._running, self._tick, self._furthest = running, tick, max(tick, self._furthest)


class _Replay:
    """A visit that a take drives. As with a `Performance`, advancing `ticks` runs its next tick."""

    def __init__(self, production: AnyProduction, take: Take) -> None:
        self.visit, events = production.visit(), take.by_tick()
        self.ticks = map(self.visit.step, (events.get(tick, ()) for tick in itertools.count()))


@dataclass(frozen=True, eq=False)
class CutSource:
    settings: Table
    schedule: Timetable
    production: AnyProduction
    playback: Playback
    inputs: Inputs
    """The files that the production reads."""
    size: Size


class LiveSources:
    """The sources and the visits of the studio's versions of a film, for as long as any version uses them."""

    def __init__(self) -> None:
        self.sources = WeakValueDictionary[Hashable, CutSource]()
        self.playbacks = WeakValueDictionary[Hashable, Playback]()


class SourceCache:
    """Opens each source once, for all the cuts of a film or all the films of a batch, until its files change."""

    def __init__(self, new_inputs: Callable[[], Inputs] = Inputs, live: LiveSources | None = None) -> None:
        """The studio opens its film again at every edit, and passes what is `live` from the versions before."""
        self._new_inputs, self._live, self._in_use = new_inputs, live is not None, live or LiveSources()
        self._recent = OrderedDict[Hashable, CutSource]()
        """Keeps the latest sources alive."""
        self._kept: Kept = OrderedDict()

    def open(
        self,
        film: AnyFilm,
        settings: Table,
        pack: Path,
        size: Size,
        viewport: Size,
        schedule: Timetable,
        take: Take | None,
    ) -> CutSource:
        visit = pack, viewport, take, repr(schedule.cues)
        source = self._in_use.sources.get(key := (settings, size, visit))
        if source is None or source.inputs.outdated():
            inputs = self._new_inputs()
            marks = first_of(schedule.marks, schedule.starts, {END: schedule.beats[-1].end} if film.seconds else {})
            production = film.open(settings, pack, size, viewport, inputs, marks)
            # Sources that differ only in how they look have the same visit, and it is acted out once.
            simulated = tuple(value for name, value in settings if name not in film.cosmetic)
            acted = (visit, _colourless(simulated), frozenset(inputs.assets)) if self._live else (visit, simulated)
            playback = self._in_use.playbacks.get(acted)
            if playback is None or playback.inputs.outdated():
                kept = None if self._live else self._kept
                playback = self._in_use.playbacks[acted] = Playback(production, inputs, schedule, take, kept)
            source = CutSource(settings, schedule, production, playback, inputs, size)
        self._in_use.sources[key] = self._recent[key] = source
        self._recent.move_to_end(key)
        if len(self._recent) > MAX_CACHED_SOURCES:
            self._recent.popitem(last=False)
        return source


def _colourless(value: Any) -> Hashable:
    """Returns a setting without its colours, since no colour changes what happens in a visit."""
    if not isinstance(value, Table):
        return tuple(map(_colourless, value)) if isinstance(value, tuple) else repr(value)
    return tuple(
        _colourless(getattr(value, name))
        for name, field in type(value).model_fields.items()
        if Colour not in (field.rebuild_annotation(), *get_args(field.annotation))
    )


def _ticks(duration: Fraction) -> Iterator[Fraction]:
    return (Fraction(tick, RATE) for tick in range(math.ceil(duration * RATE)))
