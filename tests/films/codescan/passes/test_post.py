"""Each post pass, against its formula worked in numpy."""

from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from codescan_render.films.codescan.passes.bloom import Bloom
from codescan_render.films.codescan.passes.defocus import Defocus
from codescan_render.films.codescan.passes.tone_map import ToneMap
from codescan_render.gl.post.blocks import halved
from codescan_render.gl.tiles import Tiles
from gl.drawing import from_blocks, open_device, read, sample_of, setup_for, to_blocks, unblock
from scipy import ndimage

from codescan_render.core.units import Size
from codescan_render.films.codescan.look import Look, LookSettings
from codescan_render.films.codescan.passes.crt import Crt
from codescan_render.films.codescan.passes.dust import Dust, seeds
from codescan_render.geometry.camera import Camera
from codescan_render.gl.textures import Texture


def look_with(**changes):
    return Look.of(LookSettings.read(changes, "test"))


PAGE, QUIET = look_with(), look_with(grain={"noise": False})
SMALL, FULL = Size(256, 144), Size(1920, 1080)


@pytest.fixture
def device():
    with open_device() as made:
        yield made


def everywhere(size):
    return {"drawn tiles": Tiles.around(size, np.array([[(0, 0), (1, 1)]]), 0)}


def wall_at(device, distance, size):
    return {"uDepths": Texture.of(device, np.full((*halved(size)[::-1], 4), distance))} | everywhere(size)


def smoothstep(low, high, x):
    share = np.clip((x - low) / (high - low), 0, 1)
    return share * share * (3 - 2 * share)


def tone_mapped(device, light, look=QUIET, time=0, viewport=SMALL, glow=0.0):
    bloom = {"uBloom": Texture.of(device, np.full((2, 2, 4), glow)), "bloom mapping": (0, 0, 0.5, 0.5)}
    tone_map = ToneMap(setup_for(device, look, SMALL, viewport))
    return from_blocks(
        tone_map.run(sample_of(look, time=Fraction(time)), to_blocks(device, light) | bloom | everywhere(SMALL))
    )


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


def bokeh_taps():
    """The 41 taps of three.js r185's BokehShader, for a blur of 1: the centre, and rings about it of two decimals."""
    angles = np.arange(16) * np.pi / 8
    ring = np.column_stack([np.sin(angles), np.cos(angles)])
    # Its table rounds 0.283 up.
    ring = np.where(np.isclose(abs(ring), 0.5**0.5), 0.29 * np.sign(ring), (0.4 * ring).round(2))
    return np.concatenate([[(0, 0)], ring, 0.9 * ring[1::2], 0.7 * ring[::2], 0.4 * ring[::2]])


def spread_by_bokeh(blur):
    """The variance, in square pixels, of a line after the 41 bilinear lookups of a blur of so many pixels."""
    offsets = bokeh_taps()[:, 0] * blur
    assert len(offsets) == 41
    return np.mean(offsets**2 + offsets % 1 * (1 - offsets % 1))


@pytest.mark.parametrize("animated", [(), ("defocus.max_blur",)])
@pytest.mark.parametrize("size", [Size(1920, 128), Size(3840, 128)])
@pytest.mark.parametrize("distance", [5.25, 6.5, 3.25, 40])
def test_defocus_spreads_a_line_as_far_as_the_pages_41_taps(device, size, distance, animated):
    look, blur = PAGE._replace(animated=animated), min(abs(distance - 5.25) * 0.0032, 22 / 1920) * size.width
    design = SimpleNamespace(viewport=Size(1920, 128 * 1920 // size.width))
    defocus = Defocus(setup_for(device, look, size, design.viewport))
    half = np.full((*halved(size)[::-1], 4), 0.25)
    # Each row's line lies differently on the smaller copies' grids.
    for row in range(4):
        half[16 * row :, 400 + row : 416 + row], half[16 * row :, 399 + row] = 1.25, 0.25
    defocus.levels.write(half)
    sample = sample_of(look, focus=5.25, blur=1.0, design=design)
    blurred = read(defocus.run(sample, wall_at(device, distance, size))["uBlurred"])
    assert blurred[..., 3] == pytest.approx(float(blur > 0), abs=0.01)
    assert blurred[:, [0, -1], 0] == pytest.approx(0.25, abs=1e-3)
    lines, x = blurred[8:64:16, 380:440, 0] - 0.25, 2.0 * (np.arange(380, 440) - 407.5 - np.arange(4)[:, None])
    assert lines.sum(axis=1) == pytest.approx(16, rel=0.005)
    spread = (lines * x * x).sum() / 64 - x[0, 20:36].var()
    # Going to half size and back adds the last square pixel.
    assert spread + (blur > 0) == pytest.approx(spread_by_bokeh(blur), rel=0.12, abs=0.05)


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
    sharp = to_blocks(device, np.dstack([given.repeat(2, 0).repeat(2, 1)] * 3))
    bloom = Bloom(setup_for(device, PAGE, Size(1920 // shrunk, 1080 // shrunk), FULL))
    glow = bloom.run(sample_of(PAGE), sharp | {"uHalf": Texture.of(device, np.dstack([given] * 4))})
    y, x = (np.mgrid[:540, :960] + 0.5) / shrunk
    (u, v, left, top), (width, height) = glow["bloom mapping"], glow["uBloom"].size
    at = (y * v + top) * height - 0.5, (x * u + left) * width - 0.5
    ours, expected = (
        ndimage.map_coordinates(read(glow["uBloom"])[..., 0], at, order=1, mode="nearest"),
        unreal_bloom(grey),
    )
    assert ours.mean() == pytest.approx(expected.mean(), rel=0.03)
    assert np.abs(ours - expected).max() < 0.03 * expected.max()


def through_crt(device, picture, viewport, dust=0.0, dtype=np.uint8):
    size = Size(*picture.shape[1::-1])
    pixels, motes = np.zeros((size.height, size.width, 4), dtype), np.full((*halved(size)[::-1], 4), dust)
    look = look_with(dust={"colour": "#bce1ff"})  # In linear light it is 0.5029, 0.7529 and 1.
    sample = sample_of(look, time=3)._replace(deep=dtype == np.uint16)
    inputs = to_blocks(device, picture) | {"uDust": Texture.of(device, motes)}
    rows = Crt(setup_for(device, look, size, viewport)).run(sample, inputs)["rows"]
    for first, texture in enumerate(rows):
        texture.read(pixels[first::2])
    return pixels / np.iinfo(dtype).max


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_the_crt_is_the_pages_shader_with_dust_added_after(device, dtype):
    picture = ndimage.gaussian_filter(np.random.default_rng(0).random((720, 4000, 3), np.float32), (0, 1, 0))
    y, x = np.mgrid[:720, :4000]
    u, v = (x + 0.5) / 4000, 1 - (y + 0.5) / 720
    shift = 0.0008 * np.hypot(u - 0.5, v - 0.5) * 4000
    colour = np.dstack([ndimage.map_coordinates(picture[..., c], (y, x + shift * (1 - c)), order=1) for c in range(3)])
    band = (v * 0.6 - 3 * 0.06) % 1
    colour *= 1 - 0.16 * (0.5 + 0.5 * np.cos(v * 300 * 2 * np.pi))[..., None]
    colour += 0.012 * (smoothstep(0, 0.12, band) * (1 - smoothstep(0.12, 0.4, band)))[..., None]
    colour *= 1 - 0.78 * smoothstep(0.35, 1.9, (2 * u - 1) ** 2 + (2 * v - 1) ** 2)[..., None]
    ours = through_crt(device, picture, Size(4000, 720), 0.1, dtype)
    assert (
        np.abs(ours[..., :3] - np.minimum(colour + np.array([0.05029, 0.07529, 0.1]), 1))[:, 4:-4].max()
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
    dust = Dust(setup_for(device, look, size, FULL))
    inputs = wall_at(device, 3.0, size)
    camera = Camera((0, 2, 6), 0, 0, 0, 2 * np.degrees(np.arctan(1 / 2.7)), 2.7 / 1.5, 0.1, 60)
    for blur, expected in ((0, light), (1, light * (1 - smoothstep(0, 0.3, depth - 3)))):
        shares = unblock(dust.run(sample_of(look, time=0, blur=blur, camera=camera), inputs)["uDust"])
        assert shares.sum() * (1080 / size.height) ** 2 == pytest.approx(expected.sum(), rel=0.04)
