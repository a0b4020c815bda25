"""Where to point at a set of the wall, and how good a picture its hover would make."""

from itertools import product
from typing import NamedTuple

import numpy as np

from codescan_render.films.codescan.glass import front_view
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.visit import Visit, parallax_goal
from codescan_render.scene.lens import Lens
from codescan_render.scene.transforms import Array, transform
from codescan_render.units import Point

SPOTS = ((0.5, 0.5), (0.5, 0.25), (0.25, 0.3), (0.75, 0.3), (0.2, 0.65), (0.8, 0.65))
"""Shares of a glass, in the order they are tried. The set rises from under the pointer, so higher ones come first."""
MARGIN = 0.03
"""The share of the frame at each edge that a hand keeps out of."""
SETTLING_ROUNDS = 6


class Sighting(NamedTuple):
    index: int
    anchor: Array
    """A point of the set, at rest, that nothing hides."""
    merit: float


def glass_of(room: Room, screen: Screen, spot: Point) -> Array:
    """The point of a glass at rest that lies at `spot`, in shares from its top left."""
    geometry, matrix = screen.part.surface.geometry, room.rest[screen.part.node]
    flat = np.pad(front_view(geometry, matrix).uvs, ((0, 0), (0, 1)), constant_values=1)
    return np.asarray((*spot, 1) @ np.linalg.lstsq(flat, transform(matrix, geometry.positions))[0])


def sight_set(visit: Visit, layout: Layout, index: int) -> Sighting | None:
    """None unless a pointer can reach the set, and rest on it once the lens has turned after it."""
    room = visit.stage.room
    piece = room.sets[index]
    screens = [screen for screen in room.screens if screen.part.root == piece.root][:1]
    anchors = (glass_of(room, screen, spot) for screen in screens for spot in SPOTS)
    for hidden, anchor in enumerate(anchors if screens else [piece.box.mean(axis=0)]):
        lens, at = _settled(visit, anchor)
        if all(MARGIN < share < 1 - MARGIN for share in at) and visit.set_under(lens.ray(at)) == index:
            return Sighting(index, anchor, round(_merit(visit, layout, index, lens, at) / (1 + hidden), 6))
    return None


def _settled(visit: Visit, anchor: Array) -> tuple[Lens, Point]:
    """The lens and the pointer once each has stopped following the other."""
    at = 0.5, 0.5
    for _ in range(SETTLING_ROUNDS):
        lens = visit.stage.lens(visit.acts, parallax_goal(at))
        x, y, depth = lens.project(anchor[None])[0].tolist()
        if depth <= 0:
            return lens, (-1.0, -1.0)
        # Half steps, since the lens turns against the pointer and whole ones would overshoot.
        at = (at[0] + x) / 2, (at[1] + y) / 2
    return lens, (x, y)


def _merit(visit: Visit, layout: Layout, index: int, lens: Lens, at: Point) -> float:
    """Large in the frame, with a stack that rises inside it, and with no words under the stack or the pointer."""
    stage, (width, height) = visit.stage, layout.viewport
    merit, stack = 1.0, stage.wall.stack(index)
    for piece, depth in stack.items():
        corners = np.array(list(product(*stage.room.sets[piece].box.T)))
        corners[:, 1] += (depth + 1) * stage.settings.wall.lift
        seen = lens.project(corners)[:, :2]
        box = np.array([seen.min(axis=0), seen.max(axis=0)])
        area = float(np.ptp(box, axis=0).prod())
        inside = float(np.ptp(box.clip(0, 1), axis=0).prod()) / area
        merit *= inside**2 * (area**0.5 if piece == index else 1.3)
    return merit
