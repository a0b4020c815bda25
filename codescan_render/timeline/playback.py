"""Plays a take on a visit, and samples it at any times."""

import itertools
import math
from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache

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

    @lru_cache(maxsize=2)
    def after(tick: int) -> MomentT:
        nonlocal reached
        if tick <= reached:
            raise ValueError(f"tick {tick} has passed")
        for _ in range(reached, tick):
            next(ticks)
        reached = tick
        return visit.snapshot()

    for time in times:
        tick = math.floor(time * RATE)
        before, share = after(tick), time * RATE - tick
        if share and after(tick + 1).cuts == before.cuts:
            yield between(before, after(tick + 1), float(share))
        else:
            yield before
