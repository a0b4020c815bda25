"""Files that are damaged, unfinished or not what they seem."""

import shutil
from pathlib import Path

import av
import numpy as np
import pytest
from assets.clip_kinds import KINDS, SOUND
from assets.making import (
    encode,
    ffmpeg,
    fitted,
    frames_in_any_order,
    number,
    numbered,
    shown,
)

from codescan_render.assets.clips import open_clip
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset


@pytest.mark.parametrize("name", ["a b.mp4", "-i.mp4", "pipe:0", "concat:a|b.mp4", "100%d.png", "é?#.gif"])
def test_a_name_is_only_a_name(counting, tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    shutil.copy(counting, name)
    assert shown(open_clip(Asset.at(Path(name))), [1, 0]) == [25, 0]


@pytest.mark.parametrize(
    "playlist",
    [
        "ffconcat version 1.0\nfile other.mp4\n",
        "#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nother.mp4\n#EXT-X-ENDLIST",
    ],
)
def test_a_playlist_is_not_followed(counting, tmp_path, monkeypatch, playlist):
    monkeypatch.chdir(tmp_path)
    shutil.copy(counting, "other.mp4")
    Path("a.m3u8").write_text(playlist)
    with pytest.raises(BadInput, match="not a video"):
        open_clip(Asset.at(Path("a.m3u8")))


@pytest.mark.parametrize(
    "name",
    [
        *("h264.mp4", "fragmented.mp4", "prores.mov", "vp9.webm", "h264.mkv", "mjpeg.avi", "h264.flv", "mpeg2.mxf"),
        *("theora.ogv", "wmv2.wmv", "animated.gif", "animated.png", "animated.webp", "animated.avif"),
    ],
)
@pytest.mark.parametrize("share", [0.5, 0.9])
def test_a_file_cut_short_is_refused(tmp_path, name, share):
    noise = np.random.default_rng(1).integers(0, 256, (50, 32, 32, 3), np.uint8)
    path = encode(tmp_path / name, noise, KINDS[name])
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * share)])
    with pytest.raises(BadInput, match="cut short"):
        open_clip(Asset.at(path))


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:-600] + bytes(300) + data[-300:]])
def test_damage_behind_a_whole_header_is_refused(counting, tmp_path, damage):
    (tmp_path / "a.mp4").write_bytes(damage(counting.read_bytes()))
    with pytest.raises(BadInput, match="cut short or damaged"):
        open_clip(Asset.at(tmp_path / "a.mp4"))


@pytest.mark.parametrize("chunk", [b"fcTL", b"fdAT"])
def test_an_animated_png_that_ends_between_two_chunks_is_refused(tmp_path, chunk):
    data = encode(tmp_path / "a.png", numbered(6), KINDS["animated.png"]).read_bytes()
    (tmp_path / "a.png").write_bytes(data[: data.rindex(chunk) - 4])
    with pytest.raises(BadInput, match="cut short"):
        open_clip(Asset.at(tmp_path / "a.png"))


def test_packets_that_are_padded_with_zeros_are_not_taken_for_damage(counting, tmp_path):
    with av.open(counting) as source, av.open(tmp_path / "a.mp4", "w") as target:
        stream = target.add_stream_from_template(source.streams.video[0])
        for packet in filter(lambda packet: packet.size, source.demux()):
            padded = av.Packet(bytes(packet) + bytes(3))
            for field in ("pts", "dts", "duration", "time_base", "is_keyframe"):
                setattr(padded, field, getattr(packet, field))
            padded.stream = stream
            target.mux(padded)
    assert shown(open_clip(Asset.at(tmp_path / "a.mp4")), [1, 0, "1.97"]) == [25, 0, 49]


def test_what_is_not_a_clip_is_refused_by_name(tmp_path, capfd):
    (tmp_path / "empty.mp4").touch()
    (tmp_path / "page.mp4").write_text("<html>Not found</html>")
    (tmp_path / "folder.mp4").mkdir()
    (tmp_path / "photo.heic").write_bytes(b"\0\0\0\x18ftypheic" + bytes(99))
    ffmpeg(*SOUND.split(), tmp_path / "song.m4a")
    causes = {
        "missing.mp4": "No such file",
        "empty.mp4": "empty",
        "page.mp4": "not a video",
        "folder.mp4": "a folder",
        "photo.heic": "cut short",
        "song.m4a": "only sound",
    }
    for name, cause in causes.items():
        with pytest.raises(BadInput, match=f"{name}: .*{cause}"):
            open_clip(Asset.at(tmp_path / name))
    assert capfd.readouterr() == ("", "")


FLAWS = {
    "bytes after the end": lambda data: data + b"Made with Example 1.0\n" * 300,
    "zeros after the end": lambda data: data + bytes(9000),
}


@pytest.mark.parametrize("flaw", FLAWS)
@pytest.mark.parametrize(
    "name",
    ["h264.mp4", "fragmented.mp4", "vp8.webm", "h264.ts", "mjpeg.avi", "h264.flv", "theora.ogv", "wmv2.wmv"]
    + [name for name in KINDS if name.startswith("animated")],
)
def test_what_follows_the_end_is_ignored(tmp_path, name, flaw):
    path = encode(tmp_path / name, numbered(6), KINDS[name])
    path.write_bytes(FLAWS[flaw](path.read_bytes()))
    assert [number(frame) for frame in frames_in_any_order(open_clip(Asset.at(path)))] == list(range(6))


@pytest.mark.parametrize(
    ("name", "lost"), [("animated.gif", 1), ("animated.png", 12), ("vp8.webm", 9), ("mjpeg.avi", 50), ("h264.mp4", 9)]
)
def test_a_lost_index_or_end_marker_does_no_harm(tmp_path, name, lost):
    path = encode(tmp_path / name, numbered(12), KINDS[name])
    path.write_bytes(path.read_bytes()[:-lost])
    assert [number(frame) for frame in frames_in_any_order(open_clip(Asset.at(path)))] == list(range(12))


@pytest.mark.parametrize(
    ("name", "muxer"), [("vp8.webm", "webm"), ("mjpeg.avi", "avi"), ("h264.flv", "flv"), ("wmv2.wmv", "asf")]
)
def test_a_clip_that_was_written_to_a_pipe_plays(counting, tmp_path, name, muxer):
    (tmp_path / name).write_bytes(ffmpeg("-i", counting, *KINDS[name].split(), "-f", muxer, "-"))
    assert shown(fitted(tmp_path / name, height=64), [0, "1.97", "2.01"]) == [0, 49, 0]
