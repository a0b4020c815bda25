"""Opens a user's video or sound file with FFmpeg, and reads its packets and its streams' properties."""

import os
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeAlias, TypeVar

import av
import av.logging
from av.container import InputContainer
from av.stream import Disposition, Stream

from codescan_render.core.inputs import Asset

_MIXED = "mov,matroska,avi,mpegts,mpeg,mxf,ogg,flv,asf,nut,dv,rm,wtv"
_VIDEO = "gif,apng,ivf,yuv4mpegpipe,h264,hevc,m4v,mpegvideo,obu"
_SOUND = "wav,w64,aiff,caf,au,flac,wv,ape,tta,mp3,aac,loas,ac3,eac3,dts,truehd,amr"
_OPTIONS = {
    # These containers hold their own media. A playlist could name any other file, or an address.
    "format_whitelist": f"{_MIXED},{_VIDEO},{_SOUND}",
    "protocol_whitelist": "none",
    "default_fps": "10",  # A browser shows an animated PNG at this rate if it gives no delays.
}
_MOST_FAILURES = 64
"""A demuxer that fails this many times in a row has nothing more to give."""
_LOGGING = threading.Lock()

Packet: TypeAlias = "av.Packet[Any]"
S = TypeVar("S", bound=Stream)


@contextmanager
def open_container(asset: Asset) -> Iterator[InputContainer]:
    """Opens a file by its contents. Raises `av.FFmpegError` or `OSError` if FFmpeg cannot."""
    # FFmpeg would take a name such as "pipe:0" or "%d.png" for a protocol or a pattern, so it is given no name.
    with (
        asset.open() as named,
        os.fdopen(os.dup(named.fileno()), "rb") as file,
        av.open(file, "r", container_options=_OPTIONS, metadata_errors="ignore") as container,
    ):
        yield container


def demux(container: InputContainer, *streams: Stream) -> Iterator[Packet]:
    """Yields the packets of those streams, or of all. It reads on past junk, which may lie between or after them."""
    failures = 0
    while failures < _MOST_FAILURES:
        with suppress(av.InvalidDataError):
            for packet in container.demux(*streams):
                failures = 0
                yield packet
            return
        failures += 1


def format_name(container: InputContainer) -> str:
    """Returns FFmpeg's first name for the container's format. MP4 is "mov", and WebM is "matroska"."""
    return container.format.name.partition(",")[0]


def default_stream(streams: Iterable[S]) -> S | None:
    """Returns the track that a player starts on: of those it can decode, the first marked default, else the first."""
    return min(streams, key=lambda s: (not s.codec_context, not s.disposition & Disposition.default), default=None)


def description(container: InputContainer, stream: Stream) -> str:
    """Returns what FFmpeg logs about a stream, which is the only place where PyAV shows its side data."""
    with _LOGGING:
        level = av.logging.get_level()
        av.logging.set_level(av.logging.INFO)
        try:
            description: str = container.dumps_format()  # type: ignore[attr-defined]
        finally:
            av.logging.set_level(level)
    return description.partition(f"  Stream #0:{stream.index}")[2].partition("  Stream #0:")[0]
