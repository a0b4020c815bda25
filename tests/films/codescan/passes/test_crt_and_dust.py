"""Codescan's own post passes, against the page's formulas worked in numpy."""

from types import SimpleNamespace

import numpy as np
import pytest
from gl.drawing import FULL, image_of, look_with, pixels_of, setup_for, smoothstep, values_of
from scipy import ndimage

from codescan_render.core.units import Size
from codescan_render.films.codescan.passes.crt import Crt
from codescan_render.films.codescan.passes.dust import Dust, seeds
from codescan_render.geometry.camera import Camera
from codescan_render.gl.post.image import FinalImage


def through_crt(device, picture, viewport, dust=0.0, dtype=np.uint8):
    look = look_with(dust={"colour": "#bce1ff"})  # In linear light it is 0.5029, 0.7529 and 1.
    setup, pixels = (
        setup_for(device, look, Size(*picture.shape[1::-1]), viewport),
        np.zeros((*picture.shape[:2], 4), dtype),
    )
    final, motes = (
        setup.choose(FinalImage)(setup, dtype == np.uint16),
        image_of(setup, picture * 0 + dust, name="motes"),
    )
    Crt(setup).run(values_of(look), image_of(setup, picture), motes, 3, final)
    final.read(pixels)
    return pixels / np.iinfo(dtype).max


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_the_crt_is_the_pages_shader_with_dust_added_after(device, dtype):
    picture = ndimage.gaussian_filter(np.random.default_rng(0).random((720, 4000, 3), np.float32), (0, 1, 0))
    y, x = np.mgrid[:720, :4000]
    u, v = (x + 0.5) / 4000, 1 - (y + 0.5) / 720
    shift = 0.0008 * np.hypot(u - 0.5, v - 0.5) * 4000
    colour = np.dstack(
        [ndimage.map_coordinates(picture[..., c], (y, x + shift * (1 - c)), order=1, mode="nearest") for c in range(3)]
    )
    band = (v * 0.6 - 3 * 0.06) % 1
    colour *= 1 - 0.16 * (0.5 + 0.5 * np.cos(v * 300 * 2 * np.pi))[..., None]
    colour += 0.012 * (smoothstep(0, 0.12, band) * (1 - smoothstep(0.12, 0.4, band)))[..., None]
    colour *= 1 - 0.78 * smoothstep(0.35, 1.9, (2 * u - 1) ** 2 + (2 * v - 1) ** 2)[..., None]
    ours = through_crt(device, picture, Size(4000, 720), 0.1, dtype)
    assert (
        np.abs(ours[..., :3] - np.minimum(colour + np.array([0.05029, 0.07529, 0.1]), 1)).max()
        < (1 if dtype == np.uint8 else 0.5) / 255
    )
    assert (ours[..., 3] == 1).all()


def test_scanlines_too_fine_for_the_picture_fade_to_their_mean(device):
    column = through_crt(device, np.full((360, 640, 3), 0.8), FULL)[200:240, 320, 1]
    assert np.abs(np.diff(column)).max() < 1.5 / 255
    assert column == pytest.approx(0.8 * 0.92 + 0.006, abs=0.008)  # The rolling band adds up to 0.012.


@pytest.mark.parametrize("size", [Size(640, 360), FULL])
def test_dust_gives_off_the_pages_light_and_sinks_behind_the_scene(device, size):
    look = look_with(dust={"drift": 0})
    view_projection = np.array([(1.5, 0, 0, 0), (0, -2.7, 0, 5.4), (0, 0, -1, 5.8), (0, 0, -1, 6)])
    a, b, c = seeds(9000).T
    clip = np.column_stack([14 * a - 7, 4 * b, 32 * c - 16, np.ones(9000)]) @ view_projection.T
    depth = clip[:, 3]
    light = (
        0.65 * smoothstep(0.4, 2, depth) * (1 - smoothstep(5, 13, depth)) * (np.abs(clip[:, :2]).max(axis=1) < depth)
    )
    light *= np.pi * (0.45 * np.maximum(4.6 * (0.4 + 1.2 * c) * 1.08 / depth, 1)) ** 2
    setup = setup_for(device, look, size, FULL)
    dust, wall = Dust(setup), image_of(setup, np.zeros(size[::-1]), 3.0)
    camera = Camera((0, 2, 6), 0, 0, 0, 2 * np.degrees(np.arctan(1 / 2.7)), 2.7 / 1.5, 0.1, 60)
    for blur, expected in ((0, light), (1, light * (1 - smoothstep(0, 0.3, depth - 3)))):
        shares = pixels_of(
            dust.run(values_of(look), SimpleNamespace(time=0, blur=blur, camera=camera), wall, None, None)
        )[..., 0]
        assert shares.sum() * (1080 / size.height) ** 2 == pytest.approx(expected.sum(), rel=0.04)
