"""The scores against known answers, and the tolerances against a drawn stand-in for a frame of the film."""

from functools import cache

import numpy as np
import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter, ImageFont

from codescan_render.compare.result import Pair, judge
from codescan_render.compare.scores import DEFAULT, EXACT, LOOSE, Scores, score, tolerance_named
from codescan_render.errors import BadInput
from codescan_render.overlay.fonts import SANS


@cache
def frame(bloom=True, defocus=True, dust=True, shift=0, word="quiet", clock=True, mirrored=False):
    picture = Image.new("RGB", (1280, 720), (4, 12, 18))
    still = Image.new("RGB", (300, 200), (150, 160, 160))
    ImageDraw.Draw(still).text((20, 70), "Start a Project", "black", ImageFont.truetype(SANS, 36))
    far = Image.new("RGB", (120, 120), (4, 12, 18))
    far.paste((40, 30, 60), (30, 30, 90, 90))
    picture.paste(far.filter(ImageFilter.GaussianBlur(5)) if defocus else far, (200 + shift, 200))
    picture.paste(still.transpose(Image.Transpose.FLIP_LEFT_RIGHT) if mirrored else still, (700 + shift, 200))
    if bloom:
        picture = ImageChops.add(picture, picture.filter(ImageFilter.BoxBlur(30)).point(lambda level: level // 8))
    draw = ImageDraw.Draw(picture)
    if dust:
        draw.point(np.random.default_rng(1).integers(0, (1280, 720), (50, 2)).ravel().tolist(), (40, 50, 60))
    draw.text((500, 600), f"keep a room {word}", "white", ImageFont.truetype(SANS, 14))
    if clock:
        draw.text((1160, 690), "[ 00 : 06 : 10 ]", "white", ImageFont.truetype(SANS, 14))
    return np.asarray(picture)


def changed(by):
    return (frame() + by.astype(int)).clip(0, 255).astype(np.uint8)


def passes(after, tolerance):
    return judge(Pair("frame", frame(), after), tolerance).passed


def test_scores_of_a_known_change():
    before = np.full((64, 100, 3), 20, np.uint8)
    after = before.copy()
    after[16:32, 40:56, 1] -= 6
    after[63, 99] += 100
    assert score(before, before) == Scores()
    assert score(before, after) == Scores((256 * 6 + 300) / before.size, 6, 6, 1, 100, (48, 24))
    assert score(after, before) == score(before, after)


def test_noise_cancels_in_tone_alone():
    before = np.full((32, 32, 3), 100, np.uint8)
    after = before - 10
    after[::2] += 20
    assert score(before, after)[:5] == (10, 10, 0, 16, 10)


@pytest.mark.parametrize("shape", [(1, 1), (3, 200), (65, 7), (129, 131)])
def test_any_size_is_scored_to_its_last_pixel(shape):
    black = np.zeros((*shape, 3), np.uint8)
    assert score(black, black + 255)[:3] == (255, 255, 255)
    corner = black.copy()
    corner[-1, -1, 2] = 9
    assert score(black, corner)[3:5] == (1, 9)


@pytest.mark.parametrize(
    "fault",
    [
        {"bloom": False},
        {"defocus": False},
        {"dust": False},
        {"shift": 1},
        {"word": "quite"},
        {"clock": False},
        {"mirrored": True},
    ],
    ids=str,
)
def test_the_default_fails_a_fault(fault):
    assert not passes(frame(**fault), DEFAULT)


@pytest.mark.parametrize(("x", "y"), [(0, 0), (333, 507), (1248, 688)])
def test_the_default_fails_a_faint_patch_wherever_it_lies(x, y):
    patch = np.zeros_like(frame())
    patch[y : y + 32, x : x + 32] = 8
    assert not passes(changed(patch), DEFAULT)


def test_the_default_passes_another_cpus_rounding_and_exact_does_not():
    random = np.random.default_rng(2)
    strays = random.integers(-2, 3, frame().shape)
    strays[random.integers(0, 720, 12), random.integers(0, 1280, 12)] = 200
    assert passes(changed(strays), DEFAULT)
    one = np.zeros_like(frame())
    one[5, 5, 0] = 1
    assert passes(frame(), EXACT) and not passes(changed(one), EXACT)


def test_loose_passes_other_grain_but_not_another_picture():
    grain = changed(np.random.default_rng(3).uniform(-0.15, 0.15, (720, 1280, 1)) * frame())
    assert passes(grain, LOOSE) and not passes(grain, DEFAULT)
    assert not passes(frame(mirrored=True), LOOSE) and not passes(frame(clock=False), LOOSE)


def test_a_misspelt_tolerance_gets_a_suggestion():
    with pytest.raises(BadInput, match='Did you mean "loose"'):
        tolerance_named("lose")
