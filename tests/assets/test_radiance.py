import struct

import av
import numpy as np
import pytest

from codescan_render.assets import radiance
from codescan_render.assets.radiance import load_radiance
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset

SKY = np.full((18, 36, 3), 0.25, np.float32)
SKY[0, 1] = 4096, 2048, 1024


def encoded(picture, codec="exr", layout="gbrpf32le", **options):
    encoder = av.CodecContext.create(codec, "w")
    encoder.height, encoder.width = picture.shape[:2]
    encoder.pix_fmt, encoder.options = layout, options
    return bytes(encoder.encode(av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), layout))[0])


def read(folder, data):
    (folder / "sky").write_bytes(data)
    return load_radiance(Asset.at(folder / "sky"))


@pytest.mark.parametrize("depth", ["half", "float"])
def test_an_exr_keeps_its_brightness_in_colour_with_alpha_and_in_grey(tmp_path, depth):
    with_alpha = np.pad(SKY, ((0, 0), (0, 0), (0, 1)), constant_values=1)
    assert np.array_equal(read(tmp_path, encoded(SKY, format=depth, compression="zip16")), SKY)
    assert np.array_equal(read(tmp_path, encoded(with_alpha, layout="gbrapf32le", format=depth)), SKY)
    assert np.array_equal(read(tmp_path, encoded(SKY[..., 0], layout="grayf32le", format=depth)), SKY[..., [0, 0, 0]])


def test_an_hdr_keeps_its_brightness_and_is_read_once(tmp_path):
    sky = read(tmp_path, encoded(SKY, "hdr"))
    assert sky == pytest.approx(SKY, rel=0.01) and load_radiance(Asset.at(tmp_path / "sky")) is sky


def test_values_that_no_light_has_are_replaced(tmp_path):
    assert read(tmp_path, encoded(SKY * np.float32((np.nan, -1, np.inf))))[3, 3].tolist() == [0, 0, 65504]


def test_shrinking_keeps_the_light_of_a_small_sun(tmp_path, monkeypatch):
    monkeypatch.setattr(radiance, "WIDEST", 16)
    sky = read(tmp_path, encoded(SKY))
    assert sky.shape == (6, 12, 3) and sky.mean(axis=(0, 1)) == pytest.approx(SKY.mean(axis=(0, 1)), rel=1e-3)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (encoded(SKY)[:-500], "cut short"),
        (encoded(SKY, "hdr")[:-60], "cut short"),
        (b"\x89PNG", "not an OpenEXR"),
        (encoded(SKY[:, :18]), "18×18.*twice as wide"),
        (encoded(SKY).replace(struct.pack("<2i", 35, 17), struct.pack("<2i", 39999, 19999)), "limit is 16384"),
    ],
    ids=range(5),
)
def test_an_unusable_picture_is_refused_with_the_cause(tmp_path, data, message):
    with pytest.raises(BadInput, match=f"sky: .*{message}"):
        read(tmp_path, data)
