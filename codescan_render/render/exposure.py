"""The description of one video frame: its motion blur samples and, in a dissolve, those of a second cut."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple, TypeAlias

from codescan_render.protocol.film import AnyFrame


class Shutter(NamedTuple):
    """The camera's shutter, which opens at the frame's time."""

    angle: Fraction = Fraction(0)
    """How long it stays open, in degrees, 360 being the whole time to the next frame."""
    samples: int = 1


@dataclass(frozen=True)
class Dissolve:
    """Two exposures, mixed as display values."""

    under: "Exposure"
    over: "Exposure"
    share: float
    """How much of the mix is `over`."""


Exposure: TypeAlias = Sequence[AnyFrame] | Dissolve
"""The motion blur samples of one video frame, the first being at the frame's own time, or a dissolve of two such."""


def parts_of(exposure: Exposure, weight: float = 1.0) -> Iterator[tuple[Sequence[AnyFrame], float]]:
    """Yields the samples of each cut in an exposure, with that cut's weight. The weights add up to `weight`."""
    if isinstance(exposure, Dissolve):
        yield from parts_of(exposure.under, weight * (1 - exposure.share))
        yield from parts_of(exposure.over, weight * exposure.share)
    else:
        yield exposure, weight


def mapped(exposure: Exposure, change: Callable[[AnyFrame], AnyFrame]) -> Exposure:
    """Returns the exposure with `change` made to each of its frames."""
    if isinstance(exposure, Dissolve):
        return Dissolve(mapped(exposure.under, change), mapped(exposure.over, change), exposure.share)
    return tuple(map(change, exposure))
