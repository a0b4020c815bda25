"""A cut of footage: which file it shows, which frame of that at each instant, and where in the frame."""

import math
from collections.abc import Callable, Collection, Sequence
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

from codescan_render.assets.clips import Clip, open_whole, whole_shares
from codescan_render.assets.fitting import contained_shares
from codescan_render.assets.footage import Footage
from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.schema import Table
from codescan_render.core.units import Point
from codescan_render.geometry.transforms import Array
from codescan_render.protocol.editing import Animation
from codescan_render.protocol.film import AnyFilm, Screening
from codescan_render.render.footage_renderer import FootageScene
from codescan_render.render.sources import CutSource
from codescan_render.script.animation import leaves
from codescan_render.script.clip_table import LEAST_ZOOM, MOST_ZOOM, SCREEN, ClipTable
from codescan_render.script.cuts import CutTable
from codescan_render.script.keys import Key, KeyClock
from codescan_render.script.references import colour_of, setting_at, settings_named
from codescan_render.script.trimming import Trim, played_towards

LEEWAY = Fraction(1, 1000)
"""The most seconds by which a frame's timestamp, or the length of a ramp, is taken to have been rounded up."""


Handover = Callable[["CutClip"], Fraction | None]
"""Returns the position in its file at which a screen's clip would have shown next, or None for any other clip."""


class CutClip:
    """A cut's clip, opened, with the keys that it inherits from its setting."""

    def __init__(self, table: ClipTable, source: CutSource, inputs: Inputs, where: str) -> None:
        """`where` is the cut's place in the script."""
        self.table, self.source, self.where = table, source, f"{where}.clip"
        keys = _keys_of_setting(table.setting, source, f"{self.where}.setting") if table.setting else {}
        keys |= {key: value for key, value in table.given().items() if key in ("file", "in", "out", "fit")}
        if table.background:
            keys["background"] = colour_of(table.background, source.settings, f"{self.where}.background")
        self.footage = Footage.read(keys, self.where)
        try:
            self.clip: Clip = open_whole(self.footage, inputs, source.production.ground)
        except BadInput as error:
            raise BadInput(f"{self.where}: {error}") from None

    def screen(self, source: CutSource) -> Screening | None:
        """Returns how a screen of that source shows the clip's setting, if one does."""
        picture = source.production.pictures().get(self.table.setting or "")
        return picture.screen if picture else None

    def trimmed(self, cut: CutTable, clock: KeyClock, handover: Handover | None, fps: Fraction, where: str) -> Trim:
        """Returns the part of the clip that a cut plays, in seconds from the start of the clip's loop."""
        if self.clip.still and not clock.length:
            raise BadInput(f'{where}: {self.footage.file.name} is a picture, so its cut needs a "length".')
        (first, last), start = self.clip.loop, Fraction(0)
        if not isinstance(phase := self.table.phase[0], str):
            start = clock.tempo.length(phase, f"{self.where}.phase") % (last - first)
        elif handover and "start" not in self.table.model_fields_set and (position := handover(self)) is not None:
            start = (position - first) % (last - first)
        trim = played_towards(cut, start, last - first, clock, where)
        if start and not clock.length and trim.length < 1 / fps:  # The screen had all but finished its loop.
            return played_towards(cut, start, 2 * (last - first), clock, where)
        return trim


class FootagePlayer:
    """Describes the frames of a footage cut."""

    def __init__(
        self, opened: CutClip, trim: Trim, clock: KeyClock, effects: Collection[str], fovs: Sequence[float | None]
    ) -> None:
        """`effects` are the keys of the look that the cut asks for.

        `fovs` are the fields of view with which the visit was left and will be taken up, or None for the page's own.
        """
        table, where, aspect = opened.table, opened.where, opened.source.size.aspect
        self._table, self._clip, self._trim, self._effects = table, opened.clip, trim, effects
        self._production, screen = opened.source.production, opened.screen(opened.source)
        first, last = self._clip.loop
        self._loops = bool(screen) or trim.travel(trim.length - LEEWAY) > last - first

        whole = np.array(contained_shares(self._clip.aspect, aspect))
        covering = whole / max(whole.min(), 1 - table.crop)
        self._fitted = np.array(whole_shares(opened.footage, self._clip, aspect) or covering)
        """The picture's width and height at a zoom of 1, in shares of the frame's."""
        zooms, self._screen_centre = list[float](), (0.5, 0.5)
        for index, key in enumerate(table.zoom):
            if not isinstance(key.value, str):
                zooms.append(key.value)
            elif screen:
                self._screen_centre, window = screen.window(fovs[index > 0])
                zooms.append(_zoom_for(window, self._fitted))
            else:
                raise BadInput(f'{where}.zoom: "{SCREEN}" needs a clip that is on one, named by its "setting".')
        centres = table.centre if "centre" in table.model_fields_set else [Key(value=opened.footage.centre)]
        self._zoom = clock.curve(table.zoom, f"{where}.zoom", zooms, limits=(LEAST_ZOOM, MOST_ZOOM))
        self._on_screen = clock.curve(table.zoom, f"{where}.zoom", [key.value == SCREEN for key in table.zoom])
        self._centre = clock.curve(centres, f"{where}.centre", limits=(0, 1))
        moves = any(len({key.value for key in keys}) > 1 for keys in (table.zoom, centres))
        self._tallest = float(max(zooms) * self._fitted[1]) if moves else None

    def describe(self, elapsed: Fraction, animation: Animation | None) -> FootageScene:
        size = self._fitted * self._zoom(elapsed)
        centre, on_screen = _kept_inside(self._centre(elapsed), size), self._on_screen(elapsed)
        centre = _kept_inside(centre + (self._screen_centre - centre) * on_screen, size)
        aligned = np.subtract(self._table.align, 0.5) * np.maximum(1 - size, 0) * (1 - on_screen)
        (left, top), (width, height) = (0.5 - centre * size + aligned).tolist(), size.tolist()
        look = self._production.footage_look(self._effects, animation) if self._effects else None
        place, time = (left, top, width, height), elapsed if look else Fraction(0)
        frame = self._frame_at(elapsed)
        return FootageScene(self._clip, frame, place, self._tallest, self._table.blur_fill, look, time)

    def _frame_at(self, elapsed: Fraction) -> int:
        """Under a dissolve, a clip that does not loop runs on into the rest of its file, and holds at its ends."""
        clip, time = self._clip, self._trim.start + self._trim.travel(elapsed)
        if not clip.timing:
            return 0
        position = clip.position_at(time) if self._loops else max(clip.loop[0] + time, Fraction(0))
        return clip.timing.index_at(position + (0 if clip.timing.period else min(clip.timing.unit / 2, LEEWAY)))


def effects_asked(cut: CutTable, film: AnyFilm, where: str) -> list[str]:
    """Returns the keys by which a footage cut asks for effects. Refuses a key that could change nothing in it."""
    for name in cut.effects:
        if name not in film.effects:
            raise BadInput(f'{where}.effects: there is no effect "{name}". {suggest(name, film.effects)}')
    asked, named = list(cut.effects), [*settings_named(cut.clip), *settings_named(cut.title)]
    if cut.title or (cut.clip and isinstance(cut.clip.background, Table)):
        named += film.branding
    for table, read in ("set", named), ("animate", []):
        for key_path, _ in leaves(getattr(cut, table)):
            key = ".".join(key_path)
            if key_path[0] in film.effects:
                asked.append(key)
            elif not any(f"{key}.".startswith(f"{other}.") or other.startswith(f"{key}.") for other in read):
                cause = f"this would change nothing in a cut of footage, whose effects are {', '.join(film.effects)}"
                raise BadInput(f"{where}.{table}.{key}: {cause}.")
    return asked


def _keys_of_setting(key: str, source: CutSource, where: str) -> dict[str, Any]:
    """Returns the keys of `Footage` that a setting gives."""
    pictures = source.production.pictures()
    value = pictures[key].value if key in pictures else setting_at(source.settings, key.split("."), where)
    if value is None:
        raise BadInput(f'{where}: the setting "{key}" is not set, and the film has no picture in its place.')
    keys = value.given() if isinstance(value, Table) else {"file": value}
    if not isinstance(keys.get("file"), Path):
        raise BadInput(f'{where}: the setting "{key}" is not a clip or a picture.')
    return {name: part for name, part in keys.items() if name in Footage.field_names()}


def _zoom_for(window: Point, fitted: Array) -> float:
    """Returns the zoom at which the frame shows these shares of the picture's width and height."""
    zooms = 1 / (window * fitted)
    # The two differ if a screen stretches its picture. Their mean must then leave no bars where the screen has none.
    return float(max(math.sqrt(zooms.prod()), *np.minimum(zooms, 1 / fitted)))


def _kept_inside(centre: Array, size: Array) -> Array:
    """Returns the nearest centre at which the frame stays within a picture of `size`, or has equal bars."""
    margin = np.minimum(0.5 / size, 0.5)
    return np.asarray(np.clip(centre, margin, 1 - margin))
