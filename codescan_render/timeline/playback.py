"""Plays a take on a visit, and samples it at any times."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction

from codescan_render.core.units import RATE
from codescan_render.protocol.film import MomentT, Visit
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.take import Take


def play(visit: Visit[MomentT], take: Take, times: Iterable[Fraction]) -> Iterator[MomentT]:
    """Yields the page's state at each of `times`, which are seconds in ascending order."""
    events = take.by_tick()
    return sample(visit, map(visit.step, (events.get(tick, ()) for tick in itertools.count())), times)


def sample(visit: Visit[MomentT], ticks: Iterator[None], times: Iterable[Fraction]) -> Iterator[MomentT]:
    """Yields a visit's state at each of `times`, in ascending order. Advancing `ticks` must step the visit once."""
    reached = -1
    kept: dict[int, MomentT] = {}

    def after(tick: int) -> MomentT:
        nonlocal reached
        if tick not in kept:
            if tick <= reached:
                raise ValueError(f"tick {tick} has passed")
            for _ in range(reached, tick):
                next(ticks)
            reached, kept[tick] = tick, visit.snapshot()
            for old in [old for old in kept if old < tick - 1]:
                del kept[old]
        return kept[tick]

    for time in times:
        tick = math.floor(time * RATE)
        before, share = after(tick), time * RATE - tick
        if share and after(tick + 1).cuts == before.cuts:
            yield between(before, after(tick + 1), float(share))
        else:
            yield before
