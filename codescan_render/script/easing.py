"""Easing curves for scrolls, zooms and the pointer. They use only arithmetic, which every CPU rounds alike."""

from collections.abc import Mapping

from codescan_render.core.maths import mix, smooth
from codescan_render.core.units import Point
from codescan_render.script.beats import Ease

BOW = 0.09
"""How far a hand's path strays from the straight line, as a share of its length."""

SLOPES: Mapping[Ease, tuple[float, float]] = {
    "smooth": (0, 0),
    "linear": (1, 1),
    "in": (0, 2),
    "out": (2, 0),
    "in-out": (0, 0),
}
"""Each ease is `eased` with these slopes. A smooth scroll takes its own from the scrolls on either side."""
STEEPEST = 3
"""The steepest slope at either end for which the cubic is still monotonic."""


def eased(share: float, entry: float, exit: float) -> float:
    """Evaluates, at `share`, the cubic Hermite curve from (0, 0) to (1, 1) that has these slopes at its ends."""
    return smooth(share) + share * (1 - share) * (entry * (1 - share) - exit * share)


def passing_speed(before: float, after: float) -> float:
    """Returns the speed where two scrolls join: the harmonic mean of their speeds, after Fritsch and Butland."""
    return 2 * before * after / (before + after) if before * after > 0 else 0.0


def minimum_jerk(share: float) -> float:
    """Evaluates Flash and Hogan's minimum-jerk profile of a hand's reach, from (0, 0) to (1, 1)."""
    return share * share * share * (10 + share * (6 * share - 15))


def hand_path(start: Point, end: Point, share: float, aspect: float, bow: float = BOW) -> Point:
    """Returns the pointer's position at `share` of a move's time. The path arches upwards, as a hand's does.

    Points are in shares of a frame whose width over height is `aspect`.
    """
    along = minimum_jerk(share)
    across, down = end[0] - start[0], end[1] - start[1]
    arch = 4 * along * (1 - along) * bow
    x, y = mix(start[0], end[0], along), mix(start[1], end[1], along)
    return x + arch * down / aspect, y - arch * abs(across) * aspect
