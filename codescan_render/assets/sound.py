"""Decodes the sound of any file to 48 kHz stereo, as a player would play it."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, groupby, pairwise

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from codescan_render.assets.containers import default_stream, demux, format_name, open_container
from codescan_render.assets.filter_graph import FilterChain, buffer_options
from codescan_render.assets.truncation import is_truncated
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_SECONDS

SAMPLE_RATE = 48000

Samples = NDArray[np.int32]
"""An array of shape (count, 2): left and right, at `SAMPLE_RATE`."""

_LONGEST_GAP = dict.fromkeys(("mov", "matroska", "flv", "asf", "nut", "avi"), MAX_SECONDS) | {"mpegts": 10, "mpeg": 10}
"""For each container that has timestamps, the longest gap in seconds. A longer one is a join of two recordings."""
_JITTER = 0.03
"""A timestamp may be this many seconds out without any sound being missing."""
_LONGEST_OVERLAP = 0.5
"""A timestamp that goes back by more seconds than this is also a join."""


def decode_sound(asset: Asset) -> Iterator[Samples]:
    """Yields the default track from the start of the file. Refuses a file that is cut short."""
    try:
        with open_container(asset) as container:
            stream = default_stream(s for s in container.streams.audio if not s.codec_context or s.sample_rate)
            if stream is None:
                return
            if not stream.codec_context:
                raise BadInput(f"{asset.path}: its sound codec cannot be read. Export it as WAV, FLAC, MP3 or AAC.")
            if is_truncated(asset, container, stream):
                raise BadInput(f"{asset.path}: the sound is cut short. Copy or export it again.")
            for _, run in groupby(_on_time(_decoded(container, stream), container), buffer_options):
                yield from _to_stereo(run)
    except av.PatchWelcomeError:
        raise BadInput(f"{asset.path}: FFmpeg cannot read sound that is stored this way. Export it as WAV.") from None
    except (av.FFmpegError, OSError, ValueError):
        raise BadInput(f"{asset.path}: not sound, or cut short. Use WAV, FLAC, MP3, M4A, Ogg or a clip.") from None


def _decoded(container: InputContainer, stream: av.AudioStream) -> Iterator[av.AudioFrame]:
    """Yields every frame that decodes. Tags and junk lie between or after the frames of many good files."""
    padded = format_name(container) == "mov" and stream.codec_context.name == "aac"
    for packet, following in pairwise(chain(demux(container, stream), [None])):
        assert packet is not None
        with suppress(av.FFmpegError):
            for frame in stream.decode(packet):
                # An MP4 leaves the padding of the last AAC frame out of its packet's duration. FFmpeg 8 decodes it all.
                if padded and packet.duration and not (following and following.size):
                    frame = _shortened(frame, round(packet.duration * packet.time_base * frame.sample_rate))
                yield frame


def _shortened(frame: av.AudioFrame, count: int) -> av.AudioFrame:
    fifo, pts, frame.pts = av.AudioFifo(), frame.pts, None
    fifo.write(frame)
    shortened = fifo.read(count, partial=True)
    assert shortened is not None
    shortened.pts = pts
    return shortened


def _on_time(frames: Iterator[av.AudioFrame], container: InputContainer) -> Iterator[av.AudioFrame]:
    """Keeps each frame at its timestamp, by filling gaps with silence and leaving out frames that overlap."""
    longest_gap = _LONGEST_GAP.get(format_name(container))
    clock = max(container.start_time or 0, 0) / av.time_base
    for frame in frames:
        gap = frame.time - clock if longest_gap and frame.time is not None else 0.0
        if not -_LONGEST_OVERLAP < gap <= (longest_gap or 0):
            clock += gap
        elif gap > _JITTER:
            yield from _silence(frame, round(gap * frame.sample_rate))
            clock += gap
        elif gap < -_JITTER - frame.samples / frame.sample_rate:
            continue
        clock += frame.samples / frame.sample_rate
        yield frame


def _silence(like: av.AudioFrame, count: int) -> Iterator[av.AudioFrame]:
    for start in range(0, count, like.sample_rate):
        frame = av.AudioFrame(like.format.name, like.layout, min(like.sample_rate, count - start))
        frame.sample_rate = like.sample_rate
        for plane in frame.planes:
            plane.update((b"\x80" if like.format.name.startswith("u8") else b"\0") * plane.buffer_size)
        yield frame


def _to_stereo(frames: Iterator[av.AudioFrame]) -> Iterator[Samples]:
    """Converts frames of one layout and rate. Mono and the front pair of surround keep their level."""
    first = next(frames)
    match first.layout.nb_channels:
        case 1:
            mix = ["pan=stereo|c0=c0|c1=c0"]
        case 2:
            mix = []
        case _:  # The sum of several loud channels would clip.
            mix = ["aformat=sample_fmts=dbl:channel_layouts=stereo", "alimiter=level=false:latency=true"]
    convert = FilterChain(first, [*mix, f"aformat=sample_fmts=s32:channel_layouts=stereo:sample_rates={SAMPLE_RATE}"])
    for frame in chain([first], frames, [None]):
        for converted in convert(frame):
            yield converted.to_ndarray().astype(np.int32, copy=False).reshape(-1, 2)
