"""Measures the shortcuts that a CPU takes.

python -m tools.shortcuts bound [CASE ...]   how far each case's frames are from the plain ones; exits 1 if too far
python -m tools.shortcuts gain               the share of a film's time that each shortcut saves
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from unittest import mock

import numpy as np
import trimesh
from scipy import ndimage

from codescan_render.core.units import AnyPixels
from codescan_render.gl import shortcuts
from codescan_render.project.project import Project, Request
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, MakeSceneRenderer, Raster
from codescan_render.render.options import Options, default_ending, output_spec, shutter_for
from codescan_render.render.workers.jobs import RenderJob

BOUND, WINDOW = 4.0, 16
"""No window of this many pixels a side may differ by more than this many levels, on average, in any channel."""
DATA = Path(__file__).parent.parent / "tests/data"
WHITE = "palette.background=#ffffff", "palette.accent=#c8401f"
OUTPUTS = "reel", "feed", "square", "teaser", "trailer", "vertical", "bumper", "loop"
CLOSE_UPS = """version = 1
cut = [
  { from = "room + 3", length = 1, camera = { look_at = "work 1", orbit = [[-50, 10, 1], [40, 25, 0.3]] } },
  { from = "room + 3", length = 1, camera = { look_at = "work 3", orbit = [[35, -10, 0.6], [-30, 40, 1]] } },
  { from = "room + 3", length = 1, camera = { look_at = "figure", orbit = [[60, 0, 0.5], [170, 30, 1]] } },
]
"""


def cases(folder: Path) -> dict[str, dict[str, object]]:
    """Returns the options of each film that is held to the bound. Their own files are written to `folder`."""
    (close_ups := folder / "close-ups.toml").write_text(CLOSE_UPS)
    ball = trimesh.creation.icosphere(8)
    ball.vertices *= 1 + 0.08 * np.sin(9 * ball.vertices).prod(axis=1, keepdims=True)
    ball.visual = trimesh.visual.TextureVisuals(
        material=trimesh.visual.material.PBRMaterial(metallicFactor=0, roughnessFactor=0.5)
    )
    ball.export(folder / "dense.glb", include_normals=True)
    tour = {"take": DATA / "tour.json", "assets": DATA / "probe"}
    films: dict[str, dict[str, object]] = {
        "showreel": {},
        "tour": tour,
        "lit tour": {**tour, "set": ["lights.cast=true"]},
        "white": {"set": WHITE},
        "close-ups": {"script": close_ups},
        "white close-ups": {"script": close_ups, "set": WHITE},
        "unlit close-ups": {"script": close_ups, "set": ["lights.cast=false"]},
        "wet floor, no fog": {"set": ["floor.roughness=0", "floor.colour=#a0a0a0", "fog.density=0"]},
        "unlit, no fog": {"set": ["floor.colour=#a0a0a0", "fog.density=0", "lights.cast=false"]},
        "unlit wet floor": {"set": ["floor.roughness=0", "lights.cast=false"]},
        "wide blur": {"set": ["defocus.max_blur=100", "defocus.aperture=0.02", "crt.chroma=0.01", "bloom.fine=1"]},
        "dense figure": {"set": [f"figure.model={folder / 'dense.glb'}"]},
        **{name: {"output": name} for name in OUTPUTS},
        "banknotes": {"script": "banknotes"},
        "banknotes reel": {"script": "banknotes", "output": "reel"},
        "devices": {"script": "devices"},
        "white devices": {"script": "devices", "set": WHITE},
        "dense turntable": {"script": folder / "dense.glb"},
        "still life": {"script": DATA / "still-life/film.toml"},
    }
    master = {"quality": "master", "size": "1920x1080"}
    return {
        **films,
        **{f"{name} draft": {**options, "quality": "draft"} for name, options in films.items()},
        "master": master,
        "white master": {**master, "set": WHITE},
        "banknotes master": {**master, "script": "banknotes"},
        "cinema": {"output": "cinema"},
    }


def worst_window(one: AnyPixels, other: AnyPixels) -> float:
    """Returns the mean difference of two 8-bit pictures in the worst channel of the worst window, wherever it is."""
    difference = np.abs(np.subtract(one[..., :3], other[..., :3], dtype=np.float32))
    return float(ndimage.uniform_filter(difference, (WINDOW, WINDOW, 1), mode="constant").max())


def spread(project: Project, count: int) -> list[Fraction]:
    """Returns the times of so many frames, evenly spaced over the film."""
    frames = len(project.frame_numbers())
    return [(2 * index + 1) * frames // (2 * count) / project.fps for index in range(count)]


@contextmanager
def both_renderers(make: MakeSceneRenderer) -> Iterator[tuple[FrameRenderer, FrameRenderer]]:
    """Yields a film's renderer with the shortcuts, and its plain one."""
    with (
        FrameRenderer(make, find_driver("cpu")) as quick,
        FrameRenderer(make, find_driver("cpu", shortcuts=False)) as plain,
    ):
        yield quick, plain


def deviations(project: Project, times: Sequence[Fraction], quick: FrameRenderer, plain: FrameRenderer) -> list[float]:
    """Returns the worst window of the frame at each time."""
    raster, exposures = (
        Raster(project.size, project.viewport),
        project.exposures(times, shutter_for(project, Options())),
    )
    return [worst_window(quick.draw(exposure, raster), plain.draw(exposure, raster)) for exposure in exposures]


def processor_seconds(project: Project, count: int, file: Path) -> float:
    """Returns the time of one core for a frame, drawn and encoded, averaged over `count` frames of the film."""
    spec = output_spec(project, default_ending(project, Options()), Options())
    exposures, seconds = list(project.exposures(spread(project, count), spec.shutter)), 0.0
    with FrameRenderer(project.film.renderer, find_driver("cpu")) as renderer:
        for exposure in exposures:
            # A film compiles its shaders once and seldom seeks, so each frame is drawn once before it is timed.
            job = RenderJob(project.film.renderer, spec.encoding, project.viewport, [exposure] * 2)
            renderer.draw(exposure, job.raster)
            start = time.process_time()
            job.run(renderer, file, lambda: None)
            seconds += time.process_time() - start
    return seconds / 2 / count


FILM_FOR = {
    "blocks": ("tour", 16),
    "sRGB fit": ("banknotes master", 6),
    "backdrop": ("tour", 16),
    "vertex light": ("tour", 16),
    "level of detail": ("dense figure draft", 16),
    "back faces": ("still life", 4),
}
"""The case on which each shortcut is timed, and the count of its frames."""


def main(task: str, *names: str) -> int:
    os.environ["LP_NUM_THREADS"] = "0"
    with tempfile.TemporaryDirectory() as folder:
        options, worst, with_all = cases(Path(folder)), 0.0, {}
        for name in names or (FILM_FOR if task == "gain" else options):
            if task == "gain":
                case, count = FILM_FOR[name]
                project, file = Project(Request(**options[case])), Path(folder, "segment")
                with_all[case] = with_all.get(case) or processor_seconds(project, count, file)
                with mock.patch.dict(shortcuts.SHORTCUTS, {name: {}}):
                    without = processor_seconds(project, count, file)
                print(
                    f"{name:18}{case:20}{without:6.3f} s → {with_all[case]:.3f} s, {1 - with_all[case] / without:.0%}",
                    flush=True,
                )
            else:
                project = Project(Request(**options[name], grain=False))
                count = {"draft": 24, "standard": 12, "master": 4}[project.quality]
                with both_renderers(project.film.renderer) as renderers:
                    found = deviations(project, spread(project, count), *renderers)
                print(f"{name:26}", *(f"{each:.1f}" for each in found), flush=True)
                worst = max(worst, *found)
    return int(worst > BOUND)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
