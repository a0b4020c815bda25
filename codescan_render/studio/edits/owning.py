"""Gives the output that is shown its own copy of the cuts or the titles, so that an edit to them changes no other."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.script.cuts import Editing
from codescan_render.script.keys import END
from codescan_render.script.reading import FITTING
from codescan_render.script.tables import Output
from codescan_render.script.trimming import first_of
from codescan_render.studio.edits.edit import Draft
from codescan_render.studio.edits.scopes import require_not_set
from codescan_render.studio.edits.title_timing import hold_titles, list_keys
from codescan_render.studio.notation import from_name, number, rebased, script_value, seconds
from codescan_render.studio.version import Version


def sharing_outputs(version: Version) -> list[str]:
    """Returns the other outputs that an edit on the timeline changes too: those that play the main film's cuts."""
    outputs = {} if version.request.output or version.request.take else version.script.direction.output
    return [name for name, output in outputs.items() if "cut" not in output.model_fields_set]


def played_tables(version: Version, kind: str, folder: Path) -> list[dict[str, Any]]:
    """Returns the "cut" or "title" tables that play, as a script in that folder would write them."""
    tables = script_value(getattr(version.output, kind), folder)
    for index, table in enumerate(tables):
        if "set" in table:
            origin = version.script.origin((kind, index, "set"), version.request.output).folder
            table["set"] = rebased(table["set"], type(version.project.settings), origin, folder)
    return list(tables or (_cuts_for_shots(version) if kind == "cut" else []))


def own_list(draft: Draft, kind: str) -> list[str]:
    """Makes the script itself list the shown output's "cut" or "title" tables, and returns the list's key path.

    This changes no frame. A take first becomes an output of its own.
    """
    before, document = draft.version, draft.document
    for key in ("cut", "title") if kind == "cut" else ("title",):
        require_not_set(draft, [key])
    if draft.request.uncut and not draft.request.take:
        raise BadInput("--uncut leaves out the cuts and the titles. Start the studio without it to edit them.")
    if draft.request.take:
        _add_output_for_take(draft, before)
    elif isinstance(listed := document.get(keys := list_keys(draft.request, kind)), list) and (
        listed or kind == "title"
    ):
        return keys
    elif kind == "cut":
        _copy_cuts(draft, before, before.script.direction.output.get(draft.request.output or ""))
    elif tables := played_tables(before, kind, draft.folder):
        document.set(keys, tables)
    if before.project.duration_given and not before.output.cut and not draft.request.output:
        raise BadInput("--duration decides where everything falls. Start the studio without it to edit the timeline.")
    hold_titles(draft, before)
    spans = [[caption[:2] for caption in one.project.programme.captions] for one in (before, draft.version)]
    if spans[0] != spans[1]:
        raise BadInput("This output's duration moves the main film's captions. Give it a file of its own first.")
    return list_keys(draft.request, kind)


def fix_pace(draft: Draft) -> None:
    """Replaces the output's `duration` by the pace that it works out to, so that one cut can change alone."""
    if draft.version.project.duration_given:
        if draft.request.duration is not None or draft.version.script.changes("duration", draft.request.output):
            raise BadInput("--duration would stretch the other cuts to make up for this. Start the studio without it.")
        place, scale = list_keys(draft.request, "cut")[:-1], draft.version.project.programme.scale
        draft.document.set([*place, "stretch"], number(scale) if scale != 1 else None)
        draft.document.remove([*place, "duration"])


def _copy_cuts(draft: Draft, before: Version, table: Output | None) -> None:
    """Writes the cuts. An output, whose `table` this is, then inherits less, so it is given all that it had."""
    document, played, place = draft.document, before.output, list_keys(draft.request, "cut")[:-1]
    if table:
        pace = {key: getattr(played, key) for key in FITTING}
        if not played.cut:
            if draft.request.duration is not None:
                raise BadInput("--duration decides where everything falls. Start the studio without it to cut.")
            pace = {"duration": None, "stretch": None, "visit_duration": played.duration or played.visit_duration}
        for key, text in pace.items():
            document.set([*place, key], text and number(Fraction(text)))
        for key in Editing.field_names():
            if key != "cut" and getattr(played, key) != getattr(table, key):
                document.set([*place, key], script_value(getattr(played, key), draft.folder))
    document.set([*place, "cut"], played_tables(before, "cut", draft.folder))


def _add_output_for_take(draft: Draft, before: Version) -> None:
    """Adds an output that plays the take as it is shown now, and shows that."""
    project, script, shown = before.project, before.script, before.request.output
    stem = re.sub(r"[^\w-]|^(?=[\d-])", "_", project.take_file.stem if project.take_file else "")[:50]
    names = (f"{stem}-{count}" if count > 1 else stem for count in itertools.count(1))
    name = next(name for name in names if name not in (*script.direction.output, "all", "main"))
    main, skipped = script.output(None).given(), {"file", "take", *FITTING, *Editing.field_names()}
    table = {
        key: value for key, value in before.output.given().items() if key not in skipped and value != main.get(key)
    }
    for key, value in script_value(table | {"take": project.take_file}, draft.folder).items():
        draft.document.set(["output", name, key], value)
    aspect = project.viewport.aspect
    settings = (script_value(script.settings(aspect, one), draft.folder, whole=True) for one in (shown, None))
    for keys, value in _differences(*settings):
        draft.document.set(["output", name, *keys], value)
    draft.request = replace(draft.request, output=name, take=None, uncut=False)
    _copy_cuts(draft, before, Output())


def _differences(new: Any, old: Any) -> Iterator[tuple[list[str], Any]]:
    """Yields each value of `new` that `old` does not have, with its key path."""
    if isinstance(new, dict) and isinstance(old, dict):
        for key, item in new.items():
            yield from (([key, *keys], value) for keys, value in _differences(item, old.get(key)))
    elif new != old:
        yield [], new


def _cuts_for_shots(version: Version) -> list[dict[str, Any]]:
    """Returns the cuts that show the frames of a film with none: one for each shot that has a frame."""
    project, fps = version.project, version.project.fps
    if not project.shots:
        return [{"name": "take", "from": 0, "length": seconds(version.frames / fps, fps)}]
    schedule, tables = project.source.schedule, list[dict[str, Any]]()
    names = first_of(schedule.marks, schedule.starts, {END: project.duration})
    for shot, following in zip(project.shots.values(), [*list(project.shots)[1:], END], strict=True):
        frames = project.frames_of(shot)
        start, end = frames.start / fps, frames.stop / fps
        if (start, end) == (shot.start, shot.end):
            tables.append({"shot": shot.name})
        elif start < end:
            tables.append(
                {"from": from_name(shot.name, start, names, fps), "to": from_name(following, end, names, fps)}
            )
    return tables
