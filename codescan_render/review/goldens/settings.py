"""Flattens a film's settings and files for `goldens.json`, and finds the changes that a user has made to them."""

import json
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from codescan_render.core.inputs import Asset
from codescan_render.core.resources import PACKAGE
from codescan_render.core.schema import Table
from codescan_render.review.compare.result import Difference, Findings

Settings = Mapping[str, Any]
"""Values by their keys for `--set`. An empty list is one value."""


class FileVersion(Table):
    digest: str
    built_in: bool
    """Whether the file came with codescan-render, so that a release may change it."""


def flattened(value: object, key: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each value of nested tables and lists with its key."""
    if isinstance(value, tuple | list) and not value:
        yield key, []
    elif isinstance(value, Mapping | tuple | list):
        for step, item in value.items() if isinstance(value, Mapping) else enumerate(value, 1):
            yield from flattened(item, f"{key}.{step}" if key else str(step))
    else:
        yield key, value


def portable(settings: Settings) -> dict[str, Any]:
    """Returns the settings with each file's name for its path, since folders differ between machines."""
    return {key: value.name if isinstance(value, Path) else value for key, value in settings.items()}


def stock_keys(settings: Table, shipped: Table) -> set[str]:
    """Returns the keys whose values the user did not choose: they are the defaults, or the `shipped` script's."""
    values, theirs = (dict(flattened(table.model_dump(by_alias=True))) for table in (settings, shipped))
    chosen = dict(flattened(settings.model_dump(by_alias=True, exclude_defaults=True)))
    return {key for key, value in values.items() if key not in chosen or (key in theirs and theirs[key] == value)}


def file_versions(assets: Collection[Asset], settings: Settings, pack: Path) -> dict[str, FileVersion]:
    """Returns each asset's version, under the settings that name it, or else its place in the pack, or its name."""
    named: dict[str, list[Asset]] = defaultdict(list)
    for asset in assets:
        keys = [key for key, value in settings.items() if value == asset.location]
        if not keys and asset.location.is_relative_to(pack.absolute()):
            keys = [f"pack/{asset.location.relative_to(pack.absolute()).as_posix()}"]
        for key in keys or [asset.location.name]:
            named[key].append(asset)
    return {
        name: FileVersion(
            digest="+".join(sorted({asset.digest for asset in found})),
            built_in=all(asset.location.resolve().is_relative_to(PACKAGE.resolve()) for asset in found),
        )
        for name, found in sorted(named.items())
    }


def changed_settings(before: Settings, after: Settings, stock: Collection[str]) -> Findings:
    """Returns the changes of text as differences, since a golden may not show them, and the others as caveats.

    A setting that only one side knows of was added or removed by a release. That is no change, unless the user has
    given the new one a value that is not `stock`.
    """
    old_places, new_places = places_of(before), places_of(after)
    old_lists, new_lists = _lists(before), _lists(after)
    texts, others = list[str](), list[str]()
    for key in {**after, **before}:
        old, new = before.get(key), after.get(key)
        if old == new or (old is None and new is None) or [] in (old, new):
            continue
        if old is None:
            # A release may turn a value into a table that holds it.
            wrapped = before.get(key.rpartition(".")[0]) == new
            by_user = _beyond_a_list(key, old_lists, old_places) or not (key in stock or wrapped)
        elif new is None:
            unset = any(after.get(place, True) is None for place in _prefixes(key))
            by_user = unset or _beyond_a_list(key, new_lists, new_places)
        else:
            by_user = isinstance(old, str) == isinstance(new, str) or key not in stock
        if by_user:
            changes = texts if isinstance(old, str) or isinstance(new, str) else others
            changes.append(f"{key} is {_shown(new)}, and was {_shown(old)}.")
    return Findings([Difference("text", text) for text in texts], others)


def changed_files(before: Mapping[str, FileVersion], after: Mapping[str, FileVersion], settings: Settings) -> Findings:
    """Returns the changes to a user's files as differences, and those to built-in ones as caveats.

    A file that one of the `settings` has begun or ceased to name is left to `changed_settings`.
    """
    own, built_in = list[str](), list[str]()
    for name in {**after, **before}:
        old, new = before.get(name), after.get(name)
        changes = built_in if all(file.built_in for file in (old, new) if file) else own
        if old and new:
            if old.digest != new.digest:
                changes.append(f"The file of {name} has changed." if name in settings else f"{name} has changed.")
        elif name not in settings and changes is own:
            changes.append(f"{name} is {'now' if new else 'no longer'} used.")
    return Findings([Difference("file", text) for text in own], built_in)


def _prefixes(key: str) -> list[str]:
    steps = key.split(".")
    return [".".join(steps[:count]) for count in range(1, len(steps) + 1)]


def places_of(settings: Settings) -> set[str]:
    """Returns the keys, with those of the tables and lists that hold them."""
    return {place for key in settings for place in _prefixes(key)}


def _pattern(key: str) -> str:
    """Returns the key with a star for each place in a list, as in `works.*.tags.*`."""
    return re.sub(r"\.[0-9]+(?=\.|$)", ".*", key)


def _lists(settings: Settings) -> set[str]:
    """Returns the pattern of the items of each list that the settings hold."""
    firsts = (f"{key}.1" for key, value in settings.items() if value == [])
    return {pattern for pattern in map(_pattern, (*places_of(settings), *firsts)) if pattern.endswith(".*")}


def _beyond_a_list(key: str, lists: Collection[str], places: Collection[str]) -> bool:
    """Returns whether `key` lies in a list's item that the other side lacks, given that side's `lists` and `places`."""
    return any(place not in places and _pattern(place) in lists for place in _prefixes(key))


def _shown(value: object) -> str:
    return "not set" if value is None else json.dumps(value, ensure_ascii=False)
