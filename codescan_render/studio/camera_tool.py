"""The second camera under the mouse: previews a key, picks what was clicked, and converts keys for the script."""

import math
from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from codescan_render.core.errors import BadInput
from codescan_render.core.maths import clamp
from codescan_render.core.schema import Table
from codescan_render.core.units import Point
from codescan_render.protocol.editing import Animation, Subject, Viewpoint
from codescan_render.protocol.film import AnyFrame, Moment
from codescan_render.script import second_camera
from codescan_render.script.keys import Key, KeyClock, is_plain
from codescan_render.script.second_camera import FURTHEST, NARROWEST, WIDEST, CameraTable, SecondCamera
from codescan_render.script.trimming import Trim
from codescan_render.studio.notation import seconds
from codescan_render.studio.tracks import key_times
from codescan_render.studio.version import Version
from codescan_render.timeline.edit_list import Slot

FAR = 1000
"""An orbit's distance that is outside any target."""


class CameraKey(Table):
    """One key of the second camera: its target, and its orbit as degrees around, degrees above and distance."""

    look_at: str | second_camera.Point
    orbit: second_camera.Orbit


class CameraTool:
    """Works on the second camera of the cut that is on screen at one frame of the film."""

    def __init__(self, version: Version, frame: int) -> None:
        project, programme, time = version.project, version.project.programme, frame / version.project.fps
        index = programme.edit.index_at(time)
        self._version, self._cut, self._slot = version, programme.cuts[index], programme.edit.slots[index]
        if programme.placed:
            self._clock = programme.placed[index].clock
        else:
            # A key makes the shot a cut, whose targets are those that are there as it starts.
            shots = map(project.frames_of, project.shots.values())
            shot = next((frames for frames in shots if frame in frames), range(version.frames))
            start, end = shot.start / project.fps, shot.stop / project.fps
            self._cut, self._slot = replace(self._cut, trim=Trim(start, end - start)), Slot(start, end, start)
            self._clock = KeyClock(end - start, version.output)
        self._elapsed = time - self._slot.origin
        subjects = self._cut.source.production.subjects()
        if subjects is None or not self._cut.shows_visit:
            raise BadInput("A card or a clip has no camera." if subjects else "This film has no second camera.")
        self._subjects = subjects
        self._lens = {} if self._cut.camera else self._own_lens()
        lens: dict[str, Any] = {name: (Key(value=value),) for name, value in self._lens.items()}
        self._table = self._cut.camera.table if self._cut.camera else CameraTable.model_construct(look_at=(), **lens)
        self._leading = max(("orbit", "position", "look_at"), key=lambda name: len(getattr(self._table, name) or ()))
        """The camera's longest list of keys, whose times are those of the keys that the page shows."""
        self._keys: Sequence[Key[Any]] = getattr(self._table, self._leading) or ()

    def frame(self, aim: CameraKey | None) -> AnyFrame:
        """Describes the frame as seen from `aim`, or with None, from the cut's own camera."""
        cut = replace(self._cut, camera=self._camera(aim.look_at, aim.orbit)) if aim else self._cut
        return cut.describe(self._elapsed, self._moment(self._elapsed), overlay=False)

    def keys(self) -> list[CameraKey]:
        """Returns the cut's keys. With no second camera, the one key is the film's own view."""
        if not self._keys:
            view = self._subjects.viewpoint(self.frame(None).scene)
            # The point is rounded to about a thousandth of its distance, whatever the film's units are.
            target: Any = tuple((np.round(view.look_at, 3 - round(math.log10(view.focus))) + 0).tolist())
            return [CameraKey(look_at=target, orbit=self._orbit(target, view.position, self._elapsed))]
        table, camera, keys = self._table, self._resolved_camera(self._table), []
        for key, elapsed in zip(self._keys, self._key_times(self._keys), strict=True):
            target = table.look_at[int(camera.look_weights(elapsed).argmax())].value
            as_written = self._leading == "orbit" and (table.within or len({key.value for key in table.look_at}) == 1)
            orbit = key.value if as_written else self._orbit(target, self._view(camera, elapsed).position, elapsed)
            keys.append(CameraKey(look_at=target, orbit=orbit))
        return keys

    def key_frames(self) -> list[int]:
        """Returns the frame of the film at which each key is reached, or the nearest that the cut plays."""
        fps, (start, end, origin) = self._version.project.fps, self._slot
        return [
            min(round(max(origin + at, start) * fps), math.ceil(end * fps) - 1) for at in self._key_times(self._keys)
        ]

    def looking_at(self, aim: CameraKey | None, point: Point) -> CameraKey:
        """Returns a key at the same position that looks at the subject under `point`, in shares of the picture."""
        subjects, scene, trim = self._subjects, self.frame(aim).scene, self._cut.trim
        opening, now = (subjects.animated(self._moment(at), self._animation(at)) for at in (Fraction(0), self._elapsed))

        def locate(name: str) -> Subject:
            return subjects.follow(name, opening, trim.start)(now, trim.at(self._elapsed))

        if (name := subjects.seen_at(scene, point, locate)) is None:
            raise BadInput("There is nothing there that the camera can follow.")
        return CameraKey(look_at=name, orbit=self._orbit(name, subjects.viewpoint(scene).position, self._elapsed))

    def choices_at(self, aim: CameraKey | None, point: Point) -> Mapping[str, str]:
        """Returns the model's names for what is under `point`, by the setting that takes each."""
        return self._subjects.choices_at(self.frame(aim).scene, point)

    def as_table(self, keys: list[CameraKey], written: dict[str, Any], spellings: dict[Any, Any]) -> dict[str, Any]:
        """Returns what a script's camera table needs to pass through these keys: `look_at`, `orbit` and any new lens.

        `written` is that table now. If its keys have times they keep them, and a new key is put at this frame.
        `spellings` says how to write a target.
        """
        timings: list[dict[str, Any]] = [{} for _ in keys]
        if not is_plain(self._keys) and isinstance(written.get(self._leading), list):
            timings = [key if isinstance(key, dict) else {} for key in written[self._leading]]
            times = self._key_times(self._keys)
            if len(keys) < len(times):
                del timings[min(range(len(times)), key=lambda index: abs(times[index] - self._elapsed))]
            elif len(keys) > len(times):
                place = bisect(times, self._elapsed)
                timings.insert(place, {"at": seconds(self._elapsed / self._clock.scale, self._version.project.fps)})
                keys.insert(place, keys.pop())
        targets, orbits = [key.look_at for key in keys], [key.orbit for key in keys]
        if len(set(targets)) == 1:
            del targets[1:]
        elif not self._table.within:
            # A script's orbit is measured by the size and the facing of its first target.
            times = self._key_times([Key[Any](**timing | {"value": 0}) for timing in timings])
            for index, (key, elapsed) in enumerate(zip(keys, times, strict=True)):
                view = self._view(self._camera(key.look_at, key.orbit), elapsed)
                around, above, distance = self._orbit(targets[0], view.position, elapsed, view.look_at)
                before = orbits[max(index - 1, 0)][0]
                orbits[index] = round(before + math.remainder(around - before, 360), 1), above, distance
        targets = [spellings.get(target, target) for target in targets]
        return {"look_at": _written(targets, timings), "orbit": _written(orbits, timings)} | self._lens

    def _own_lens(self) -> dict[str, float]:
        """Returns the `fov` with which a first key sees what the film's own camera does, unless that is the default."""
        fov = self._subjects.viewpoint(self.frame(None).scene).fov
        return {} if math.isclose(fov, self._subjects.fov) else {"fov": round(clamp(fov, NARROWEST, WIDEST), 1)}

    def _animation(self, elapsed: Fraction) -> Animation | None:
        return self._cut.animation.at(elapsed) if self._cut.animation else None

    def _key_times(self, keys: Sequence[Key[Any]]) -> list[Fraction]:
        """Returns the seconds into the cut at which each key is reached. A lone key holds, so it is at this frame."""
        return key_times(keys, self._clock) if keys[1:] else [self._elapsed]

    def _moment(self, elapsed: Fraction) -> Moment:
        time = self._cut.trim.at(elapsed)
        return self._cut.source.playback.moments([time])[time]

    def _camera(self, target: Any, orbit: Any, **more: Any) -> SecondCamera:
        """Returns the cut's camera with one other target and orbit, and any `more` changes to its table."""
        changes: dict[str, Any] = {"look_at": (Key(value=target),), "orbit": (Key(value=orbit),), "position": None}
        return self._resolved_camera(self._table.model_copy(update=changes | more))

    def _resolved_camera(self, table: CameraTable) -> SecondCamera:
        """Returns a camera whose targets are resolved at the start of the cut."""
        aspect = self._version.project.viewport.aspect
        camera = SecondCamera(table, self._clock, self._subjects, aspect, "The second camera", self._animation)
        camera.begin(self._moment(Fraction(0)), self._cut.trim.start)
        return camera

    def _view(self, camera: SecondCamera, elapsed: Fraction) -> Viewpoint:
        return camera.at(elapsed, self._moment(elapsed), self._cut.trim.at(elapsed))

    def _orbit(self, target: Any, position: Any, elapsed: Fraction, about: Any = None) -> tuple[float, float, float]:
        """Returns the orbit that puts the camera at `position`, by comparing it with one that is straight ahead.

        It is in the measure of `target`, and goes round that unless it goes `about` another point.
        """
        ahead = self._view(self._camera(target, (0, 0, FAR)), elapsed)
        centre = about or self._view(self._camera(target, (0, 0, FAR), within=None), elapsed).look_at
        (x, y, z), (front_x, _, front_z) = np.subtract([position, ahead.position], [centre, ahead.look_at]).tolist()
        around = math.remainder(math.degrees(math.atan2(x, z) - math.atan2(front_x, front_z)), 360)
        above = min(max(math.degrees(math.atan2(y, math.hypot(x, z))), -89), 89)
        distance = FAR * math.hypot(x, y, z) / math.hypot(front_x, front_z)
        return round(around, 1), round(above, 1), clamp(float(f"{distance:.4g}"), 1 / FURTHEST, FURTHEST)


def _written(values: list[Any], timings: list[dict[str, Any]]) -> Any:
    """Returns a lone value, or a list of keys that have those times and eases, as a script writes it."""
    plain = [list(value) if isinstance(value, tuple) else value for value in values]
    if len(plain) == 1:
        return plain[0]
    return [timing | {"value": value} if timing else value for value, timing in zip(plain, timings, strict=True)]
