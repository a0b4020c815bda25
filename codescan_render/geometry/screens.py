"""Footage on a screen: which way the screen faces, how a picture covers it, and the materials that show one."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.units import Point
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.surfaces import Geometry, Map, Material, Surface
from codescan_render.geometry.transforms import Array, box_around, transform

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
    depths: Array
    """The (n,) distance of each vertex before the middle of the screen's depth, in screen heights."""
    faces: NDArray[np.int64]

    def magnification(self, seen: Point, fov: float) -> float:
        """Returns how much larger a bulging screen looks than a flat one, by least squares over what is in the frame.

        The camera faces its middle, with a vertical `fov` in degrees. Of a flat screen it would see the shares `seen`.
        """
        corners = ((self.uvs - 0.5) * (self.aspect, 1))[self.faces]
        middles, sides = corners.mean(axis=1), corners[:, 1:] - corners[:, :1]
        inside = (np.abs(middles) < np.multiply(seen, (self.aspect / 2, 0.5))).all(axis=1)
        weights = inside * np.abs(np.linalg.det(sides)) * (middles**2).sum(axis=1)
        nearer = self.depths[self.faces].mean(axis=1) * 2 * math.tan(math.radians(fov) / 2) / seen[1]
        return float(np.average(1 / np.maximum(1 - nearer, 0.5), weights=weights)) if weights.any() else 1.0


def front_view(geometry: Geometry, matrix: Array) -> Front:
    points = transform(matrix, geometry.positions)
    # The thinnest axis of the screen; on a curved or sheared one it is steadier than the normals.
    normal = np.linalg.eigh(np.cov(points.T))[1][:, 0]
    normal *= math.copysign(1, normal @ outward(geometry, matrix))
    right = np.cross((0, 1, 0) if abs(normal[1]) < 0.99 else (0, 0, -1), normal)
    right /= np.linalg.norm(right)
    flat = points @ np.array([right, np.cross(right, normal)]).T
    extent = np.maximum(np.ptp(flat, axis=0), 1e-9)
    depths = (points - box_around(points).mean(axis=0)) @ normal / extent[1]
    return Front((flat - flat.min(axis=0)) / extent, float(extent[0] / extent[1]), depths, geometry.faces)


def covered(geometry: Geometry, matrix: Array, aspect: float) -> Geometry:
    """Returns a screen's geometry with one more set of UVs, by which a picture of `aspect` covers it upright."""
    front = front_view(geometry, matrix)
    wider = aspect / front.aspect
    uvs = 0.5 + (front.uvs - 0.5) * (min(1 / wider, 1), min(wider, 1))
    return replace(geometry, uvs=(*geometry.uvs, uvs))


def uv_window(geometry: Geometry) -> tuple[float, float, float, float]:
    """Returns the left, top, right and bottom of the part of a picture that a screen's own UVs stretch over it."""
    if not geometry.uvs:
        return 0.0, 0.0, 1.0, 1.0
    left, top, right, bottom = (
        np.clip([geometry.uvs[0].min(axis=0), geometry.uvs[0].max(axis=0)], 0, 1).ravel().tolist()
    )
    return left, top, right, bottom


def glowing(surface: Surface, picture: Map | None, glow: float, gain: float = 1.0) -> Surface:
    """Returns the screen lit from inside, and matte, so that the lamps leave no hot spot on the picture."""
    r, g, b = (channel * min(gain, 1) for channel in surface.material.colour)
    emissive = glow * gain, glow * gain, glow * gain
    lit = replace(surface.material, colour=(r, g, b), colour_map=picture, emissive=emissive, emissive_map=picture)
    return replace(surface, material=replace(lit, roughness=1.0, metalness=0.0))


def self_lit(
    surface: Surface, picture: Map, glow: float, usual_glow: float, clear_depth: float, tone_gain: float | None
) -> Surface:
    """Returns a screen that takes no light, and shows `glow` times its picture at a placement's `usual_glow`."""
    steady = glow * (1 - usual_glow)
    material = Material(
        colour=(steady, steady, steady),
        colour_map=picture,
        emissive=(glow, glow, glow),
        emissive_map=picture,
        metalness=0.0,
        double_sided=surface.material.double_sided,
        unlit=True,
        clear_depth=clear_depth,
        tone_gain=tone_gain,
    )
    return Surface(replace(surface.geometry, colours=None), material)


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
