"""A few of a mesh's vertices that stand for its convex hull."""

import numpy as np

from codescan_render.geometry.culling import kept_with_geometry
from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array

_GRID = np.mgrid[-2:3, -2:3, -2:3].reshape(3, -1).T
_DIRECTIONS = _GRID[np.abs(_GRID).max(axis=1) == 2].astype(float)
AT_ONCE = 16384
"""The points that are measured at a time, which keeps the arrays in the processor's cache."""


def extremes(points: Array) -> Array:
    """Returns those of (n, 3) points that lie furthest along any of 98 directions, which include the axes."""
    while len(points) > len(_DIRECTIONS):
        parts = (points[start : start + AT_ONCE] for start in range(0, len(points), AT_ONCE))
        points = np.concatenate([part[(_DIRECTIONS @ part.T).argmax(axis=1)] for part in parts])
    return points


@kept_with_geometry
def outline_of(geometry: Geometry) -> Array:
    return extremes(geometry.positions)
