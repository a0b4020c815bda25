"""The messages that the page posts. Each is validated as a script's table is, and typed in page/messages.d.ts."""

from typing import Annotated, Any, Literal

from pydantic import Field

from codescan_render.core.limits import MAX_KEYS, MAX_SIDE, MIN_SIDE
from codescan_render.core.schema import Share, Table
from codescan_render.protocol.events import Event, Seconds
from codescan_render.studio.camera_edits import CameraKey

Index = Annotated[int, Field(ge=0)]
Side = Annotated[int, Field(ge=MIN_SIDE, le=MAX_SIDE)]


class FrameMessage(Table):
    frame: Index


class PictureMessage(FrameMessage):
    box: tuple[Side, Side] | None = None
    """The pixels that a sharp picture may fill. None asks for the quick one."""
    aim: CameraKey | None = None
    """A camera key to preview in place of the cut's own camera."""


class PickMessage(FrameMessage):
    aim: CameraKey | None = None
    point: tuple[Share, Share]
    """The point that was clicked, as shares of the picture's width and height."""


class ChooseMessage(Table):
    """The output and the take to show. None is the film itself, or the script's beats."""

    output: str | None = None
    take: str | None = None


class EditMessage(Table):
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
    aims: Annotated[tuple[CameraKey, ...], Field(max_length=MAX_KEYS)] = ()


class RecordingMessage(Table):
    """The seconds since a recording began, and the input events since the last message."""

    seconds: Seconds
    events: tuple[Event, ...] = ()


class EndRecordingMessage(RecordingMessage):
    save: bool


class RenderMessage(Table):
    output: str | None = None
    draft: bool = False
