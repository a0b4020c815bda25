"""Finds which way a mesh faces: normals for one that has none, split at creases, and whether it has an outside."""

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
    # In a unit box, single precision is enough, and it halves the memory that a large scan takes.
    scaled = positions - positions.min(axis=0)
    scaled = (scaled / (scaled.max() or 1)).astype(np.float32)
    edges = np.diff(scaled.take(faces[:, [0, 1, 2, 0]], axis=0), axis=1)
    areas = np.cross(edges[:, 0], edges[:, 1])
    fans = _smooth_fans(_welded(scaled)[faces], unit(areas))
    # Weighting by area keeps a large face flat beside a fillet. Weighting by angle undoes the choice of diagonals.
    sines = np.linalg.norm(areas, axis=1, keepdims=True)
    angles = np.arctan2(sines, -np.einsum("mcx,mcx->mc", edges, np.roll(edges, 1, axis=1)))
    sums = [np.bincount(fans, (angles * areas[:, axis, None]).ravel()) for axis in range(3)]
    normals = np.array(sums, float).T.copy()
    normals[~normals.any(axis=1), 1] = 1
    return unit(normals), fans.reshape(-1, 3)


def encloses_solids(positions: Array, faces: Indices) -> bool:
    """Whether each connected piece of a mesh is closed, and has its faces wound outwards."""
    points = positions - positions.min(axis=0)
    starts = _welded((points / (points.max() or 1)).astype(np.float32))[faces]
    ends = np.roll(starts, 1, axis=1)
    if not np.array_equal(np.sort(starts << 32 | ends, axis=None), np.sort(ends << 32 | starts, axis=None)):
        return False
    edges = coo_array((np.ones(starts.size, bool), (starts.ravel(), ends.ravel())), shape=(len(points),) * 2)
    a, b, c = (points.take(corner, axis=0).astype(float) for corner in faces.T)
    volumes = np.bincount(connected_components(edges, directed=False)[1][starts[:, 0]], np.vecdot(a, np.cross(b, c)))
    return bool((volumes >= 0).all())


def _welded(positions: Array) -> Indices:
    """Returns a number for each vertex in the unit box, which is shared by those in one place, to a millionth."""
    x, y, z = np.rint(positions * (1 << 20)).astype(np.int64).T
    return np.unique(x << 42 | y << 21 | z, return_inverse=True)[1]


def _smooth_fans(faces: Indices, normals: Array) -> Indices:
    """Returns a number for each corner, which is shared by those around one vertex that no crease parts."""
    starts, ends = faces.ravel(), np.roll(faces, -1, axis=1).ravel()
    keys = np.minimum(starts, ends) << 32 | np.maximum(starts, ends)
    order = np.argsort(keys)
    shared = np.flatnonzero(np.diff(keys[order]) == 0)
    a, b = order[shared], order[shared + 1]
    cosines = np.einsum("nx,nx->n", normals.take(a // 3, axis=0), normals.take(b // 3, axis=0))
    smooth = (starts[a] == ends[b]) & (cosines > math.cos(CREASE))
    a, b = a[smooth], b[smooth]
    # Neighbours run along their edge in opposite directions, so the start of one's is the end of the other's.
    after_a, after_b = (corner - corner % 3 + (corner + 1) % 3 for corner in (a, b))
    pairs = np.concatenate([a, b]), np.concatenate([after_b, after_a])
    links = coo_array((np.ones(2 * len(a), bool), pairs), shape=(len(keys), len(keys)))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)
