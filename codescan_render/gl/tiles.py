"""Parts of a picture, as sets of square tiles, so that a pass can spend its time only where there is something."""

from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.units import Size
from codescan_render.geometry.transforms import Array
from codescan_render.gl.textures import Region

TILE = 32
"""The side of a tile, in pixels."""


class Tiles:
    def __init__(self, size: Size, chosen: NDArray[np.bool_]) -> None:
        """`chosen` has a flag for each tile of a picture of `size`, row by row."""
        self._size, self._chosen = size, chosen

    @classmethod
    def around(cls, size: Size, bounds: Array, margin: float) -> "Tiles":
        """Returns the tiles within `margin` pixels of (n, 2, 2) rectangles, whose corners are shares of the picture."""
        low, high = (bounds * size + np.array([(-margin - TILE,), (margin,)])).transpose(1, 2, 0)[..., None]
        starts = (np.arange(0, side, TILE) for side in size)
        columns, rows = (((low[axis] < at) & (at < high[axis])).astype(np.float32) for axis, at in enumerate(starts))
        return cls(size, rows.T @ columns > 0)

    def __or__(self, other: "Tiles") -> "Tiles":
        return Tiles(self._size, self._chosen | other._chosen)

    def __invert__(self) -> "Tiles":
        return Tiles(self._size, ~self._chosen)

    def across(self, left: int, right: int) -> "Tiles":
        """Returns those of the tiles that start between two columns of pixels."""
        starts = TILE * np.arange(self._chosen.shape[1])
        return Tiles(self._size, self._chosen & (left <= starts) & (starts < right))

    @cached_property
    def pixels(self) -> list[Region]:
        """Rectangles that cover the tiles and do not overlap."""
        chosen, (width, height) = self._chosen, self._size
        changes = np.flatnonzero((chosen[1:] != chosen[:-1]).any(axis=1)) + 1
        regions = []
        for top, bottom in pairwise([0, *changes.tolist(), len(chosen)]):
            edges = TILE * np.flatnonzero(np.diff(chosen[top], prepend=False, append=False))
            regions += [
                Region(left, TILE * top, min(right, width) - left, min(TILE * bottom, height) - TILE * top)
                for left, right in edges.reshape(-1, 2).tolist()
            ]
        return regions

    @cached_property
    def blocks(self) -> list[Region]:
        """The same rectangles in a picture of half the size."""
        return [Region(*(-(-side // 2) for side in region)) for region in self.pixels]
