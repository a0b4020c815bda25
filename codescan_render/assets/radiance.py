"""Reads an environment's light from an equirectangular OpenEXR or Radiance HDR picture."""

import math
import re
import struct
from functools import lru_cache

import av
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
    kind, size = _header(asset)
    described = f"{asset.path}: the environment is {size.width}×{size.height}"
    if size.width > MAX_TEXTURE_SIDE:
        raise BadInput(f"{described}, and the limit is {MAX_TEXTURE_SIDE} px wide. Use a smaller copy.")
    if not 1.8 * size.height <= size.width <= 2.2 * size.height:
        raise BadInput(f"{described}. Use an equirectangular panorama, which is twice as wide as it is high.")
    try:
        channels = _exr_channels(asset) if kind == "exr" else _hdr_channels(asset)
    except (av.FFmpegError, RuntimeError, LookupError, ValueError):
        raise _damaged(asset) from None
    radiance = np.dstack([_cleaned(channel) for channel in channels])
    radiance.flags.writeable = False
    return radiance


def _header(asset: Asset) -> tuple[str, Size]:
    """Returns "exr" or "hdr", and the picture's size."""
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


def _exr_channels(asset: Asset) -> list[NDArray[np.float32]]:
    """Returns red, green and blue, from the first layer that has them. FFmpeg leaves 32-bit PIZ black."""
    import OpenEXR

    with asset.open() as file:
        channels = OpenEXR.File(file, separate_channels=True).channels()
    layer = min((name[:-1] for name in channels if name.rpartition(".")[2] == "R"), key=len, default=None)
    return [channels["Y" if layer is None else layer + band].pixels for band in "RGB"]


def _hdr_channels(asset: Asset) -> list[NDArray[np.float32]]:
    codec = av.CodecContext.create("hdr", "r")
    assert isinstance(codec, av.VideoCodecContext)
    return list(np.asarray(codec.decode(av.Packet(asset.read()))[0].to_ndarray(), np.float32).transpose(2, 0, 1))


def _cleaned(channel: NDArray[np.float32]) -> NDArray[np.float32]:
    """Returns one channel with no value that is negative or not finite, and no wider than `WIDEST`."""
    values = np.fmax(channel, 0, dtype=np.float32)
    values[np.isinf(values)] = _BRIGHTEST
    return np.asarray(Image.fromarray(values).reduce(math.ceil(values.shape[1] / WIDEST)))


def _damaged(asset: Asset) -> BadInput:
    return BadInput(f"{asset.path}: the picture is cut short or damaged. Download or export it again.")
