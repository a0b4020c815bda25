"""Machined shapes with exact normals: a rounded rectangle carried through a profile, and a flat plate with holes.

Lengths are millimetres and angles are degrees. Every shape is made in the XY plane, facing +Z, and then placed.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import Delaunay, KDTree
from scipy.spatial.transform import Rotation

from ..room.glb import Surface
from ..room.mesh import Floats

Tint = float | tuple[float, float, float]

SPAN = 8.0
"""The longest edge of an outline, which keeps triangles short and gives the baked occlusion enough vertices."""


class Station(NamedTuple):
    """A point of a profile. Its normal points outwards at an `angle` of 0, along +Z at 90, and inwards at 180."""

    inset: float
    z: float
    angle: float


@dataclass(frozen=True)
class Part:
    """Loose triangles of one material. `corners` and `normals` are (F, 3, 3), and `tint` multiplies the colour."""

    surface: Surface
    corners: Floats
    normals: Floats
    tint: Tint = 1.0

    def placed(self, x: float = 0, y: float = 0, z: float = 0, *, pitch: float = 0, yaw: float = 0) -> Self:
        """Returns the part turned about X, then turned about Y, and then moved."""
        turn = Rotation.from_euler("xy", [pitch, yaw], degrees=True).as_matrix().T
        return replace(self, corners=self.corners @ turn + (x, y, z), normals=self.normals @ turn)


@dataclass(frozen=True)
class Outline:
    """A rounded rectangle about (x, y), with `steps` segments in each corner."""

    width: float
    height: float
    radius: float
    x: float = 0
    y: float = 0
    steps: int = 6

    def ring(self, inset: float = 0) -> tuple[Floats, Floats]:
        """Returns the (N, 2) points, anticlockwise and moved in by less than the radius, and their outward normals."""
        centres = (np.array([self.width, self.height]) / 2 - self.radius) * [(1, 1), (-1, 1), (-1, -1), (1, -1)]
        spine, angles = [], []
        for quarter, (here, following) in enumerate(zip(centres, np.roll(centres, -1, axis=0), strict=True)):
            side = np.linspace(here, following, int(np.ceil(np.linalg.norm(following - here) / SPAN)), endpoint=False)
            spine += [here] * self.steps + list(side)
            angles += [quarter + step / self.steps for step in range(self.steps)] + [quarter + 1] * len(side)
        outward = np.c_[np.cos(np.multiply(angles, np.pi / 2)), np.sin(np.multiply(angles, np.pi / 2))]
        return np.add(spine, (self.x, self.y)) + outward * (self.radius - inset), outward

    def inset(self, by: float) -> Self:
        return replace(self, width=self.width - 2 * by, height=self.height - 2 * by, radius=self.radius - by)


def pill(width: float, height: float, x: float = 0, y: float = 0, steps: int = 5) -> Outline:
    """Returns an outline with round ends, which is a circle if its sides are equal."""
    return Outline(width, height, min(width, height) / 2, x, y, steps)


def bend(inset: float, z: float, across: float, up: float, start: float, end: float, steps: int = 4) -> list[Station]:
    """Returns the stations of an elliptical arc about (inset, z), whose radii are `across` and `up`."""
    return [
        Station(
            inset - across * np.cos(a), z + up * np.sin(a), np.degrees(np.arctan2(across * np.sin(a), up * np.cos(a)))
        )
        for a in np.radians(np.linspace(start, end, steps + 1))
    ]


def wall(surface: Surface, outline: Outline, profile: Sequence[Station], tint: Tint = 1.0) -> Part:
    """Carries an outline through a profile, which runs from the back, round the outside, to the front and inside."""
    rings = []
    for inset, z, angle in profile:
        points, outward = outline.ring(inset)
        ones, lean = np.ones(len(points)), np.radians(angle)
        rings.append(np.c_[points, z * ones, outward * np.cos(lean), np.sin(lean) * ones])
    here, beside = np.array(rings), np.roll(rings, -1, axis=1)
    halves = (here[:-1], beside[:-1], beside[1:]), (here[:-1], beside[1:], here[1:])
    triangles = np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 6) for half in halves])
    return Part(surface, triangles[..., :3], triangles[..., 3:], tint)


def plate(
    surface: Surface,
    outline: Outline,
    station: Station,
    holes: Sequence[Outline] = (),
    tint: Tint = 1.0,
    grid: float = 3 * SPAN,
) -> Part:
    """Closes a wall at a station, facing as that does. Its inner vertices are `grid` apart."""
    edges = [outline.ring(station.inset)[0], *(hole.ring()[0] for hole in holes)]
    rim = np.concatenate(edges)
    across = (np.arange(low + grid, high, grid) for low, high in zip(rim.min(0), rim.max(0), strict=True))
    inner = np.stack(np.meshgrid(*across), axis=-1).reshape(-1, 2)
    inner = inner[_within(edges[0], inner) & (KDTree(rim).query(inner)[0] > 0.7 * SPAN)]
    points = np.concatenate([rim, inner])
    flat = points[Delaunay(points).simplices]
    flat = flat[np.linalg.det(flat[:, 1:] - flat[:, :1]) > 1e-6]
    for hole in edges[1:]:
        flat = flat[~_within(hole, flat.mean(axis=1))]
    facing = 1 if station.angle > 0 else -1
    corners = np.dstack([flat, np.full(flat.shape[:2], station.z)])[:, ::facing]
    return Part(surface, corners, np.zeros_like(corners) + np.array([0, 0, facing]), tint)


def boss(surface: Surface, outline: Outline, back: float, front: float, edge: float, tint: Tint = 1.0) -> list[Part]:
    """Returns a block that is open at the back, and whose front edge is rounded with the radius `edge`."""
    profile = [Station(0, back, 0), *bend(edge, front - edge, edge, edge, 0, 90, 2)]
    return [wall(surface, outline, profile, tint), plate(surface, outline, profile[-1], tint=tint)]


def decal(surface: Surface, outline: Outline, z: float, tint: Tint = 1.0) -> Part:
    """Returns a flat shape that faces +Z."""
    return plate(surface, outline, Station(0, z, 90), tint=tint)


def _within(convex: Floats, points: Floats) -> NDArray[np.bool_]:
    return Delaunay(convex).find_simplex(points) >= 0
