"""A cut's `clip` table: the footage that the cut shows in place of the visit, and how it is framed."""

from collections.abc import Collection
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from codescan_render.core.limits import MAX_CUTS
from codescan_render.core.schema import Amount, Colour, File, Positive, Share, Table
from codescan_render.script.keys import FEW, NUMBERS, POINTS, Key, constant, listed
from codescan_render.script.references import FromSetting
from codescan_render.script.tempo import Time

SCREEN = "screen"
LEAST_ZOOM, MOST_ZOOM = 0.01, 100
Zoom = Annotated[float, Field(strict=True, ge=LEAST_ZOOM, le=MOST_ZOOM)]


class ClipTable(Table):
    """A clip or a picture that fills the frame. A bare path stands for `{ file = … }`."""

    shorthand = "file"

    file: File | None = None
    """The clip or the picture, relative to the script."""
    setting: str | None = None
    """In place of `file`, a setting such as `works.2.clip`. It also gives the keys that are left out here."""
    start: Amount = Field(0.0, alias="in")
    """The seconds into the clip at which it starts. Left unset, a screen's clip takes up where the screen left off."""
    end: Positive | None = Field(None, alias="out")
    """The seconds into the clip at which it ends, or loops. The default is the clip's end."""
    phase: Annotated[
        tuple[Time | Literal["screen"], ...], Field(min_length=1, max_length=MAX_CUTS), BeforeValidator(listed)
    ] = ("screen",)
    """How far after its `in` it starts, or "screen" to take up from there. A list has one for each repeat."""
    fit: Literal["cover", "contain"] = "cover"
    """Whether the picture is cropped to cover the frame, or shown whole. Left unset, one with alpha is whole."""
    crop: Share = 1.0
    """The largest share of the picture's width or height that "cover" may lose. Beyond that, it gets bars."""
    zoom: Annotated[tuple[Key[Zoom | Literal["screen"]], ...], FEW, NUMBERS] = constant(1.0)
    """The factor on the fitted size, or "screen" for what its screen shows when it covers the frame. It takes keys."""
    centre: Annotated[tuple[Key[tuple[Share, Share]], ...], FEW, POINTS] = constant((0.5, 0.5))
    """The point that is kept nearest the middle, in shares of the picture from its top left. It takes keys."""
    background: Colour | FromSetting | None = None
    """The colour behind its alpha and its bars. The default is black, or one against which a picture's ink shows."""

    blur_fill: Share = 0.0
    """The opacity of a blurred copy of the picture that fills its bars, over the `background`."""
    align: tuple[Share, Share] = (0.5, 0.5)
    """The shares of its bars that lie to its left and above it."""

    def replaced_by(self, keys: Collection[str]) -> Collection[str]:
        others = {"file": ("setting", "phase"), "setting": ("file", "phase"), "in": ("phase",)}
        return {other for key in keys for other in others.get(key, ())}

    def for_repeat(self, repeat: int) -> Self:
        """Returns the table with only the phase of one repeat, counted from 1. The last serves any further ones."""
        return self.model_copy(update={"phase": self.phase[:repeat][-1:]}) if self.phase[1:] else self

    @model_validator(mode="before")
    @classmethod
    def _not_on_a_screen(cls, given: Any) -> Any:
        for key in ("at", "glow") if isinstance(given, dict) else ():
            if key in given:
                raise ValueError(f'"{key}" is for a clip on a screen, and would do nothing in a cut. Leave it out.')
        return given

    @model_validator(mode="after")
    def _named_once(self) -> Self:
        if (self.file is None) == (self.setting is None):
            raise ValueError('give the clip either a "file" or a "setting".')
        return self
