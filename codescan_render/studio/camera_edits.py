"""The second camera under the mouse: previews a key, picks what was clicked, and converts keys for the script."""

import math
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from codescan_render.core.errors import BadInput
from codescan_render.core.schema import Table
from codescan_render.core.units import Point
from codescan_render.geometry.camera import Ray
from codescan_render.protocol.editing import Subject, Viewpoint
from codescan_render.protocol.film import AnyFrame, Moment
from codescan_render.script import cuts
from codescan_render.script.easing import eased
from codescan_render.script.second_camera import SecondCamera
from codescan_render.studio.version import Version

FAR = 1000
"""An orbit's distance that is outside any target."""
PICK_STEPS = 24
"""A picking ray is marched in this many steps for each radius of a subject's bounding sphere."""


class CameraKey(Table):
    """One key of the second camera: its target, and its orbit as degrees around, degrees above and distance."""

    look_at: str | cuts.Point
    orbit: cuts.Orbit


class CameraEdits:
    """Works on the second camera of the cut that is on screen at one frame of the film."""

    def __init__(self, version: Version, frame: int) -> None:
        edit = version.project.programme.edit
        self.index = max(index for index, (start, _) in enumerate(edit.spans) if start <= frame / version.project.fps)
        self._version, self._start = version, edit.spans[self.index][0]
        self._cut, self._elapsed = version.project.programme.cuts[self.index], frame / version.project.fps - self._start
        subjects = self._cut.source.production.subjects()
        if subjects is None or self._cut.card:
            raise BadInput("A card has no camera." if subjects else "This film has no second camera.")
        self._subjects = subjects
        self._table: cuts.CameraTable | None = self._cut.camera.table if self._cut.camera else None

    def frame(self, aim: CameraKey | None) -> AnyFrame:
        """Describes the frame as seen from `aim`, or with None, from the cut's own camera."""
        cut = replace(self._cut, camera=self._camera([aim.look_at], [aim.orbit]), page=False) if aim else self._cut
        return cut.describe(self._elapsed, self._moment(self._elapsed), overlay=False)

    def keys(self) -> list[CameraKey]:
        """Returns the cut's keys. With no second camera, the one key is the page's own view."""
        if not (table := self._table):
            scene: Any = self.frame(None).scene
            origin, ahead = scene.camera.ray((0.5, 0.5))
            return [self._key_at(origin, tuple(np.round(origin + scene.focus * ahead, 2).tolist()))]
        count = max(len(table.look_at), len(table.orbit or table.position or ()))
        if table.orbit and len(set(table.look_at)) == 1 and len(table.orbit) == count:
            return [CameraKey(look_at=table.look_at[0], orbit=orbit) for orbit in table.orbit]
        camera, keys = self._resolved_camera(table), []
        for share, elapsed in self._key_times(count):
            target = table.look_at[round(share * (len(table.look_at) - 1))]
            position = self._view(camera, share, elapsed).position
            keys.append(CameraKey(look_at=target, orbit=self._orbit([target], position, share, elapsed)))
        return keys

    def key_frames(self, count: int) -> list[int]:
        """Returns the frame of the film at which each of `count` keys is reached."""
        fps, end = self._version.project.fps, self._version.project.programme.edit.spans[self.index][1]
        return [min(round((self._start + at) * fps), math.ceil(end * fps) - 1) for _, at in self._key_times(count)]

    def looking_at(self, aim: CameraKey | None, point: Point) -> CameraKey:
        """Returns a key at the same position that looks at the subject under `point`, in shares of the picture."""
        scene: Any = self.frame(aim).scene
        ray: Ray = scene.camera.ray(point)
        moment, time = self._moment(self._elapsed), self._cut.trim.at(self._elapsed)
        opening = self._moment(Fraction(0)), self._cut.trim.start
        found = {name: self._subjects.follow(name, *opening)(moment, time) for name in self._subjects.names}
        depths = {name: _depth(ray, subject) for name, subject in found.items()}
        nearest = min(depths, key=depths.__getitem__)
        if depths[nearest] == math.inf:
            raise BadInput("There is nothing there that the camera can follow.")
        return self._key_at(scene.camera.position, nearest)

    def as_table(self, keys: list[CameraKey]) -> dict[str, Any]:
        """Returns the `look_at` and the `orbit` that a script's camera table needs to pass through these keys."""
        targets, orbits = [key.look_at for key in keys], [key.orbit for key in keys]
        if len(set(targets)) == 1:
            del targets[1:]
        else:
            # A script's orbit is measured by the size and the facing of its first target.
            for index, (key, (share, elapsed)) in enumerate(zip(keys, self._key_times(len(keys)), strict=True)):
                position = self._view(self._camera([key.look_at], [key.orbit]), share, elapsed).position
                around, above, distance = self._orbit(targets, position, share, elapsed)
                before = orbits[max(index - 1, 0)][0]
                orbits[index] = round(before + math.remainder(around - before, 360), 1), above, distance
        columns = [[list(key) if isinstance(key, tuple) else key for key in keys] for keys in (targets, orbits)]
        return {name: keys if keys[1:] else keys[0] for name, keys in zip(("look_at", "orbit"), columns, strict=True)}

    def _key_at(self, position: Any, target: Any) -> CameraKey:
        share = self._cut.share(self._elapsed)
        return CameraKey(look_at=target, orbit=self._orbit([target], position, share, self._elapsed))

    def _key_times(self, count: int) -> list[tuple[float, Fraction]]:
        """Returns each key's share of the path, and the seconds into the cut at which the ease reaches it."""
        if count == 1:
            return [(self._cut.share(self._elapsed), self._elapsed)]
        grid = np.linspace(0, 1, 241)
        shares, along = np.linspace(0, 1, count).tolist(), [eased(at, *self._cut.slopes) for at in grid]
        return [(share, self._cut.trim.length * Fraction(np.interp(share, along, grid))) for share in shares]

    def _moment(self, elapsed: Fraction) -> Moment:
        time = self._cut.trim.at(elapsed)
        return self._cut.source.playback.moments([time])[time]

    def _camera(self, targets: list[Any], orbits: list[Any]) -> SecondCamera:
        """Returns the cut's camera with other targets and orbits."""
        changes = {"look_at": tuple(targets), "orbit": tuple(orbits), "position": None}
        table = self._table or cuts.CameraTable.model_construct(look_at=())
        return self._resolved_camera(table.model_copy(update=changes))

    def _resolved_camera(self, table: cuts.CameraTable) -> SecondCamera:
        """Returns a camera whose targets are resolved at the start of the cut."""
        camera = SecondCamera(table, self._subjects, self._version.project.viewport.aspect, "The second camera")
        camera.begin(self._moment(Fraction(0)), self._cut.trim.start)
        return camera

    def _view(self, camera: SecondCamera, share: float, elapsed: Fraction) -> Viewpoint:
        return camera.at(share, self._moment(elapsed), self._cut.trim.at(elapsed))

    def _orbit(self, targets: list[Any], position: Any, share: float, elapsed: Fraction) -> tuple[float, float, float]:
        """Returns the orbit that puts the camera at `position`, by comparing it with one that is straight ahead."""
        ahead = self._view(self._camera(targets, [(0, 0, FAR)]), share, elapsed)
        (x, y, z), (front_x, _, front_z) = np.subtract([position, ahead.position], ahead.look_at).tolist()
        around = math.remainder(math.degrees(math.atan2(x, z) - math.atan2(front_x, front_z)), 360)
        above = min(max(math.degrees(math.atan2(y, math.hypot(x, z))), -89), 89)
        distance = FAR * math.hypot(x, y, z) / math.hypot(front_x, front_z)
        return round(around, 1), round(above, 1), min(max(round(distance, 3), 0.001), FAR)


def _depth(ray: Ray, subject: Subject) -> float:
    """Returns how far along the ray it enters the subject, or infinity."""
    towards, reach = np.subtract(subject.centre, ray.origin), 1.5 * math.hypot(*subject.size)
    along = float(towards @ ray.direction)
    if np.linalg.norm(towards - along * ray.direction) > reach:
        return math.inf
    depths = (depth for depth in np.linspace(along - reach, along + reach, 2 * PICK_STEPS).tolist() if depth > 0)
    return next((depth for depth in depths if subject.contains(tuple(ray.origin + depth * ray.direction))), math.inf)
