"""A scene through the commands and the formats that every film has."""

import json
import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from assets.making import encode, numbered
from films.scene.sets import RED, STILL_LIFE, Set, film_of, matte, unlit
from paths import DATA
from PIL import Image
from render.card import decoded
from render.workers.test_cluster import join, served  # noqa: F401 (fixtures)
from script.directing import run

from codescan_render import BadInput, open_film
from codescan_render.core.units import Size

CLEAR = "background = 'transparent'\n"
SMALL = "--size 128x72 --fps 2"


def ball():
    made = Set()
    made.ball("Ball", matte())
    return made


def test_a_transparent_picture_over_a_colour_is_the_picture_on_that_colour_with_its_shadow(draw):
    # One alpha cannot hold a coloured reflection exactly, and the studio's light takes on the background's colour.
    made, sky = ball(), f"environment = '{STILL_LIFE / 'environment.exr'}'\nground.reflection = 0\n"
    clear = draw(made.film(sky + CLEAR))
    colour, alpha = clear[..., :3], clear[..., 3:] / 255
    assert alpha[0, 0] == 0 and alpha[40, 80] == 1 and ((alpha > 0.1) & (alpha < 0.9)).mean() > 0.01
    for grey in 0, 255:
        plain = draw(made.film(f"{sky}background = 'rgb({grey} {grey} {grey})'"))
        assert np.abs(colour * alpha + grey * (1 - alpha) - plain).mean() < 0.5


def test_a_transparent_film_keeps_its_alpha_under_a_title_and_through_a_dissolve(in_process):
    cuts = (
        "[{length = 1, title = {text = 'IIII', place = 'top', arrive = 'cut', scrim = 0}}, {length = 2, dissolve = 1}]"
    )
    reel = ball().film(f"{CLEAR}cut = {cuts}", size="320x180", fps=2)
    assert reel.render().file == Path("out/film.mov")
    alpha = decoded("out/film.mov", "rgba", Size(320, 180))[..., 3]
    assert not alpha[:, :, :20].any() and (alpha[:, 80, 160] == 255).all()
    assert alpha[0, :20].max() > 200 and not alpha[-1, :10].any()
    assert np.abs(alpha[0].astype(int) - np.asarray(reel.frame(0))[..., 3]).max() <= 2


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_a_format_with_no_alpha_is_refused_for_a_transparent_film(name):
    with pytest.raises(BadInput, match="transparent"):
        ball().film(CLEAR).render(name)


def test_a_model_needs_no_script_for_any_command(in_process, capsys):
    ball().save(Path("a ball.glb"))
    given = f"--script 'a ball.glb' {SMALL}"
    assert run(f"film {given} --json") == 0
    report = json.loads(capsys.readouterr().out)
    assert Path(report["file"]) == Path("out/a ball.mp4") and report["frames"] == 16
    for command in (
        "frame --at midway",
        "shot --all",
        "review",
        "check --update",
        "check",
        "film --quality master --to 0.5",
    ):
        assert run(f"{command} {given}") == 0, command
    assert run(f"check {given} --set nodes.Ball.scale=0.9") == 1


def test_init_lists_what_the_model_holds_and_each_example_works(draw):
    shutil.copy(STILL_LIFE / "model.glb", "still life.glb")
    assert run("init --film scene 'still life.glb'") == 0
    text = Path("film.toml").read_text()
    assert all(f'"{name}"' in text for name in ("Camera", "BallAction", "Slat 3", "Brass"))
    assert np.array_equal(*(draw(open_film(script, size="128x72")) for script in ("film.toml", "still life.glb")))
    head, examples = text.split("Make it yours")
    Path("film.toml").write_text(head + re.sub(r"(?m)^# ", "", examples))
    encode("demo.mp4", numbered(2))
    assert draw(open_film(size="128x72", set=["background=red"]), 2).std() > 10


def test_init_keeps_a_hostile_name_in_its_comment():
    made = Set()
    made.card('"\nmodel = "other.glb" \x7f', unlit(RED, "a\r\n[b]"))
    made.save(Path("a.glb"))
    assert run("init a.glb") == 0
    assert tomllib.loads(Path("film.toml").read_text()) == {"version": 1, "film": "scene", "model": "a.glb"}


def test_a_texture_beside_a_gltf_that_changes_is_drawn_again(in_process):
    shutil.copytree(DATA / "inputs/model-gltf-separate", "model")
    reel = open_film("model/input.gltf", size="64x64", fps=1)
    assert [reel.render().drawn for _ in "12"] == [8, 0]
    Image.new("RGB", (4, 4), "blue").save("model/input.png")
    assert reel.render().drawn == 8


def test_a_cluster_draws_a_gltf_with_its_files_its_environment_and_a_screen(served, join):  # noqa: F811
    join()
    shutil.copytree(DATA / "inputs/model-gltf-separate", "model")
    shutil.copy(STILL_LIFE / "environment.exr", ".")
    reel = film_of("model/input.gltf", "environment = 'environment.exr'\nseconds = 1", size="128x72", fps=2)
    devices = open_film("devices", size="128x72", fps=2)
    for film in reel, devices:
        assert film.render("a.mkv", end=1, scheduler=served.address).drawn == 2
        assert np.array_equal(decoded("a.mkv", size=Size(128, 72)), np.stack(list(film.frames([0, 0.5]))))
