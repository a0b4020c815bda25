"""Chooses the point at which a script hovers over a set of the wall, and scores the picture that this makes."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from codescan_render.core.units import Point
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.visit import Visit, parallax_goal
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.screens import front_view
from codescan_render.geometry.transforms import Array, box_around, corners, transform
from codescan_render.overlay.items import Text

SPOTS = ((0.5, 1.0), (0.5, 0.25), (0.25, 0.3), (0.75, 0.3), (0.2, 0.65), (0.8, 0.65))
"""The points to aim at, as shares of a screen, in the order they are tried."""
BEZEL = 0.08
"""The first spot is raised so that, once the set has risen, the cursor lies this far under the picture."""
MARGIN = 0.03
"""The share of the frame at each edge that the pointer keeps out of."""
SETTLING_ROUNDS = 6
STACK_SCORE = 3
"""The factor by which a rising stack makes a better picture than one rising set."""
CHIP = (0, -14), (200, 30)
"""The rough box, in CSS px from the pointer, that the cursor and its chip cover."""


class HoverPoint(NamedTuple):
    """A place to hover over a set. The higher its score, the better the picture."""

    set_index: int
    anchor: Array
    """A (3,) point of the set at rest, in world space, that nothing hides."""
    score: float


def on_screen(room: Room, screen: Screen, spots: Sequence[Point]) -> Array:
    """Returns the (n, 3) points of a screen at rest that lie at `spots`, in shares from its top left."""
    geometry, matrix = screen.part.surface.geometry, room.rest[screen.part.node]
    flat = np.insert(front_view(geometry, matrix).uvs, 2, 1, axis=1)
    return np.asarray(np.insert(spots, 2, 1, axis=1) @ np.linalg.lstsq(flat, transform(matrix, geometry.positions))[0])


class HoverPlanner:
    """Finds hover points in one visit. A box here is (2, 2): a top left and a bottom right, in shares of the frame."""

    def __init__(self, visit: Visit, layout: Layout) -> None:
        self._visit, self._stage = visit, visit.stage
        self._words = []
        for items in (layout.hero.heading, layout.hero.column_items(visit.acts)):
            texts = [item for item in items if isinstance(item, Text)]
            points = [np.add(text.at, corner) for text in texts for corner in ((0, -text.size), (text.width, 0))]
            self._words += [box_around(np.array(points)) / layout.viewport] if points else []
        self._chip = np.divide(CHIP, layout.viewport)

    def point_on(self, index: int) -> HoverPoint | None:
        """Returns where the pointer is on a set after the camera's parallax has settled, or None if it cannot be."""
        room = self._stage.room
        piece = room.sets[index]
        screen = next((screen for screen in room.screens if screen.part.root == piece.root), None)
        anchors = on_screen(room, screen, SPOTS) if screen else piece.box.mean(axis=0, keepdims=True)
        anchors[0, 1] += max(self._stage.settings.wall.lift - BEZEL, 0)
        for hidden, anchor in enumerate(anchors):
            camera, at = self._settled(anchor)
            if all(MARGIN < share < 1 - MARGIN for share in at) and self._visit.set_under(camera.ray(at)) == index:
                # Rounded, so that two sets in mirror image tie on every CPU.
                return HoverPoint(index, anchor, round(self._score(index, camera, at) / (1 + hidden), 6))
        return None

    def _settled(self, anchor: Array) -> tuple[Camera, Point]:
        """Iterates to the fixed point where the pointer is on `anchor`, seen by the camera that this pointer gives."""
        at = 0.5, 0.5
        for _ in range(SETTLING_ROUNDS):
            camera = self._stage.camera(self._visit.acts, parallax_goal(at))
            x, y, depth = camera.project(anchor[None])[0].tolist()
            if depth <= 0:
                return camera, (-1.0, -1.0)
            # Half steps, since the camera turns against the pointer and whole ones would overshoot.
            at = (at[0] + x) / 2, (at[1] + y) / 2
        return camera, (x, y)

    def _score(self, index: int, camera: Camera, at: Point) -> float:
        """Scores a hover. The best is of a large set whose whole stack rises inside the frame and clear of the copy."""
        stack, chip = self._stage.wall.stack(index), self._chip + at
        score = (STACK_SCORE if len(stack) > 1 else 1) * _share_in(chip, _FRAME) * self._clear(chip) ** 4
        for piece, depth in stack.items():
            risen = self._stage.room.sets[piece].box + np.array([0, (depth + 1) * self._stage.settings.wall.lift, 0])
            box = box_around(camera.project(corners(risen)))[:, :2]
            score *= (_share_in(box, _FRAME) * self._clear(box)) ** 2
            score *= float(np.ptp(box[:, 1])) if piece == index else 1
        return score

    def _clear(self, box: Array) -> float:
        """Returns the share of `box` that no copy covers."""
        return max(1 - sum(_share_in(box, words) for words in self._words), 0)


_FRAME = np.array([(0.0, 0.0), (1.0, 1.0)])


def _share_in(box: Array, other: Array) -> float:
    """Returns the share of `box` that lies inside `other`."""
    return float(np.ptp(box.clip(*other), axis=0).prod() / np.ptp(box, axis=0).prod())
