"""Values that pass smoothly through a list of keys."""

from collections.abc import Callable, Sequence

import numpy as np

from codescan_render.geometry.transforms import Array

Curve = Callable[[float], Array]
"""Gives a value at a share of the way from the first key to the last. The keys are spread evenly."""


def cubic_spline(keys: Sequence[Sequence[float]]) -> Curve:
    """Returns a natural cubic spline through points. Beyond either end it runs straight on at the speed it had."""
    points = np.array(keys, float)
    if len(points) <= 2:
        return lambda share: points[0] + share * (points[-1] - points[0])
    from scipy.interpolate import CubicSpline

    spline = CubicSpline(np.linspace(0, 1, len(points)), points, bc_type="natural")

    def at(share: float) -> Array:
        inside = min(max(share, 0), 1)
        return np.asarray(spline(inside) + (share - inside) * spline(inside, 1))

    return at


def monotone_curve(keys: Sequence[float] | Sequence[Sequence[float]]) -> Curve:
    """Returns a curve that never overshoots a key, so a value stays within its limits. Beyond either end it holds."""
    values = np.array(keys, float)
    if len(values) <= 2:
        return lambda share: values[0] + min(max(share, 0), 1) * (values[-1] - values[0])
    from scipy.interpolate import PchipInterpolator

    spline = PchipInterpolator(np.linspace(0, 1, len(values)), values)
    return lambda share: np.clip(spline(min(max(share, 0), 1)), values.min(axis=0), values.max(axis=0))
