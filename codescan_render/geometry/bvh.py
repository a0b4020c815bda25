"""A bounding volume hierarchy over triangles, laid out as shaders/light/rays.glsl walks it.

The nodes come depth first, and each is two texels: a corner of its box with the count of texels to skip if a ray misses
that, and the other corner with -1 if it is a leaf. A leaf is followed by its triangle's own texels.
"""

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.transforms import Array

NODE_TEXELS = 2
NEIGHBOURS = 6
"""A cluster looks for its partner among this many on each side, along the Morton curve."""
_Indices = NDArray[np.int64]


def _morton_order(points: Array) -> _Indices:
    low = points.min(axis=0)
    cells = ((points - low) * ((2**21 - 1) / (float((points - low).max()) or 1))).astype(np.int64).clip(0, 2**21 - 1)
    masks = 0x1F00000000FFFF, 0x1F0000FF0000FF, 0x100F00F00F00F00F, 0x10C30C30C30C30C3, 0x1249249249249249
    for shift, mask in zip((32, 16, 8, 4, 2), masks, strict=True):
        cells = (cells | cells << shift) & mask
    return np.argsort(cells[:, 0] | cells[:, 1] << 1 | cells[:, 2] << 2, kind="stable")


def _area(boxes: Array) -> Array:
    """Returns half the surface of each of (6, n) boxes, which are the negated low corner and then the high one."""
    x, y, z = boxes[:3] + boxes[3:]
    return np.asarray(x * (y + z) + y * z)


def _pairs(boxes: Array, noise: Array) -> tuple[_Indices, _Indices]:
    """Returns the clusters that are each other's best partner. The `noise` breaks the ties of a regular grid."""
    count = boxes.shape[1]
    costs = np.full((2 * NEIGHBOURS + 1, count), np.inf, np.float32)
    for step in range(1, min(NEIGHBOURS + 1, count)):
        joined = (_area(np.maximum(boxes[:, step:], boxes[:, :-step])) + 1e-30) * noise[: count - step]
        costs[NEIGHBOURS + step, :-step] = costs[NEIGHBOURS - step, step:] = joined
    own = np.arange(count)
    best = own + costs.argmin(axis=0) - NEIGHBOURS
    first = np.flatnonzero((best[best] == own) & (own < best))
    return first, best[first]


def hierarchy(corners: Array, records: Array) -> Array:
    """Returns the (m, 4) texels of a tree over (n, 3, 3) triangles, whose own texels are the (n, k, 4) `records`.

    It is built from the leaves up, by Meister and Bittner's parallel locally-ordered clustering (2018).
    """
    leaves = made = len(corners)
    if not leaves:
        return np.zeros((0, 4), np.float32)
    a, b, c = corners.transpose(1, 2, 0)
    boxes, sizes = np.empty((6, 2 * leaves - 1), np.float32), np.full(2 * leaves - 1, NODE_TEXELS + records.shape[1])
    boxes[:3, :leaves], boxes[3:, :leaves] = -np.minimum(np.minimum(a, b), c), np.maximum(np.maximum(a, b), c)
    # A flat box must not be missed by a rounding.
    boxes[:, :leaves] += 1e-6 * np.abs(boxes[:, :leaves]).max(axis=0)
    noise = 1 + 1e-3 * np.random.default_rng(0).random(leaves, np.float32)
    clusters, rounds = _morton_order((a + b + c).T), []
    while len(clusters) > 1:
        first, second = _pairs(boxes.take(clusters, axis=1), noise)
        one, other, parents = clusters[first], clusters[second], np.arange(made, made := made + len(first))
        boxes[:, parents] = np.maximum(boxes[:, one], boxes[:, other])
        sizes[parents] = NODE_TEXELS + sizes[one] + sizes[other]
        rounds.append((parents, one, other))
        clusters[first] = parents
        clusters = np.delete(clusters, second)

    starts, areas = np.zeros_like(sizes), _area(boxes)
    for parents, one, other in reversed(rounds):
        # The larger child is the likelier to stop a ray.
        early = np.where(areas[one] >= areas[other], one, other)
        starts[early] = starts[parents] + NODE_TEXELS
        starts[one + other - early] = starts[early] + sizes[early]
    texels = np.empty((sizes[-1], 4), np.float32)
    texels[starts] = np.column_stack([-boxes[:3].T, sizes.astype(np.float32)])
    texels[starts + 1] = np.column_stack([boxes[3:].T, np.where(np.arange(made) < leaves, -1, 0)])
    texels[starts[:leaves, None] + NODE_TEXELS + np.arange(records.shape[1])] = records
    return texels
