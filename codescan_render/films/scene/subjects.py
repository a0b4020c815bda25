"""A scene's nodes, as things that a cut's camera can look at."""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from codescan_render.assets.model import Part
from codescan_render.core.units import Point
from codescan_render.films.scene.scene import Scene
from codescan_render.films.scene.staging import Pose, Staged
from codescan_render.geometry.camera import Camera, Ray
from codescan_render.geometry.picking import Collider
from codescan_render.geometry.transforms import Array, box_around, compose, transform, winding
from codescan_render.geometry.upright import Rectangle
from codescan_render.protocol.editing import Animation, Subject, Viewpoint

EMPTY_SIZE = 0.1
"""A node with no mesh is framed as if it were this share of the model's size."""
LEAST_DEPTH = 0.01
"""A camera that faces away from the model is taken to look at a point this share of the model's size ahead."""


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

    def viewpoint(self, scene: Scene) -> Viewpoint:
        """An orthographic camera is given as the usual lens, from where that frames as much."""
        (camera, focus, set_back, _), stage = scene.shot, scene.design.stage
        origin, ahead = camera.ray((0.5, 0.5))
        origin, depth = origin / stage.scale + stage.foot, max(focus / stage.scale, LEAST_DEPTH * self._size)
        look_at, fov = origin + depth * ahead, self.fov if set_back else camera.fov
        depth *= camera.half_view[1] / math.tan(math.radians(fov) / 2)
        position = look_at - depth * ahead
        return Viewpoint(tuple(position.tolist()), tuple(look_at.tolist()), fov, math.degrees(camera.roll), depth)

    def seen_at(self, scene: Scene, point: Point, locate: Callable[[str], Subject]) -> str | None:
        return self.choices_at(scene, point).get("nodes")

    def choices_at(self, scene: Scene, point: Point) -> Mapping[str, str]:
        model, camera = self._model, scene.shot.camera
        origin, ahead = camera.ray(point)
        ray = Ray(origin + camera.near * ahead, ahead).into(scene.design.stage.matrix)
        across = np.linalg.svd(ray.direction[None])[2][1:].T
        world, opacities = model.pose(scene.clock, dict(scene.nodes))
        shown = (part for part in model.model.parts if opacities[part.node])
        depths = {part: depth for part in shown if (depth := _depth(part, world, scene.clock, ray, across)) < math.inf}
        if not depths:
            return {}
        part = min(depths, key=depths.__getitem__)
        node = next(name for name, index in model.nodes.items() if index == part.node)
        return {"nodes": node, "materials": part.surface.material.name, "screens": self._screen_name(part, node)}

    def _screen_name(self, part: Part, node: str) -> str:
        """Returns the name under which a part shows footage, or else one that singles it out, if any does."""
        material, nodes = part.surface.material.name, self._model.nodes
        others = [other for other in self._model.model.parts if other is not part]
        alone = material not in nodes and all(other.surface.material.name != material for other in others)
        if material in self._screens or (alone and any(other.node == part.node for other in others)):
            return material
        ancestors = (name for name, (at, _) in self._screens.items() if at == part.node != nodes.get(name, at))
        return next(ancestors, node)

    @property
    def choices(self) -> Mapping[str, Sequence[str]]:
        model = self._model
        meshes = {part.node for part in model.model.parts}
        surfaces = [*(name for name, node in model.nodes.items() if node in meshes), *model.materials]
        return {
            "camera": [*model.cameras, "turntable"],
            "animations": model.original.animation_names,
            "nodes": list(model.nodes),
            "materials": model.materials,
            "screens": list(dict.fromkeys(surfaces)),
        }


def _depth(part: Part, world: Array, clock: float, ray: Ray, across: Array) -> float:
    """Returns how far along a ray it meets a part, or infinity. `across` has two columns at right angles to the ray."""
    points, geometry = part.vertices(world, clock), part.surface.geometry
    # Only a triangle with corners on both sides of two planes through the ray can be hit, and those are few.
    quarters = ((points - ray.origin) @ across > 0) @ np.array((1, 2), np.uint8)
    first, second, third = quarters[geometry.faces].T
    faces = geometry.faces[(first ^ second | first ^ third) == 3]
    if not len(faces):
        return math.inf
    near = replace(geometry, positions=points, faces=faces[:, :: winding(part.joints(world)[0])])
    return Collider([(replace(part.surface, geometry=near), np.eye(4))]).distance(ray)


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
