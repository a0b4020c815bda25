"""Frames of large footage, kept on disk at the small size to which they were fitted, so that each is decoded once.

A file is a checksum and then the pixels. Any process may be writing or removing one, so a bad file is only a miss.
"""

import hashlib
import math
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from codescan_render.core.units import Pixels, Size

LEAST_SHRINKING = 16
"""A frame is worth its room on disk if it was stored with this many times the pixels that it is fitted to."""
CHECKSUM_BYTES = 4


class Shelf(NamedTuple):
    """A place for fitted frames."""

    folder: Path
    code: str
    """The digest of the code that fits them."""


_shelves: list[Shelf | None] = [None]


@contextmanager
def keeping_on(shelf: Shelf | None) -> Iterator[None]:
    """Has every reader in this process keep its frames on `shelf`."""
    _shelves.append(shelf)
    try:
        yield
    finally:
        _shelves.remove(shelf)


def fitted_once(name: str, stored: Size, size: Size, fit: Callable[[], Pixels]) -> Pixels:
    """Returns what `fit` does, which is RGBA of `size`. `name` must decide those pixels."""
    if not (shelf := _shelves[-1]) or math.prod(stored) < LEAST_SHRINKING * math.prod(size):
        return fit()
    file = shelf.folder / hashlib.sha256(repr((name, shelf.code, av.__version__)).encode()).hexdigest()[:32]
    with suppress(OSError, ValueError):
        data = file.read_bytes()
        pixels = np.frombuffer(data, np.uint8, offset=CHECKSUM_BYTES).reshape(size.height, size.width, 4)
        if data.startswith(_checksum(pixels)):
            os.utime(file)
            return pixels
    pixels = np.ascontiguousarray(fit())
    with suppress(OSError):
        shelf.folder.mkdir(parents=True, exist_ok=True)
        file.write_bytes(_checksum(pixels) + pixels.tobytes())
    return pixels


def _checksum(pixels: Pixels) -> bytes:
    return zlib.crc32(pixels.data).to_bytes(CHECKSUM_BYTES)
