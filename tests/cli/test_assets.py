"""`assets fetch`, against a server on loopback, and `assets check`."""

import json
import shlex
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from assets.glbs import Builder
from paths import PROBE
from script.directing import run

from codescan_render.films.codescan.packs import FILES


@pytest.fixture
def pack():
    return shutil.copytree(PROBE, Path("served").absolute(), copy_function=shutil.copyfile)


@pytest.fixture
def url(pack, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=pack)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def test_fetch_copies_a_pack_and_prints_the_command_for_it(url, capsys):
    assert run(f"""assets fetch --url {url} --out "it's here" """) == 0
    assert all(Path("it's here", name).read_bytes() == (PROBE / name).read_bytes() for name in FILES)
    printed = capsys.readouterr()
    assert shlex.split(printed.out.splitlines()[-1]) == ["codescan-render", "film", "--assets", "it's here"]
    assert f"8/{len(FILES)} hero/Videoes/color noise.mp4" in printed.err


def test_fetch_names_every_address_that_failed(pack, url, capsys):
    (pack / "team/3.png").unlink()
    shutil.copyfile(pack / "team/1.png", pack / "hero/TV.glb")
    assert run(f"assets fetch --url {url} --quiet") == 2
    error = capsys.readouterr().err
    assert f"{url}team/3.png: HTTP 404" in error and f"{url}hero/TV.glb: " in error
    assert not Path("packs").exists()


def test_fetch_says_where_it_kept_an_edited_file(url, capsys):
    Path("mine/team").mkdir(parents=True)
    Path("mine/team/1.png").write_text("edited")
    assert run(f"assets fetch --url {url} --out mine --json") == 0
    printed = capsys.readouterr()
    kept = json.loads(printed.out)["kept"]["team/1.png"]
    assert Path(kept).read_text() == "edited" and kept in printed.err


def test_check_names_a_models_animations_and_the_extensions_that_it_is_drawn_without(capsys):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad({"extensions": {"KHR_materials_iridescence": {}}}))
    glb.animate("scale", [0], [(1, 1, 1)], name="Wave")
    assert run(f"assets check {glb.save(Path('m.glb'))}") == 0
    undrawn = "extensions drawn without (1): KHR_materials_iridescence"
    report = "triangles: 2", undrawn, "animations (1): Wave", "No problems."
    assert tuple(capsys.readouterr().out.splitlines()) == report


def test_check_describes_a_pack_and_names_all_its_problems(pack, capsys):
    assert run("assets check served") == 0
    out = capsys.readouterr().out
    assert "sets (14)" in out and "mirrored" in out and "figure: " in out and out.endswith("No problems.\n")

    (pack / "team/3.png").unlink()
    (pack / "hero/Videoes/cat.mp4").write_text("<html>")
    assert run("assets check served --json") == 2
    printed = capsys.readouterr()
    report = json.loads(printed.out)
    assert len(report["sets"]) == 14 and len(report["problems"]) == 2
    assert "cat.mp4" in printed.err and "3.png" in printed.err
