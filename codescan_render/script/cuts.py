"""The tables that cut a film: `[[cut]]`, with its camera."""

from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from codescan_render.core.limits import MAX_CUTS, MAX_KEYS
from codescan_render.core.schema import Colour, File, Share, Table
from codescan_render.script.beats import Ease, MarkName
from codescan_render.script.tempo import Length, Time, When, WrittenTime
from codescan_render.script.title_tables import CardTable, TitleTable

MAX_SPEED = 100


def _listed(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _listed_points(given: Any) -> Any:
    return [given] if isinstance(given, list | tuple) and given and type(given[0]) in (int, float) else _listed(given)


_Keys = Field(min_length=1, max_length=MAX_KEYS)
Coordinate = Annotated[float, Field(strict=True, ge=-1000, le=1000)]
Angle = Annotated[float, Field(strict=True, ge=-3600, le=3600)]
FieldOfView = Annotated[float, Field(strict=True, ge=5, le=140)]
Distance = Annotated[float, Field(strict=True, gt=0, le=1000)]
Point = tuple[Coordinate, Coordinate, Coordinate]
Orbit = tuple[Angle, Annotated[float, Field(strict=True, gt=-90, lt=90)], Distance]


class CameraTable(Table):
    """A second camera. Each value is one value, or a list of keys that are spread evenly over the cut."""

    look_at: Annotated[tuple[str | Point, ...], _Keys, BeforeValidator(_listed_points)]
    """The target, or the point in world units, at which the camera looks."""
    position: Annotated[tuple[Point, ...], _Keys, BeforeValidator(_listed_points)] | None = None
    """The camera's position, in world units."""
    orbit: Annotated[tuple[Orbit, ...], _Keys, BeforeValidator(_listed_points)] | None = None
    """The degrees round to the target's side and above it, and the distance, at 1 of which it just fits the frame."""
    offset: Annotated[tuple[Point, ...], _Keys, BeforeValidator(_listed_points)] = ((0.0, 0.0, 0.0),)
    """The world units that are added to `look_at`."""
    fov: Annotated[tuple[FieldOfView, ...], _Keys, BeforeValidator(_listed)] | None = None
    """The field of view, in degrees."""
    roll: Annotated[tuple[Angle, ...], _Keys, BeforeValidator(_listed)] = (0.0,)
    """The degrees by which the camera turns about its line of sight."""
    focus: Annotated[tuple[Distance | str, ...], _Keys, BeforeValidator(_listed)] | None = None
    """The target, or the distance in world units, that is in focus. The default is what the camera looks at."""
    overlay: StrictBool = False
    """Whether the page's copy, chrome and cursor are drawn all the same."""

    @model_validator(mode="after")
    def _placed_once(self) -> Self:
        if (self.position is None) == (self.orbit is None):
            raise ValueError('give the camera either a "position" or an "orbit".')
        return self


class CutTable(Table):
    name: MarkName | None = None
    """The cut's name, by which the film's shots and chapters call it."""
    each: str | None = None
    """The kind of item, such as a work, for each of which the cut is repeated."""
    shot: str | None = None
    """The shot of the visit that the cut shows."""
    start: When | None = Field(None, alias="from")
    """The time in the visit at which the cut starts: a mark's or a shot's name, or seconds."""
    to: When | None = None
    """The time in the visit at which the cut ends: a mark's or a shot's name, or seconds."""
    length: Length | None = None
    """The cut's length in the film, in seconds, bars or beats."""
    total: Length | None = None
    """The length of all the repeats of an `each` together, which they share equally."""
    speed: Annotated[float, Field(strict=True, ge=0, le=MAX_SPEED)] = 1.0
    """The seconds of the visit that pass in one second of the film. 0 is a freeze frame."""
    dissolve: Time = WrittenTime(Fraction(0))
    """The time over which the cut fades in over the one before it, in seconds, bars or beats."""
    fade_in: Time = WrittenTime(Fraction(0))
    """The time over which the cut fades in from `fade_colour`, in seconds, bars or beats."""
    fade_out: Time = WrittenTime(Fraction(0))
    """The time over which the cut fades out to `fade_colour`, in seconds, bars or beats."""
    fade_colour: Colour = "#000000"
    """The colour that the cut fades from and to."""
    set: dict[str, Any] = Field(default_factory=dict)
    """The settings that hold for this cut alone. The visit is acted out again with them."""
    animate: dict[str, Any] = Field(default_factory=dict)
    """Settings of the look, each with a list of keys that are spread evenly over the cut."""
    camera: CameraTable | None = None
    ease: Ease = "smooth"
    """The easing of the cut's `animate` and `camera` keys."""
    card: CardTable | None = None
    """A card of text and a picture, which the cut shows in place of the visit."""
    title: TitleTable | None = None
    """A title that shows over this cut."""
    mark: MarkName | None = None
    """The name of a moment in the cut, for `--at`."""
    mark_at: Share = 0.5
    """The share of the cut at which its `mark` is."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        given = {key for key, name in self.field_names().items() if name in self.model_fields_set}
        for key, others in (
            ("card", ("shot", "from", "to", "speed", "camera", "animate")),
            ("shot", ("from",)),
            ("total", ("length",)),
        ):
            if key in given and (clash := [other for other in others if other in given]):
                raise ValueError(f'"{key}" does not go with "{clash[0]}".')
        for key, needs in ("total", "each"), ("mark_at", "mark"):
            if key in given and needs not in given:
                raise ValueError(f'"{key}" goes with "{needs}".')
        timed = given & {"length", "total"}
        if not timed and (self.card or not self.speed):
            raise ValueError(f'a {"card" if self.card else "freeze frame"} needs a "length".')
        if not timed and not given & {"shot", "to"}:
            raise ValueError('say where this cut ends: give it a "length", a "to" or a "shot".')
        if timed and given & {"shot", "from"} and given >= {"to", "speed"}:
            raise ValueError('with a start, a "to" and a length, the speed follows. Leave one of the four out.')
        return self


class Editing(Table):
    """The keys with which a script, or one of its outputs, cuts the film."""

    cut: Annotated[tuple[CutTable, ...], Field(max_length=MAX_CUTS)] = ()
    """The parts of the visit that the film shows, in order. With no cuts, it shows the whole visit."""
    title: Annotated[tuple[TitleTable, ...], Field(max_length=MAX_CUTS)] = ()
    """The titles that show over the film."""
    captions: File | None = None
    """An SRT or WebVTT file of captions."""
    loop: Time = WrittenTime(Fraction(0))
    """The time over which the film's end dissolves into what precedes its start, in seconds, bars or beats."""
