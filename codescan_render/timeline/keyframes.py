"""Curves through keys, which are either spread evenly or timed."""

from bisect import bisect_right
from collections.abc import Callable, Sequence

import numpy as np

from codescan_render.core.maths import clamp, smooth
from codescan_render.geometry.transforms import Array

Easing = Callable[[float], float]
"""Takes the share of a move's time that has passed, and returns the share of its way."""


def evenly(values: Array, *, rounded: bool) -> Callable[[float], Array]:
    """Returns a curve through evenly spread values, from a share of 0 at the first to 1 at the last.

    A `rounded` one is a natural cubic spline. Any other never overshoots a key. Both run straight on beyond the ends.
    """
    if len(values) <= 2:
        return lambda share: values[0] + share * (values[-1] - values[0])
    from scipy.interpolate import CubicSpline, PchipInterpolator  # It is slow to import.

    shares = np.linspace(0, 1, len(values))
    spline = CubicSpline(shares, values, bc_type="natural") if rounded else PchipInterpolator(shares, values)

    def at(share: float) -> Array:
        inside = clamp(share)
        return np.asarray(spline(inside) + (share - inside) * spline(inside, 1))

    return at


def timed(times: Sequence[float], values: Array, easings: Sequence[Easing | None]) -> Callable[[float], Array]:
    """Returns a curve that has each of two or more values at its time. It extends the first move and the last.

    `easings` has one item for each move from a key to the next. A move with an easing is straight. Moves with None are
    cubics, which flow through a key that two of them share, without overshooting it, and are at rest at any other.
    """
    lengths, steps = np.diff(times), np.diff(values, axis=0)
    slopes = np.zeros_like(values)
    for key in range(1, len(times) - 1):
        if not (easings[key - 1] or easings[key]):
            before, after = steps[key - 1] / lengths[key - 1], steps[key] / lengths[key]
            # This is the harmonic mean, after Fritsch and Butland, and 0 where the value turns back.
            slopes[key] = np.maximum(2 * before * after, 0) / np.where(before * after > 0, before + after, 1)

    def at(time: float) -> Array:
        move = min(max(bisect_right(times, time), 1), len(times) - 1) - 1
        share = float((time - times[move]) / lengths[move])
        if easing := easings[move]:
            return np.asarray(values[move] + easing(share) * steps[move])
        share = clamp(share)
        bend = share * (1 - share) * ((1 - share) * slopes[move] - share * slopes[move + 1]) * lengths[move]
        return np.asarray(values[move] + smooth(share) * steps[move] + bend)

    return at
