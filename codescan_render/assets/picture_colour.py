"""Finds the colour space that a picture declares: by H.273 codes, an ICC profile, a gamma or an EXIF tag."""

import re
import struct
from typing import BinaryIO

import numpy as np
from PIL import ExifTags, Image
from PIL.PngImagePlugin import PngImageFile

from codescan_render.assets.colour import BT709, D65, SRGB, ColourSpace

_ADOBE_RGB = ColourSpace(563 / 256, (*D65, 0.640, 0.330, 0.210, 0.710, 0.150, 0.060))


def declared_space(image: Image.Image, file: BinaryIO) -> ColourSpace:
    """Returns the colour space of `image`, which was opened from `file`. A picture that declares none is sRGB."""
    position = file.tell()
    codes, profile = _codes(image, file), _profile(image, file)
    file.seek(position)
    info = image.info
    # In a PNG the codes outrank a profile. Elsewhere it is the other way round.
    if codes and (image.format == "PNG" or profile is None):
        return ColourSpace.from_codes(*codes)
    if profile is not None:
        return ColourSpace.from_profile(profile)
    if image.format == "PNG" and "srgb" not in info:
        return _from_gamma(info.get("gamma", 0), info.get("chromaticity", BT709))
    # A camera marks Adobe RGB in the EXIF data, in place of a profile (DCF 2.0).
    if image.format in ("JPEG", "MPO") and ExifTags.IFD.Interop in image.getexif().get_ifd(ExifTags.IFD.Exif):
        interop = image.getexif().get_ifd(ExifTags.IFD.Interop)
        return _ADOBE_RGB if interop.get(ExifTags.Interop.InteropIndex) == "R03" else SRGB
    return SRGB


def _profile(image: Image.Image, file: BinaryIO) -> bytes | None:
    """Returns a picture's ICC profile, if it has one. It is empty if its compression or its parts are damaged."""
    if image.format == "BMP":  # Pillow reports neither a BMP's profile nor a JPEG 2000's.
        file.seek(14)
        header = file.read(124)
        if header[0] == 124 and header[56:60] == b"DEBM":
            offset, size = struct.unpack_from("<II", header, 112)
            file.seek(14 + offset)
            return file.read(size)
    if image.format == "JPEG2000":
        file.seek(0)
        box = re.search(rb"jp2h.*?(?P<size>.{4})colr(?P<method>.)..", data := file.read(), re.DOTALL)
        if box and box["method"] in (b"\2", b"\3"):
            return data[box.end() : box.start("size") + int.from_bytes(box["size"])]
    if "icc_profile" not in image.info:
        return None
    return profile if isinstance(profile := image.info["icc_profile"], bytes) else b""


def _codes(image: Image.Image, file: BinaryIO) -> tuple[int, ...]:
    """Returns the H.273 codes of the primaries and transfer of a PNG or an AVIF, which Pillow does not report."""
    file.seek(0)
    if isinstance(image, PngImageFile):
        before_pixels = file.read(image.tile[0].offset)
        return tuple(before_pixels.partition(b"\0\0\0\4cICP")[2][:2])
    if image.format == "AVIF" and (box := re.search(rb"colrnclx(.{4})", file.read(), re.DOTALL)):
        return struct.unpack(">HH", box[1])
    return ()


def exr_space(data: bytes) -> ColourSpace:
    """Returns the linear space of an OpenEXR picture, such as ACES, which FFmpeg does not report."""
    _, found, rest = data[: 1 << 16].partition(b"chromaticities\0chromaticities\0")
    points = struct.unpack_from("<4x8f", rest) if found else (*BT709[2:], *D65)
    return _from_gamma(1, (*points[6:], *points[:6]))


def _from_gamma(gamma: float, points: tuple[float, ...]) -> ColourSpace:
    """Returns the space of a gamma and chromaticities. Many programs write sRGB as a gamma of 1 / 2.2."""
    x, y = np.reshape(points, (4, 2)).T
    corners = np.stack([x, y, np.ones(4)])
    is_triangle = abs(np.linalg.det(corners[:, 1:])) > 1e-3
    surround_white = is_triangle and np.linalg.solve(corners[:, 1:], corners[:, 0]).min() > 0
    primaries = points if surround_white and not np.allclose(points, BT709, atol=1e-3) else BT709
    return ColourSpace(1 / gamma if gamma and abs(gamma - 1 / 2.2) > 0.01 else "srgb", primaries)
