"""Measuring a screen: which way it faces, its shape, and how a picture lies on it."""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.geometry.camera import Camera
from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array, transform

NORMAL_SAMPLES = 24
"""About this many of a screen's normals are summed to find which way it faces."""
UV_SPAN = 0.3
"""The least distance in UV between two of the mirror test's vertices; nearer ones give a degenerate sign."""


def outward(geometry: Geometry, matrix: Array) -> Array:
    """Returns the (3,) direction in which a screen faces, in world space and not normalised, from its normals."""
    if geometry.normals is None:
        a, b, c = geometry.positions[geometry.faces].transpose(1, 0, 2)
        total = np.cross(b - a, c - a).sum(axis=0)
    else:
        total = geometry.normals[:: max(1, len(geometry.normals) // NORMAL_SAMPLES)].sum(axis=0)
    return np.asarray(matrix[:3, :3] @ total)


class Front(NamedTuple):
    """A screen's orthographic projection onto its own plane, upright and seen from the front."""

    uvs: Array
    """The (n, 2) position of each vertex, as shares of the screen from its top left."""
    aspect: float


def front_view(geometry: Geometry, matrix: Array) -> Front:
    points = transform(matrix, geometry.positions)
    # The thinnest axis of the screen; on a curved or sheared one it is steadier than the normals.
    normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    normal *= math.copysign(1, normal @ outward(geometry, matrix))
    right = np.cross((0, 1, 0) if abs(normal[1]) < 0.99 else (0, 0, -1), normal)
    right /= np.linalg.norm(right)
    flat = points @ np.array([right, np.cross(right, normal)]).T
    extent = np.maximum(np.ptp(flat, axis=0), 1e-9)
    return Front((flat - flat.min(axis=0)) / extent, float(extent[0] / extent[1]))


class MirrorTest:
    """Tells whether a picture on the screen reads backwards. It projects vertices, as no matrix shows mirrored UVs."""

    def __init__(self, geometry: Geometry) -> None:
        self._points: Array | None = None
        if not geometry.uvs:
            return
        offsets = geometry.uvs[0] - geometry.uvs[0][0]
        for second in np.flatnonzero(np.abs(offsets[:, 0]) > UV_SPAN)[:1]:
            turns = offsets[second, 0] * offsets[:, 1] - offsets[second, 1] * offsets[:, 0]
            for third in np.flatnonzero((np.abs(offsets[:, 1]) > UV_SPAN) & (np.abs(turns) > 1e-6))[:1]:
                self._points, self._turn = geometry.positions[[0, second, third]], turns[third]

    def mirrored(self, matrix: Array, camera: Camera) -> bool:
        if self._points is None:
            return False
        a, b, c = camera.project(transform(matrix, self._points))
        return bool(((b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])) * self._turn < 0)
