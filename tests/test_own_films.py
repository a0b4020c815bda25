"""A film from another package: the example, installed as a user would, and packages that are wrongly made."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from jsonschema import Draft7Validator
from paths import ROOT
from render.card import decoded
from script.directing import DOCS, run
from studio.directing import Desk, written

from codescan_render import BadInput, RenderFailed, open_film
from codescan_render.core.units import Size
from codescan_render.protocol import registry
from codescan_render.script.json_schema import script_schema

SIZE = Size(160, 90)
SMALL = "--size 160x90 --fps 2 --jobs 1"
PIP = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-build-isolation", "--no-compile"]
SCRIPT = re.findall(r"```toml\n(.*?)```", (DOCS / "own-films.md").read_text(), re.DOTALL)[0]


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    site = tmp_path_factory.mktemp("site")
    subprocess.run([*PIP, "--quiet", "--no-cache-dir", "--target", site, ROOT / "examples/aurora"], check=True)
    return site


@pytest.fixture(autouse=True)
def site(installed, tmp_path_factory, monkeypatch):
    """Puts a copy of the installed example on the path of this process and of its workers."""
    site = shutil.copytree(installed, tmp_path_factory.mktemp("site"), dirs_exist_ok=True)
    monkeypatch.syspath_prepend(site)
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, (site, ROOT))))
    monkeypatch.setattr(registry, "_plugins", {})
    yield site
    for name, module in list(sys.modules.items()):
        if name.startswith(("aurora_film", "lone_film")) and site in Path(module.__file__).parents:
            del sys.modules[name]


def install(site, entry):
    """Writes what pip would of a package named "other" that has this entry point."""
    (folder := site / "other-1.dist-info").mkdir()
    (folder / "METADATA").write_text("Name: other\nVersion: 1\n")
    (folder / "entry_points.txt").write_text(f"[{registry.GROUP}]\n{entry}\n")


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


def filmed(capsys, options=""):
    """Renders with the command line, and returns the count of frames that were drawn, and all of the film's."""
    assert run(f"film {SMALL} --out a.mkv --json {options}") == 0
    return json.loads(capsys.readouterr().out)["drawn"], decoded("a.mkv", size=SIZE).astype(int)


def test_the_manuals_script_has_its_cuts_its_title_and_its_animation(capsys):
    Draft7Validator(script_schema("aurora")).validate(tomllib.loads(SCRIPT))
    Path("film.toml").write_text(SCRIPT)
    _, frames = filmed(capsys)
    whole = open_film("aurora", size=SIZE, fps=2)
    assert (len(frames), whole.project.duration) == (8, 12)
    assert np.abs(frames[4] - whole.frame(6)).max() <= 1
    plain = np.asarray(whole.frame(1))
    # The sky has little red, and the title is white.
    assert (frames[2][..., 0] > 100).sum() > 100 and plain[..., 0].max() < 100
    assert [frame[:50].max(axis=(0, 1)).argmax() for frame in (plain, frames[7])] == [1, 0]


def test_segments_are_reused_until_its_shaders_or_its_python_change(site, capsys):
    package, options = site / "aurora_film", "--script aurora --to 1"
    (drawn, first), (again, _) = filmed(capsys, options), filmed(capsys, options)
    assert (drawn, again) == (2, 0)
    (package / "half.glsl").write_text("const float MOST = 0.216; // of white, which sRGB encodes as 128\n")
    edit(package / "aurora.frag", "uniform float", '#include "./half.glsl"\nuniform float')
    edit(package / "aurora.frag", "min(light, 1.0)", "min(light, MOST)")
    drawn, dimmed = filmed(capsys, options)
    assert drawn == 2 and np.abs(dimmed - np.minimum(first, 128)).max() <= 1 and first.max() > 160
    edit(package / "pipeline.py", "samples[0].scene.progress", "0.0")
    drawn, still = filmed(capsys, options)
    assert drawn == 2 and np.array_equal(*still) and not np.array_equal(*dimmed)


@pytest.mark.parametrize("drawn", [0, 1], ids=["before a worker starts", "while it draws"])
def test_a_shader_that_is_edited_during_a_render_stops_it(site, drawn):
    def change(now):
        if now.drawn >= drawn:
            edit(site / "aurora_film/aurora.frag", "// In:", "// In: ")

    with pytest.raises(RenderFailed, match="changed during the render"):
        open_film("aurora", size=SIZE).render("a.mkv", jobs=1, progress=change)
    assert not Path("a.mkv").exists()


def test_init_check_and_the_studio_write_in_the_users_folder_and_never_in_the_package(site):
    def files():
        return {path: path.read_bytes() for path in site.rglob("*") if path.is_file() and path.suffix != ".pyc"}

    edit(site / "aurora_film/aurora.toml", '"aurora"\n', '"aurora"\ncut = [{ length = 1, mark = "first" }]\n')
    before = files()
    assert run("check --script aurora --size 160x90 --update") == run("check --script aurora --size 160x90") == 0
    assert Path("goldens/aurora/first.webp").exists()
    Desk(script="aurora").edit("set", "sky.glow", "#ff0000")
    assert (written()["extends"], written()["sky"]) == ("aurora", {"glow": "#ff0000"})
    assert run("init mine --film aurora") == 0 and open_film("mine/film.toml").project.duration == 1
    assert "assets" not in Path("mine/film.toml").read_text() and files() == before


def test_a_built_in_name_is_never_looked_up_or_taken_over(site, monkeypatch):
    install(site, "\n".join(f"{name} = aurora_film.film:FILM" for name in ("banknotes", "devices", "none")))
    assert registry.plugin_names() == ["aurora"]
    monkeypatch.delattr("importlib.metadata.entry_points")
    Path("film.toml").write_text('version = 1\nextends = "banknotes"\n')
    assert open_film().project.film.plugin is None


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("dawn = absent:FILM", r'"dawn" of the package other cannot be imported \(ModuleNotFoundError: .*absent'),
        ("dawn = aurora_film.film:FLIM", r"cannot be imported \(AttributeError: .*FLIM"),
        ("dawn = aurora_film.film", "is not a Film: aurora_film.film is of type module"),
        ("dawn = lone_film:FILM", "is in a lone module"),
        ("dawn = aurora_film.film:FILM", r"has no script\. Add .*dawn\.toml"),
        ("aurora = absent:FILM", 'The packages aurora-film and other each bring a film "aurora"'),
    ],
)
def test_a_package_that_is_wrongly_made_is_named_with_its_fault(site, entry, message):
    (site / "lone_film.py").write_text("from aurora_film.film import FILM\n")
    install(site, entry)
    Path("film.toml").write_text(f'version = 1\nfilm = "{(name := entry.split()[0])}"\n')
    for script in name, "film.toml":
        with pytest.raises(BadInput, match=message):
            open_film(script)


@pytest.mark.parametrize("name", ["aurora_film.film:FILM", "aurora_film", "aurorra"])
@pytest.mark.parametrize("key", ["film", "extends"])
def test_a_script_never_names_code_and_a_slip_gets_the_installed_name(key, name):
    Path("film.toml").write_text(f'version = 1\n{key} = "{name}"\n')
    with pytest.raises(BadInput, match='"aurora"' if name == "aurorra" else "no (film|file|such script)"):
        open_film()
    assert "aurora_film" not in sys.modules
