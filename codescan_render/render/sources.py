"""The sources of cuts. A source is a film opened with some settings, and its visit, which can be sampled freely."""

import itertools
import math
from collections import OrderedDict, deque
from collections.abc import Collection, Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Table
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.film import AnyFilm, AnyProduction, Moment
from codescan_render.script.alignment import Timetable, Trace
from codescan_render.script.performance import Performance
from codescan_render.timeline.playback import play, sample
from codescan_render.timeline.take import Take

MOST_KEPT = 12_000
"""The most moments that one `SourceCache` holds, so that checking a batch and drawing it need not both play a visit."""

MAX_CACHED_SOURCES = 64
"""The most entries in one `SourceCache`. A source has two: one for its settings and one for its visit."""

Kept = OrderedDict[tuple[object, Fraction], Moment]


class Playback:
    """Simulates one visit. A script's beats are acted out, and compiled to a take, when it is first sampled."""

    def __init__(self, production: AnyProduction, schedule: Timetable, take: Take | None, kept: Kept) -> None:
        """A `take` is played in place of the schedule's beats."""
        self.duration = take.exact_duration if take else schedule.beats[-1].end
        self._production, self._cues, self._take, self._kept = production, schedule.cues, take, kept
        self._key = object()
        """This visit's key in `kept`. Using `self` would keep the whole production alive."""
        self._asked = deque[Fraction]()
        self._playing: Iterator[Moment] | None = None
        self._reached = Fraction(0)
        self._traces: dict[Take, tuple[Trace, Trace]] = {}

    @property
    def take(self) -> Take:
        self.moments(())
        assert self._take
        return self._take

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
        found = {time: moment for time in times if (moment := self._kept.get((self._key, time))) is not None}
        missing = sorted(set(times) - found.keys())
        if self._take is None:
            # The visit that compiles the take gives these moments too, which saves running a second.
            performance = Performance(self._cues, self._production)
            found |= zip(missing, sample(performance.visit, performance.ticks, missing), strict=True)
            self._take = performance.take(self.duration)
        elif missing:
            # The running visit is stored again only after it succeeds, so that an interrupted one is never resumed.
            playing, self._playing = self._playing, None
            if playing is None or missing[0] < self._reached:
                self._asked = deque()
                playing = play(self._production.visit(), self._take, iter(self._asked.popleft, None))
            self._asked += missing
            found |= zip(missing, itertools.islice(playing, len(missing)), strict=True)
            self._playing, self._reached = playing, missing[-1]
        self._kept.update(((self._key, time), found[time]) for time in missing)
        while len(self._kept) > MOST_KEPT:
            self._kept.popitem(last=False)
        return found


@dataclass(frozen=True, eq=False)
class CutSource:
    settings: Table
    schedule: Timetable
    production: AnyProduction
    playback: Playback
    inputs: Inputs
    """The files that the production reads."""


class SourceCache:
    """Opens each source once, for all the cuts of a film or all the films of a batch, until its files change."""

    def __init__(self) -> None:
        self._sources = OrderedDict[Hashable, CutSource]()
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
        if source := self._found(own := ("settings", settings, size, visit)):
            return source
        inputs = Inputs()
        production = film.open(settings, pack, size, viewport, inputs, schedule.marks)
        # Sources that differ only in how they look have the same visit, and it is acted out once.
        acted = "visit", visit, tuple(value for name, value in settings if name not in film.cosmetic)
        actor = self._found(acted)
        playback = actor.playback if actor else Playback(production, schedule, take, self._kept)
        source = CutSource(settings, schedule, production, playback, inputs)
        for key in own, acted:
            self._sources.setdefault(key, source)
        while len(self._sources) > MAX_CACHED_SOURCES:
            self._sources.popitem(last=False)
        return source

    def _found(self, key: Hashable) -> CutSource | None:
        if (source := self._sources.pop(key, None)) is None or source.inputs.outdated():
            return None
        self._sources[key] = source
        return source


def _ticks(duration: Fraction) -> Iterator[Fraction]:
    return (Fraction(tick, RATE) for tick in range(math.ceil(duration * RATE)))
