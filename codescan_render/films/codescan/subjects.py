"""The things in the room that a second camera can look at.

A name is resolved at the cut's first moment, and its subject stays in the scene until the cut ends: the figure does not
fade, a set of the carousel is not hidden, and the closing shot neither appears nor disappears.
"""

import math
from collections.abc import Callable, Collection, Mapping, Sequence
from fractions import Fraction
from functools import cache, partial

import numpy as np

from codescan_render.core.maths import phase
from codescan_render.core.schema import Vec3
from codescan_render.core.units import Point
from codescan_render.films.codescan.acts import Acts, acts_at
from codescan_render.films.codescan.carousel import signed_slot
from codescan_render.films.codescan.figure import FEET, HEIGHT
from codescan_render.films.codescan.room import Piece, Screen
from codescan_render.films.codescan.scene import Scene, SetDesign, describe_scene
from codescan_render.films.codescan.stage import Stage
from codescan_render.films.codescan.visit import Moment
from codescan_render.geometry.camera import Ray
from codescan_render.geometry.screens import front_view, outward
from codescan_render.geometry.transforms import Array, box_around, transform
from codescan_render.protocol.editing import Subject, Viewpoint

Follow = Callable[[Moment, Fraction], Subject]

FIGURE, CLOSING_SET = "figure", "closing set"
CLEAR_OF_FIGURE = 0.1, 0.6
"""The distances from the camera, in world units, at which a figure that is not a target is hidden, and opaque."""
PICK_STEPS = 24
"""A picking ray is marched in this many steps for each radius of a subject's bounding sphere."""


class RoomSubjects:
    """Implements `Subjects` for the works, the wall's sets, the closing set and the figure."""

    def __init__(self, stage: Stage) -> None:
        self._stage, self.fov, room = stage, stage.settings.camera.fov, stage.room
        self._measured = cache(self._measure)
        self.choices: Mapping[str, Sequence[str]] = {}
        self.names: dict[str, Callable[[Moment, Fraction], Follow]] = {}
        self._works: dict[str, int] = {}
        for index, work in enumerate(stage.settings.works):
            self._works |= dict.fromkeys((work.name, f"work {index + 1}"), index)
        self.names |= {name: partial(self._work, index) for name, index in self._works.items()}
        for piece in room.sets:
            screen = next((screen for screen in room.screens if screen.part.root == piece.root), None)
            self.names[f"set {piece.name}"] = partial(self._in_wall, piece, screen)
        self.names |= {CLOSING_SET: self._closing_set, FIGURE: self._figure}

    unit = 1.0

    def animated(self, moment: Moment, animation: object) -> Moment:
        return moment

    def follow(self, name: str, moment: Moment, time: Fraction) -> Follow:
        return self.names[name](moment, time)

    def keep(
        self, names: Collection[str], moment: Moment, time: Fraction
    ) -> Callable[[Scene, Moment, Fraction], Scene]:
        stage, opening, figure = self._stage, self._acts(moment), self._figure(moment, time)(moment, time)
        staged, works = opening.staged > 0, {self._works.get(name) for name in names}
        kept = {index: home for index, home in self._in_carousel(moment, time).items() if index in works}
        place = tuple(self._figure_pose(staged).ravel().tolist())
        clock_lag = float(time) - moment.scene.figure_clock
        design = SetDesign.of(stage)._replace(clips=stage.playlist.clips_close_to(works))

        def with_targets(scene: Scene, moment: Moment, time: Fraction) -> Scene:
            scene = scene._replace(design=design)
            if kept or FIGURE in names or CLOSING_SET in names:
                acts = self._acts(moment, staged)
                held = describe_scene(stage, scene.design, scene.look, moment.scene, acts, time, kept)
                alone = kept and stage.settings.carousel.solo
                members = tuple(member for member in held.members if member.which in kept or not alone)
                scene = scene._replace(
                    members=members, still=held.still, figure_opacity=held.figure_opacity, kept=tuple(kept)
                )
            if FIGURE in names:
                # The page stops the figure's clock for the closing shot.
                stopped = not staged and self._acts(moment).staged >= 1
                clock = float(time) - clock_lag if stopped else scene.figure_clock
                still = scene.still and scene.still._replace(figure=place)
                return scene._replace(figure_opacity=1.0, figure_clock=clock, still=still)
            if opening.figure_opacity and staged == bool(scene.still):
                x, y, z = np.subtract(scene.camera.position, figure.centre).tolist()
                gap = max(math.hypot(x, z) - figure.size[0] / 2, abs(y) - figure.size[1] / 2)
                return scene._replace(figure_opacity=max(scene.figure_opacity, phase(gap, *CLEAR_OF_FIGURE)))
            return scene

        return with_targets

    def viewpoint(self, scene: Scene) -> Viewpoint:
        camera, (origin, ahead) = scene.camera, scene.camera.ray((0.5, 0.5))
        x, y, z = (origin + scene.focus * ahead).tolist()
        return Viewpoint(camera.position, (x, y, z), camera.fov, math.degrees(camera.roll), scene.focus)

    def seen_at(self, scene: Scene, point: Point, locate: Callable[[str], Subject]) -> str | None:
        depths = {name: _depth(scene.camera.ray(point), locate(name)) for name in self.names}
        nearest = min(depths, key=depths.__getitem__)
        return nearest if depths[nearest] < math.inf else None

    def choices_at(self, scene: Scene, point: Point) -> Mapping[str, str]:
        return {}

    def _acts(self, moment: Moment, staged: bool | None = None) -> Acts:
        """Returns a moment's acts, with the closing shot `staged` or not if that is given."""
        acts = acts_at(moment.scroll, self._stage.settings.scroll)
        if staged is None or staged == (acts.staged > 0):
            return acts
        return acts._replace(staged=float(staged), reveal=0.0, figure_opacity=0.0)

    def _members(self, moment: Moment, time: Fraction, kept: Mapping[int, float]) -> dict[int, Array]:
        stage, acts = self._stage, self._acts(moment, staged=False)
        return stage.members(moment.scene, acts, float(time), stage.camera(acts, moment.scene.parallax), kept)

    def _in_carousel(self, moment: Moment, time: Fraction) -> dict[int, float]:
        """Returns each work that the carousel shows, with the nearest rotation that brings it to the front."""
        rotation, count = moment.scene.rotation, len(self._stage.carousel.members)
        shown = () if self._acts(moment).staged else self._members(moment, time, {})
        if shown and self._stage.settings.carousel.solo:
            return dict.fromkeys(range(count), rotation)
        return {index: rotation + signed_slot(index - rotation, count) for index in shown}

    def _work(self, index: int, moment: Moment, time: Fraction) -> Follow:
        """A work is its set in the carousel if that is there, and otherwise its set in the wall."""
        member, kept = self._stage.carousel.members[index], self._in_carousel(moment, time)
        if index not in kept:
            return self._in_wall(member.piece, member.screen)
        posed = self._measured(member.piece, member.screen)
        return lambda moment, time: posed(self._members(moment, time, kept)[index])

    def _closing_set(self, moment: Moment, time: Fraction) -> Follow:
        closing, settings = self._stage.closing, self._stage.settings
        if not self._acts(moment).staged:
            absence = (
                f"It replaces the carousel once the scroll is past {settings.scroll.hold[0]:g}, and this cut starts"
                f' at {moment.scroll:.3g}. Start the cut later, or name "work {settings.closing.work}".'
            )
            work = self._work(settings.closing.work - 1, moment, time)
            return lambda moment, time: work(moment, time)._replace(absence=absence)
        posed = self._measured(closing.member.piece, closing.member.screen)
        return lambda moment, _: posed(closing.pose(self._acts(moment).reveal, moment.scene.closing_hover))

    def _in_wall(self, piece: Piece, screen: Screen | None, *_: object) -> Follow:
        posed, sets = self._measured(piece, screen), self._stage.room.sets

        def follow(moment: Moment, time: Fraction) -> Subject:
            raised = self._stage.wall.poses(moment.scene.steps, float(time))
            return posed(next((pose for index, pose in raised.items() if sets[index] is piece), piece.matrix))

        return follow

    def _figure(self, moment: Moment, _: Fraction) -> Follow:
        subject = self._measured(self._stage.room.figure, None)(self._figure_pose(self._acts(moment).staged > 0))
        return lambda *_: subject

    def _figure_pose(self, staged: bool) -> Array:
        """Returns the figure's root matrix. In the closing shot the page sinks it into the floor, to frame its head."""
        in_room, pose = self._stage.room.figure.matrix, self._stage.closing.figure.copy()
        if "figure" not in self._stage.settings.closing.model_fields_set:
            pose[1, 3] = in_room[1, 3]
        return pose if staged else in_room

    def _measure(self, piece: Piece, screen: Screen | None) -> Callable[[Array], Subject]:
        """Measures a piece at rest, and returns a function from its root's matrix to the subject in that pose."""
        room, world = self._stage.room, self._stage.room.model.world(0.0)
        # With no figure, the camera looks at the place where one would stand.
        empty = np.add(FEET, [(0, 0, 0), (0, HEIGHT, 0)])
        body = np.concatenate([part.vertices(world, 0.0) for part in piece.parts] or [empty])
        if screen is None:
            across, height, deep = np.ptp(body, axis=0).tolist()
            front, normal, width = body, np.array([0.0, 0, 1]), max(across, deep)
        else:
            geometry, matrix = screen.part.surface.geometry, room.rest[screen.part.node]
            front, normal = transform(matrix, geometry.positions), outward(geometry, matrix)
            height = float(np.ptp(front[:, 1]))
            width = height * front_view(geometry, matrix).aspect
        inverse, centre = np.linalg.inv(piece.matrix), box_around(front).mean(axis=0)
        box = box_around(transform(inverse, body))

        @cache
        def hull() -> Array:
            from scipy.spatial import ConvexHull  # It is slow to import.

            # Joggling lets a flat piece have a hull. That takes four points, which an empty one lacks.
            return body[ConvexHull(body, qhull_options="QJ").vertices] if len(body) > 3 else body

        def posed(pose: Array) -> Subject:
            moved = pose @ inverse
            x, y, z = transform(moved, centre[None])[0].tolist()
            facing, scale = moved[:3, :3] @ normal, float(np.cbrt(abs(np.linalg.det(moved))))

            def contains(point: Vec3) -> bool:
                local = transform(np.linalg.inv(pose), np.array([point]))[0]
                return bool(((box[0] < local) & (local < box[1])).all())

            yaw, size = math.atan2(facing[0], facing[2]), (scale * width, scale * height)
            lean = math.atan2(-moved[:3, 1] @ (math.cos(yaw), 0, -math.sin(yaw)), moved[1, 1])
            tilt = math.degrees(math.atan2(facing[1], math.hypot(facing[0], facing[2]))), math.degrees(lean)
            return Subject((x, y, z), yaw, size, contains, lambda: transform(moved, hull()), tilt)

        return posed


def _depth(ray: Ray, subject: Subject) -> float:
    """Returns how far along the ray it enters the subject, or infinity."""
    towards, reach = np.subtract(subject.centre, ray.origin), 1.5 * math.hypot(*subject.size)
    along = float(towards @ ray.direction)
    if np.linalg.norm(towards - along * ray.direction) > reach:
        return math.inf
    depths = (depth for depth in np.linspace(along - reach, along + reach, 2 * PICK_STEPS).tolist() if depth > 0)
    return next((depth for depth in depths if subject.contains(tuple(ray.origin + depth * ray.direction))), math.inf)
