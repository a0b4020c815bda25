"""Reads the chunk headers of RIFF files (WAV, AVI, WebP), and of the formats that are framed like them."""

import struct
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple


class ChunkFormat(NamedTuple):
    """How one family of formats frames its chunks."""

    header: str
    """The `struct` format of a chunk's name and size."""
    alignment: int = 1
    """A chunk starts on a multiple of this many bytes."""
    counts_header: bool = False
    """Whether a chunk's size includes its header."""


RIFF = ChunkFormat("<4sI", alignment=2)


class Chunk(NamedTuple):
    name: bytes
    start: int
    """The offset of the chunk's data in the file."""
    end: int
    """The offset at which the chunk says that its data ends, which may be past the end of the file."""


def chunks(file: BinaryIO, format: ChunkFormat, at: int) -> Iterator[Chunk]:
    """Yields the chunks from the offset `at` on, each with the file positioned at its data."""
    width, length = struct.calcsize(format.header), file.seek(0, 2)
    while at + width <= length:
        file.seek(at)
        name, size = struct.unpack(format.header, file.read(width))
        end = at + size + (0 if format.counts_header else width)
        if end < at + width or not any(name):
            return
        yield Chunk(name, at + width, end)
        at = end + -end % format.alignment
