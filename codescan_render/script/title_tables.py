"""The tables of a film's type: its cards and its titles."""

from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from codescan_render.core.schema import Colour, File, Share, Table
from codescan_render.protocol.editing import Place
from codescan_render.script.keys import listed
from codescan_render.script.references import FromSetting
from codescan_render.script.tempo import Length, When, WrittenTime

MAX_LINES = 6


def _spelled(given: Any) -> Any:
    return str(given) if type(given) is int else given


class TitleContentTable(Table):
    text: Annotated[
        tuple[Annotated[str | FromSetting, BeforeValidator(_spelled)], ...],
        Field(max_length=MAX_LINES),
        BeforeValidator(listed),
    ] = ()
    """A heading, and then any smaller lines."""
    picture: File | FromSetting | None = None
    """A picture to show, such as a logo."""
    scale: Annotated[float, Field(strict=True, ge=0.25, le=4)] = 1.0
    """The factor on the size of the text and the picture."""

    @model_validator(mode="before")
    @classmethod
    def _one_line(cls, given: Any) -> Any:
        """Wraps `text = { setting = … }` in a list. Any other table for `text` changes lines by their numbers."""
        lone = isinstance(given, dict) and isinstance(given.get("text"), dict) and "setting" in given["text"]
        return given | {"text": [given["text"]]} if lone else given


class CardTable(TitleContentTable):
    background: Colour | None = None
    """The colour that fills the frame behind the card."""


class TitleTable(TitleContentTable):
    start: When = Field(WrittenTime(Fraction(0)), alias="from")
    """The time at which the title appears: seconds, bars and beats, or a mark's or a shot's name."""
    length: Length | None = None
    """The time for which the title shows, in seconds, bars or beats."""
    place: Annotated[Place, BeforeValidator(lambda given: "centre" if given == "center" else given)] = "centre"
    """The part of the frame in which the title stands."""
    scrim: Share = 0.6
    """The opacity of the shade behind the text, which keeps it readable."""

    @model_validator(mode="after")
    def _shows_something(self) -> Self:
        if not self.text and not self.picture:
            raise ValueError('a title needs a "text" or a "picture".')
        return self
