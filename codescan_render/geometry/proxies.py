"""Coarse stand-ins for meshes, for where a blur or the distance hides the detail that they lack."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array
from codescan_render.geometry.triangles import with_faces

FEW = 200
"""A mesh of no more triangles than this is not worth simplifying."""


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


def cell_side(meshes: Sequence[tuple[Geometry, float]], most: int) -> float:
    """Returns the side of the cells that leave about the `most` triangles in some meshes, or 0 if there are fewer.

    Each mesh comes with its scale in the world, and as often as it is placed there.
    """
    dense = [(geometry, scale) for geometry, scale in meshes if len(geometry.faces) > FEW]
    total = sum(len(geometry.faces) for geometry, _ in dense)
    if total <= most:
        return 0.0
    stride = max(total // 20_000, 1)
    vectors = [face_vectors(geometry.positions[geometry.faces[::stride]] * scale) for geometry, scale in dense]
    squares = 2 * np.linalg.norm(np.concatenate(vectors), axis=1)
    sides = math.sqrt(squares.sum() * stride / most) * 2.0 ** np.arange(-10, 0.5, 0.25)
    # A triangle is about as likely to be left as it fills half of a cell's face.
    return next(
        (side for side in sides.tolist() if stride * (squares / (side or 1) ** 2).clip(max=1).sum() <= most), 0.0
    )


class Simplified:
    """A mesh whose vertices are clustered in cubic cells. Rossignac and Borrel 1993.

    A vertex moves to the mean of its cell, and keeps its own UVs, normal and joints unless it is welded.
    """

    def __init__(self, geometry: Geometry, side: float, *, weld: bool = False) -> None:
        """To `weld` leaves far fewer vertices to shade, but suits only cells whose `side` is too small to see."""
        points, faces = geometry.positions, geometry.faces
        steps = ((points - points.min(axis=0)) / side).astype(np.int64).clip(max=(1 << 21) - 1)
        self._cells = np.unique(steps @ (1 << 42, 1 << 21, 1), return_inverse=True)[1]
        a, b, c = self._cells[faces.T]
        kept = (a != b) & (b != c) & (c != a)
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
