"""Builds a film's timeline of cuts, titles and captions from its script, and refuses a cut that cannot be played."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_CUTS, MAX_SECONDS
from codescan_render.core.notation import parse_seconds
from codescan_render.protocol.film import AnyFilm
from codescan_render.render.cut import Cut, Fade, TimedGraphic
from codescan_render.render.cut_placement import PlacedCut, beats_of, marks_of, shots_of
from codescan_render.render.sources import CutSource
from codescan_render.render.titling import Retiming, Titling
from codescan_render.script.animation import LookAnimation
from codescan_render.script.cuts import CutTable
from codescan_render.script.easing import SLOPES
from codescan_render.script.overrides import Overrides
from codescan_render.script.reading import Script
from codescan_render.script.repeating import item_counts, repeated
from codescan_render.script.schedule import PlayedBeat, Schedule, Shot
from codescan_render.script.second_camera import SecondCamera
from codescan_render.script.trimming import Trim, first_of, trimmed, written_length
from codescan_render.timeline.edit_list import EditList, boundaries


class Programme(NamedTuple):
    """A film's timeline: its cuts, titles, captions, shots and marks, in seconds of the finished film."""

    edit: EditList
    cuts: Sequence[Cut]
    titles: Sequence[TimedGraphic]
    captions: Sequence[TimedGraphic]
    """The captions are in order, and do not overlap."""
    shots: dict[str, Shot]
    marks: dict[str, Fraction]
    beats: Sequence[PlayedBeat]
    texts: dict[str, str]
    """The text of each card, title and caption by its key in the script, for `check` to compare."""
    scale: Fraction = Fraction(1)
    """The factor on the lengths that the script gives, which fits the cuts to a duration."""


class Assembly:
    def __init__(
        self,
        script: Script,
        output: str | None,
        film: AnyFilm,
        open_source: Callable[[Overrides | None], CutSource],
        fps: Fraction,
        inputs: Inputs,
    ) -> None:
        """`open_source` opens the film with a cut's `set` table or, given None, with the script's settings alone."""
        self._script, self._name, self._output = script, output, script.output(output)
        self._film, self._open_source, self._fps, self._inputs = film, open_source, fps, inputs
        self._base = open_source(None)

    def programme(self, duration: Fraction | None, *, has_audio: bool) -> Programme:
        """Builds the timeline. A `duration`, in seconds, scales every cut, and moves the titles and captions too.

        If the film `has_audio`, its captions do not move, since the soundtrack is never stretched.
        """
        base, output = self._base, self._output
        placed, scale = self._placed(duration) if output.cut else ([], Fraction(1))
        titling = Titling(output, self._place, self._inputs, scale)
        if placed:
            cuts = [self._cut(cut, scale, titling) for cut in placed]
            bounds = [Fraction(0), *(cut.end for cut in placed)]
            dissolves = [self._transition(cut, "dissolve", scale) for cut in placed]
            shots, marks = shots_of(placed, self._place), marks_of(placed, self._fps, self._place)
            beats: Sequence[PlayedBeat] = beats_of(placed, list(shots))
            names = first_of(marks, {name: shot.start for name, shot in shots.items()})
        else:
            bounds, dissolves, schedule = [Fraction(0), base.playback.duration], [Fraction(0)], base.schedule
            cuts, names = [Cut(base, Trim(*bounds))], first_of(schedule.marks, schedule.starts)
            shots, marks, beats = (
                (schedule.shots, schedule.marks, schedule.beats) if isinstance(schedule, Schedule) else ({}, {}, ())
            )
        loop = scale * output.length(output.loop, self._place("loop"))
        if loop > bounds[-1] / 2:
            raise BadInput(f"{self._place('loop')}: it may take at most half of the film's {float(bounds[-1]):.2f} s.")
        retime = None if placed else self._retiming("title", duration, scale)
        titles = [
            titling.title(table, base, ("title", index), names, bounds[-1], retime)
            for index, table in enumerate(output.title)
        ]
        showing = [(title.start, title.end, table.place) for title, table in zip(titles, output.title, strict=True)]
        showing += [
            (at.start + cut.title.start, min(at.start + cut.title.end, at.end), at.table.title.place)
            for at, cut in zip(placed, cuts, strict=False)
            if cut.title and at.table.title
        ]
        retime = None if has_audio else self._retiming("captions", duration, scale)
        captions = titling.captions(base, bounds[-1], retime, showing)
        edit = EditList(bounds, dissolves, loop)
        return Programme(edit, cuts, titles, captions, shots, marks, beats, titling.texts, scale)

    def _retiming(self, key: str, duration: Fraction | None, scale: Fraction) -> Retiming | None:
        """Returns the function that moves the titles' or captions' times to fit `duration`, or None if they stay.

        `key` is "title" or "captions". Times in an output's own table were written for that output at its own duration,
        and other times for the main film.
        """
        output, schedule = self._output, self._base.schedule
        if duration is None or not getattr(output, key):
            return None
        own = self._script.origin((key,), self._name).within and output.duration
        timed_to = parse_seconds(own, self._place("duration")) if own else None
        if output.cut:
            factor = duration / timed_to if timed_to else scale
            return lambda time: time * factor
        if not isinstance(schedule, Schedule):
            return None
        written = self._script.schedule(self._base.settings, self._name, timed_to)
        return partial(written.retimed, fitted=schedule)

    def _place(self, *steps: str | int) -> str:
        return self._script.place(steps, self._name)

    def _overrides(self, data: dict[str, object], *steps: str | int) -> Overrides:
        origin = self._script.origin(steps, self._name)
        return Overrides(data, origin.source, origin.folder, origin.within + steps)

    def _placed(self, duration: Fraction | None) -> tuple[list[PlacedCut], Fraction]:
        """Returns the cuts in their places, and the factor on their lengths that gives the film its `duration`."""
        cuts, scale = list(self._trimmed()), Fraction(1)
        if duration is not None:
            if not duration:
                raise BadInput("A duration of 0 s cannot be met: every cut needs a frame.")
            scale, after = duration / sum(cut.trim.length for cut in cuts), Fraction(0)
            for index, cut in enumerate(cuts):
                trim = self._trim(cut.table, cut.source, scale * cut.trim.length, after, self._place(*cut.steps))
                cuts[index], after = cut._replace(trim=trim), trim.end
        bounds = boundaries([cut.trim.length for cut in cuts], self._fps)
        if bounds[-1] > MAX_SECONDS:
            raise BadInput(f"{self._place('cut')}: the cuts last longer than the limit of {MAX_SECONDS} s.")
        spans = zip(cuts, pairwise(bounds), strict=True)
        return [cut._replace(start=start, end=end) for cut, (start, end) in spans], scale

    def _trimmed(self) -> Iterator[PlacedCut]:
        """Yields the cuts at their written lengths. A cut with `each` is yielded once for each item."""
        counts, after, total = item_counts(self._film, self._base.settings), Fraction(0), 0
        for index, written in enumerate(self._output.cut):
            where = self._place("cut", index)
            tables = repeated(written, written.each, counts, where)
            if total + len(tables) > MAX_CUTS:
                raise BadInput(f"{where}: with its repeats, the film has more than the limit of {MAX_CUTS} cuts.")
            for table in tables:
                own = self._overrides(table.set, "cut", index, "set")
                source = self._open_source(own) if table.set else self._base
                length = written_length(table, len(tables), self._output, where, opens=not total)
                trim = self._trim(table, source, length, after, where)
                after, total = trim.end, total + 1
                yield PlacedCut(table, ("cut", index), source, trim)

    def _trim(self, table: CutTable, source: CutSource, length: Fraction | None, after: Fraction, where: str) -> Trim:
        return trimmed(table, length, after, source.schedule, source.playback.duration, self._output, where)

    def _transition(self, cut: PlacedCut, key: str, scale: Fraction) -> Fraction:
        """Returns the seconds of a cut's "dissolve", "fade_in" or "fade_out", whichever `key` names."""
        where = f"{self._place(*cut.steps)}.{key}"
        seconds = scale * self._output.length(getattr(cut.table, key), where)
        if seconds > cut.trim.length:
            raise BadInput(f"{where}: this is longer than its cut, which lasts {float(cut.trim.length):.2f} s.")
        return seconds

    def _cut(self, cut: PlacedCut, scale: Fraction, titling: Titling) -> Cut:
        table, steps, source, trim, start, end = cut
        where, visit = self._place(*steps), source.playback.duration
        this = "this cut" if scale == 1 else "fitted to the film's duration, this cut"
        if start == end:
            raise BadInput(f"{where}: {this} is too short to have a frame at {float(self._fps):.5g} fps.")
        if not table.card and (trim.start < 0 or trim.end > visit):
            span = f"from {float(trim.start):.2f} s to {float(trim.end):.2f} s"
            raise BadInput(f"{where}: {this} runs {span} of the visit, which lasts {float(visit):.2f} s.")
        dissolve, opening, closing = (self._transition(cut, key, scale) for key in ("dissolve", "fade_in", "fade_out"))
        # With nothing before it, the first cut dissolves from the fade's colour.
        opening = opening or (Fraction(0) if start else dissolve)
        camera = animation = card = title = None
        if table.camera:
            aspect = source.production.viewport.aspect
            camera = SecondCamera(table.camera, source.production.subjects(), aspect, f"{where}.camera")
        if table.animate:
            keys = self._overrides(table.animate, *steps, "animate")
            animation = LookAnimation(keys, source.settings, self._film.look)
        if table.card:
            card = titling.card(table.card, source, (*steps, "card"), trim.length)
        if table.title:
            title = titling.title(table.title, source, (*steps, "title"), {}, trim.length)
        fade = Fade(table.fade_colour, opening, closing, end - start - 1 / self._fps) if opening or closing else None
        page = not table.camera or table.camera.overlay
        return Cut(source, trim, card, camera, page, animation, SLOPES[table.ease], title, fade)
