"""Directional, point and spot lights, as shaders/surface/punctual.glsl reads them."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from codescan_render.geometry.transforms import Array


class Lamps(NamedTuple):
    """Lights in the world. Each array has a row for each."""

    places: Array
    """The (n, 4) position and 1 or, for a directional light, the direction towards it and 0."""
    colours: Array
    """The (n, 3) irradiance of a surface that faces the light, from one unit away."""
    ranges: Array
    """The distance at which each has faded to nothing, which may be infinite."""
    cones: Array
    """The (n, 4) plane whose value at a direction towards the light is 0 at a spot's edge, and 1 within its core."""

    def packed(self) -> Array:
        """Returns the (n, 3, 4) numbers that the shader reads."""
        return np.column_stack([self.places, self.colours, self.ranges**-4.0, self.cones]).reshape(-1, 3, 4)

    def joined(self, others: "Lamps") -> "Lamps":
        return Lamps(*map(np.concatenate, zip(self, others, strict=True)))

    def irradiance(self, points: Array, nearest: Array | float = 0.0) -> Array:
        """Returns the (m, n) most light that each could give each of (m, 3) points, from no `nearest` than that."""
        offsets = self.places[:, :3] - points[:, None] * self.places[:, 3:]
        distances = np.maximum(np.linalg.norm(offsets, axis=2), nearest * self.places[:, 3] + 1e-12)
        return np.asarray(self.colours.max(axis=1) / distances**2)


def bare_lamps(places: ArrayLike, colours: ArrayLike, ranges: ArrayLike = math.inf) -> Lamps:
    """Returns lamps that shine all round."""
    rows = np.reshape(places, (-1, 4))
    cones = np.tile((0.0, 0, 0, 1), (len(rows), 1))
    return Lamps(rows, np.reshape(colours, (-1, 3)), np.full(len(rows), ranges, float), cones)


def cone(backwards: Array, inner: float, outer: float) -> Array:
    """Returns a row of `Lamps.cones` for a spot that shines away from a unit vector. Its angles are radians."""
    scale = 1 / max(math.cos(inner) - math.cos(outer), 1e-3)
    return np.append(backwards * scale, -math.cos(outer) * scale)
