"""The two defocus passes, on pictures with a few depths whose right blur is known."""

import numpy as np
import pytest
from gl.drawing import image_of, look_with, pixels_of, setup_for, values_of
from scipy import ndimage

from codescan_render.core.units import Size
from codescan_render.gl.post.bokeh import Bokeh
from codescan_render.gl.post.defocus import Defocus
from codescan_render.gl.post.focus import page_focus

FOCUS, FAR, NEAR = 5.25, 60.0, 1.0
STRIP = Size(1920, 128)


def blurred(device, kind, light, depth, animated=(), share=1.0):
    """Blurs a picture that is 1920 CSS px wide, so that the widest radius is 8.8 of those."""
    look, size = look_with()._replace(animated=animated), Size(*light.shape[1::-1])
    setup = setup_for(device, look, size, Size(1920, size.height * 1920 // size.width))
    focus = page_focus(setup, values_of(look), FOCUS, share)
    return pixels_of(kind(setup).run(values_of(look), image_of(setup, light, depth), focus))[..., 0]


def spread_by_bokeh(blur):
    """The variance, in square pixels, of a line after the 41 bilinear lookups of three.js r185's BokehShader."""
    angles = np.arange(16) * np.pi / 8
    ring = np.column_stack([np.sin(angles), np.cos(angles)])
    # Its table has two decimals, and rounds 0.283 up.
    ring = np.where(np.isclose(abs(ring), 0.5**0.5), 0.29 * np.sign(ring), (0.4 * ring).round(2))
    offsets = np.concatenate([[(0, 0)], ring, 0.9 * ring[1::2], 0.7 * ring[::2], 0.4 * ring[::2]])[:, 0] * blur
    assert len(offsets) == 41
    return np.mean(offsets**2 + offsets % 1 * (1 - offsets % 1))


@pytest.mark.parametrize("kind", [Bokeh, Defocus])
@pytest.mark.parametrize("size", [STRIP, Size(3840, 128)])
def test_a_line_spreads_as_far_as_the_pages_41_taps_spread_it(device, kind, size):
    for depth in FOCUS, 6.5, 3.25, 40:
        blur, spreads = min(abs(depth - FOCUS) * 0.0032, 22 / 1920) * size.width, []
        light = np.full(size[::-1], 0.25)
        # Each line lies differently on the grids of the smaller copies.
        starts = 100 + 201 * np.arange(8)
        light[:, np.add.outer(starts, np.arange(16))] = 1.25
        row = blurred(device, kind, light, depth)[64] - 0.25
        for start in starts:
            line, x = row[start - 92 : start + 108], np.arange(-92, 108) - 7.5
            assert line.sum() == pytest.approx(16, rel=0.01)
            spreads.append((line * x * x).sum() / line.sum() - np.arange(16).var())
        assert row[[0, -1]] == pytest.approx(0, abs=1e-3)
        assert np.mean(spreads) == pytest.approx(spread_by_bokeh(blur), rel=0.12, abs=0.05), depth


def slanted_edge(offset=0.0):
    """The share of each pixel that lies below an edge which slopes a little."""
    y, x = np.mgrid[: STRIP.height, : STRIP.width] + 0.5
    return np.clip(y - 44 - offset - 0.02 * x + 0.5, 0, 1)


def test_a_sharp_thing_keeps_its_edge_against_a_blur_and_has_no_halo(device):
    cover = slanted_edge()
    light, depth = 1 - cover, np.where(cover > 0, FOCUS, FAR)
    assert np.abs(blurred(device, Defocus, light, depth) - light).max() < 0.01
    assert np.abs(blurred(device, Bokeh, light, depth) - light).max() > 0.3


@pytest.mark.parametrize("depth", [FOCUS, FOCUS + 0.5, FOCUS + 1.2, FOCUS - 1.2])
def test_a_thin_aerial_keeps_its_darkness_against_a_blurred_sky(device, depth):
    cover = slanted_edge() - slanted_edge(0.6)
    darkness = 1 - blurred(device, Defocus, 1 - cover, np.where(cover > 0, depth, FAR))
    assert darkness.sum(axis=0)[50:-50] == pytest.approx(0.6, rel=0.35)


def test_a_near_blur_spreads_evenly_over_what_is_sharp(device):
    cover = slanted_edge().round()
    ours, expected = blurred(device, Defocus, 1 - cover, np.where(cover, NEAR, FOCUS)), 1 - cover
    expected = ndimage.gaussian_filter(expected, np.sqrt(0.3376) * 8.8, mode="nearest")
    assert np.abs(ours - expected)[:, 50:-50].max() < 0.1


def test_a_far_blur_does_not_spread_over_a_lesser_one_before_it(device):
    cover = slanted_edge().round()
    ours = blurred(device, Defocus, 1 - cover, np.where(cover, FOCUS + 0.9, FAR))
    expected = ndimage.gaussian_filter(1 - cover, np.sqrt(0.3376) * 0.9 * 0.4 * 0.0032 * 1920, mode="nearest")
    assert np.abs(ours - expected)[:, 50:-50].max() < 0.15


@pytest.mark.parametrize("kind", [Bokeh, Defocus])
@pytest.mark.parametrize("share", [1, 0.3, 0.01])
def test_a_flat_field_stays_flat_whatever_its_depths(device, kind, share):
    depths = ndimage.zoom(np.random.default_rng(0).choice([NEAR, 4, FOCUS, 6, 8, FAR], (16, 240)), 8, order=0)
    assert np.abs(blurred(device, kind, np.full(STRIP[::-1], 0.5), depths, share=share) - 0.5).max() <= 1e-4


@pytest.mark.parametrize("kind", [Bokeh, Defocus])
def test_the_blur_is_the_same_whether_or_not_it_may_change(device, kind):
    random = np.random.default_rng(0)
    light, depths = random.random(STRIP[::-1]), ndimage.zoom(random.uniform(NEAR, 12, (16, 240)), 8, order=0)
    assert np.array_equal(blurred(device, kind, light, depths), blurred(device, kind, light, depths, ("defocus",)))
