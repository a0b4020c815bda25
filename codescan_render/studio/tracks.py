"""Finds the lists of keys in a cut or a title, and the time of each key."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from codescan_render.core.schema import whole_names
from codescan_render.render.sequencing import PlacedCut
from codescan_render.script.animation import leaves
from codescan_render.script.easing import easing
from codescan_render.script.keys import Key, KeyClock, is_plain
from codescan_render.script.references import parts_of
from codescan_render.studio.version import Version


class Track(NamedTuple):
    """A value that moves through two or more keys."""

    path: tuple[str, ...]
    """Its key path in its cut or its title."""
    keys: Sequence[Key[Any]]
    times: Sequence[Fraction]
    """The seconds of the `clock` at which each key is reached."""
    clock: KeyClock
    origin: Fraction
    """The time in the film from which the clock counts."""


def tracks_of(cut: PlacedCut) -> list[Track]:
    animated = (
        (("animate", *whole_names(type(cut.source.settings), path)), [Key[Any].read(key, "animate") for key in keys])
        for path, keys in leaves(cut.table.animate)
    )
    found = *_lists_of_keys(cut.table, ()), *animated
    return [Track(path, keys, key_times(keys, cut.clock), cut.clock, cut.slot.origin) for path, keys in found]


def title_tracks(version: Version, index: int) -> list[Track]:
    programme = version.project.programme
    start, end, times = programme.title_times[index]
    clock = KeyClock(end - start, version.output, scale=programme.scale)
    return [
        Track(path, keys, key_times(keys, clock) if is_plain(keys) else [time - start for time in times], clock, start)
        for path, keys in _lists_of_keys(version.output.title[index], ())
    ]


def key_times(keys: Sequence[Key[Any]], clock: KeyClock) -> list[Fraction]:
    """Returns the seconds at which each key is reached. Those inside a plain list depend on its ease."""
    if not is_plain(keys):
        return clock.times(keys, "")
    grid = np.linspace(0, 1, 241)
    along = np.maximum.accumulate([*map(easing(clock.ease), grid.tolist())])
    inner = np.interp(np.linspace(0, 1, len(keys))[1:-1], along, grid).tolist()
    return [clock.length * Fraction(share) for share in (0, *inner, 1)]


def _lists_of_keys(value: Any, path: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Sequence[Key[Any]]]]:
    if isinstance(value, tuple) and value and isinstance(value[0], Key):
        yield from [(path, value)] if value[1:] else []
    else:
        for key, part in parts_of(value).items():
            yield from _lists_of_keys(part, (*path, key))
