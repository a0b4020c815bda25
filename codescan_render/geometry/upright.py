"""Finds the rectangle in which a picture lies upright on any mesh, from its shape alone."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.schema import Vec3
from codescan_render.geometry.proxies import face_vectors
from codescan_render.geometry.transforms import Array

LYING = 0.94
"""A screen lies flat if its normal's height is more than this."""
ROUND = 1.02
"""A screen has no sides to follow if a level rectangle round it is at most this many times as large as the least."""


class Rectangle(NamedTuple):
    centre: Vec3
    right: Vec3
    """The vector from the centre to the right edge."""
    up: Vec3
    """The vector from the centre to the top edge."""

    @property
    def aspect(self) -> float:
        return float(np.linalg.norm(self.right) / np.linalg.norm(self.up))

    def uvs(self, points: Array) -> Array:
        """Returns the (n, 2) shares of the rectangle, from its top left, at which (n, 3) points lie over it."""
        axes = np.array([self.right, np.negative(self.up)])
        return np.asarray(0.5 + 0.5 * (points - self.centre) @ axes.T / np.vecdot(axes, axes))


def upright_rectangle(
    points: Array, faces: NDArray[np.int64], towards: Array, two_sided: bool, aspect: float, turn: int
) -> Rectangle | None:
    """Returns the least rectangle round a mesh's front, or None if it has no area.

    The front of a mesh that is closed or `two_sided` is the side that looks `towards` that direction. The top is the
    side that is highest, and then `turn` degrees on. A screen that lies flat is held as a picture of `aspect` would be.
    """
    from scipy.spatial import ConvexHull  # SciPy is slow to import.

    middle = points[faces[0, 0]]
    vectors, points = face_vectors(points[faces]), points[np.unique(faces)] - middle
    areas, normal = np.linalg.norm(vectors, axis=1), vectors.sum(axis=0)
    if areas.sum() <= 1e-9 * np.ptp(points, axis=0).max() ** 2:
        return None
    if closed := np.linalg.norm(normal) < 0.2 * areas.sum():
        normal = np.linalg.eigh(vectors.T @ (vectors / areas.clip(1e-300)[:, None]))[1][:, -1]
    normal = normal / np.linalg.norm(normal) * (-1 if (closed or two_sided) and normal @ towards < 0 else 1)
    lying = abs(normal[1]) > LYING
    level = np.cross((0, 0, -np.sign(normal[1])) if lying else (0, 1, 0), normal)
    plane = np.array([level, np.cross(normal, level)]) / np.linalg.norm(level)

    flat = points @ plane.T
    hull = flat[ConvexHull(flat).vertices]
    # The least rectangle has a side along an edge of the hull. Here a direction in the plane is a complex number.
    corners = hull @ (1, 1j)
    angles = (np.angle(corners - np.roll(corners, 1)) + np.pi / 4) % (np.pi / 2) - np.pi / 4
    angles = np.append(0, angles[:: len(angles) // 256 + 1])
    turned = corners * np.exp(-1j * angles)[:, None]
    sizes = np.ptp(turned.real, axis=1) * np.ptp(turned.imag, axis=1)
    best = 0 if sizes[0] <= sizes.min() * ROUND and np.median(sizes) <= sizes.min() * ROUND else sizes.argmin()
    angle, wide = angles[best], np.ptp(turned[best].real) > np.ptp(turned[best].imag)
    if lying and wide != (aspect > 1) and abs(angle) > 0.2:
        angle -= np.copysign(np.pi / 2, angle)
    cosine, sine = np.cos(angle + np.radians(turn)), np.sin(angle + np.radians(turn))
    axes = np.array([cosine * plane[0] + sine * plane[1], cosine * plane[1] - sine * plane[0], normal])
    low, high = (along := points @ axes.T).min(axis=0), along.max(axis=0)
    right, up, _ = axes * ((high - low) / 2)[:, None]
    return Rectangle(*(tuple(vector.tolist()) for vector in (middle + (low + high) / 2 @ axes, right, up)))
