"""The frame the loops share, and ways of moving that repeat.

A loop is a function of its `phase`, 0..1. Everything here has a period of 1, so no loop has a seam.
"""

import math
from collections.abc import Sequence

WIDTH, HEIGHT = 640, 480


def wave(phase: float) -> float:
    """A sine, -1..1."""
    return math.sin(math.tau * phase)


def ease(x: float) -> float:
    """Smootherstep, held at 0 and 1 outside them."""
    x = min(max(x, 0), 1)
    return x**3 * (x * (6 * x - 15) + 10)


def pulse(phase: float, centre: float, length: float) -> float:
    """0 at rest, rising smoothly to 1 at `centre` and back within `length`."""
    away = abs((phase - centre + 0.5) % 1 - 0.5)
    return ease(1 - 2 * away / length)


def poses(phase: float, values: Sequence[float], travel: float = 0.6) -> float:
    """Step through `values` and back to the first, moving for the share `travel` of each step, then holding."""
    step, within = divmod(phase % 1 * len(values), 1)
    start, end = values[int(step) % len(values)], values[(int(step) + 1) % len(values)]
    return start + (end - start) * ease(within / travel)
