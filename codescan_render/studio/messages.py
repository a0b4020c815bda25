"""The messages that the page posts, but for edits. Each is typed in page/messages.d.ts too."""

from typing import Annotated

from pydantic import Field

from codescan_render.core.limits import MAX_SIDE, MIN_SIDE
from codescan_render.core.schema import Share, Table
from codescan_render.protocol.events import Event, Seconds
from codescan_render.studio.camera_tool import CameraKey
from codescan_render.studio.edits.edit import Index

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
    uncut: bool = True
    """Whether a take is shown whole, or else through the script's cuts."""


class HistoryMessage(Table):
    back: bool
    """Whether to undo, or else to redo."""


class RecordingMessage(Table):
    """The seconds since a recording began, and the input events since the last message."""

    seconds: Seconds
    events: tuple[Event, ...] = ()


class EndRecordingMessage(RecordingMessage):
    save: bool


class RenderMessage(Table):
    output: str | None = None
    draft: bool = False
