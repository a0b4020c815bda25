"""The edit decision list: which cuts show at each instant of a film, and how far into each cut that instant is."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import NamedTuple

from codescan_render.core.maths import half_up, smooth


class Layer(NamedTuple):
    """One cut's part in a frame."""

    cut: int
    """The cut's index."""
    elapsed: Fraction
    """The seconds since the cut's first frame. A cut runs on under a dissolve, and starts early at a loop's end."""
    time: Fraction
    """The time at which to show the film's titles and captions. It is negative in the layer that closes a loop."""
    opacity: float = 1.0
    """Its opacity over the layers beneath it."""


class EditList:
    def __init__(self, boundaries: Sequence[Fraction], dissolves: Sequence[Fraction], loop: Fraction) -> None:
        """`boundaries` are the start of each cut and then the film's end. All values are seconds."""
        self.spans = list(pairwise(boundaries))
        self.duration, self.loop = boundaries[-1], loop
        self._starts, self._dissolves = boundaries[:-1], dissolves

    def layers(self, time: Fraction) -> list[Layer]:
        """Returns the cuts that show at `time`, the lowest first."""
        index = bisect_right(self._starts, time) - 1
        elapsed = time - self._starts[index]
        layers = [Layer(index, elapsed, time)]
        if index and elapsed < self._dissolves[index]:
            under = Layer(index - 1, time - self._starts[index - 1], time)
            layers = [under, Layer(index, elapsed, time, smooth(float(elapsed / self._dissolves[index])))]
        if self.loop and time > self.duration - self.loop:
            early = time - self.duration
            layers.append(Layer(0, early, early, smooth(float(1 + early / self.loop))))
        return [layer for layer in layers if layer.opacity]


def boundaries(lengths: Sequence[Fraction], fps: Fraction) -> list[Fraction]:
    """Returns each cut's start and the film's end. Running totals are rounded to frames, so errors do not add up."""
    return [half_up(total * fps) / fps for total in accumulate(lengths, initial=Fraction(0))]
