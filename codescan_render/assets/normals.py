"""Makes normals for a mesh that has none: smooth across gentle edges, and split at creases."""

import math

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from codescan_render.assets.primitives import Indices, unit
from codescan_render.geometry.transforms import Array

CREASE = math.radians(40)
"""Faces that meet at more than this keep a sharp edge. So a chamfer does, and a cylinder of ten sides does not."""


def crease_normals(positions: Array, faces: Indices) -> tuple[Array, Indices]:
    """Returns (n, 3) unit normals, and the (m, 3) index of the one at each corner of the (m, 3) faces."""
    corners = positions[faces]
    edges = (np.roll(corners, -1, axis=1) - corners) / max(float(np.ptp(positions, axis=0).max()), 1e-30)
    areas = np.asarray(np.cross(edges[:, 0], edges[:, 1]), float)
    fans = _smooth_fans(_welded(positions)[faces], unit(areas))
    # Weighting by area keeps a large face flat beside a fillet. Weighting by angle undoes the choice of diagonals.
    sines = np.linalg.norm(areas, axis=1, keepdims=True)
    angles = np.arctan2(sines, -np.vecdot(edges, np.roll(edges, 1, axis=1)))
    normals = np.column_stack([np.bincount(fans, (angles * areas[:, axis, None]).ravel()) for axis in range(3)])
    normals[~normals.any(axis=1), 1] = 1
    return unit(normals), fans.reshape(-1, 3)


def _welded(positions: Array) -> Indices:
    """Returns a number for each vertex, which is shared by those in the same place, to a millionth of the mesh."""
    low, size = positions.min(axis=0), max(float(np.ptp(positions, axis=0).max()), 1e-30)
    x, y, z = np.rint((positions - low) * ((1 << 20) / size)).astype(np.int64).T
    return np.unique(x << 42 | y << 21 | z, return_inverse=True)[1]


def _smooth_fans(faces: Indices, normals: Array) -> Indices:
    """Returns a number for each corner, which is shared by those around one vertex that no crease parts."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys)
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    a, b = order[shared], order[shared + 1]
    smooth = (starts[a] == ends[b]) & (np.vecdot(normals[a // 3], normals[b // 3]) > math.cos(CREASE))
    a, b = a[smooth], b[smooth]
    # Neighbours run along their edge in opposite directions, so the start of one's is the end of the other's.
    after_a, after_b = (corner - corner % 3 + (corner + 1) % 3 for corner in (a, b))
    pairs = np.concatenate([a, b]), np.concatenate([after_b, after_a])
    links = coo_array((np.ones(2 * len(a), bool), pairs), shape=(len(keys), len(keys)))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)
