"""A user's own clip or still, as a script names it."""

from typing import Literal, Self

from pydantic import Field, model_validator

from codescan_render.core.schema import Amount, Colour, File, Positive, Share, Table


class Footage(Table):
    """A clip or a still, shown upright and unmirrored on a screen. A bare path stands for `{ file = … }`."""

    shorthand = "file"

    file: File
    """The clip or still, relative to the script."""
    start: Amount = Field(0.0, alias="in")
    """The seconds into the clip at which its loop starts."""
    end: Positive | None = Field(None, alias="out")
    """The seconds into the clip at which its loop ends. The default is the clip's end."""
    at: str | Amount = 0.0
    """The moment at which the clip is at its `in`: a mark, a shot or seconds. Left unset, it is `screens.at`."""
    fit: Literal["cover", "contain"] = "cover"
    """Whether the picture is cropped to cover the screen, or shown whole. Left unset, one with alpha is whole."""
    centre: tuple[Share, Share] = (0.5, 0.5)
    """The point that the crop keeps nearest the middle, in shares of the picture from its top left."""
    background: Colour | None = None
    """The colour behind its alpha and its bars. The default is black, or one against which a picture's ink shows."""
    glow: Amount = 1.0
    """The factor on the screen's brightness."""

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.end is not None and self.end <= self.start:
            raise ValueError('"out" must come after "in".')
        return self
