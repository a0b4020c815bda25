"""Finds where each value of a TOML text is written, and writes new values. The text must be valid TOML."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, NamedTuple

import tomlkit

Keys = Sequence[str]
"""The key path of a value. A list's items are counted from 1, as in `works.2.name`."""

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|\'\'\'.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_TOKEN = re.compile(rf"{_STRING}|#[^\n]*|[][{{}},=\n]|[^][{{}},=#\"'\s]+", re.DOTALL)


class Entry(NamedTuple):
    """A table's heading, a key with its value, or an item of a list in brackets. Positions are offsets in the text."""

    keys: tuple[str, ...]
    start: int
    value: int
    """The start of its value. A heading has none, and this is its `end`."""
    end: int
    inside: tuple[str, ...] | None = None
    """The key path of the list or table in whose brackets it stands. It is None if the entry starts a line."""

    @property
    def is_heading(self) -> bool:
        return self.value == self.end


def entries_of(text: str) -> list[Entry]:
    """Returns every entry, at any depth, in the order in which they start."""
    tokens = [token for token in _TOKEN.finditer(text) if token[0][0] != "#"][::-1]
    entries, table, counts = list[Entry](), tuple[str, ...](), Counter[tuple[str, ...]]()

    def read_to(stop: str) -> tuple[int, int]:
        start = end = tokens[-1].start()
        while (token := tokens.pop())[0] != stop:
            end = token.end()
        return start, end

    def read_pair(table: tuple[str, ...], inside: tuple[str, ...] | None) -> None:
        start, end = read_to("=")
        read_value((*table, *_keys(f"{text[start:end]} = []")), start, inside)

    def read_value(keys: tuple[str, ...], start: int, inside: tuple[str, ...] | None) -> None:
        first = last = tokens.pop()
        closing, count = {"[": "]", "{": "}"}.get(first[0]), 0
        while closing and tokens[-1][0] != closing:
            if tokens[-1][0] in (",", "\n"):
                tokens.pop()
            elif closing == "}":
                read_pair(keys, keys)
            else:
                read_value((*keys, str(count := count + 1)), tokens[-1].start(), keys)
        if closing or tokens[-1][0][0].isdecimal():  # A date may have a space before its time.
            last = tokens.pop()
        entries.append(Entry(keys, start, first.start(), last.end(), inside))

    while tokens:
        if tokens[-1][0] == "\n":
            tokens.pop()
        elif tokens[-1][0] == "[":
            start, end = read_to("\n")
            table = _numbered(_keys(heading := text[start:end]), counts, appends=heading.startswith("[["))
            entries.append(Entry(table, start, end, end))
        else:
            read_pair(table, None)
    return sorted(entries, key=lambda entry: entry.start)


def examples_of(text: str, entries: Sequence[Entry]) -> Iterator[tuple[Entry, Entry | None]]:
    """Yields each heading and key that is commented out, with its table's heading if that is commented out too."""
    real = [entry for entry in entries if entry.inside is None]
    notes = [token for token in comments_of(text) if text[token.start() - 1 : token.start()] in ("", "\n")]
    lines = sorted([*real, *(Entry((), note.start(), note.start(), note.end()) for note in notes)], key=lambda e: e[1])
    real_table, heading = tuple[str, ...](), None
    for entry in lines:
        if entry.keys:
            real_table, heading = entry.keys if entry.is_heading else real_table, None
            continue
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            line = text[entry.start + 1 : entry.end].lstrip(" ")
            found = entries_of(f"{line}\n") if tomllib.loads(line) else []
            if found and found[0].is_heading:
                yield (heading := entry._replace(keys=found[0].keys, value=entry.end)), None
            elif found:
                yield entry._replace(keys=(*(heading.keys if heading else real_table), *found[0].keys)), heading


def comments_of(text: str) -> list[re.Match[str]]:
    return [token for token in _TOKEN.finditer(text) if token[0][0] == "#"]


def dotted(keys: Keys) -> str:
    return ".".join(tomlkit.key(key).as_string() for key in keys)


def inline(value: Any) -> str:
    """Returns a value as TOML on one line."""
    if isinstance(value, dict):
        return f"{{ {', '.join(pair([key], item) for key, item in value.items())} }}" if value else "{}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else tomlkit.item(value).as_string()


def pair(keys: Keys, value: Any) -> str:
    return f"{dotted(keys)} = {inline(value)}"


@lru_cache(4096)
def _keys(line: str) -> tuple[str, ...]:
    """Returns the keys of a heading, or of a line whose value is a list."""
    keys, table = tuple[str, ...](), tomllib.loads(line)
    while isinstance(table, dict) and table:
        ((key, table),) = table.items()
        keys += (key,)
    return keys


def _numbered(heading: Keys, counts: Counter[tuple[str, ...]], *, appends: bool) -> tuple[str, ...]:
    """Returns a heading's key path, with the number of each list's item. `counts` holds the lists' lengths so far."""
    keys: tuple[str, ...] = ()
    for place, key in enumerate(heading, 1):
        keys += (key,)
        counts[keys] += appends and place == len(heading)
        keys += (str(counts[keys]),) if counts[keys] else ()
    return keys
