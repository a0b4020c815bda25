import numpy as np
import pytest
from assets.making import fitted

from codescan_render.assets.clips import ClipReader
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.video import VideoDecoder
from codescan_render.render.cache.store import SegmentCache


@pytest.fixture
def decoded(monkeypatch):
    indices, frame = [], VideoDecoder.frame
    monkeypatch.setattr(VideoDecoder, "frame", lambda self, index: indices.append(index) or frame(self, index))
    return indices


def read(clip, index, cache):
    with ClipReader(clip, cache=cache) as reader:
        return reader.frame(index)


def test_a_frame_that_was_much_shrunk_is_decoded_once(counting, tmp_path, decoded):
    clip, cache = fitted(counting, 1, height=16), FrameCache(tmp_path / "cache", "a")
    decoded.clear()
    plain, first, again = (read(clip, 7, each) for each in (None, cache, cache))
    assert decoded == [7, 7] and np.array_equal(plain, first) and np.array_equal(plain, again)


def test_another_frame_fit_or_code_is_not_taken_for_it(counting, tmp_path):
    clip, moved = (fitted(counting, 1, height=16, centre=(x, 0.5)) for x in (0.5, 0))
    cache = FrameCache(tmp_path / "cache", "a")
    for each, index, code in (clip, 7, "a"), (clip, 8, "a"), (moved, 7, "a"), (clip, 7, "b"):
        assert np.array_equal(read(each, index, cache._replace(code_digest=code)), read(each, index, None))
    assert len(list(cache.folder.iterdir())) == 4


def test_a_frame_that_was_barely_shrunk_is_not_kept(counting, tmp_path):
    read(fitted(counting, height=32), 7, FrameCache(tmp_path / "cache", "a"))
    assert not (tmp_path / "cache").exists()


@pytest.mark.parametrize("damage", [lambda data: data[:100], lambda data: b"", lambda data: data[:-9] + bytes(9)])
def test_a_damaged_file_is_mended(counting, tmp_path, damage):
    clip, cache = fitted(counting, height=16), FrameCache(tmp_path / "cache", "a")
    right = read(clip, 7, cache)
    (file,) = cache.folder.iterdir()
    file.write_bytes(damage(whole := file.read_bytes()))
    assert np.array_equal(read(clip, 7, cache), right) and file.read_bytes() == whole


def test_a_cache_that_cannot_be_written_does_no_harm(counting, tmp_path):
    clip = fitted(counting, height=16)
    (tmp_path / "file").touch()
    assert np.array_equal(read(clip, 7, FrameCache(tmp_path / "file/cache", "a")), read(clip, 7, None))


def test_fitted_frames_count_towards_the_caches_limit(counting):
    store = SegmentCache.of_user()
    for index in range(3):
        read(fitted(counting, height=16), index, store.frame_cache("a"))
    each = 24 * 16 * 4 + 4
    assert store.usage() == (0, 3 * each) and store.trim(each) == (0, 2 * each) and store.usage() == (0, each)
    assert SegmentCache(store.folder, 0).frame_cache("a") is None
