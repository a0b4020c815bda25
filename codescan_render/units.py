"""Plain values that every stage shares. Importing this costs nothing, so the command line may."""

from typing import NamedTuple

RATE = 60
"""Ticks a second. The page is always stepped at this rate, whatever the film's."""

Point = tuple[float, float]


class Size(NamedTuple):
    """A picture in pixels, or a viewport in CSS px."""

    width: int
    height: int

    @property
    def aspect(self) -> float:
        return self.width / self.height

    def __str__(self) -> str:
        return f"{self.width}x{self.height}"
