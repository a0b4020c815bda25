"""Recordings whose size, pixel aspect, pixel format or colour tags change as they go."""

import numpy as np
import pytest
from assets.making import encode, fitted, frames_in_any_order, sample

from codescan_render.assets.clips import ClipReader, open_clip
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.core.inputs import Asset

GREEN, GROUND = (40, 200, 60), (90, 40, 40)
PARTS = [
    (128, 96, 1, "yuv420p", "bt601"),
    (192, 64, 1, "yuv420p", "bt709"),
    (128, 96, 2, "yuv420p", "bt709"),
    (128, 96, 1, "yuv444p", "bt709:out_range=pc"),
    (64, 160, 1, "yuv420p10le", "bt2020"),
]
"""The width, height, pixel aspect, pixel format and matrix of each part of a recording."""


def recording(folder, parts):
    """Returns a stream with four frames for each part, which show a disc half as wide as the shorter side."""
    with (folder / "a.ts").open("wb") as joined:
        for width, height, aspect, layout, matrix in parts:
            y, x = np.mgrid[:height, :width] + 0.5
            disc = np.hypot((x - width / 2) * aspect, y - height / 2) < min(width * aspect, height) / 4
            frame = np.where(disc[..., None], GREEN, GROUND).astype(np.uint8)
            options = f"-vf scale=out_color_matrix={matrix},setsar={aspect} -pix_fmt {layout} -c:v libx264 -crf 8"
            joined.write(encode(folder / "part.ts", [frame] * 4, options).read_bytes())
    return folder / "a.ts"


@pytest.fixture(scope="module")
def changing(tmp_path_factory):
    return recording(tmp_path_factory.mktemp("changing"), PARTS)


def disc_size(pixels):
    disc = pixels[..., 1] > 120
    return disc.any(axis=0).sum(), disc.any(axis=1).sum()


@pytest.mark.parametrize("fit", ["cover", "contain", None])
def test_each_frame_is_fitted_by_its_own_shape_and_colours(changing, fit):
    clip = fitted(changing, 4 / 3, fit=fit) if fit else open_clip(Asset.at(changing))
    frames = frames_in_any_order(clip)
    assert len(frames) == 4 * len(PARTS)
    for index, pixels in enumerate(frames):
        width, height, aspect, *_ = PARTS[index // 4]
        scale = (max if fit == "cover" else min)(128 / (width * aspect), 96 / height)
        assert pixels.shape == (96, 128, 4)
        assert disc_size(pixels) == pytest.approx([scale * min(width * aspect, height) / 2] * 2, abs=2), index
        assert pixels[48, 64, :3].tolist() == pytest.approx(GREEN, abs=4)
        assert pixels[0, 0].any() and pixels[0, 0, :3].any() == (fit == "cover" or width * aspect / height == 4 / 3)


def test_the_centre_holds_in_every_part_and_in_kept_frames(changing, tmp_path):
    def read(x, cache):
        with ClipReader(fitted(changing, 4 / 3, 18, centre=(x, 0.5)), cache=cache) as reader:
            return reader.frame(5)

    cache = FrameCache(tmp_path, "a")
    for x in (0.4, 0.6, 0.4):  # The first part fills the glass, so that these crop it alike.
        assert np.array_equal(pixels := read(x, cache), read(x, None))
        assert (np.nonzero(pixels[..., 1] > 120)[1].mean() > 12) == (x < 0.5)
    assert len(list(tmp_path.iterdir())) == 2


@pytest.mark.parametrize("fit", ["cover", "contain"])
def test_a_recording_that_starts_small_keeps_its_later_detail(tmp_path, fit):
    path = recording(tmp_path, [(32, 24, *PARTS[0][2:]), PARTS[0]])
    assert fitted(path, 4 / 3, fit=fit).size == (128, 96)


def test_a_resized_window_stays_round():
    for pixels in frames_in_any_order(fitted(sample("clip-size-change"), 4 / 3)):
        width, height = disc_size(pixels)
        assert width == pytest.approx(height, abs=2) and width > 90
