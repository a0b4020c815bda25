"""Sources for a film that is opened again at every edit. A visit is acted out only as far as a picture needs."""

import itertools
import math
from collections import OrderedDict
from collections.abc import Callable, Collection, Hashable, Iterator
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, get_args
from weakref import WeakValueDictionary

from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Colour, Table
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.film import AnyFilm, AnyProduction, Moment
from codescan_render.render.sources import MOST_KEPT, Playback, Source, SourceCache
from codescan_render.script.alignment import Timetable
from codescan_render.script.performance import Performance
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.take import Take

TICKS_IN_A_STEP = 30
"""The background acts this many ticks before it lets a picture go first."""


class _Run:
    """One acting of a visit, which only goes forwards."""

    def __init__(self, production: AnyProduction, schedule: Timetable, take: Take | None) -> None:
        self.tick = -1
        self._ticks: Iterator[None]
        if take:
            self._visit, events = production.visit(), take.by_tick()
            self._ticks = map(self._visit.step, (events.get(tick, ()) for tick in itertools.count()))
        else:
            performance = Performance(schedule.cues, production)
            self._visit, self._ticks = performance.visit, performance.ticks

    def after(self, tick: int) -> Moment:
        for _ in range(self.tick, tick):
            next(self._ticks)
        self.tick = tick
        return self._visit.snapshot()


class LivePlayback(Playback):
    """A beat that cannot be played is refused when a picture or the `rehearsal` reaches it, and not before."""

    def __init__(self, production: AnyProduction, schedule: Timetable, take: Take | None) -> None:
        super().__init__(production, schedule, take, OrderedDict())
        self._start = partial(_Run, production, schedule, take)
        self._run: _Run | None = None
        self._by_tick = OrderedDict[int, Moment]()
        self._rehearsed = False

    def moments(self, times: Collection[Fraction]) -> dict[Fraction, Moment]:
        return {time: self._at(time) for time in sorted(times)}

    def rehearsal(self) -> Iterator[None]:
        """Acts the whole visit out in short steps, and keeps its ticks so that any scrub finds its moment at once."""
        if self._rehearsed:
            return
        run = self._start()
        for tick in range(math.ceil(self.duration * RATE) + 1):
            moment = run.after(tick)
            if len(self._by_tick) < MOST_KEPT:
                self._by_tick[tick] = moment
            if not tick % TICKS_IN_A_STEP:
                yield
        self._rehearsed = True

    def _at(self, time: Fraction) -> Moment:
        tick, share = divmod(time * RATE, 1)
        before = self._after(tick)
        if share and (following := self._after(tick + 1)).cuts == before.cuts:
            return between(before, following, float(share))
        return before

    def _after(self, tick: int) -> Moment:
        if tick not in self._by_tick:
            # The run is put back only once it has answered, so that one which failed is never resumed.
            run, self._run = self._run, None
            run = run if run and run.tick <= tick else self._start()
            self._by_tick[tick], self._run = run.after(tick), run
            if len(self._by_tick) > MOST_KEPT:
                self._by_tick.popitem(last=False)
        return self._by_tick[tick]


Playbacks = WeakValueDictionary[Hashable, LivePlayback]
"""The visits of the versions of the film that are still in use."""


class LiveSources(SourceCache):
    """Opens the sources of one version of the film. It takes over each visit that the edit has not changed."""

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
    ) -> Source:
        visit = pack, viewport, take, repr(schedule.cues)
        if (key := (settings, visit)) not in self._sources:
            inputs = self._new_inputs()
            production = film.open(settings, pack, size, viewport, inputs, schedule.marks)
            felt = tuple(_colourless(value) for name, value in settings if name not in film.cosmetic)
            acted = visit, felt, frozenset(inputs.assets)
            if (playback := self._shared.get(acted)) is None:
                playback = self._shared[acted] = LivePlayback(production, schedule, take)
            self.playbacks[acted] = playback
            self._sources[key] = Source(settings, schedule, production, playback, inputs)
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
