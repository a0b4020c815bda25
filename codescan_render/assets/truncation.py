"""Tells whether a video or sound file is cut short, where FFmpeg would play what is there and raise no error.

A file is cut short if it lacks media that its header promises. A lost index, a lost end marker or bytes after the end
do no harm, and a recording that was written to a pipe promises nothing.
"""

import re
from typing import BinaryIO

import av
from av.container import InputContainer

from codescan_render.assets.chunks import RIFF, ChunkFormat, chunks
from codescan_render.assets.containers import demux, format_name, open_container
from codescan_render.core.inputs import Asset

_MEDIA_CHUNKS = {
    "wav": (RIFF, 12, b"data"),
    "w64": (ChunkFormat("<4s12xQ", alignment=8, counts_header=True), 40, b"data"),
    "aiff": (ChunkFormat(">4sI", alignment=2), 12, b"SSND"),
    "caf": (ChunkFormat(">4sq"), 8, b"data"),
    "asf": (ChunkFormat("<4s12xQ", counts_header=True), 0, b"\x36\x26\xb2\x75"),
}
"""For each container: its chunk format, the offset of its first chunk, and the name of the chunk with its media.

FFmpeg may fit the duration of these, and of AVI and Ogg, to the bytes that are there, so the header is read here.
"""
_STATE_A_DURATION = ("flac", "wv", "ape", "tta", "au", "flv", "mxf", "rm")
"""For these containers, FFmpeg reports the duration that the header gives."""
_SLACK_SECONDS = 0.1
"""The media may end this long before a stated duration, which may count an encoder's delay or be rounded."""
_SLACK_BYTES = 64
"""Some programs count a header into the size of the media."""


def is_truncated(asset: Asset, container: InputContainer, stream: av.stream.Stream) -> bool:
    """Whether a file lacks media that its header promises. In an MP4, only the samples of `stream` count."""
    size, container_format, entries = asset.stamp.size, format_name(container), stream.index_entries
    with asset.open() as file:
        if container_format in _MEDIA_CHUNKS:
            return _media_end(file, container_format) > size + _SLACK_BYTES
        match container_format:
            case "mov":
                return len(entries) > 0 and entries[-1].pos + entries[-1].size > size
            case "avi":
                return _avi_end(file) > size
            case "ogg":
                return _ends_within_a_page(file, size)
            case "matroska":
                stated = _segment_end(file) > size
            case "mp3":
                stated = _mp3_end(file) > size
            case _:
                stated = container_format in _STATE_A_DURATION
    return stated and _seconds_missing(asset) > _SLACK_SECONDS


def _seconds_missing(asset: Asset) -> float:
    """Returns the time from the end of the last packet of any track to the end that the container states."""
    with open_container(asset) as container:
        packets = (packet for packet in demux(container) if packet.size and not packet.is_corrupt)
        ends = (((each.pts or each.dts or 0) + (each.duration or 0)) * each.time_base for each in packets)
        return (container.duration or 0) / av.time_base - float(max(ends, default=0))


def _media_end(file: BinaryIO, container_format: str) -> int:
    """Returns the offset at which the media is said to end, or 0 if that is unknown."""
    head = file.read(36)
    format, first, name = _MEDIA_CHUNKS[container_format]
    media = next((chunk for chunk in chunks(file, format, first) if chunk.name == name), None)
    if media is None or head.startswith(b"RIFX"):  # RIFX is a big-endian WAV.
        return 0
    size = int.from_bytes(head[28:36], "little") if head[12:16] == b"ds64" else media.end - media.start
    return 0 if _is_placeholder(size) else media.start + size


def _is_placeholder(size: int) -> bool:
    """Whether a size is near the largest that its field holds, which programs write when they cannot seek back."""
    return any(abs(size - limit) <= 1 << 24 for limit in (1 << 31, 1 << 32)) or size > 1 << 62


def _avi_end(file: BinaryIO) -> int:
    """Returns the offset at which the frames are said to end. A large AVI is several RIFF files in a row."""
    parts = [part for part in chunks(file, RIFF, 0) if part.name == b"RIFF"]
    for chunk in chunks(file, RIFF, parts[-1].start + 4) if parts else ():
        if chunk.name == b"LIST" and file.read(4) == b"movi":
            return 0 if _is_placeholder(chunk.end - chunk.start) else chunk.end
    return 0


def _segment_end(file: BinaryIO) -> int:
    """Returns the offset at which a Matroska file is said to end, or 0 for a recording of unknown size."""
    head = file.read(256)
    at = head.find(b"\x18\x53\x80\x67", 0, -12) + 4
    # The count of leading zeros gives an EBML number's width, and all ones means that it is unknown.
    width = 9 - head[at].bit_length()
    unknown = (1 << 7 * width) - 1
    size = int.from_bytes(head[at : at + width]) & unknown
    return 0 if size == unknown else at + width + size


def _mp3_end(file: BinaryIO) -> int:
    """Returns the offset at which a Xing or VBRI header says that an MP3 ends, or 0 if it has none."""
    while (tag := file.read(10)).startswith(b"ID3"):
        file.seek(sum(byte << 7 * place for place, byte in enumerate(tag[:5:-1])), 1)
    start = file.tell() - len(tag)
    # The size follows Xing's flags and count of frames, or VBRI's version, delay and quality.
    found = re.search(rb"(?:(?:Xing|Info)\0\0\0[\x03\x07\x0b\x0f].{4}|VBRI.{6})(.{4})", file.read(4096), re.DOTALL)
    return start + int.from_bytes(found[1]) if found else 0


def _ends_within_a_page(file: BinaryIO, size: int) -> bool:
    """Whether the last page of an Ogg lacks part of its header, its table of segment sizes or its segments."""
    file.seek(max(0, size - (1 << 16)))  # No Ogg page is longer.
    _, found, page = file.read().rpartition(b"OggS\0")
    return bool(found) and (len(page) < 22 or len(page) < 22 + page[21] + sum(page[22 : 22 + page[21]]))
