"""A scene's nodes, as things that a cut's camera can look at."""

import math
from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from codescan_render.films.scene.staging import Pose, Staged
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array, box_around, compose, transform
from codescan_render.geometry.upright import Rectangle
from codescan_render.protocol.editing import Animation, Subject

EMPTY_SIZE = 0.1
"""A node with no mesh is framed as if it were this share of the model's size."""


class _Posed(NamedTuple):
    """Stands for the moment, since a scene's pose follows from the time and the cut's animation alone."""

    animation: Animation | None
    cuts: int = 0


class NodeSubjects:
    """A node is taken as rigid, so that a camera does not shake with its limbs. It implements `Subjects`."""

    def __init__(
        self,
        model: Staged,
        pose_at: Callable[[Fraction, Animation | None], Pose],
        screens: Mapping[str, tuple[int, Rectangle]],
        fov: float,
    ) -> None:
        """`screens` has the node and the rectangle of each screen, by its own name and by that of its node."""
        self._model, self._pose_at, self._screens = model, pose_at, screens
        self.fov, self.names = fov, {**model.nodes, **screens}.keys()
        self._size = float(np.ptp(model.box, axis=0).max())
        self.unit = self._size / 500

    def animated(self, moment: Any, animation: Animation | None) -> _Posed:
        return _Posed(animation)

    def follow(self, name: str, moment: Any, time: Fraction) -> Callable[[Any, Fraction], Subject]:
        model = self._model
        node, rectangle = self._screens[name] if name in self._screens else (model.nodes[name], None)
        before, parts = model.model.world(None if rectangle else 0.0), model.parts_below(node)
        if rectangle:
            centre, right, up = np.array(rectangle)
            points = centre + np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) @ (right, up)
        elif parts:
            points = model.outline(parts, 0.0) if node else model.swept
        else:
            points = before[node, :3, 3] + EMPTY_SIZE * self._size / 2 * np.vstack([np.eye(3), -np.eye(3)])
        # A skinned mesh goes where its first joint does, whatever its own node says.
        joint = next((int(part.skin.joints[0]) for part in parts if part.skin), None) if node else None

        def locate(moment: _Posed, time: Fraction) -> Subject:
            world = self._pose_at(time, moment.animation).world
            if joint is None:
                moved = _since(before[node], world[node])
            else:
                moved = compose(world[joint, :3, 3] - before[joint, :3, 3], np.eye(3))
            return _screen(transform(moved, points)) if rectangle else _thing(points, moved)

        return locate

    def keep(self, names: Collection[str], moment: Any, time: Fraction) -> Callable[[Any, Any, Fraction], Any]:
        return lambda scene, *_: scene


def _since(before: Array, now: Array) -> Array:
    """Returns the matrix that leads from one pose of a node to another. A node may start with no size."""
    linear = now[:3, :3] @ np.linalg.pinv(before[:3, :3])
    return compose(now[:3, 3] - linear @ before[:3, 3], linear)


def _thing(points: Array, moved: Array) -> Subject:
    """Its front faces +Z however it turns, so that a camera does not go round with it."""
    box = box_around(points)
    width, height, depth = np.ptp(box, axis=0).tolist()
    x, y, z = transform(moved, box.mean(axis=0, keepdims=True))[0].tolist()
    return Subject((x, y, z), 0.0, (max(width, depth), height), lambda _: False, lambda: transform(moved, points))


def _screen(corners: Array) -> Subject:
    right, up = corners[1] - corners[0], corners[3] - corners[0]
    x, y, z = np.cross(right, up).tolist()
    square = Camera((0, 0, 0), 0, 0, 0, 0, 0, 0, 0).moved((x, y, z), (0, 0, 0), 0, 0)
    level, level_up, _ = square.rotation().T
    tilt = -math.degrees(square.pitch), math.degrees(math.atan2(-up @ level, up @ level_up))
    centre, size = tuple(corners.mean(axis=0).tolist()), (math.hypot(*right), math.hypot(*up))
    return Subject(centre, square.yaw, size, lambda _: False, lambda: corners, tilt)
