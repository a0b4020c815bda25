"""Reads an environment's light from an equirectangular OpenEXR or Radiance HDR picture, through FFmpeg."""

import math
import re
import struct
from functools import lru_cache

import av
import av.logging
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_ENVIRONMENT_BYTES, MAX_TEXTURE_SIDE
from codescan_render.core.units import Size

WIDEST = 4096
"""An environment of more pixels across is shrunk by a whole factor, which keeps the light of a small sun exact."""
_BRIGHTEST = 65504.0
"""The largest half float. A sun that overflowed to infinity is given this."""


@lru_cache(maxsize=2)
def load_radiance(asset: Asset) -> NDArray[np.float32]:
    """Returns linear RGB as (height, width, 3), top row first, finite and not negative. The array is read-only."""
    if asset.stamp.size > MAX_ENVIRONMENT_BYTES:
        raise BadInput(f"{asset.path}: larger than the limit of {MAX_ENVIRONMENT_BYTES >> 20} MB. Use a smaller copy.")
    decoder, size = _header(asset)
    described = f"{asset.path}: the environment is {size.width}×{size.height}"
    if size.width > MAX_TEXTURE_SIDE:
        raise BadInput(f"{described}, and the limit is {MAX_TEXTURE_SIDE} px wide. Use a smaller copy.")
    if not 1.8 * size.height <= size.width <= 2.2 * size.height:
        raise BadInput(f"{described}. Use an equirectangular panorama, which is twice as wide as it is high.")
    frame = _decoded(asset, decoder)
    # FFmpeg's planes are green, blue and red, or else grey, and then any alpha.
    order = (2, 0, 1) if frame.format.is_rgb else (0, 0, 0)
    radiance = np.dstack([_channel(frame, plane) for plane in order])
    radiance.flags.writeable = False
    return radiance


def _header(asset: Asset) -> tuple[str, Size]:
    """Returns FFmpeg's decoder for the file, and the picture's size."""
    with asset.open() as file:
        head = file.read(1 << 20)
    if head.startswith(b"v/1\x01"):
        if window := re.search(rb"displayWindow\0box2i\0.{4}(.{16})", head, re.DOTALL):
            left, top, right, bottom = struct.unpack("<4i", window[1])
            return "exr", Size(right - left + 1, bottom - top + 1)
    elif head.startswith(b"#?"):
        if sides := re.search(rb"\n[-+]Y (\d{1,9}) [-+]X (\d{1,9})\n", head):
            return "hdr", Size(int(sides[2]), int(sides[1]))
    else:
        raise BadInput(f"{asset.path}: not an OpenEXR or Radiance HDR picture. Use an .exr or an .hdr panorama.")
    raise _damaged(asset)


def _decoded(asset: Asset, decoder: str) -> av.VideoFrame:
    data = asset.read()
    if decoder == "exr" and _is_cut_short(data):
        raise _damaged(asset)
    codec = av.CodecContext.create(decoder, "r")
    assert isinstance(codec, av.VideoCodecContext)
    # FFmpeg leaves a block that it cannot decode black, and says so only in the log of the thread that tried.
    codec.thread_count = 1
    level, skipping = av.logging.get_level(), av.logging.get_skip_repeated()
    av.logging.set_level(av.logging.ERROR)
    av.logging.set_skip_repeated(False)
    try:
        with av.logging.Capture() as errors:
            frames = codec.decode(av.Packet(data))
    except av.FFmpegError:
        frames = []
    finally:
        av.logging.set_level(level)
        av.logging.set_skip_repeated(skipping)
    if frames and not errors:
        return frames[0]
    if decoder == "hdr":
        raise _damaged(asset)
    raise BadInput(
        f"{asset.path}: the picture is damaged, or a kind of OpenEXR that FFmpeg cannot decode, such as "
        "32-bit PIZ. Use an .hdr copy, or save it as one layer with ZIP compression."
    )


def _is_cut_short(exr: bytes) -> bool:
    """Tells whether an OpenEXR file ends before its last block does. FFmpeg would leave the rest black."""
    try:
        table, tiled, multipart = 8, exr[5] & 2, exr[5] & 16
        while exr[table]:  # An attribute is a name, a type, a length and a value.
            table = exr.index(0, exr.index(0, table) + 1) + 1
            table += 4 + struct.unpack_from("<I", exr, table)[0]
        if multipart:
            return False
        # The table of the blocks' offsets ends where the lowest of them points.
        table, first, last = table + 1, len(exr), 0
        while table < first:
            (offset,) = struct.unpack_from("<Q", exr, table)
            table, first, last = table + 8, min(first, offset), max(last, offset)
        length_at = last + (16 if tiled else 4)
        return bool(length_at + 4 + struct.unpack_from("<I", exr, length_at)[0] > len(exr))
    except (LookupError, ValueError, OverflowError, struct.error):
        return True


def _channel(frame: av.VideoFrame, index: int) -> NDArray[np.float32]:
    """Returns one plane of a frame, cleaned and shrunk. FFmpeg's own conversions would clamp it at 1."""
    bits, plane = frame.format.components[0].bits, frame.planes[index]
    stored = np.frombuffer(memoryview(plane), f"f{bits // 8}").reshape(frame.height, -1)
    interleaved = len(frame.format.components) // len(frame.planes)
    values = stored[:, : frame.width * interleaved : interleaved].astype(np.float32)
    np.fmax(values, 0, out=values)
    values[np.isinf(values)] = _BRIGHTEST
    return np.asarray(Image.fromarray(values).reduce(math.ceil(frame.width / WIDEST)))


def _damaged(asset: Asset) -> BadInput:
    return BadInput(f"{asset.path}: the picture is cut short or damaged. Download or export it again.")
