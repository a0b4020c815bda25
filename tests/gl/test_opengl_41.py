"""Each film on OpenGL 4.1 core, which is all that a Mac has.

Mesa keeps its own limits when its version is lowered, and still answers newer calls. So `strict.py` stands between it
and the renderer: a call or a program that is over a limit fails the drawing, and each call and enum is looked up.
"""

import importlib
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from gl.films import FILMS
from gl.platform.commands import UNOPTIMISED

from codescan_render.core.resources import PACKAGE

AS_4_1 = {"MESA_GL_VERSION_OVERRIDE": "4.1FC", "MESA_GLSL_VERSION_OVERRIDE": "410", "MESA_EXTENSION_MAX_YEAR": "2010"}
VERSIONS = "1_0 1_1 1_2 1_3 1_4 1_5 2_0 2_1 3_0 3_1 3_2 3_3 4_0 4_1"
TESTS = Path(__file__).parent.parent


def recorded(folder, variables, *limits):
    path = os.pathsep.join(map(str, (TESTS, PACKAGE.parent)))
    command = [sys.executable, "-m", "gl.record_calls", str(folder / "pictures.npz"), *limits]
    environment = os.environ | variables | {"PYTHONPATH": path, "GALLIVM_PERF": UNOPTIMISED}
    done = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True)
    with np.load(folder / "pictures.npz") as pictures:
        return json.loads(done.stdout) | {"pictures": dict(pictures)}


@pytest.fixture(scope="module")
def floor(tmp_path_factory):
    found = recorded(tmp_path_factory.mktemp("floor"), AS_4_1, "own", "mac", "minimums")
    if not found["version"].startswith("4.1"):
        pytest.skip("Only Mesa's version can be lowered.")
    return found


@pytest.fixture(scope="module")
def newest(tmp_path_factory):
    return recorded(tmp_path_factory.mktemp("newest"), {}, "own")


def beyond_4_1(found):
    modules = [importlib.import_module(f"OpenGL.raw.GL.VERSION.GL_{version}") for version in VERSIONS.split()]
    known = {name: value for module in modules for name, value in vars(module).items()}
    enums = {int(value) for name, value in known.items() if name.startswith("GL_") and isinstance(value, int)}
    return set(found["calls"]) - known.keys(), set(found["enums"]) - enums


def test_every_call_and_enum_is_in_4_1(floor):
    assert {"glDrawElements", "glVertexAttribDivisor", "glBlitFramebuffer", "glGenerateMipmap"} <= set(floor["calls"])
    assert len(floor["enums"]) > 30
    assert beyond_4_1(floor) == (set(), set())


def test_every_shader_is_glsl_410(floor):
    assert len(floor["sources"]) > 40
    for source in floor["sources"]:
        assert source.startswith("#version 410 core\n") and source.isascii()
        # Mesa takes both of these in any version.
        assert "\\\n" not in source and not re.search(r"location = [^)]*[-+*]", source)


@pytest.mark.skipif(not shutil.which("glslangValidator"), reason="This needs glslang.")
def test_the_reference_compiler_takes_every_shader(floor):
    files = [Path(f"{n}.{'vert' if 'gl_Position' in text else 'frag'}") for n, text in enumerate(floor["sources"])]
    for file, text in zip(files, floor["sources"], strict=True):
        file.write_text(text)
    done = subprocess.run(["glslangValidator", *files], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


def levels_out(floor, film, limits):
    return np.abs(floor["pictures"][f"{film}, {limits}"] / 257 - floor["pictures"][f"{film}, own"] / 257)[..., :3]


@pytest.mark.parametrize("film", FILMS)
def test_a_macs_limits_give_the_same_picture(floor, film):
    assert levels_out(floor, film, "mac").max() < 1.01


@pytest.mark.parametrize("film", FILMS)
def test_the_minimums_give_the_same_picture_but_for_the_depths_along_an_edge(floor, film):
    """Each sample's depth is then drawn at its own place, and not at the centre of its pixel."""
    for out in levels_out(floor, film, "minimums"):
        assert out.mean() < 0.25 and (out > 8).mean() < 0.01


def test_a_later_version_draws_the_same_pixels_with_the_same_calls(floor, newest):
    assert beyond_4_1(newest) == (set(), set())
    for film, pictures in newest["pictures"].items():
        assert np.array_equal(pictures, floor["pictures"][film]), film
