"""Keys: the values through which a quantity passes in a cut, and the one evaluator that all such quantities share."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import pairwise
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BeforeValidator, Field

from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_KEYS
from codescan_render.core.schema import Table
from codescan_render.geometry.transforms import Array
from codescan_render.protocol.film import END as END
from codescan_render.script.easing import AnyEase, easing
from codescan_render.script.tempo import Named, Tempo, When, WrittenTime
from codescan_render.timeline.keyframes import evenly, timed

T = TypeVar("T")
Curve = Callable[[Fraction | float], Array]
"""Gives a quantity's value at some seconds into a cut."""


class Key(Table, Generic[T]):
    """A value through which a quantity passes. A bare value stands for `{ value = … }`."""

    shorthand = "value"

    at: When | None = None
    """The time in the cut: seconds, bars and beats, or "end". Keys with none are spread evenly between the others."""
    value: T
    """The value at that time."""
    ease: AnyEase | None = None
    """The easing of the move that arrives at this key. The default is the cut's."""


def listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _listed_points(given: Any) -> Any:
    return [given] if isinstance(given, list | tuple) and given and type(given[0]) in (int, float) else listed(given)


FEW = Field(min_length=1, max_length=MAX_KEYS)
NUMBERS, POINTS = BeforeValidator(listed), BeforeValidator(_listed_points)
"""A field that takes one value or a list of keys is an `Annotated[tuple[Key[T], ...], FEW, NUMBERS]`.

It has `POINTS` in place of `NUMBERS` if one value is itself a list of numbers.
"""


def constant(value: Any) -> Any:
    """Returns the default of a field of keys that has this one value."""
    return Field(default_factory=lambda: (Key[Any].model_construct(value=value),))


class KeyClock(NamedTuple):
    """The time of one cut or title, in which its keys are placed."""

    length: Fraction
    """The seconds that it lasts."""
    tempo: Tempo
    ease: AnyEase = "smooth"
    scale: Fraction = Fraction(1)
    """The factor on written times, which fits the film to a duration."""
    lead_in: Fraction = Fraction(0)
    """The seconds, before `scale`, from which bars and beats are counted. A film's first cut may start before them."""

    def time(self, when: WrittenTime | Named, where: str) -> Fraction:
        """Returns the seconds that a written time stands for. Refuses one that is outside the cut."""
        if not isinstance(when, Named):
            time = self.scale * (self.tempo.length(when, where) + (self.lead_in if when.seconds is None else 0))
        elif when.name == END:
            time = self.length + self.scale * self.tempo.length(when.offset, where)
        else:
            raise BadInput(f'{where}: should be seconds, bars and beats, or "{END}", not "{when.name}".')
        if not 0 <= time <= self.length:
            side = "before the start" if time < 0 else f"past the end, which is at {float(self.length):g} s"
            raise BadInput(f"{where}: this is at {float(time):g} s, {side}.")
        return time

    def times(self, keys: Sequence[Key[Any]], where: str) -> list[Fraction]:
        """Returns each key's time. Refuses keys that are out of order, or at one time."""
        given = {i: self.time(key.at, f"{where}.{i + 1}.at") for i, key in enumerate(keys) if key.at is not None}
        known = sorted(({len(keys) - 1: self.length, 0: Fraction(0)} | given).items())
        times = [known[0][1]]
        for (first, start), (last, end) in pairwise(known):
            if end <= start:
                place = f"{where}.{last + 1}{'.at' * (last in given)}: key {last + 1} is at {float(end):g} s"
                if end == start:
                    raise BadInput(f"{place}, and so is key {first + 1}. Give each key a time of its own.")
                raise BadInput(f"{place}, before key {first + 1} at {float(start):g} s. Put the keys in order.")
            times += [start + (end - start) * step / (last - first) for step in range(1, last - first + 1)]
        return times

    def curve(
        self,
        keys: Sequence[Key[Any]],
        where: str,
        values: ArrayLike | None = None,
        *,
        path: bool = False,
        limits: tuple[float, float] | None = None,
    ) -> Curve:
        """Returns the curve through `keys`, which are at `where` in the script. `values` stand in for their own.

        A plain list is one move through evenly spread keys, under the cut's ease. If any key has a time or an ease,
        each step to the next key is a move of its own.

        A `path` is a place in space. It takes round corners, and runs on when the cut does, as under a dissolve. Any
        other quantity holds there, and stays within the range of its keys, or within `limits` if they are given. Only
        an ease that overshoots takes it beyond its keys.
        """
        numbers = np.array([key.value for key in keys] if values is None else values, float)
        times = self.times(keys, where)
        if len(keys) == 1:
            return lambda _: numbers[0]
        if is_plain(keys):
            shape, eased = evenly(numbers, rounded=path), easing(self.ease)

            def through(time: Fraction | float) -> Array:
                return shape(eased(float(time / self.length)))
        else:
            # No move arrives at the first key, so its ease serves the move that leaves it.
            eases = [keys[1].ease or keys[0].ease or self.ease, *(key.ease or self.ease for key in keys[2:])]
            moves = timed([*map(float, times)], numbers, [None if ease == "smooth" else easing(ease) for ease in eases])

            def through(time: Fraction | float) -> Array:
                return moves(float(time))

        first = -np.inf if path and not times[0] else times[0]
        last = np.inf if path and times[-1] == self.length else times[-1]
        low, high = limits or ((-np.inf, np.inf) if path else (numbers.min(axis=0), numbers.max(axis=0)))
        return lambda time: np.asarray(np.clip(through(min(max(time, first), last)), low, high))


def is_plain(keys: Sequence[Key[Any]]) -> bool:
    """Whether no key has a time or an ease of its own."""
    return all(key.at is None and key.ease is None for key in keys)
