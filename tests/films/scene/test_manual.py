"""The examples in docs/scenes.md."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from assets.making import encode, numbered
from films.codescan.test_cut_outputs import LOGO
from films.scene.sets import STILL_LIFE
from script.test_editing_docs import blocks

from codescan_render import open_film


@pytest.fixture(autouse=True)
def files():
    shutil.copytree(STILL_LIFE, ".", dirs_exist_ok=True, copy_function=shutil.copyfile)
    shutil.copyfile(LOGO, "logo.svg")
    shutil.copyfile("cycles/0.500.png", "mobile.png")
    encode("site.mp4", numbered(2))


@pytest.mark.parametrize("script", blocks("scenes.md", "toml"), ids=["devices", "still life"])
def test_each_script_draws_a_film_that_moves(draw, script):
    Path("film.toml").write_text(script)
    reel = open_film(size="128x72")
    assert np.abs(draw(reel, 1) - draw(reel, 5)).mean() > 5


def test_the_program_writes_its_film(in_process):
    [program] = blocks("scenes.md", "python")
    exec(program.replace('quality="draft"', 'size="128x72", fps=2'), {})
    assert Path("out/directed.mp4").stat().st_size > 1000
