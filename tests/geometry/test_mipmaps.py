import numpy as np
import pytest
from PIL import Image

from codescan_render.core.srgb import LIGHT_OF_LEVEL
from codescan_render.geometry.mipmaps import mipmaps


@pytest.mark.parametrize("shape", [(64, 64), (37, 101), (1, 9), (6, 1)])
def test_the_levels_have_opengls_sizes_and_keep_all_the_light(shape):
    pixels = np.random.default_rng(0).integers(0, 256, (*shape, 4), dtype=np.uint8)
    levels = list(mipmaps(pixels, colour=True))
    sizes = [tuple(max(side >> level, 1) for side in shape) for level in range(1, max(shape).bit_length())]
    assert [level.shape[:2] for level in levels] == sizes
    for level in levels:
        assert LIGHT_OF_LEVEL[level[..., :3]].mean() == pytest.approx(LIGHT_OF_LEVEL[pixels[..., :3]].mean(), rel=0.01)
        assert level[..., 3].mean() == pytest.approx(pixels[..., 3].mean(), abs=0.6)


def test_a_colour_is_averaged_as_light_and_anything_else_as_it_is_stored():
    stripes = np.array([[(0,) * 4, (255,) * 4]], np.uint8)
    assert next(mipmaps(stripes, colour=True)).tolist() == [[[188, 188, 188, 128]]]
    assert next(mipmaps(stripes, colour=False)).tolist() == [[[128] * 4]]


def test_a_flat_picture_keeps_every_level_and_a_ramp_stays_in_place():
    ramp = np.broadcast_to(np.arange(256, dtype=np.uint8)[None, :, None], (3, 256, 4))
    assert np.array_equal(next(mipmaps(ramp.repeat(2, axis=1), colour=True))[0], ramp[0])
    odd = np.ascontiguousarray(ramp[:, :251:10][:, :25])
    expected = Image.fromarray(odd[..., 0]).resize((12, 1), Image.Resampling.BILINEAR)
    assert np.abs(next(mipmaps(odd, colour=False))[..., 0] - np.asarray(expected, float))[:, 1:-1].max() <= 1
