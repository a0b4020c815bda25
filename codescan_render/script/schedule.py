"""When each beat plays. Timing follows from the script alone, never from what happens on the page."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import accumulate, pairwise
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.maths import half_up
from codescan_render.core.schema import Steps, place_in
from codescan_render.core.units import RATE
from codescan_render.script.beats import Beat, ShotTable
from codescan_render.script.repeating import NUMBER, repeated
from codescan_render.script.tempo import Tempo


class Shot(NamedTuple):
    name: str
    start: Fraction
    end: Fraction
    """The first moment that is not part of the shot."""


class PlayedBeat(NamedTuple):
    shot: str
    label: str
    start: Fraction
    end: Fraction
    mark: str | None


class Cue(NamedTuple):
    """A scheduled beat. Its action runs from the tick `start` to `acted`, and its hold from there to `end`."""

    beat: Beat
    shot: str
    where: str
    """The beat's place in the script, for messages."""
    start: int = 0
    acted: int = 0
    end: int = 0

    def error(self, cause: str) -> BadInput:
        return BadInput(f"{self.where} ({self.beat.label}): {cause}")


class Schedule:
    """The times of a script's beats, shots and marks."""

    def __init__(
        self,
        shots: Mapping[str, ShotTable],
        source: str,
        duration: Fraction | None = None,
        tempo: Tempo | None = None,
        counts: Mapping[str, int] | None = None,
        place: Callable[[Steps], str] | None = None,
    ) -> None:
        """With a `duration`, the beats after the last pinned one are fitted to end then.

        `counts` says how often each word of `each` repeats. `place` says where a beat was written, if not in `source`.
        """
        place = place or partial(place_in, source)
        cues = [cue for name, shot in shots.items() for cue in _cues(name, shot, counts or {}, place)]
        self.cues = _timed(cues, duration, tempo or Tempo())
        self.fitted_to = partial(Schedule, shots, source, tempo=tempo, counts=counts, place=place)
        """Returns the same beats, fitted to another duration, or with None, as they were written."""
        self.beats = tuple(
            PlayedBeat(cue.shot, cue.beat.label, Fraction(cue.start, RATE), Fraction(cue.end, RATE), cue.beat.mark)
            for cue in self.cues
        )
        self.shots: dict[str, Shot] = {}
        for beat in self.beats:
            self.shots[beat.shot] = Shot(beat.shot, self.shots.get(beat.shot, beat).start, beat.end)
        self.starts = {name: shot.start for name, shot in self.shots.items()}
        self.marks: dict[str, Fraction] = {}
        for cue in self.cues:
            named = [(cue.beat.mark, cue.beat.mark_at)] if cue.beat.mark else []
            for mark, share in [*cue.beat.marks.items(), *named]:
                if NUMBER in mark:
                    raise cue.error(f'the {NUMBER} in the mark "{mark}" goes with "each".')
                if mark in self.marks:
                    fix = f'Give each its own name, or with "each", write "{mark}-{NUMBER}".'
                    raise cue.error(f'an earlier beat has the mark "{mark}". {fix}')
                self.marks[mark] = Fraction(cue.start + half_up(share * (cue.end - 1 - cue.start)), RATE)
        if self.beats and self.beats[-1].end > MAX_SECONDS:
            raise BadInput(f"{source}: the beats last longer than the limit of {MAX_SECONDS} s.")

    @classmethod
    def unattended(cls, name: str, seconds: Fraction, source: str, duration: Fraction | None) -> "Schedule":
        """Returns the one shot of a film that has no visitor."""
        beat = {"hold": max(float(seconds), 1 / RATE), "marks": {"opening": 0.0, "midway": 0.5}}
        return cls({name: ShotTable.read({"beats": [beat]}, source)}, source, duration)

    def shot(self, name: str) -> Shot:
        return self.shots[name]

    def retimed(self, time: Fraction, fitted: "Schedule") -> Fraction:
        """Maps a time of this schedule to the same point of the same beat in `fitted`, which has another length."""
        index = max(bisect_right(self.beats, time, key=lambda beat: beat.start) - 1, 0)
        before, after = self.beats[index], fitted.beats[index]
        return after.start + (time - before.start) * (after.end - after.start) / (before.end - before.start)


def _cues(name: str, shot: ShotTable, counts: Mapping[str, int], place: Callable[[Steps], str]) -> Iterator[Cue]:
    """Yields a shot's beats with every `each` expanded. A repeated beat's `at` or `lands_at` applies only once."""
    where = place(("shot", name, "each")).removesuffix(".each")
    for outer, playing in enumerate(repeated(shot, shot.each, counts, where)):
        for index, written in enumerate(playing.beats):
            where = place(("shot", name, "beats", index))
            if shot.each and written.each:
                raise BadInput(f'{where}: its shot repeats already. Give "each" to the shot or to its beats.')
            for inner, beat in enumerate(repeated(written, written.each, counts, where)):
                unpinned = {"at": None, "lands_at": None} if outer or inner else {}
                yield Cue(beat.model_copy(update=unpinned), name, where)


def _timed(cues: Sequence[Cue], duration: Fraction | None, tempo: Tempo) -> list[Cue]:
    """Gives each beat its ticks. The beats between two pins (`at` or `lands_at`) are scaled to fill that time."""
    timed: list[Cue] = []
    for index in range(len(cues) + 1):
        run, start = cues[len(timed) : index], timed[-1].end if timed else 0
        if index == len(cues):
            end = start + sum(sum(cue.beat.ticks) for cue in run) if duration is None else half_up(duration * RATE)
            asked = f"A duration of {end / RATE:g} s cannot be met"
        elif pin := (beat := cues[index].beat).at or beat.lands_at:
            time = tempo.position(pin, where := cues[index].where)
            # An action lands in its last tick, and a key alone in its first.
            end = half_up(time * RATE) - (max(beat.ticks[0] - 1, 0) if beat.lands_at else 0)
            asked = f"{where}: cannot {'land' if beat.lands_at else 'start'} at {float(time):g} s"
            if end < 0:
                raise BadInput(f'{asked}: its action takes longer than that. Give it fewer "seconds".')
        else:
            continue
        timed += _fitted(run, start, end, asked)
    return timed


def _least_ticks(beat: Beat) -> int:
    """Returns the fewest ticks that a beat can be squeezed to. An action with `lands_at` keeps its length."""
    return sum(beat.ticks) if beat.fixed else max(beat.fewest_ticks, beat.ticks[0] if beat.lands_at else 0)


def _fitted(run: Sequence[Cue], start: int, end: int, asked: str) -> list[Cue]:
    written = [sum(cue.beat.ticks) for cue in run]
    least = [_least_ticks(cue.beat) for cue in run]
    give = [0, *accumulate(ticks - floor for ticks, floor in zip(written, least, strict=True))]
    spare = end - start - sum(least)
    if spare < 0:
        raise BadInput(f"{asked}: the beats before then, with their pins, need {(end - spare) / RATE:.2f} s at least.")
    if spare and not give[-1]:
        raise BadInput(f"{asked}: no beat before then can be stretched. Add a hold that is not fixed.")
    # Rounding the running total keeps the sum exact.
    shares = [spare * part // (give[-1] or 1) for part in give]
    fitted = []
    for cue, ticks, floor, (before, after) in zip(run, written, least, pairwise(shares), strict=True):
        length, acting = floor + after - before, cue.beat.ticks[0]
        if acting and not cue.beat.lands_at:
            acting = max(half_up(length * acting / ticks), cue.beat.fewest_ticks)
        fitted.append(cue._replace(start=start, acted=start + acting, end=start + length))
        start += length
    return fitted
