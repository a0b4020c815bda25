"""What the page may ask for. Each message is checked as a script's tables are."""

from typing import Annotated, Any, Literal

from pydantic import Field

from codescan_render.core.limits import MAX_KEYS, MAX_SIDE, MIN_SIDE
from codescan_render.core.schema import Share, Table
from codescan_render.protocol.events import Event, Seconds
from codescan_render.studio.aiming import Aim

Index = Annotated[int, Field(ge=0)]
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class Picture(Table):
    frame: Index
    box: tuple[Side, Side] | None = None
    """The pixels that a sharp picture may fill. None asks for the quick one."""
    aim: Aim | None = None
    """A view to try in place of the cut's own."""


class Pick(Table):
    frame: Index
    aim: Aim | None = None
    point: tuple[Share, Share]
    """The point that was clicked, as shares of the picture's width and height."""


class Playhead(Table):
    frame: Index


class Choice(Table):
    output: str | None = None
    take: str | None = None


class Edit(Table):
    """One change to the script. Each `action` reads the fields that it needs."""

    action: Literal[
        "set", "reset", "append", "shorten",
        "trim", "split", "add", "remove", "move", "camera", "set in cut",
        "add title", "place title", "remove title", "set in title",
        "undo", "redo",
    ]  # fmt: skip
    revision: str | None
    """The revision of the script that the page had when the change was made."""
    gesture: str | None = None
    keys: Annotated[tuple[str, ...], Field(min_length=1, max_length=16)] = ("",)
    value: Any = None
    this_output: bool = False
    index: Index = 0
    """The cut or the title."""
    to: Index = 0
    """The cut whose place a moved one takes, or the frame at which a title ends."""
    frame: Index = 0
    edge: Literal["start", "end"] = "end"
    shot: str | None = None
    aims: Annotated[tuple[Aim, ...], Field(max_length=MAX_KEYS)] = ()


class Performing(Table):
    seconds: Seconds
    events: tuple[Event, ...] = ()


class Ending(Performing):
    save: bool


class Render(Table):
    output: str | None = None
    draft: bool = False
