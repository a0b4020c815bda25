"""Times and lengths, written in seconds or in the music's bars and beats, as exact fractions."""

import re
from dataclasses import astuple, dataclass
from fractions import Fraction
from typing import Annotated, Any, NamedTuple

from pydantic import Field, PlainValidator, StrictInt

from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.schema import Table
from codescan_render.protocol.events import Seconds

_COUNT = r"[0-9]{1,6}(?:\.[0-9]{1,9}|/[1-9][0-9]{0,5})?"
_MUSICAL = re.compile(rf"(?:({_COUNT})\s*bars?)?\s*(?:({_COUNT})\s*beats?)?", re.IGNORECASE)
_FRACTION = re.compile(r"([0-9]{1,40}(?:/[1-9][0-9]{0,39}|\.[0-9]{1,9})?)\s*s")
_NAMED = re.compile(r"(\S+)(?:\s+([+-])\s*(?:([0-9]{1,4}(?:\.[0-9]{1,9})?)|([0-9./]+\s*(?:[Bb].*|s))))?")


@dataclass(frozen=True)
class WrittenTime:
    """A time or a length as it was written. A `Tempo` turns it into seconds."""

    seconds: Fraction | None = None
    """The seconds, or None if it was written in the music's time."""
    bars: Fraction = Fraction(0)
    beats: Fraction = Fraction(0)


def parse_time(given: Any) -> WrittenTime:
    """Reads a number of seconds, or text such as "7/30 s", "1/2 beat" or "1 bar 2 beats". Raises ValueError."""
    if isinstance(given, WrittenTime):
        return given
    if type(given) in (int, float) and 0 <= given <= MAX_SECONDS:
        return WrittenTime(Fraction(str(given)))
    if isinstance(given, str) and (found := _FRACTION.fullmatch(given.strip())) and Fraction(found[1]) <= MAX_SECONDS:
        return WrittenTime(Fraction(found[1]))
    if isinstance(given, str) and (found := _MUSICAL.fullmatch(given.strip())) and any(found.groups()):
        return WrittenTime(None, *(Fraction(count or 0) for count in found.groups()))
    raise ValueError(f'should be seconds from 0 to {MAX_SECONDS}, or such as "2 bars" or "3 beats", not {given!r:.60}.')


Time = Annotated[WrittenTime, PlainValidator(parse_time)]
"""The type of a key that takes seconds, bars or beats."""


class Named(NamedTuple):
    """A time that is given by the name of a mark or a shot."""

    name: str
    offset: WrittenTime = WrittenTime(Fraction(0))
    """The time that is added to it, which may be negative."""


def _when(given: Any) -> WrittenTime | Named:
    if not isinstance(given, str) or not given.strip()[:1].isidentifier():
        return given if isinstance(given, Named) else parse_time(given)
    found = _NAMED.fullmatch(given.strip())
    if not found:
        raise ValueError(f'should be a name, alone or as in "work + 0.5" or "end - 1 beat", not {given!r:.60}.')
    name, sign, seconds, with_unit = found.groups()
    offset = parse_time(with_unit) if with_unit else WrittenTime(Fraction(seconds or 0))
    return Named(name, WrittenTime(*(part and -part for part in astuple(offset))) if sign == "-" else offset)


def _length(given: Any) -> WrittenTime:
    if type(given) in (int, float) and given <= 0:
        raise ValueError(f"should be longer than nothing, not {given}.")
    time = parse_time(given)
    if not (time.seconds or time.bars or time.beats):
        raise ValueError(f"should be longer than nothing, not {given!r}.")
    return time


When = Annotated[WrittenTime | Named, PlainValidator(_when)]
Length = Annotated[WrittenTime, PlainValidator(_length)]


class Tempo(Table):
    """The music's tempo. In each method, `where` is the time's location in the script, for an error."""

    bpm: Annotated[float, Field(strict=True, ge=1, le=1000)] | None = None
    """The number of beats in a minute."""
    first_beat: Seconds = 0.0
    """The time in the film, in seconds, at which the first bar starts."""
    beats_per_bar: Annotated[StrictInt, Field(ge=1, le=64)] = 4
    """The number of beats in a bar."""

    def length(self, time: WrittenTime, where: str) -> Fraction:
        """Returns how many seconds `time` lasts."""
        if time.seconds is not None:
            return time.seconds
        if self.bpm is None:
            raise BadInput(f"{where}: bars and beats need a tempo. Add a line such as bpm = 120 above every table.")
        return (time.bars * self.beats_per_bar + time.beats) * 60 / Fraction(str(self.bpm))

    def position(self, time: WrittenTime, where: str) -> Fraction:
        """Returns the time in the film that `time` names. Bars and beats are counted from `first_beat`."""
        return self.length(time, where) + (Fraction(str(self.first_beat)) if time.seconds is None else 0)
