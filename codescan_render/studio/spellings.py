"""The other ways in which a script may spell a cut's keys. The page knows each key by one path alone."""

from collections.abc import Iterator
from typing import Any

from codescan_render.core.schema import Table, whole_names
from codescan_render.studio.document import value_at

KeyPath = tuple[str, ...]
NAMED_CAMERA = "set", "camera"
"""The path of the name of a model's camera, which a cut may also give as its `camera`."""


def spellings(cut: dict[str, Any], settings: type[Table]) -> dict[KeyPath, KeyPath]:
    """Returns the path at which a cut writes each animated setting and a named camera, by the page's path for it.

    In `animate`, a dotted key may be quoted whole or in part, and a name with dots in it need not be quoted.
    """
    found: dict[KeyPath, KeyPath] = {NAMED_CAMERA: ("camera",)} if isinstance(cut.get("camera"), str) else {}
    for path in _paths(cut.get("animate", {})):
        found["animate", *whole_names(settings, ".".join(path).split("."))] = "animate", *path
    return found


def respelled(cut: dict[str, Any], settings: type[Table]) -> dict[str, Any]:
    """Returns a cut with each value at the page's path for it."""
    found = spellings(cut, settings)
    moved = {written[0] for written in found.values()}
    table = {key: value for key, value in cut.items() if key not in moved}
    for (*holders, key), written in found.items():
        holder = table
        for name in holders:
            holder[name] = dict(holder.get(name, {}))
            holder = holder[name]
        holder[key] = value_at(cut, written)
    return table


def _paths(table: dict[str, Any]) -> Iterator[KeyPath]:
    for key, value in table.items():
        yield from ((key, *path) for path in _paths(value)) if isinstance(value, dict) else [(key,)]
