"""Describes a version of the film as JSON for the page. `Film` in page/messages.d.ts is its type."""

import math
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from pathlib import Path
from typing import Any

from codescan_render.core.notation import QUALITIES
from codescan_render.review.goldens.settings import flattened, places_of
from codescan_render.script.files import OWN_SCRIPT
from codescan_render.script.tables import SoundSettings
from codescan_render.script.tempo import Tempo
from codescan_render.studio.cut_edits import cuts_for_shots, played_tables, tables_of_cuts
from codescan_render.studio.setting_edits import script_value, tables_in_force
from codescan_render.studio.version import Version

MUSIC = (*SoundSettings.model_fields, *Tempo.model_fields)


def summary(version: Version, folder: Path, own: Any) -> dict[str, Any]:
    """Returns the description, in which times are frames of the film. `own` is the user's own script, parsed."""
    project, output = version.project, version.output

    def frame(time: Fraction) -> int:
        return min(math.ceil(time * project.fps), version.frames)

    shots = [{"name": name, "start": frame(start), "end": frame(end)} for name, start, end in project.shots.values()]
    marks = [(frame(time), name, True) for name, time in project.marks.items()]
    beats = [(frame(beat.start), beat.label, False) for beat in project.beats]
    titles = zip(project.programme.titles, played_tables(version, "title", folder), strict=True)
    written = (reduce(lambda table, key: table.get(key, {}), within, own) for within in tables_in_force(version))
    music = {key: getattr(output, key) for key in MUSIC}
    return {
        "version": version.number,
        "name": folder.absolute().name if project.name == OWN_SCRIPT.stem else project.name,
        "kind": version.script.film,
        "output": version.request.output,
        "outputs": list(version.script.direction.output),
        "formats": {name or "main": _format(version, name) for name in (None, *version.script.direction.output)},
        "take": version.request.take and str(version.request.take),
        "size": project.size,
        "viewport": project.viewport,
        "fps": float(project.fps),
        "count": version.frames,
        "shots": shots,
        "markers": [
            {"index": min(index, version.frames - 1), "label": label, "mark": mark}
            for index, label, mark in sorted(marks + beats)
        ],
        "cuts": list(_cuts(version, folder, shots or [{"name": "take", "start": 0, "end": version.frames}])),
        "titles": [{"start": frame(title.start), "end": frame(title.end), "table": table} for title, table in titles],
        "visitShots": [] if version.request.take else list(project.source.schedule.starts),
        "secondCamera": project.production.subjects() is not None,
        "sound": version.soundtrack and f"{hash((version.soundtrack, project.duration)) % 2**64:x}",
        "values": script_value(project.settings, folder) | script_value(music, folder),
        "own": sorted({key for table in written for key in places_of(dict(flattened(table)))}),
    }


def _format(version: Version, name: str | None) -> str:
    """Returns what an output is in a few words, without opening it."""
    output, request = version.script.output(name), version.request
    quality = QUALITIES.get(request.quality or output.quality or "", QUALITIES["standard"])
    size, fps = request.size or output.size or quality.size, request.fps or output.fps or quality.fps
    return " · ".join([str(size).replace("x", "×"), f"{fps} fps", *([output.file.name] if output.file else [])])


def _cuts(version: Version, folder: Path, shots: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yields each cut, with how many frames it can grow by at each end. With no cuts, the shots stand for them."""
    project, tables = version.project, played_tables(version, "cut", folder)
    if not tables:
        for shot, table in zip(shots, cuts_for_shots(version), strict=True):
            yield shot | {"table": table, "before": shot["start"], "after": version.frames - shot["end"]}
        return
    for shot, cut, index in zip(shots, project.programme.placed, tables_of_cuts(version), strict=True):
        trim, (since, until) = cut.trim, cut.part
        spare = trim.at(since), cut.source.playback.duration - trim.at(until)
        limited = cut.table.shows_visit and trim.speed and not trim.ramp
        before, after = (math.floor(seconds / trim.speed * project.fps) if limited else None for seconds in spare)
        yield shot | {"table": tables[index], "before": before, "after": after}
