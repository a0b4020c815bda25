"""The take: everything a visitor did, as JSON. The format is in docs/takes.md."""

import json
import logging
from collections import defaultdict
from fractions import Fraction
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_TAKE_BYTES
from codescan_render.core.maths import half_up
from codescan_render.core.schema import Table
from codescan_render.core.units import RATE
from codescan_render.protocol.events import Event, Seconds


class Take(Table):
    counts_from_one = False

    version: Literal[1]
    duration: Annotated[Seconds, Field(gt=0)]
    events: tuple[Event, ...]

    @property
    def exact_duration(self) -> Fraction:
        """The duration, snapped to a tick: JSON cannot spell a third of a second, and a hair over would add a frame."""
        ticks = Fraction(half_up(self.duration * RATE), RATE)
        return ticks if ticks and abs(ticks - self.duration) < 1e-9 else Fraction(str(self.duration))

    def by_tick(self) -> dict[int, list[Event]]:
        """Returns the events of each tick that has any, in file order."""
        ticks = defaultdict(list)
        for event in self.events:
            ticks[half_up(event.t * RATE)].append(event)
        return dict(ticks)

    def to_json(self) -> str:
        """Writes one event a line, so that two takes can be compared with a text diff."""
        events = ",\n".join(event.model_dump_json(exclude_unset=True) for event in self.events)
        return f'{{"version": {self.version}, "duration": {self.duration}, "events": [\n{events}\n]}}\n'


def read_take(path: Path, inputs: Inputs) -> Take:
    try:
        data = json.loads(inputs.text(path, MAX_TAKE_BYTES))
    except json.JSONDecodeError as error:
        raise BadInput(f"{path}, line {error.lineno}, column {error.colno}: not JSON ({error.msg}).") from None
    except (RecursionError, ValueError):
        raise BadInput(f"{path}: not a take. It nests too deeply or holds an endless number.") from None
    take = Take.read(data, str(path))
    # Lowering `duration` is a way to trim a take, so this is no error.
    if late := [index for index, event in enumerate(take.events) if event.t > take.duration]:
        logging.getLogger(__name__).warning(
            f"{path}, events[{late[0]}]: at {take.events[late[0]].t:g} s, this is after the take's end at "
            f'{take.duration:g} s. To play such events ({len(late)} in all), raise "duration".'
        )
    return take
