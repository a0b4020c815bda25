"""The commands that say what a machine can do. test_packaging.py reads the report of a `doctor` that passes."""

import json
import sys

import pytest
from gl.platform.commands import run
from paths import DATA

from codescan_render.gl.platform.advice import advice

TOUR = ["--take", DATA / "tour.json", "--assets", DATA / "probe", "--size", "160x90"]
SCRIPT = """
version = 1
shot.a.beats = [{ hold = 3 }, { scroll = 0.6, seconds = 0.1, hold = 0.9 }]
shot.b.beats = [{ hold = 1 }]
"""


NO_LIBRARY = """
import ctypes
load = ctypes.CDLL.__init__
def without(self, name, *more, **options):
    if name and {!r} in str(name):
        raise OSError(name + ": cannot open shared object file")
    load(self, name, *more, **options)
ctypes.CDLL.__init__ = without
"""
NO_DRIVER = "import os; os.environ['__EGL_VENDOR_LIBRARY_FILENAMES'] = '/nonexistent.json'"


@pytest.mark.skipif(sys.platform != "linux", reason="EGL is Linux's.")
@pytest.mark.parametrize("lack", [NO_LIBRARY.format("EGL"), NO_DRIVER], ids=["no EGL", "no driver"])
def test_without_egl_there_is_one_message_with_the_install_line(tmp_path, lack):
    out = tmp_path / "film.mp4"
    out.write_text("earlier")
    film, doctor = run("film", *TOUR, "--out", out, before=lack), run("doctor", before=lack)
    assert (film.returncode, doctor.returncode, out.read_text()) == (3, 3, "earlier")
    assert len(film.stderr.splitlines()) == 1
    assert advice() in film.stderr and advice() in doctor.stdout


def test_bench_reports_every_stage_of_every_shot(tmp_path):
    script = tmp_path / "two.toml"
    script.write_text(SCRIPT)
    report = json.loads(run("bench", "--script", script, "--size", "160x90", "--frames", "3", "--json").stdout)
    room, panel = report["shots"]
    assert [(shot["shot"], shot["frames"], shot["timed"]) for shot in (room, panel)] == [("a", 240, 3), ("b", 60, 3)]
    assert room["stages"].keys() >= {
        "state",
        "clips",
        "scene",
        "defocus",
        "bloom",
        "crt",
        "overlay",
        "convert",
        "encode",
    }
    assert "scene" not in panel["stages"]
    assert room["fps"] == pytest.approx(1000 / sum(room["stages"].values()))
    assert room["peak_mb"] > panel["peak_mb"] > 20
    master = report["master"]
    assert (report["samples"], master["samples"], master["size"]) == (1, 8, [160, 90])
    assert [(shot["shot"], shot["timed"]) for shot in master["shots"]] == [("a", 1), ("b", 1)]


def test_help_loads_nothing_heavy():
    report = (
        "import atexit, sys; atexit.register(lambda: print(*{'numpy', 'pydantic', 'av', 'PIL'} & set(sys.modules)))"
    )
    done = run("--help", before=report)
    assert "film" in done.stdout
    assert done.stdout.endswith("\n\n")
