"""Footage on a model's nodes and materials."""

import numpy as np
import pytest
import trimesh
from assets.making import CORNERS, chart, corners, encode, number, numbered
from films.scene.sets import GREEN, RED, STILL_LIFE, Set, bounds, film_of, matte, turned, where
from PIL import Image

from codescan_render import BadInput

FULL = "camera = { look_at = 'Screen', orbit = [0, 0, 1], within = 'screen' }"
DARK = "environment = 'black'\n"


def monitor(rotation=(0, 0, 0), size=(6, 4)):
    """A screen that fills the frame's height."""
    made = Set()
    made.card("Screen", matte() | {"name": "Glass"}, size=size, rotation=turned(*rotation))
    made.camera()
    return made


def picture(pixels, name="picture.png"):
    Image.fromarray(np.asarray(pixels, np.uint8)).save(name)
    return f"screens.Screen = '{name}'\n"


def test_the_still_lifes_screen_plays_a_clip_upright_and_in_its_own_colours(draw):
    encode("clip.mp4", numbered(50))
    script = f"screens.Screen = 'clip.mp4'\ntone.exposure = 3\ncut = [{{ length = 2, {FULL} }}]"
    reel = film_of(STILL_LIFE / "model.glb", script, size="128x72")
    assert np.abs(corners(draw(reel)) - CORNERS).max() <= 4
    reel = monitor().film("screens.Glass = { file = 'clip.mp4', at = 1, in = 0.4 }", size="96x64")
    assert [number(draw(reel, time)) for time in (1, 1.5, 2)] == [10, 22, 35]


@pytest.mark.parametrize(
    ("rotation", "size"), [((0, 0, 0), (6, 4)), ((0, 0, 90), (4, 6)), ((0, 0, 180), (6, 4)), ((0, 0, 0), (-6, 4))]
)
def test_a_picture_is_upright_and_not_mirrored_however_the_mesh_was_made(draw, rotation, size):
    shown = draw(monitor(rotation, size).film(picture(chart()), size="96x64"))
    assert np.abs(corners(shown) - CORNERS).max() <= 1


@pytest.mark.parametrize("shape", [(300, 100), (100, 100), (160, 100)])
@pytest.mark.parametrize("size", [(6, 4), (2, 4)])
def test_a_square_stays_square(draw, shape, size):
    width, height = shape
    pixels = np.zeros((height, width, 3))
    pixels[height // 2 - 15 : height // 2 + 15, width // 2 - 15 : width // 2 + 15, 0] = 255
    left, bottom, right, top = bounds(where(draw(monitor(size=size).film(DARK + picture(pixels))), RED))
    assert right - left == pytest.approx(top - bottom, abs=0.1) and right > 0.1


def test_a_tall_picture_scrolls_down_and_back_unless_the_script_scrolls_it(draw):
    page = picture(np.repeat([[RED], [GREEN]], 64, axis=0).repeat(96, axis=1) * 255)
    reel = monitor().film(page, size="96x64")
    assert [where(draw(reel, time), GREEN).mean() for time in (0, 2, 4, 7.98)] == pytest.approx(
        [0, 0.5, 1, 0], abs=0.02
    )
    reel = monitor().film(page + "cut = [{length = 2, animate.screens.Screen.scroll = [0, 0.5]}]", size="96x64")
    assert where(draw(reel, 1), GREEN).mean() == pytest.approx(0.25, abs=0.02)


@pytest.mark.parametrize("kind", ["card", "mirrored", "facing away", "slab"])
def test_a_screen_lights_what_is_before_it_in_its_colours(draw, kind):
    made = Set()
    made.camera()
    if kind == "slab":
        made.node("Screen", mesh=made.solid(trimesh.creation.box((3, 2, 0.05)), matte()))
    else:
        away, width = kind == "facing away", -3 if kind == "mirrored" else 3
        made.card("Screen", matte() | {"doubleSided": away}, size=(width, 2), rotation=turned(0, 180 * away, 0))
    made.card("Desk", matte(0.8), (0, -1.05, 0), (6, 4), rotation=turned(-90, 0, 0))
    halves = picture(np.repeat([[RED, GREEN]], 48, axis=1).repeat(64, axis=0) * 255)
    lit, off = (draw(made.film(f"{DARK}{halves}lights.screens = {gain}")) for gain in (1, 0))
    left, right = lit[72, 55], lit[72, 105]
    assert left[0] > left[1] + 20 and right[1] > right[0] + 20 and not off[72].any()


def test_a_footage_cut_opens_out_of_a_screen_with_no_jump(draw):
    encode("clip.mp4", numbered(50))
    cuts = f"[{{ length = 1, {FULL} }}, {{ length = 1, clip = {{ setting = 'screens.Screen' }} }}]"
    reel = monitor().film(f"screens.Screen = 'clip.mp4'\ncut = {cuts}", size="96x64", fps=25)
    last, first = draw(reel, 0.96), draw(reel, 1)
    assert (number(last), number(first)) == (24, 25) and np.abs(last - first)[10:].mean() < 2


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("screens.Scren = 'picture.png'", 'no node or material "Scren".*"Screen"'),
        ("screens.Camera = 'picture.png'", "has no mesh"),
        ("screens.Screen = 'absent.mp4'", "absent.mp4"),
        ("screens.Screen.glow = 2", 'give this screen a "file"'),
        ("cut = [{length = 1, animate.screens.Screen.scroll = [0, 1]}]", "file"),
        ("screens.Screen = 'picture.png'\ncut = [{length = 1, animate.screens.Screen.in = [1, 0]}]", 'only "scroll"'),
    ],
)
def test_a_mistake_is_refused(script, message):
    picture(chart())
    with pytest.raises(BadInput, match=message):
        monitor().film(script)
