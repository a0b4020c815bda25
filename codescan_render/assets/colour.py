"""Brings the colours of a clip or a picture into 8-bit sRGB, however the file declares them."""

import io
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageCms

from codescan_render.core import srgb
from codescan_render.core.units import AnyPixels, Pixels

Primaries = tuple[float, ...]
"""The CIE x and y of white, red, green and blue."""

D65 = 0.3127, 0.3290
_ILLUMINANT_C = 0.310, 0.316
_P3 = 0.680, 0.320, 0.265, 0.690, 0.150, 0.060
BT709: Primaries = (*D65, 0.640, 0.330, 0.300, 0.600, 0.150, 0.060)
_PRIMARIES: dict[int, Primaries] = {
    4: (*_ILLUMINANT_C, 0.670, 0.330, 0.210, 0.710, 0.140, 0.080),  # NTSC of 1953
    5: (*D65, 0.640, 0.330, 0.290, 0.600, 0.150, 0.060),  # PAL
    8: (*_ILLUMINANT_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),  # Film
    9: (*D65, 0.708, 0.292, 0.170, 0.797, 0.131, 0.046),  # BT.2020
    10: (1 / 3, 1 / 3, 1, 0, 0, 1, 0, 0),  # XYZ
    11: (0.314, 0.351, *_P3),  # DCI-P3
    12: (*D65, *_P3),  # Display P3
    22: (*D65, 0.630, 0.340, 0.295, 0.605, 0.155, 0.077),  # EBU 3213
}
"""The primaries by their H.273 codes. Chromium shows all others, SMPTE 170M's included, as BT.709's."""
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
"""The transfers that are plain powers, by their H.273 codes. Chromium shows those of cameras, like BT.709, as sRGB."""
_CURVES = {16: "pq", 17: "cinema", 18: "hlg"}
_BRADFORD = ((0.8951, 0.2664, -0.1614), (-0.7502, 1.7135, 0.0367), (0.0389, -0.0685, 1.0296))
_PROFILE_MODES = {"RGB ": "RGB", "CMYK": "CMYK", "GRAY": "L", "Lab ": "LAB"}
_WHITE_NITS = 203.0
"""The luminance of diffuse white in HDR (BT.2408)."""
_KNEE = 0.5
"""The tone map leaves light up to this fraction of diffuse white unchanged, and compresses all that is brighter."""
_STEPS = 4095
"""The last index of the table from linear light to sRGB."""
_SRGB_LEVELS = np.rint(255 * srgb.encode(np.linspace(0, 1, _STEPS + 1))).astype(np.uint8)


class UnreadableProfile(Exception):
    """A file has an ICC profile that cannot be read, so its colours are unknown."""

    def __str__(self) -> str:
        return "its ICC colour profile cannot be read. Export it again, in sRGB."


class ColourSpace(NamedTuple):
    """What a file's RGB values mean. The defaults are sRGB."""

    transfer: str | float = "srgb"
    """The curve from signal to light: "srgb", "pq", "hlg", "cinema", or the exponent of a plain power."""
    primaries: Primaries = BT709
    profile: bytes = b""
    """An ICC profile, which takes the place of the other two."""

    @staticmethod
    def from_codes(primaries: int, transfer: int) -> "ColourSpace":
        """Returns the space that two H.273 codes name, as video, AVIF, HEIC and PNG give them."""
        return ColourSpace(_CURVES.get(transfer) or _GAMMAS.get(transfer, "srgb"), _PRIMARIES.get(primaries, BT709))

    @staticmethod
    def from_profile(profile: bytes) -> "ColourSpace":
        """Returns the space of an ICC profile, or raises `UnreadableProfile`."""
        # An HDR profile also has H.273 codes, which describe its transfer better than its curves do.
        codes = profile.partition(b"cicp\0\0\0\0")[2][:2]
        if len(codes) == 2 and codes[1] in _CURVES:
            return ColourSpace.from_codes(*codes)
        _transform(profile)
        return ColourSpace(profile=profile)

    @property
    def needs_linear_light(self) -> bool:
        """Whether the transfer or primaries are not sRGB's. `to_srgb` should then be given 16 bits."""
        return self[:2] != SRGB[:2]


SRGB = ColourSpace()


def to_srgb(signal: AnyPixels, space: ColourSpace) -> Pixels:
    """Converts RGBA of shape (h, w, 4), at 8 or 16 bits, to 8-bit sRGB. Alpha stays straight."""
    if not space.needs_linear_light:
        pixels = np.asarray(signal if signal.dtype == np.uint8 else np.rint(signal / np.float32(257)), np.uint8)
        return np.asarray(apply_profile(Image.fromarray(pixels), space.profile)) if space.profile else pixels
    wide = signal if signal.dtype == np.uint16 else signal * np.uint16(257)
    light = _light_table(space.transfer).take(wide.transpose(2, 0, 1)[:3])
    if space.transfer == "hlg":
        # This is BT.2100's system gamma, for a display of 1000 nits.
        light *= (0.2627 * light[0] + 0.678 * light[1] + 0.0593 * light[2]) ** 0.2 * (1000 / _WHITE_NITS)
    if space.primaries != BT709:
        light = np.stack([r * light[0] + g * light[1] + b * light[2] for r, g, b in _to_bt709(space.primaries)])
    if space.transfer in ("pq", "hlg"):
        # Scaling all three channels by what the brightest needs keeps the hue.
        peak = np.maximum(light.max(axis=0), _KNEE)
        light *= (1 - (1 - _KNEE) ** 2 / (peak + 1 - 2 * _KNEE)) / peak
    steps = (light.clip(0, 1) * _STEPS + 0.5).astype(np.uint16)
    return np.stack([*_SRGB_LEVELS.take(steps), (wide[..., 3] >> 8).astype(np.uint8)], axis=-1)


def apply_profile(image: Image.Image, profile: bytes) -> Image.Image:
    """Returns an image of any mode as RGBA in sRGB.

    A converter may leave a grey or CMYK profile on a picture that it made RGB. Browsers show that as sRGB, as we do.
    """
    picture, transform = image.convert("RGBA"), _transform(profile)
    mode = transform.input_mode
    if mode not in (image.mode, "RGB") and (mode != "L" or np.ptp(np.asarray(picture)[..., :3], axis=2).any()):
        return picture
    managed = transform.apply((image if image.mode == mode else picture).convert(mode))
    managed.putalpha(picture.getchannel("A"))
    return managed


def laid_over(pixels: Pixels, background: str = "#000000") -> Pixels:
    """Lays RGBA of shape (h, w, 4), with straight alpha, over a colour."""
    picture = Image.fromarray(pixels)
    return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, background), picture))


def ictcp_to_rgb(ictcp: NDArray[np.float32], transfer: str | float) -> NDArray[np.float32]:
    """Converts BT.2100's ICtCp, of shape (h, w, 3), to an RGB signal from 0 to 1 in the same transfer."""
    hlg, pq = ((3625, -7465, 3840), (9500, -9212, -288)), ((6610, -13613, 7003), (17933, -17390, -543))
    from_cones = np.array(((2048, 2048, 0), *(hlg if transfer == "hlg" else pq))) / 4096
    to_cones = np.array(((1688, 2146, 262), (683, 2951, 462), (99, 309, 3688))) / 4096
    signals, lights = np.linspace(0, 1, 1 << 16), _light_table(transfer)
    cones = np.interp(ictcp @ np.linalg.inv(from_cones).T, signals, lights)
    return np.asarray(np.interp(cones @ np.linalg.inv(to_cones).T, lights, signals), np.float32)


@lru_cache(maxsize=8)
def _transform(profile: bytes) -> ImageCms.ImageCmsTransform:
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        mode = _PROFILE_MODES[source.profile.xcolor_space]
        return ImageCms.buildTransform(source, ImageCms.createProfile("sRGB"), mode, "RGB")
    except (OSError, KeyError, ValueError, ImageCms.PyCMSError):
        raise UnreadableProfile from None


@lru_cache(maxsize=8)
def _to_bt709(primaries: Primaries) -> list[list[float]]:
    """Returns the matrix from linear light in these primaries to BT.709's, with white adapted by Bradford's method."""

    def to_cones(points: Primaries) -> NDArray[np.float64]:
        x, y = np.reshape(points, (4, 2)).T
        cones = _BRADFORD @ np.stack([x, y, 1 - x - y])
        relative = cones[:, 1:] / cones[:, :1]
        return np.asarray(relative * np.linalg.solve(relative, np.ones(3)))

    return list(np.linalg.solve(to_cones(BT709), to_cones(primaries)).tolist())


@lru_cache(maxsize=8)
def _light_table(transfer: str | float) -> NDArray[np.float32]:
    """Returns linear light for each 16-bit signal. 1 is diffuse white, or for HLG the scene's peak (BT.2100)."""
    signal = np.linspace(0, 1, 1 << 16)
    match transfer:
        case "pq":
            power = signal ** (1 / 78.84375)
            share = (np.maximum(power - 0.8359375, 0) / (18.8515625 - 18.6875 * power)) ** (1 / 0.1593017578125)
            light = 10000 * share / _WHITE_NITS
        case "hlg":
            bright = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
            light = np.where(signal <= 0.5, signal**2 / 3, bright)
        case "cinema":
            light = signal**2.6 * 52.37 / 48  # SMPTE ST 428-1
        case "srgb":
            light = np.asarray(srgb.decode(signal))
        case _:
            light = signal ** float(transfer)
    return np.asarray(light, np.float32)
