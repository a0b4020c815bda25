"""The wall of televisions: picking one, and the rise of its stack."""

import math
from collections.abc import Sequence

import numpy as np

from codescan_render.core.schema import Vec3
from codescan_render.films.codescan.room import Room
from codescan_render.films.codescan.settings import WallSettings
from codescan_render.geometry.camera import Ray
from codescan_render.geometry.picking import Boxes
from codescan_render.geometry.transforms import Array, compose, euler, euler_angles, turn

AT_REST = 0.0005
"""A set that has risen by less than this many steps of `wall.lift` is at rest."""
PHASE_STEP = 2.399
"""The phase between one set's drift and the next, in radians. No few of these add up to a whole turn."""


class Wall:
    def __init__(self, room: Room, settings: WallSettings) -> None:
        self._room, self._settings = room, settings
        self._above = room.above(settings)
        self._solids = [*room.sets, *room.props]
        self._boxes = Boxes(np.array([piece.box for piece in self._solids]))
        self._centres = [piece.box.mean(axis=0).tolist() for piece in room.sets]
        self._angles = [euler_angles(piece.rotation) for piece in room.sets]

    def pick(self, ray: Ray, figure_clock: float | None) -> int | None:
        """Returns the set under the ray, unless a prop or the figure (absent when its clock is None) is in the way.

        The wall is picked at rest: a set that rose from under the pointer would hand the hover to its neighbour.
        """
        near = ((self._solids[index], index) for index in self._boxes.crossed_by(ray))
        hits = ((piece.collider.distance(ray.into(piece.matrix)), index) for piece, index in near)
        distance, nearest = min(hits, default=(math.inf, -1))
        if distance == math.inf or nearest >= len(self._room.sets):
            return None
        if figure_clock is not None:
            world = self._room.model.world(figure_clock)
            if any(limb.distance(ray, part.joints(world)) < distance for limb, part in self._room.body):
                return None
        return int(nearest)

    def stack(self, base: int) -> dict[int, int]:
        """Returns the sets that rise with `base`, each with its fewest hops from it."""
        depths, frontier = {base: 0}, [base]
        for lower in frontier:
            for upper in self._above[lower]:
                if upper not in depths:
                    depths[upper] = depths[lower] + 1
                    frontier.append(upper)
        return depths

    def _clock(self, index: int, time: float) -> float:
        return time * self._settings.drift.speed + self._room.places[index] * PHASE_STEP

    def lift(self, index: int, steps: float, time: float) -> float:
        """Returns how far a set is above its place, in world units."""
        if steps < AT_REST:
            return 0.0
        bob = math.sin(0.83 * self._clock(index, time)) * self._settings.drift.amplitude
        return steps * self._settings.lift + bob * min(steps, 1)

    def centre(self, index: int, steps: float, time: float) -> Vec3:
        """Returns the point that the camera focuses on while this set is hovered."""
        x, y, z = self._centres[index]
        return x, y + self.lift(index, steps, time), z

    def poses(self, steps: Sequence[float], time: float) -> dict[int, Array]:
        """Returns the root matrix of each set that is not at rest."""
        return {index: self._pose(index, value, time) for index, value in enumerate(steps) if value >= AT_REST}

    def _pose(self, index: int, steps: float, time: float) -> Array:
        piece, drift, clock = self._room.sets[index], self._settings.drift, self._clock(index, time)
        # The drift comes in with the first step of the rise, so that nothing twitches at rest.
        raised = min(steps, 1)
        sway = -raised if self._room.places[index] % 2 else raised
        yaw = raised * self._settings.yaw + math.sin(clock) * drift.yaw * sway
        pivot = np.array(self._centres[index])
        position = turn(yaw) @ (piece.matrix[:3, 3] - pivot) + pivot
        position[1] += self.lift(index, steps, time)
        x, y, z = self._angles[index]
        tilt = drift.tilt * sway
        rotation = euler(x + math.sin(0.61 * clock) * tilt, y + yaw, z + math.cos(0.47 * clock) * tilt)
        return compose(position, rotation * piece.scale)
