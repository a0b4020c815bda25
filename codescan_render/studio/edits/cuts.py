"""The timeline's edits to cuts. An `index` counts the cuts that play, and a `frame` is one of the film's.

The cuts after one whose length changes slide along with their titles, and keep their pictures. So does a cut that is
moved. A dissolve shows two cuts, and changes with either. The repeats of an `each` are one table, and change together.
"""

import math
from fractions import Fraction
from typing import Any, Literal

from codescan_render.assets.clips import open_whole
from codescan_render.assets.footage import Footage
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import half_up
from codescan_render.render.sequencing import PlacedCut, part_of
from codescan_render.script.keys import END
from codescan_render.studio.edits.edit import Draft, Edit, Index, KeyPath, TableEdit
from codescan_render.studio.edits.recut import Recut, run_of, table_of
from codescan_render.studio.edits.writing import prune, put, put_setting
from codescan_render.studio.notation import nearest_beat, script_value, seconds
from codescan_render.studio.spellings import spellings
from codescan_render.studio.toml_text import Keys
from codescan_render.studio.tracks import tracks_of

NEW_SECONDS = 2
"""The length of a new card, picture or title."""
TIMING = "each", "shot", "from", "to", "length", "total", "quantise", "alternate", "part", "speed", "ease", "clip"
"""The keys of a cut that can change how long it lasts, or where in the visit it ends."""
REPEATING = "each", "total", "quantise", "alternate"


class SetInCut(TableEdit):
    """Writes one key of a cut, or with no value resets it. That changes only the cut's own frames."""

    action: Literal["set in cut"]
    index: Index
    keys: KeyPath
    value: Any = None

    def apply(self, draft: Draft) -> None:
        set_in_cut(draft, self.index, self.keys, self.value)


def set_in_cut(draft: Draft, index: int, keys: Keys, value: Any) -> None:
    recut, document = Recut(draft, index, retimes=keys[0] in TIMING), draft.document
    cut, place = recut.cut, recut.place(recut.table)
    if keys[0] in TIMING:
        recut.pin_after(recut.table)
    spelled = spellings(recut.written(recut.table), type(cut.source.settings))
    if keys[0] == "camera" and value is not None:
        recut.make_room_for_camera()
    keys = spelled.get(tuple(keys), keys)
    if keys[0] == "set" and keys[1:]:
        put_setting(document, [*place, "set"], cut.source.settings, keys[1:], value)
    else:
        put(document, place, recut.version.output.cut[recut.table], keys, value)
    if keys[0] in ("set", "animate"):
        prune(document, place, keys[:-1])
    given = recut.written(recut.table)
    if keys[0] in ("shot", "from", "to") and not given.keys() & {"length", "total", "to", "shot", "clip"}:
        recut.write(recut.table, {"length": recut.length(cut, cut.trim.length)})
    steady = isinstance(given.get("speed"), int | float)
    if steady and given.keys() & {"shot", "from"} and given.keys() >= {"to", "length"}:
        # Any three of the start, the end, the length and the speed decide the fourth.
        recut.write(recut.table, {"length" if keys[0] == "to" else "to": None})
    recut.finish()


class Trim(Edit):
    """Moves a cut's start or end to a frame. Shortening it leaves the frames that remain as they were.

    Its fades move with its ends, and a card is timed anew. A cut that is lengthened beyond its whole spreads its keys
    and its title over the new length. An edge that `snapped` goes to the very time of its mark or beat.
    """

    action: Literal["trim"]
    index: Index
    edge: Literal["start", "end"]
    frame: int
    snapped: bool = False

    def apply(self, draft: Draft) -> None:
        recut = Recut(draft, self.index)
        cut, time, table = recut.cut, self.frame / recut.fps, recut.cut.table
        (since, until), trim = cut.part, cut.trim
        if time >= cut.slot.end if self.edge == "start" else time <= cut.slot.start:
            raise BadInput("A cut needs at least one frame. To remove it, press Delete.")
        if self.edge == "start":
            since += time - cut.slot.start
        else:
            until = self._snapped_end(recut, until + time - cut.slot.end)
        recut.pin_after(recut.table)
        parted = "part" in table.model_fields_set
        if table.each:
            if self.edge == "start" or table.to or parted:
                raise BadInput("This cut repeats, and this edge differs each time. Write out its repeats first.")
            repeats = sum(table_of(other) == recut.table for other in recut.placed) if table.total else 1
            first = next(other for other in recut.placed if table_of(other) == recut.table)
            recut.write(recut.table, {"total" if table.total else "length": recut.length(first, until * repeats)})
        elif parted or (not table.card and (tracks_of(cut) or table.title or (table.clip and since))):
            self._write_part(recut, since, until)
        else:
            recut.retime(cut, self._snapped_start(recut, trim.start + trim.travel(since)), until - since)
        recut.finish(keeps_end=self.edge == "start")

    def _write_part(self, recut: Recut, since: Fraction, until: Fraction) -> None:
        """Plays a part of the cut, whose whole grows if the part lies beyond it."""
        cut, first = recut.cut, min(since, Fraction(0))
        if first and cut.table.clip:
            raise BadInput('The clip starts here. To start it earlier, lower its "in".')
        if cut.resumes:
            recut.pin(cut)
        length = max(until, cut.trim.length) - first
        if length != cut.trim.length:
            recut.retime(cut, cut.trim.start + cut.trim.travel(first), length)
        part = [
            END if time == length else seconds(time / recut.scale, recut.fps) for time in (since - first, until - first)
        ]
        recut.write(recut.table, {"part": None if part == [0, END] else part})

    def _snapped_end(self, recut: Recut, until: Fraction) -> Fraction:
        """Returns the end that gives the cut a whole number of beats, if that is on the same frame."""
        cut, lead_in = recut.cut, recut.cut.clock.lead_in
        length = recut.scale * (
            lead_in + nearest_beat((until - cut.part[0]) / recut.scale - lead_in, recut.version.output)
        )
        on_frame = half_up((cut.preceded + length) * recut.fps) == self.frame
        return cut.part[0] + length if self.snapped and on_frame else until

    def _snapped_start(self, recut: Recut, start: Fraction) -> Fraction:
        """Returns the visit's time of the mark whose first frame the cut now starts with, if there is one."""
        marks = recut.cut.source.schedule.marks.values() if self.snapped and self.edge == "start" else ()
        shown = ((mark, recut.cut.film_time(mark)) for mark in marks)
        return next((mark for mark, time in shown if time and math.ceil(time * recut.fps) == self.frame), start)


class Split(Edit):
    """Writes a cut as two parts of it, the second of which starts at `frame`. That changes no frame."""

    action: Literal["split"]
    index: Index
    frame: Index

    def apply(self, draft: Draft) -> None:
        recut = Recut(draft, self.index, retimes=False)
        cut, time, step = recut.cut, self.frame / recut.fps, 1 / recut.fps
        if not cut.slot.start < time < cut.slot.end:
            raise BadInput("To split a cut, put the playhead inside it.")
        written, middle = recut.written(recut.table), recut.cut_time(cut, cut.part[0] + time - cut.preceded)
        since, until = written.get("part", [0, END])
        first, second = dict[str, Any](part=[since, middle]), dict[str, Any](part=[middle, until])
        # A part keeps a transition or the mark only if it has some of it, so that it can later stand alone.
        whole = not (cut.table.each or "part" in written)
        for key in ("dissolve", "fade_in", "fade_out") if whole else ():
            length = recut.scale * recut.version.output.length(getattr(cut.table, key), key)
            if key == "fade_out" and length <= cut.slot.end - time - step:
                first[key] = None
            elif key != "fade_out" and length <= time - step - cut.slot.start:
                second[key] = None
        if whole and cut.table.mark:
            mark = recut.version.project.marks[cut.table.mark]
            own, other = (first, second) if mark < time else (second, first)
            start, end = (cut.slot.start, time) if mark < time else (time, cut.slot.end)
            own["mark_at"] = round(float((mark - start) / max(end - start - step, step)), 6)
            other |= {"mark": None, "mark_at": None}
        recut.write(recut.table, first)
        recut.insert(recut.table, {key: value for key, value in (written | second).items() if value is not None})
        recut.finish_in_place()


class AddCut(Edit):
    """Adds a `shot` of the visit, the clip or picture that `value` names, or else a card. No other cut changes.

    It goes after the cut at `index` and any that take turns with it, or with -1, first.
    """

    action: Literal["add"]
    index: int
    shot: str | None = None
    value: str | None = None

    def apply(self, draft: Draft) -> None:
        recut = Recut(draft, max(self.index, 0))
        after = run_of(recut.version, recut.table)[-1] if self.index >= 0 else -1
        table: dict[str, Any] = {"card": {"text": "Your words"}, "length": NEW_SECONDS}
        if self.value:
            table = {"clip": self.value} | ({"length": NEW_SECONDS} if _is_still(draft, recut, self.value) else {})
        elif self.shot:
            table = {"shot": self.shot}
        if self.shot or any(cut.resumes for cut in recut.placed if table_of(cut) == after + 1):
            recut.pin_after(after)
        recut.insert(after, table)
        recut.finish(changed=False)


class RemoveCut(Edit):
    """Removes a cut, or with `repeats`, every repeat of it. No other cut changes."""

    action: Literal["remove"]
    index: Index
    repeats: bool = False

    def apply(self, draft: Draft) -> None:
        if not self.repeats:
            write_out(draft, self.index)
        recut = Recut(draft, self.index)
        if len(recut.version.output.cut) == 1:
            raise BadInput("A film needs at least one cut.")
        if recut.cut.table.shows_visit:
            recut.pin_after(recut.table)
        if recut.table + 1 in (run := run_of(recut.version, recut.table)):
            recut.write(recut.table + 1, {"alternate": recut.table > run.start or None})
        recut.remove(recut.table)
        recut.finish()


class MoveCut(Edit):
    """Moves a cut, with any that take turns with it, to the place that the cut `to` has now."""

    action: Literal["move"]
    index: Index
    to: Index

    def apply(self, draft: Draft) -> None:
        recut = Recut(draft, self.index)
        run, goal = (run_of(recut.version, table_of(cut)) for cut in (recut.cut, recut.cut_at(self.to)))
        if run == goal:
            raise BadInput("These cuts are repeats, which play in order. Write them out first.")
        for table in run.start - 1, run[-1], goal[-1] if goal.start > run.start else goal.start - 1:
            recut.pin_after(table)
        order = [table for table in range(len(recut.version.output.cut)) if table not in run]
        at = order.index(goal[-1]) + 1 if goal.start > run.start else order.index(goal.start)
        recut.reorder([*order[:at], *run, *order[at:]])
        recut.finish(changed=False)


class WriteOut(Edit):
    """Writes each repeat of a cut, and of any that take turns with it, as a cut of its own. That changes no frame."""

    action: Literal["write out"]
    index: Index

    def apply(self, draft: Draft) -> None:
        write_out(draft, self.index)


def write_out(draft: Draft, index: int) -> None:
    recut = Recut(draft, index, retimes=False)
    if not recut.cut.table.each:
        return
    run = run_of(recut.version, recut.table)
    repeats = [cut for cut in recut.placed if table_of(cut) in run]
    for cut in reversed(repeats):
        table = {key: value for key, value in script_value(cut.table, draft.folder).items() if key not in REPEATING}
        if cut.table.total:
            table["length"] = recut.length(cut, cut.trim.length)
        if "part" in table:
            table["part"] = [recut.cut_time(cut, time) for time in _played_part(recut, cut)]
        # The first repeat stays in its table, with the comments there.
        if cut is next(other for other in repeats if other.steps == cut.steps) and cut.repeat == 1:
            draft.document.set(recut.place(table_of(cut)), table)
        else:
            recut.insert(run[-1], table)
    for table_index in set(run) - {table_of(cut) for cut in repeats if cut.repeat == 1}:
        recut.remove(table_index)
    recut.finish_in_place()


def _played_part(recut: Recut, cut: PlacedCut) -> tuple[Fraction, Fraction]:
    """Returns a repeat's part, with the time of any parts next to it that are too short to have a frame."""
    tables, run = recut.version.output.cut, run_of(recut.version, table_of(cut))
    played = {table_of(other) for other in recut.placed if other.repeat == cut.repeat}
    resuming = {index for index in run[1:] if tables[index].is_rest_of(tables[index - 1])}
    first = last = table_of(cut)
    while first in resuming and first - 1 not in played:
        first -= 1
    while last + 1 in resuming - played:
        last += 1
    # Those that lie between two played parts go to the earlier.
    since = cut.part[0] if first in resuming else part_of(tables[first], cut.clock, "")[0]
    return since, part_of(tables[last], cut.clock, "")[1]


def _is_still(draft: Draft, recut: Recut, file: str) -> bool:
    """Whether a file is a picture, which has no length of its own."""
    footage = Footage.read({"file": file}, file, draft.folder)
    return open_whole(footage, Inputs(), recut.version.project.production.ground).still
