"""Overrides of a script's values, from a file, `--set` or a batch's row, each with the place where it was written."""

import datetime
import re
import tomllib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, NamedTuple, TypeVar, Union, get_args, get_origin

from codescan_render.core.errors import BadInput, BadSetting
from codescan_render.core.schema import Steps, Table, place_in, whole_names
from codescan_render.script.keys import Key
from codescan_render.script.tables import Notation
from codescan_render.script.tempo import WrittenTime

T = TypeVar("T", bound=Table)
_DECIMAL_COMMA = re.compile(r"(?<![0-9,.])(0(?=,)|[0-9]+(?=,(?![0-9]{3}\b))),(?=[0-9]+(?![0-9,.]))")
"""Matches a decimal comma. One before three digits may separate thousands, so it matches only after a lone 0."""


class Overrides(NamedTuple):
    """Some values, nested as a script gives them and not yet checked."""

    data: dict[str, Any]
    source: str
    """The name that messages give to the place where they were written."""
    folder: Path
    """The folder that their paths are relative to."""
    within: Steps = ()
    """The keys that lead to `data` in the source, such as a shape's name, or "output" and a name."""

    def laid_over(self, table: T) -> T:
        return table.changed(*self)

    def gives(self, steps: Steps) -> bool:
        """Whether these overrides give the value at the key path `steps`, itself or within a whole list."""
        value: Any = self.data
        for step in steps:
            if not isinstance(value, dict):
                break
            if (key := step if isinstance(step, str) else str(step + 1)) not in value:
                return False
            value = value[key]
        return True


def gives_whole(data: Any, keys: Sequence[str]) -> bool:
    """Whether `data` has a value or a whole list at `keys`, and not a change to some part of one."""
    for key in keys:
        data = data.get(key, {}) if isinstance(data, dict) else {}
    return not isinstance(data, dict)


class Changes(NamedTuple):
    """Changes written as `--set` takes them: each is a dotted key and its value as text."""

    pairs: Sequence[tuple[str, str]]
    source: str = "--set"
    folder: Path = Path()
    literal: bool = False
    """Whether quotation marks are part of a text, as in a spreadsheet's cell."""

    def overrides(self, root: Callable[[Sequence[str]], tuple[type[Table], Sequence[str]]]) -> list[Overrides]:
        """Parses the changes into nested tables. `root` maps a key path to its table's type and the path within it."""
        tables: list[dict[str, Any]] = []
        for dotted, text in self.pairs:
            keys = keys_of(dotted)
            if not all(keys):
                raise BadInput(f'{self.source}: "{dotted}" is not a key. Write one such as grain.intensity.')
            kind, within = root(keys)
            if within:
                keys = [*keys[: -len(within)], *(within := whole_names(kind, within))]
            value = _value(text, keys[-1], kinds_at(kind, within), self.literal)
            # Changes share a table where they can, so that a new item's keys may come in any order.
            if not tables or not _put(tables[-1], keys, value):
                tables.append({})
                _put(tables[-1], keys, value)
        return [Overrides(data, self.source, self.folder) for data in tables]


def keys_of(dotted: str) -> list[str]:
    return [key.strip() for key in dotted.split(".")]


def parse_changes(changes: Sequence[str]) -> Changes:
    """Reads the `KEY=VALUE` words of `--set`."""
    for change in changes:
        if "=" not in change:
            raise BadInput(f'--set "{change}": write KEY=VALUE, such as --set grain.intensity=0.1.')
    return Changes([(key, text) for key, _, text in (change.partition("=") for change in changes)])


@contextmanager
def locating_errors(layers: Sequence[Overrides]) -> Iterator[None]:
    """Adds a location to an error about a setting or a file: that of the last of `layers` which gave it."""
    try:
        yield
    except BadSetting as error:
        for layer in reversed(layers):
            for steps in tuple(error.key.split(".")), tuple(error.key.split(".", 1)):  # A name may have dots in it.
                if layer.gives(steps):
                    raise BadInput(f"{place_in(layer.source, layer.within + steps)}: {error.cause}") from None
        raise
    except BadInput as error:
        for layer in reversed(layers):
            for key_path, text in _texts(layer.data, layer.within):
                path = layer.folder / text
                if text and str(error).startswith(f"{path.absolute()}:") and str(path) != layer.source:
                    raise BadInput(f"{error} It is named by {place_in(layer.source, key_path)}.") from None
        raise


def _texts(value: Any, steps: Steps) -> Iterator[tuple[Steps, str]]:
    if isinstance(value, str):
        yield steps, value
    elif isinstance(value, dict | list):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _texts(item, (*steps, step))


def _put(table: dict[str, Any], keys: Sequence[str], value: Any) -> bool:
    """Adds a value to nested tables at a key path. Returns False if another value is already on that path."""
    for key in keys[:-1]:
        if not isinstance(table := table.setdefault(key, {}), dict):
            return False
    return table.setdefault(keys[-1], value) is value


def _value(text: str, key: str, kinds: Sequence[Any], literal: bool) -> Any:
    """Returns `text` read as TOML, unless it is not TOML or the setting, whose types are `kinds`, takes only text."""
    scalars = {kind for kind in _items(kinds) if not (isinstance(kind, type) and issubclass(kind, Table))}
    textual = bool(scalars) and scalars <= {str, Path, Notation}
    if scalars & {float, WrittenTime, Notation} and not re.search(r"[][{}]", text):
        text = _DECIMAL_COMMA.sub(r"\1.", text)
    try:
        # The comma fails a value that a `#` would cut short.
        [value] = tomllib.loads(f"value = [{text},]")["value"]
    except (RecursionError, ValueError):
        return text
    if isinstance(value, str):
        return text if literal else value
    if key == "date" and isinstance(value, datetime.date):
        return value
    return text if textual and (scalars >= set(kinds) or not isinstance(value, list | dict)) else value


def _items(kinds: Sequence[Any]) -> Iterator[Any]:
    """Yields the types, with the types of its items in place of each list, and of its value in place of each key."""
    for kind in kinds:
        if isinstance(kind, type) and issubclass(kind, Key):
            yield from _items(kinds_at(kind, ["value"]))
        else:
            yield from _items(kinds_at(kind, ["1"])) if get_origin(kind) is tuple else [kind]


def kinds_at(kind: Any, keys: Sequence[str]) -> list[Any]:
    """Returns the types that the value at `keys` inside a `kind` may have. There are none if there is no such place."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Union, UnionType):
        members = arguments[:1] if origin is Annotated else arguments
        return [found for member in members if member is not NoneType for found in kinds_at(member, keys)]
    if not keys:
        return [kind]
    if origin in (tuple, dict):
        return kinds_at(arguments[origin is dict], keys[1:])
    if isinstance(kind, type) and issubclass(kind, Table):
        if kind.shorthand and keys[0].isdecimal():
            return kinds_at(kind, [kind.shorthand, *keys])
        if keys[0] in kind.field_names():
            return kinds_at(kind.model_fields[kind.field_names()[keys[0]]].annotation, keys[1:])
    return []
