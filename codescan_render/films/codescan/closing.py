"""The closing shot's blocking: where its set, its camera and the figure stand, for one shape of frame."""

import math
from bisect import bisect_left

import numpy as np

from codescan_render.core.maths import clamp
from codescan_render.films.codescan.carousel import Member
from codescan_render.films.codescan.figure import HEIGHT
from codescan_render.films.codescan.room import Piece
from codescan_render.films.codescan.settings import Settings
from codescan_render.geometry.camera import Camera, Ray
from codescan_render.geometry.screens import MirrorTest
from codescan_render.geometry.transforms import Array, compose, moved_box, turn

AIMING_ROUNDS = 8
"""The set is aimed at a camera that is placed by the set's screen, so each is found from the other in turn."""
OWN_FIGURE_DISTANCE = 3.0
"""The least distance from the camera to a user's figure, in world units."""
OWN_FIGURE_LEFT, OWN_FIGURE_EDGE = 0.24, 0.85
"""It stands to the left by this share of its distance, but within this share of the way to the frame's edge."""
HEADROOM = 1.1
"""The factor by which it stands further off than it must for its top to be in frame."""
STEPS, STRIDE = 128, 8
"""The set's left edge is found to one of this many steps across the frame, by strides of so many and then halving."""


class Closing:
    def __init__(self, member: Member, figure: Piece, settings: Settings, aspect: float) -> None:
        self.member, self._settings = member, settings.closing
        closing, part = settings.closing, member.screen.part
        self._screen_within = member.piece.within[member.piece.parts.index(part)]
        self._mirror = MirrorTest(part.surface.geometry)
        self._track = np.array([closing.set_from, closing.set_to])

        tangent = math.tan(math.radians(settings.camera.fov) / 2)
        aims = []
        for end, place in enumerate(self._track):
            aim = place + np.array([0, 0, 1])
            for _ in range(AIMING_ROUNDS):
                screen = self.screen_box(member.place(place, aim, turn(closing.set_turn * end)))
                x, height, z = screen[1] - screen[0]
                # The nearer of the two fits, so that no room shows round the screen.
                distance = min(height, max(x, z) / aspect) / (2 * tangent * closing.fill)
                anchor = screen.mean(axis=0) - place + self._track[0]
                aim = anchor + np.array([0, 0, distance])
            aims.append(aim)
        self._aims = np.array(aims)

        # A frame's height is fixed by the camera but its width is not, so sideways offsets follow its shape.
        spread = clamp(aspect / closing.reference_aspect, *sorted(closing.spread))
        target = anchor + np.multiply(closing.camera_offset, (spread, 1, 1))
        self._path = np.array([aims[0], target])
        x = target[0] + (closing.figure[0] - anchor[0] - closing.camera_offset[0]) * spread
        feet, own = (x, *closing.figure[1:]), settings.figure
        if (own.model or own.height or own.turn) and "figure" not in closing.model_fields_set:
            feet = _own_figures_feet(target, figure.matrix[1, 3], settings, aspect)
        self.figure = compose(feet, turn(closing.figure_turn) @ figure.matrix[:3, :3])
        """The figure's root matrix while the shot is staged."""

    def screen_box(self, matrix: Array) -> Array:
        return moved_box(matrix @ self._screen_within, self.member.screen.part.surface.geometry.box)

    def camera_position(self, reveal: float) -> Array:
        return _along(self._path, reveal)

    def pose(self, reveal: float, hover: float) -> Array:
        """Returns the set's root matrix."""
        spin = self._settings.set_turn * reveal + self._settings.hover_turn * hover
        return self.member.place(_along(self._track, reveal), _along(self._aims, reveal), turn(spin))

    def mirrored(self, pose: Array, camera: Camera) -> bool:
        return self._mirror.mirrored(pose @ self._screen_within, camera)

    def left_edge(self, pose: Array, camera: Camera, y: float) -> float:
        """Returns where the set begins at the height `y`, both as shares of the frame, or 1 if it is not there.

        It casts rays, and projects no box, since the set is near enough for a corner to fall behind the camera.
        """
        left, right = (camera.ray((x, y)).into(pose) for x in (0, 1))
        directions = np.array([left.direction, right.direction])

        def hits(step: int) -> bool:
            return self.member.piece.collider.distance(Ray(left.origin, _along(directions, step / STEPS))) < math.inf

        hit = next(filter(hits, range(0, STEPS + 1, STRIDE)), None)
        if hit is None:
            return 1.0
        return bisect_left(range(hit), True, max(hit - STRIDE + 1, 0), key=hits) / STEPS


def _own_figures_feet(camera: Array, floor: float, settings: Settings, aspect: float) -> tuple[float, float, float]:
    """Returns where a user's figure stands. The page sinks its own to frame its head, but this one steps back."""
    half_fov = math.radians(settings.camera.fov) / 2
    left = min(OWN_FIGURE_LEFT, OWN_FIGURE_EDGE * math.tan(half_fov) * aspect)
    # The slope of the frame's top edge above the figure, which the camera's roll lowers.
    slope = math.tan(half_fov + settings.camera.pitch) - left * math.sin(settings.closing.roll)
    above_camera = floor + (settings.figure.height or HEIGHT) - camera[1]
    distance = max(HEADROOM * above_camera / max(slope, 0.1), OWN_FIGURE_DISTANCE)
    return camera[0] - left * distance, floor, camera[2] - distance


def _along(ends: Array, share: float) -> Array:
    return np.asarray(ends[0] + (ends[1] - ends[0]) * share)
