"""A Python function that directs a film. It runs where frames are described, so only its results go any further."""

from collections.abc import Callable, Collection, Mapping
from fractions import Fraction
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from codescan_render.core.errors import BadInput
from codescan_render.core.schema import whole_names
from codescan_render.protocol.editing import Animation
from codescan_render.protocol.film import Moment
from codescan_render.render.sources import CutSource
from codescan_render.script.animation import LookAnimation, leaves, nested, numbers_of
from codescan_render.script.keys import KeyClock
from codescan_render.script.references import setting_at
from codescan_render.script.second_camera import CameraTable, SecondCamera
from codescan_render.script.tempo import Tempo

Direct = Callable[[float], Mapping[str, Any] | None]
"""Takes the seconds into the film, and returns the values that hold then, as a cut would give them."""
CAMERA = "camera"


class _Values(NamedTuple):
    animation: Animation | None
    camera: CameraTable | None
    where: str


class Director:
    """Lays a function's values over those of one cut."""

    def __init__(
        self, direct: Direct, look: Collection[str], source: CutSource, origin: Fraction, own: LookAnimation | None
    ) -> None:
        """`look` names the tables that may change. The cut starts at the film's time `origin`, and has `own` keys."""
        self._direct, self._look, self._source, self._origin, self._own = direct, look, source, origin, own
        self._values = lru_cache(maxsize=1)(self._ask)

    def at(self, elapsed: Fraction) -> Animation | None:
        """Returns the settings at some seconds into the cut."""
        return self._values(elapsed).animation

    def camera(self, elapsed: Fraction, moment: Moment, time: Fraction) -> SecondCamera | None:
        """Returns the camera that the function gives then, if it gives one."""
        animation, table, where = self._values(elapsed)
        if table is None:
            return None
        production, still = self._source.production, KeyClock(Fraction(1), Tempo())
        subjects, aspect = production.subjects(), production.viewport.aspect
        camera = SecondCamera(table, still, subjects, aspect, f"{where}, {CAMERA}", lambda _: animation)
        camera.begin(moment, time)
        return camera

    def _ask(self, elapsed: Fraction) -> _Values:
        seconds = float(self._origin + elapsed)
        where, given = f"direct({seconds:g})", self._direct(seconds)
        if not isinstance(given, Mapping | None):
            raise BadInput(f"{where}: should return a dictionary of values, or None, not {given!r:.60}.")
        animation, camera = self._own.at(elapsed) if self._own else None, dict[str, Any]()
        settings, keys = animation or (self._source.settings, ())
        for parts, value in leaves(_plain(given or {})):
            path = whole_names(type(settings), parts)
            if path[0] == CAMERA and path[1:]:
                camera |= nested(path[1:], value)
            elif path[0] in (*self._look, CAMERA):
                settings, keys = settings.changed(nested(path, value), where, Path()), (*keys, ".".join(path))
                if path[0] != CAMERA:  # As in a cut, only what can be animated may change.
                    numbers_of(setting_at(settings, path, where), f"{where}, {keys[-1]}")
            else:
                raise BadInput(
                    f'{where}: "{path[0]}" cannot change in time. Choose from: {CAMERA}, {", ".join(self._look)}.'
                )
        table = CameraTable.read(camera, where, within=(CAMERA,)) if camera else None
        return _Values(Animation(settings, tuple(sorted(set(keys)))) if keys else None, table, where)


def _plain(value: Any) -> Any:
    """Returns a value with numpy's numbers and arrays, tuples and any mapping as a script would have them."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return [_plain(item) for item in value] if isinstance(value, tuple | list) else value
