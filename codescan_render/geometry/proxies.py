"""Coarse stand-ins for meshes, for where a blur or the distance hides the detail that they lack."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array
from codescan_render.geometry.triangles import with_faces

CELLS = 0.11, 0.05, 0.02
"""The sides of the cells, in world units, within which vertices may be merged."""
LOST_SHARE, LOST_AREA = 0.12, 0.06
"""A proxy may lose this share of its mesh's area, or this many square world units, such as a few dials have."""


def face_vectors(corners: Array) -> Array:
    """Returns the normal of each of (n, 3, 3) triangles, with the triangle's area as its length."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]) / 2


def _welded(faces: NDArray[np.int64], cells: NDArray[np.int64]) -> NDArray[np.int64]:
    """Returns the faces with one vertex standing for those that edges join within a cell. Seams thus stay apart."""
    starts, ends = faces.ravel(), np.roll(faces, 1, axis=1).ravel()
    within = cells[starts] == cells[ends]
    starts, ends, leaders = starts[within], ends[within], np.arange(len(cells))
    while (apart := leaders[starts] != leaders[ends]).any():
        starts, ends = leaders[starts[apart]], leaders[ends[apart]]
        np.minimum.at(leaders, np.maximum(starts, ends), np.minimum(starts, ends))
        while not np.array_equal(leaders, further := leaders[leaders]):
            leaders = further
    return leaders[faces]


class Simplified:
    """The coarsest clustering of a mesh's vertices that keeps most of its area. Rossignac and Borrel 1993.

    A vertex moves to the mean of its cell, and keeps its own UVs, normal and joints unless it is welded.
    """

    def __init__(self, geometry: Geometry, scale: float, sides: Sequence[float] = CELLS, *, weld: bool = False) -> None:
        """`scale` takes the geometry to the world. The last of the cells' `sides` serves if no other does.

        To `weld` leaves far fewer vertices to shade, but suits only cells that are too small to see.
        """
        points, faces = geometry.positions, geometry.faces

        def area(corners: Array) -> float:
            return float(np.linalg.norm(face_vectors(corners), axis=1).sum()) * scale**2

        whole = area(points[faces]) if len(sides) > 1 else 0.0
        for side in sides:
            steps = ((points - points.min(axis=0)) * (scale / side)).astype(np.int64).clip(max=(1 << 21) - 1)
            self._cells = np.unique(steps @ (1 << 42, 1 << 21, 1), return_inverse=True)[1]
            a, b, c = self._cells[faces.T]
            kept = (a != b) & (b != c) & (c != a)
            allowed = max(LOST_SHARE * whole, LOST_AREA)
            if side == sides[-1] or whole - area(self._merged(points)[faces[kept]]) <= allowed:
                break
        self._faces = _welded(faces, self._cells)[kept] if weld else faces[kept]
        # A rasteriser shades a vertex again unless the faces that share it come close together.
        self._faces = self._faces[np.argsort(a[kept], kind="stable")] if weld else self._faces
        self.geometry = self.following(geometry)
        """The simplified geometry, which may have no faces at all."""

    def following(self, shape: Geometry) -> Geometry:
        """Returns the simplified geometry in the pose of `shape`, which is the original or a morph of it."""
        return with_faces(replace(shape, positions=self._merged(shape.positions)), self._faces)

    def _merged(self, points: Array) -> Array:
        sums = np.transpose([np.bincount(self._cells, axis) for axis in points.T])
        return np.asarray(sums / np.bincount(self._cells)[:, None])[self._cells]
