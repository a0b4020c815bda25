"""Tiles, against the pixels that they stand for."""

import numpy as np
import pytest

from codescan_render.core.units import Size
from codescan_render.gl.shortcuts.tiles import TILE, Tiles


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
    tiles, (y, x) = Tiles.around(size, bounds), np.mgrid[: size.height, : size.width] + 0.5

    def within(margin):
        near = np.zeros(x.shape, bool)
        for (left, top), (right, bottom) in bounds * size:
            near |= (left - margin < x) & (x < right + margin) & (top - margin < y) & (y < bottom + margin)
        return near

    inside = covered(tiles.regions(), size)
    assert inside[within(1)].all() and not inside[~within(1 + TILE)].any()
    assert (inside + covered((~tiles).regions(), size) == 1).all()


def test_the_tiles_that_hold_a_texel_are_those_that_its_filter_reaches():
    marked, size = np.zeros((60, 107), bool), Size(640, 360)
    marked[21, 64] = True  # Its centre is at (385.8, 129), and it reaches 6 pixels each way.
    assert Tiles.holding(size, marked).regions() == [(352, 96, 64, 64)]
