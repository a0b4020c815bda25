"""Expands `each`, which repeats a beat, a shot or a cut for every item of one of the film's lists."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.schema import Table
from codescan_render.protocol.film import AnyFilm

NUMBER = "{n}"
"""The placeholder for the item's place in its list, counted from 1."""

T = TypeVar("T")


def item_counts(film: AnyFilm, settings: Table) -> dict[str, int]:
    """Returns the number of items that each word of `each` stands for, under these settings."""
    return {word: len(getattr(settings, key)) for word, key in film.repeatable.items()}


def repeated(table: T, each: str | None, counts: Mapping[str, int], where: str) -> list[T]:
    """Returns a copy of `table` for each item, with its number in place of `{n}`, or with no `each`, just `table`."""
    if each is None:
        return [table]
    if each not in counts:
        fix = suggest(each, counts) if counts else "This film has nothing to repeat over."
        raise BadInput(f'{where}.each: cannot repeat for each "{each}". {fix}')
    return [_numbered(table, str(number)) for number in range(1, counts[each] + 1)]


def _numbered(value: Any, number: str) -> Any:
    if isinstance(value, str | Path):
        return type(value)(str(value).replace(NUMBER, number))
    if isinstance(value, Table):
        fields = {name: _numbered(getattr(value, name), number) for name in value.model_fields_set}
        return value.model_copy(update=fields)
    if isinstance(value, dict):
        return {_numbered(key, number): _numbered(item, number) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return getattr(value, "_make", type(value))(_numbered(item, number) for item in value)
    return value
