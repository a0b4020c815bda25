import json
import pickle
import shutil
import struct
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.clip_kinds import KINDS, X265
from assets.making import (
    CORNERS,
    H264,
    chart,
    corners,
    encode,
    ffmpeg,
    first_frame,
    fitted,
    frames_in_any_order,
    number,
    numbered,
    right_corners,
    sample,
    shown,
)
from paths import PROBE
from PIL import Image

from codescan_render.assets import video
from codescan_render.assets.clips import ClipReader, open_clip
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset

CLIPS = PROBE / "hero/Videoes"


def test_the_frames_due_are_those_the_page_shows():
    captured = json.loads((Path(__file__).parent / "clip_frames.json").read_text())
    for name, frames in captured["frames"].items():
        clip = open_clip(Asset.at(CLIPS / f"{name}.mp4"))
        assert [clip.frame_at(Fraction(tick, 60)) for tick in captured["ticks"]] == frames


@pytest.mark.parametrize("name", KINDS)
def test_every_kind_gives_the_same_frames_in_any_order(tmp_path, name):
    clip = open_clip(Asset.at(encode(tmp_path / name, numbered(32), KINDS[name])))
    assert (clip.size, clip.still) == ((96, 64), False)
    assert [clip.frame_at(Fraction(i, 25)) for i in range(34)] == [*range(32), 0, 1]
    frames = frames_in_any_order(clip)
    assert [number(frame) for frame in frames] == list(range(32))
    assert frames[5].flags.c_contiguous and (frames[5][..., 3] == 255).all()
    assert corners(frames[5]) == pytest.approx(CORNERS, abs=5)


def test_a_reader_decodes_little_more_than_it_is_asked_for(counting, monkeypatch):
    decoded, decode = [], video.VideoDecoder._decode
    monkeypatch.setattr(
        video.VideoDecoder, "_decode", lambda *given: (decoded.append(f.pts) or f for f in decode(*given))
    )
    clip = open_clip(Asset.at(counting))
    with ClipReader(clip) as reader:
        for index, cost in ((41, 2), (42, 1), (42, 0), (46, 4), (12, 3), (19, 5), (20, 1), (35, 6), (0, 1)):
            decoded.clear()
            assert number(reader.frame(index)) == index
            assert len(decoded) <= cost, index


def test_a_variable_rate_goes_by_timestamps(tmp_path):
    keep = r"-vf select=eq(n\,0)+eq(n\,1)+eq(n\,10)+gte(n\,23) -fps_mode vfr"
    clip = open_clip(Asset.at(encode(tmp_path / "a.mp4", numbered(25), f"{keep} {H264} -bf 0")))
    assert shown(clip, ["0.039", "0.04", "0.399", "0.4", "0.919", "0.92", "0.999", 1]) == [0, 1, 1, 10, 10, 23, 24, 0]


def test_a_pack_clip_loops_where_the_page_loops_it_and_footage_at_its_end(tmp_path):
    # Reordered frames at a variable rate: the sample table adds up to 0.88 s, and the last frame ends at 1.6 s.
    keep = r"-vf select=lt(n\,20)+eq(n\,30)+eq(n\,39) -fps_mode vfr"
    path = encode(tmp_path / "a.mp4", numbered(40), f"{keep} {H264} -bf 3")
    assert shown(open_clip(Asset.at(path)), ["0.87", "0.88"]) == [19, 0]
    assert shown(fitted(path), ["0.88", "1.59", "1.6"]) == [19, 39, 0]


@pytest.mark.parametrize("fps", ["30", "30000/1001", "60"])
def test_a_webm_at_its_own_rate_shows_every_frame_once(tmp_path, fps):
    clip = open_clip(Asset.at(encode(tmp_path / "a.webm", numbered(40), KINDS["vp8.webm"], fps)))
    assert [clip.frame_at(i / Fraction(fps)) for i in range(41)] == [*range(40), 0]


def test_an_edit_list_hides_what_was_trimmed(counting, tmp_path):
    ffmpeg("-ss", 0.56, "-i", counting, "-c", "copy", tmp_path / "trimmed.mp4")
    assert shown(open_clip(Asset.at(tmp_path / "trimmed.mp4")), [0, "0.04", "1.43", "1.44", 1]) == [14, 15, 49, 14, 39]


def test_footage_loops_between_its_in_and_out_points(counting):
    assert shown(fitted(counting, **{"in": 0.28, "out": 0.6}), [0, "0.31", "0.32", "0.36"]) == [7, 14, 7, 8]
    assert shown(fitted(counting, **{"in": 1.0, "out": 99.0}), ["0.99", 1]) == [49, 25]
    with pytest.raises(BadInput, match='"in" is 2 s, but the clip is only 2 s long'):
        fitted(counting, **{"in": 2.0})


@pytest.mark.parametrize("flip", [[], ["-display_hflip"]])
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_rotation_and_flip_flags_are_obeyed(counting, tmp_path, degrees, flip):
    path = tmp_path / "phone.mov"
    ffmpeg("-display_rotation", degrees, *flip, "-i", counting, "-c", "copy", path)
    expected = np.rot90(CORNERS, degrees // 90)[:, :: -1 if flip else 1]
    clip = open_clip(Asset.at(path))
    assert clip.size == ((64, 96) if degrees % 180 else (96, 64))
    assert corners(first_frame(clip)) == pytest.approx(expected, abs=4)
    right = first_frame(fitted(path, 0.2, centre=(1, 0.5)))
    assert corners(right)[:, 0] == pytest.approx(expected[:, 1], abs=4)
    foot = first_frame(fitted(path, 4, centre=(0.5, 0.8)))
    assert foot[foot.shape[0] // 4, foot.shape[1] * 3 // 4, :3] == pytest.approx(expected[1, 1], abs=4)


def test_non_square_pixels_keep_a_square_square(tmp_path):
    frame = np.zeros((64, 64, 3), np.uint8)
    frame[16:48, 24:40] = 255
    clip = fitted(encode(tmp_path / "a.mp4", [frame], f"-vf setsar=2 {H264}"), 1)
    white = first_frame(clip)[..., 0] > 128
    assert clip.size == (32, 32)
    assert white.any(axis=0).sum() == white.any(axis=1).sum() == 16


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
def test_footage_is_scaled_down_without_aliasing_and_never_up(tmp_path, name):
    stripes = np.zeros((360, 640, 3), np.uint8)
    stripes[:, ::2] = 255
    path = encode(tmp_path / name, [stripes], H264 if name == "a.mp4" else "")
    assert fitted(path, 1.25, 1000).size == (450, 360)
    small = first_frame(fitted(path, 1.25, 68))
    assert small.shape == (68, 85, 4)
    assert small[:, 2:-2, :3] == pytest.approx(128, abs=4)


def test_4k_is_fitted(tmp_path):
    clip = fitted(
        encode(tmp_path / "a.mp4", [chart(3840, 2160)], f"{H264} -preset ultrafast -colorspace bt709"), 1.1, 480
    )
    assert clip.size == (528, 480)
    assert corners(first_frame(clip)) == pytest.approx(CORNERS, abs=4)


def test_a_still_is_a_clip_of_one_frame(tmp_path):
    Image.fromarray(chart()).save(tmp_path / "a.png")
    clip = open_clip(Asset.at(tmp_path / "a.png"))
    assert clip.still and clip.frame_at(Fraction(77, 3)) == 0
    assert np.array_equal(first_frame(clip)[..., :3], chart())
    assert (corners(first_frame(fitted(tmp_path / "a.png", 0.5, centre=(0, 0)))) == CORNERS[:, [0, 0]]).all()


def test_a_clip_is_a_value_that_does_not_say_where_it_lies(counting, tmp_path):
    clip, copy = fitted(counting), fitted(shutil.copy(counting, tmp_path / "copy.mp4"))
    assert repr(clip) == repr(copy)
    assert repr(clip.timing) not in repr(clip) and "counting" not in repr(clip)
    assert shown(pickle.loads(pickle.dumps(clip)), [1]) == [25]
    others = fitted(counting, 1), fitted(counting, 1, centre=(0, 0)), fitted(counting, height=32)
    assert len({repr(each) for each in (clip, *others)}) == 4
    assert clip != fitted(counting, **{"in": 1.0})


def test_a_pause_among_reordered_frames_does_not_lengthen_a_clip():
    path = sample("clip-vfr-length")
    assert fitted(path).loop == open_clip(Asset.at(path)).loop == (0, Fraction("3.48"))


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
@pytest.mark.parametrize("after", [1, 2, 3, 5])
def test_a_clip_ends_a_frame_after_its_last_starts_wherever_it_pauses(tmp_path, suffix, after):
    keep = rf"-vf select=lt(n\,9)+gte(n\,{50 - after}) -fps_mode vfr"
    assert fitted(encode(tmp_path / f"a.{suffix}", numbered(50), f"{keep} {H264} -bf 3")).loop == (0, 2)


def test_recovery_points_are_not_taken_for_key_frames():
    path = sample("clip-intra-refresh")
    frames = np.stack(frames_in_any_order(open_clip(Asset.at(path))))[..., :3]
    theirs = np.frombuffer(ffmpeg("-i", path, *["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]), np.uint8).reshape(
        frames.shape
    )
    assert np.abs(theirs.astype(int) - frames[37]).mean(axis=(1, 2, 3)).argmin() == 37


@pytest.mark.parametrize("gop", ["open-gop=0", "open-gop=1"])
def test_reordered_frames_that_are_stamped_in_decoding_order_play_in_order(tmp_path, gop):
    bare = encode(tmp_path / "a.h264", numbered(32), f"{H264} -x264-params {gop}:keyint=10:b-adapt=0")
    ffmpeg("-i", bare, "-c", "copy", "-bsf:v", "setts=ts=N/25/TB", tmp_path / "a.mp4")
    assert [number(frame) for frame in frames_in_any_order(open_clip(Asset.at(tmp_path / "a.mp4")))] == list(range(32))


def test_xvids_packed_frames_play_in_order(tmp_path):
    clip = open_clip(Asset.at(encode(tmp_path / "a.avi", numbered(32), "-c:v libxvid -bf 2 -g 10 -q:v 2")))
    assert [number(frame) for frame in frames_in_any_order(clip)] == list(range(30))  # The encoder keeps two back.


def test_frames_shown_before_the_first_key_frame_play_if_they_decode(tmp_path):
    whole = encode(
        tmp_path / "a.mkv", numbered(30), f"{X265}:radl=2:open-gop=0:min-keyint=10:scenecut=0 -pix_fmt yuv420p"
    )
    broken = encode(tmp_path / "b.mkv", numbered(30), f"{X265}:open-gop=1:scenecut=0 -pix_fmt yuv420p")
    for source, first in ((whole, 8), (broken, 10)):
        ffmpeg("-i", source, "-c", "copy", "-bsf:v", r"noise=drop=lt(n\,2)", path := source.with_suffix(".ts"))
        assert [number(frame) for frame in frames_in_any_order(open_clip(Asset.at(path)))] == list(range(first, 30))


def test_a_gif_of_10_ms_delays_plays_at_10_frames_a_second():
    clip = open_clip(Asset.at(sample("clip-gif-10ms")))
    assert (clip.timing.period, clip.timing.length) == (Fraction(1, 10), 1)


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_an_animated_picture_waits_as_a_browser_does(tmp_path, suffix):
    first, *rest = map(Image.fromarray, numbered(5))
    first.save(tmp_path / f"a.{suffix}", append_images=rest, duration=[0, 20, 10, 500, 30], lossless=True)
    times = ["0.09", "0.1", "0.12", "0.21", "0.22", "0.71", "0.72", "0.75"]
    assert shown(open_clip(Asset.at(tmp_path / f"a.{suffix}")), times) == [0, 1, 2, 2, 3, 3, 4, 0]


def test_an_animated_webp_plays():
    clip = open_clip(Asset.at(sample("clip-animated-webp")))
    first, second = frames_in_any_order(clip)
    assert corners(first) == pytest.approx(right_corners("clip-animated-webp"), abs=1)
    assert not np.array_equal(first, second)


@pytest.mark.parametrize("suffix", ["png", "webp", "avif"])
def test_a_reader_lays_alpha_over_black_or_keeps_it(tmp_path, suffix):
    first, second = (Image.new("RGBA", (32, 32), (200, 100, blue, 128)) for blue in (50, 250))
    first.save(tmp_path / f"a.{suffix}", append_images=[second], duration=40, lossless=True, quality=100)
    clip = open_clip(Asset.at(tmp_path / f"a.{suffix}"))
    with ClipReader(clip) as flat, ClipReader(clip, alpha=True) as straight:
        assert flat.frame(1)[9, 9].tolist() == pytest.approx((100, 50, 125, 255), abs=2)
        assert straight.frame(1)[9, 9].tolist() == pytest.approx((200, 100, 250, 128), abs=2)


def combing(pixels):
    """Returns the share of pixels that are far from both the row above and the row below, in the same direction."""
    green = pixels[..., 1].astype(int)
    return ((green[1:-1] - green[:-2]) * (green[1:-1] - green[2:]) > 60**2).mean()


def test_camcorder_footage_is_not_combed():
    path = sample("clip-interlaced")
    woven = np.frombuffer(ffmpeg("-i", path, *["-f", "rawvideo", "-pix_fmt", "rgb24", "-"]), np.uint8).reshape(
        -1, 144, 192, 3
    )
    frames = frames_in_any_order(open_clip(Asset.at(path)))
    assert len(frames) == 25 and max(map(combing, frames)) < np.median(list(map(combing, woven))) / 10


@pytest.mark.parametrize("order", ["tff", "bff"])
@pytest.mark.parametrize(
    ("name", "options"),
    [("a.mp4", f"{H264} -g 4"), ("a.ts", "-c:v mpeg2video -q:v 1 -g 4 -bf 2"), ("a.mov", KINDS["prores.mov"])],
)
def test_an_interlaced_frame_shows_its_first_field(tmp_path, name, options, order):
    fields = np.zeros((20, 64, 192, 3), np.uint8)
    for i, field in enumerate(fields):
        field[:, 8 * i : 8 * i + 8] = 255
    woven = f"-vf interlace=scan={order}:lowpass=off -flags +ildct+ilme {options}"
    frames = frames_in_any_order(open_clip(Asset.at(encode(tmp_path / name, fields, woven, fps=50))))
    assert np.array_equal(np.stack(frames)[:, 4:-4, :, 1] > 128, fields[::2, 4:-4, :, 1] > 128)


def test_recordings_joined_end_to_end_play_one_after_the_other(tmp_path):
    parts = [encode(tmp_path / "a.ts", part, f"{H264} -g 5").read_bytes() for part in np.split(numbered(36), 3)]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    clip = open_clip(Asset.at(tmp_path / "a.ts"))
    assert [number(frame) for frame in frames_in_any_order(clip)] == list(range(36))
    assert clip.timing.length == Fraction(36, 25)


def test_a_broadcast_recording_may_start_and_stop_anywhere(tmp_path):
    frames = numbered(40)
    frames[:, 32:] = np.random.default_rng(1).integers(0, 256, (40, 32, 96, 3))
    data = encode(tmp_path / "a.ts", frames, f"{H264} -g 10 -bf 0 -sc_threshold 0").read_bytes()
    (tmp_path / "a.ts").write_bytes(data[len(data) // 8 : -len(data) // 9])
    numbers = [number(frame) for frame in frames_in_any_order(open_clip(Asset.at(tmp_path / "a.ts")))]
    assert numbers[:24] == list(range(10, 34)) and numbers[-1] in (34, 35)


def bordered():
    """Returns a chart with white margins of 16, 32, 8 and 24 px at its left, right, top and bottom."""
    return np.pad(chart(), ((8, 24), (16, 32), (0, 0)), constant_values=255)


@pytest.mark.parametrize("suffix", ["mov", "mkv"])
@pytest.mark.parametrize("degrees", [0, 90])
def test_the_containers_crop_is_obeyed(tmp_path, suffix, degrees):
    data = encode(tmp_path / "a.mov", [bordered()] * 2, f"-vf setsar=1 {H264}").read_bytes()
    # The clean aperture takes the place of two boxes that do not matter: the pixels' shape and the bit rate.
    at, end = data.index(b"pasp") - 4, data.index(b"stts") - 4
    aperture = struct.pack(">I4s8i", 40, b"clap", 96, 1, 64, 1, -8, 1, -8, 1)
    data = bytearray(data[:at] + aperture + data[end:])
    for box in (b"moov", b"trak", b"mdia", b"minf", b"stbl", b"stsd", b"avc1"):
        place = data.rindex(box, 0, at) - 4
        data[place : place + 4] = (int.from_bytes(data[place : place + 4]) + 40 - (end - at)).to_bytes(4)
    (tmp_path / "a.mov").write_bytes(data)
    path = tmp_path / f"b.{suffix}"
    ffmpeg("-display_rotation", degrees, "-i", tmp_path / "a.mov", "-c", "copy", path)
    expected = np.rot90(chart(), degrees // 90)
    aspect = expected.shape[1] / expected.shape[0]
    for clip in (open_clip(Asset.at(path)), fitted(path, aspect), fitted(path, aspect, fit="contain")):
        assert np.abs(first_frame(clip)[..., :3] - expected.astype(int)).mean() < 4


@pytest.mark.parametrize("suffix", ["mp4", "mkv"])
def test_the_containers_display_size_outranks_the_streams(counting, tmp_path, suffix):
    ffmpeg("-i", counting, "-c", "copy", "-aspect", 3, tmp_path / f"a.{suffix}")
    assert fitted(tmp_path / f"a.{suffix}", 3).crop == (0, 0, 96, 64)


def test_the_default_video_track_is_shown(counting, tmp_path):
    tracks = "-map 0 -map 1 -disposition:v:0 0 -disposition:v:1 default"
    ffmpeg(*["-f", "lavfi", "-i", "color=d=1"], "-i", counting, *tracks.split(), *H264.split(), tmp_path / "a.mkv")
    assert shown(open_clip(Asset.at(tmp_path / "a.mkv")), [1]) == [25]


@pytest.mark.parametrize("name", ["a.mp4", "a.png"])
@pytest.mark.parametrize(("aspect", "size", "box"), [(1, (96, 96), np.s_[16:80]), (2, (128, 64), np.s_[:, 16:112])])
def test_contained_footage_is_whole_and_over_black(tmp_path, name, aspect, size, box):
    path = encode(tmp_path / name, [chart()], H264 if name == "a.mp4" else "")
    clip = fitted(path, aspect, fit="contain")
    pixels = first_frame(clip).copy()
    assert clip.size == size and clip.crop and repr(clip) != repr(fitted(path, aspect))
    assert np.abs(pixels[box][..., :3] - chart().astype(int)).mean() < 4
    pixels[box] = 0, 0, 0, 255
    assert (pixels == (0, 0, 0, 255)).all()


def test_a_clip_was_looping_before_its_time_zero(counting):
    assert shown(fitted(counting, **{"in": 0.4, "out": 0.8}), ["-0.01", "-0.4", "-0.41"]) == [19, 10, 19]
