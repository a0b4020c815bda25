"""The floor, and the shade and screen light painted on it, since the page casts neither."""

from collections.abc import Sequence

import numpy as np
from scipy import ndimage

from .glb import Primitive, Surface
from .mesh import Floats, Mesh, ramp, unit
from .paints import noise, rgb
from .rays import openness
from .television import Television

HALF_WIDTH = 11.0
_CELL, _LIFT = 0.14, 0.004
_UP = np.array([0.0, 1, 0])

# The page's floor is so dark that nearly all of its brightness is specular, which a dielectric's colour cannot dim.
# A metal's colour is its reflectance, so the paint is mostly metal, and at `_BARE` it shades as that floor does.
_PAINT = Surface("floor shade", roughness=0.55, metalness=0.88, colour=(0.25, 0.25, 0.25))
_BARE = np.array([0.0331, 0.0346, 0.0363])
_SPILL = {"magic": "#b48cff", "hands": "#ff8cb8", "chelik": "#ffc884", "bridge": "#7cc4ff", "cat": "#ff8a70"}


def _grid(xs: Floats, zs: Floats, y: float) -> Mesh:
    x, z = np.meshgrid(xs, zs, indexing="ij")
    a = np.arange(x.size).reshape(x.shape)[:-1, :-1].ravel()
    faces = np.r_[np.c_[a, a + 1, a + len(zs)], np.c_[a + 1, a + len(zs) + 1, a + len(zs)]]
    return Mesh(np.c_[x.ravel(), np.full(x.size, y), z.ravel()], faces)


def plane() -> Primitive:
    edges = np.array([-HALF_WIDTH, HALF_WIDTH])
    corners = _grid(edges, edges, 0).corners
    return Primitive(Surface("floor", roughness=0.55), corners, np.broadcast_to(_UP, corners.shape))


def _spill(tv: Television, points: Floats) -> Floats:
    """The light (N, 3) that one screen throws on the floor, as a disc of its size would."""
    glass = tv.cabinet.glass
    centre, ahead = tv.points(np.array([[glass.x, glass.y, 0], [glass.x, glass.y, 1]]))
    distance, towards = np.linalg.norm(points - centre, axis=1), unit(points - centre)
    area = glass.width * glass.height * tv.scale**2
    share = np.maximum(towards @ unit(ahead - centre), 0) * -towards[:, 1] * area / (np.pi * distance**2 + area)
    return (share * ramp(distance, 2.4, 0.5))[:, None] * rgb(_SPILL.get(tv.clip, "#cfe2ee"))


def shade(sets: Sequence[Television], blockers: Floats) -> Primitive:
    """Patches round the sets that darken under them, glow before them and fade to the bare floor at their rims."""
    xs, zs = np.arange(-4.6, 4.6, _CELL), np.arange(-5.0, 3.6, _CELL)
    grid = _grid(xs, zs, _LIFT)
    sky = openness(grid.points, np.broadcast_to(_UP, grid.points.shape), blockers, lights=256, size=1024)
    sky = ndimage.gaussian_filter(sky.reshape(len(xs), len(zs)), 0.5).ravel()
    light = sum(_spill(tv, grid.points) for tv in sets) * (1 + 0.25 * noise(grid.points, 3, 2))[:, None]
    lit = ramp(sky, 0.25, 0.85)[:, None]
    colours = lit * (_BARE + 3.2 * light)
    changed = np.abs(colours - _BARE).max(1) > 0.0015
    colours[~changed] = _BARE
    faces = grid.faces[changed[grid.faces].any(1)]
    corners = grid.points[faces]
    return Primitive(_PAINT, corners, np.broadcast_to(_UP, corners.shape), colours=colours[faces] / _PAINT.colour)
