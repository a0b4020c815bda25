"""Describes a version of the film as JSON for the page. `Film` in page/messages.d.ts is its type."""

import math
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

from codescan_render.core.maths import half_up
from codescan_render.core.notation import QUALITIES
from codescan_render.core.schema import Names
from codescan_render.review.goldens.settings import flattened, places_of
from codescan_render.script.files import OWN_SCRIPT
from codescan_render.script.tables import SoundSettings
from codescan_render.script.tempo import Tempo
from codescan_render.studio.document import value_at
from codescan_render.studio.edits.owning import played_tables, sharing_outputs
from codescan_render.studio.edits.recut import run_of, table_of
from codescan_render.studio.edits.scopes import scopes_of
from codescan_render.studio.edits.title_timing import list_keys
from codescan_render.studio.notation import script_value
from codescan_render.studio.spellings import respelled
from codescan_render.studio.tracks import Track, title_tracks, tracks_of
from codescan_render.studio.version import Version

MUSIC = (*SoundSettings.model_fields, *Tempo.model_fields)


def summary(version: Version, folder: Path, own: Any) -> dict[str, Any]:
    """Returns the description, in which times are frames of the film. `own` is the user's own script, parsed."""
    project, output, request = version.project, version.output, version.request

    def frame(time: Fraction) -> int:
        return min(math.ceil(time * project.fps), version.frames)

    def tables(kind: str) -> list[dict[str, Any]]:
        """Returns the tables that play, in the user's own spelling if the script has it."""
        written = value_at(own, list_keys(request, kind))
        plays = isinstance(written, list) and len(written) == len(getattr(output, kind)) > 0
        return written if plays else played_tables(version, kind, folder)

    shots = [{"name": name, "start": frame(start), "end": frame(end)} for name, start, end in project.shots.values()]
    marks = [(frame(time), name, True) for name, time in project.marks.items()]
    beats = [(frame(beat.start), beat.label, False) for beat in project.beats if not project.film.seconds]
    titles = enumerate(zip(project.programme.titles, tables("title"), strict=True))
    cuts = [respelled(table, type(project.settings)) for table in tables("cut")]
    subjects = project.production.subjects()
    music = {key: getattr(output, key) for key in MUSIC}
    return {
        "version": version.number,
        "name": folder.absolute().name if project.name == OWN_SCRIPT.stem else project.name,
        "kind": version.script.film,
        "output": request.output,
        "outputs": list(version.script.direction.output),
        "formats": {name or "main": _format(version, name) for name in (None, *version.script.direction.output)},
        "take": request.take and str(request.take),
        "uncut": request.uncut,
        "takeOutputs": [name for name, table in version.script.direction.output.items() if table.take],
        "stretch": float(project.programme.scale),
        "size": project.size,
        "viewport": project.viewport,
        "fps": float(project.fps),
        "count": version.frames,
        "shots": shots,
        "markers": [
            {"index": min(index, version.frames - 1), "label": label, "mark": mark}
            for index, label, mark in sorted(marks + beats)
        ],
        "cuts": list(_cuts(version, cuts, shots or [{"name": "take", "start": 0, "end": version.frames}])),
        "titles": [
            {"start": frame(title.start), "end": frame(title.end), "table": table}
            | {"tracks": [_track(version, track) for track in title_tracks(version, index)]}
            for index, (title, table) in titles
        ],
        "sharedWith": sharing_outputs(version),
        "visitShots": [] if project.take_file else list(project.source.schedule.starts),
        "visitor": not project.film.seconds,
        "secondCamera": subjects is not None,
        "choices": subjects.choices if subjects else {},
        "sound": version.soundtrack and f"{hash((version.soundtrack, project.duration)) % 2**64:x}",
        "values": _settings(version, folder) | script_value(music, folder),
        "scopes": [
            {"keys": scope, "own": sorted(places_of(dict(flattened(value_at(own, scope) or {}))))}
            for scope in scopes_of(version)
        ],
    }


def _settings(version: Version, folder: Path) -> Any:
    """Returns all the settings. A table by name also has the pictures that the pack supplies to it."""
    settings = version.project.settings
    values = script_value(settings, folder, whole=True)
    for dotted, picture in sorted(version.project.production.pictures().items()):
        key, _, name = dotted.partition(".")
        if isinstance(getattr(settings, key), Names):
            values[key][name] = script_value(picture.value, folder, whole=True)
    return values


def _format(version: Version, name: str | None) -> str:
    """Returns what an output is in a few words, without opening it."""
    output, request = version.script.output(name), version.request
    quality = QUALITIES.get(request.quality or output.quality or "", QUALITIES["standard"])
    size, fps = request.size or output.size or quality.size, request.fps or output.fps or quality.fps
    return " · ".join([str(size).replace("x", "×"), f"{fps} fps", *([output.file.name] if output.file else [])])


def _track(version: Version, track: Track) -> dict[str, Any]:
    frames = [half_up((track.origin + time) * version.project.fps) for time in track.times]
    return {"keys": track.path, "frames": frames, "eases": [key.ease for key in track.keys]}


def _cuts(version: Version, tables: list[dict[str, Any]], shots: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Yields each cut, with how many frames it can grow by at each end. With no cuts, the shots stand for them."""
    project = version.project
    endless = bool(project.film.seconds)  # A film with no visitor plays on for as long as its cuts need.
    if not project.programme.placed:
        shown = [shot for shot in shots if shot["start"] < shot["end"]]
        for index, (shot, table) in enumerate(zip(shown, tables, strict=True)):
            room = {"before": shot["start"], "after": None if endless else version.frames - shot["end"]}
            yield shot | room | {"table": table, "source": index, "run": index, "tracks": []}
        return
    for shot, cut in zip(shots, project.programme.placed, strict=True):
        trim, (since, until), index = cut.trim, cut.part, table_of(cut)
        spare: list[Fraction | None] = [None, None]
        if cut.table.shows_visit and trim.speed and not trim.ramp:
            left = cut.source.playback.duration - trim.at(until)
            spare = [trim.at(since) / trim.speed, None if endless else left / trim.speed]
        elif cut.clip:
            spare[0] = since
        before, after = (None if time is None else max(math.floor(time * project.fps), 0) for time in spare)
        yield shot | {
            "before": before,
            "after": after,
            "table": tables[index],
            "source": index,
            "run": run_of(version, index).start,
            "tracks": [_track(version, track) for track in tracks_of(cut)],
        }
