"""A disk cache of video frames at the size to which they were scaled, so that large footage is decoded only once.

Each file is a CRC-32 and then the pixels. Another process may be writing or removing it, so a bad file is a miss.
"""

import hashlib
import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import av
import numpy as np

from codescan_render.core.units import Pixels, Size


class FrameCache(NamedTuple):
    folder: Path
    code_digest: str
    """The digest of the code that decodes and scales the frames. It is part of every key."""

    def frame(self, key: str, size: Size, decode: Callable[[], Pixels]) -> Pixels:
        """Returns the RGBA of that size that is stored under `key`, or else calls `decode` and stores its result."""
        file = self.folder / hashlib.sha256(repr((key, self.code_digest, av.__version__)).encode()).hexdigest()[:32]
        with suppress(OSError, ValueError):
            data = file.read_bytes()
            pixels = np.frombuffer(data, np.uint8, offset=4).reshape(size.height, size.width, 4)
            if zlib.crc32(pixels.data) == int.from_bytes(data[:4]):
                os.utime(file)  # The files that were used least recently are evicted first.
                return pixels
        pixels = np.ascontiguousarray(decode())
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True)
            file.write_bytes(zlib.crc32(pixels.data).to_bytes(4) + pixels.tobytes())
        return pixels
