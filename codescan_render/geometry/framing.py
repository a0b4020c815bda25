"""Frames a subject: finds where a camera must stand for an outline to fit a box of its picture."""

import numpy as np

from codescan_render.core.units import Point
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array

ROUNDS = 6
"""Centring an outline changes its perspective, so it is done this many times."""
NEAREST = 1e-3
"""The least depth at which a point is projected, in world units."""


def fitting_distance(outline: Array, camera: Camera, box: Array) -> float:
    """Returns how far behind the origin a camera must be for (n, 3) points to just fit a box, if it may slide sideways.

    The camera gives only its rotation and its lens. `box` is left, top, right and bottom, in shares of the frame.
    """
    local = outline @ camera.rotation()
    sides, depth = local[:, :2], -local[:, 2:]
    low, high = _slopes(box, camera.half_view)
    # On each axis, the box's two edges are planes, and the camera stands where they meet once both touch the points.
    reach = (sides - high * depth).max(axis=0) - (sides - low * depth).min(axis=0)
    return float((reach / (high - low)).max())


def centring_step(outline: Array, camera: Camera, box: Array) -> Array:
    """Returns the sideways move of a camera that brings (n, 3) points nearer to the middle of a box of its picture."""
    rotation = camera.rotation()
    local = (outline - camera.position) @ rotation
    depth = np.maximum(-local[:, 2], NEAREST)
    slopes = local[:, :2] / depth[:, None]
    error = slopes.min(axis=0) + slopes.max(axis=0) - np.sum(_slopes(box, camera.half_view), axis=0)
    return np.asarray(rotation[:, :2] @ (error / (1 / depth[slopes.argmin(axis=0)] + 1 / depth[slopes.argmax(axis=0)])))


def _slopes(box: Array, half_view: Point) -> tuple[Array, Array]:
    """Returns a box's left and bottom, and its right and top, on the plane one unit in front of the camera."""
    left, top, right, bottom = 2 * box - 1
    return np.multiply((left, -bottom), half_view), np.multiply((right, -top), half_view)
