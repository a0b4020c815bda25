"""The decoders for what Pillow cannot read, or reads at only 8 bits. Each is imported when a picture needs it."""

import io
import re
from collections.abc import Callable
from functools import partial
from typing import Any, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.assets.colour import ColourSpace, to_srgb
from codescan_render.assets.fitting import Orientation
from codescan_render.assets.picture_colour import exr_space
from codescan_render.core.units import Size

HEIC_BRANDS = b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1"
_SIGNATURES = {b"II*\0": "tiff", b"MM\0*": "tiff", b"\xff\xd8\xff": "mjpeg", b"\x89PNG": "png", b"v/1\x01": "exr"}
"""The first bytes of a file, and FFmpeg's decoder for it."""
MOST_PIXELS = 178_956_970
"""Pillow refuses a larger picture, and so do the other decoders."""


class DecodedPicture(NamedTuple):
    """A picture's pixels, before any colour conversion or rotation."""

    signal: NDArray[np.uint16]
    """RGBA of shape (h, w, 4)."""
    space: ColourSpace
    orientation: Orientation


class LazyImage(Image.Image):
    """A Pillow image that calls `decode` once its pixels are needed. That must return upright RGBA in sRGB."""

    def __init__(self, format: str, size: Size, decode: Callable[[], Image.Image]) -> None:
        super().__init__()
        self.format, self._mode, self._size, self._decode = format, "RGBA", size, decode

    def load(self) -> Any:
        if self._im is None:
            self.im = self._decode().im
            self._size = self.im.size
        return super().load()


def ffmpeg_codec(head: bytes) -> str | None:
    """Returns FFmpeg's decoder for a picture that starts with these bytes, if it is one that we take."""
    return next((codec for signature, codec in _SIGNATURES.items() if head.startswith(signature)), None)


def open_heic(file: BinaryIO) -> LazyImage:
    """Opens the primary picture of a HEIC."""
    import pillow_heif

    heif = pillow_heif.open_heif(file, convert_hdr_to_8bit=False)
    if heif.size[0] * heif.size[1] > MOST_PIXELS:
        raise Image.DecompressionBombError
    return LazyImage("HEIC", Size(*heif.size), partial(_heic_in_srgb, heif))


def _heic_in_srgb(heif: Any) -> Image.Image:
    stored = np.atleast_3d(np.asarray(heif))
    signal = np.full((*stored.shape[:2], 4), np.iinfo(stored.dtype).max, stored.dtype)
    signal[..., :3] = stored[..., :3] if stored.shape[2] > 2 else stored[..., :1]
    if heif.has_alpha:
        signal[..., 3] = stored[..., -1]
    codes = heif.info.get("nclx_profile", {})
    space = ColourSpace.from_codes(codes.get("color_primaries", 1), codes.get("transfer_characteristics", 1))
    if profile := heif.info.get("icc_profile"):
        space = ColourSpace.from_profile(profile)
    return Image.fromarray(to_srgb(signal, space), "RGBa" if heif.premultiplied_alpha else "RGBA").convert("RGBA")


def read_with_ffmpeg(data: bytes) -> DecodedPicture:
    """Decodes a picture at its full depth. Raises `OSError` if it is damaged."""
    import av
    from av.video.reformatter import ColorTrc

    from codescan_render.assets.frame_conversion import FrameConverter, orientation_of, space_of, without_profile

    try:
        if name := ffmpeg_codec(data):
            codec = av.CodecContext.create(name, "r")
            assert isinstance(codec, av.VideoCodecContext)
            codec.options = {"max_pixels": str(MOST_PIXELS)}
            if name == "mjpeg":  # Left to itself, this decoder makes up the rows that are missing.
                codec.options["err_detect"], data = "explode", _without_trailer(data)
            frame = codec.decode(av.Packet(data))[0]
            frame = without_profile(frame) if name == "png" else frame
            if name == "tiff":  # This decoder takes all grey for a gamma of 2.2, where untagged pictures are sRGB.
                frame.color_trc = ColorTrc.UNSPECIFIED
        else:
            with av.open(io.BytesIO(data), "r", "mov", metadata_errors="ignore") as avif:
                frame = next(avif.decode(video=0))
        size = Size(frame.width, frame.height)
        signal = FrameConverter().signal(frame, (0, 0, *size), size, deep=True)
    except (av.FFmpegError, IndexError, StopIteration) as error:
        raise OSError from error
    if name == "exr":  # Its colours are premultiplied by its alpha.
        signal[..., :3] = np.minimum(signal[..., :3] * np.float32(65535) / np.maximum(signal[..., 3:], 1), 65535)
    space = exr_space(data) if name == "exr" else space_of(frame)
    return DecodedPicture(signal.astype(np.uint16, copy=False), space, orientation_of(frame))


def _without_trailer(jpeg: bytes) -> bytes:
    """Returns a JPEG without whatever follows its last scan, which FFmpeg's strict mode would take for damage."""
    marker, at, scanned = re.compile(rb"\xff([^\x00\xff\xd0-\xd7])"), 2, False
    while found := marker.search(jpeg, at):
        if scanned and found[1] not in b"\xc4\xda\xdb\xdd":
            return jpeg[: found.start()]
        scanned |= found[1] == b"\xda"
        at = found.end() + int.from_bytes(jpeg[found.end() : found.end() + 2])
    return jpeg
