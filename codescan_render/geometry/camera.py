"""A perspective camera, looking down its own -Z."""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.core.schema import Vec3
from codescan_render.core.units import Point
from codescan_render.geometry.transforms import Array, compose, euler, turn


class Ray(NamedTuple):
    origin: Array
    direction: Array
    """Distances along the ray are in units of its length."""

    def into(self, matrix: Array) -> "Ray":
        """This ray in the space that `matrix` places. Distances along it stay as they were."""
        inverse = np.linalg.inv(matrix)
        return Ray(inverse[:3, :3] @ self.origin + inverse[:3, 3], inverse[:3, :3] @ self.direction)


class Camera(NamedTuple):
    position: Vec3
    yaw: float
    pitch: float
    roll: float
    fov: float
    """Vertical, in degrees."""
    aspect: float
    near: float
    far: float

    def moved(self, position: Vec3, look_at: Vec3, fov: float, roll: float) -> "Camera":
        """Returns this camera at `position`, aimed at a point. `fov` and `roll` are in degrees."""
        x, y, z = np.subtract(look_at, position).tolist()
        yaw, pitch = math.atan2(-x, -z), math.atan2(y, math.hypot(x, z))
        return self._replace(position=position, yaw=yaw, pitch=pitch, roll=math.radians(roll), fov=fov)

    @property
    def half_view(self) -> Point:
        """Half the frame's width and height, one unit from the camera."""
        tangent = math.tan(math.radians(self.fov) / 2)
        return tangent * self.aspect, tangent

    def rotation(self) -> Array:
        # Yaw comes first: the other order leaks roll into the frame once both are non-zero.
        return turn(self.yaw) @ euler(self.pitch, 0.0, self.roll)

    def depth_of(self, point: Vec3) -> float:
        """Returns how far a point is along the view axis."""
        x, y, z = (there - here for there, here in zip(point, self.position, strict=True))
        return y * math.sin(self.pitch) - (x * math.sin(self.yaw) + z * math.cos(self.yaw)) * math.cos(self.pitch)

    def pose(self) -> Array:
        return compose(self.position, self.rotation())

    def ray(self, at: Point) -> Ray:
        """Through a point given as shares of the frame from its top left."""
        x, y = self.half_view
        direction = self.rotation() @ (x * (2 * at[0] - 1), y * (1 - 2 * at[1]), -1.0)
        return Ray(np.array(self.position), direction / math.hypot(*direction))

    def project(self, points: Array) -> Array:
        """(n, 3) world points to (n, 3): shares of the frame from its top left, and depth along the view axis."""
        view = (points - self.position) @ self.rotation()
        depth = -view[:, 2:]
        return np.hstack([0.5 + view[:, :2] / (depth * self.half_view) * (0.5, -0.5), depth])
