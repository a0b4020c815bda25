"""A point of view, as the shaders take it."""

from functools import cached_property

import numpy as np

from codescan_render.core.units import Point, Size
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.lens import Lens
from codescan_render.geometry.transforms import Array, compose
from codescan_render.gl.pyrender_adapter import projection


class View:
    def __init__(self, matrix: Array, eye: Array) -> None:
        self.matrix, self.eye = matrix, eye
        """The (4, 4) matrix from the world to clip space, in which y runs down; the place that it looks from."""

    @classmethod
    def of(cls, camera: Camera, size: Size, jitter: Point = (0, 0), lens: Lens | None = None) -> "View":
        """`jitter` moves the picture, in pixels."""
        flipped = compose((2 * jitter[0] / size.width, 2 * jitter[1] / size.height, 0), np.diag((1.0, -1, 1)))
        pose = camera.pose() @ np.linalg.inv(lens.shear(camera)) if lens else camera.pose()
        return cls(flipped @ projection(camera) @ np.linalg.inv(pose), pose[:3, 3])

    @cached_property
    def rays(self) -> Array:
        """The (3, 3) matrix from (x, y, 1) in the frame, where x and y run from -1 to 1, to a ray of depth 1."""
        return np.linalg.inv(self.matrix[(0, 1, 3), :3])
