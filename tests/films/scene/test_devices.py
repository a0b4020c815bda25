"""The shipped scene of a laptop and a phone."""

import itertools
import re
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.making import encode
from films.codescan.test_cut_outputs import LOGO, LONG, flattened, frames_of
from films.scene.sets import GREEN, RED, where
from PIL import Image

from codescan_render import open_film
from codescan_render.core.resources import SHIPPED_SCRIPTS
from codescan_render.overlay.items import Text

LENGTHS = {None: 20, "trailer": 30, "vertical": 15, "bumper": 6, "loop": 10}
OWN = "\n".join(re.findall(r"(?m)^#   (.*)", (SHIPPED_SCRIPTS / "devices.toml").read_text()))
"""The short script that the shipped one gives at its head."""


def size_of(output):
    return "90x160" if output == "vertical" else "160x90"


@pytest.fixture
def own():
    """Writes the short script, with a red recording for the laptop and a tall green screenshot for the phone."""
    encode("site.mp4", np.full((2, 64, 96, 3), np.multiply(RED, 255), np.uint8))
    Image.new("RGB", (40, 400), "lime").save("mobile.png")
    Path("logo.svg").write_bytes(LOGO.read_bytes())
    Path("film.toml").write_text(OWN)


@pytest.mark.parametrize("output", LENGTHS)
def test_each_output_has_its_length_and_a_poster_of_the_users_screens_and_colour(draw, own, output):
    reel = open_film(output=output, size=size_of(output))
    poster = draw(reel, "poster")
    assert reel.project.duration == LENGTHS[output]
    assert where(poster, RED).mean() > 0.03 and where(poster, GREEN).mean() > 0.005
    assert np.abs(poster[0, 0] - (0xF4, 0xF1, 0xEA)).max() <= 6


@pytest.mark.parametrize("words", ["", LONG])
@pytest.mark.parametrize("output", [None, "trailer", "vertical", "bumper"])
def test_its_words_lie_in_the_safe_area(output, words):
    changes = [f"words.{key}={words}" for key in ("headline", "line", "closing") if words]
    film = open_film("devices", output=output, size=size_of(output), set=changes).project
    area = film.settings.safe_area.within(film.viewport)
    items = flattened(item for shot in film.shots for item in frames_of(film, shot, 0.7)[0].overlay)
    texts = [item for item in items if isinstance(item, Text)]
    assert texts
    for text in texts:
        assert area.holds((text.at[0], text.at[1] - 0.7 * text.size)) and area.holds(
            (text.at[0] + text.width, text.at[1])
        )


def test_the_loops_seam_is_no_larger_than_its_ordinary_steps(draw):
    reel = open_film("devices", output="loop", size="160x90")
    frames = [draw(reel, Fraction(number, 30) % 10) for number in (-3, -2, -1, 0, 1, 2)]
    *before, seam, first, second = (np.abs(a - b).mean() for a, b in itertools.pairwise(frames))
    assert 0 < seam < 1.15 * max(*before, first, second)
