"""What the scene pass is told of the defocus that follows it, so that it can spare the work that would be blurred."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codescan_render.core.maths import clamp
from codescan_render.geometry.lens import Lens
from codescan_render.geometry.transforms import Array

HIDING_RADIUS = 1.6
"""A blur of this radius, in pixels, shows none of the full-size picture, and so none of the steps in an edge."""


class Focus(NamedTuple):
    reach: float = 0.0
    """How far the later passes may spread a pixel, in pixels."""
    depth: float = 0.0
    """The depth that is sharp, in world units."""
    per_unit: float = 0.0
    """The blur's radius, in pixels, for each world unit from that depth."""
    widest: float = 0.0
    """The blur's largest radius, in pixels."""
    lenses: Sequence[Lens] = ()
    """The sample's views through a thin lens. With two, each draws every other row."""

    @property
    def sharp(self) -> tuple[float, float]:
        """The depths outside which the blur hides the steps in an edge."""
        within = HIDING_RADIUS / self.per_unit if self.per_unit and self.widest >= HIDING_RADIUS else math.inf
        return self.depth - within, self.depth + within

    @property
    def widest_within(self) -> float:
        """How far from the sharp depth the blur stops growing. A thin lens's is taken to stop at twice that depth."""
        return clamp(self.widest / self.per_unit if self.per_unit else self.depth, 1e-6, 1e6)

    def least_blur(self, depths: Array) -> Array:
        """Returns the smallest radius, in pixels, between each of (n, 2) pairs of depths."""
        away = np.maximum(depths[:, 0] - self.depth, self.depth - depths[:, 1])
        return np.asarray(np.clip(away * self.per_unit, 0, self.widest))
