"""Splits a script's text at its tables' headings, so that a table can move with the comments above it."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

_HEADING = re.compile(r"^[ \t]*\[.*\n", re.MULTILINE)


class Section(NamedTuple):
    keys: tuple[str, ...]
    """The key path of its table, such as `cut`, `2`, `camera`. The top level's is empty."""
    text: str
    """The comments straight above its heading, the heading, and the values."""
    gap: str = "\n"
    """The blank lines after it, and the comments among them, which belong to no table."""


def sections_of(text: str) -> list[Section]:
    sections, counts, above = [], Counter[tuple[str, ...]](), ""
    chunks = list(_chunks(text))
    for index, chunk in enumerate(chunks):
        lines = re.findall(".*\n", chunk)
        end = _before(lines, len(lines), ("#", ""))
        following = _before(lines, len(lines), ("#",)) if chunks[index + 1 :] else len(lines)
        keys = _keys(tomllib.loads(lines[0]), counts) if index else ()
        sections.append(Section(keys, above + "".join(lines[:end]), "".join(lines[end:following])))
        above = "".join(lines[following:])
    return sections


def joined(sections: list[Section]) -> str:
    return "".join(section.text + section.gap for section in sections)


def _chunks(text: str) -> Iterator[str]:
    """Yields the text before the first heading, and then from each heading to the next."""
    start = 0
    for heading in _HEADING.finditer(text):
        try:
            tomllib.loads(text[start : heading.start()])
        except tomllib.TOMLDecodeError:
            # This line is inside a list or a string.
            continue
        yield text[start : heading.start()]
        start = heading.start()
    yield text[start:]


def _before(lines: list[str], end: int, openings: tuple[str, ...]) -> int:
    """Returns the start of the run of lines before `end` whose first character is one of the `openings`."""
    while end and lines[end - 1].strip()[:1] in openings:
        end -= 1
    return end


def _keys(table: Any, counts: Counter[tuple[str, ...]]) -> tuple[str, ...]:
    """Returns the key path of a heading, given that line parsed alone. `counts` holds each list's length so far."""
    keys: tuple[str, ...] = ()
    while table:
        ((key, table),) = table.items()
        keys += (key,)
        if isinstance(table, list):
            counts[keys] += 1
            table = None
        keys += (str(counts[keys]),) if counts[keys] else ()
    return keys
