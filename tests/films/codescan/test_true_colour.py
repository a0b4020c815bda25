"""What is typed or filmed is what comes out: the background, the signs and the footage."""

import shutil
from functools import cache

import numpy as np
import pytest
from PIL import Image
from scipy.ndimage import binary_erosion
from script.directing import moments_at, project, script

from codescan_render.films.codescan.film import FILM
from codescan_render.overlay.fonts import SANS_BOLD
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster

BRANDS = [
    ("#f4ecdc", "#c8401f"),
    ("#ffffff", "#000000"),
    ("#1f3bff", "#e4ff3a"),
    ("#ff0000", "#ffffff"),
    ("#ffe600", "#0000ff"),
    ("#808080", "#00ffff"),
    ("#160d24", "#ffb347"),
    ("#000000", "#ff0000"),
]
FLAT = ["#ff0000", "#0000ff", "#ffff00", "#00ffff", "#ffffff", "#000000", "#dcdcdc", "#1f4a3d"]


@pytest.fixture(scope="module")
def renderer():
    with FrameRenderer(FILM.renderer, find_driver()) as renderer:
        yield renderer


def levels(colour):
    return np.array(list(bytes.fromhex(colour[1:])))


def palette(background, accent):
    return f'palette = {{ background = "{background}", accent = "{accent}" }}\n'


@cache
def moment_at(mark):
    """No colour, footage or sign changes what the visitor does, so the visit is acted out once."""
    return moments_at(project("codescan"), mark)[0]


def plate(renderer, more, mark):
    """The showreel's frame at a mark, with no overlay."""
    film = project(script(more=more), overlay=False)
    frame = film.production.describe(moment_at(mark), film.marks[mark], overlay=False)
    return renderer.draw([frame], Raster(film.size, film.viewport))[..., :3].astype(float)


def front_glass(renderer, picture, more="", glow=1):
    picture.save("clip.png")
    return plate(renderer, f'{more}works.1.clip = {{ file = "clip.png", glow = {glow} }}', "first-work")


def middle_of_glass(pixels):
    return pixels[68:80, 158:172].mean(axis=(0, 1))


@pytest.mark.parametrize(("background", "accent"), BRANDS)
def test_the_corridor_is_the_background_and_its_signs_are_the_accent(renderer, background, accent):
    shutil.copyfile(SANS_BOLD, "bold.ttf")
    sign = 'signs.lines.1 = { text = "I", size = 1.5, position = [-0.6, 1.6, -7.6] }\nfonts.display = "bold.ttf"'
    pixels = plate(renderer, palette(background, accent) + sign, "first-sign")
    middle = pixels[84:96, 150:170].mean(axis=(0, 1))
    assert np.abs(middle - levels(background)).max() <= 8
    stem = binary_erosion(np.abs(pixels - levels(accent)).max(axis=2) < 40, np.ones((5, 5)))[50:130, 60:160]
    assert stem.sum() > 100
    assert np.abs(pixels[50:130, 60:160][stem].mean(axis=0) - levels(accent)).max() <= 8


@pytest.mark.parametrize("more", ["", 'fog.colour = "ivory"\n', palette(*BRANDS[0]), palette(*BRANDS[2])])
def test_named_footage_keeps_its_colours_at_the_front(renderer, more):
    for colour in FLAT if not more else FLAT[::5]:
        shown = middle_of_glass(front_glass(renderer, Image.new("RGB", (64, 48), colour), more))
        assert np.abs(shown - levels(colour)).max() <= 12, (colour, shown)


@pytest.mark.parametrize("more", ["", palette(*BRANDS[0])])
def test_a_white_page_does_not_veil_its_own_dark_parts(renderer, more):
    page = Image.new("RGB", (128, 96), "white")
    page.paste("#202020", (36, 22, 92, 74))
    assert np.abs(middle_of_glass(front_glass(renderer, page, more)) - 0x20).max() <= 12


def test_glow_multiplies_the_footages_light(renderer):
    grey = Image.new("RGB", (64, 48), "#808080")
    # sRGB's 128 is 0.216 of white. Half of that is 92, and twice that is 176.
    for glow, level in (0.5, 92), (2, 176):
        assert np.abs(middle_of_glass(front_glass(renderer, grey, palette(*BRANDS[0]), glow)) - level).max() <= 4
    dim, bright = (middle_of_glass(front_glass(renderer, grey, glow=glow)).mean() for glow in (0.5, 2))
    assert dim < 100 and bright > 160


@pytest.mark.parametrize("colour", ["#1f4a3d", "#808080", "#ff0000"])
def test_a_named_closing_still_keeps_its_colours(renderer, colour):
    Image.new("RGB", (64, 48), colour).save("still.png")
    shown = plate(renderer, 'closing.still = "still.png"\ncrt.vignette = 0', "closing")[74:86, 238:252]
    assert np.abs(shown.mean(axis=(0, 1)) - levels(colour)).max() <= 12
