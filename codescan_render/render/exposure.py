"""What one frame of the finished film is made of: the instants of its exposure, and the cuts of a dissolve."""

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
"""One frame, or the samples of its motion blur, of which the first is at the frame's own time; or a mix of such."""


def parts_of(exposure: Exposure, weight: float = 1.0) -> Iterator[tuple[Sequence[AnyFrame], float]]:
    """Yields the samples of each cut in an exposure, with its share of the picture."""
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
