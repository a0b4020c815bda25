"""The edit decision list: which cuts show at each instant of a film, and how far into each cut that instant is."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from codescan_render.core.maths import half_up, smooth


class Slot(NamedTuple):
    """A cut's place in the film, in seconds that are whole frames."""

    start: Fraction
    end: Fraction
    origin: Fraction
    """The time at which the cut's own time is 0. That is before `start` if only a later part of the cut plays."""

    @classmethod
    def after(cls, total: Fraction, since: Fraction, until: Fraction, fps: Fraction) -> "Slot":
        """Places a cut after others that last `total`, given the first and last second of its own time that it plays.

        Running totals are rounded to frames, so errors do not add up.
        """
        return cls(*(half_up(time * fps) / fps for time in (total, total + until - since, total - since)))


class Layer(NamedTuple):
    """One cut's part in a frame."""

    cut: int
    """The cut's index."""
    elapsed: Fraction
    """The cut's own time, in seconds. A cut runs on under a dissolve, and starts early at a loop's end."""
    time: Fraction
    """The time at which to show the film's titles and captions. It is negative in the layer that closes a loop."""
    opacity: float = 1.0
    """Its opacity over the layers beneath it."""


class EditList:
    def __init__(self, slots: Sequence[Slot], dissolves: Sequence[tuple[Fraction, Fraction]], loop: Fraction) -> None:
        """Each cut has one of `dissolves`: the time at which that starts, and its length. All values are seconds."""
        self.slots, self.duration, self.loop, self._dissolves = slots, slots[-1].end, loop, dissolves

    @classmethod
    def uncut(cls, duration: Fraction, loop: Fraction = Fraction(0)) -> "EditList":
        return cls([Slot(Fraction(0), duration, Fraction(0))], [(Fraction(0), Fraction(0))], loop)

    def index_at(self, time: Fraction) -> int:
        """Returns the index of the cut whose slot holds `time`."""
        return bisect_right(self.slots, time, key=lambda slot: slot.start) - 1

    def layers(self, time: Fraction) -> list[Layer]:
        """Returns the cuts that show at `time`, the lowest first."""
        index = self.index_at(time)
        layers, (began, length) = [self._layer(index, time)], self._dissolves[index]
        if began and time - began < length:
            opacity = smooth(float((time - began) / length))
            layers = [self._layer(self.index_at(began) - 1, time), self._layer(index, time, opacity)]
        if self.loop and time > self.duration - self.loop:
            early = time - self.duration
            layers.append(self._layer(0, early, smooth(float(1 + early / self.loop))))
        return [layer for layer in layers if layer.opacity]

    def _layer(self, index: int, time: Fraction, opacity: float = 1.0) -> Layer:
        return Layer(index, time - self.slots[index].origin, time, opacity)
