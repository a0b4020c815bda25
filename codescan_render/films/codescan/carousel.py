"""The ring of sets, one for each work."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from codescan_render.core.maths import clamp, mix, phase, smooth
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.room import Room, Screen
from codescan_render.films.codescan.settings import Settings
from codescan_render.geometry.camera import Ray
from codescan_render.geometry.screens import outward
from codescan_render.geometry.transforms import Array, Vector, compose, euler, turn

OVERSHOOT = 0.12
"""The extra rotation about each axis, in radians, part-way through a set's entrance."""


class Member:
    """A larger copy of the set in the wall that shows a work."""

    def __init__(self, room: Room, screen: Screen, scale: float) -> None:
        self.piece, self.screen = room.pieces[screen.part.root], screen
        normal = outward(screen.part.surface.geometry, room.rest[screen.part.node])
        self._facing = math.atan2(normal[0], normal[2])
        self._base = self.piece.rotation * self.piece.scale * scale

    def place(self, position: Vector, aim_at: Vector, tilt: Array) -> Array:
        """Returns the root matrix at `position`, with the screen turned towards `aim_at` and then rotated by `tilt`."""
        aim = math.atan2(aim_at[0] - position[0], aim_at[2] - position[2]) - self._facing
        return compose(position, tilt @ turn(aim) @ self._base)

    def distance(self, ray: Ray, matrix: Array) -> float:
        return self.piece.collider.distance(ray.into(matrix))


def signed_slot(offset: float, count: int) -> float:
    """Returns a distance round the ring, wrapped into ±count/2. Positive is to the right."""
    around = offset % count
    return around - count if around > count / 2 else around


class Carousel:
    def __init__(self, room: Room, sources: Sequence[Screen], settings: Settings) -> None:
        self._ring, self._entrance = settings.carousel, settings.scroll.entrance
        self.members = [Member(room, screen, self._ring.scale) for screen in sources]
        self._front = np.add(settings.camera.position, settings.camera.flight) + self._ring.centre

    def poses(
        self,
        rotation: float,
        front: int,
        lifts: Sequence[float],
        acts: Acts,
        time: float,
        camera: Vector,
        kept: Mapping[int, float] = {},
    ) -> dict[int, Array]:
        """Returns the root matrix of each member that can be seen.

        A member in `kept` is never dropped, and goes on to the side where another would wrap round the ring. Its value
        there is the rotation that brings it to the front.
        """
        ring, count, (opens, closes) = self._ring, len(self.members), self._entrance
        poses = {}
        for index, member in enumerate(self.members):
            # By side, so that however many works there are, each arrives from its own side of the ring.
            entrance = ring.entrances[int(signed_slot(index, count)) % len(ring.entrances)]
            slot = kept[index] - rotation if index in kept else signed_slot(index - rotation, count)
            start = mix(opens, closes, entrance.delay / 2)
            arrived = clamp((acts.scroll - start) / max(closes - start, 0.001))
            if index not in kept and (arrived <= 0 or abs(slot) > ring.hide_beyond):
                continue
            away = smooth(phase(min(abs(slot), ring.hide_beyond, count / 2), *ring.curve_away))
            bow = math.sin(arrived * math.pi)
            drift = entrance.drift
            clock = time * drift.speed
            # The front set squares up to the camera as the finale takes hold.
            settled = arrived * arrived * (1 - acts.finale if index == front else 1)
            position = self._front + np.multiply(entrance.offset, 1 - arrived)
            position += (
                ring.spread * slot * (1 - away) + bow * entrance.arc,
                math.sin(clock) * drift.amplitude * settled + lifts[index],
                -ring.fog_depth * away,
            )
            idle = (
                drift.tilt * math.sin(0.61 * clock),
                drift.yaw * math.sin(0.83 * clock),
                drift.tilt * math.cos(0.47 * clock),
            )
            angles = (
                (angle + bow * OVERSHOOT) * (1 - arrived) + settled * sway
                for angle, sway in zip(entrance.angles, idle, strict=True)
            )
            poses[index] = member.place(position, camera, euler(*angles))
        return poses

    def pick(self, ray: Ray, poses: dict[int, Array]) -> int | None:
        """Returns the nearest member under the ray, if any."""
        hits = [(self.members[index].distance(ray, matrix), index) for index, matrix in poses.items()]
        distance, nearest = min(hits, default=(math.inf, -1))
        return nearest if distance < math.inf else None
