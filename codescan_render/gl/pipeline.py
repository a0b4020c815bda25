"""What a film's pipeline is given, and what it returns."""

from collections.abc import Sequence
from typing import Generic, NamedTuple, Protocol, TypeVar

from codescan_render.core.units import Point
from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.image import FinalImage

SceneT_co = TypeVar("SceneT_co", covariant=True)
SceneT_contra = TypeVar("SceneT_contra", contravariant=True)

ROTATED_GRID = (-1 / 8, -3 / 8), (3 / 8, -1 / 8), (1 / 8, 3 / 8), (-3 / 8, 1 / 8)
"""The best jitter for four samples, which is that of multisampling."""


class Sample(NamedTuple, Generic[SceneT_co]):
    """One instant of a frame's exposure."""

    scene: SceneT_co
    look: LookValues
    number: int = 0
    """The sample's place in the exposure. Number 0 is at the frame's own time."""
    total: int = 1
    """The count of samples in the exposure."""

    @property
    def jitter(self) -> Point:
        """The sample's offset in pixels from the centre. Four, or any six or more, spread evenly both ways."""
        if self.total == len(ROTATED_GRID):
            return ROTATED_GRID[self.number]
        return (0.5 + self.number * 0.3819660113) % 1 - 0.5, (0.5 + self.number * 0.5698402910) % 1 - 0.5


class Pipeline(Protocol[SceneT_contra]):
    """A film's passes, built for one design, size and look."""

    def draw(self, samples: Sequence[Sample[SceneT_contra]], output: FinalImage) -> None:
        """Draws each sample of an exposure, averages them, and leaves the finished display values in `output`."""
