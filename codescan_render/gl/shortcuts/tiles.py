"""Parts of a picture, as sets of square tiles."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.units import Size
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.renderer import BAND_ROWS
from codescan_render.gl.textures import Region

TILE = BAND_ROWS
"""The side of a tile, in pixels."""


class Tiles:
    def __init__(self, size: Size, chosen: NDArray[np.bool_]) -> None:
        """`chosen` has a flag for each tile of a picture of `size`, row by row."""
        self._size, self._chosen = size, chosen

    @classmethod
    def around(cls, size: Size, bounds: Array) -> "Tiles":
        """Returns the tiles that (n, 2, 2) rectangles touch, whose corners are shares of the picture."""
        low, high = (bounds * size + np.array([(-1 - TILE,), (1,)])).transpose(1, 2, 0)[..., None]
        starts = (np.arange(0, side, TILE) for side in size)
        columns, rows = (((low[axis] < at) & (at < high[axis])).astype(np.float32) for axis, at in enumerate(starts))
        return cls(size, rows.T @ columns > 0)

    @classmethod
    def holding(cls, size: Size, marked: NDArray[np.bool_]) -> "Tiles":
        """Returns the tiles that touch any marked texel of a smaller picture."""
        for axis, side in enumerate(size[::-1]):
            # A texel is blended with the next, which may lie in another tile.
            count, edges = marked.shape[axis], np.arange(0, side + TILE, TILE) * marked.shape[axis] / side
            first, last = (
                np.floor(edges[:-1] - 0.5).clip(0).astype(int),
                np.ceil(edges[1:] + 0.5).clip(0, count).astype(int),
            )
            marked = np.stack(
                [marked.take(range(*span), axis).any(axis) for span in zip(first, last, strict=True)], axis
            )
        return cls(size, marked)

    def __or__(self, other: "Tiles") -> "Tiles":
        return Tiles(self._size, self._chosen | other._chosen)

    def __and__(self, other: "Tiles") -> "Tiles":
        return Tiles(self._size, self._chosen & other._chosen)

    def __invert__(self) -> "Tiles":
        return Tiles(self._size, ~self._chosen)

    def regions(self, band: Region | None = None, viewport: Region | None = None) -> list[Region]:
        """Returns rectangles that cover the tiles, or those in a `band` of rows, and do not overlap.

        With a `viewport`, they are placed as the picture is in that.
        """
        _, start, width, height = band or Region(0, 0, *self._size)
        chosen = self._chosen[start // TILE : -(-(start + height) // TILE)]
        changes = np.flatnonzero((chosen[1:] != chosen[:-1]).any(axis=1)) + 1
        regions, first = [], start + (viewport.y if viewport else 0)
        for top, bottom in pairwise([0, *changes.tolist(), len(chosen)]):
            edges = TILE * np.flatnonzero(np.diff(chosen[top], prepend=False, append=False))
            regions += [
                Region(left, first + TILE * top, min(right, width) - left, min(TILE * bottom, height) - TILE * top)
                for left, right in edges.reshape(-1, 2).tolist()
            ]
        return regions
