"""What a user asked for, resolved: which film, with what settings and assets, and what the visitor does."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

from codescan_render.catalogue import DEFAULT_FILM, film_named
from codescan_render.errors import BadInput, suggest
from codescan_render.film import Frame, Moment, Production
from codescan_render.formats import QUALITIES, default_viewport, parse_fps, parse_seconds, parse_size
from codescan_render.schema import Table
from codescan_render.timeline.motion import half_up
from codescan_render.timeline.playback import play
from codescan_render.timeline.take import read_take
from codescan_render.units import RATE, Size

SCROLL_REACHED = 1e-4
"""The filtered scroll only ever nears its goal."""
MAX_STRETCH = 0.02
"""How far the viewport's shape may be from the picture's."""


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
    def __init__(self, request: Request) -> None:
        self.request, self.name = request, DEFAULT_FILM
        if (request.quality or "standard") not in QUALITIES:
            raise BadInput(f'--quality "{request.quality}": {suggest(str(request.quality), QUALITIES)}')
        quality = QUALITIES[request.quality or "standard"]
        size = parse_size(request.size, "--size", even=True) if request.size else quality.size
        viewport = parse_size(request.viewport, "--viewport") if request.viewport else default_viewport(size)
        if abs(viewport.aspect / size.aspect - 1) > MAX_STRETCH:
            raise BadInput(f"--viewport {viewport} is not the shape of the {size} picture. Give --size to match.")
        self.fps = quality.fps if request.fps is None else parse_fps(request.fps, "--fps")
        if not request.take:
            raise BadInput("Give a --take.")
        self.take = read_take(Path(request.take))

        film = film_named(DEFAULT_FILM)
        given: dict[str, Any] = {"grain": {"noise": request.grain}, "overlay": {"cursor": request.cursor}}
        assets = Path(request.assets or film.pack)
        self.recipe = Recipe(DEFAULT_FILM, film.settings.read(given, "--set"), assets, size, viewport)
        self.production = self.recipe.open()
        self.duration = Fraction(str(self.take.duration))

    def frame_numbers(self, start: Fraction = Fraction(0), end: Fraction | None = None) -> range:
        """Frame k is at k / fps; these are the frames with `start` ≤ that < `end`."""
        end = self.duration if end is None else min(end, self.duration)
        numbers = range(math.ceil(start * self.fps), math.ceil(end * self.fps))
        if not numbers:
            span = f"from {float(start):g} s to {float(end):g} s"
            raise BadInput(f"There is no frame {span}. The film is {float(self.duration):g} s long.")
        return numbers

    def time_of(self, at: str | float | Fraction) -> Fraction:
        """A time in seconds, snapped to the nearest tick."""
        time = Fraction(half_up(parse_seconds(at, "--at") * RATE), RATE)  # type: ignore[arg-type]
        if time > self.duration:
            raise BadInput(f"--at {at}: the film is only {float(self.duration):g} s long.")
        return time

    def moments(self, times: Iterable[Fraction]) -> Iterator[Moment]:
        return play(self.production.visit(), self.take, times)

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
