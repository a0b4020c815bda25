"""Converts FFmpeg's decoded frames to RGBA: deinterlacing, cropping, scaling, and the YUV matrix and range."""

from typing import cast

import av
import numpy as np
from av.sidedata.sidedata import Type
from av.video.reformatter import ColorPrimaries, ColorRange
from numpy.typing import NDArray

from codescan_render.assets.colour import SRGB, ColourSpace, ictcp_to_rgb, laid_over, to_srgb
from codescan_render.assets.filter_graph import FilterChain, buffer_options
from codescan_render.assets.fitting import Box, Orientation, size_of
from codescan_render.core.units import AnyPixels, Pixels, Size

Plane = NDArray[np.uint8]
"""One channel of a picture, as (height, width)."""

_MATRICES = {1: "bt709", 4: "fcc", 5: "bt601", 6: "bt601", 7: "smpte240m", 9: "bt2020"}
"""The scaler's names for the matrices that it knows, by their H.273 codes."""
_YCGCO, _ICTCP = 8, 14
_FROM_PRIMARIES = 12, 13
_CONSTANT_LUMINANCE = 10
"""This form of BT.2020 is read as the usual one, which is exact for greys and near for colours."""


class FrameConverter:
    """Cuts a box from each frame and scales it. Its filters are built again only when they have to change."""

    _built: tuple[str, list[str]] | None = None

    def signal(self, frame: av.VideoFrame, box: Box, size: Size, deep: bool) -> AnyPixels:
        """Returns (h, w, 4) RGBA in the frame's own primaries and transfer, at 16 bits if `deep` is set."""
        unknown_to_scaler = frame.colorspace in (_YCGCO, _ICTCP) and not frame.format.is_rgb
        steps = _steps(frame, box, size, "yuva444p16le" if unknown_to_scaler else "gbrap16le" if deep else "rgba")
        pixels = self._filtered(frame, steps).to_ndarray()
        return _matrixed_to_rgb(pixels, frame) if unknown_to_scaler else cast(AnyPixels, pixels)

    def srgb(self, frame: av.VideoFrame, box: Box, size: Size, space: ColourSpace | None, under: str | None) -> Pixels:
        """Returns RGBA in sRGB, over the colour `under` if one is given. `space` overrides the colour tags."""
        space = space or space_of(frame)
        pixels = to_srgb(self.signal(frame, box, size, space.needs_linear_light), space)
        has_alpha = frame.format.has_palette or any(component.is_alpha for component in frame.format.components)
        return laid_over(pixels, under) if has_alpha and under else pixels

    def planes(self, frame: av.VideoFrame, box: Box, size: Size) -> list[Plane] | None:
        """Returns the Y, Cb and Cr planes in 4:2:0, or None unless the frame is 8-bit BT.709 of limited range."""
        plain = frame.format.name in ("yuv420p", "yuv422p", "yuv444p") and frame.colorspace not in (_YCGCO, _ICTCP)
        if not plain or frame.color_range == ColorRange.JPEG or (_matrix(frame), space_of(frame)) != ("bt709", SRGB):
            return None
        return planes_of(self._filtered(frame, _steps(frame, box, size, "yuv420p")))

    def _filtered(self, frame: av.VideoFrame, steps: list[str]) -> av.VideoFrame:
        if self._built != (buffer_options(frame), steps):
            self._built, self._filters = (buffer_options(frame), steps), FilterChain(frame, steps)
        return next(self._filters(frame))


def planes_of(frame: av.VideoFrame) -> list[Plane]:
    """Returns views of the planes of a planar frame of 8 bits."""
    return [np.asarray(plane).reshape(plane.height, -1)[:, : plane.width] for plane in frame.planes]


def _steps(frame: av.VideoFrame, box: Box, size: Size, target: str) -> list[str]:
    """Returns the filters that crop and scale such a frame, and convert it to the pixel format `target`."""
    # The scaler refuses tags that it does not know, even those that it has no use for.
    matrix = "" if frame.colorspace in _MATRICES or frame.format.is_rgb else ":colorspace=unknown"
    # Unscaled, this is Chromium's chroma filtering to within a level.
    kernel = "bilinear" if size_of(box) == size else "bicubic"
    ranges = {"yuv420p": "out_range=limited", "yuva444p16le": "out_range=full"}
    colour = ranges.get(target, f"in_color_matrix={_matrix(frame)}")
    return [
        f"setparams=color_primaries=unknown:color_trc=unknown{matrix}",
        "crop={}:{}:{}:{}:exact=1".format(*size_of(box), *box[:2]),
        f"scale=s={size}:flags={kernel}+full_chroma_int+accurate_rnd+bitexact:{colour}",
        f"format={target}",
    ]


def space_of(frame: av.VideoFrame) -> ColourSpace:
    """Returns the colour space that a frame declares, by its codes or else by an ICC profile."""
    coded = ColourSpace.from_codes(frame.color_primaries, frame.color_trc)
    profile = frame.side_data.get(Type.ICC_PROFILE) if coded == SRGB else None
    return coded if profile is None else ColourSpace.from_profile(bytes(profile))


def orientation_of(frame: av.VideoFrame) -> Orientation:
    """Returns the rotation and flip in a frame's display matrix, to the nearest quarter turn."""
    matrix = frame.side_data.get(Type.DISPLAYMATRIX)
    if matrix is None:
        return Orientation()
    # The matrix shows the stored point (x, y) at (a·x + c·y, b·x + d·y).
    a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5].tolist()
    return Orientation(True, c < 0, b < 0) if abs(b) > abs(a) else Orientation(False, a < 0, d < 0)


def without_profile(frame: av.VideoFrame) -> av.VideoFrame:
    """Drops the ICC profile of a frame from the PNG decoder. It has a name, which PyAV 18 frees twice if asked."""
    return next(FilterChain(frame, ["sidedata=mode=delete:type=ICC_PROFILE"])(frame))


def deinterlaced(before: av.VideoFrame | None, frame: av.VideoFrame, after: av.VideoFrame | None) -> av.VideoFrame:
    """Returns a progressive frame at the time of `frame`'s first field, from it and its two neighbours alone."""
    before, after = (
        other if other and buffer_options(other) == buffer_options(frame) else None for other in (before, after)
    )
    bwdif = FilterChain(frame, ["bwdif=mode=send_frame"])
    results = [result for each in (*filter(None, (before, frame, after)), None) for result in bwdif(each)]
    return results[before is not None]


def _matrix(frame: av.VideoFrame) -> str:
    """Returns the frame's YUV matrix. Untagged, it is BT.709 for limited range from 720 rows up, as in Chromium."""
    if frame.colorspace == _CONSTANT_LUMINANCE:
        return "bt2020"
    if frame.colorspace in _FROM_PRIMARIES:
        return "bt2020" if frame.color_primaries == ColorPrimaries.BT2020 else "bt709"
    high_definition = frame.height >= 720 and frame.color_range != ColorRange.JPEG
    return _MATRICES.get(frame.colorspace, "bt709" if high_definition else "bt601")


def _matrixed_to_rgb(mixed: NDArray[np.generic], frame: av.VideoFrame) -> NDArray[np.uint16]:
    """Converts full-range YCgCo or ICtCp with alpha, of shape (h, w, 4), to RGBA."""
    signal = mixed.astype(np.float32) / np.float32(65535)
    signal[..., 1:3] -= 0.5
    if frame.colorspace == _YCGCO:
        signal[..., :3] = signal[..., :3] @ np.array(((1, 1, 1), (-1, 1, -1), (1, 0, -1)), np.float32)
    else:
        signal[..., :3] = ictcp_to_rgb(signal[..., :3], space_of(frame).transfer)
    return np.asarray(np.rint(65535 * signal.clip(0, 1)), np.uint16)
