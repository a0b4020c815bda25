"""A speed ramp: the time that passes in a cut whose `speed` has keys."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise

import numpy as np

from codescan_render.script.keys import Key, KeyClock

STEPS = 32
"""The number of steps in which the speed is integrated from one key to the next."""
FINEST = 10**6
"""The largest denominator of a time. A time that is a simple fraction comes out exactly."""


class Ramp:
    """Integrates a speed, by Simpson's rule. Beyond either end of the cut the speed holds."""

    def __init__(self, keys: Sequence[Key[float]], clock: KeyClock, where: str) -> None:
        self._speed = clock.curve(keys, where)
        corners = sorted({0.0, float(clock.length), *map(float, clock.times(keys, where))})
        self._knots = np.unique([np.linspace(*ends, STEPS + 1) for ends in pairwise(corners)]).tolist()
        self._totals = list(accumulate((self._area(*step) for step in pairwise(self._knots)), initial=0.0))

    def __call__(self, elapsed: Fraction) -> Fraction:
        """Returns the seconds of the source that have passed at some seconds into the cut."""
        step = max(bisect_right(self._knots, elapsed) - 1, 0)
        return Fraction(self._totals[step] + self._area(self._knots[step], float(elapsed))).limit_denominator(FINEST)

    def _area(self, start: float, end: float) -> float:
        return float(self._speed(start) + 4 * self._speed((start + end) / 2) + self._speed(end)) * (end - start) / 6
