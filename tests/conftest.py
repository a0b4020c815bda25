import gc
import io
import os
import shutil
import sys
from contextlib import suppress

import platformdirs
import pytest
from paths import ROOT
from render.card import InProcessPool
from repeated_rays import remember_rays

from codescan_render import RenderFailed
from codescan_render.render.devices import find_driver

# Compiled shaders are shared among tests and runs; nothing else in the user's cache folder is.
os.environ.setdefault("MESA_SHADER_CACHE_DIR", str(platformdirs.user_cache_path()))
# `Path.read_text` and `write_text` mean UTF-8 in the tests, as they do from Python 3.15, and not a Windows code page.
io.text_encoding = lambda encoding, *_: encoding or "utf-8"
sys.path.append(str(ROOT))
# The command line sets this, so it would hold anyway from the first test that runs one.
gc.set_threshold(300_000)
remember_rays()

QUICK = "assets", "core", "geometry", "overlay", "timeline"
"""Folders that have only quick files."""


def pytest_addoption(parser):
    parser.addoption("--without-opengl", action="store_true", help="Skip each test that may need an OpenGL context.")


def pytest_configure(config):
    def skip(*_):
        pytest.skip("This may need OpenGL.")

    def skip_if_python(event, arguments):
        # What another interpreter will do cannot be told, but an isolated one cannot import the renderer.
        if event == "subprocess.Popen" and sys.executable in arguments[1] and "-I" not in arguments[1]:
            skip()

    if config.getoption("--without-opengl"):
        pytest.MonkeyPatch().setattr("codescan_render.gl.platform.context._backend", skip)
        sys.addaudithook(skip_if_python)


def pytest_collection_modifyitems(items):
    """The quick files come last, so that no process is left with a long one while the others have nothing to do."""
    items.sort(key=lambda item: item.path.parent.name in QUICK)


@pytest.fixture(scope="session")
def first_cache(tmp_path_factory):
    """A cache that holds only the verdict on this machine's GPU, which would otherwise stand trial in every test."""
    with pytest.MonkeyPatch.context() as patch, suppress(RenderFailed, pytest.skip.Exception):
        patch.setenv("XDG_CACHE_HOME", str(folder := tmp_path_factory.mktemp("first-cache")))
        find_driver()
    return folder


@pytest.fixture(autouse=True)
def own_cache(first_cache, tmp_path_factory, monkeypatch):
    folder = shutil.copytree(first_cache, tmp_path_factory.mktemp("cache"), dirs_exist_ok=True)
    monkeypatch.setenv("XDG_CACHE_HOME", str(folder))


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def in_process(monkeypatch):
    """Draws segments in the test's own process."""
    monkeypatch.setattr("codescan_render.render.delivery.LocalPool", InProcessPool)
