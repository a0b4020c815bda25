"""References to a film's settings, which a script writes as `{ setting = "KEY" }`."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.schema import Names, Table, whole_names


class FromSetting(Table):
    """Stands for the value of one of the film's settings."""

    setting: str
    """The setting's dotted key, as `--set` takes it."""


def setting_at(settings: Table, key_path: Sequence[str], where: str) -> Any:
    """Returns the setting at a key path, such as ("works", "2", "name"). List items are counted from 1."""
    value: Any = settings
    for key in whole_names(type(settings), key_path):
        parts = parts_of(value)
        if key not in parts:
            fix = suggest(key, parts) if parts else "The key goes on past a single value."
            raise BadInput(f'{where}: there is no setting "{".".join(key_path)}". {fix}')
        value = parts[key]
    return value


def parts_of(value: object) -> dict[str, Any]:
    """Returns what a table or a list holds, by the keys that `--set` takes."""
    if isinstance(value, Table):
        return {key: getattr(value, name) for key, name in value.field_names().items()}
    if isinstance(value, Names):
        return dict(value)
    return {str(place): item for place, item in enumerate(value, 1)} if isinstance(value, tuple) else {}


def settings_named(value: object) -> Iterator[str]:
    """Yields the key of each setting that a table refers to, at any depth."""
    for key, part in parts_of(value).items():
        yield from [part] if key == "setting" and part else settings_named(part)


def colour_of(given: str | FromSetting, settings: Table, where: str) -> str:
    """Returns a colour as `#rrggbb`, and looks it up if it is a reference."""
    if isinstance(given, str):
        return given
    value = setting_at(settings, given.setting.split("."), where)
    if not (isinstance(value, str) and re.fullmatch("#[0-9a-f]{6}", value)):
        raise BadInput(f'{where}: the setting "{given.setting}" is not a colour.')
    return value
