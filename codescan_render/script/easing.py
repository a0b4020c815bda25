"""Easing curves for scrolls, zooms, the pointer and keys. They use only arithmetic, which every CPU rounds alike."""

from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field, ValidationError, ValidatorFunctionWrapHandler, WrapValidator

from codescan_render.core.maths import clamp, mix, smooth
from codescan_render.core.units import Point
from codescan_render.script.beats import Ease
from codescan_render.timeline.keyframes import Easing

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


def _known(given: Any, check: ValidatorFunctionWrapHandler) -> Any:
    try:
        return check(given)
    except ValidationError:
        bezier = "[x1, y1, x2, y2] as in CSS's cubic-bezier(), with each x from 0 to 1 and each y from -10 to 10"
        raise ValueError(f"should be {', '.join(SLOPES)}, or {bezier}, not {given!r:.60}.") from None


_X, _Y = Field(strict=True, ge=0, le=1), Field(strict=True, ge=-10, le=10)
Bezier = tuple[Annotated[float, _X], Annotated[float, _Y], Annotated[float, _X], Annotated[float, _Y]]
AnyEase = Annotated[Ease | Bezier, WrapValidator(_known)]
"""An ease's name, or the two control points of a cubic Bézier curve from (0, 0) to (1, 1)."""


def easing(ease: AnyEase) -> Easing:
    """Returns an ease's curve, which runs straight on beyond 0 and 1 at the slope that it has there."""
    if isinstance(ease, str):
        slopes = SLOPES[ease]
        curve: Easing = partial(eased, entry=slopes[0], exit=slopes[1])
    else:
        curve, step = partial(_bezier, ease), 1e-6
        slopes = clamp(curve(step) / step, 0, STEEPEST), clamp((1 - curve(1 - step)) / step, 0, STEEPEST)
    return lambda share: curve(inside := clamp(share)) + (share - inside) * slopes[share > 0]


def _bezier(points: Bezier, share: float) -> float:
    """Returns the height of a cubic Bézier curve where its x is `share`. The place is found by bisection."""

    def along(t: float, first: float, second: float) -> float:
        return 3 * (1 - t) * t * ((1 - t) * first + t * second) + t * t * t

    if share in (0, 1):
        return share
    t = step = 0.5
    for _ in range(48):
        step /= 2
        t += step if along(t, *points[::2]) < share else -step
    return along(t, *points[1::2])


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
