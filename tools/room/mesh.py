"""Triangle meshes, and the few ways every object here is made: lofts, sweeps, lathes and tubes.

Y is up and an object's front looks along +Z. Faces wind anticlockwise seen from outside.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from scipy.interpolate import CubicSpline
from scipy.spatial.transform import Rotation

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Profile = Sequence[tuple[float, float]]


def unit(vectors: ArrayLike) -> Floats:
    vectors = np.asarray(vectors, float)
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)


def ramp(x: ArrayLike, low: ArrayLike, high: ArrayLike) -> Floats:
    """A smoothstep that may run in either direction."""
    t = np.clip((np.asarray(x) - low) / (np.asarray(high) - low), 0, 1)
    return t * t * (3 - 2 * t)


@dataclass(frozen=True)
class Mesh:
    points: Floats  # (V, 3)
    faces: Ints  # (F, 3)

    @property
    def corners(self) -> Floats:
        """(F, 3, 3): each face's three points."""
        return self.points[self.faces]

    @property
    def areas(self) -> Floats:
        """(F, 3): each face's normal, as long as the face is large."""
        a, b, c = self.corners.transpose(1, 0, 2)
        return np.cross(b - a, c - a) / 2

    def moved(self, x: float, y: float, z: float) -> Self:
        return replace(self, points=self.points + np.array([x, y, z]))

    def scaled(self, factor: ArrayLike) -> Self:
        return replace(self, points=self.points * factor)

    def turned(self, axes: str, *degrees: float) -> Self:
        return replace(self, points=self.points @ Rotation.from_euler(axes, [degrees], degrees=True).as_matrix()[0].T)

    def only(self, keep: NDArray[np.bool_]) -> Self:
        """The faces that `keep` marks, without the points they leave unused."""
        used, faces = np.unique(self.faces[keep], return_inverse=True)
        return replace(self, points=self.points[used], faces=faces.reshape(-1, 3))

    def point_normals(self) -> Floats:
        """(V, 3), smooth everywhere."""
        total = np.zeros_like(self.points)
        np.add.at(total, self.faces, self.areas[:, None])
        return unit(total)

    def corner_normals(self, crease: float = 50) -> Floats:
        """(F, 3, 3), split at edges sharper than `crease` degrees. Weighting by area keeps panels flat."""
        count = self.faces.size
        at = sparse.csr_array((np.ones(count), (np.arange(count), self.faces.ravel())))
        mine, theirs = (at @ at.T).nonzero()
        areas = self.areas
        facing = unit(areas)
        near = (facing[mine // 3] * facing[theirs // 3]).sum(1) > np.cos(np.radians(crease))
        total = np.zeros((count, 3))
        np.add.at(total, mine[near], areas[theirs[near] // 3])
        return unit(total).reshape(-1, 3, 3)


def join(meshes: Iterable[Mesh]) -> Mesh:
    meshes = list(meshes)
    starts = np.cumsum([0, *(len(mesh.points) for mesh in meshes)])
    faces = [mesh.faces + start for mesh, start in zip(meshes, starts, strict=False)]
    return Mesh(np.concatenate([mesh.points for mesh in meshes]), np.concatenate(faces))


def loft(rings: Sequence[Floats], *, start: bool = False, end: bool = False, closed: bool = True) -> Mesh:
    """A skin over `rings` (N, 3), which wind anticlockwise about the way they advance. `start`, `end`: flat caps."""
    n = len(rings[0])
    here = np.arange(n if closed else n - 1)
    a = (np.arange(len(rings) - 1)[:, None] * n + here).ravel()
    b = (np.arange(len(rings) - 1)[:, None] * n + (here + 1) % n).ravel()
    faces = [np.c_[a, b, b + n], np.c_[a, b + n, a + n]]
    fan = np.c_[np.zeros(n - 2, int), np.arange(1, n - 1), np.arange(2, n)]
    if start:
        faces.append(fan[:, ::-1])
    if end:
        faces.append(fan + (len(rings) - 1) * n)
    mesh = Mesh(np.concatenate(rings), np.concatenate(faces))
    return mesh.only(np.linalg.norm(mesh.areas, axis=1) > 1e-10)


@dataclass(frozen=True)
class Shape:
    """A rounded rectangle in the XY plane, centred on `x`, `y`."""

    x: float
    y: float
    width: float
    height: float
    radius: float = 0.004
    bow: float = 0.0  # how far the sides swell, as a picture tube's do
    shoulder: float | None = None  # the upper corners' radius, where it differs
    steps: int = 2  # segments in a corner
    spans: int = 1  # segments in a side

    def inset(self, by: float) -> Self:
        return replace(
            self,
            width=self.width - 2 * by,
            height=self.height - 2 * by,
            radius=max(self.radius - by, 0.002),
            shoulder=self.shoulder and max(self.shoulder - by, 0.002),
        )

    def ring(self, z: float) -> Floats:
        half = np.array([self.width, self.height]) / 2
        arcs = []
        for quarter, sign in enumerate([(1, 1), (-1, 1), (-1, -1), (1, -1)]):
            radius = min(self.shoulder if self.shoulder and quarter < 2 else self.radius, half.min() * 0.999)
            angle = (quarter + np.linspace(0, 1, self.steps + 1)) * np.pi / 2
            arcs.append((half - radius) * sign + radius * np.c_[np.cos(angle), np.sin(angle)])
        sides = [np.linspace(arcs[i][-1], arcs[(i + 1) % 4][0], self.spans + 1)[1:-1] for i in range(4)]
        flat = np.concatenate([run for pair in zip(arcs, sides, strict=True) for run in pair])
        flat = flat * (1 - self.bow * (flat / half)[:, ::-1] ** 2)
        return np.c_[flat + np.array([self.x, self.y]), np.full(len(flat), z)]


def sweep(shape: Shape, profile: Profile, *, start: bool = False, end: bool = False) -> Mesh:
    """`shape` carried through (inset, z) stations, listed from the back and outside to the front and inside."""
    return loft([shape.inset(inset).ring(z) for inset, z in profile], start=start, end=end)


def slab(shape: Shape, back: float, front: float, bevel: float = 0.003, *, solid: bool = False) -> Mesh:
    """A chamfered block, open at the back unless `solid`."""
    return sweep(shape, [(0, back), (0, front - bevel), (bevel, front)], start=solid, end=True)


def fillet(inset: float, z: float, radius: float, steps: int = 3) -> list[tuple[float, float]]:
    """Stations that round the edge where a wall at `inset` meets a front at `z`."""
    angles = np.linspace(0, np.pi / 2, steps + 1)
    return [(inset + radius * (1 - np.cos(a)), z - radius * (1 - np.sin(a))) for a in angles]


def lathe(profile: Profile, sides: int = 16, *, end: bool = True) -> Mesh:
    """(radius, z) stations turned about the Z axis."""
    angle = np.arange(sides) * 2 * np.pi / sides
    return loft([np.c_[r * np.cos(angle), r * np.sin(angle), np.full(sides, z)] for r, z in profile], end=end)


def spline(knots: ArrayLike, count: int) -> Floats:
    """`count` points along a smooth curve through `knots` (K, D)."""
    knots = np.asarray(knots, float)
    along = np.r_[0, np.cumsum(np.linalg.norm(np.diff(knots, axis=0), axis=1) ** 0.5)]
    return CubicSpline(along, knots, bc_type="natural")(np.linspace(0, along[-1], count))


def tube(path: ArrayLike, radius: ArrayLike, sides: int = 6, *, caps: bool = True) -> Mesh:
    """A round tube along `path` (N, 3); `radius` is one number or one per point."""
    path = np.asarray(path, float)
    tangents = unit(np.gradient(path, axis=0))
    angle = np.arange(sides)[:, None] * 2 * np.pi / sides
    across = np.eye(3)[np.argmin(np.abs(tangents[0]))]
    rings = []
    for point, tangent, r in zip(path, tangents, np.broadcast_to(radius, len(path)), strict=True):
        across = unit(across - tangent * (across @ tangent))
        rings.append(point + r * (np.cos(angle) * across + np.sin(angle) * np.cross(tangent, across)))
    return loft(rings, start=caps, end=caps)
