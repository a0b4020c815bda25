"""Changes a script's text, and keeps its comments and its order.

TOML Kit changes values where they stand. New lines and whole tables are placed by `sections`, since TOML Kit takes the
comment above a heading to be the end of the table before it.
"""

import tomllib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import reduce
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from codescan_render.core.errors import BadInput
from codescan_render.studio.sections import Section, joined, sections_of

Keys = Sequence[str]
"""The key path of a value. A list's items are counted from 1, as in `works.2.name`."""


class Document:
    """Each change is made to the text and to its plain values, and is refused unless the two still agree."""

    def __init__(self, text: str) -> None:
        self.text = text if text.endswith("\n") else f"{text}\n"

    def get(self, keys: Keys) -> Any:
        """Returns the value that is written at `keys`, or None."""
        return reduce(_child, keys, tomllib.loads(self.text))

    def set(self, keys: Keys, value: Any) -> None:
        def put(root: Any, convert: Callable[[Any], Any]) -> None:
            table, depth = root, 0
            while depth < len(keys) - 1 and isinstance(child := _child(table, keys[depth]), dict | list):
                table, depth = child, depth + 1
            nested = reduce(lambda inner, key: {key: inner}, reversed(keys[depth + 1 :]), value)
            table[_index(table, keys[depth])] = convert(nested)

        def as_tables() -> str:
            tables = [_table(f"[[{_dotted(keys)}]]", item) for item in value] if _is_tables(value) else []
            return "\n".join([self.text, *(tables or [_table(f"[{_dotted(keys[:-1])}]", {keys[-1]: value})])])

        def as_line() -> str:
            rest = keys[len(nearest.keys) :]
            longer = nearest._replace(text=f"{nearest.text}{_dotted(rest)} = {_as_toml(value)}\n")
            return joined([longer if section is nearest else section for section in sections])

        if (old := self.get(keys)) is not None:
            if old != value or type(old) is not type(value):
                self._change(keys, put)
            return
        sections = sections_of(self.text)
        holding = (section for section in sections if section.keys == tuple(keys[: len(section.keys)]))
        nearest = max(holding, key=lambda section: len(section.keys))
        headed = _is_tables(value) or (not nearest.keys and len(keys) > 1)
        self._change(keys, put, *([as_tables, as_line] if headed else [as_line, as_tables]))

    def remove(self, keys: Keys) -> None:
        """Removes a value, and each table that this leaves empty, unless a comment is in it."""

        def drop(root: Any, _: object) -> None:
            table = reduce(_child, keys[:-1], root)
            del table[_index(table, keys[-1])]

        def without_tables() -> str:
            return "".join(
                section.gap.lstrip() if section.keys[: len(keys)] == tuple(keys) else section.text + section.gap
                for section in sections_of(self.text)
            )

        if self.get(keys) is None:
            return
        self._change(keys, drop, without_tables)
        if keys[1:] and self.get(keys[:-1]) == {} and list(keys[:-2]) != ["output"]:
            kept = self.text
            self.remove(keys[:-1])
            self.text = self.text if self.text.count("#") == kept.count("#") else kept

    def insert(self, keys: Keys, index: int, value: Any) -> None:
        """Adds an item to the list at `keys`."""
        if not self.get(keys):
            self.remove(keys)
            self.set(keys, [value])
            return

        def as_table() -> str:
            sections, table = self._items(keys), _table(f"[[{_dotted(keys)}]]", value)
            at = [section.keys for section in sections].index((*keys, str(max(index, 1))))
            pair = [sections[at].text, table] if index else [table, sections[at].text]
            sections[at] = sections[at]._replace(text="\n".join(pair))
            return joined(sections)

        self._change(keys, lambda root, convert: reduce(_child, keys, root).insert(index, convert(value)), as_table)

    def move(self, keys: Keys, index: int, to: int) -> None:
        """Moves an item of the list at `keys`, with its comments."""

        def shift(items: Any) -> None:
            item = items[index]
            del items[index]
            items.insert(to, item)

        def as_tables() -> str:
            sections = self._items(keys)
            places = [at for at, section in enumerate(sections) if section.keys and section.keys[:-1] == tuple(keys)]
            shift(texts := [sections[at].text for at in places])
            for at, text in zip(places, texts, strict=True):
                sections[at] = sections[at]._replace(text=text)
            return joined(sections)

        self._change(keys, lambda root, _: shift(reduce(_child, keys, root)), as_tables)

    def _items(self, keys: Keys) -> list[Section]:
        """Returns the sections, with each item of the list at `keys` and the tables inside it as one."""
        sections: list[Section] = []
        for section in sections_of(self.text):
            if len(section.keys) > len(keys) + 1 and sections[-1].keys == (*keys, section.keys[len(keys)]):
                sections[-1] = Section(sections[-1].keys, joined(sections[-1:]) + section.text, section.gap)
            else:
                sections.append(section)
        return sections

    def _change(self, keys: Keys, change: Callable[[Any, Any], None], *attempts: Callable[[], str]) -> None:
        """Applies `change` to the text, by the first of the `attempts` whose result parses to the right values.

        Each attempt returns a whole new text. The last resort is to make the change in TOML Kit's document.
        """

        def in_place() -> str:
            change(document := tomlkit.parse(self.text), lambda value: tomlkit.value(_as_toml(value)))
            return tomlkit.dumps(document)

        for attempt in *attempts, in_place:
            with suppress(TOMLKitError, LookupError, TypeError, ValueError):
                change(expected := tomllib.loads(self.text), lambda value: value)
                if _pruned(tomllib.loads(text := attempt())) == _pruned(expected) and (
                    text != self.text or attempt is in_place
                ):
                    self.text = text.rstrip("\n") + "\n"
                    return
        raise BadInput(f"{'.'.join(keys)}: the page cannot change this as the script spells it. Use a text editor.")


def _index(parent: Any, key: str) -> Any:
    return int(key) - 1 if isinstance(parent, list) else key


def _child(parent: Any, key: str) -> Any:
    if isinstance(parent, list):
        return parent[int(key) - 1] if key.isdecimal() and 0 < int(key) <= len(parent) else None
    return parent.get(key) if isinstance(parent, dict) else None


def _pruned(value: Any) -> Any:
    """Returns a value without its empty tables and lists, which leave no trace in some spellings."""
    if isinstance(value, dict):
        return {key: kept for key, item in value.items() if (kept := _pruned(item)) not in ({}, [])}
    return list(map(_pruned, value)) if isinstance(value, list) else value


def _is_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def _as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_dotted([key])} = {_as_toml(item)}' for key, item in value.items())} }}"
    return f"[{', '.join(map(_as_toml, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()


def _table(heading: str, values: dict[str, Any]) -> str:
    return "".join([f"{heading}\n", *(f"{_dotted([key])} = {_as_toml(value)}\n" for key, value in values.items())])
