"""Lays a script's cuts end to end: finds the part of the visit that each shows, and its place in the film."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_CUTS, MAX_SECONDS
from codescan_render.core.schema import Steps
from codescan_render.render.footage_cut import CutClip, Handover
from codescan_render.render.sources import CutSource
from codescan_render.script.cuts import CutTable
from codescan_render.script.keys import KeyClock
from codescan_render.script.repeating import repeated
from codescan_render.script.tables import Output
from codescan_render.script.tempo import Named
from codescan_render.script.trimming import Trim, trimmed, written_lengths
from codescan_render.timeline.edit_list import Slot


class WrittenCut(NamedTuple):
    """A cut as the script gives it, or one repeat of one."""

    table: CutTable
    steps: Steps
    """The keys that lead to the table in the script."""
    source: CutSource
    clip: CutClip | None
    length: Fraction
    """Its seconds, or 0 if it lasts until it reaches its end."""
    repeat: int
    """The number that its `{n}` stands for, or 1 if it has no `each`."""


class PlacedCut(NamedTuple):
    """A cut with its part of the visit or of its clip, and its `slot` in the film."""

    table: CutTable
    steps: Steps
    source: CutSource
    trim: Trim
    clock: KeyClock
    part: tuple[Fraction, Fraction]
    """The first and last second of its own time that it plays."""
    resumes: bool
    """Whether it is the rest of the cut before it."""
    clip: CutClip | None
    repeat: int
    preceded: Fraction
    """The seconds that the cuts before it last, before they are rounded to frames."""
    slot: Slot

    def handover(self, earlier: Handover | None, clip: CutClip) -> Fraction | None:
        """Returns where a screen's clip stands after this cut. The `earlier` handover says where it stood before."""
        time, screen = self.trim.at(self.slot.end - self.slot.origin), clip.screen(self.source)
        if screen and self.table.shows_visit:
            return screen.position_at(time)
        if screen and self.clip and self.clip.table.setting == clip.table.setting:
            return self.clip.clip.position_at(time)
        return earlier(clip) if earlier and screen else None

    def film_time(self, time: Fraction) -> Fraction | None:
        """Converts a time of the visit to a time of the film, or returns None if this cut does not show it."""
        elapsed, (start, end, origin) = self.trim.reaches(time) if self.table.shows_visit else None, self.slot
        return origin + elapsed if elapsed is not None and start <= origin + elapsed < end else None


def written_cuts(
    output: Output,
    counts: Mapping[str, int],
    source_of: Callable[[CutTable, Steps], CutSource],
    inputs: Inputs,
    place: Callable[..., str],
) -> list[WrittenCut]:
    """Returns an output's cuts, and one with `each` once for each item. `counts` are the numbers of items."""
    groups, count = list[list[list[WrittenCut]]](), 0
    for index, written in enumerate(output.cut):
        where = place(*(steps := ("cut", index)))
        tables = repeated(written, written.each, counts, where)
        if count + len(tables) > MAX_CUTS:
            raise BadInput(f"{where}: with its repeats, the film has more than the limit of {MAX_CUTS} cuts.")
        lengths = written_lengths(written, len(tables), output, where)
        repeats = []
        for repeat, (table, length) in enumerate(zip(tables, lengths, strict=True), 1):
            source = source_of(table, steps)
            table = table.model_copy(update={"clip": table.clip.for_repeat(repeat)}) if table.clip else table
            clip = CutClip(table.clip, source, inputs, where) if table.clip else None
            repeats.append([WrittenCut(table, steps, source, clip, length, repeat)])
        before = output.cut[index - 1] if index and output.cut[index - 1].each == written.each else None
        if written.alternate and not before:
            raise BadInput(f'{where}.alternate: the cut before must have the same "each".')
        if before and written.takes_turns_with(before):
            repeats = [first + rest for first, rest in zip(groups.pop(), repeats, strict=True)]
        groups.append(repeats)
        count += len(tables)
    return [cut for repeats in groups for parts in repeats for cut in parts]


def placed_cuts(
    written: Sequence[WrittenCut],
    output: Output,
    fps: Fraction,
    duration: Fraction | None,
    stretch: Fraction,
    place: Callable[..., str],
) -> list[PlacedCut]:
    """Returns the cuts in their places, scaled to fit a `duration` or else by `stretch`."""
    cuts = list(_trimmed(written, output, fps, Fraction(1), place))
    if duration == 0:
        raise BadInput("A duration of 0 s cannot be met: every cut needs a frame.")
    scale = duration / sum(cut.part[1] - cut.part[0] for cut in cuts) if duration else stretch
    if duration or scale != 1:
        measured = [one._replace(length=one.length or cut.trim.length) for one, cut in zip(written, cuts, strict=True)]
        cuts = list(_trimmed(measured, output, fps, scale, place))
    if cuts[-1].slot.end > MAX_SECONDS:
        raise BadInput(f"{place('cut')}: the cuts last longer than the limit of {MAX_SECONDS} s.")
    kept, follows = [], False
    for cut in cuts:
        # A part of one repeat may have no frame where that of another has.
        follows = follows and cut.resumes
        if cut.slot.start < cut.slot.end or not (cut.table.each and "part" in cut.table.model_fields_set):
            kept.append(cut._replace(resumes=follows))
            follows = True
    if not kept:
        raise BadInput(f"{place(*cuts[0].steps, 'part')}: no repeat of this cut has a frame there.")
    return kept


def span_of(cuts: Sequence[PlacedCut], index: int, key: str) -> tuple[Fraction, Fraction]:
    """Returns the start and end in the film to which a cut's transition or mark belongs, whichever `key` names.

    Those are the cut's own, unless it is one of several parts that play without a break and agree in that key.
    """

    def joined(later: int) -> bool:
        return cuts[later].resumes and getattr(cuts[later].table, key) == getattr(cuts[later - 1].table, key)

    first = last = index
    while joined(first):
        first -= 1
    while last + 1 < len(cuts) and joined(last + 1):
        last += 1
    return cuts[first].slot.start, cuts[last].slot.end


def fovs_around(cuts: Sequence[PlacedCut], index: int) -> Iterator[float | None]:
    """Yields the last `camera.fov` of the visit before a cut, and the first one after it. None is the page's own."""
    for side, key in (cuts[:index][::-1], -1), (cuts[index:], 0):
        camera = next((cut.table.camera for cut in side if cut.table.shows_visit), None)
        yield camera.fov[key].value if camera and camera.fov else None


def _trimmed(
    written: Sequence[WrittenCut], output: Output, fps: Fraction, scale: Fraction, place: Callable[..., str]
) -> Iterator[PlacedCut]:
    """Yields each cut with its part of the visit. The rest of a cut is timed just as its first part was."""
    before, after, lead_in = None, Fraction(0), Fraction(str(output.first_beat))
    handover: Handover | None = None
    total = Fraction(0)
    for table, steps, source, clip, length, repeat in written:
        resumes, where = bool(before and _resumes(table, before)), place(*steps)
        if before and not resumes:
            lead_in, handover = Fraction(0), partial(before.handover, handover)
            if before.table.shows_visit:
                after = before.trim.start + before.trim.travel(before.part[1])
        clock = KeyClock(scale * (length + lead_in * _in_bars(table)), output, table.ease, scale, lead_in)
        if clip:
            trim = clip.trimmed(table, clock, handover, fps, where)
        else:
            trim = trimmed(table, clock, after, source.schedule, source.playback.duration, where)
        clock = clock._replace(length=trim.length)
        since, until = part_of(table, clock, where)
        if before and resumes and not (table.to or table.shot):  # It does not jump, even if its speed is another.
            trim = trim._replace(start=before.trim.start + before.trim.travel(since) - trim.travel(since))
        if until < since or (until == since and not table.each):
            raise BadInput(f"{where}.part: it would end at {float(until):g} s, and it starts at {float(since):g} s.")
        slot = Slot.after(total, since, until, fps)
        before = PlacedCut(table, steps, source, trim, clock, (since, until), resumes, clip, repeat, total, slot)
        yield before
        total += until - since


def part_of(table: CutTable, clock: KeyClock, where: str) -> tuple[Fraction, Fraction]:
    """Returns the seconds that a cut's `part` names. Repeats differ in length, so theirs stop at their ends."""
    endless = clock._replace(length=Fraction(MAX_SECONDS))
    since, until = (
        min((clock if not table.each or isinstance(when, Named) else endless).time(when, f"{where}.part"), clock.length)
        for when in table.part
    )
    return since, until


def _in_bars(table: CutTable) -> bool:
    """Whether a cut's length is written in the music's time."""
    length = table.total or table.length
    return length is not None and length.seconds is None


def _shown(table: CutTable) -> object:
    """Returns a value that is equal for two cuts if both show the visit, or a card, or one clip from one `in`."""
    return (table.clip.file, table.clip.setting, table.clip.start) if table.clip else table.shows_visit


def _resumes(table: CutTable, before: PlacedCut) -> bool:
    """Whether a cut is timed as the one before it is, and its `part` starts where that one's ends."""
    with suppress(BadInput):
        alike = all(getattr(table, key) == getattr(before.table, key) for key in ("shot", "start", "to", "length"))
        return alike and _shown(table) == _shown(before.table) and part_of(table, before.clock, "")[0] == before.part[1]
    return False
