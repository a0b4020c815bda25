"""Builds a film's timeline of cuts, titles and captions from its script, and refuses a cut that cannot be played."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.notation import parse_seconds
from codescan_render.core.schema import Steps
from codescan_render.protocol.film import AnyFilm
from codescan_render.render.cut import Cut, Fade, TimedGraphic, TitleTimes
from codescan_render.render.cut_placement import beats_of, marks_of, shots_of
from codescan_render.render.directing import Direct, Director
from codescan_render.render.footage_cut import FootagePlayer, effects_asked
from codescan_render.render.sequencing import PlacedCut, fovs_around, placed_cuts, span_of, written_cuts
from codescan_render.render.sources import CutSource
from codescan_render.render.titling import Retiming, Titling
from codescan_render.script.animation import LookAnimation
from codescan_render.script.cuts import CutTable
from codescan_render.script.overrides import Overrides, locating_errors
from codescan_render.script.reading import Script
from codescan_render.script.repeating import item_counts
from codescan_render.script.schedule import PlayedBeat, Schedule, Shot
from codescan_render.script.second_camera import SecondCamera
from codescan_render.script.trimming import Trim, first_of
from codescan_render.timeline.edit_list import EditList

OVERRUN = Fraction(1, 10)
"""The seconds, or else the one frame, by which a cut may outlast the visit so as to end on a whole frame."""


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
    placed: Sequence[PlacedCut]
    """How each of `cuts` came from the script. It is empty if the script has no cuts."""
    title_times: Sequence[TitleTimes]
    names: Mapping[str, Fraction]
    """The marks and the starts of shots, by which a title may be timed."""

    @property
    def scale(self) -> Fraction:
        """The factor on the lengths that the script gives, which fits the cuts to a duration."""
        return self.placed[0].clock.scale if self.placed else Fraction(1)


class Assembly:
    def __init__(
        self,
        script: Script,
        output: str | None,
        film: AnyFilm,
        open_source: Callable[[Overrides | None], CutSource],
        fps: Fraction,
        inputs: Inputs,
        direct: Direct | None = None,
    ) -> None:
        """`open_source` opens the film with a cut's `set` table or, given None, with the script's settings alone."""
        self._script, self._name, self._output = script, output, script.output(output)
        self._film, self._open_source, self._fps, self._inputs = film, open_source, fps, inputs
        self._base, self._direct = open_source(None), direct

    def programme(self, duration: Fraction | None, stretch: Fraction, *, has_audio: bool) -> Programme:
        """Builds the timeline. A `duration`, in seconds, scales every cut, and moves the titles and captions too.

        With none, the cuts are scaled by `stretch`. If the film `has_audio`, its captions do not move, since the
        soundtrack is never stretched.
        """
        base, output = self._base, self._output
        placed = self._placed(duration, stretch) if output.cut else []
        scale = placed[0].clock.scale if placed else Fraction(1)
        titling = Titling(output, self._place, self._inputs, scale, self._fps)
        loop = scale * output.length(output.loop, self._place("loop"))
        if placed:
            cuts = [self._cut(placed, index, titling) for index in range(len(placed))]
            dissolves = [self._transition(placed, index, "dissolve")[::2] for index in range(len(placed))]
            edit = EditList([cut.slot for cut in placed], dissolves, loop)
            shots, marks = shots_of(placed, self._place), marks_of(placed, self._fps, self._place)
            beats: Sequence[PlayedBeat] = beats_of(placed, list(shots))
            names = first_of(marks, {name: shot.start for name, shot in shots.items()})
        else:
            edit, schedule = EditList.uncut(base.playback.duration, loop), base.schedule
            cuts = [Cut(base, Trim(Fraction(0), edit.duration), director=self._director(base, Fraction(0), None))]
            names = first_of(schedule.marks, schedule.starts)
            shots, marks, beats = (
                (schedule.shots, schedule.marks, schedule.beats) if isinstance(schedule, Schedule) else ({}, {}, ())
            )
        if loop > edit.duration / 2:
            whole = f"{float(edit.duration):.2f} s"
            raise BadInput(f"{self._place('loop')}: it may take at most half of the film's {whole}.")
        retime = None if placed else self._retiming("title", duration, scale)
        footage = [cut.slot[:2] for cut in placed if cut.table.clip]
        titles = [titling.film_title(n, base, names, edit.duration, retime, footage) for n in range(len(output.title))]
        retime = None if has_audio else self._retiming("captions", duration, scale)
        captions = titling.captions(base, edit.duration, retime)
        return Programme(edit, cuts, titles, captions, shots, marks, beats, titling.texts, placed, titling.times, names)

    def _retiming(self, key: str, duration: Fraction | None, scale: Fraction) -> Retiming | None:
        """Returns the function that moves the titles' or captions' times to fit `duration`, or None if they stay.

        `key` is "title" or "captions". Times in an output's own table were written for that output at its own duration,
        and other times for the main film.
        """
        output, schedule = self._output, self._base.schedule
        if duration is None or not getattr(output, key):
            return None
        own = self._script.origin((key, "file") if key == "captions" else (key,), self._name).within and output.duration
        timed_to = parse_seconds(own, self._place("duration")) if own else None
        if output.cut:
            factor = duration / timed_to if timed_to else scale
            return lambda time: time * factor
        if not isinstance(schedule, Schedule):
            return None
        return partial(schedule.fitted_to(timed_to).retimed, fitted=schedule)

    def _place(self, *steps: str | int) -> str:
        return self._script.place(steps, self._name)

    def _overrides(self, data: dict[str, object], *steps: str | int) -> Overrides:
        origin = self._script.origin(steps, self._name)
        return Overrides(data, origin.source, origin.folder, origin.within + steps)

    def _placed(self, duration: Fraction | None, stretch: Fraction) -> list[PlacedCut]:
        def source_of(table: CutTable, steps: Steps) -> CutSource:
            return self._open_source(self._overrides(table.set, *steps, "set")) if table.set else self._base

        counts = item_counts(self._film, self._base.settings)
        written = written_cuts(self._output, counts, source_of, self._inputs, self._place)
        return placed_cuts(written, self._output, self._fps, duration, stretch, self._place)

    def _transition(self, cuts: Sequence[PlacedCut], index: int, key: str) -> tuple[Fraction, Fraction, Fraction]:
        """Returns the start and end in the film of the span that a transition belongs to, and the transition's length.

        `key` is "dissolve", "fade_in" or "fade_out".
        """
        cut, (start, end) = cuts[index], span_of(cuts, index, key)
        where = f"{self._place(*cut.steps)}.{key}"
        seconds = cut.clock.scale * self._output.length(getattr(cut.table, key), where)
        available = sum(one.part[1] - one.part[0] for one in cuts if start <= one.slot.start < end) if seconds else 0
        if seconds > available:
            raise BadInput(f"{where}: this is longer than its cut, which lasts {float(available):.2f} s.")
        return start, end, seconds

    def _fade(self, cuts: Sequence[PlacedCut], index: int) -> Fade | None:
        cut, (first, _, opening) = cuts[index], self._transition(cuts, index, "fade_in")
        _, end, closing = self._transition(cuts, index, "fade_out")
        began, _, dissolve = self._transition(cuts, index, "dissolve")
        if not (opening or began):  # With nothing before it, the first cut dissolves from the fade's colour.
            first, opening = began, dissolve
        first, last = first - cut.slot.origin, end - 1 / self._fps - cut.slot.origin
        return Fade(cut.table.fade_colour, opening, closing, first, last) if opening or closing else None

    def _cut(self, cuts: Sequence[PlacedCut], index: int, titling: Titling) -> Cut:
        (table, steps, source, trim, clock, *_), clip, slot = cuts[index], cuts[index].clip, cuts[index].slot
        # A film with no visitor plays on for as long as its cuts need.
        where, visit = self._place(*steps), Fraction(MAX_SECONDS) if self._film.seconds else source.playback.duration
        this = "this cut" if clock.scale == 1 else "fitted to the film's duration, this cut"
        if slot.start == slot.end:
            raise BadInput(f"{where}: {this} is too short to have a frame at {float(self._fps):.5g} fps.")
        if table.shows_visit and (trim.start < 0 or trim.end > visit + max(OVERRUN, 1 / self._fps)):
            span = f"from {float(trim.start):.2f} s to {float(trim.end):.2f} s of the visit"
            cause = f".speed: with this ramp, {this}" if trim.ramp else f": {this}"
            raise BadInput(f"{where}{cause} runs {span}, which lasts {float(visit):.2f} s.")
        camera = animation = card = title = footage = None
        if clip:
            effects = effects_asked(table, self._film, where)
            footage = FootagePlayer(clip, trim, clock, effects, list(fovs_around(cuts, index)))
        if table.animate:
            keys = self._overrides(table.animate, *steps, "animate")
            animation = LookAnimation(keys, clock, source.settings, self._film.look)
            if self._film.seconds:  # With no visit to act out, a name that the film lacks can be found at once.
                with locating_errors([keys]):
                    first = source.production.visit().snapshot()
                    source.production.describe(first, Fraction(0), animation=animation.at(Fraction(0)))
        director = self._director(source, slot.origin, animation)
        if table.camera:
            subjects, aspect = source.production.subjects(), source.production.viewport.aspect
            animated = keyed.at if (keyed := director or animation) else lambda _: None
            camera = SecondCamera(table.camera, clock, subjects, aspect, f"{where}.camera", animated)
        if table.card:
            card = titling.card(table.card, source, (*steps, "card"), trim.length)
        if table.title:
            title = titling.cut_title(table.title, cuts[index], card)
        return Cut(source, trim, card, camera, animation, title, self._fade(cuts, index), footage, director)

    def _director(self, source: CutSource, origin: Fraction, own: LookAnimation | None) -> Director | None:
        return self._direct and Director(self._direct, self._film.look, source, origin, own)
