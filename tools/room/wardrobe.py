"""The figure's clothes: a long coat with its collar up and his hands in its pockets, trousers and boots."""

from collections.abc import Callable
from itertools import pairwise

import fast_simplification
import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage
from skimage.measure import marching_cubes

from .mesh import Floats, Mesh, join, loft, ramp, spline, tube
from .paints import noise

HEM, WAIST, NECKLINE = 0.52, 1.07, 1.5
_VOXEL = 0.006
_AXIS_Z = 0.02  # the trunk's upright axis


def simplified(mesh: Mesh, triangles: int) -> Mesh:
    points, faces = fast_simplification.simplify(mesh.points, mesh.faces, target_count=triangles, agg=5)
    mesh = Mesh(np.asarray(points, float), np.asarray(faces, int))
    return mesh.only(np.linalg.norm(mesh.areas, axis=1) > 1e-9)


def _blend(a: Floats, b: Floats, radius: float) -> Floats:
    """The union of two distance fields, filleted by `radius`."""
    return np.minimum(a, b) - np.maximum(radius - np.abs(a - b), 0) ** 2 / (4 * radius)


def _limb(p: Floats, stations: ArrayLike) -> Floats:
    """Distance to a chain of cones through (x, y, z, radius) stations."""
    distance = np.full(len(p), np.inf)
    for a, b in pairwise(np.asarray(stations, float)):
        axis = b[:3] - a[:3]
        t = np.clip((p - a[:3]) @ axis / (axis @ axis), 0, 1)
        distance = np.minimum(
            distance, np.linalg.norm(p - a[:3] - t[:, None] * axis, axis=1) - a[3] - t * (b[3] - a[3])
        )
    return distance


def _drape(trunk: Floats) -> Callable[[Floats], Floats]:
    """Distance to cloth that lies on the shoulders, hangs from the chest, is drawn in at the waist and flares."""
    heights, angles = np.arange(0.44, 1.56, 0.01), np.arange(72) * 2 * np.pi / 72
    outward = np.c_[np.sin(angles), np.cos(angles)]
    radii = np.zeros((len(heights), len(angles)))
    for row, y in enumerate(heights):
        ring = trunk[np.abs(trunk[:, 1] - np.clip(y, 0.88, 1.505)) < 0.014][:, ::2] - (0, _AXIS_Z)
        # The radius of the slice's convex hull, from its support function.
        radii[row] = ((ring @ outward.T).max(0) / np.maximum(outward @ outward.T, 1e-3)).min(1)
    hanging = np.maximum.accumulate(radii[::-1])[::-1]
    cinch = 0.62 * np.exp(-(((heights - WAIST) / 0.13) ** 2))[:, None]
    radii = hanging + cinch * (radii - hanging) + (0.018 + 0.075 * np.maximum(0.98 - heights, 0))[:, None]
    radii = ndimage.gaussian_filter(radii, (1.3, 1.5), mode=("nearest", "wrap"))
    slopes = np.hypot(1, np.gradient(radii, 0.01, axis=0))

    def distance(p: Floats) -> Floats:
        x, y, z = (p - (0, 0, _AXIS_Z)).T
        angle = np.arctan2(x, z)
        at = [np.clip((y - heights[0]) / 0.01, 0, len(heights) - 1), angle / angles[1] % 72]
        radius, slope = (ndimage.map_coordinates(a, at, order=1, mode="grid-wrap") for a in (radii, slopes))
        around = np.c_[np.sin(angle) + 0.5 * x * (y - WAIST), y, np.cos(angle)]
        fullness = 0.007 + 0.02 * ramp(y, WAIST, HEM) + 0.005 * ramp(y, 1.35, 1.15)
        folds = fullness * noise(around, (4.6, 1.6, 4.6)) * ramp(y, 1.45, 1.32) * ramp(np.abs(y - WAIST), 0.02, 0.06)
        belt = 0.007 * ramp(np.abs(y - WAIST), 0.03, 0.022)
        yoke = 0.007 * ramp(y - 0.16 * np.abs(x), 1.275, 1.285) * (z < 0)
        seam = -0.005 * ramp(np.abs(x), 0.012, 0.002) * (y < 1.27)
        side = (np.hypot(x, z) - radius - folds - belt - yoke - seam) / slope
        return np.maximum(side, np.maximum(HEM - y, y - NECKLINE))

    return distance


def _sleeve(p: Floats, elbow: tuple[float, float, float]) -> Floats:
    """The sleeve on the +X side, from the shoulder to the pocket, creased at the elbow."""
    stations = [(0.165, 1.398, 0.008, 0.062), (0.203, 1.3, -0.004, 0.059), (*elbow, 0.054), (0.198, 0.94, 0.075, 0.046)]
    slant = np.c_[p[:, 0], p[:, 1] + 0.6 * p[:, 2] - 0.35 * p[:, 0], p[:, 2]]
    creases = (0.0035 + 0.008 * ramp(np.abs(p[:, 1] - elbow[1]), 0.2, 0.02)) * noise(slant, (9, 36, 9))
    pocket = _limb(p, [(0.19, 0.925, 0.08, 0.04), (0.155, 0.855, 0.11, 0.04)])
    epaulette = _limb(p, [(0.1, 1.482, 0.008, 0.013), (0.185, 1.452, 0.008, 0.013)])
    return _blend(_blend(_limb(p, stations) - creases, pocket, 0.02), epaulette, 0.008)


def coat(trunk: Floats) -> Mesh:
    low, high = np.array([-0.36, 0.49, -0.24]), np.array([0.36, 1.53, 0.27])
    grid = np.stack(np.meshgrid(*map(np.arange, low, high, [_VOXEL] * 3), indexing="ij"), axis=-1)
    p = grid.reshape(-1, 3)
    sleeves = np.minimum(_sleeve(p, (0.243, 1.125, -0.04)), _sleeve(p * (-1, 1, 1), (0.232, 1.12, -0.058)))
    field = ndimage.gaussian_filter(_blend(_drape(trunk)(p), sleeves, 0.014).reshape(grid.shape[:3]), 0.7)
    points, faces, *_ = marching_cubes(field, 0, spacing=(_VOXEL,) * 3)
    return simplified(Mesh(points + low, faces.astype(int)), 5600)


def collar() -> Mesh:
    """Turned up: highest at the nape, and open at the throat."""
    angle = np.linspace(0.42, 2 * np.pi - 0.42, 25)
    nape = (1 - np.cos(angle)) / 2
    foot, crest = 1.425 + 0.045 * nape, 1.525 + 0.05 * nape**0.6 + 0.004 * np.sin(5 * angle)

    def ring(radius: float, share: float) -> Floats:
        spread = radius + 0.014 * (1 - nape) * share
        return np.c_[spread * np.sin(angle), foot + (crest - foot) * share, 0.032 + 1.06 * spread * np.cos(angle)]

    stations = [(0.098, 0), (0.086, 0.4), (0.092, 0.75), (0.104, 0.98), (0.098, 1), (0.08, 0.6), (0.07, 0)]
    return loft([ring(*station) for station in stations], closed=False)


def _legs(stations: list[tuple[float, float, float, float]], count: int) -> Mesh:
    curve = spline(stations, count)
    leg = tube(curve[:, :3], curve[:, 3], 10)
    return join([leg.turned("y", 9).moved(0.105, 0, 0.03), leg.turned("y", -12).moved(-0.105, 0, -0.01)])


def trousers() -> Mesh:
    return _legs([(0, 0.6, 0.02, 0.075), (0, 0.45, 0.015, 0.067), (0, 0.25, -0.01, 0.06), (0, 0.08, -0.005, 0.056)], 7)


def boots() -> Mesh:
    stations = [(0, 0.04, -0.07, 0.025), (0, 0.048, -0.03, 0.05), (0, 0.04, 0.1, 0.05), (0, 0.025, 0.2, 0.028)]
    pair = _legs(stations, 7)
    return Mesh(np.maximum(pair.points, (-np.inf, 0, -np.inf)), pair.faces)
