"""The manual's examples, run as they are written; `init`; and what a user's own footage looks like."""

import json
import re
import shlex
import shutil
import wave
from pathlib import Path

import av
import numpy as np
import pytest
from assets.making import chart, encode
from paths import PROBE
from PIL import Image
from script.directing import DOCS, moments_at, project, run, script

from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.film import FILM
from codescan_render.films.codescan.hover_points import on_screen
from codescan_render.films.codescan.packs import BUILT_IN, FILES
from codescan_render.geometry.transforms import transform
from codescan_render.overlay.fonts import SANS
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster

QUARTERS = (0.3, 0.3), (0.7, 0.3), (0.3, 0.7)
"""On a glass that shows the chart upright and unmirrored, these are red, green and blue."""


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)


def supply_files(text):
    """Makes every file that a script names."""
    clip = encode(Path("chart.mp4"), [chart()] * 3, fps=1)
    for path in map(Path, re.findall(r'"((?!out/)[\w/-]+\.(?:mp4|mov|png|jpg|ttf|wav))"', text)):
        path.parent.mkdir(exist_ok=True)
        if path.suffix == ".wav":
            with wave.open(str(path), "wb") as sound:
                sound.setparams((1, 2, 8000, 0, "NONE", ""))
                sound.writeframes(bytes(8000))
        elif path.suffix in (".png", ".jpg"):
            Image.fromarray(chart()).save(path)
        else:
            shutil.copyfile(SANS if path.suffix == ".ttf" else clip, path)


def run_small(line):
    """A command of the manual, on a small picture and for one frame."""
    command = line.removeprefix("codescan-render ")
    size = " --size 72x128" if "--output reel" in command else " --size 160x90"
    extra = {"film": f"{size} --to 0.01 --jobs 1", "frame": size}.get(command.split()[0], "")
    assert run(command + extra) == 0, line


@pytest.mark.parametrize(
    ("page", "language", "file"),
    [
        ("scripts.md", "toml", "short.toml"),
        ("takes.md", "json", "visit.json"),
        ("your-own-film.md", "toml", "film.toml"),
    ],
)
def test_the_manuals_commands_run(page, language, file):
    text = examples(page, language)[0]
    Path(file).write_text(text, encoding="utf-8")
    supply_files(text)
    for line in "".join(examples(page, "sh")).splitlines():
        run_small(line)
    assert list(Path("out/frames").glob("*.png"))


@pytest.mark.parametrize("text", examples("scripts.md", "toml")[1:], ids=lambda text: text.split()[0])
def test_the_manuals_scripts_compile(text):
    supply_files(text)
    output = re.search(r"\[output\.(\w+)]", text)
    assert project(script(more=text), output=output and output[1], size=None).take.events


def test_the_manuals_error_is_the_real_one(capsys):
    Path("short.toml").write_text(examples("scripts.md", "toml")[0].replace('"next"', '"nxt"'))
    assert run("take --script short.toml") == 2
    assert capsys.readouterr().err == f"codescan-render: {examples('scripts.md', 'text')[0]}"


def hues_on_screen(film, time, pixels, work):
    """Which channel is strongest at each of QUARTERS, on a work's set in the carousel or the closing shot."""
    stage, [moment] = film.production.stage, moments_at(film, time)
    acts = acts_at(moment.scroll, stage.settings.scroll)
    camera, member = stage.camera(acts, moment.scene.parallax), stage.carousel.members[work]
    pose = stage.members(moment.scene, acts, float(time), camera)[work] @ np.linalg.inv(member.piece.matrix)
    spots = camera.project(transform(pose, on_screen(stage.room, member.screen, QUARTERS)))[:, :2]
    # `on_screen` shares its idea of left and right with the renderer, so hold that to the picture.
    assert spots[0, 0] < spots[1, 0] and spots[0, 1] < spots[2, 1]
    return [int(pixels[y, x, :3].argmax()) for x, y in (spots * film.size).astype(int)]


def test_a_rebrand_is_one_file_and_one_command():
    text = examples("your-own-film.md", "toml")[0]
    Path("film.toml").write_text(text, encoding="utf-8")
    supply_files(text)
    options = {"size": "320x180", "fps": 1, "duration": 20}
    assert run("film --jobs 1 --crf 10 " + " ".join(f"--{key} {value}" for key, value in options.items())) == 0
    with av.open("out/film.mp4") as video:
        frames = [frame.to_ndarray(format="rgb24").astype(int) for frame in video.decode(video=0)]

    film = project(**options)
    assert len(frames) == 20 and len(film.settings.team) == 3
    assert np.abs(frames[0][90, 160] - (0xFF, 0xB3, 0x47)).max() < 5
    team, carousel = round(film.marks["settled"]), int(film.marks["first-work"])
    assert np.abs(frames[team][28, 60] - (0x1A, 0x0F, 0x2E)).max() < 5
    front = moments_at(film, carousel)[0].scene.front
    assert hues_on_screen(film, carousel, frames[carousel], front) == [0, 1, 2]
    assert hues_on_screen(film, 19, frames[19], 0) == [0, 1, 2]


@pytest.mark.parametrize("count", [3, 8])
def test_footage_is_upright_and_unmirrored_on_any_glass(count):
    works = "".join(f'[[works]]\nname = "Work {place}"\nclip = "a.mp4"\n' for place in range(count))
    turn = "click = 'next', seconds = 0.4", "move = [0.5, 0.6], hold = 1, mark = 'work{}'"
    beats = [beat.format(place) for place in range(count) for beat in turn]
    more = f'closing = {{ still = "a.png", work = 2 }}\n{works}'
    supply_files(more)
    path = script("hold = 1.5", "scroll = 'carousel'", *beats, "scroll = 'end', hold = 1, mark = 'end'", more=more)
    film = project(path, assets=PROBE, overlay=False, grain=False)
    times, shown = list(film.marks.values()), [(place + 1) % count for place in range(count)] + [1]
    with FrameRenderer(FILM.renderer, find_driver()) as renderer:
        for time, (frame,), work in zip(times, film.exposures(times), shown, strict=True):
            assert hues_on_screen(film, time, renderer.draw([frame], Raster(film.size, film.viewport)), work) == [
                0,
                1,
                2,
            ], work


def test_init_leaves_the_showreel_as_the_folders_own_script(monkeypatch, capsys):
    shipped = project()
    assert run("init 'my film'") == 0
    monkeypatch.chdir(shlex.split(capsys.readouterr().out.splitlines()[2])[1])
    assert all(Path("pack", name).read_bytes() == (BUILT_IN / name).read_bytes() for name in FILES)
    own = project()
    assert (own.name, own.pack) == ("film", Path("pack").absolute())
    assert (own.beats, own.settings) == (shipped.beats, shipped.settings)

    text = re.sub(r"(?m)^#(?=[^\s:]|  )", "", Path("film.toml").read_text(encoding="utf-8"))
    Path("film.toml").write_text(text, encoding="utf-8")
    supply_files(text)
    assert run("take --json") == 0
    assert Path(json.loads(capsys.readouterr().out)["file"]) == Path("out/film.take.json")
    assert project().settings.team[0].name == "Your Name"
    assert project().beats == shipped.beats


@pytest.mark.parametrize("there", ["film.toml", "pack"])
def test_init_overwrites_nothing(there, capsys):
    Path(there).write_text("mine")
    assert run("init .") == 2
    assert f"{there}: already there" in capsys.readouterr().err
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [(there, "mine")]
