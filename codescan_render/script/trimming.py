"""Which part of the visit a cut shows, and for how long."""

from collections import ChainMap
from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple, cast

from codescan_render.core.errors import BadInput, suggest
from codescan_render.script.alignment import Timetable
from codescan_render.script.cuts import MAX_SPEED, CutTable
from codescan_render.script.tempo import Named, Tempo, WrittenTime

END = "end"
"""The name of the visit's end, unless a mark or a shot has it."""


class Trim(NamedTuple):
    start: Fraction
    """The time of the visit that the cut's first frame shows."""
    length: Fraction
    """The seconds of the film that the cut takes, before they are rounded to frames."""
    speed: Fraction = Fraction(1)

    @property
    def end(self) -> Fraction:
        return self.start + self.length * self.speed

    def at(self, elapsed: Fraction) -> Fraction:
        """Returns the visit's time at some seconds into the cut. Before the visit began, its first frame holds."""
        return max(self.start + elapsed * self.speed, Fraction(0))


def first_of(*names: Mapping[str, Fraction]) -> Mapping[str, Fraction]:
    """Chains mappings from names to times, of which an earlier one wins. No time is looked up until it is needed."""
    return ChainMap(*cast(list[dict[str, Fraction]], names))


def resolved(when: WrittenTime | Named, names: Mapping[str, Fraction], tempo: Tempo, where: str) -> Fraction:
    """Returns the seconds that a `from` or a `to` stands for."""
    if isinstance(when, WrittenTime):
        return tempo.position(when, where)
    if when.name not in names:
        fix = suggest(when.name, names) if names else "Give a time in seconds."
        raise BadInput(f'{where}: there is no mark or shot "{when.name}". {fix}')
    return names[when.name] + when.offset


def written_length(cut: CutTable, repeats: int, tempo: Tempo, where: str, *, opens: bool) -> Fraction | None:
    """Returns a cut's seconds, if it gives a length. If it `opens` the film in bars or beats, `first_beat` is added."""
    key, time = ("total", cut.total) if cut.total else ("length", cut.length)
    if time is None:
        return None
    length = tempo.length(time, where := f"{where}.{key}")
    return length / (repeats if cut.total else 1) + (tempo.position(time, where) - length if opens else 0)


def trimmed(
    cut: CutTable,
    length: Fraction | None,
    after: Fraction,
    schedule: Timetable,
    duration: Fraction,
    tempo: Tempo,
    where: str,
) -> Trim:
    """Returns the part of a visit of `duration` seconds that a cut shows. With no `from`, it starts at `after`.

    A cut that names both of its ends plays at the speed that gives it the `length`. Any other is trimmed to that.
    """
    if cut.card:
        assert length
        return Trim(after, length, Fraction(0))
    names = first_of(schedule.marks, schedule.starts, {END: duration})
    start = None if cut.start is None else resolved(cut.start, names, tempo, f"{where}.from")
    end = None if cut.to is None else resolved(cut.to, names, tempo, f"{where}.to")
    if cut.shot is not None:
        if cut.shot not in schedule.starts:
            raise BadInput(f'{where}.shot: there is no shot "{cut.shot}". {suggest(cut.shot, schedule.starts)}')
        _, start, shot_end = schedule.shot(cut.shot)
        end = shot_end if end is None and not (cut.length or cut.total) else end

    speed = Fraction(str(cut.speed))
    if end is None:
        assert length
        return Trim(after if start is None else start, length, speed)
    if start is None and length and (cut.length or cut.total):
        return Trim(end - length * speed, length, speed)
    start = after if start is None else start
    if end <= start:
        raise BadInput(f"{where}.to: the cut would end at {float(end):.2f} s, and it starts at {float(start):.2f} s.")
    if length and end - start > MAX_SPEED * length:
        raise BadInput(f"{where}: this would play at more than the limit of {MAX_SPEED} times the visit's speed.")
    return Trim(start, length, (end - start) / length) if length else Trim(start, (end - start) / speed, speed)
