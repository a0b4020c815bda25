"""The codecs we write, and the kinds of file that hold them."""

from collections.abc import Mapping
from fractions import Fraction
from typing import NamedTuple

from codescan_render.core.units import Size


class Codec(NamedTuple):
    encoder: str
    pixel_format: str
    options: Mapping[str, str]
    muxer: str
    """The FFmpeg muxer that its segments are written with."""
    least_bits: float
    """A lower bound on the bits that a pixel takes, by which a render that cannot fit on the disk is refused."""
    crf: int | None = None
    """The default constant rate factor, if the codec has a scale of quality."""
    worst_crf: int = 51
    deep: bool = False
    """Whether it keeps more than eight bits."""
    alpha: bool = False
    tag: str | None = None
    """The four-character code that names it in an MP4 or a MOV, where FFmpeg's own choice will not do."""

    @property
    def yuv(self) -> bool:
        return self.pixel_format.startswith("yuv")


# None of them reorders frames: B-frames keep less of the grain than their neighbours do, and cost more time.
# The film is mostly dark fog, to which aq-mode 3 gives its share of the bits. swscale centres its chroma samples.
# `stitchable` gives every segment the same headers, so that they can be joined without encoding them again.
_X264 = "bframes=0:scenecut=0:aq-mode=3:aq-strength=1.2:chroma-qp-offset=-2:chromaloc=1:stitchable=1"
# A search for motion finds little in grain. The quickest takes a third less time, for a tenth more bits.
# Each frame that it looks ahead takes 9 MB at 1920×1080.
_X264 += ":me=dia:subme=1:partitions=none:weightp=0:rc-lookahead=3"
_X265 = "bframes=0:scenecut=0:aq-mode=3:sao=0:chromaloc=1:open-gop=0:info=0:pools=none:frame-threads=1:log-level=none"
# The preset looks 15 frames ahead, which would put a worker over the memory that it is allowed.
_X265 += ":rc-lookahead=3"
_VP9 = {"b": "0", "deadline": "good", "cpu-used": "4", "auto-alt-ref": "0", "lag-in-frames": "0"}
# The search for each slice's quantiser is seven eighths of the encoder's time. A fixed one of 3 (which FFmpeg counts in
# 118ths) keeps dark ramps smooth and more of the grain, at up to half as much again as the profile's usual rate.
_PRORES = {"vendor": "apl0", "flags": "+qscale", "global_quality": str(3 * 118)}
# Grain does not compress, so trying harder would only take longer.
_PNG = {"compression_level": "1", "pred": "sub"}

H264 = Codec("libx264", "yuv420p", {"preset": "veryfast", "x264-params": _X264}, "mp4", 0.01, crf=19)
HEVC = Codec(
    "libx265", "yuv420p10le", {"preset": "veryfast", "x265-params": _X265}, "mp4", 0.005, crf=18, deep=True, tag="hvc1"
)
VP9 = Codec("libvpx-vp9", "yuv420p", _VP9, "webm", 0.005, crf=24, worst_crf=63)
PRORES = Codec("prores_ks", "yuv422p10le", {"profile": "hq", **_PRORES}, "mov", 0.2, deep=True, tag="apch")
PRORES_ALPHA = Codec(
    "prores_ks", "yuva444p10le", {"profile": "4444", **_PRORES}, "mov", 0.2, deep=True, alpha=True, tag="ap4h"
)
FFV1 = Codec("ffv1", "bgr0", {"level": "3", "g": "1", "slicecrc": "1"}, "matroska", 2)
PNG = Codec("png", "rgb24", _PNG, "mov", 3)
PNG_ALPHA = Codec("png", "rgba", _PNG, "mov", 0.1, alpha=True)


class Container(NamedTuple):
    muxer: str
    codecs: Mapping[str, Codec]
    """The codecs that its segments can have, by the names that `--codec` takes. The first is the default."""
    alpha_codec: Codec | None = None
    """The codec for `--overlay-only`, and for a transparent background."""
    sound: str | None = None
    """The encoder of its soundtrack."""
    sound_bit_rate: int = 0
    """The soundtrack's bits a second, or 0 if its encoder is lossless."""
    for_upload: bool = False
    """Whether it goes without edit lists and a track of chapters, as social sites ask."""


MP4 = Container("mp4", {"h264": H264, "hevc": HEVC}, sound="aac", sound_bit_rate=256_000)
UPLOAD_MP4 = MP4._replace(sound_bit_rate=128_000, for_upload=True)
GIF = Container("gif", {"gif": FFV1})
SEQUENCE = Container("image2", {"png": PNG}, PNG_ALPHA)
CONTAINERS = {
    ".mp4": MP4,
    ".mov": Container("mov", {"prores": PRORES}, PRORES_ALPHA, "pcm_s24le"),
    ".webm": Container("webm", {"vp9": VP9}, sound="libopus", sound_bit_rate=192_000),
    ".mkv": Container("matroska", {"ffv1": FFV1}, sound="flac"),
    ".gif": GIF,
    "/": SEQUENCE,
}
"""The kinds of file, by how the output's name ends."""


class Encoding(NamedTuple):
    """All that decides a segment's bytes, given its pictures."""

    codec: Codec
    size: Size
    fps: Fraction
    crf: int | None = None

    def least_bytes(self, frames: int) -> int:
        return round(frames * self.size.width * self.size.height * self.codec.least_bits / 8)
