"""Resolves a command's options and its script to a composition: the film, its settings, its format and its cuts."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeVar

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_SCALE
from codescan_render.core.notation import (
    QUALITIES,
    default_viewport,
    parse_factor,
    parse_fps,
    parse_seconds,
    parse_size,
    scaled_to_fit,
)
from codescan_render.core.schema import Table
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.registry import film_named
from codescan_render.render.assembly import Assembly
from codescan_render.render.composition import Composition
from codescan_render.render.directing import Direct
from codescan_render.render.options import Options, default_ending
from codescan_render.render.sources import CutSource, SourceCache
from codescan_render.script.alignment import Alignment, Timetable
from codescan_render.script.files import OWN_SCRIPT, find_script
from codescan_render.script.overrides import Changes, Overrides, locating_errors, parse_changes
from codescan_render.script.reading import Script
from codescan_render.script.schedule import Schedule
from codescan_render.script.unused_changes import UnusedChanges, label, require_used, unused_changes
from codescan_render.timeline.take import Take, read_take

MAX_STRETCH = 0.02
"""The largest relative difference between the aspect ratios of the viewport and the picture."""
NO_SCRIPT = "none"
"""The `--script` that plays a take on the page as it is, even beside a film.toml."""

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
    uncut: bool = False
    """Whether to show the whole visit, without the script's cuts, titles, captions and loop."""
    default_fps: int | Fraction | None = None
    """A file format's default frame rate, which replaces the quality's if no option or script gives one."""
    variant: Changes | None = None
    """Changes that are laid over those of `set`, such as one row of a batch."""
    sound: bool = False
    """Whether the command gives a soundtrack, in which case fitting a duration does not move the captions."""
    direct: Direct | None = None
    """A function from the seconds into the film to the values that hold then. Only the library can give one."""


class Project(Composition):
    """The composition that a request stands for."""

    def __init__(
        self,
        request: Request,
        sources: SourceCache | None = None,
        inputs: Inputs | None = None,
        script: Script | None = None,
        *,
        alone: bool = True,
    ) -> None:
        """Projects that share a cache of `sources` open the film and simulate its visit only once.

        `inputs` records the script and the files that it names outside the film's settings. A caller that makes several
        films from one request may pass the `script`, read without the request's changes. If the film is `alone`, a
        change that does not affect it raises BadInput.
        """
        self.request, sources, inputs = request, sources or SourceCache(), inputs or Inputs()
        script = script or Script(script_for(request), inputs=inputs)
        for changes in filter(None, (parse_changes(request.set), request.variant)):
            script = script.varied(changes, request.output)
        script = script.uncut() if request.uncut else script
        self.script, self.direction = script.path, script
        """The script's file, and what it says with the request's changes."""
        output, given = script.output(request.output), _OutputKeys(request, script)
        quality, size, viewport, fps = given.format()

        film, settings = film_named(script.film), script.settings(viewport.aspect, request.output)
        self.take_file = given.value("take", lambda name, _: Path(name), None)
        if film.seconds and (self.take_file or script.direction.shot):
            where, given_up = (given.origin("take"), "take") if self.take_file else (script.place(("shot",)), "beats")
            raise BadInput(f'{where}: the film "{script.film}" has no visitor, so it plays no {given_up}. Use cuts.')
        take = read_take(self.take_file, inputs) if self.take_file else None
        duration, visit_duration = (given.value(key, parse_seconds, None) for key in ("duration", "visit_duration"))
        self.duration_given = duration is not None
        if self.duration_given and not output.cut:
            visit_duration = duration
        if take and duration is not None and not output.cut and abs(duration - take.exact_duration) > 1 / RATE:
            cause = f"this fits a script's beats to {float(duration):g} s, and a --take has none."
            raise BadInput(f"{given.origin('duration')}: {cause} To end it early, give --to.")
        self.pack = Path(request.assets or script.direction.assets or film.pack)
        opened: list[CutSource] = []

        def open_with(
            own: Overrides | None, schedule_for: Callable[[Table], Timetable], take: Take | None
        ) -> CutSource:
            changed = own.laid_over(settings) if own else settings
            for wanted, changes in (request.grain, film.without_grain), (request.cursor, film.without_cursor):
                changed = changed if wanted else changed.changed(changes, "the command line")
            with locating_errors([*script.layers(viewport.aspect, request.output), *([own] if own else [])]):
                return sources.open(film, changed, self.pack, size, viewport, schedule_for(changed), take)

        def schedule(changed: Table) -> Schedule:
            if film.seconds:
                seconds = film.seconds(changed, self.pack, inputs)
                return Schedule.unattended(script.film, seconds, script.source, visit_duration)
            if take and not script.direction.shot:
                return Schedule({}, script.source)
            return script.schedule(changed, request.output, visit_duration)

        alignment = None
        if take and script.direction.shot:
            traces = cache(lambda: open_with(None, schedule, None).playback.traces(take))
            alignment = Alignment(schedule(settings), traces, str(self.take_file), take.exact_duration)

        def open_source(own: Overrides | None) -> CutSource:
            """Opens the film with a cut's own settings, if it has any."""
            opened.append(open_with(own, lambda changed: alignment or schedule(changed), take))
            return opened[-1]

        assembly = Assembly(script, request.output, film, open_source, fps, inputs, request.direct)
        delivery = script.delivery(request.output)
        stretch = given.value("stretch", parse_factor, Fraction(1))
        programme = assembly.programme(duration, stretch, has_audio=request.sound or bool(delivery.audio))
        if delivery.audio:
            inputs.protect(delivery.audio)
        super().__init__(
            name=self.script.stem if self.script else script.film,
            film=film,
            source=opened[0],
            programme=programme,
            inputs=Inputs(inputs, *(source.inputs for source in opened)),
            size=size,
            fps=fps,
            quality=quality,
            delivery=delivery,
            overlay=request.overlay,
        )
        if alone:
            require_used([self.unused_changes()])

    def unused_changes(self, options: Collection[str] = ()) -> UnusedChanges:
        """Says which `--set` changes have no effect on this film. `options` names the command's other options."""
        given = [*options, *(key for key in ("take", "assets", "uncut") if getattr(self.request, key))]
        return unused_changes(self.direction, self.viewport.aspect, self.request.output, given)


class _OutputKeys:
    """Reads an output's keys, each of which the command line's option of the same name overrides."""

    def __init__(self, request: Request, script: Script) -> None:
        self._request, self._script, self._output = request, script, script.output(request.output)

    def origin(self, key: str) -> str:
        """Returns the option or the place in the script that gave a key."""
        overridden = getattr(self._request, key, None) is not None
        return f"--{key}" if overridden else self._script.place((key,), self._request.output)

    def value(self, key: str, parse: Callable[[Any, str], T], default: T) -> T:
        given = getattr(self._request, key, None), getattr(self._output, key)
        return next((parse(value, self.origin(key)) for value in given if value is not None), default)

    def format(self) -> tuple[str, Size, Size, Fraction]:
        """Returns the name of the quality, the size, the viewport and the frame rate."""
        request, output = self._request, self._output
        name = self.value("quality", _known_quality, "standard")
        quality = QUALITIES[name]
        size = self.value("size", partial(parse_size, even=True), quality.size)
        viewport = self.value("viewport", parse_size, default_viewport(size))
        # A quality asked for on the command line scales the output's size, and leaves its shape and its layout.
        requalified = request.quality not in (None, output.quality or "standard")
        if requalified and request.size is None and output.size:
            size = scaled_to_fit(size, quality.size)
        if request.size is not None and request.viewport is None:
            viewport = _viewport_for(size, viewport)
        named = f"{self.origin('viewport')} {viewport}"
        if abs(viewport.aspect / size.aspect - 1) > MAX_STRETCH:
            raise BadInput(f"{named} is not the shape of the {size} picture. Give --size to match.")
        if size.width > MAX_SCALE * viewport.width:
            raise BadInput(f"{named} is too small for a {size} picture: the limit is {MAX_SCALE} times.")
        fps = self.value("fps", parse_fps, Fraction(request.default_fps or quality.fps))
        if requalified and name == "draft" and request.fps is None and output.fps:
            # Dividing by a whole number makes each frame of the draft one of the output's own.
            fps /= math.ceil(fps / quality.fps)
        return name, size, viewport, fps


def default_file(project: Project, options: Options, folder: Path = Path()) -> str:
    """Returns the output's `file`, or else a name in `folder`/out that is made from the script's and the output's."""
    parts = project.name, project.request.output, "overlay" if options.overlay_only else None
    own = None if options.overlay_only else project.delivery.file
    # A `Path` would drop the slash that ends a PNG sequence's name.
    return str(own or f"{folder / 'out' / '-'.join(filter(None, parts))}{default_ending(project, options)}")


def without_unused_changes(request: Request) -> Request:
    """Returns the request without the `--set` changes that have no effect on its film."""
    project = Project(request, alone=False)
    unused, changes = project.unused_changes(), zip(request.set, project.direction.changed, strict=True)
    return replace(request, set=tuple(word for word, (source, keys, _) in changes if not unused[label(source, keys)]))


def script_for(request: Request) -> Path | None:
    """Returns the script to read. A take needs none, but it is played with its folder's own if there is one."""
    if request.script == NO_SCRIPT and not request.take:
        raise BadInput(f"--script {NO_SCRIPT}: with no script there are no beats to play. Give a --take too.")
    bare = request.script == NO_SCRIPT or (request.take and not request.script and not OWN_SCRIPT.is_file())
    return None if bare else find_script(request.script)


def _viewport_for(size: Size, viewport: Size) -> Size:
    """Reshapes a viewport to the aspect ratio of `size`. The shorter side is kept, so that text keeps its size."""
    if abs(viewport.aspect / size.aspect - 1) <= MAX_STRETCH and size.width <= MAX_SCALE * viewport.width:
        return viewport
    scale = max(min(viewport) / min(size), 1 / MAX_SCALE)
    return Size(*(math.ceil(side * scale - 1e-9) for side in size))


def _known_quality(quality: str, name: str) -> str:
    if quality not in QUALITIES:
        raise BadInput(f'{name} "{quality}": {suggest(quality, QUALITIES)}')
    return quality
