"""The tone map, the grain and the bloom, against their formulas worked in numpy."""

from fractions import Fraction
from typing import NamedTuple

import numpy as np
import pytest
from gl.drawing import FULL, SMALL, image_of, look_with, pixels_of, read, setup_for, smoothstep, values_of
from scipy import ndimage

from codescan_render.core.units import Size
from codescan_render.geometry.post_settings import ToneSettings
from codescan_render.gl.post.bloom import Bloom, Glow
from codescan_render.gl.post.tone_map import ToneMap
from codescan_render.gl.textures import Texture

PAGE, QUIET = look_with(), look_with(grain={"noise": False})


def tone_mapped(device, light, look=QUIET, time=0, viewport=SMALL, glow=0.0):
    setup, bloom = (
        setup_for(device, look, SMALL, viewport),
        Glow(Texture.of(device, np.full((2, 2, 4), glow)), (0, 0, 0.5, 0.5)),
    )
    return pixels_of(ToneMap(setup).run(values_of(look), image_of(setup, light), bloom, Fraction(time)))[..., :3]


def test_the_tone_map_is_aces_then_srgb_with_the_bloom_added_first(device):
    light = np.random.default_rng(0).random((144, 256, 3)) ** 6 * 8
    v = (
        (light + 0.001)
        * 0.8
        / 0.6
        @ np.array([(0.59719, 0.076, 0.0284), (0.35458, 0.90834, 0.13383), (0.04823, 0.01566, 0.83777)])
    )
    v = (v * (v + 0.0245786) - 0.000090537) / (v * (0.983729 * v + 0.432951) + 0.238081)
    v = (
        v @ np.array([(1.60475, -0.10208, -0.00327), (-0.53108, 1.10813, -0.07276), (-0.07367, -0.00605, 1.07602)])
    ).clip(0, 1)
    encoded = np.where(v < 0.0031308, 12.92 * v, 1.055 * v ** (1 / 2.4) - 0.055)
    assert np.abs(tone_mapped(device, light, glow=0.001) - 1.1785 * encoded).max() < 0.15 / 255


def test_grain_has_the_pages_distribution_and_is_new_each_frame(device):
    grey = np.full((144, 256, 3), 0.2)
    plain = tone_mapped(device, grey)[0, 0, 0] / 1.1785
    first, second = (tone_mapped(device, grey, PAGE, time)[..., 0] / plain for time in (1, Fraction(61, 60)))
    assert (first.mean(), first.min(), first.max()) == pytest.approx((1.1785, 1.03, 1.3), abs=0.002)
    for other in (second, np.roll(first, 1, 0), np.roll(first, 1, 1)):
        assert abs(np.corrcoef(first.ravel(), other.ravel())[0, 1]) < 0.02
    a_third = tone_mapped(device, grey, PAGE, viewport=Size(768, 432))[..., 0] / plain
    assert a_third.std() == pytest.approx(first.std() / 3, rel=0.03)


def test_a_film_may_have_the_tone_map_with_no_bloom_and_no_grain(device):
    look = NamedTuple("Look", [("tone", ToneSettings), ("animated", tuple)])(ToneSettings(neutral=True, exposure=1), ())
    setup = setup_for(device, look, SMALL)
    shown = ToneMap(setup).run(values_of(look), image_of(setup, np.full(SMALL[::-1], 0.2140)), None, 0)
    assert np.abs(pixels_of(shown)[..., :3] - 0.5).max() <= 5e-4


def unreal_bloom(half):
    """three.js's pass, level by level, on a grey picture at half size."""
    level, total = half * smoothstep(0.6, 1.05, half), 0
    for index, (radius, weight) in enumerate(zip((6, 10, 14, 18, 22), (0, 0.16, 0.6, 0.8, 1), strict=True)):
        if index:
            level = ndimage.zoom(
                level, [-(-side // 2) / side for side in level.shape], order=1, grid_mode=True, mode="nearest"
            )
        kernel = 0.39894 * np.exp(-4.5 * (np.arange(1 - radius, radius) / radius) ** 2) * 3 / radius
        level = ndimage.convolve1d(ndimage.convolve1d(level, kernel, 0, mode="nearest"), kernel, 1, mode="nearest")
        total += (
            0.54
            * weight
            * ndimage.zoom(level, np.divide(half.shape, level.shape), order=1, grid_mode=True, mode="nearest")
        )
    return total


@pytest.mark.parametrize("shrunk", [1, 3])
def test_bloom_is_three_js_bloom_at_any_picture_size(device, shrunk):
    grey = np.full((540, 960), 0.5)
    grey[120:240, 300:420], grey[420:, 840:] = 2, 0.9
    given = grey[::shrunk, ::shrunk]
    setup = setup_for(device, PAGE, Size(1920 // shrunk, 1080 // shrunk), FULL)
    glow = Bloom(setup).run(values_of(PAGE), image_of(setup, given.repeat(2, 0).repeat(2, 1)))
    y, x = (np.mgrid[:540, :960] + 0.5) / np.reshape((540, 960), (2, 1, 1))
    (u, v, left, top), (width, height) = glow.mapping, glow.texture.size
    at = (y * v + top) * height - 0.5, (x * u + left) * width - 0.5
    ours, expected = (
        ndimage.map_coordinates(read(glow.texture)[..., 0], at, order=1, mode="nearest"),
        unreal_bloom(grey),
    )
    assert ours.mean() == pytest.approx(expected.mean(), rel=0.03)
    assert np.abs(ours - expected).max() < 0.03 * expected.max()
