"""How the light buffer's texels lie over a picture."""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.core.units import Point, Size
from codescan_render.geometry.transforms import Array, box_around, compose
from codescan_render.gl.forward.view import View
from codescan_render.gl.program import Uniforms
from codescan_render.gl.textures import Region

FULL_HD = 1920 * 1080
WIDEST_BLUR = 0.08
"""The reach of the widest blur, as a share of the picture's mean side."""


class Grid(NamedTuple):
    picture: Size
    size: Size

    @classmethod
    def over(cls, picture: Size, texel: float) -> "Grid":
        """A `texel` is so many pixels wide at 1920×1080. It grows with the root of a picture's side, from a draft's."""
        texel *= max(math.prod(picture) / FULL_HD, 1 / 6) ** 0.25
        return cls(picture, Size(*(math.ceil(side / texel) for side in picture)))

    def seen(self, view: View, jitter: Point) -> tuple[Array, Uniforms]:
        """Returns the matrix that draws a guide, and the uniforms that place its texels in the world."""
        # An exposure's samples spread over a whole texel, and not only over a pixel.
        shift = 2 * np.multiply(jitter, np.divide(1, self.size) - np.divide(1, self.picture))
        shifted, half = View(compose((*shift, 0), np.eye(3)) @ view.matrix, view.eye), np.divide(self.size, 2)
        return shifted.matrix, {
            "uTexels": self.size,
            "uLightGrid": (*half, *(half * (1 + shift) - 0.5)),
            "uTexelAngle": np.linalg.norm(shifted.rays[:, 1]) / half[1],
            "uTexelRays": shifted.rays @ np.array([(1 / half[0], 0, -1), (0, 1 / half[1], -1), (0, 0, 1)]),
            "uLevelCount": min(max(round(math.log2(WIDEST_BLUR * math.prod(self.size) ** 0.5)), 3), 5),
        }

    def around(self, bounds: Array) -> Region:
        """Returns the texels that lie under or near some (n, 2, 2) boxes, whose corners are shares of the picture."""
        return Region(0, 0, *self.size).around(box_around(bounds.reshape(-1, 2)) + np.divide([(-2,), (2,)], self.size))
