import numpy as np
import pytest

from codescan_render.geometry.bvh import hierarchy

_RANDOM = np.random.default_rng(0)
_GRID = np.indices((40, 1, 40)).reshape(3, -1).T[:, None] + np.eye(3)
SOUPS = {
    "one": _GRID[:1],
    "a grid, where every pair ties": _GRID,
    "all in one place": _GRID[[0] * 500],
    "of every size": _RANDOM.normal(size=(2000, 1, 3))
    + _RANDOM.normal(size=(2000, 3, 3)) * _RANDOM.lognormal(-3, 2, (2000, 1, 1)),
}


@pytest.mark.parametrize("name", SOUPS)
def test_each_triangle_is_in_one_leaf_and_in_every_box_above_it(name):
    corners = SOUPS[name].astype(np.float32)
    texels, depths = hierarchy(corners, np.arange(len(corners))[:, None, None] * np.ones((1, 1, 4))), []

    def below(at, depth):
        (*low, size), (*high, leaf) = texels[at : at + 2]
        if leaf:
            found = [int(texels[at + 2, 0])]
            depths.append(depth)
        else:
            second = at + 2 + int(texels[at + 2, 3])
            found = below(at + 2, depth + 1) + below(second, depth + 1)
            assert second + texels[second, 3] == at + size
        assert (corners[found] >= low).all() and (corners[found] <= high).all()
        return found

    assert sorted(below(0, 0)) == list(range(len(corners)))
    assert np.mean(depths) <= 2.5 * np.log2(len(corners))
