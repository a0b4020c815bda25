"""Which part of the visit, or of its clip, a cut shows, for how long, and at what speed."""

from bisect import bisect_left
from collections import ChainMap
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import NamedTuple, cast

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.maths import half_up
from codescan_render.script.alignment import Timetable
from codescan_render.script.cuts import MAX_SPEED, CutTable
from codescan_render.script.keys import END, KeyClock
from codescan_render.script.ramp import Ramp
from codescan_render.script.tempo import Named, Tempo, WrittenTime

RESOLUTION = 60_000
"""The steps in a second in which a time is searched for along a ramp. The usual frame rates divide it."""


class Trim(NamedTuple):
    start: Fraction
    """The time of the visit, or of the cut's clip, that its first frame shows."""
    length: Fraction
    """The seconds of the film that the whole cut takes, before they are rounded to frames."""
    speed: Fraction = Fraction(1)
    """The speed or, if there is a `ramp`, the factor on it."""
    ramp: Ramp | None = None

    @property
    def end(self) -> Fraction:
        return self.start + self.travel(self.length)

    def travel(self, elapsed: Fraction) -> Fraction:
        """Returns the seconds of the visit that have passed at some seconds into the cut."""
        return self.speed * (self.ramp(elapsed) if self.ramp else elapsed)

    def at(self, elapsed: Fraction) -> Fraction:
        """Returns the visit's time at some seconds into the cut. Before the visit began, its first frame holds."""
        return max(self.start + self.travel(elapsed), Fraction(0))

    def reaches(self, time: Fraction) -> Fraction | None:
        """Returns the seconds into the cut at which it first shows a time of the visit, or None if it never does."""
        if self.speed and not self.ramp:
            return (time - self.start) / self.speed
        if not self.start <= time <= self.end:
            return None
        return _first(lambda elapsed: self.at(elapsed) >= time, Fraction(0), self.length)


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
    return names[when.name] + tempo.length(when.offset, where)


def written_lengths(cut: CutTable, repeats: int, tempo: Tempo, where: str) -> list[Fraction]:
    """Returns the seconds of each of a cut's repeats, which are 0 if it gives no length."""
    if not cut.total:
        return [tempo.length(cut.length, f"{where}.length") if cut.length else Fraction(0)] * repeats
    total = tempo.length(cut.total, f"{where}.total")
    if not cut.quantise:
        return [total / repeats for _ in range(repeats)]
    step = tempo.length(cut.quantise, f"{where}.quantise")
    while repeats * step > total:
        step /= 2
    # Any steps that are left over go to the first repeats.
    each, spare = divmod(total // step, repeats)
    lengths = [step * (each + (index < spare)) for index in range(repeats)]
    return [*lengths[:-1], lengths[-1] + total % step]


def trimmed(
    cut: CutTable, clock: KeyClock, after: Fraction, schedule: Timetable, duration: Fraction, where: str
) -> Trim:
    """Returns the part of a visit of `duration` seconds that a cut shows. With no `from`, it starts at `after`.

    The cut lasts for the length of its `clock` or, if that is 0, until it reaches its end. One that has a length and
    names both of its ends has its speed scaled to suit. Any other is trimmed to its length.
    """
    if cut.card:
        return Trim(after, clock.length, Fraction(0))
    names, tempo = first_of(schedule.marks, schedule.starts, {END: duration}), clock.tempo
    start = None if cut.start is None else resolved(cut.start, names, tempo, f"{where}.from")
    end = None if cut.to is None else resolved(cut.to, names, tempo, f"{where}.to")
    if cut.shot is not None:
        if cut.shot not in schedule.starts:
            raise BadInput(f'{where}.shot: there is no shot "{cut.shot}". {suggest(cut.shot, schedule.starts)}')
        _, start, shot_end = schedule.shot(cut.shot)
        end = shot_end if end is None and not (cut.length or cut.total) else end

    if end is None:
        return played(cut, after if start is None else start, clock, where)
    if start is None and (cut.length or cut.total):
        trim = played(cut, Fraction(0), clock, where)
        return trim._replace(start=end - trim.end)
    start = after if start is None else start
    if end <= start:
        raise BadInput(f"{where}.to: the cut would end at {float(end):.2f} s, and it starts at {float(start):.2f} s.")
    trim = played_towards(cut, start, end, clock, where)
    factor = (end - start) / (trim.end - start)
    if factor * Fraction(str(max(key.value for key in cut.speed))) > MAX_SPEED:
        raise BadInput(f"{where}: this would play at more than the limit of {MAX_SPEED} times the visit's speed.")
    return trim._replace(speed=factor * trim.speed)


def played_towards(cut: CutTable, start: Fraction, end: Fraction, clock: KeyClock, where: str) -> Trim:
    """Returns a cut that plays from `start`, for the length of its `clock` or, if that is 0, up to `end`."""
    return played(cut, start, clock._replace(length=clock.length or _length(cut, end - start, clock, where)), where)


def played(cut: CutTable, start: Fraction, clock: KeyClock, where: str) -> Trim:
    """Returns a cut that plays from `start`, at its `speed`, for the length of its `clock`."""
    clock.times(cut.speed, where := f"{where}.speed")
    if cut.ramps:
        return Trim(start, clock.length, ramp=Ramp(cut.speed, clock, where))
    return Trim(start, clock.length, Fraction(str(cut.speed[0].value)))


def _length(cut: CutTable, travel: Fraction, clock: KeyClock, where: str) -> Fraction:
    """Returns the seconds in which a cut's `speed` covers `travel` seconds of the visit."""
    if not cut.ramps:
        return travel / Fraction(str(cut.speed[0].value))
    longest = clock._replace(length=Fraction(MAX_SECONDS))
    longest.times(cut.speed, f"{where}.speed")

    def arrives(length: Fraction) -> bool:
        try:
            return played(cut, Fraction(0), clock._replace(length=length), where).end >= travel
        except BadInput:  # Its keys do not fit into so short a cut.
            return False

    length = _first(arrives, Fraction(1, RESOLUTION), longest.length)
    if length > MAX_SECONDS:
        raise BadInput(f'{where}.speed: at these speeds the cut never reaches its end. Give it a "length".')
    if played(cut, Fraction(0), clock._replace(length=length), where).end > travel + Fraction(MAX_SPEED, RESOLUTION):
        raise BadInput(f"{where}.speed: a key is past the end. The cut reaches its end before the ramp's last key.")
    return length


def _first(holds: Callable[[Fraction], bool], start: Fraction, end: Fraction) -> Fraction:
    """Finds, by bisection, the first time from `start` to `end` at which something holds, or else one just after."""
    steps = range(half_up(start * RESOLUTION), int(end * RESOLUTION) + 1)
    found = bisect_left(steps, True, key=lambda step: holds(Fraction(step, RESOLUTION)))
    return Fraction(steps.start + found, RESOLUTION)
