"""The input that a visitor gives a page."""

from typing import Annotated, Literal

from pydantic import Field

from codescan_render.core.limits import MAX_SECONDS
from codescan_render.core.schema import Table

# Strict, so that `true` and "0.5" are not numbers.
Seconds = Annotated[float, Field(strict=True, ge=0, le=MAX_SECONDS)]
Progress = Annotated[float, Field(strict=True, ge=0, le=1)]
# A drag can carry the pointer outside the window.
Coordinate = Annotated[float, Field(strict=True, ge=-10, le=10)]
Zoom = Annotated[float, Field(strict=True, ge=0.01, le=100)]
Key = Literal["ArrowLeft", "ArrowRight", "Escape"]


class Event(Table):
    """What the visitor did at `t`. Its fields apply in the order they are declared."""

    t: Seconds
    scroll: Progress | None = None
    pointer: tuple[Coordinate, Coordinate] | None = None
    button: Literal["down", "up"] | None = None
    key: Key | None = None
    zoom: Zoom | None = None
    """A pinch: the factor by which this event multiplies the zoom, about the pointer."""

    @property
    def moves(self) -> bool:
        """Whether `pointer` was given: `null` means that it left the window, and no field that it held still."""
        return "pointer" in self.model_fields_set
