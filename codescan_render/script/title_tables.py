"""The tables of a film's type: its cards, its titles and its captions."""

from collections.abc import Collection
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from codescan_render.core.schema import Colour, File, Share, Table
from codescan_render.protocol.editing import Place, Transition
from codescan_render.script.keys import FEW, POINTS, Key, listed
from codescan_render.script.references import FromSetting
from codescan_render.script.tempo import Length, When, WrittenTime

MAX_LINES = 6
Align = Literal[
    "left", "centre", "right",
    "top left", "top", "top right",
    "bottom left", "bottom", "bottom right",
]  # fmt: skip
_Share = Annotated[float, Field(strict=True, ge=0, le=1)]


def _spelled(given: Any) -> Any:
    return str(given) if type(given) is int else given


def _british(given: Any) -> Any:
    """Reads "center" as "centre", and "top centre" as "top"."""
    return given.replace("center", "centre").removesuffix(" centre") if isinstance(given, str) else given


class LetteringTable(Table):
    colour: Colour | FromSetting | None = None
    """The colour of all the type. By default it has the film's colours."""
    font: str | None = None
    """The font of all the type, as one of the roles in `[fonts]`, such as "sans_bold"."""


class CaptionsTable(LetteringTable):
    """The film's captions. A bare path stands for `{ file = … }`."""

    shorthand = "file"
    shorthand_merges = True

    file: File | None = None
    """An SRT or WebVTT file."""


class TitleContentTable(LetteringTable):
    text: Annotated[
        tuple[Annotated[str | FromSetting, BeforeValidator(_spelled)], ...],
        Field(max_length=MAX_LINES),
        BeforeValidator(listed),
    ] = ()
    """A heading, and then any smaller lines."""
    picture: File | FromSetting | None = None
    """A picture to show, such as a logo."""
    brand: bool | None = None
    """Whether the film's logo, or else its wordmark, shows where there is no picture."""
    scale: Annotated[float, Field(strict=True, ge=0.25, le=4)] = 1.0
    """The factor on the size of the text and the picture."""
    arrive: Transition | None = None
    """How the copy comes in. By default it does so as the page's own headings do."""
    leave: Transition | None = None
    """How the copy goes out at its end. By default only a title that has a `length` does, and it fades."""

    @model_validator(mode="before")
    @classmethod
    def _one_line(cls, given: Any) -> Any:
        """Wraps `text = { setting = … }` in a list. Any other table for `text` changes lines by their numbers."""
        lone = isinstance(given, dict) and isinstance(given.get("text"), dict) and "setting" in given["text"]
        return given | {"text": [given["text"]]} if lone else given


class CardTable(TitleContentTable):
    background: Colour | None = None
    """The colour that fills the frame behind the card."""
    brackets: bool = True
    """Whether the frame's corners have brackets."""


class TitleTable(TitleContentTable):
    start: When = Field(WrittenTime(Fraction(0)), alias="from")
    """The time at which the title appears: seconds, bars and beats, or a mark's or a shot's name."""
    length: Length | None = None
    """The time for which the title shows, in seconds, bars or beats."""
    to: When | None = None
    """In place of `length`, the time at which the title is gone, written as `from` is, or such as "end - 1 beat"."""
    place: Annotated[Place, BeforeValidator(_british)] = "centre"
    """The part of the frame in which the title stands."""
    at: Annotated[tuple[Key[tuple[_Share, _Share]], ...], FEW, POINTS] | None = None
    """The title's anchor in place of a `place`: `[x, y]` in shares of the safe area, or a list of keys."""
    align: Annotated[Align, BeforeValidator(_british)] | None = None
    """The edge or the corner of the type that lies at the anchor, and the side against which its lines are set."""
    width: Annotated[float, Field(strict=True, ge=0.05, le=1)] | None = None
    """The width within which the text wraps, as a share of the safe area's."""
    scrim: Share = 0.6
    """The opacity of the shade behind the text, which keeps it readable."""
    plate: bool | None = None
    """Whether an opaque box takes the scrim's place. By default one does on a light ground, and over footage."""

    def replaced_by(self, keys: Collection[str]) -> Collection[str]:
        # An alignment was chosen to go with its anchor.
        placing = ("place",) if "at" in keys else ("at", "align") if "place" in keys and self.at else ()
        return *placing, *(("to",) if "length" in keys else ("length",) if "to" in keys else ())

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not (self.text or self.picture or self.brand):
            raise ValueError('a title needs a "text", a "picture" or brand = true.')
        if self.to and self.length:
            raise ValueError('"to" does not go with "length". Give one or the other.')
        if self.at and "place" in self.model_fields_set:
            raise ValueError('"at" does not go with "place". Give one or the other.')
        if not self.at and self.align not in (None, "left", "centre", "right"):
            raise ValueError(f'align = "{self.align}" goes with "at". With a "place", align is left, centre or right.')
        return self
