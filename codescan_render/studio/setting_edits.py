"""The inspector's changes: which table of the script each one goes into, and how it is written there."""

from pathlib import Path
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.core.schema import Table
from codescan_render.script.overrides import Overrides, parse_changes
from codescan_render.script.references import setting_at
from codescan_render.script.tables import SHAPES, Direction, Output
from codescan_render.studio.document import Document, Keys
from codescan_render.studio.project_folder import relative
from codescan_render.studio.version import Version


def script_value(value: Any, folder: Path, *, given_only: bool = False) -> Any:
    """Returns a setting as a script in `folder` would write it. `given_only` leaves out keys that were not set."""
    if isinstance(value, Table):
        names = value.model_fields_set if given_only else type(value).model_fields
        value = {key: getattr(value, name) for key, name in value.field_names().items() if name in names}
    if isinstance(value, dict):
        given = {key: item for key, item in value.items() if item is not None}
        return {key: script_value(item, folder, given_only=given_only) for key, item in given.items()}
    if isinstance(value, tuple):
        return [script_value(item, folder, given_only=given_only) for item in value]
    return relative(value, folder) if isinstance(value, Path) else value


def tables_in_force(version: Version) -> list[list[str]]:
    """Returns the key paths of the tables whose settings hold for this output. A later one wins."""
    shapes = [[shape] for shape, fits in SHAPES.items() if fits(version.project.viewport.aspect)]
    return [[], *shapes, *([["output", version.request.output]] if version.request.output else [])]


class SettingEdits:
    def __init__(self, document: Document, version: Version, folder: Path, *, this_output: bool = False) -> None:
        """With `this_output`, a change holds only for the output that is shown."""
        self._document, self._version, self._folder, self._this_output = document, version, folder, this_output

    def set(self, keys: Keys, value: Any) -> None:
        within = self._table_for(keys)
        for depth in range(1, len(keys)):
            # A bare file or text stands for a table's first key, and has to be spelled out to take a second.
            written, table = self._document.get([*within, *keys[:depth]]), self._resolved(keys[:depth])
            if isinstance(table, Table) and not isinstance(written, dict | None):
                self._document.set([*within, *keys[:depth]], {next(iter(table.field_names())): written})
        self._document.set([*within, *keys], value)

    def reset(self, keys: Keys) -> None:
        self._document.remove([*self._table_for(keys), *keys])

    def append(self, keys: Keys) -> None:
        """Adds a copy of a list's last item."""
        items = self._items(keys)
        if isinstance(self._document.get(place := [*self._table_for(keys), *keys]), list):
            self._document.insert(place, len(items), items[-1])
        else:
            self.set([*keys, str(len(items) + 1)], items[-1])

    def shorten(self, keys: Keys) -> None:
        """Removes a list's last item. The others keep their places, and so the pack's files for those places."""
        items, place = self._items(keys), [*self._table_for(keys), *keys]
        if isinstance(self._document.get(place), list):
            self._document.remove([*place, str(len(items))])
        else:
            self._document.remove(place)
            self._document.set(place, items[:-1])

    def _items(self, keys: Keys) -> list[Any]:
        items = self._resolved(keys)
        if not isinstance(items, tuple) or not items:
            raise BadInput(f"{'.'.join(keys)}: this is not a list with items.")
        return list(script_value(items, self._folder, given_only=True))

    def _resolved(self, keys: Keys) -> Any:
        try:
            return setting_at(self._version.project.settings, keys, "")
        except BadInput:
            return None

    def _table_for(self, keys: Keys) -> list[str]:
        """Returns the key path of the table that decides this setting now, which is empty for the top level."""
        for dotted, _ in parse_changes(self._version.request.set).pairs:
            if all(given.strip() == key for given, key in zip(dotted.split("."), keys, strict=False)):
                raise BadInput(f"{'.'.join(keys)}: --set {dotted} decides this. Start the studio without it.")
        tables, output = tables_in_force(self._version), self._version.request.output
        if output and (self._this_output or keys[0] in Output.field_names().keys() - Direction.field_names().keys()):
            return tables[-1]
        own = Overrides(self._document.get([]), "", self._folder)
        return next((within for within in reversed(tables) if own.gives((*within, *keys))), [])
