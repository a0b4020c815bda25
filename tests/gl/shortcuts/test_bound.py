"""Shortcuts may not show, and the plain renderer does not need them. `tools/shortcuts.py` tries many more frames."""

import shutil
import subprocess
import sys
from contextlib import ExitStack
from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from codescan_render import open_film
from codescan_render.core.resources import PACKAGE, SHADERS, SHIPPED_SCRIPTS
from codescan_render.gl.platform.context import Driver
from codescan_render.gl.shortcuts import backdrop, vertex_light
from codescan_render.project.project import Project, Request
from codescan_render.render.cache.keys import renderer_identity
from codescan_render.render.sources import SourceCache
from tools.shortcuts import BOUND, both_renderers, cases, deviations, worst_window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Only llvmpipe takes shortcuts.")


@pytest.fixture(scope="module")
def worst(tmp_path_factory):
    """The cases share their renderers, and so their meshes and textures, unless one asks for `fresh` ones."""
    options, sources = cases(tmp_path_factory.mktemp("cases")), SourceCache()

    def of(case, *times, fresh=False, **more):
        project = Project(Request(**options[case] | more, grain=False), sources)
        renderers = (opened if fresh else shared)(project.film.renderer)
        return max(deviations(project, [Fraction(time) for time in times], *renderers))

    def opened(make):
        return stack.enter_context(both_renderers(make))

    shared = cache(opened)
    with ExitStack() as stack:
        yield of


@pytest.mark.parametrize(
    ("case", "times"),
    [
        ("tour", ["3.7", "42.9"]),
        ("white", ["50"]),
        ("showreel draft", ["4", "17", "24", "45"]),
        ("white close-ups draft", ["0.9", "2.5"]),
        ("unlit close-ups draft", ["0.1", "0.9", "1.5", "2.5"]),
        ("wet floor, no fog draft", ["7", "24"]),
        ("dense figure draft", ["4"]),
        ("vertical draft", ["1"]),
        ("white devices draft", ["2.5", "16"]),
        ("banknotes", ["3"]),
        ("banknotes draft", ["3", "22"]),
    ],
)
def test_no_window_differs_from_the_plain_frame_by_more_than_the_bound(worst, case, times):
    assert 0 < worst(case, *times) <= BOUND


def test_nor_does_one_of_a_master(worst):
    assert 0 < worst("white master", "4", size="640x360") <= BOUND


@pytest.mark.parametrize(
    ("owner", "name", "case"),
    [(backdrop, "EDGE_BEND", "unlit, no fog draft"), (vertex_light, "LOBE_SHARE", "unlit close-ups draft")],
)
def test_a_shortcut_that_went_too_far_would_be_found(worst, monkeypatch, owner, name, case):
    monkeypatch.setattr(owner, name, 1000)
    assert worst(case, "0.1", "2.5", fresh=True) > BOUND


def test_a_window_is_found_wherever_it_lies():
    picture = np.zeros((64, 64, 3), np.uint8)
    picture[13:29, 35:51, 2] = 5
    assert worst_window(picture, picture * 0) == pytest.approx(5) == worst_window(picture * 0, picture)


def test_only_a_cpu_takes_shortcuts_and_its_segments_are_its_own():
    cpu, gpu = Driver(0, "llvmpipe", "4.5"), Driver(0, "NVIDIA H100", "4.6")
    assert [each.takes_shortcuts for each in (cpu, cpu._replace(plain=True), gpu)] == [True, False, False]
    assert renderer_identity(cpu) != renderer_identity(cpu._replace(plain=True))
    assert renderer_identity(gpu) == renderer_identity(gpu._replace(plain=True))


def test_the_plain_renderer_draws_the_same_with_the_shortcuts_deleted():
    for folder in (PACKAGE, SHADERS, SHIPPED_SCRIPTS):
        shutil.copytree(folder, Path("tree", folder.name), ignore=shutil.ignore_patterns("shortcuts"))
    options = ["--size", "160x90", "--from", "4", "--to", "4.01", "--no-shortcuts", "--jobs", "1", "--device", "cpu"]
    # With -m, the working directory comes first on the path.
    subprocess.run([sys.executable, "-m", "codescan_render", "film", "--out", "a/", *options], cwd="tree", check=True)
    [drawn], reel = Path("tree/a").glob("*.png"), open_film(size="160x90")
    plain, quick = (np.asarray(reel.frame(4, device="cpu", shortcuts=shortcuts)) for shortcuts in (False, True))
    assert np.array_equal(Image.open(drawn).convert("RGB"), plain) and not np.array_equal(plain, quick)
