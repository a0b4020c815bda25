"""`review`, from a script to the page in a browser."""

import json
import os
import re
import wave
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from codescan_render.protocol.registry import film_named

NAME = "&lt;b&gt;" if os.name == "nt" else "<b>&amp;"
"""Markup, as far as a file's name can hold it."""
SCRIPT = """
version = 1
audio = "tone.wav"
shot.one.beats = [{ hold = 0.3 }]
shot.two.beats = [{ hold = 0.2 }]
shot.three.beats = [{ hold = 0.2 }, { hold = 0.3, mark = "late", mark_at = 0.5 }]
"""
FILM = ["--script", f"{NAME}.toml", "--size", "160x90", "--fps", "10", "--jobs", "1"]


@pytest.fixture(autouse=True)
def _script(run):
    Path(f"{NAME}.toml").write_text(SCRIPT)
    with wave.open("tone.wav", "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))


def decoded(file):
    with av.open(str(file)) as video:
        return np.array([frame.to_ndarray() for frame in video.decode(video=0)])


def has_sound(file):
    with av.open(file) as video:
        return bool(video.streams.audio)


def test_chosen_shots_reuse_their_render_and_keep_the_films_numbers(run, page):
    assert run("shot", "--all", *FILM).status == 0
    done = json.loads(run("review", "three", "one", *FILM, "--json").out)
    assert (done["frames"], done["drawn"], has_sound(done["file"])) == (8, 0, True)
    assert np.array_equal(decoded(done["file"]), [*decoded("out/shots/one.mp4"), *decoded("out/shots/three.mp4")])
    assert sorted(path.name for path in Path("out/review").iterdir()) == ["contact-sheet.png", "film.mp4", "index.html"]
    assert Image.open(done["sheet"]).format == "PNG"

    page.goto(Path(done["page"]).absolute().as_uri())
    expect(page.locator("h1")).to_have_text(NAME)
    expect(page.locator("[data-lane=shots] button")).to_have_text(["one", "three"])
    expect(page.locator(".strip img")).to_have_count(8)
    expect(page.locator("video")).to_have_js_property("duration", 0.8)
    page.keyboard.press("]")
    expect(page.locator(".scores dd")).to_have_text(["0.500 s", "5", "0.0000", "three", "hold"])
    page.click("[data-lane=marks] button")
    assert (page.inner_text("#frame"), page.inner_text("#beat")) == ("8", "mark: late")

    assert has_sound(json.loads(run("review", "two", "three", *FILM, "--json").out)["file"])


def test_a_render_is_reused_until_it_is_out_of_date(run):
    def drawn(*more):
        return json.loads(run("review", *FILM, "--out", "notes/monday.html", "--json", *more).out)["drawn"]

    assert run("film", *FILM).status == 0
    assert drawn() == 0
    assert Path("notes/monday.mp4").read_bytes() == Path(f"out/{NAME}.mp4").read_bytes()
    assert drawn("--set", "theme.accent=#f00", "--from", "0.8") == 2


@pytest.mark.parametrize(
    ("out", "mine"), [("logo.html", "logo.png"), ("logo.html", "logo.mp4"), (".", "index.html"), (".", "film.mp4")]
)
def test_a_file_that_we_did_not_write_is_kept(run, out, mine):
    Image.new("RGB", (8, 8)).save(mine, "PNG")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    done = run("review", *FILM, "--out", out)
    assert done.status == 2 and f"{mine}: this would be replaced" in done.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_the_page_vouches_for_its_own_video_alone(run):
    arguments, index = ("review", *FILM, "--to", "0.2"), Path("out/review/index.html")
    run(*arguments)
    index.write_text(re.sub(r'"video":"\w+",', "", index.read_text("utf-8")), "utf-8")
    assert run(*arguments).status == 0
    run("film", *FILM, "--from", "0.2", "--to", "0.4", "--out", "out/review/film.mp4")
    assert "film.mp4: this would be replaced" in run(*arguments).err


def test_the_curve_has_the_films_own_name(run):
    Path("notes.toml").write_text('version = 1\nfilm = "banknotes"\nshot.a.beats = [{ hold = 0.1 }]')
    run("review", "--script", "notes.toml", *FILM[2:])
    name = film_named("banknotes").progress_name
    assert name != "scroll" and f"<dt>{name}</dt>" in Path("out/review/index.html").read_text("utf-8")


def test_the_scroll_curve_is_the_visits(run, page):
    Path("jump.json").write_text('{"version": 1, "duration": 4, "events": [{"t": 0.5, "scroll": 0.75}]}')
    run("review", "--take", "jump.json", *FILM[2:], "--from", "3.8")
    page.goto(Path("out/review/index.html").absolute().as_uri())
    expect(page.locator(".scores dd")).to_contain_text(["3.800 s", "38", "0.7500", "codescan"])


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("tow", 'Did you mean "two"'),
        ("two --to 1", "not both"),
        ("--codec hevc", "H.264"),
        ("--out tone.wav", "cannot be written"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(run, arguments, cause):
    done = run("review", *arguments.split(), *FILM)
    assert (done.status, len(done.err.splitlines())) == (2, 1) and cause in done.err
    assert not list(Path("out").rglob("*.*"))
