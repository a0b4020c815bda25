"""Writes one value into a table of a script, however the script spells that table."""

from typing import Any

from codescan_render.core.schema import Table
from codescan_render.script.overrides import kinds_at
from codescan_render.script.references import parts_of
from codescan_render.studio.document import Document
from codescan_render.studio.toml_text import Keys


def put(document: Document, place: Keys, table: Table, keys: Keys, value: Any) -> None:
    """Writes a value at `keys` inside `place`, whose values are now those of `table`. None takes it out.

    The key replaces any that say the same thing in another way, and no other key changes.
    """
    if value is None:
        document.remove([*place, *keys])
        return
    old = part_at(table, keys)
    if isinstance(old, Table) and old.shorthand and not isinstance(value, dict) and set(old.given()) - {old.shorthand}:
        keys = [*keys, old.shorthand]
    for depth in range(1, len(keys)):
        # A bare file or text stands for one key of a table, and has to be spelled out to take a second.
        written, kinds = document.get([*place, *keys[:depth]]), kinds_at(type(table), keys[:depth])
        if isinstance(written, str) and (key := next(filter(None, (getattr(k, "shorthand", 0) for k in kinds)), None)):
            document.set([*place, *keys[:depth]], {key: written})
    document.set([*place, *keys], value)
    if isinstance(holder := part_at(table, keys[:-1]), Table):
        for key in holder.replaced_by(keys[-1:]):
            document.remove([*place, *keys[:-1], key])


def put_setting(document: Document, place: Keys, settings: Table, keys: Keys, value: Any) -> None:
    """Does as `put` does for settings, among which an empty table says nothing, and so is taken out."""
    put(document, place, settings, keys, value)
    prune(document, place, keys[:-1])


def prune(document: Document, place: Keys, keys: Keys) -> None:
    """Removes each table along `keys` inside `place` that is empty, unless it is an item of a list."""
    for depth in range(len(keys), 0, -1):
        path = [*place, *keys[:depth]]
        if document.get(path) == {} and isinstance(document.get(path[:-1]), dict):
            document.remove(path)


def part_at(value: Any, keys: Keys) -> Any:
    """Returns what tables and lists hold at a key path, or None."""
    for key in keys:
        value = parts_of(value).get(key)
    return value
