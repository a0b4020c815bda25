"""The tables that cut a film."""

from collections.abc import Collection
from fractions import Fraction
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, StrictBool, model_validator

from codescan_render.core.limits import MAX_CUTS
from codescan_render.core.schema import Colour, Share, Table
from codescan_render.script.beats import MarkName
from codescan_render.script.clip_table import ClipTable
from codescan_render.script.easing import AnyEase
from codescan_render.script.keys import END, FEW, NUMBERS, Key, constant, listed
from codescan_render.script.second_camera import CameraTable
from codescan_render.script.tempo import Length, Named, Time, When, WrittenTime
from codescan_render.script.title_tables import CaptionsTable, CardTable, TitleTable

MAX_SPEED = 100
Speed = Annotated[float, Field(strict=True, ge=0, le=MAX_SPEED)]
EXCLUDES = {
    "card": ("shot", "from", "to", "speed", "camera", "animate"),
    "clip": ("card", "shot", "from", "to", "camera"),
}
"""The keys that make a cut show something other than the visit, each with those that it then cannot have."""
ALTERNATIVES = ("shot", "from"), ("total", "length")
"""Pairs of keys that say the same thing in two ways. Laid over a cut, either replaces the other."""
NEEDS = {"total": "each", "alternate": "each", "quantise": "total", "mark_at": "mark", "effects": "clip"}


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
    quantise: Length | None = None
    """A length, such as a beat, of which each repeat gets a whole number. It is halved until all have room."""
    alternate: StrictBool = False
    """Whether each repeat follows the same item's repeat of the cut before, and not the last of those."""
    part: tuple[When, When] = WrittenTime(Fraction(0)), Named(END)
    """The times in the cut between which it plays. Its keys and its title keep their places in the whole."""
    speed: Annotated[tuple[Key[Speed], ...], FEW, NUMBERS] = constant(1.0)
    """The seconds of the visit or the clip that pass in one of the film. 0 is a freeze frame, and keys make a ramp."""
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
    """Settings of the look, each with a list of keys."""
    camera: CameraTable | None = None
    """A second camera. In a scene, it may instead be the name of one of the model's own."""
    ease: AnyEase = "smooth"
    """The easing of the cut's keys: a name, or the four numbers of CSS's cubic-bezier()."""
    card: CardTable | None = None
    """A card of text and a picture, which the cut shows in place of the visit."""
    clip: ClipTable | None = None
    """A clip or a picture, which the cut shows in place of the visit."""
    effects: Annotated[tuple[str, ...], BeforeValidator(listed)] = ()
    """The film's effects, such as "grain", through which the `clip` is seen. One in `set` or `animate` is, too."""
    title: TitleTable | None = None
    """A title that shows over this cut."""
    mark: MarkName | None = None
    """The name of a moment in the cut, for `--at`."""
    mark_at: Share = 0.5
    """The share of the cut at which its `mark` is."""

    @property
    def shows_visit(self) -> bool:
        """Whether the cut is a part of the visit. A card or footage is not, and the visit waits for it."""
        return not (self.card or self.clip)

    @property
    def ramps(self) -> bool:
        """Whether the speed changes."""
        return len({key.value for key in self.speed}) > 1

    def is_rest_of(self, before: "CutTable") -> bool:
        """Whether its `part` is written to start where that of the cut before it ends."""
        return before.part[1] == self.part[0]

    def takes_turns_with(self, before: "CutTable") -> bool:
        """Whether each of its repeats plays straight after the same item's repeat of the cut before it."""
        return before.each == self.each and (self.alternate or self.is_rest_of(before))

    def replaced_by(self, keys: Collection[str]) -> Collection[str]:
        given = self.given().keys()
        replaced = {other for pair in ALTERNATIVES for key, other in (pair, pair[::-1]) if key in keys}
        # An end that went with the old start does not go with a shot, nor a step with anything but a total.
        replaced |= {"to"} if "shot" in keys and "from" in given else set()
        return replaced | ({"quantise"} if "length" in keys else set())

    @model_validator(mode="before")
    @classmethod
    def _named_camera_is_a_setting(cls, given: Any) -> Any:
        keys = dict(given) if isinstance(given, dict) else {}
        if isinstance(name := keys.pop("camera", None), str) and isinstance(own := keys.get("set", {}), dict):
            return keys | {"set": own | {"camera": name}}
        return given

    @model_validator(mode="before")
    @classmethod
    def _clip_keys_are_in_the_clip(cls, given: Any) -> Any:
        for key in ClipTable.field_names() if isinstance(given, dict) and "clip" in given else ():
            if key in given:
                raise ValueError(f'"{key}" goes in the clip\'s table, as in clip = {{ file = "a.mp4", {key} = … }}.')
        return given

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        given = self.given().keys()
        for key, others in *EXCLUDES.items(), *((pair[0], pair[1:]) for pair in ALTERNATIVES):
            if key in given and (clash := [other for other in others if other in given]):
                raise ValueError(f'"{key}" does not go with "{clash[0]}".')
        for key, needs in NEEDS.items():
            if key in given and needs not in given:
                raise ValueError(f'"{key}" goes with "{needs}".')
        timed = given & {"length", "total"}
        if not timed and (self.card or not any(key.value for key in self.speed)):
            raise ValueError(f'a {"card" if self.card else "freeze frame"} needs a "length".')
        if not timed and not given & {"shot", "to", "clip"}:
            raise ValueError('say where this cut ends: give it a "length", a "to" or a "shot".')
        if timed and given & {"shot", "from"} and given >= {"to", "speed"} and not self.ramps:
            raise ValueError('with a start, a "to" and a length, the speed follows. Leave one of the four out.')
        return self


class Editing(Table):
    """The keys with which a script, or one of its outputs, cuts the film."""

    cut: Annotated[tuple[CutTable, ...], Field(max_length=MAX_CUTS)] = ()
    """The parts of the visit that the film shows, in order. With no cuts, it shows the whole visit."""
    title: Annotated[tuple[TitleTable, ...], Field(max_length=MAX_CUTS)] = ()
    """The titles that show over the film."""
    captions: CaptionsTable | None = None
    """An SRT or WebVTT file of captions, or a table with that `file` and their `colour` and `font`."""
    loop: Time = WrittenTime(Fraction(0))
    """The time over which the film's end dissolves into what precedes its start, in seconds, bars or beats."""
