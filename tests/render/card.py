"""A film of test cards, which costs nothing to draw, and ways to read what is made of it with another program."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from pathlib import Path
from time import sleep
from types import SimpleNamespace
from typing import NamedTuple

import imageio_ffmpeg
import numpy as np
import psutil
from assets.making import ffmpeg, numbered

from codescan_render.core.inputs import Inputs
from codescan_render.core.notation import parse_fps
from codescan_render.core.units import Size
from codescan_render.overlay.items import Box, Rect, Rgba
from codescan_render.protocol.film import Frame
from codescan_render.render.assembly import Programme
from codescan_render.render.composition import Composition
from codescan_render.render.cut import Cut
from codescan_render.render.delivery import OutputFile, render_files
from codescan_render.render.frame_renderer import FrameRenderer
from codescan_render.render.options import Options, ending_of, output_spec
from codescan_render.render.sources import CutSource
from codescan_render.script.schedule import Shot
from codescan_render.script.tables import Delivery
from codescan_render.script.trimming import Trim
from codescan_render.timeline.edit_list import EditList

SIZE = Size(96, 64)
CARDS = numbered(256)
RAMP = slice(56, 64)
"""Rows that rise from black to an eighth of white: 32 levels in eight bits, and one for each column in ten."""


class Moment(NamedTuple):
    cuts: int


class Scene(NamedTuple):
    number: int
    time: Fraction
    fatal: Path | None
    """A folder. While there is a file in it, drawing this removes one and kills the process."""


class Cards:
    viewport = SIZE

    def __init__(self, fps=1, overlay=lambda time: (), fatal=None):
        self.fps, self.overlay, self.fatal = fps, overlay, fatal or {}

    def describe(self, moment, time, *, overlay=True, **_):
        number = int(time * self.fps)
        return Frame(Scene(number, time, self.fatal.get(number)), self.overlay(time) if overlay else ())

    def draw(self, exposure, into, *, alpha=False):
        number, _, fatal = exposure[0]
        if fatal and (life := next(fatal.iterdir(), None)):
            life.unlink()
            psutil.Process().kill()
        white = np.iinfo(into.dtype).max
        into[..., :3], into[..., 3] = CARDS[number % 256].astype(into.dtype) * (white // 255), white
        into[RAMP, :, :3] = np.rint(np.linspace(0, white / 8, SIZE.width))[:, None]

    def close(self):
        pass


def card_renderer(options):
    return Cards()


class CardProject(Composition):
    """Four seconds, in two shots."""

    def __init__(self, fps=12, *, cut=None, delivery=None, plate=False, **cards):
        fps, length = parse_fps(fps, "fps"), Fraction(4)
        source = CutSource(None, None, Cards(fps, **cards), Jumping(cut), Inputs(), SIZE)
        shots = {"one": Shot("one", Fraction(0), Fraction(1)), "twö": Shot("twö", Fraction(1), length)}
        edit, cuts = EditList.uncut(length), [Cut(source, Trim(Fraction(0), length))]
        super().__init__(
            name="cards",
            film=SimpleNamespace(renderer=card_renderer, transparent=lambda _: False, plugin=None),
            source=source,
            programme=Programme(edit, cuts, (), (), shots, {}, (), {}, (), (), {}),
            inputs=source.inputs,
            size=SIZE,
            fps=fps,
            quality="standard",
            delivery=Delivery(**delivery or {}),
            overlay=not plate,
        )


class Jumping(NamedTuple):
    """A visit whose page jumps at the time `cut`."""

    cut: Fraction | None

    def moments(self, times):
        return {time: Moment(int(self.cut is not None and time >= self.cut)) for time in times}


class InProcessPool:
    """Runs a worker's own function without the cost of starting one. Like a worker, it keeps its renderers."""

    places = 1

    def __init__(self, driver, *_, **__):
        # A context stays with the thread that uses it, and `draw` and `close` are called from different ones.
        self._thread, self._opened = ThreadPoolExecutor(1), ExitStack()
        self._renderer = cache(lambda make: self._opened.enter_context(FrameRenderer(make, driver)))

    def draw(self, packed, path, drew):
        job = packed.unpacked()
        self._thread.submit(lambda: job.run(self._renderer(job.make_scene_renderer), path, drew)).result()

    def close(self):
        with self._thread:
            closed = self._thread.submit(self._opened.close)
        closed.result()


class Endless:
    """A packed job whose second frame never ends, and which adds a byte to its file for as long as it runs."""

    assets, plugin = (), None
    make_scene_renderer = staticmethod(card_renderer)

    def unpacked(self):
        return self

    def run(self, renderer, path, drew, overlap):
        with path.open("wb", buffering=0) as file:
            drew()
            while file.write(b"."):
                sleep(0.001)


def render(out, numbers=range(12), project=None, progress=None, **options):
    project = project or CardProject()
    spec = output_spec(project, ending_of(out), Options(**options))
    return render_files([OutputFile(Path(out), project, [numbers], spec)], progress)[0]


def names_in(folder="."):
    return sorted(path.name for path in Path(folder).iterdir())


def box(left, colour=(255, 255, 255, 255)):
    return Box(Rect(left, 20, left + 16, 44), Rgba(*colour))


def decoded(path, layout="rgb24", size=SIZE):
    """Every frame in the file, none dropped or repeated."""
    scaler = "scale=flags=accurate_rnd+full_chroma_int"
    data = ffmpeg("-i", path, "-fps_mode", "passthrough", "-vf", scaler, "-f", "rawvideo", "-pix_fmt", layout, "-")
    channels = 4 if layout.startswith("rgba") else 3
    return np.frombuffer(data, "<u2" if layout.endswith("le") else np.uint8).reshape(-1, *size[::-1], channels)


def stamps(path):
    """When each frame is shown, in seconds."""
    text = ffmpeg("-i", path, "-map", "0:v", "-c", "copy", "-f", "framecrc", "-").decode()
    unit = Fraction(re.search(r"#tb 0: (\S+)", text)[1])
    return [int(line.split(",")[2]) * unit for line in text.splitlines() if not line.startswith("#")]


def described(path):
    return subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", path], capture_output=True).stderr.decode()


def sound(path):
    """The left channel at 48 kHz, from -1 to 1."""
    return np.frombuffer(ffmpeg("-i", path, "-vn", "-ar", 48000, "-ac", 2, "-f", "f32le", "-"), "<f4")[::2]
