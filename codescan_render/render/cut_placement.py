"""Converts the visit's marks and beats to times in a film that has cuts, and names the cuts."""

import itertools
from collections.abc import Callable, Sequence
from fractions import Fraction

from codescan_render.core.errors import BadInput
from codescan_render.core.maths import half_up
from codescan_render.render.sequencing import PlacedCut, span_of
from codescan_render.script.repeating import NUMBER
from codescan_render.script.schedule import PlayedBeat, Shot
from codescan_render.script.tempo import Named


def shots_of(cuts: Sequence[PlacedCut], place: Callable[..., str]) -> dict[str, Shot]:
    """Names each cut by its `name`, or else by what it starts from. A name that is taken gets a number."""
    shots: dict[str, Shot] = {}
    chosen = {cut.table.name for cut in cuts}
    for number, (table, steps, *_, slot) in enumerate(cuts, 1):
        if NUMBER in f"{table.name}{table.mark}":
            raise BadInput(f'{place(*steps)}: the {NUMBER} in a name goes with "each".')
        stem = table.name or table.shot or (table.start.name if isinstance(table.start, Named) else None)
        stem = stem or ("card" if table.card else "clip" if table.clip else f"cut-{number}")
        names = (f"{stem}-{count}" if count > 1 else stem for count in itertools.count(1))
        name = next(name for name in names if name not in shots and (name == table.name or name not in chosen))
        shots[name] = Shot(name, slot.start, slot.end)
    return shots


def marks_of(cuts: Sequence[PlacedCut], fps: Fraction, place: Callable[..., str]) -> dict[str, Fraction]:
    """Returns the film's time of each mark, in order. A mark of the visit is where a cut first shows it."""
    own: dict[str, Fraction] = {}
    marks: dict[str, Fraction] = {}
    for index, cut in enumerate(cuts):
        if mark := cut.table.mark:
            start, end = span_of(cuts, index, "mark")
            if mark in own and start == cut.slot.start:
                raise BadInput(f'{place(*cut.steps, "mark")}: an earlier cut has the mark "{mark}". Give each its own.')
            own[mark] = start + half_up(cut.table.mark_at * ((end - start) * fps - 1)) / fps
        for name, time in cut.source.schedule.marks.items():
            if name not in marks and (shown := cut.film_time(time)) is not None:
                marks[name] = shown
    return dict(sorted((marks | own).items(), key=lambda mark: mark[1]))


def beats_of(cuts: Sequence[PlacedCut], shots: Sequence[str]) -> list[PlayedBeat]:
    """Returns a beat, in the film's time, wherever a cut shows its start. `shots` are the cuts' names."""
    return [
        beat._replace(shot=name, start=start, end=cut.film_time(beat.end) or cut.slot.end)
        for cut, name in zip(cuts, shots, strict=True)
        for beat in cut.source.schedule.beats
        if (start := cut.film_time(beat.start)) is not None
    ]
