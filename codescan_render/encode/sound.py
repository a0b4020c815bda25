"""The soundtrack: any audio file, cut to the picture."""

import itertools
import os
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from codescan_render.errors import BadInput

RATE = 48000
BIT_RATES = {"aac": 256_000, "libopus": 192_000}
DECLICK = 240
"""Samples over which sound that starts in mid-track comes in."""

_OPTIONS = {
    # Only containers that hold their own sound: a playlist could name any other file, or an address.
    "format_whitelist": "wav,w64,aiff,caf,flac,mp3,aac,ac3,eac3,ogg,mov,matroska,avi,mpegts,mxf,asf",
    "protocol_whitelist": "none",
}

Samples = NDArray[np.int32]
"""(count, 2): left and right, at RATE."""


class Soundtrack(NamedTuple):
    path: Path
    first: int
    """The sample that the film starts on."""
    length: int
    fade: int
    """Both are in samples."""


def open_soundtrack(path: Path, start: Fraction, fade: Fraction) -> Soundtrack:
    """Decodes all of it, so that a damaged file is refused now and not after the render."""
    count = sum(len(samples) for samples in _decode(path))
    if not count:
        raise BadInput(f"{path}: there is no sound in this file.")
    if start * RATE >= count:
        raise BadInput(f"{path}: it cannot start {float(start):g} s in, as it is only {count / RATE:.2f} s long.")
    return Soundtrack(path, round(start * RATE), count, round(fade * RATE))


def _decode(path: Path) -> Iterator[Samples]:
    # To whole numbers, because FFmpeg then mixes surround down without clipping.
    resampler = av.AudioResampler("s32", "stereo", RATE)
    try:
        # FFmpeg finds protocols and patterns in a name, so it gets a file that has none.
        with (
            os.fdopen(os.open(path, os.O_RDONLY), "rb") as file,
            av.open(file, "r", container_options=_OPTIONS, metadata_errors="ignore") as source,
        ):
            frames = source.decode(source.streams.audio[0]) if source.streams.audio else ()
            for frame in itertools.chain(frames, [None]):
                for resampled in resampler.resample(frame):
                    yield resampled.to_ndarray().astype(np.int32, copy=False).reshape(-1, 2)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BadInput(f"{path}: {error.strerror}.") from None
    except (av.FFmpegError, OSError, ValueError):
        raise BadInput(f"{path}: not sound that can be read to its end. Use WAV, FLAC, MP3, M4A or Ogg.") from None


def _cut(track: Soundtrack, first: int, count: int) -> Iterator[Samples]:
    """Exactly `count` samples from `first`. They fade out where the picture or the track ends, and then are silent."""
    heard = min(count, max(track.length - first, 0))
    fade = max(min(track.fade, heard // 2), 1)
    at = -first
    for samples in _decode(track.path):
        if at >= heard:
            break
        kept = samples[max(-at, 0) : heard - at]
        if len(kept):
            places = max(at, 0) + np.arange(len(kept))
            gain = np.minimum((heard - places) / fade, places / DECLICK if first else 1).clip(0, 1)
            yield (kept * gain[:, None]).astype(np.int32)
        at += len(samples)
    for place in range(heard, count, RATE):
        yield np.zeros((min(RATE, count - place), 2), np.int32)


class SoundWriter:
    """Adds a stream to `output`, and fills it in step with the picture so that the muxer has little to hold."""

    def __init__(
        self, output: OutputContainer, encoder: str, track: Soundtrack, start: Fraction, length: Fraction
    ) -> None:
        """`start` and `length` are the picture's, in seconds of the film."""
        stream = output.add_stream(encoder, rate=RATE, layout="stereo", bit_rate=BIT_RATES.get(encoder, 0))
        assert isinstance(stream, av.AudioStream)
        if encoder == "flac":
            stream.format = "s32"
        self._output, self._stream, self._written = output, stream, 0
        self._blocks = _cut(track, track.first + round(start * RATE), round(length * RATE))

    def write_until(self, time: Fraction) -> None:
        while self._written < time * RATE and (samples := next(self._blocks, None)) is not None:
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s32", "stereo")
            frame.sample_rate, frame.time_base, frame.pts = RATE, Fraction(1, RATE), self._written
            self._output.mux(self._stream.encode(frame))
            self._written += len(samples)

    def finish(self) -> None:
        self._output.mux(self._stream.encode(None))
