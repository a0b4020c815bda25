"""Turns values back into what a script writes. Times are exact, so that a frame stays that frame."""

from collections.abc import Mapping
from dataclasses import astuple
from fractions import Fraction
from pathlib import Path
from typing import Any

from codescan_render.core.schema import Table
from codescan_render.script.keys import Key
from codescan_render.script.overrides import kinds_at
from codescan_render.script.tempo import Named, Tempo, WrittenTime
from codescan_render.studio.project_folder import relative

DECIMAL_STEPS = 10_000
"""A number is written as a decimal only if it is a whole number of these parts."""


def script_value(value: Any, folder: Path, *, whole: bool = False) -> Any:
    """Returns a value as a script in `folder` would write it, in its shortest form.

    If it is to be `whole`, a table has all its keys, and not only those that were given.
    """
    match value:
        case Table():
            names = value.field_names()
            given = {key: getattr(value, name) for key, name in names.items()} if whole else value.given()
            table = script_value(given, folder, whole=whole)
            bare = not whole and list(table) == [value.shorthand] and not isinstance(table[value.shorthand], dict)
            return table[value.shorthand] if bare else table
        case dict():
            return {key: script_value(item, folder, whole=whole) for key, item in value.items() if item is not None}
        case WrittenTime(None, bars, beats):
            return (
                " ".join(_counted(count, unit) for count, unit in ((bars, "bar"), (beats, "beat")) if count)
                or "0 beats"
            )
        case WrittenTime(time):
            return seconds(time or Fraction(0))
        case Named(name, offset):
            parts = astuple(offset)
            size = script_value(WrittenTime(*(part and abs(part) for part in parts)), folder)
            return f"{name} {'-' if min(filter(None, parts)) < 0 else '+'} {size}" if any(parts) else name
        case (Key() as only,):
            return script_value(only, folder) if list(only.given()) == ["value"] else [script_value(only, folder)]
        case tuple() | list():
            return [script_value(item, folder, whole=whole) for item in value]
        case Path():
            return relative(value, folder)
        case float() if value.is_integer():
            return int(value)
    return value


def rebased(data: Any, kind: type[Table], origin: Path, folder: Path, keys: tuple[str, ...] = ()) -> Any:
    """Returns unchecked values of a `kind` of table, written in the folder `origin`, with their paths from `folder`."""
    if isinstance(data, dict):
        return {key: rebased(item, kind, origin, folder, (*keys, key)) for key, item in data.items()}
    if isinstance(data, list):
        return [rebased(item, kind, origin, folder, (*keys, "1")) for item in data]
    kinds = *kinds_at(kind, keys), *kinds_at(kind, (*keys, "file"))
    # Where a word or a colour may stand in place of a file, only a name with an ending is one.
    names_file = Path in kinds and (str not in kinds or Path(data).suffix[1:].isalpha())
    return relative(origin / Path(data).expanduser(), folder) if names_file and origin != folder else data


def number(value: Fraction) -> float | str:
    """Returns a number exactly: as a decimal if a short one will do, and otherwise as a fraction."""
    if (value * DECIMAL_STEPS).denominator != 1:
        return str(value)
    return int(value) if value.denominator == 1 else float(value)


def seconds(time: Fraction, fps: Fraction | None = None) -> float | str:
    """Returns a time exactly. A fraction counts the frames at `fps` if it can, as in "10/30 s"."""
    if not isinstance(written := number(time), str):
        return written
    return f"{time * fps}/{fps} s" if fps and fps.denominator == (time * fps).denominator == 1 else f"{written} s"


def beats(time: Fraction, tempo: Tempo) -> str | None:
    """Returns a time in bars or beats, if it is a whole number of them."""
    count = time * Fraction(str(tempo.bpm or 0)) / 60
    if count <= 0 or count.denominator != 1:
        return None
    return _counted(count, "beat") if count % tempo.beats_per_bar else _counted(count / tempo.beats_per_bar, "bar")


def nearest_beat(time: Fraction, tempo: Tempo) -> Fraction:
    """Returns the whole number of beats, in seconds, that is nearest to a time. With no tempo, it returns the time."""
    beat = 60 / Fraction(str(tempo.bpm)) if tempo.bpm else None
    return round(time / beat) * beat if beat else time


def from_name(name: str, time: Fraction, names: Mapping[str, Fraction], fps: Fraction) -> str:
    """Returns a time as one of the `names` with an offset."""
    offset = time - names[name]
    return f"{name} {'-' if offset < 0 else '+'} {seconds(abs(offset), fps)}" if offset else name


def _counted(count: Fraction, unit: str) -> str:
    return f"{count} {unit}{'s' * (count > 1)}"
