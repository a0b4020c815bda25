"""The examples in docs/editing.md and docs/batches.md."""

import re
from pathlib import Path

import pytest
from render.card import names_in
from script.directing import DOCS, project, run

HEADING = 'version = 1\nextends = "codescan"\n'


def blocks(page, kind):
    return re.findall(rf"```{kind}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def commands(page):
    return [line.removeprefix("codescan-render ") for block in blocks(page, "sh") for line in block.splitlines()]


@pytest.mark.parametrize(
    ("example", "seconds"),
    [*zip(blocks("editing.md", "toml")[1:], (5.5, 3.0125, 3, 4, 3, 3, 6, 4, 10, 4, 2, 34.735), strict=True)],
    ids=range(12),
)
def test_each_example_plays(example, seconds):
    Path("film.toml").write_text(HEADING + example, encoding="utf-8")
    film = project(output="sting" if "sting" in example else "trailer" if "music" in example else None)
    assert abs(film.duration - seconds) <= 1 / film.fps / 2
    assert len(list(film.exposures((shot.start + shot.end) / 2 for shot in film.shots.values()))) == len(film.shots)


def test_the_first_example_and_its_commands_run(in_process):
    Path("film.toml").write_text(blocks("editing.md", "toml")[0])
    for command in commands("editing.md"):
        assert run(f"{command} --size 114x64 --fps 1") == 0
    assert names_in("out") == ["film.mp4", "frames"]


def test_the_batches_run(in_process):
    Path("rows.csv").write_text(blocks("batches.md", "csv")[0], encoding="utf-8")
    cuts = 'cut = [{ card.text = { setting = "words.closing" }, length = 1 }]'
    outputs = "".join(f"[output.{name}]\n{cuts}\n" for name in ("trailer", "bumper"))
    Path("film.toml").write_text(f"version = 1\n[shot.only]\nbeats = [{{ hold = 1 }}]\n{outputs}")
    for command in commands("batches.md"):
        assert run(f"{command} --size 114x64 --fps 2") == 0
    assert names_in("delivery") == ["bumper.mp4", "trailer.mp4"] and names_in("films") == ["lisbon.mp4", "zurich.mp4"]
