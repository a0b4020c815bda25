"""The timeline's changes to the script's cuts and titles."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.render.sequencing import PlacedCut
from codescan_render.script.keys import END
from codescan_render.studio.document import Document, Keys
from codescan_render.studio.project_folder import relative
from codescan_render.studio.version import Version

NEW_SECONDS = 2
"""The length of a new card or title."""


def tables_of_cuts(version: Version) -> list[int]:
    """Returns, for each cut that plays, the index of its table. A table with `each` plays several."""
    return [int(cut.steps[1]) for cut in version.project.programme.placed]


def played_tables(version: Version, kind: str, folder: Path) -> list[dict[str, Any]]:
    """Returns the "cut" or "title" tables that play, as a script in `folder` would write them."""
    if not getattr(version.output, kind):
        return []
    origin = version.script.origin((kind,), version.request.output)
    tables = reduce(getitem, (*origin.within, kind), origin.data)  # type: ignore[arg-type]

    def rebased(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: item if key == "text" else rebased(item) for key, item in value.items()}
        if isinstance(value, list):
            return list(map(rebased, value))
        named = isinstance(value, str) and origin.folder != folder and len(value) < 256
        return relative(origin.folder / value, folder) if named and (origin.folder / value).is_file() else value

    if isinstance(tables, list):
        return list(rebased(tables))
    # Only some items are changed by their places here, and the rest are written in another file.
    return [{} for _ in getattr(version.output, kind)]


def cuts_for_shots(version: Version) -> list[dict[str, Any]]:
    """Returns the cuts that show what a film with none does."""
    return [{"shot": name} for name in version.project.shots] or [{"name": "take", "from": 0, "to": "end"}]


class CutEdits:
    """Edits a script's cuts and titles. A `cut` is an index among those that play, and a `frame` is the film's."""

    def __init__(self, document: Document, version: Version, folder: Path) -> None:
        self._document, self._version, self._folder, self._fps = document, version, folder, version.project.fps
        self._placed, self._scale = version.project.programme.placed, version.project.programme.scale
        """The cuts that play, and the factor by which a `duration` has stretched the written times."""

    def ready(self, kind: str) -> bool:
        """Returns whether the script itself lists the cuts or titles. If not, this copies the inherited ones in."""
        if isinstance(self._document.get(self._keys(kind)), list):
            return True
        if any(change.strip().startswith(f"{kind}.") for change in self._version.request.set):
            raise BadInput(f"--set changes a {kind}, so the page cannot. Start the studio without it.")
        tables = played_tables(self._version, kind, self._folder)
        if not all(tables):
            raise BadInput(f"{kind}: this script changes inherited ones by their places. Use a text editor.")
        if tables := tables or (cuts_for_shots(self._version) if kind == "cut" else []):
            self._document.set(self._keys(kind), tables)
        return not tables

    def table(self, cut: int) -> dict[str, Any]:
        """Returns a cut's table as it is written."""
        return dict(self._document.get(self._table_path("cut", cut)))

    def set(self, kind: str, index: int, keys: Keys, value: Any) -> None:
        """Changes one key of a cut or a title. None removes it."""
        place = self._table_path(kind, index)
        self._document.remove([*place, *keys]) if value is None else self._document.set([*place, *keys], value)
        title = self._version.output.title[index] if kind == "title" else self._cut(index).table.title
        if title and value is not None and list(keys[:-1]) == ([] if kind == "title" else ["title"]):
            for key in title.replaced_by(keys[-1:]):
                self._document.remove([*place, *keys[:-1], key])

    def trim(self, cut: int, edge: str, frame: int) -> None:
        """Moves the "start" or the "end" of a cut. The cuts after it close up."""
        placed, time = self._cut(cut), frame / self._fps
        table, (since, until), (start, end, _) = self.table(cut), placed.part, placed.slot
        length = (end - time if edge == "start" else time - start) * (until - since) / (end - start)
        if length <= 0:
            raise BadInput("A cut needs at least one frame. To remove it, press Delete.")
        since, until = (until - length, until) if edge == "start" else (since, since + length)
        if any(later.resumes for later in self._placed[cut + 1 : cut + 2]):
            self._fix_start(tables_of_cuts(self._version)[cut + 1])
        if "each" in table:
            if edge == "start" or table.keys() & {"to", "part"}:
                raise BadInput("This cut repeats, so its start and end differ each time. Change its keys instead.")
            repeats = tables_of_cuts(self._version).count(tables_of_cuts(self._version)[cut])
            key, length = ("total", length * repeats) if "total" in table else ("length", length)
            self.set("cut", cut, [key], self._length(length / self._scale, opens=not cut))
        elif (
            "part" in table or placed.trim.ramp or _has_timed_keys(table) or (placed.clip and since)
        ) and 0 <= since < until <= placed.trim.length:
            self.set("cut", cut, ["part"], [self._cut_time(placed, since), self._cut_time(placed, until)])
        else:
            moved = edge == "start" or since
            self._retime(cut, placed.trim.start + placed.trim.travel(since) if moved else None, length)

    def split(self, cut: int, frame: int) -> None:
        """Writes a cut as two parts of it, which show the same frames."""
        placed, place = self._cut(cut), self._table_path("cut", cut)
        if not placed.slot.start < frame / self._fps < placed.slot.end:
            raise BadInput("To split a cut, put the playhead inside it.")
        time = placed.part[0] + frame / self._fps - placed.preceded
        table = self.table(cut)
        (since, until), middle = table.get("part", [0, END]), self._cut_time(placed, time)
        second = table | {"part": [middle, until]}
        self.set("cut", cut, ["part"], [since, middle])
        # A part keeps a transition only if it has some of it.
        first, rest = (frame - 1) / self._fps - placed.slot.start, placed.slot.end - (frame + 1) / self._fps
        for key in () if "each" in table or "part" in table else ("dissolve", "fade_in", "fade_out"):
            seconds = self._scale * self._version.output.length(getattr(placed.table, key), key)
            if key == "fade_out" and seconds <= rest:
                self.set("cut", cut, [key], None)
            elif key != "fade_out" and seconds <= first:
                second.pop(key, None)
        self._document.insert(self._keys("cut"), int(place[-1]), second)

    def add(self, cut: int, shot: str | None) -> None:
        """Adds a shot, or with none a card, after a cut."""
        self._cut(cut)
        index = tables_of_cuts(self._version)[cut] + 1
        if shot:
            self._fix_start(index)
        table = {"shot": shot} if shot else {"card": {"text": "Your words"}, "length": NEW_SECONDS}
        self._document.insert(self._keys("cut"), index, table)

    def remove(self, cut: int) -> None:
        if len(self._version.output.cut) == 1:
            raise BadInput("A film needs at least one cut.")
        place = self._table_path("cut", cut)
        self._fix_start(int(place[-1]))
        self._document.remove(place)

    def move(self, cut: int, to: int) -> None:
        """Moves a cut to the place that another has now."""
        index, goal = (int(self._table_path("cut", one)[-1]) - 1 for one in (cut, to))
        for moved in index, index + 1, goal + (goal > index):
            self._fix_start(moved)
        self._document.move(self._keys("cut"), index, goal)

    def add_title(self, frame: int) -> None:
        title = {"text": "Your title", "from": self._film_time(frame), "length": NEW_SECONDS}
        self._document.insert(self._keys("title"), len(self._version.output.title), title)

    def place_title(self, title: int, start: int, end: int) -> None:
        self.set("title", title, ["from"], self._film_time(start))
        if self._document.get(self._table_path("title", title)).keys() & {"length", "to"} or end < self._version.frames:
            self.set("title", title, ["length"], self._length((end - start) / self._fps / self._scale))

    def remove_title(self, title: int) -> None:
        self._document.remove(self._table_path("title", title))

    def _keys(self, kind: str) -> list[str]:
        """Returns the key path of the list to edit: the output's if it has its own cuts, or else the top level's."""
        name = self._version.request.output
        own = self._version.script.direction.output[name].model_fields_set if name else set()
        return ["output", name, kind] if name and own & {"cut", kind} else [kind]

    def _table_path(self, kind: str, index: int) -> list[str]:
        tables = tables_of_cuts(self._version) if kind == "cut" else range(len(self._version.output.title))
        if not 0 <= index < len(tables):
            raise BadInput(f"There is no {kind} {index + 1}.")
        return [*self._keys(kind), str(tables[index] + 1)]

    def _cut(self, cut: int) -> PlacedCut:
        self._table_path("cut", cut)
        return self._placed[cut]

    def _retime(self, cut: int, start: Fraction | None, length: Fraction) -> None:
        """Gives a cut a length, and if it is not None a start in the visit, in place of its other timing."""
        table, trim = self.table(cut), self._cut(cut).trim
        changes: dict[str, Any] = {"length": self._length(length / self._scale, opens=not cut)}
        # A ramp that names both its ends is scaled to reach them, so it needs them.
        changes |= {"part": None} if trim.ramp and "to" in table else {"part": None, "to": None}
        if self._cut(cut).table.shows_visit:
            if start is not None or ("to" in table and not table.keys() & {"shot", "from"}):
                name = table.get("name", table.get("shot"))
                moment = self._visit_time(trim.start if start is None else start, cut)
                changes = {"name": name, "from": moment, "shot": None} | changes
            changes |= (
                {"speed": _number(trim.speed)} if trim.speed != 1 and not trim.ramp and "speed" not in table else {}
            )
        for key, value in changes.items():
            self.set("cut", cut, [key], value)

    def _fix_start(self, index: int) -> None:
        """Finds the first cut from table `index` on that shows the visit, and gives it a `from` if it has no start.

        Such a cut starts where the one before it ends, so it would otherwise change when its neighbours do.
        """
        played = tables_of_cuts(self._version)
        for later, table in list(enumerate(self._document.get(self._keys("cut"))))[index:]:
            if self._version.output.cut[later].shows_visit:
                if not (table.keys() & {"shot", "from", "each"} or table.keys() >= {"to", "length"}):
                    cut = played.index(later)
                    self.set("cut", cut, ["from"], self._visit_time(self._cut(cut).trim.start, cut))
                return

    def _visit_time(self, time: Fraction, cut: int) -> str | float:
        """Returns a time of the visit as the script writes it: the mark or shot that is there, or else seconds."""
        schedule = self._cut(cut).source.schedule
        near = [] if self._version.request.take else self._nearest(time, {**schedule.starts, **schedule.marks})
        return next(iter(near), _number(max(time, Fraction(0))))

    def _cut_time(self, cut: PlacedCut, time: Fraction) -> str | float:
        """Returns one of a cut's own times as the script writes it."""
        return END if time == cut.trim.length else _number(time / self._scale)

    def _film_time(self, frame: int) -> str | float:
        time = frame / self._fps
        if mark := next(self._nearest(time, self._version.project.marks), None):
            return mark
        return self._length(time / self._scale, opens=True)

    def _nearest(self, time: Fraction, names: dict[str, Fraction]) -> Iterator[str]:
        return (name for name, at in names.items() if abs(at - time) * self._fps <= Fraction(1, 2))

    def _length(self, seconds: Fraction, *, opens: bool = False) -> str | float:
        """Returns a length in bars, beats or seconds. One that `opens` the film counts from the music's first beat."""
        tempo = self._version.output
        counted = seconds - opens * Fraction(str(tempo.first_beat))
        beats = round(counted * (tempo.bpm or 0) / 60)
        # Only a whole number of beats, to within a frame, is written as one.
        if not tempo.bpm or beats < 1 or abs(counted - beats * 60 / tempo.bpm) * self._fps >= 0.999:
            return _number(seconds)
        count, unit = (beats, "beat") if beats % tempo.beats_per_bar else (beats // tempo.beats_per_bar, "bar")
        return f"{count} {unit}{'s' * (count > 1)}"


def _has_timed_keys(value: Any) -> bool:
    """Whether a cut's table, or anything in it, has a key with a time of its own."""
    if isinstance(value, dict):
        return value.keys() >= {"at", "value"} or any(map(_has_timed_keys, value.values()))
    return isinstance(value, list) and any(map(_has_timed_keys, value))


def _number(value: Fraction) -> float:
    return int(value) if value.denominator == 1 else round(float(value), 4)
