"""Writes the times of the film's titles, and keeps each title over its picture when the cuts change."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.project.project import Request
from codescan_render.script.keys import END, KeyClock
from codescan_render.script.tempo import Named, When
from codescan_render.script.trimming import first_of, resolved
from codescan_render.studio.edits.edit import Draft
from codescan_render.studio.edits.writing import put
from codescan_render.studio.notation import beats, nearest_beat, script_value, seconds
from codescan_render.studio.toml_text import Keys
from codescan_render.studio.version import Version


def list_keys(request: Request, kind: str) -> list[str]:
    """Returns the key path at which the shown output's own "cut" or "title" tables belong."""
    return ["output", request.output, kind] if request.output else [kind]


def film_time(version: Version, time: Fraction) -> float | str:
    """Returns a time of the film exactly: as a mark, in bars or beats, or in seconds."""
    project, written = version.project, time / version.project.programme.scale
    mark = next((name for name, at in project.marks.items() if at == time), None)
    return (
        mark
        or beats(written - Fraction(str(version.output.first_beat)), version.output)
        or seconds(written, project.fps)
    )


def film_length(version: Version, length: Fraction) -> float | str:
    written = length / version.project.programme.scale
    return beats(written, version.output) or seconds(written, version.project.fps)


def snapped_time(version: Version, frame: int) -> Fraction:
    """Returns the time of the mark or the beat whose first frame this is, or else the frame's own."""
    project, first = version.project, Fraction(str(version.output.first_beat))
    time, scale = frame / project.fps, project.programme.scale
    stops = *project.marks.values(), scale * (first + nearest_beat(time / scale - first, version.output))
    return next((stop for stop in stops if stop >= 0 and math.ceil(stop * project.fps) == frame), time)


def hold_titles(draft: Draft, before: Version, moved: Callable[[Version, Fraction], Fraction] | None = None) -> Version:
    """Rewrites the times of any title that would not play as it did `before`, and returns the film without titles.

    `moved` gives the time in the new film of the picture at a time in the old.
    """
    if not before.output.title:
        return draft.version
    keys, document = list_keys(draft.request, "title"), draft.document
    after = draft.version_with(keys, [])
    duration, fps, scale = after.project.duration, after.project.fps, after.project.programme.scale
    for place, (table, old) in enumerate(
        zip(before.output.title, before.project.programme.title_times, strict=True), 1
    ):
        start, length, changes = moved(after, old.start) if moved else old.start, old.end - old.start, dict[Keys, Any]()
        if (start > duration - 1 / fps and start != old.start) or start >= duration:
            start = max(duration - math.ceil(length * fps) / fps, Fraction(0))
        if _time_in(after, table.start) != start:
            changes[("from",)] = film_time(after, start)
        end = (
            _time_in(after, table.to)
            if table.to
            else table.length and start + scale * after.output.length(table.length, "")
        )
        follows_end = isinstance(table.to, Named) and table.to.name == END and start < (end or 0)
        cut_short = table.length and table.leave and old.end == before.project.duration
        if (table.to or table.length) and end != start + length and not (follows_end or cut_short):
            changes[("length",)] = film_length(after, length)
        clock = KeyClock(Fraction(10**6), after.output, scale=scale)
        for index, (key, time) in enumerate(zip(table.at or (), old.keys, strict=True), 1):
            if key.at and not isinstance(key.at, Named) and clock.time(key.at, "") != time - old.start:
                changes["at", str(index), "at"] = seconds((time - old.start) / scale, fps)
        if changes and not isinstance(document.get(keys), list):
            document.set(keys, script_value(before.output.title, draft.folder))
        for path, value in changes.items():
            put(document, [*keys, str(place)], table, path, value)
    return after


def _time_in(version: Version, when: When) -> Fraction | None:
    """Returns the time in a film that a title's `from` or `to` stands for, or None if it has no such name."""
    programme = version.project.programme
    if not isinstance(when, Named):
        return programme.scale * version.output.position(when, "")
    try:
        return resolved(when, first_of(programme.names, {END: programme.edit.duration}), version.output, "")
    except BadInput:
        return None
