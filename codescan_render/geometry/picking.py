"""Rays against triangles. Triangles are grouped into small clusters, so a ray tests boxes first and then only a few."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.camera import Ray
from codescan_render.geometry.surfaces import Surface
from codescan_render.geometry.transforms import Array, box_around, transform, winding

CLUSTER = 48


class Boxes:
    """Boxes along the axes, laid out so that a ray is soon tested against them all."""

    def __init__(self, boxes: Array) -> None:
        """`boxes` is (n, 2, 3)."""
        self._ends = np.ascontiguousarray(boxes.transpose(1, 2, 0))

    def crossed_by(self, ray: Ray) -> NDArray[np.int64]:
        """Returns the indices of the boxes that the ray passes through."""
        low, high = (self._ends - ray.origin[:, None]) / [[step or 1e-30] for step in ray.direction.tolist()]
        enter, leave = np.maximum.reduce(np.minimum(low, high), initial=0), np.minimum.reduce(np.maximum(low, high))
        return np.asarray(enter <= leave + 1e-9).nonzero()[0]


def _nearest(ray: Ray, triangles: Array, double_sided: NDArray[np.bool_]) -> float:
    """Returns the distance to the nearest of (n, 3, 3) triangles, or infinity.

    They are sheared so that the ray runs along z from the origin. Woop, Benthin and Wald 2013.
    """
    step = ray.direction.tolist()
    k = max(range(3), key=lambda axis: abs(step[axis]))
    i, j = ((k + 1) % 3, (k + 2) % 3)[:: 1 if step[k] < 0 else -1]
    shear = np.zeros((3, 3))
    shear[0, i] = shear[1, j] = 1
    shear[:, k] = -step[i] / step[k], -step[j] / step[k], 1 / step[k]
    points = shear @ triangles.reshape(-1, 3).T - (shear @ ray.origin)[:, None]
    x, y, z = points.reshape(3, -1, 3).mT.take((0, 1, 2, 0, 1), axis=1)
    # Twice the area of the part that lies opposite each corner, which is positive on a triangle that faces the ray.
    areas = x[1:4] * y[2:] - y[1:4] * x[2:]
    least, most = np.minimum.reduce(areas), np.maximum.reduce(areas)
    hit = ((least >= 0) & (most > 0) | (most <= 0) & (least < 0) & double_sided).nonzero()[0]
    hits = zip(areas[:, hit].T.tolist(), z[:3, hit].T.tolist(), strict=True)
    distances = ((u * a + v * b + w * c) / (u + v + w) for (u, v, w), (a, b, c) in hits)
    return min((distance for distance in distances if distance >= 0), default=math.inf)


def _clusters(centres: Array) -> NDArray[np.int64]:
    """Groups the indices of neighbouring (n, 3) points as (clusters, CLUSTER), by cutting up a Z-order curve."""
    low, high = box_around(centres)
    cells = ((centres - low) / max((high - low).max(), 1e-30) * 127).astype(np.int64)
    codes = sum((((cells >> bit) & 1) @ (1, 2, 4)) << (3 * bit) for bit in range(7))
    order = np.argsort(codes, kind="stable")
    return np.pad(order, (0, -len(order) % CLUSTER), mode="edge").reshape(-1, CLUSTER)


class Collider:
    """Rigid surfaces, each placed by a matrix."""

    def __init__(self, placed: Sequence[tuple[Surface, Array]]) -> None:
        triangles = np.concatenate(
            [
                transform(matrix, surface.geometry.positions)[surface.geometry.faces[:, :: winding(matrix)]]
                for surface, matrix in placed
            ]
        )
        sides = np.concatenate([np.full(len(s.geometry.faces), s.material.double_sided) for s, _ in placed])
        clusters = _clusters(triangles[:, 0])
        self._triangles, self._double_sided = triangles[clusters], sides[clusters]
        self._boxes = Boxes(box_around(self._triangles.reshape(len(clusters), -1, 3)))

    def distance(self, ray: Ray) -> float:
        """Returns the distance to the nearest triangle that faces the ray, or infinity."""
        near = self._boxes.crossed_by(ray)
        if not len(near):
            return math.inf
        return _nearest(ray, self._triangles[near].reshape(-1, 3, 3), self._double_sided[near].ravel())


class SkinnedCollider:
    """One surface moved by joints. A ray skins only the clusters it may touch.

    A skinned vertex is a blend of where each of its joints would put it, so a cluster stays inside the box around
    its rest box as moved by each joint that pulls on it.
    """

    def __init__(self, surface: Surface) -> None:
        geometry = surface.geometry
        count = len(geometry.positions)
        self._positions = np.hstack([geometry.positions, np.ones((count, 1))])
        self._joints = np.zeros((count, 1), np.int64) if geometry.joints is None else geometry.joints
        self._weights = np.ones((count, 1)) if geometry.weights is None else geometry.weights
        self._double_sided = np.array(surface.material.double_sided)
        self._vertices = geometry.faces[_clusters(geometry.positions[geometry.faces[:, 0]])].reshape(-1, 3 * CLUSTER)

        low, high = box_around(geometry.positions[self._vertices]).transpose(1, 0, 2)
        pulls = np.zeros((len(low), self._joints.max() + 1), bool)
        cluster, corner, slot = np.nonzero(self._weights[self._vertices])
        pulls[cluster, self._joints[self._vertices[cluster, corner], slot]] = True
        cluster, self._pulling = np.nonzero(pulls)
        self._extents = np.hstack([(low + high) / 2, np.ones((len(low), 1)), (high - low) / 2])[cluster].T.copy()
        """The centre, a one and the half sides of a cluster's box, for each joint that pulls on it."""
        self._firsts = np.searchsorted(cluster, np.arange(len(low)))

    def distance(self, ray: Ray, joints: Array) -> float:
        """`joints` is (n, 4, 4), from the mesh to the world; a surface with no skin takes just one."""
        moves = np.concatenate([joints[:, :3], np.abs(joints[:, :3, :3])], axis=2)
        terms = moves.transpose(2, 1, 0).take(self._pulling, axis=2) * self._extents[:, None]
        centres, halves = np.add.reduce(terms[:4]), np.add.reduce(terms[4:])
        low = np.minimum.reduceat(centres - halves, self._firsts, axis=1)
        high = np.maximum.reduceat(centres + halves, self._firsts, axis=1)
        vertices = self._vertices[Boxes(np.array([low, high]).transpose(2, 0, 1)).crossed_by(ray)].ravel()
        if not len(vertices):
            return math.inf
        blended = np.einsum("nk,nkij->nij", self._weights[vertices], joints[self._joints[vertices], :3])
        triangles = (blended @ self._positions[vertices, :, None]).reshape(-1, 3, 3)
        return _nearest(ray, triangles[:, :: winding(joints[0])], self._double_sided)
