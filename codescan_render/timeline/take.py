"""The take: everything a visitor did, as JSON. The format is in docs/takes.md."""

import json
from collections import defaultdict
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from codescan_render.errors import BadInput
from codescan_render.limits import MAX_SECONDS, MAX_TAKE_BYTES
from codescan_render.schema import Table, read_text
from codescan_render.timeline.motion import half_up
from codescan_render.units import RATE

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


class Take(Table):
    counts_from_one = False

    version: Literal[1]
    duration: Annotated[Seconds, Field(gt=0)]
    events: tuple[Event, ...]

    def by_tick(self) -> dict[int, list[Event]]:
        """The events of each tick that has any, in file order."""
        ticks = defaultdict(list)
        for event in self.events:
            ticks[half_up(event.t * RATE)].append(event)
        return dict(ticks)

    def to_json(self) -> str:
        """One event a line, so that two takes can be compared with a text diff."""
        events = ",\n".join(event.model_dump_json(exclude_unset=True) for event in self.events)
        return f'{{"version": {self.version}, "duration": {self.duration}, "events": [\n{events}\n]}}\n'


def read_take(path: Path) -> Take:
    try:
        data = json.loads(read_text(path, MAX_TAKE_BYTES))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path}: not a take. It nests too deeply or holds an endless number.") from None
    return Take.read(data, str(path))
