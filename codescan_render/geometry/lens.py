"""A thin lens, which the samples of an exposure look through from different points of its aperture."""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from codescan_render.core.units import Point
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array

GOLDEN = (math.sqrt(5) - 1) / 2


class Aperture(NamedTuple):
    """Points that cover the unit disc evenly. The first is at its centre, or near it."""

    points: tuple[Point, ...]
    gap: float
    """The radius of the blur that fills the gaps between the points."""


@cache
def aperture(samples: int) -> Aperture:
    """Lays the samples on rings, in an order that leaves their places unrelated to their times."""
    rings = max(round(math.sqrt(samples / math.pi) - 0.5), 1)
    ends = [round((samples - 1) * ring * (ring + 1) / (rings * (rings + 1))) for ring in range(rings + 1)]
    points = []
    for ring in range(1, rings + 1):
        radius, count = ring / (rings + 0.4), ends[ring] - ends[ring - 1]
        angles = (math.tau * (step / count + ring * GOLDEN) for step in range(count))
        points += [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]
    points.insert(0, (0.0, 0.0))
    order = sorted(range(samples), key=lambda index: index * GOLDEN % 1)
    return Aperture(tuple(points[index] for index in order), 0.6 / (rings + 0.4))


class Lens(NamedTuple):
    """One sample's view through the lens. A thing at depth z moves by `shift` · (1 - `focus` / z) in the frame."""

    focus: float
    """The depth that is sharp, in world units."""
    shift: Point
    """How far the most distant things move, as a share of the frame's width."""

    def shear(self, camera: Camera) -> Array:
        """Returns the (4, 4) matrix, in the camera's space, that moves the eye and leaves the plane of focus still."""
        slope, matrix = np.multiply(self.shift, 2 * camera.half_view[0]), np.eye(4)
        matrix[:2, 2], matrix[:2, 3] = -slope, -slope * self.focus
        return matrix
