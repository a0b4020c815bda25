"""Cuts polygons into triangles. trimesh's fans would spill out of a concave one, such as a letter or an L."""

import numpy as np

from codescan_render.assets.primitives import Indices
from codescan_render.geometry.transforms import Array


def triangulated(positions: Array, polygons: Indices) -> Indices:
    """Returns the (n · (k - 2), 3) triangles of (n, k) polygons, in the polygons' order and with their winding."""
    count, sides = polygons.shape
    if sides == 3:
        return polygons
    points = positions[polygons] - positions[polygons[:, :1]]
    edges = np.roll(points, -1, axis=1) - points
    normals = np.cross(points, edges).sum(axis=1)
    turns = np.vecdot(np.cross(np.roll(edges, 1, axis=1), edges), normals[:, None])
    reflex = turns < -1e-6 * np.vecdot(normals, normals)[:, None]
    # A polygon with no more than one reflex corner is a fan about that corner.
    fan = np.array([(0, corner, corner + 1) for corner in range(1, sides - 1)])
    corners = (fan + reflex.argmax(axis=1)[:, None, None]) % sides
    for row in np.flatnonzero(reflex.sum(axis=1) > 1):
        axis = np.abs(normals[row]).argmax()
        flat = points[row, :, axis - 2] + 1j * np.sign(normals[row, axis]) * points[row, :, axis - 1]
        corners[row] = _ears(flat.tolist())
    return np.take_along_axis(polygons, corners.reshape(count, -1), 1).reshape(-1, 3)


def _ears(points: list[complex]) -> list[tuple[int, int, int]]:
    """Returns the triangles of a counter-clockwise polygon in the plane, by ear clipping."""

    def turn(a: int, b: int, c: int) -> float:
        return ((points[b] - points[a]).conjugate() * (points[c] - points[a])).imag

    def is_ear(a: int, b: int, c: int) -> bool:
        own = points[a], points[b], points[c]
        within = (p for p in reflex if turn(c, a, p) >= 0 and turn(a, b, p) >= 0 and turn(b, c, p) >= 0)
        return turn(a, b, c) > 0 and all(points[p] in own for p in within)

    ring = list(range(len(points)))
    reflex = [b for b in ring if turn(b - 1, b, b + 1 - len(ring)) <= 0]
    triangles: list[tuple[int, int, int]] = []
    at = misses = 0
    while len(ring) > 2:
        at %= len(ring)
        corner = ring[at - 2], ring[at - 1], ring[at]
        # An outline that crosses itself may have no ear left, and is then cut anywhere.
        if misses >= len(points) or is_ear(*corner):
            triangles.append(corner)
            del ring[at - 1]
            misses *= misses >= len(points)
        else:
            misses += 1
        at += 1
    return triangles
