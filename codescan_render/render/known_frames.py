"""A few small frames that each film ships, against which a device's drawing is compared.

    films/NAME/known/visit.json   a take, and the frames of it to draw
    films/NAME/known/FRAME.png    the scene in each, from the built-in pack

Together they run all the shader code that the film's own script does. Their settings make each pass far stronger than
a film would, so that its loss shows. `python -m tools.known_frames` draws them again.
"""

from fractions import Fraction
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops
from pydantic import Field

from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.limits import MAX_TAKE_BYTES
from codescan_render.core.resources import PACKAGE
from codescan_render.core.schema import Table
from codescan_render.core.units import Size
from codescan_render.protocol.film import END, AnyFrame, FlatDesign, FlatScene, Frame
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.render.frame_renderer import FrameRenderer, Raster
from codescan_render.timeline.playback import play
from codescan_render.timeline.take import Take

SIZE = Size(320, 180)
BLOCK = 10
"""The side, in pixels, of the squares that are averaged before two pictures are compared."""


class Deviation(NamedTuple):
    """How far one picture's blocks are from another's, in 8-bit levels.

    Sound GPUs differ in their sample positions, texture filters and grain, which a block's average hides.
    """

    mean: float
    worst: float

    @classmethod
    def between(cls, known: Image.Image, drawn: Image.Image) -> "Deviation":
        levels = np.asarray(ImageChops.difference(known.reduce(BLOCK), drawn.reduce(BLOCK)))
        return cls(float(levels.mean()), float(levels.max()))

    def exceeds(self, limit: "Deviation") -> bool:
        return self.mean > limit.mean or self.worst > limit.worst


LIMIT = Deviation(mean=2, worst=16)
"""The most that a device may deviate. docs/systems.md has what sound and faulty drivers come to."""


class KnownFrame(NamedTuple):
    picture: Path
    samples: list[AnyFrame]
    raster: Raster

    def draw(self, renderer: FrameRenderer) -> Image.Image:
        pixels = renderer.draw(self.samples, self.raster)
        return Image.fromarray((pixels >> 8).astype(np.uint8) if self.raster.deep else pixels).convert("RGB")

    def deviation(self, drawn: Image.Image) -> Deviation:
        with Asset.at(self.picture).open() as file:
            return Deviation.between(Image.open(file), drawn)


class _Frame(Table):
    at: float
    """The time at which the shutter opens, in seconds."""
    samples: int = 1
    apart: float = 0.0
    """The seconds from one sample to the next."""
    deep: bool = False
    effects: tuple[str, ...] = ()
    """If there are any, the frame is a ramp of colours, as footage that is seen through them."""
    viewport: Size = SIZE
    settings: dict[str, Any] = Field(default_factory=dict)
    """These are laid over the visit's."""


class _Visit(Table):
    take: Take
    settings: dict[str, Any] = Field(default_factory=dict)
    """These are laid over the page's own."""
    frames: dict[str, _Frame]


def known_films() -> list[str]:
    """Returns the names of the films that ship known frames."""
    return [film for film in film_names() if known_folder(film).is_dir()]


def known_folder(film: str) -> Path:
    return PACKAGE / "films" / film / "known"


def known_frames(film_name: str) -> list[KnownFrame]:
    film, file, inputs = film_named(film_name), known_folder(film_name) / "visit.json", Inputs()
    visit, frames = _Visit.model_validate_json(inputs.text(file, MAX_TAKE_BYTES)), []
    for name, frame in visit.frames.items():
        settings = film.settings().changed(visit.settings, str(file)).changed(frame.settings, str(file), file.parent)
        production = film.open(settings, film.pack, SIZE, frame.viewport, inputs, {END: visit.take.exact_duration})
        times = [Fraction(frame.at + number * frame.apart) for number in range(frame.samples)]
        moments = zip(play(production.visit(), visit.take, times), times, strict=True)
        samples = [production.describe(moment, time, overlay=False) for moment, time in moments]
        if frame.effects:
            ramp = np.linspace((255, 40, 0, 255), (0, 120, 255, 255), SIZE.width).astype(np.uint8)
            look, pixels = production.footage_look(frame.effects, None), np.tile(ramp, (SIZE.height, 1, 1))
            samples = [Frame(FlatScene(FlatDesign(frame.viewport), look, times[0], pixels), ())]
        frames.append(KnownFrame(file.with_name(f"{name}.png"), samples, Raster(SIZE, frame.viewport, frame.deep)))
    return frames
