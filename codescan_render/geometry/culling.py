"""Which placements a camera can see, how far off they are, and where in the frame they fall."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, TypeVar
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array, box_around, corners, transform

T = TypeVar("T")


class Visibility(NamedTuple):
    """Each array has a row for each placement."""

    visible: NDArray[np.bool_]
    depths: Array
    """The depths of its nearest and its furthest corner, (n, 2), along the view axis."""
    bounds: Array
    """Its top left and bottom right, (n, 2, 2), as shares of the frame."""
    world: Array
    """The box around it in the world, (n, 2, 3)."""


def kept_with_geometry(measure: Callable[[Geometry], T]) -> Callable[[Geometry], T]:
    """Caches a measure of each geometry without keeping that geometry alive."""
    results: WeakKeyDictionary[Geometry, T] = WeakKeyDictionary()

    def cached(geometry: Geometry) -> T:
        result = results.get(geometry)
        if result is None:
            result = results[geometry] = measure(geometry)
        return result

    return cached


@kept_with_geometry
def _corners(geometry: Geometry) -> Array:
    return corners(box_around(geometry.positions))


@kept_with_geometry
def _joint_corners(geometry: Geometry) -> tuple[NDArray[np.int64], Array]:
    """Returns the joints that pull on a mesh, and the corners of the box around what each pulls."""
    assert geometry.joints is not None and geometry.weights is not None
    vertices, slots = np.nonzero(geometry.weights)
    pulling = geometry.joints[vertices, slots]
    joints = np.bincount(pulling).nonzero()[0]
    return joints, corners(np.array([box_around(geometry.positions[vertices[pulling == joint]]) for joint in joints]))


def _limbs(placement: Placement) -> Array:
    """Returns the corners, in the world, of the boxes around a placement's rigid parts, as (n, 3)."""
    if placement.joints is None:
        return transform(placement.matrix, _corners(placement.geometry))
    joints, boxes = _joint_corners(placement.geometry)
    return transform(placement.joints[joints], boxes).reshape(-1, 3)


def cull(placements: Sequence[Placement], view_projection: Array) -> Visibility:
    """`view_projection` is the renderer's, in which y runs down."""
    boxes = np.array([_corners(placement.geometry) for placement in placements]).reshape(-1, 8, 3)
    points = transform(np.array([placement.matrix for placement in placements]).reshape(-1, 4, 4), boxes)
    for row, placement in enumerate(placements):
        if placement.joints is not None:
            points[row] = corners(box_around(_limbs(placement)))
    clip = points @ view_projection[:, :3].T + view_projection[:, 3]
    position, w = clip[..., :3], clip[..., 3:]
    outside = np.asarray((position > w).all(axis=1) | (position < -w).all(axis=1))
    bounds, depths = box_around(0.5 + 0.5 * position[..., :2] / np.maximum(w, 1e-9)), box_around(w)[..., 0]
    # With a corner behind the camera, a projected box is turned inside out.
    bounds[depths[:, 0] <= 0] = ((0, 0), (1, 1))
    return Visibility(outside.sum(axis=1) == 0, depths, bounds.clip(0, 1), box_around(points))
