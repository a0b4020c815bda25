"""A cut's `camera` table: where the second camera is, and what it looks at, at each instant of the cut."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.schema import Vec3
from codescan_render.geometry.transforms import Array
from codescan_render.protocol.editing import Subject, Subjects, Viewpoint
from codescan_render.protocol.film import Moment
from codescan_render.script.cuts import CameraTable
from codescan_render.timeline.keyframes import cubic_spline, monotone_curve

NEAREST = 0.05
"""The least distance, in world units, from the camera to the point that it looks at or focuses on."""
POINT = Subject((0.0, 0.0, 0.0), 0.0, (0.0, 0.0), lambda _: False)


class SecondCamera:
    def __init__(self, table: CameraTable, subjects: Subjects[Moment] | None, aspect: float, where: str) -> None:
        if subjects is None:
            raise BadInput(f"{where}: this film has no second camera.")
        self.table, self._subjects, self._aspect, self._where = table, subjects, aspect, where
        self._follow: dict[str, Callable[[Moment, Fraction], Subject]] = {}
        self.with_targets: Callable[[Any, Moment, Fraction], Any] = lambda scene, *_: scene
        """Returns the page's scene with all that the camera looks at or focuses on in it."""
        self._names = [key for key in (*table.look_at, *(table.focus or ())) if isinstance(key, str)]
        for name in self._names:
            if name not in subjects.names:
                raise BadInput(f'{self._key(name)}: there is nothing named "{name}". {suggest(name, subjects.names)}')
        self._place, self._offset = cubic_spline(table.position or table.orbit or ()), cubic_spline(table.offset)
        self._fov, self._roll = monotone_curve(table.fov or [subjects.fov]), monotone_curve(table.roll)
        # Targets move, so each instant blends their places of that instant, with weights that are known now.
        self._look_weights = monotone_curve(np.eye(len(table.look_at)).tolist())
        self._focus_weights = monotone_curve(np.eye(len(table.focus or [0])).tolist())

    def begin(self, moment: Moment, time: Fraction) -> None:
        """Resolves each target's name at the cut's first moment. Refuses a target that cannot be shown."""
        self._follow = {name: self._subjects.follow(name, moment, time) for name in self._names}
        for name, follow in self._follow.items():
            if cause := follow(moment, time).absence:
                raise BadInput(f'{self._key(name)}: "{name}" is not there. {cause}')
        self.with_targets = self._subjects.keep(self._names, moment, time)

    def at(self, share: float, moment: Moment, time: Fraction) -> Viewpoint:
        """Returns the camera at a position along its keyframes, from 0 to 1. Refuses one that is inside its target."""
        table, found = self.table, {name: follow(moment, time) for name, follow in self._follow.items()}
        targets = [found[key] if isinstance(key, str) else POINT._replace(centre=key) for key in table.look_at]
        weights = self._look_weights(share)
        look_at = weights @ np.array([target.centre for target in targets]) / weights.sum() + self._offset(share)
        position = self._place(share) if table.position else look_at + self._orbit(share, targets[0])
        distance = math.dist(position, look_at)
        if distance < NEAREST or any(target.contains(_vector(position)) for target in targets):
            when = f"{min(max(share, 0), 1):.0%} of the way along its path"
            raise BadInput(f"{self._where}: the camera is inside what it looks at, {when}. Move it further off.")
        axis = (look_at - position) / distance
        depths = [
            float(axis @ (found[key].centre - position)) if isinstance(key, str) else key
            for key in table.focus or [distance]
        ]
        weights = self._focus_weights(share)
        focus = max(float(weights @ depths / weights.sum()), NEAREST)
        return Viewpoint(_vector(position), _vector(look_at), float(self._fov(share)), float(self._roll(share)), focus)

    def _key(self, name: str) -> str:
        return f"{self._where}.{'look_at' if name in self.table.look_at else 'focus'}"

    def _orbit(self, share: float, target: Subject) -> Array:
        """Returns the vector from the target to the camera. Only the first `fov` sets its length, so a zoom shows."""
        around, above, distance = self._place(share).tolist()
        width, height = target.size
        fit = max(height, width / self._aspect) / (2 * math.tan(math.radians(float(self._fov(0))) / 2))
        yaw, pitch = target.facing + math.radians(around), math.radians(above)
        direction = math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)
        return np.asarray(np.multiply(direction, distance * (fit or 1)))


def _vector(values: Array) -> Vec3:
    x, y, z = values.tolist()
    return x, y, z
