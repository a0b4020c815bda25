"""Trims, fades and loops an audio file to fit the picture, and encodes it. Samples are (n, 2) int32 at 48 kHz."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import av
import numpy as np
from av.container import OutputContainer
from numpy.typing import NDArray

from codescan_render.assets.sound import SAMPLE_RATE, Samples, decode_sound
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.encode.codecs import Container
from codescan_render.encode.gapless import AAC_FRAME

DECLICK = 240
"""The length, in samples, of the fade that avoids a click where the sound starts or stops in mid-track."""
SPLICE = 96
"""The number of samples in the shortest crossfade, which smooths a step without being heard as a fade."""
ROLL = 4 * AAC_FRAME
"""The pre-roll: the number of samples of a loop's end that the AAC encoder is given before its start."""


class Loop(NamedTuple):
    """The crossfade at the seam of a looping film, where its last sample is followed by its first."""

    period: int
    """The film's length, in samples."""
    crossfade: int
    """The number of samples at the film's end that blend into those which precede its start."""
    whole_track: bool = False
    """Whether the track was made to loop at this length, so that what precedes its start is its own end."""
    shortfall: int = 0
    """The number of samples that such a track lacks. The blend is complete before it runs out."""
    overrun: int = 0
    """The number of samples by which the blend runs on past the seam, where too few precede the film's start."""


class Soundtrack(NamedTuple):
    """An audio file, and the part of it that a film plays."""

    asset: Asset
    first: int
    """The sample that the film starts on."""
    length: int
    """The number of samples in the file."""
    fade: int
    """The length of the fade out, in samples."""
    loop: Loop | None = None

    def looping(self, period: Fraction, crossfade: Fraction) -> "Soundtrack":
        """Returns the soundtrack of a film that lasts `period` seconds, and dissolves over its last `crossfade`."""
        samples = round(period * SAMPLE_RATE)
        # A track of the film's own length was made to loop, and a crossfade into silence would spoil it.
        if not self.first and abs(self.length - samples) <= SPLICE:
            shortfall = max(samples - self.length, 0)
            return self._replace(length=samples, loop=Loop(samples, SPLICE + shortfall, True, shortfall))
        blended = min(max(round(crossfade * SAMPLE_RATE), SPLICE), samples)
        before = min(max(self.first, 1), blended)
        overrun = min(blended - before, self.length - self.first - samples)
        if overrun < 0 or before + overrun < SPLICE:
            # The track ends within the film, so there is silence at the seam in any case.
            before, overrun = blended, 0
        return self._replace(loop=Loop(samples, before, overrun=overrun))

    def loops_over(self, start: int, count: int) -> bool:
        """Whether these samples are the whole of a loop, so that the last is followed by the first."""
        return self.loop is not None and (start, count) == (0, self.loop.period)


def open_soundtrack(asset: Asset, start: Fraction, fade: Fraction) -> Soundtrack:
    """Checks a soundtrack whose film starts `start` seconds in, and fades out over `fade` seconds."""
    path, count = asset.path, _sample_count(asset)
    if not count:
        raise BadInput(f"{path}: there is no sound in this file.")
    if start * SAMPLE_RATE >= count:
        length = count / SAMPLE_RATE
        raise BadInput(f"{path}: it cannot start {float(start):g} s in, as it is only {length:.2f} s long.")
    return Soundtrack(asset, round(start * SAMPLE_RATE), count, round(fade * SAMPLE_RATE))


@lru_cache(maxsize=1024)
def _sample_count(asset: Asset) -> int:
    """Decodes all of the file, so that a damaged one is refused now and not after the render."""
    return sum(len(samples) for samples in decode_sound(asset))


def _blocks(asset: Asset, first: int, count: int) -> Iterator[Samples]:
    """Yields exactly `count` samples from `first`, with silence where the file has ended."""
    at = -first
    for samples in decode_sound(asset):
        if at >= count:
            return
        if len(kept := samples[max(-at, 0) : count - at]):
            yield kept
        at += len(samples)
    for place in range(max(at, 0), count, SAMPLE_RATE):
        yield np.zeros((min(SAMPLE_RATE, count - place), 2), np.int32)


def _excerpt(asset: Asset, first: int, count: int) -> NDArray[np.float64]:
    return np.concatenate(list(_blocks(asset, first, count))).astype(np.float64)


def _matched_end(asset: Asset, count: int) -> NDArray[np.float64]:
    """Returns a file's last `count` samples, with the least DC offset that joins them smoothly to its first."""
    end, start = _excerpt(asset, _sample_count(asset) - count, count), _excerpt(asset, 0, count)
    step, usual = start[0] - end[-1], np.abs(np.diff([end, start], axis=1)).max(axis=(0, 1))
    return np.asarray(end + step - step.clip(-usual, usual))


def _lead_in(track: Soundtrack, count: int) -> NDArray[np.float64]:
    """Returns the `count` samples that precede the film's first. Before the file's own start, they are silent."""
    known = min(count, track.first)
    samples = _excerpt(track.asset, track.first - known, known + SPLICE + 1)
    # A file may open in mid-wave. Reflecting its opening through its first sample gives a fade in with no click.
    mirrored = (2 * samples[0] - samples[SPLICE:0:-1]) * np.hanning(2 * SPLICE + 1)[:SPLICE, None]
    return np.concatenate([np.zeros((count, 2)), mirrored, samples[:known]])[-count:]


def film_samples(track: Soundtrack, start: int, count: int) -> Iterator[Samples]:
    """Yields `count` samples of the film's sound from `start`. They fade out where the picture or the track ends."""
    first, loop = track.first + start, track.loop
    heard = min(count, max(track.length - first, 0))
    fade = max(min(track.fade, heard // 2), 1)
    lead_in = None
    if loop:
        lead_in = _matched_end(track.asset, loop.crossfade) if loop.whole_track else _lead_in(track, loop.crossfade)
    following = _excerpt(track.asset, track.first + loop.period, loop.overrun) if loop and loop.overrun else None
    at = 0
    for block in _blocks(track.asset, first, count):
        places = at + np.arange(len(block))
        at += len(block)
        samples, fading = block.astype(np.float64), _ramp(heard - places, fade)
        if heard < count:
            samples *= fading
        if loop and lead_in is not None:
            into = start + places - (loop.period - loop.crossfade)
            # The blend is linear, as the picture's is, so two loud passages cannot add up past full scale.
            blend = loop.crossfade + loop.overrun - loop.shortfall
            samples += (lead_in[into.clip(0, loop.crossfade - 1)] - samples) * _ramp(into + 1, blend)
            if following is not None:
                leaving = 1 - _ramp(into + loop.period + 1, blend)
                samples += (following[(start + places).clip(0, loop.overrun - 1)] - samples) * leaving
        if not track.loops_over(start, count):
            samples *= fading if heard == count else _ramp(count - places, DECLICK)
            samples *= _ramp(places, DECLICK) if first or following is not None else 1
        yield samples.clip(-(2**31), 2**31 - 1).astype(np.int32)


def _ramp(places: NDArray[np.int_], length: int) -> NDArray[np.float64]:
    """Returns a column of gains, which rise from 0 at place 0 to 1 at place `length`."""
    return (places / length).clip(0, 1)[:, None]


def _with_preroll(track: Soundtrack, count: int) -> Iterator[Samples]:
    """Yields a whole loop of `count` samples, with `ROLL` samples of its end before it and of its start after it."""
    head = tail = np.zeros((0, 2), np.int32)
    for block in film_samples(track, 0, count):
        head, tail = np.concatenate([head, block[: ROLL - len(head)]]), np.concatenate([tail, block])[-ROLL:]
    yield np.pad(tail, ((ROLL - len(tail), 0), (0, 0)))
    yield from film_samples(track, 0, count)
    # Some decoders play the padding that fills the last AAC frame. It is the loop's start, played forwards and then
    # back again, so it keeps the level and has no step at either end.
    padding = np.arange(-count % AAC_FRAME)
    yield np.concatenate([head.take(np.minimum(padding, len(padding) - padding), axis=0, mode="clip"), head])


class SoundWriter:
    """Adds a stream to `output`, and fills it in step with the picture so that the muxer has little to hold."""

    def __init__(
        self,
        output: OutputContainer,
        container: Container,
        track: Soundtrack,
        spans: Sequence[tuple[Fraction, Fraction]],
    ) -> None:
        """`spans` are the start and the length of each unbroken part of the picture, in seconds of the film."""
        assert container.sound
        stream = output.add_stream(container.sound, SAMPLE_RATE, layout="stereo", bit_rate=container.sound_bit_rate)
        assert isinstance(stream, av.AudioStream)
        if container.sound == "flac":
            stream.format = "s32"
        self._output, self._stream, self._aac = output, stream, container.sound == "aac"
        parts = [(round(start * SAMPLE_RATE), round(length * SAMPLE_RATE)) for start, length in spans]
        self.length = sum(count for _, count in parts)
        """The number of samples that are to be heard."""
        self._blocks: Iterator[Samples] = chain(*(film_samples(track, *part) for part in parts))
        self._written = 0
        if self._aac and track.loops_over(*parts[0]):
            self._blocks, self._written = _with_preroll(track, self.length), -ROLL

    def write_until(self, time: Fraction | float) -> None:
        while self._written < time * SAMPLE_RATE and (samples := next(self._blocks, None)) is not None:
            frame = av.AudioFrame.from_ndarray(samples.reshape(1, -1), "s32", "stereo")
            frame.sample_rate, frame.time_base, frame.pts = SAMPLE_RATE, Fraction(1, SAMPLE_RATE), self._written
            self._encode(frame)
            self._written += len(samples)

    def finish(self) -> None:
        self.write_until(math.inf)
        self._encode(None)

    def _encode(self, frame: av.AudioFrame | None) -> None:
        for packet in self._stream.encode(frame):
            if self._aac:
                assert packet.pts is not None
                # One packet before the start primes the decoder, since each frame overlaps the one before it.
                if not -AAC_FRAME <= packet.pts < self.length:
                    continue
                packet.duration = min(AAC_FRAME, self.length - packet.pts)
            self._output.mux(packet)
