"""Tiles, against the pixels that they stand for."""

import numpy as np
import pytest
from codescan_render.gl.tiles import TILE, Tiles

from codescan_render.core.units import Size


def covered(regions, size):
    counts = np.zeros(size[::-1], int)
    for x, y, width, height in regions:
        assert x + width <= size.width and y + height <= size.height
        counts[y : y + height, x : x + width] += 1
    return counts


@pytest.mark.parametrize("count", [0, 1, 12])
@pytest.mark.parametrize("size", [Size(640, 360), Size(333, 97), Size(2, 2)])
def test_tiles_cover_their_rectangles_closely_and_the_others_cover_the_rest(size, count):
    random = np.random.default_rng(count)
    starts = random.random((count, 1, 2))
    bounds = np.concatenate([starts, starts + 0.2 * random.random((count, 1, 2))], axis=1).clip(0, 1)
    tiles, (y, x) = Tiles.around(size, bounds, 5), np.mgrid[: size.height, : size.width] + 0.5

    def within(margin):
        near = np.zeros(x.shape, bool)
        for (left, top), (right, bottom) in bounds * size:
            near |= (left - margin < x) & (x < right + margin) & (top - margin < y) & (y < bottom + margin)
        return near

    inside = covered(tiles.pixels, size)
    assert inside[within(5)].all() and not inside[~within(5 + TILE)].any()
    assert (inside + covered((~tiles).pixels, size) == 1).all()
    assert np.array_equal(covered(tiles.blocks, Size(*inside[::2, ::2].shape[::-1])), inside[::2, ::2])
