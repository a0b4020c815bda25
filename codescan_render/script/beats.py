"""The tables of a script that direct the visitor: shots, and the beats in them."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, StrictBool, model_validator

from codescan_render.core.maths import half_up
from codescan_render.core.schema import Table
from codescan_render.core.units import RATE, Point
from codescan_render.protocol.events import Key, Progress, Seconds, Zoom
from codescan_render.script.repeating import NUMBER
from codescan_render.script.tempo import Time

Ease = Literal["smooth", "linear", "in", "out", "in-out"]
Choices = tuple[str | Point, ...]
"""Targets and points, of which the first in view is meant."""

POINTER_VERBS = ("move", "hover", "click", "drag")
DEFAULT_SECONDS = 1.0
PRESS_TICKS = 4
"""The fewest ticks in which the pointer can arrive, press, drag and release."""
LONGEST_DRAG = 8
"""The furthest that a drag may go, in widths or heights of the frame, or in a target's steps."""


def _within(value: Any, low: float, high: float) -> bool:
    return type(value) in (int, float) and low <= value <= high


def _pair(value: Any, low: float, high: float) -> Point | None:
    fits = isinstance(value, list | tuple) and len(value) == 2 and all(_within(item, low, high) for item in value)
    return (float(value[0]), float(value[1])) if fits else None


def _choices(given: Any) -> Choices:
    items = given if isinstance(given, list | tuple) and given and not _pair(given, 0, 1) else [given]
    choices = [item if isinstance(item, str) else _pair(item, 0, 1) for item in items]
    if not all(choices):
        wanted = "a target's name, a point such as [0.5, 0.7] with each share from 0 to 1, or a list of these"
        raise ValueError(f"should be {wanted}, not {given!r:.60}.")
    return tuple(filter(None, choices))


def _progress(given: Any) -> float | str:
    if not isinstance(given, str) and not _within(given, 0, 1):
        raise ValueError(f"should be a landmark's name or a progress from 0 to 1, not {given!r:.60}.")
    return given if isinstance(given, str) else float(given)


def _distance(given: Any) -> float | Point:
    if _within(given, -LONGEST_DRAG, LONGEST_DRAG):
        return float(given)
    if pair := _pair(given, -LONGEST_DRAG, LONGEST_DRAG):
        return pair
    wanted = f"a number of steps, or shares of the frame such as [-0.3, 0.1], within ±{LONGEST_DRAG}"
    raise ValueError(f"should be {wanted}, not {given!r:.60}.")


def checked_name(name: str) -> str:
    """Refuses a shot's, a mark's or an output's name that could not name a file, or could be mistaken for a time."""
    if not re.fullmatch(r"[^\W\d][\w-]{0,59}", name):
        raise ValueError(f'"{name:.60}" cannot be a name. Start with a letter, and use letters, digits, - and _.')
    return name


def _mark(name: str) -> str:
    checked_name(name.replace(NUMBER, "1"))
    return name


MarkName = Annotated[str, AfterValidator(_mark)]
"""A name, in which `{n}` may stand for the number of a repeat."""
PointerGoal = Annotated[Choices, PlainValidator(_choices)]


class Beat(Table):
    """What the visitor does for `seconds`, and how long they then `hold`."""

    scroll: Annotated[float | str, PlainValidator(_progress)] | None = None
    """The landmark, or the progress from 0 to 1, to which the page scrolls."""
    move: PointerGoal | None = None
    """The target, or the point in shares of the frame, to which the pointer moves. Of a list, the first in view."""
    hover: PointerGoal | None = None
    """The target or point to which the pointer moves. It is an error if the page does not answer."""
    click: PointerGoal | None = None
    """The target or point at which the pointer presses and lets go."""
    drag: PointerGoal | None = None
    """The target or point that the pointer takes hold of, and pulls as far as `by` says."""
    by: Annotated[float | Point, PlainValidator(_distance)] | None = None
    """The drag's distance: `[x, y]` in shares of the frame, or a number of the target's own steps to the right."""
    throw: StrictBool = False
    """Whether the drag lets go half-way, at full speed."""
    key: Key | None = None
    """The key that is pressed as the beat starts."""
    zoom: Zoom | None = None
    """The factor by which a pinch about the pointer multiplies the zoom."""
    leave: StrictBool = False
    """Whether the pointer leaves the window."""

    seconds: Seconds | None = None
    """The seconds that the action takes. The default is 1."""
    hold: Seconds | None = None
    """The seconds for which the visitor waits after the action."""
    ease: Ease = "smooth"
    """The easing of a scroll or a zoom."""
    at: Time | None = None
    """The time in the film at which the beat starts."""
    lands_at: Time | None = None
    """The time in the film at which its action lands."""
    each: str | None = None
    """The kind of item, such as a work, for each of which the beat is played."""
    fixed: StrictBool = False
    """Whether the beat keeps its length when others are stretched or squeezed."""
    mark: MarkName | None = None
    """The name of a moment in the beat, for `--at` and for cuts."""
    mark_at: Progress = 1.0
    """The share of the beat, hold included, at which its `mark` is."""
    marks: dict[MarkName, Progress] = Field(default_factory=dict)
    """Further marks, each with its share of the beat."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        verbs = [verb for verb in (*POINTER_VERBS, "leave") if getattr(self, verb)]
        if len(verbs) > 1:
            raise ValueError(f'one hand cannot "{verbs[0]}" and "{verbs[1]}" at once. Give each its own beat.')
        if self.drag and self.by is None:
            raise ValueError('a "drag" needs "by", such as by = [-0.3, 0].')
        if self.at and self.lands_at:
            raise ValueError('a beat takes one pin: "at" for its start, or "lands_at" for its action.')
        for word, needs, met in (
            ("lands_at", 'an action. To pin a hold, write "at"', self._moves or self.key or self.leave),
            ("by", 'a "drag"', self.drag),
            ("throw", 'a "drag"', self.drag),
            ("mark_at", 'a "mark"', self.mark),
            ("ease", 'a "scroll" or a "zoom"', self.scroll is not None or self.zoom),
            ("seconds", 'something that moves. To wait, write "hold"', self._moves),
        ):
            if word in self.model_fields_set and not met:
                raise ValueError(f'"{word}" goes with {needs}.')
        if not (self._moves or self.key or self.leave or self.hold):
            raise ValueError(f"this beat does nothing. Give it scroll, {', '.join(POINTER_VERBS)}, key, zoom or hold.")
        return self

    @property
    def _moves(self) -> bool:
        return bool(self.scroll is not None or self.place or self.zoom)

    @property
    def place(self) -> Choices | None:
        """The targets and points that the pointer may go to."""
        return self.move or self.hover or self.click or self.drag

    @property
    def fewest_ticks(self) -> int:
        return PRESS_TICKS if self.click or self.drag else 1

    @property
    def ticks(self) -> tuple[int, int]:
        """The ticks of the action and of the hold. An action that is too short takes what it needs from the hold."""
        seconds = DEFAULT_SECONDS * self._moves if self.seconds is None else self.seconds
        acting, holding = half_up(seconds * RATE), half_up((self.hold or 0) * RATE)
        lacking = max(self.fewest_ticks - acting, 0) if self._moves or not holding else 0
        return acting + lacking, max(holding - lacking, 0)

    @property
    def label(self) -> str:
        """The beat in a few words, such as `scroll team, hover ring`."""
        words = []
        for verb in ("scroll", *POINTER_VERBS, "key", "zoom"):
            if (value := getattr(self, verb)) is not None:
                first = value[0] if isinstance(value, tuple) else value
                words.append(f"{verb} {list(first) if isinstance(first, tuple) else first}")
        return ", ".join(words + ["leave"] * self.leave) or "hold"


class ShotTable(Table):
    beats: Annotated[tuple[Beat, ...], Field(min_length=1)]
    """The beats of the shot. Each starts when the one before it ends."""
    each: str | None = None
    """The kind of item for each of which all the beats are played."""
