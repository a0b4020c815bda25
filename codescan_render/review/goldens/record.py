"""Records what made a folder of goldens, and says how that differs from what would make them now."""

import json
import platform
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.schema import Table
from codescan_render.render.composition import Composition
from codescan_render.review.compare.result import Difference, Findings
from codescan_render.review.goldens.settings import (
    FileVersion,
    changed_files,
    changed_settings,
    file_versions,
    flattened,
    portable,
)
from codescan_render.script.beats import checked_name

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

RECORD = "goldens.json"
MAX_RECORD_BYTES = 16 << 20

Name = Annotated[str, AfterValidator(checked_name)]


class RecordedMark(Table):
    shot: str
    after: float
    """The mark's time in seconds from the start of its shot, which stays the same when an earlier shot changes."""
    driver: str
    """The driver that drew the golden. An update keeps the goldens that still hold, so each has its own."""


class Record(Table):
    """The contents of `goldens.json`."""

    version: Literal[1, 2]
    size: tuple[PositiveInt, PositiveInt]
    shots: dict[str, float]
    """Each shot's length in seconds, in the film's order."""
    marks: dict[Name, RecordedMark]
    settings: dict[str, Any]
    """The value of each setting, by its key for `--set`."""
    files: dict[str, FileVersion] | None = None
    """The version of each file that the film reads. Version 1 does not record them."""
    editing: dict[str, Any] = Field(default_factory=dict)
    """The text of each card, title and caption, and the settings that each cut has of its own."""

    @classmethod
    def of(cls, composition: Composition, pack: Path, driver: "Driver") -> Self:
        drawn_by = f"{driver.renderer}, OpenGL {driver.version}, {platform.machine()}"
        marks = {}
        for name, time in composition.marks.items():
            started = (shot for shot in composition.shots.values() if shot.start <= time)
            shot = max(started, key=lambda shot: (shot.start, shot.end))
            marks[name] = RecordedMark(shot=shot.name, after=round(float(time - shot.start), 3), driver=drawn_by)
        shots = {name: round(float(shot.end - shot.start), 3) for name, shot in composition.shots.items()}
        settings = {"viewport": str(composition.viewport)}
        settings |= flattened(composition.settings.model_dump(by_alias=True))
        audio = composition.delivery.audio
        sound = {Asset.at(audio)} if audio and audio.is_file() else set()
        return cls(
            version=2,
            size=composition.size,
            shots=shots,
            marks=marks,
            settings=portable(settings),
            files=file_versions(composition.inputs.assets | sound, settings, pack),
            editing=portable(composition.programme.texts | dict(_own_settings(composition, settings))),
        )

    def as_json(self) -> str:
        return json.dumps(self.model_dump(), indent=1, ensure_ascii=False) + "\n"


def _own_settings(composition: Composition, settings: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    """Yields each value in which a cut differs from the film's `settings`, under the cut's name."""
    for name, cut in zip(composition.shots, composition.programme.cuts, strict=False):
        if cut.source is not composition.source:
            own = flattened(cut.source.settings.model_dump(by_alias=True))
            yield from ((f"{name}.set.{key}", value) for key, value in own if settings.get(key) != value)


def read_record(folder: Path) -> Record | None:
    """Returns the folder's record, or None if it has none."""
    path = folder / RECORD
    if not path.is_file():
        return None
    fix = "Restore it, or delete it and run `check --update`."
    try:
        return Record.read(json.loads(Inputs().text(path, MAX_RECORD_BYTES)), str(path))
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{path}: not JSON ({error}). {fix}") from None
    except BadInput as error:
        raise BadInput(f"{error} {fix}") from None


def retimings(before: Record, after: Record) -> list[Difference]:
    """Returns the changes to the shots and marks. A mark that only follows its shot has not moved."""
    found = [f"{name} is a new shot." for name in after.shots if name not in before.shots]
    found += [f"{name} is no longer a shot." for name in before.shots if name not in after.shots]
    kept = [name for name in after.shots if name in before.shots]
    if kept != [name for name in before.shots if name in after.shots]:
        found.append(f"The shots are in a new order: {', '.join(after.shots)}.")
    resized = [name for name in kept if after.shots[name] != before.shots[name]]
    found += [f"{name} is {_by(after.shots[name] - before.shots[name], 'longer', 'shorter')}." for name in resized]
    for name, mark in after.marks.items():
        old = before.marks.get(name, mark)
        if old.shot != mark.shot:
            found.append(f"The mark {name} has moved from {old.shot} to {mark.shot}.")
        elif old.after != mark.after and mark.shot not in resized:
            found.append(f"The mark {name} is {_by(mark.after - old.after, 'later', 'earlier')} in {mark.shot}.")
    return [Difference("timing", text) for text in found]


def changes(before: Record, after: Record, stock: Collection[str]) -> Findings:
    """Returns all that differs between two records. `stock` holds the keys that the user did not set."""
    found = [Findings(retimings(before, after)), changed_settings(before.settings, after.settings, stock)]
    found.append(changed_settings(before.editing, dict.fromkeys(before.editing) | after.editing, ()))
    if before.files is not None and after.files is not None:
        found.append(changed_files(before.files, after.files, before.settings | after.settings))
    return Findings(
        [difference for findings in found for difference in findings.differences],
        [caveat for findings in found for caveat in findings.caveats],
    )


def remarks(before: Record, after: Record) -> list[str]:
    """Returns notes that may help to explain a result, such as a change of driver."""
    notes = []
    ours = {mark.driver for mark in after.marks.values()}
    if others := {mark.driver for mark in before.marks.values()} - ours:
        notes.append(f"Goldens were drawn by {' and '.join(sorted(others))}; this render by {ours.pop()}.")
    if before.files is None:
        notes.append("These goldens know files only by name. `check --update` records their contents too.")
    return notes


def _by(seconds: float, more: str, less: str) -> str:
    return f"{round(abs(seconds), 2):g} s {more if seconds > 0 else less}"
