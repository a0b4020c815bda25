"""A speed ramp: the time that passes in a cut whose `speed` has keys."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise

import numpy as np

from codescan_render.script.keys import Key, KeyClock

STEPS = 64
"""The number of steps in which the speed is integrated from one key to the next."""
FINEST = 10**6
"""The largest denominator of a time. A time that is a simple fraction comes out exactly."""


class Ramp:
    """Integrates a speed by the trapezium rule, which never runs backwards. Beyond either end the speed holds."""

    def __init__(self, keys: Sequence[Key[float]], clock: KeyClock, where: str) -> None:
        corners = sorted({0.0, float(clock.length), *map(float, clock.times(keys, where))})
        self._times = np.unique([np.linspace(*ends, STEPS + 1) for ends in pairwise(corners)])
        self._speeds = np.array([*map(clock.curve(keys, where), self._times.tolist())])
        self._totals = np.cumsum([0, *np.diff(self._times) * (self._speeds[:-1] + self._speeds[1:]) / 2])

    def __call__(self, elapsed: Fraction) -> Fraction:
        """Returns the seconds of the source that have passed at some seconds into the cut."""
        time = float(elapsed)
        step = max(bisect_right(self._times, time) - 1, 0)
        mean = (self._speeds[step] + np.interp(time, self._times, self._speeds)) / 2
        return Fraction(self._totals[step] + mean * (time - self._times[step])).limit_denominator(FINEST)
