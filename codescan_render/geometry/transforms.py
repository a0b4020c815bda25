"""4×4 transforms, acting on column vectors, and axis-aligned boxes. Angles are radians."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Vector = Sequence[float] | Array

_CORNERS = np.array(list(itertools.product((0, 1), repeat=3)))


def euler(x: float, y: float, z: float) -> Array:
    """Returns the (3, 3) rotation Rx·Ry·Rz."""
    cx, sx, cy, sy, cz, sz = math.cos(x), math.sin(x), math.cos(y), math.sin(y), math.cos(z), math.sin(z)
    return np.array(
        [
            (cy * cz, -cy * sz, sy),
            (cx * sz + sx * sy * cz, cx * cz - sx * sy * sz, -sx * cy),
            (sx * sz - cx * sy * cz, sx * cz + cx * sy * sz, cx * cy),
        ]
    )


def euler_angles(rotation: Array) -> tuple[float, float, float]:
    """Returns the inverse of `euler`, with |y| ≤ π/2, as three.js chooses it."""
    y = math.asin(min(max(rotation[0, 2], -1), 1))
    if abs(rotation[0, 2]) >= 0.9999999:
        return math.atan2(rotation[2, 1], rotation[1, 1]), y, 0.0
    return math.atan2(-rotation[1, 2], rotation[2, 2]), y, math.atan2(-rotation[0, 1], rotation[0, 0])


def turn(angle: float) -> Array:
    """Returns the (3, 3) rotation about +Y."""
    cosine, sine = math.cos(angle), math.sin(angle)
    return np.array((cosine, 0.0, sine, 0.0, 1.0, 0.0, -sine, 0.0, cosine)).reshape(3, 3)


def quaternion_rotations(quaternions: Array) -> Array:
    """Converts (n, 4) quaternions, as x, y, z, w, to (n, 3, 3) rotations."""
    x, y, z, w = quaternions.T
    rows = (
        (0.5 - y * y - z * z, x * y - z * w, x * z + y * w),
        (x * y + z * w, 0.5 - x * x - z * z, y * z - x * w),
        (x * z - y * w, y * z + x * w, 0.5 - x * x - y * y),
    )
    return np.multiply(2, rows).transpose(2, 0, 1)


def compose(position: Vector, linear: Array) -> Array:
    """Joins (…, 3) positions and (…, 3, 3) linear parts into (…, 4, 4) matrices."""
    matrix = np.zeros((*linear.shape[:-2], 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, position, 1
    return matrix


def transform(matrix: Array, points: Array) -> Array:
    """Moves (…, n, 3) points by (…, 4, 4) affine matrices."""
    return points @ matrix[..., :3, :3].mT + matrix[..., None, :3, 3]


def winding(matrix: Array) -> int:
    """Returns -1 if a matrix mirrors, and so reverses the order of a triangle's corners, or else 1."""
    return -1 if np.linalg.det(matrix) < 0 else 1


def box_around(points: Array) -> Array:
    """Returns the (…, 2, 3) boxes around (…, n, 3) points: the low corner, then the high one."""
    return np.stack([points.min(axis=-2), points.max(axis=-2)], axis=-2)


def corners(box: Array) -> Array:
    """Returns the (…, 8, 3) corners of (…, 2, 3) boxes."""
    return box[..., _CORNERS, (0, 1, 2)]


def moved_box(matrix: Array, box: Array) -> Array:
    """Returns the axis-aligned box around a transformed one."""
    return box_around(transform(matrix, corners(box)))
