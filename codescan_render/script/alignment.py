"""Aligns a recorded take with a script: finds when the take reaches the script's marks and shots, if it does.

Both visits are traced tick by tick. A *stay* is a run of ticks with the same progress and situation. If a mark is
half-way through the script's second stay in some state, it is put half-way through the take's second stay in it.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.errors import BadInput
from codescan_render.core.maths import half_up
from codescan_render.core.units import RATE
from codescan_render.protocol.film import AnyProduction, Moment
from codescan_render.script.schedule import PlayedBeat, Schedule, Shot

NEAR = 0.001
"""Two progresses that differ by no more than this are the same place on the page."""
GLANCE = 12
"""Stays of fewer ticks than this are ignored as a pointer passing by, if the script and the take both have a longer."""


class Trace(NamedTuple):
    """A visit, with one item in each array for each tick."""

    progress: NDArray[np.float64]
    situation: NDArray[np.object_]
    jumps: NDArray[np.int64]
    """The number of times that the picture has jumped so far."""

    @classmethod
    def of(cls, production: AnyProduction, moments: Iterable[Moment]) -> "Trace":
        progress, situation, jumps = zip(*((*production.situation(one), one.cuts) for one in moments), strict=True)
        return cls(np.array(progress), np.array(situation, dtype=object), np.array(jumps))

    def stays(self, progress: float, situation: str | None) -> list[range]:
        """Returns the runs of ticks at a progress and in a situation, or in any situation if that is None.

        A scroll that crosses `progress` between two ticks counts as being there at the second.
        """
        gap = self.progress - progress
        there = np.abs(gap) <= NEAR
        there[1:] |= (gap[1:] * gap[:-1] < 0) & (np.diff(self.jumps) == 0) & ~there[:-1]
        if situation is not None:
            there &= self.situation == situation
        edges = np.flatnonzero(np.diff(there, prepend=False, append=False)).tolist()
        return list(map(range, edges[::2], edges[1::2]))


class _TakeTimes(Mapping[str, Fraction]):
    """Names with their times in a take, found on demand. Asking for one that the take misses raises BadInput."""

    def __init__(self, names: Iterable[str], find: Callable[[str], Fraction]) -> None:
        self._names, self._find = list(names), cache(find)

    def __getitem__(self, name: str) -> Fraction:
        if name not in self._names:
            raise KeyError(name)
        return self._find(name)

    def __iter__(self) -> Iterator[str]:
        for name in self._names:
            with suppress(BadInput):
                self._find(name)
                yield name

    def __len__(self) -> int:
        return sum(1 for _ in self)


class Alignment:
    """A script's `Schedule` in the time of a take. Neither visit is traced until a name is needed."""

    def __init__(self, schedule: Schedule, traces: Callable[[], tuple[Trace, Trace]], take: str, end: Fraction) -> None:
        """`traces` gives the script's visit and the take's. `take` is the name of its file, and `end` its length."""
        self.cues, self._schedule, self._traces, self._take, self._end = schedule.cues, schedule, traces, take, end
        self.marks = _TakeTimes(schedule.marks, lambda name: self._time(schedule.marks[name], f'the mark "{name}"'))
        self.starts = _TakeTimes(schedule.shots, self._start)

    def shot(self, name: str) -> Shot:
        """Returns a shot, which lasts until the take reaches another."""
        start = self.starts[name]
        return Shot(name, start, min((later for later in self.starts.values() if later > start), default=self._end))

    @cached_property
    def beats(self) -> tuple[PlayedBeat, ...]:
        """The script's beats, if the take is the visit that they act out."""
        return self._schedule.beats if all(map(np.array_equal, *self._traces())) else ()

    def _start(self, name: str) -> Fraction:
        """Returns a shot's start in the take. Where a scroll adjoins it, only the progress has to match."""
        start = self._schedule.starts[name]
        scrolls = any(cue.beat.scroll is not None for cue in self.cues if start * RATE in (cue.start, cue.end))
        return start and self._time(start, f'the shot "{name}"', any_situation=scrolls)

    def _time(self, time: Fraction, what: str, *, any_situation: bool = False) -> Fraction:
        script, take = self._traces()
        tick = int(time * RATE)
        place = script.progress[tick], None if any_situation else script.situation[tick]
        written, found = script.stays(*place), take.stays(*place)
        stay = next(stay for stay in written if tick in stay)
        if len(stay) >= GLANCE and any(len(other) >= GLANCE for other in found):
            written, found = ([one for one in stays if len(one) >= GLANCE] for stays in (written, found))
        if (count := written.index(stay)) >= len(found):
            there = " ".join(filter(None, (f"progress {place[0]:.3f}", place[1])))
            times = f" The script is there {count + 1} times by then, and the take {len(found)}." if found else ""
            fix = "Record it again, or give a time in seconds in place of the name."
            raise BadInput(f"{self._take}: this take never reaches {what}, at {there}.{times} {fix}")
        share = Fraction(tick - stay.start, max(len(stay) - 1, 1))
        return Fraction(found[count].start + half_up(share * (len(found[count]) - 1)), RATE)


Timetable = Schedule | Alignment
"""The times of the marks, the shots and the beats of a visit, whether it is acted out or recorded."""
