"""Pictures to files: H.264 loops and palette PNGs."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .draw import Pixels, shrink

FPS = 30
BT709 = 1  # its code as a matrix, as primaries and as a transfer curve
LIMITED_RANGE = 1
LUMA = np.float32((0.2126, 0.7152, 0.0722))
SEAM_ALLOWANCE = 1.05  # a keyframe's fresh quantisation adds a little to the step into it


@dataclass(frozen=True)
class Loop:
    """A clip: `draw` maps a phase in 0..1 to a picture, and `crf` is x264's quality (lower is finer)."""

    draw: Callable[[float], Pixels]
    seconds: int
    crf: int


def graded(draw: Callable[[float], Pixels]) -> Callable[[float], Pixels]:
    """`draw`, dimmer and more saturated, to offset the screens' glow and the tone map, which bleach bright colour."""

    def frame(phase: float) -> Pixels:
        picture = draw(phase)
        luma = (picture @ LUMA)[..., None]
        return (luma + 1.18 * (picture - luma)) * (0.92 - 0.12 * luma)

    return frame


def _yuv420(picture: Pixels) -> NDArray[np.uint8]:
    """The three BT.709 limited-range planes, stacked as PyAV takes them."""
    picture = np.clip(picture, 0, 1)
    luma = picture @ LUMA
    chroma = [shrink((picture[..., c] - luma) / (2 - 2 * LUMA[c]), 2) for c in (2, 0)]
    planes = [16 + 219 * luma, *(128 + 224 * plane for plane in chroma)]
    return np.rint(np.concatenate([plane.ravel() for plane in planes])).astype(np.uint8).reshape(-1, luma.shape[1])


def write_loop(loop: Loop, path: Path) -> None:
    """Encode one period of a loop, then check the file's seam."""
    count = loop.seconds * FPS
    with av.open(path, "w", format="mp4", options={"movflags": "+faststart", "fflags": "+bitexact"}) as file:
        # One thread, because x264's output depends on how many it has.
        tuning = f"keyint={2 * FPS}:scenecut=0:threads=1:aq-mode=3"
        stream = file.add_stream("libx264", FPS, {"crf": str(loop.crf), "preset": "slow", "x264-params": tuning})
        stream.height, stream.width = loop.draw(0).shape[:2]
        stream.pix_fmt = "yuv420p"
        codec = stream.codec_context
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        codec.color_range = LIMITED_RANGE
        for index in range(count):
            frame = av.VideoFrame.from_ndarray(_yuv420(loop.draw(index / count)), format="yuv420p")
            frame.pts = index
            file.mux(stream.encode(frame))
        file.mux(stream.encode())
    check_seam(path)


def check_seam(path: Path) -> None:
    """Raise if the step from a clip's last frame to its first is larger than every step within it."""
    with av.open(path) as file:
        frames = [frame.to_ndarray().astype(np.int16) for frame in file.decode(video=0)]
    seam, *steps = (np.abs(frame - frames[index - 1]).mean() for index, frame in enumerate(frames))
    if seam > SEAM_ALLOWANCE * max(steps):
        raise ValueError(f"{path.name} jumps by {seam:.2f} levels as it loops; its other steps reach {max(steps):.2f}")


def write_still(picture: Pixels, path: Path) -> None:
    """Save a picture as a PNG of 256 colours."""
    image = Image.fromarray(np.rint(255 * np.clip(picture, 0, 1)).astype(np.uint8))
    image.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=4).save(path, "PNG", optimize=True)
