import platform
import shutil
import sys

import numpy as np
import pytest
from gl.platform.commands import STILL, run
from PIL import Image

from codescan_render.gl.platform.advice import advice

linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has two backends.")
LOADED = "import atexit, sys; atexit.register(lambda: print('loaded:', *sorted({} & set(sys.modules))))"


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="This needs Xvfb.")
@pytest.mark.parametrize("film", ["codescan", "banknotes"])
def test_a_hidden_window_draws_what_egl_does(film, tmp_path):
    for backend, through in ("egl", []), ("window", ["xvfb-run", "--auto-servernum"]):
        still = "frame", "--script", film, "--at", "3", "--size", "160x90", "--device", "cpu", "--out", backend
        done = run(*still, before=LOADED.format({"glfw", "pyglet", "tkinter"}), through=through, CODESCAN_GL=backend)
        assert done.returncode == 0, done.stderr
        assert done.stdout.splitlines()[-1] == {"egl": "loaded:", "window": "loaded: glfw"}[backend]
    egl, window = (np.asarray(Image.open(tmp_path / backend / "3.000.png")) for backend in ("egl", "window"))
    assert egl.std() > 5
    assert np.array_equal(egl, window)


@linux
def test_a_window_with_no_display_says_so():
    done = run(*STILL, CODESCAN_GL="window", DISPLAY=None)
    (line,) = done.stderr.splitlines()
    assert done.returncode == 3 and "DISPLAY" in line


def test_an_unknown_backend_is_refused():
    done = run(*STILL, CODESCAN_GL="windwo")
    assert done.returncode == 2 and 'Did you mean "window"?' in done.stderr


@linux
def test_a_program_may_have_imported_pyopengl_first():
    done = run(*STILL, before="import OpenGL.GL", PYOPENGL_PLATFORM="glx")
    assert done.returncode == 0, done.stderr


def test_a_still_loads_none_of_the_slow_libraries():
    done = run(*STILL, before=LOADED.format({"scipy", "trimesh", "networkx", "pyglet"}))
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "loaded:")


def test_a_program_still_has_the_whole_of_pyrender():
    uses = "import codescan_render.gl.pyrender_adapter, pyrender; print(pyrender.Scene().nodes, pyrender.Mesh.__name__)"
    done = run("--help", before=uses)
    assert done.stdout.splitlines()[0] == "set() Mesh", done.stderr


@pytest.mark.parametrize(
    ("system", "release", "words"),
    [
        ("Linux", {"ID": "linuxmint", "ID_LIKE": "ubuntu debian"}, "apt install libegl1"),
        ("Linux", {"ID": "rocky", "ID_LIKE": "rhel centos fedora"}, "dnf install mesa-libEGL"),
        ("Linux", {"ID": "arch"}, "pacman -S mesa"),
        ("Linux", {"ID": "opensuse-leap", "ID_LIKE": "suse opensuse"}, "zypper install Mesa-libEGL1"),
        ("Linux", {"ID": "nixos"}, "this system's packages for EGL"),
        ("Darwin", {}, "part of macOS"),
        ("Windows", {}, "graphics driver"),
    ],
)
def test_the_advice_fits_the_system(monkeypatch, system, release, words):
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "freedesktop_os_release", lambda: release)
    assert words in advice()


def test_a_program_may_end_with_frames_left_to_draw():
    unfinished = "from codescan_render import open_film; frames = open_film(size='160x90').frames([3, 4]); next(frames)"
    assert run("--help", before=unfinished).stderr == ""
