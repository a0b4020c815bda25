"""Changes some of a film's cuts, and holds the others still.

A cut depends on its neighbours: one with no start continues from the cut before, a screen's clip takes up from the
screen, a `duration` is shared out among them all, and the film's titles are timed by them. A `Recut` cuts those ties
where an edit would pull on them, and refuses the edit if another cut changes all the same.
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from codescan_render.core.errors import BadInput
from codescan_render.render.sequencing import PlacedCut
from codescan_render.script.clip_table import SCREEN
from codescan_render.script.keys import END
from codescan_render.script.tempo import Named
from codescan_render.script.trimming import first_of
from codescan_render.studio.edits.edit import Draft
from codescan_render.studio.edits.owning import fix_pace, own_list
from codescan_render.studio.edits.title_timing import hold_titles, list_keys
from codescan_render.studio.edits.writing import put
from codescan_render.studio.notation import beats, from_name, number, script_value, seconds
from codescan_render.studio.spellings import NAMED_CAMERA
from codescan_render.studio.version import Version


def table_of(cut: PlacedCut) -> int:
    """Returns the index of the table that a cut comes from. One with `each` plays several."""
    return int(cut.steps[1])


def run_of(version: Version, table: int) -> range:
    """Returns the tables whose repeats take turns with those of this one, and so must stay together."""
    tables = version.output.cut

    def joined(later: int) -> bool:
        return bool(tables[later].each) and tables[later].takes_turns_with(tables[later - 1])

    start = next(index for index in range(table, -1, -1) if not (index and joined(index)))
    return range(start, next((index for index in range(table + 1, len(tables)) if not joined(index)), len(tables)))


class Recut:
    def __init__(self, draft: Draft, index: int, *, retimes: bool = True) -> None:
        """Starts on the cut with this `index` among those that play. Only an edit that `retimes` changes a length."""
        self._draft, self.keys = draft, own_list(draft, "cut")
        if retimes:
            fix_pace(draft)
        self.version = draft.version
        self.placed, self.fps = self.version.project.programme.placed, self.version.project.fps
        self.scale = self.version.project.programme.scale
        self.cut = self.cut_at(index)
        self.table = table_of(self.cut)
        self._order: list[int | None] = list(range(len(self.version.output.cut)))
        """The index that each table had at first, or None for a new one."""
        self._pinned: set[int] = set()

    def cut_at(self, index: int) -> PlacedCut:
        if index >= len(self.placed):
            raise BadInput(f"There is no cut {index + 1}.")
        return self.placed[index]

    def place(self, table: int) -> list[str]:
        """Returns the key path that one of the first tables has now."""
        return [*self.keys, str(self._order.index(table) + 1)]

    def written(self, table: int) -> dict[str, Any]:
        return dict(self._draft.document.get(self.place(table)))

    def write(self, table: int, changes: dict[str, Any]) -> None:
        for key, value in changes.items():
            put(self._draft.document, self.place(table), self.version.output.cut[table], [key], value)

    def make_room_for_camera(self) -> None:
        """Moves the name of a model's camera from the cut's `camera` to its `set`, so that it outlasts a second one."""
        if isinstance(name := self.written(self.table).get("camera"), str):
            self._draft.document.remove([*self.place(self.table), "camera"])
            self._draft.document.set([*self.place(self.table), *NAMED_CAMERA], name)

    def insert(self, after: int, written: dict[str, Any]) -> None:
        """Adds a table after one of the first, or with -1 before them all."""
        index = self._order.index(after) + 1 if after >= 0 else 0
        self._draft.document.insert(self.keys, index, written)
        self._order.insert(index, None)

    def remove(self, table: int) -> None:
        self._draft.document.remove(self.place(table))
        self._order.remove(table)

    def reorder(self, order: list[int]) -> None:
        self._draft.document.reorder(self.keys, order)
        self._order = list(order)

    def pin_after(self, table: int) -> None:
        """Gives a start of its own to the first cut of the visit after a table."""
        later = [cut for cut in self.placed if table_of(cut) > table and cut.table.shows_visit]
        # Under a stretch, a cut that ends at a mark takes its length from all that come before it.
        for cut in later[: 1 if self.scale == 1 else None]:
            self.pin(cut)

    def pin(self, cut: PlacedCut) -> None:
        """Gives a cut, and the other parts of it, a start of their own."""
        table, index = cut.table, self.placed.index(cut)
        if table.each or not table.shows_visit or table_of(cut) in self._pinned:
            return
        self._pinned.add(table_of(cut))
        continues = not (table.shot or table.start or (table.to and table.length))
        if continues or (cut.resumes and cut.trim.start != self.placed[index - 1].trim.start and not table.to):
            if table.length or self.scale == 1:
                self.write(table_of(cut), {"from": self.visit_time(cut, cut.trim.start)})
            else:
                self.retime(cut, cut.trim.start, cut.trim.length)
        for other in (index - 1, index + 1) if continues else (index + 1,):
            if other < len(self.placed) and self.placed[max(index, other)].resumes:
                self.pin(self.placed[other])

    def retime(self, cut: PlacedCut, start: Fraction, length: Fraction) -> None:
        """Gives a cut a start in the visit and a length, at the speed that it has."""
        table, trim = cut.table, cut.trim
        changes: dict[str, Any] = {"length": self.length(cut, length)}
        if table.shows_visit:
            anchored = table.shot or table.start or not (table.to or self.scale != 1)
            changes |= {} if anchored and start == trim.start else {"from": self.visit_time(cut, start)}
            name = table.shot or (table.start.name if isinstance(table.start, Named) else None)
            if not table.name and name not in (None, str(changes.get("from", name)).split()[0]):
                changes["name"] = name
            # A speed that follows from the two ends is kept by those, unless it can be written itself.
            written = trim.speed == (1 if trim.ramp else Fraction(str(table.speed[0].value)))
            if written or not (trim.ramp or isinstance(number(trim.speed), str)):
                changes |= {"to": None} | ({} if written else {"speed": number(trim.speed)})
            else:
                end = start + (trim.end - trim.start) * length / trim.length
                changes |= {"to": self.visit_time(cut, end, ending=True)} | ({} if trim.ramp else {"speed": None})
        self.write(table_of(cut), changes)

    def length(self, cut: PlacedCut, length: Fraction) -> float | str:
        """Returns a cut's length as the script writes it. The film's first counts its beats from the music's first."""
        written = length / self.scale
        return beats(written - cut.clock.lead_in, self.version.output) or seconds(written, self.fps)

    def cut_time(self, cut: PlacedCut, time: Fraction) -> float | str:
        """Returns one of a cut's own times as the script writes it."""
        return END if time == cut.trim.length else seconds(time / self.scale, self.fps)

    def visit_time(self, cut: PlacedCut, time: Fraction, *, ending: bool = False) -> float | str:
        """Returns a time of the visit as a mark or a shot, or else by its offset from the name that the cut has."""
        schedule, when = cut.source.schedule, cut.table.to if ending else cut.table.start
        names = first_of(schedule.marks, schedule.starts, {END: cut.source.playback.duration})
        own = when.name if isinstance(when, Named) else None if ending else cut.table.shot
        exact = () if self.version.project.take_file else (name for name in names if names[name] == time)
        name = own if own and names[own] == time else next(iter(exact), own)
        return from_name(name, time, names, self.fps) if name else seconds(time, self.fps)

    def finish(self, *, changed: bool = True, keeps_end: bool = False) -> None:
        """Moves the titles with their pictures, and refuses the edit if it has changed a cut that it did not name.

        Unless it is `changed`, that goes for the first cut too. If it `keeps_end`, its pictures move as its end does.
        """

        def moved(after: Version, time: Fraction) -> Fraction:
            places, index = self._new_places(after), self.version.project.programme.edit.index_at(time)
            for old in self.placed[index:]:
                if new := places.get((table_of(old), old.repeat)):
                    by_end = keeps_end and table_of(old) == self.table
                    shift = new.slot.end - old.slot.end if by_end else new.slot.origin - old.slot.origin
                    shifted = time + shift if old is self.placed[index] else new.slot.start
                    return min(max(shifted, new.slot.start), new.slot.end)
            return after.project.duration

        self._hold_clips(self.table if changed else None)
        places = self._new_places(hold_titles(self._draft, self.version, moved))
        for old, name in zip(self.placed, self.version.project.shots, strict=True):
            new = places.get((table_of(old), old.repeat))
            if new and not (changed and table_of(old) == self.table) and not _is_same(old, new):
                fix = " Write out its repeats first." if old.table.each else ""
                raise BadInput(f'This would change the cut "{name}" too, which depends on the one before it.{fix}')

    def finish_in_place(self) -> None:
        """Ends an edit that leaves every picture where it is."""
        hold_titles(self._draft, self.version)

    def _new_places(self, after: Version) -> dict[tuple[int | None, int], PlacedCut]:
        """Returns the cuts of a later version, by the index that each one's table had at first and by its repeat."""
        return {(self._order[table_of(cut)], cut.repeat): cut for cut in after.project.programme.placed}

    def _hold_clips(self, edited: int | None) -> None:
        """Gives a `phase` to each clip that would start on another frame, unless it is still matched to its screen."""
        clips = [cut for cut in self.placed if cut.clip and cut.table.clip and cut.table.clip.setting]
        if not clips:
            return
        after = self._draft.version_with(list_keys(self._draft.request, "title"), [])
        places, phases, held = self._new_places(after), defaultdict[int, list[Any]](list), set[int]()
        for old in clips:
            assert old.clip
            table, phase = table_of(old), script_value(old.clip.table.phase[0], self._draft.folder)
            new, screen = places.get((table, old.repeat)), _opens_from(self.placed, old)
            if new and table != edited and new.trim.start != old.trim.start and not old.clip.clip.still:
                now = _opens_from(after.project.programme.placed, new)
                if not (screen and now and now is places.get((table_of(screen), screen.repeat))):
                    first, last = old.clip.clip.loop
                    phase = seconds(old.trim.start % (last - first), self.fps)
                    held.add(table)
            phases[table] += [phase] * (old.repeat - len(phases[table]))
        for table in held:
            written = phases[table] if phases[table][1:] else phases[table][0]
            self._draft.document.set([*self.place(table), "clip", "phase"], written)


def _opens_from(placed: Sequence[PlacedCut], cut: PlacedCut) -> PlacedCut | None:
    """Returns the cut of the visit out of whose screen a cut of footage opens, if they make a match cut."""
    head = next(index for index in range(placed.index(cut), -1, -1) if not placed[index].resumes)
    opens = head and cut.table.clip and cut.table.clip.zoom[0].value == SCREEN
    return placed[head - 1] if opens and placed[head - 1].table.shows_visit else None


def _is_same(old: PlacedCut, new: PlacedCut) -> bool:
    """Whether a cut plays as it did, apart from two ties that are there by design.

    The film's first cut takes in the time before the music's first beat, and a match cut follows its screen.
    """
    if old.clock.lead_in != new.clock.lead_in or (old.clip and old.clip.screen(old.source)):
        return True
    same_visit = not old.table.shows_visit or (old.trim.start, old.trim.speed) == (new.trim.start, new.trim.speed)
    return same_visit and (old.part, old.trim.length) == (new.part, new.trim.length)
