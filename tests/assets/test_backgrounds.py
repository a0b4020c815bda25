"""What lies behind the alpha and the bars of footage."""

from pathlib import Path

import numpy as np
import pytest
from assets.making import encode, first_frame, fitted
from PIL import Image

from codescan_render.assets.clips import open_footage
from codescan_render.assets.footage import Footage
from codescan_render.core.colours import contrast
from codescan_render.core.inputs import Inputs


def logo(left, right):
    """Writes two bars of ink, which touch the edges of a wide picture."""
    picture = Image.new("RGBA", (120, 30))
    picture.paste(left, (0, 0, 50, 30))
    picture.paste(right, (70, 0, 120, 30))
    picture.save("logo.png")
    return Path("logo.png")


@pytest.mark.parametrize("ground", ["#000000", "#ffffff", "#1f3bff"])
@pytest.mark.parametrize("inks", [("#111318",) * 2, ("#fafafa",) * 2, ("#808080",) * 2, ("#000000", "#ffffff")])
def test_a_logo_is_whole_on_a_colour_that_shows_it(inks, ground):
    clip = open_footage(Footage(file=logo(*inks)), 1.5, 100, Inputs(), ground)
    assert min(contrast(ink, clip.background) for ink in inks) >= 3
    assert (clip.background == ground) == all(contrast(ink, ground) >= 3 for ink in inks)
    row = [f"#{bytes(pixel[:3]).hex()}" for pixel in first_frame(clip)[clip.size.height // 2, ::10]]
    assert (row[0], row[2], row[7], row[12], row[-1]) == (clip.background, inks[0], clip.background, inks[1], row[0])


def test_what_is_stated_wins():
    pixels = first_frame(fitted(logo("red", "red"), 4, fit="contain", background="rgb(1 2 3)"))
    assert pixels[15, [0, 60]].tolist() == [[255, 0, 0, 255], [1, 2, 3, 255]]
    assert fitted(logo("red", "red"), fit="cover").inset is None


def test_an_alpha_channel_that_is_all_opaque_is_no_alpha():
    Image.new("RGBA", (120, 30), "black").save("opaque.png")
    Path("opaque.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 70.3 30"><rect width="70.3" height="30"/></svg>'
    )
    for clip in map(fitted, ("opaque.png", "opaque.svg")):
        assert (clip.inset, clip.background) == (None, "#000000")


def test_a_clip_has_its_background_behind_its_alpha_and_its_bars():
    encode("clear.mov", np.full((2, 16, 16, 4), (255, 0, 0, 51), np.uint8), "-c:v png")
    pixels = first_frame(fitted("clear.mov", 2, fit="contain", background="blue"))
    assert pixels[8, [0, 16], :3].tolist() == [[0, 0, 255], [51, 0, 204]]
