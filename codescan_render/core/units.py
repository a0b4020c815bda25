"""Plain values that every stage shares. This imports no library, so the command line starts quickly."""

from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

RATE = 60
"""The number of ticks in a second. The page is always stepped at this rate, whatever the film's."""

Point = tuple[float, float]
Pixels: TypeAlias = "NDArray[np.uint8]"
"""An RGBA picture as (height, width, 4), with its top row first."""
AnyPixels: TypeAlias = "NDArray[np.uint8] | NDArray[np.uint16]"
"""An RGBA picture at 8 or 16 bits a channel."""


class Size(NamedTuple):
    """The size of a picture in pixels, or of a viewport in CSS px."""

    width: int
    height: int

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def divided(self, divisor: int) -> "Size":
        """Returns the count of squares, `divisor` wide, that cover this size."""
        return Size(-(-self.width // divisor), -(-self.height // divisor))

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"
