"""Upright MP4s, held to what social sites ask."""

import re
import wave
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.making import ffmpeg
from render.card import CardProject, Cards, described, render, sound, stamps

from codescan_render.core.inputs import Asset
from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.encode.codecs import MP4, UPLOAD_MP4
from codescan_render.encode.join import Chapter, join_video
from codescan_render.encode.segments import open_segment, segment_writer
from codescan_render.encode.sound import open_soundtrack
from codescan_render.render import bit_rate
from codescan_render.render.cache.keys import segments_of
from codescan_render.render.cache.store import SegmentCache
from codescan_render.render.options import Options, output_spec


def spec_for(size, fps=30, **options):
    project = CardProject(fps)
    project.size = Size(*size)
    return output_spec(project, ".mp4", Options(**options))


def deliver(spec, frames, picture, soundtrack=None):
    paths = []
    for numbers in segments_of(range(frames), spec.encoding.fps):
        paths.append(Path(f"{numbers.start}.segment"))
        with segment_writer(paths[-1], spec.encoding, Stopwatch()) as write:
            for number in numbers:
                write(picture(number))
    chapters = [Chapter("one", range(frames))]
    join_video(paths, Path("a.mp4"), spec.container, spec.encoding, range(frames), chapters, soundtrack)
    return "a.mp4"


def packet_bits(out):
    lines = ffmpeg("-i", out, "-map", "0:v", "-c", "copy", "-f", "framecrc", "-").decode().splitlines()
    return [8 * int(line.split(",")[4]) for line in lines if not line.startswith("#")]


@pytest.fixture
def noisy(in_process, monkeypatch):
    """Returns a way to make a film of four seconds of noise, which spends every bit that it is allowed."""

    def draw(self, exposure, into, **_):
        into[:] = np.random.default_rng(exposure[0].number).integers(0, 256, into.shape, np.uint8)

    def film(size, fps=30):
        project = CardProject(fps)
        project.size = Size(*size)
        return project

    monkeypatch.setattr(Cards, "draw", draw)
    return film


@pytest.mark.parametrize(
    ("size", "options", "container", "capped"),
    [
        ((1080, 1920), {}, UPLOAD_MP4, True),
        ((1080, 1080), {}, UPLOAD_MP4, True),
        ((1080, 1920), {"crf": 12}, UPLOAD_MP4, False),
        ((1920, 1080), {}, MP4, False),
        ((2160, 3840), {}, MP4, False),
    ],
)
def test_which_files_are_made_for_upload(size, options, container, capped):
    spec = spec_for(size, **options)
    assert (spec.container, "maxrate" in spec.encoding.codec.options) == (container, capped)


@pytest.mark.parametrize("fps", ["30", "29.97"])
def test_an_upright_file_is_plain_and_its_sound_is_in_sync(fps):
    noise = np.random.default_rng(1).normal(0, 3000, (3 * 48000, 2)).astype("<i2")
    with wave.open("track.wav", "wb") as file:
        file.setparams((2, 2, 48000, 0, "NONE", ""))
        file.writeframes(noise.tobytes())
    track, spec = open_soundtrack(Asset.at(Path("track.wav")), Fraction(0), Fraction(0)), spec_for((64, 96), fps)
    out = deliver(spec, 60, lambda number: np.full((96, 64, 4), number, np.uint8), track)

    data, about = Path(out).read_bytes(), described(out)
    header = data[: data.index(b"mdat")]
    assert b"moov" in header and b"edts" not in header and header.count(b"trak") == 2
    assert 120 <= int(re.search(r"aac \(LC\).* 48000 Hz, stereo.* ([0-9]+) kb/s", about)[1]) <= 132
    assert "start: 0.000000" in about and stamps(out) == [k / spec.encoding.fps for k in range(60)]
    heard = sound(out)
    assert len(heard) == 60 / spec.encoding.fps * 48000
    for place in 4000, 88000:
        match = np.correlate(heard[place - 3000 : place + 7000], noise[place : place + 4000, 0].astype(float))
        assert match.argmax() == 3000


def test_no_second_passes_the_cap_and_each_segment_is_a_closed_group():
    noise = np.random.default_rng(1)

    def picture(number):
        # Stillness first fills the encoder's buffer, which lets the second that follows spend the most.
        return noise.integers(0, 256 if number >= 10 else 1, (960, 540, 4), np.uint8)

    def peak(out):
        return np.convolve(packet_bits(out), np.ones(30)).max()

    assert peak(deliver(spec_for((540, 960), crf=19), 45, picture)) > 25e6
    assert 16e6 < peak(deliver(spec_for((540, 960)), 45, picture)) <= 25e6
    stream = ffmpeg("-i", "a.mp4", "-c", "copy", "-f", "h264", "-")
    slices = [unit[0] & 31 for unit in stream.split(b"\0\0\1")[1:] if unit[0] & 31 in (1, 5)]
    # A slice of type 5 is an IDR picture, across which no other may refer.
    assert slices == ([5] + [1] * 14) * 3


def test_no_second_of_quick_cuts_passes_the_cap(noisy, monkeypatch):
    monkeypatch.setattr(CardProject, "cut_starts", [0, *range(15, 48, 3), 120])
    render("a.mp4", range(48), noisy((400, 720)))
    assert 16e6 < np.convolve(packet_bits("a.mp4"), np.ones(30)).max() <= 25e6
    headers = set()
    for path in SegmentCache.of_user().segments.iterdir():
        with open_segment(path) as segment:
            headers.add(segment.streams.video[0].codec_context.extradata)
    assert len(headers) == 1


@pytest.mark.parametrize(("fps", "cuts"), [(25, [0]), (60, [0]), (30, [0, *range(31, 60, 2), 120])])
def test_a_film_of_the_greatest_length_fits_and_its_ranges_share_its_segments(noisy, monkeypatch, fps, cuts):
    # The limits are scaled down together, so the rate is that of a real film of 15 minutes.
    monkeypatch.setattr(bit_rate, "MOST_BYTES", most := bit_rate.MOST_BYTES * 4 // bit_rate.LONGEST)
    monkeypatch.setattr(bit_rate, "LONGEST", 4)
    monkeypatch.setattr(CardProject, "cut_starts", cuts)
    ffmpeg("-f", "lavfi", "-i", "anoisesrc=d=4:seed=1", "track.wav")
    film = noisy((144, 256), fps)
    assert most / 2 < render("a.mp4", range(4 * fps), film, audio="track.wav").file.stat().st_size <= most
    assert render("b.mp4", segments_of(range(4 * fps), film.fps, cuts)[1], film).drawn == 0


@pytest.mark.parametrize("fps", [Fraction(24000, 1001), Fraction(25), Fraction(30), Fraction(60)])
def test_at_any_length_the_most_that_the_encoder_may_spend_fits(fps):
    codecs = {seconds: bit_rate.capped_h264(round(seconds * fps), fps, [0]) for seconds in range(3, 1000)}
    for seconds, codec in codecs.items():
        frames = round(min(seconds, 900) * fps)
        starts = len(segments_of(range(frames), fps)) * int(codec.options["rc_init_occupancy"])
        assert starts + frames / fps * (int(codec.options["maxrate"]) + 150_000) <= 8 * 300e6
    assert all(codecs[seconds] == codecs[3] for seconds in range(3, 108))
    assert len({codec.options["maxrate"] for codec in codecs.values()}) <= 15
