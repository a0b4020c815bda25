"""The tables of a script, apart from the film's own settings."""

from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, NewType

from pydantic import BeforeValidator, Field, StrictInt, field_validator

from codescan_render.core.schema import File, Table
from codescan_render.protocol.events import Seconds
from codescan_render.script.beats import ShotTable, checked_name
from codescan_render.script.cuts import Editing
from codescan_render.script.tempo import Tempo

SHAPES: Mapping[str, Callable[[float], bool]] = {
    "square": lambda aspect: 1 <= aspect < 1.4,
    "upright": lambda aspect: aspect < 1,
    "tall": lambda aspect: aspect < 0.7,
}
"""The tables of settings that hold only for frames of some shapes. A later one is laid over an earlier."""
ASPECTS = 16 / 9, 1, 4 / 5, 9 / 16
"""A frame of each mix of the shapes that there can be."""

Notation = NewType("Notation", str)
"""A size, a rate or a time, as text. Unlike other text, it may have a decimal comma."""
Written = Annotated[Notation, BeforeValidator(lambda value: str(value) if type(value) in (int, float) else value)]
"""A value that is read as the option of the same name is."""


class SoundSettings(Table):
    audio: File | None = None
    """The soundtrack: a sound file, or a video that has sound."""
    audio_in: Seconds | None = None
    """The second of the soundtrack at which the film starts."""
    audio_fade: Seconds | None = None
    """The seconds over which the soundtrack fades out at the film's end."""


class Delivery(SoundSettings):
    """What a script says about the file to write. None leaves the choice to the command."""

    file: File | None = None
    """The file to write, relative to the script."""
    codec: str | None = None
    """The codec, as `--codec` names it."""
    crf: Annotated[StrictInt, Field(ge=0)] | None = None
    """The codec's constant rate factor. A lower one gives a better picture and a larger file."""
    shutter: Annotated[float, Field(strict=True, ge=0, le=360)] | None = None
    """The shutter's angle, in degrees."""
    samples: Annotated[StrictInt, Field(ge=1)] | None = None
    """The number of samples that are averaged into each frame, for motion blur."""


class Output(Delivery, Tempo, Editing):
    """A named deliverable. It takes the keys that it shares with `Direction` from there, unless it has its own."""

    size: Written | None = None
    """The picture's size in pixels, as `--size` takes it."""
    viewport: Written | None = None
    """The page's size in CSS pixels, which decides its layout, as `--viewport` takes it."""
    fps: Written | None = None
    """The frames in a second, as `--fps` takes them."""
    quality: str | None = None
    """The preset, as `--quality` names it."""
    duration: Written | None = None
    """The seconds to which the beats are stretched or squeezed, as `--duration` takes them."""
    visit_duration: Written | None = None
    """The seconds to which the beats are stretched or squeezed before the cuts are taken from them."""
    stretch: Written | None = None
    """The factor on the times of the cuts, such as 0.5 or "30/47". A `duration` works out its own."""
    take: File | None = None
    """A recorded visit to play in place of the beats, as `--take` names one."""


class ScriptHeader(Table):
    """The keys that must be known before the rest of a script can be read."""

    version: Literal[1]
    """The version of the script's format."""
    film: str | None = None
    """The film that the script directs. The default is that of the script which it extends."""
    extends: str | None = None
    """The script that this one is laid over: a file, or a shipped script's name."""


class Direction(SoundSettings, Tempo, Editing):
    """All of a script but its header and the film's settings."""

    assets: File | None = None
    """The folder of a pack to use in place of the built-in one."""
    shot: dict[str, ShotTable] = Field(default_factory=dict)
    """The shots of the visit by name, in the order in which they play."""
    output: dict[str, Output] = Field(default_factory=dict)
    """The deliverables by name, each with its own size, codec, cuts or settings."""

    @field_validator("shot", "output")
    @classmethod
    def _well_named(cls, tables: dict[str, Any]) -> dict[str, Any]:
        return {checked_name(name): table for name, table in tables.items()}
