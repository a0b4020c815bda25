"""Sources for a film that is opened again at every edit. A visit is simulated only as far as a picture needs."""

import itertools
import math
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any, get_args
from weakref import WeakValueDictionary

from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Colour, Table
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.film import AnyFilm, AnyProduction, Moment
from codescan_render.render.sources import MOST_KEPT, CutSource, Playback, SourceCache
from codescan_render.script.alignment import Timetable
from codescan_render.script.performance import Performance
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.playback import play, sample
from codescan_render.timeline.take import Take

TICKS_IN_A_STEP = 30
"""The background simulates this many ticks before it lets a request from the page go first."""


class LivePlayback(Playback):
    """Simulates a visit only as far as it is asked to, and keeps the moment of each tick so that a scrub finds it.

    A beat that cannot be played is therefore refused when a picture or the `simulation` reaches it, and not before.
    """

    def __init__(self, production: AnyProduction, schedule: Timetable, take: Take | None) -> None:
        super().__init__(production, schedule, take, OrderedDict())
        self._by_tick = OrderedDict[int, Moment]()
        self._running: Iterator[Moment] | None = None
        self._next_tick, self._furthest = 0, -1

    def moments(self, times: Collection[Fraction]) -> dict[Fraction, Moment]:
        return {time: self._at(time) for time in sorted(times)}

    def simulation(self) -> Iterator[None]:
        """Simulates the visit to its end, and yields after every few ticks."""
        last = math.ceil(self.duration * RATE)
        while self._furthest < last:
            self._run_to(min(self._next_tick + TICKS_IN_A_STEP, last))
            yield

    def _at(self, time: Fraction) -> Moment:
        tick, share = divmod(time * RATE, 1)
        before = self._after(tick)
        if share and (following := self._after(tick + 1)).cuts == before.cuts:
            return between(before, following, float(share))
        return before

    def _after(self, tick: int) -> Moment:
        if tick not in self._by_tick:
            self._run_to(tick)
        return self._by_tick[tick]

    def _run_to(self, tick: int) -> None:
        # The simulation is stored again only after it succeeds, so that one which failed is never resumed.
        running, self._running = self._running, None
        if running is None or tick < self._next_tick:
            running, self._next_tick = self._every_tick(), 0
        for passed in range(self._next_tick, tick + 1):
            self._by_tick[passed] = next(running)
            self._by_tick.move_to_end(passed)
            if len(self._by_tick) > MOST_KEPT:
                self._by_tick.popitem(last=False)
        self._running, self._next_tick, self._furthest = running, tick + 1, max(tick, self._furthest)

    def _every_tick(self) -> Iterator[Moment]:
        times = (Fraction(tick, RATE) for tick in itertools.count())
        if self._take:
            return play(self._production.visit(), self._take, times)
        performance = Performance(self._cues, self._production)
        return sample(performance.visit, performance.ticks, times)


Playbacks = WeakValueDictionary[Hashable, LivePlayback]
"""The visits of the versions of the film that are still in use."""


class LiveSources(SourceCache):
    """Opens the sources of one version of the film. It reuses each simulated visit that the edit has not changed."""

    def __init__(self, playbacks: Playbacks, new_inputs: Callable[[], Inputs]) -> None:
        super().__init__()
        self._shared, self._new_inputs = playbacks, new_inputs
        self.playbacks: dict[Hashable, LivePlayback] = {}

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
        if (key := (settings, visit)) not in self._sources:
            inputs = self._new_inputs()
            production = film.open(settings, pack, size, viewport, inputs, schedule.marks)
            simulated_settings = tuple(_colourless(value) for name, value in settings if name not in film.cosmetic)
            visit_key = visit, simulated_settings, frozenset(inputs.assets)
            if (playback := self._shared.get(visit_key)) is None:
                playback = self._shared[visit_key] = LivePlayback(production, schedule, take)
            self.playbacks[visit_key] = playback
            self._sources[key] = CutSource(settings, schedule, production, playback, inputs)
        return self._sources[key]


def _colourless(value: Any) -> Hashable:
    """Returns a setting without its colours, since no colour changes what happens in a visit."""
    if not isinstance(value, Table):
        return tuple(map(_colourless, value)) if isinstance(value, tuple) else repr(value)
    return tuple(
        _colourless(getattr(value, name))
        for name, field in type(value).model_fields.items()
        if Colour not in (field.rebuild_annotation(), *get_args(field.annotation))
    )
