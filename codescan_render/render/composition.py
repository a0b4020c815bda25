"""A film that is ready to render: its size, its timing, and the description of any of its frames."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.inputs import Inputs
from codescan_render.core.maths import half_up
from codescan_render.core.notation import parse_seconds
from codescan_render.core.units import RATE, Size
from codescan_render.protocol.film import AnyFilm
from codescan_render.render.assembly import Programme
from codescan_render.render.exposure import Exposure, Shutter
from codescan_render.render.sampling import Sampler
from codescan_render.render.sources import CutSource
from codescan_render.script.schedule import Shot
from codescan_render.script.tables import Delivery
from codescan_render.timeline.take import Take

PROGRESS_REACHED = 1e-4
"""The tolerance of `--scroll`. A smoothed scroll approaches its goal without ever equalling it."""
NO_BLUR = Shutter()


@dataclass(eq=False, repr=False, kw_only=True)
class Composition:
    """A film at a size and a frame rate. Its visit is not simulated until a frame is first needed."""

    name: str
    film: AnyFilm
    source: CutSource
    """The film with the script's settings, and without those of any cut."""
    programme: Programme
    inputs: Inputs
    size: Size
    fps: Fraction
    quality: str
    delivery: Delivery
    overlay: bool
    """Whether frames have the overlay, or are clean plates."""

    def __post_init__(self) -> None:
        self.settings, self.production = self.source.settings, self.source.production
        self.viewport, programme = self.production.viewport, self.programme
        self.duration, self.loop = programme.edit.duration, programme.edit.loop
        self.shots, self.beats, self.marks = programme.shots, programme.beats, programme.marks
        self._sampler = Sampler(programme, overlay=self.overlay)

    @property
    def take(self) -> Take:
        """The visitor's input over the whole visit, including the parts that no cut shows."""
        return self.source.playback.take

    @property
    def transparent(self) -> bool:
        """Whether any cut leaves out its background, so that the film's files need alpha."""
        return any(self.film.transparent(cut.source.settings) for cut in self.programme.cuts if cut.shows_visit)

    @property
    def cut_starts(self) -> list[int]:
        """The first frame of each cut and, if there are several, the frame at which one more would start."""
        starts = [slot.start for slot in self.programme.edit.slots]
        return [math.ceil(time * self.fps) for time in starts + ([self.duration] if starts[1:] else [])]

    def frame_numbers(self, start: Fraction = Fraction(0), end: Fraction | None = None) -> range:
        """Returns the frames from `start` to before `end`. Frame k is at k / fps."""
        end = self.duration if end is None else min(end, self.duration)
        numbers = range(math.ceil(start * self.fps), math.ceil(end * self.fps))
        if not numbers:
            span = f"from {float(start):g} s to {float(end):g} s"
            raise BadInput(f"There is no frame {span}. The film is {float(self.duration):g} s long.")
        return numbers

    def shots_named(self, names: Iterable[str] | None = None) -> list[Shot]:
        """Returns these shots, each once, or all of them."""
        if not self.shots:
            raise BadInput("A take has no shots. Leave out --take, or give `film` a range with --from and --to.")
        names = list(dict.fromkeys(self.shots if names is None else names))
        for name in names:
            if name not in self.shots:
                nearest, valid = suggest(name, self.shots), f" The shots are {', '.join(self.shots)}."
                raise BadInput(f'There is no shot "{name}". {nearest}{valid if nearest.endswith("?") else ""}')
        return [self.shots[name] for name in names]

    def frames_of(self, shot: Shot) -> range:
        """Returns a shot's frames. One that is shorter than a frame may have none."""
        return range(math.ceil(shot.start * self.fps), math.ceil(shot.end * self.fps))

    def time_of(self, at: str | float | Fraction) -> Fraction:
        """Returns the time of a mark, or some seconds snapped to the nearest tick."""
        if isinstance(at, str) and (name := at.strip())[:1].isidentifier():
            # A take that is shown whole has no shots, and its marks are looked for only when one is named.
            marks = self.marks if self.shots else self.source.schedule.marks
            if name not in marks:
                fix = suggest(name, marks) if marks else "This film has no marks: give a time, such as 2.5."
                if name in self.source.schedule.marks:
                    raise BadInput(f'--at "{name}": no cut shows this mark. {fix}')
                raise BadInput(f'--at "{name}": no such mark. {fix}')
            return marks[name]
        time = Fraction(half_up(parse_seconds(at, "--at") * RATE), RATE)
        if time > self.duration:
            raise BadInput(f"--at {at}: the film is only {float(self.duration):g} s long.")
        return time

    def exposures(self, times: Iterable[Fraction], shutter: Shutter = NO_BLUR) -> Iterator[Exposure]:
        """Describes the frame at each of `times`. A beat or a camera that cannot be played is refused first."""
        step = shutter.angle / 360 / self.fps / shutter.samples
        offsets = [sample * step for sample in range(shutter.samples)]
        return map(self._sampler.describe, self._sampler.sample(times, offsets))

    def progress(self, times: Iterable[Fraction]) -> list[float]:
        """Returns the page's progress, from 0 to 1, at each of `times`. It holds during a card or footage."""
        found = [0.0]
        for layers in self._sampler.sample(times, [Fraction(0)]):
            top = next(samples[0] for samples, _ in reversed(layers) if samples[0].elapsed >= 0)
            found.append(top.cut.source.production.progress(top.moment) if top.moment else found[-1])
        return found[1:]

    def time_at_scroll(self, progress: str) -> Fraction:
        """Returns the time, in seconds, of the first tick at which the page has scrolled as far as `progress`."""
        if not re.fullmatch(r"\s*(0?\.[0-9]+|0|1(\.0*)?)\s*", progress):
            raise BadInput(f'--scroll "{progress}": give a progress from 0 to 1, such as 0.3.')
        reached = self.progress(Fraction(tick, RATE) for tick in range(math.floor(self.duration * RATE) + 1))
        for tick, share in enumerate(reached):
            if share >= float(progress) - PROGRESS_REACHED:
                return Fraction(tick, RATE)
        raise BadInput(f"--scroll {progress}: this film scrolls only as far as {max(reached):.3f}.")
