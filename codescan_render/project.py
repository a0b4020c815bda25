"""What a user asked for, resolved: which film, with what settings and assets, and what the visitor does."""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, partial
from pathlib import Path
from typing import Any, TypeVar

from codescan_render.catalogue import film_named
from codescan_render.errors import BadInput, suggest
from codescan_render.film import Frame, Moment, Production
from codescan_render.formats import QUALITIES, default_viewport, parse_fps, parse_seconds, parse_size
from codescan_render.limits import MAX_SCALE
from codescan_render.schema import Table, place_in
from codescan_render.script.performance import Performance
from codescan_render.script.reading import Script, find_script
from codescan_render.script.schedule import Schedule
from codescan_render.timeline.motion import half_up
from codescan_render.timeline.playback import play, sample
from codescan_render.timeline.take import Take, read_take
from codescan_render.units import RATE, Size

SCROLL_REACHED = 1e-4
"""The filtered scroll only ever nears its goal."""
MAX_STRETCH = 0.02
"""How far the viewport's shape may be from the picture's."""
MOST_KEPT = 6000
"""Moments held in memory at once."""

T = TypeVar("T")


@dataclass(frozen=True)
class Request:
    """The options that choose and shape a film, as the command line spells them."""

    script: str | Path | None = None
    take: str | Path | None = None
    assets: str | Path | None = None
    set: Sequence[str] = ()
    size: str | tuple[int, int] | None = None
    viewport: str | tuple[int, int] | None = None
    fps: str | float | Fraction | None = None
    quality: str | None = None
    duration: str | float | None = None
    output: str | None = None
    grain: bool = True
    overlay: bool = True
    cursor: bool = True
    default_fps: int | Fraction | None = None
    """The file format's own rate, used in place of the quality's when nothing names one."""


@dataclass(frozen=True)
class Recipe:
    """All that another process needs in order to draw this project's frames."""

    film: str
    settings: Table
    assets: Path
    size: Size
    viewport: Size

    def open(self) -> Production:
        return film_named(self.film).open(self.settings, self.assets, self.size, self.viewport)


class Project:
    """Timing is known at once. The script is acted out, and its targets found, when the visit is first needed."""

    def __init__(self, request: Request) -> None:
        self.request = request
        self.script = None if request.take and not request.script else find_script(request.script)
        script = Script(self.script, request.set)
        self.name = self.script.stem if self.script else script.film
        self.delivery = script.delivery(request.output)
        output = script.output(request.output)

        def option(key: str, parse: Callable[[Any, str], T], default: T) -> T:
            """From the command line, or else from the chosen output."""
            in_output = place_in(script.source, ("output", request.output or "", key))
            given = (getattr(request, key), f"--{key}"), (getattr(output, key), in_output)
            return next((parse(value, name) for value, name in given if value is not None), default)

        self.quality = option("quality", _known_quality, "standard")
        quality = QUALITIES[self.quality]
        size = option("size", partial(parse_size, even=True), quality.size)
        viewport = option("viewport", parse_size, default_viewport(size))
        if abs(viewport.aspect / size.aspect - 1) > MAX_STRETCH:
            raise BadInput(f"--viewport {viewport} is not the shape of the {size} picture. Give --size to match.")
        if size.width > MAX_SCALE * viewport.width:
            raise BadInput(f"--viewport {viewport} is too small for a {size} picture: the limit is {MAX_SCALE} times.")
        self.fps = option("fps", parse_fps, Fraction(request.default_fps or quality.fps))

        if request.take and request.duration is not None:
            raise BadInput("--duration fits a script's beats, and a --take has none. To end it early, give --to.")
        if request.take:
            self.take = read_take(Path(request.take))
            self._schedule = Schedule({}, script.source)
            self.duration = _exactly(self.take.duration)
        elif script.direction.shot:
            self._schedule = Schedule(script.direction.shot, script.source, option("duration", parse_seconds, None))
            self.duration = self._schedule.beats[-1].end
        else:
            raise BadInput(f"{script.source}, shot: there are no shots. Add a [shot.NAME] table with its beats.")
        self.shots, self.beats, self.marks = self._schedule.shots, self._schedule.beats, self._schedule.marks

        settings = script.settings(viewport.aspect, request.output)
        for wanted, table, key in ((request.grain, "grain", "noise"), (request.cursor, "overlay", "cursor")):
            if not wanted and hasattr(getattr(settings, table, None), key):
                settings = settings.changed({table: {key: False}}, "the command line")
        assets = Path(request.assets or script.direction.assets or film_named(script.film).pack)
        self.recipe = Recipe(script.film, settings, assets, size, viewport)
        with script.blamed():
            self.production = self.recipe.open()

    @cached_property
    def take(self) -> Take:
        return self._perform(())[1]

    def _perform(self, times: Sequence[Fraction]) -> tuple[list[Moment], Take]:
        performance = Performance(self._schedule.cues, self.production)
        return list(sample(performance.visit, performance.ticks, times)), performance.take(self.duration)

    def frame_numbers(self, start: Fraction = Fraction(0), end: Fraction | None = None) -> range:
        """Frame k is at k / fps; these are the frames with `start` ≤ that < `end`."""
        end = self.duration if end is None else min(end, self.duration)
        numbers = range(math.ceil(start * self.fps), math.ceil(end * self.fps))
        if not numbers:
            span = f"from {float(start):g} s to {float(end):g} s"
            raise BadInput(f"There is no frame {span}. The film is {float(self.duration):g} s long.")
        return numbers

    def time_of(self, at: str | float | Fraction) -> Fraction:
        """A mark, or a time in seconds, snapped to the nearest tick."""
        if isinstance(at, str) and (name := at.strip())[:1].isidentifier():
            if name not in self.marks:
                fix = suggest(name, self.marks) if self.marks else "This film has no marks: give a time, such as 2.5."
                raise BadInput(f'--at "{name}": no such mark. {fix}')
            return self.marks[name]
        time = Fraction(half_up(parse_seconds(at, "--at") * RATE), RATE)
        if time > self.duration:
            raise BadInput(f"--at {at}: the film is only {float(self.duration):g} s long.")
        return time

    def moments(self, times: Iterable[Fraction]) -> Iterator[Moment]:
        """Any beat that cannot be played is refused before the first moment is given."""
        times = list(times)
        if "take" in vars(self) or len(times) > MOST_KEPT:
            return play(self.production.visit(), self.take, times)
        # The visit that compiles the take gives these moments too, which saves running a second.
        moments, self.take = self._perform(times)
        return iter(moments)

    def frames(self, times: Sequence[Fraction]) -> Iterator[Frame]:
        """The description of the frame at each of `times`, which must not run backwards."""
        for time, moment in zip(times, self.moments(times), strict=True):
            yield self.production.describe(moment, time, overlay=self.request.overlay)

    def time_at_scroll(self, progress: str) -> Fraction:
        """The first tick at which the page has come as far as `progress`."""
        if not re.fullmatch(r"\s*(0?\.[0-9]+|0|1(\.0*)?)\s*", progress):
            raise BadInput(f'--scroll "{progress}": give a progress from 0 to 1, such as 0.3.')
        times, furthest = [Fraction(tick, RATE) for tick in range(math.floor(self.duration * RATE) + 1)], 0.0
        for time, moment in zip(times, self.moments(times), strict=True):
            furthest = max(furthest, moment.scroll)
            if furthest >= float(progress) - SCROLL_REACHED:
                return time
        raise BadInput(f"--scroll {progress}: this visit scrolls only as far as {furthest:.3f}.")


def _known_quality(quality: str, name: str) -> str:
    if quality not in QUALITIES:
        raise BadInput(f'{name} "{quality}": {suggest(quality, QUALITIES)}')
    return quality


def _exactly(seconds: float) -> Fraction:
    """JSON cannot spell a third of a second, and a hair over a tick would add a frame."""
    ticks = Fraction(half_up(seconds * RATE), RATE)
    return ticks if ticks and abs(ticks - seconds) < 1e-9 else Fraction(str(seconds))
