"""The trial of a device: what it covers, the faults that it finds, and the differences that it forgives."""

import os
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

import numpy as np
import pytest
from gl.glsl import preprocessed
from paths import ROOT

from codescan_render.core.notation import QUALITIES
from codescan_render.core.resources import SHADERS
from codescan_render.films.banknotes.passes.prefiltered import Level, Prefiltered
from codescan_render.geometry.emitters import SIDE, Thumbnail
from codescan_render.geometry.lens import Lens
from codescan_render.gl import probes, program, shader
from codescan_render.gl.forward import mesh_renderer
from codescan_render.gl.forward.material_textures import MapTexture
from codescan_render.gl.light import ray_scene
from codescan_render.gl.platform.context import Context
from codescan_render.gl.post.defocus import Defocus
from codescan_render.gl.program import GL
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.renderer import PipelineRenderer
from codescan_render.gl.textures import Framebuffer, Texture
from codescan_render.project.project import Project, Request
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.render import trial, trial_results
from codescan_render.render.devices import reference_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster
from codescan_render.render.known_frames import LIMIT, known_folder, known_frames
from codescan_render.render.options import Options, shutter_for
from codescan_render.render.sources import SourceCache
from tools.known_frames import CURRENT

mesa = pytest.mark.skipif(sys.platform != "linux", reason="This needs Mesa's drivers.")
PLAIN_FRAGMENTS = {*SHADERS.glob("*/*.frag")} - {*SHADERS.glob("shortcuts/*")}
frames_of = cache(known_frames)


def plain_driver():
    """The trial is above all for a GPU, which takes no shortcuts."""
    return reference_driver()._replace(plain=True)


def nothing(*_, **__):
    pass


def wrap(monkeypatch, owner, name, wrapper):
    """Has `wrapper` called in place of a function, with that function as its first argument."""
    function = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *arguments, **more: wrapper(function, *arguments, **more))


@pytest.fixture
def code_run(monkeypatch):
    """Gives a function from a film's exposures to the lines of GLSL that they run. No picture is read or drawn."""
    programs = set()

    class Noted:
        def __init__(self, device, *files_and_head):
            self.use = lambda _: programs.add(files_and_head)

    monkeypatch.setattr(shader, "Program", Noted)
    for owner, names in (
        (GL, ["glDrawArrays"]),
        (VertexArray, ["draw_triangles"]),
        (Framebuffer, ["clear", "clear_depth"]),
        (Texture, ["read"]),
        (MapTexture, ["at"]),
        (mesh_renderer, ["load"]),
    ):
        for name in names:
            monkeypatch.setattr(owner, name, nothing)
    monkeypatch.setattr(Thumbnail, "light", lambda *_: np.ones((SIDE, SIDE, 4)))
    monkeypatch.setattr(ray_scene, "_tree", lambda *_: np.zeros((0, 4)))
    monkeypatch.setattr(Prefiltered, "_level", lambda *_: Level(None, (1, 1)))

    def run(film, *lists_of_exposures):
        with FrameRenderer(film_named(film).renderer, plain_driver()) as renderer:
            for exposures in lists_of_exposures:
                programs.clear()
                for samples, raster in exposures:
                    renderer.draw(samples, raster)
                yield {
                    (vertex, fragment, file, number - head.count("\n"), line)
                    for vertex, fragment, head in programs
                    for file in (vertex, fragment)
                    for number, line in preprocessed(
                        head + program.expanded(program.source(file), renderer._scenes._device)
                    )[0].items()
                    if number >= head.count("\n")
                }

    return run


@pytest.mark.parametrize("film", film_names())
def test_the_known_frames_run_all_the_shader_code_that_the_shipped_film_does_at_any_quality(film, code_run):
    sources, shipped = SourceCache(), []
    for quality in QUALITIES:
        project = Project(Request(film, quality=quality, overlay=False), sources)
        raster = Raster(project.size, project.viewport, deep=quality == "master")
        exposures = project.exposures(sorted(project.marks.values()), shutter_for(project, Options()))
        shipped += [(exposure, raster) for exposure in exposures]
    used, tried = code_run(film, shipped, [(frame.samples, frame.raster) for frame in frames_of(film)])
    assert used and used - tried == set()


@pytest.fixture(scope="module")
def renderers():
    """One renderer for each film serves every fault, since making them takes longer than drawing."""
    with ExitStack() as stack:
        # For the same reason, each known frame keeps its pipeline.
        stack.enter_context(pytest.MonkeyPatch.context()).setattr("codescan_render.gl.renderer.KEPT_PIPELINES", 100)
        driver = plain_driver()
        yield cache(lambda film: stack.enter_context(FrameRenderer(film_named(film).renderer, driver)))


def draw_afresh(renderer, frame):
    # A pass that draws nothing must not be saved by what it drew before.
    renderer._context.use()
    for target in list(renderer._scenes._device._shared.values()):
        if isinstance(target, Framebuffer):
            target.use()
            for index in range(len(target.colours)):
                GL.glClearBufferfv(GL.GL_COLOR, index, [0] * 4)
    return frame.draw(renderer)


def fault_in_frames(renderers, film, first=None):
    """Returns the name of a known frame that is drawn wrongly, if any is. It tries `first`, and then the cheapest."""
    for frame in sorted(frames_of(film), key=lambda frame: (frame.picture.stem != first, len(frame.samples))):
        if frame.deviation(draw_afresh(renderers(film), frame)).exceeds(LIMIT):
            return frame.picture.stem
    return None


def fault_in_probes():
    with Context(reference_driver().device):
        return probes.failed_probe()


def drop_draws(monkeypatch, fragment, **macros):
    """Drops the draws of a fragment shader, or only those in which these macros are so."""
    dropping = []

    def use(use, self, look, uniforms, variant=()):
        given = self._defines | dict(variant)
        dropping[:] = [self._files[1] == fragment and all(given.get(name) == on for name, on in macros.items())]
        use(self, look, uniforms, variant)

    wrap(monkeypatch, shader.Shader, "use", use)
    for owner, name in (GL, "glDrawArrays"), (VertexArray, "draw_triangles"):
        wrap(monkeypatch, owner, name, lambda draw, *arguments: dropping[0] or draw(*arguments))


@pytest.mark.parametrize("film", film_names())
def test_the_known_frames_are_current_and_with_no_fault_none_is_found(renderers, film):
    limit, frames = CURRENT if sys.platform == "linux" else LIMIT, frames_of(film)
    wrong = [each.picture for each in frames if each.deviation(draw_afresh(renderers(film), each)).exceeds(limit)]
    unwanted = {*known_folder(film).glob("*.png")} - {frame.picture for frame in frames}
    assert [*wrong, *unwanted] == [], "run: python -m tools.known_frames"


def test_with_no_fault_every_probe_passes():
    assert fault_in_probes() is None


@pytest.mark.parametrize("fragment", sorted(path.relative_to(SHADERS).as_posix() for path in PLAIN_FRAGMENTS))
def test_any_shader_that_draws_nothing_is_found(renderers, monkeypatch, fragment):
    drop_draws(monkeypatch, fragment)
    folder = fragment.partition("/")[0]
    film = folder if folder in film_names() else "codescan"
    assert fault_in_probes() if folder == "common" else fault_in_frames(renderers, film)


FAULTS = {
    "no dust": lambda patch: drop_draws(patch, "codescan/dust.frag", LIT=None),
    "no glints": lambda patch: drop_draws(patch, "codescan/dust.frag", LIT=True),
    "no defocus": lambda patch: patch.setattr(Defocus, "run", lambda self, look, scene, focus: scene),
    "no thin lens": lambda patch: patch.setattr(Lens, "shear", lambda *_: np.eye(4)),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_missing_part_of_the_light_or_the_lens_is_found(renderers, monkeypatch, fault):
    FAULTS[fault](monkeypatch)
    assert fault_in_frames(renderers, "codescan", first="lens" if fault == "no thin lens" else None)


@pytest.mark.parametrize("film", film_names())
def test_an_exposure_that_shows_only_its_first_instant_is_found(renderers, monkeypatch, film):
    def draw(draw, renderer, samples, into, **more):
        draw(renderer, [samples[0]] * len(samples), into, **more)

    wrap(monkeypatch, PipelineRenderer, "draw", draw)
    assert fault_in_frames(renderers, film, first="flight") == "flight"


def test_samples_that_are_not_added_up_fail_the_trial(monkeypatch):
    wrap(monkeypatch, GL, "glBlendColor", lambda set_colour, *_: set_colour(1, 1, 1, 1))
    assert trial.trial(reference_driver().device).fault.startswith('it draws the "flight" of banknotes wrongly')


def without_multisampling(enable, name):
    enable(name)
    GL.glDisable(GL.GL_MULTISAMPLE)


IGNORED = {
    "make mipmaps": lambda patch: patch.setattr(GL, "glGenerateMipmap", nothing),
    "blend by the maximum": lambda patch: patch.setattr(GL, "glBlendEquationSeparate", nothing),
    "decode an sRGB texture": lambda patch: patch.setattr(probes, "SRGB8", probes.RGBA8),
    "antialias an edge": lambda patch: wrap(patch, GL, "glEnable", without_multisampling),
}


@mesa
@pytest.mark.parametrize("task", IGNORED)
def test_a_request_that_is_ignored_fails_its_probe(monkeypatch, task):
    IGNORED[task](monkeypatch)
    assert fault_in_probes() == f"it does not {task}"


@mesa
@pytest.mark.parametrize(
    ("switch", "fault"),
    [
        ("no_tex", "filter a texture"),
        ("no_linear", "filter a texture"),
        ("no_mipmap", "choose the right mipmap"),
        ("no_blend", "add light beyond white"),
        ("no_depth", "hide what is further away"),
    ],
)
def test_llvmpipe_fails_with_a_part_switched_off(monkeypatch, switch, fault):
    device = reference_driver().device
    monkeypatch.setenv("LP_PERF", switch)
    # Mesa's cache does not tell these programs from sound ones.
    monkeypatch.setenv("MESA_SHADER_CACHE_DISABLE", "true")
    assert trial_results._run_trial(device).fault == f"it does not {fault}"


def test_a_device_passes_with_other_sample_positions_coarser_vertices_other_mipmaps_and_coarse_filters():
    # No other test can use these programs, and optimising them would take longer than all the drawing.
    variables = {"GALLIVM_PERF": "brilinear,rho_approx,nopt", "PYTHONPATH": str(ROOT)}
    command = [sys.executable, ROOT / "tests/render/odd_device.py"]
    assert subprocess.check_output(command, env=os.environ | variables, text=True).split() == ["None"]
