"""Models whose buffers and images are files of their own."""

import base64
import json
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.glbs import INPUTS, pack
from script.directing import run
from systems import symlink

from codescan_render.assets.model import load_model, open_model
from codescan_render.assets.model_files import side_files
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.films.codescan.room import open_room
from codescan_render.project.project import Project, Request
from codescan_render.render.workers.jobs import PackedJob, RenderJob

SAMPLE = INPUTS / "model-gltf-separate"
BUFFER, IMAGE = ((SAMPLE / name).read_bytes() for name in ("input.bin", "input.png"))


@pytest.fixture(autouse=True)
def _sample(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(SAMPLE, "model")


def naming(buffer="input.bin", image="input.png", suffix=".gltf", encoding="utf-8"):
    tree, path = json.loads((SAMPLE / "input.gltf").read_text()), Path("model/m" + suffix)
    tree["buffers"][0]["uri"], tree["images"][0]["uri"] = buffer, image
    path.write_bytes(pack(tree, b"") if suffix == ".glb" else json.dumps(tree).encode(encoding))
    return path


def read(path):
    asset = Asset.at(path)
    return open_model(asset, side_files(asset, Inputs()))


def require_the_sample(model):
    surface = model.parts[-1].surface
    assert surface.material.colour_map.picture.encoded == IMAGE
    assert np.array_equal(surface.geometry.positions.ravel(), np.frombuffer(BUFFER, "<f4", 18))


@pytest.mark.parametrize("suffix", [".gltf", ".glb"])
@pytest.mark.parametrize(
    ("uri", "file"),
    [
        ("maps/base%20colour%20%C3%A9.png", "model/maps/base colour é.png"),
        ("base colour #1.png", "model/base colour #1.png"),
        ("50%25.png", "model/50%25.png"),
        ("maps\\a.png", "model/maps/a.png"),
        ("maps/../a.png", "model/a.png"),
        ("maps/A.PNG", "model/maps/a.png"),
        ("C:\\Users\\Ann\\maps\\a.png", "model/maps/a.png"),
        ("file:///Users/ann/a.png", "model/a.png"),
    ],
)
def test_a_side_file_is_found_however_its_name_is_spelled(uri, file, suffix):
    Path("model/maps").mkdir()
    Path("model/input.png").rename(file)
    require_the_sample(read(naming(image=uri, suffix=suffix)))


def test_data_uris_a_file_uri_and_a_byte_order_mark():
    buffer = "data:application/octet-stream;base64," + base64.b64encode(BUFFER).decode()
    require_the_sample(read(naming(buffer, Path("model/input.png").absolute().as_uri(), encoding="utf-8-sig")))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ({"buffer": "gone%20away.bin"}, '"gone away.bin" is missing'),
        ({"image": "gone.png"}, '"gone.png" is missing'),
        ({"image": "http://127.0.0.1:9/a.png"}, 'the address "http://127.0.0.1:9/a.png"'),
        ({"buffer": "input.png"}, '"input.png" is cut short'),
        ({"image": "input.bin"}, 'texture "input.bin"'),
        ({"image": 7}, "damaged"),
    ],
)
def test_a_side_file_that_cannot_be_had_is_refused_by_name(names, message):
    with pytest.raises(BadInput, match=f"m.gltf.*{message}"):
        read(naming(**names))


@pytest.mark.parametrize("uri", ["../a.png", "maps/../../a.png", "%2e%2e%5Ca.png", "link.png", "{}", "file://{}"])
def test_nothing_is_read_from_outside_the_folder(uri):
    outside = Path("a.png").absolute()
    outside.write_bytes(IMAGE)
    if uri == "link.png":
        symlink("model/link.png", outside)
    with pytest.raises(BadInput, match=r"m\.gltf.*outside its own folder"):
        read(naming(image=uri.format("/" + outside.as_posix().lstrip("/"))))


def test_a_packs_room_may_name_no_other_file():
    with pytest.raises(BadInput, match=r'separate file "input\.bin"'):
        load_model(Asset.at(naming(suffix=".glb")))


def test_assets_check_takes_it(capsys):
    assert run("assets check model/input.gltf") == 0
    assert "triangles: 2" in capsys.readouterr().out


def described():
    project = Project(Request(size="96x64", set=["figure.model=model/input.gltf"]))
    visit = project.production.visit()
    visit.step(())
    return project, project.production.describe(visit.snapshot(), Fraction(0), overlay=False)


def test_side_files_are_protected_watched_and_in_the_cache_key():
    project, before = described()
    assert all(project.inputs.same_file(path) for path in Path("model").iterdir()) and not project.inputs.outdated()
    Path("model/input.png").write_bytes(IMAGE + b"\0")
    assert project.inputs.outdated() and repr(described()[1]) != repr(before)


def test_a_worker_reads_it_from_copies_that_lie_apart():
    job, copies = RenderJob(None, None, None, [described()[1]]).packed(), []
    for asset in job.assets:
        Path(asset.digest).mkdir()
        copies.append(Asset.at(Path(shutil.copy(asset.location, asset.digest))))
    shutil.rmtree("model")
    design = PackedJob(job.data, tuple(copies)).unpacked().exposures[0].scene.design
    require_the_sample(open_room(design.model, design.noise, design.figure).model)
