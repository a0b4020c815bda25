"""A segment is a short video that stands alone. This module writes one, and reads several back as one."""

import itertools
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeAlias

import av
import numpy as np
from av.container import InputContainer, OutputContainer
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, VideoReformatter

from codescan_render.core.background import one_behind
from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import AnyPixels
from codescan_render.encode.codecs import Encoding

RGB_MATRIX = 0
"""FFmpeg's AVCOL_SPC_RGB."""

Picture: TypeAlias = "AnyPixels | av.VideoFrame"
"""RGBA, or a frame whose tags say how its colours are coded."""
WriteFrame = Callable[[Picture], None]


def open_output(path: Path, muxer: str, **options: str) -> OutputContainer:
    """Opens a file for muxing. The muxer adds no random identifier, so equal packets give equal files."""
    # Without "file:", FFmpeg would take a name with a colon in it for a protocol.
    return av.open(f"file:{path}", "w", format=muxer, container_options={"fflags": "+bitexact", **options})


def open_segment(path: Path, **options: str) -> InputContainer:
    return av.open(f"file:{path}", "r", container_options=options)


@contextmanager
def segment_writer(
    path: Path, encoding: Encoding, stopwatch: Stopwatch, *, background: bool = False
) -> Iterator[WriteFrame]:
    """Yields a function that adds a picture to the segment. The caller may reuse the array as soon as that returns.

    With `background`, pictures are converted and encoded on a second thread.
    """
    codec, size, fps, crf = encoding
    options = dict(codec.options) | ({} if crf is None else {"crf": str(crf)})
    matrix, levels = (Colorspace.ITU709, ColorRange.MPEG) if codec.yuv else (None, ColorRange.JPEG)
    transfer = ColorTrc.BT709 if codec.yuv else ColorTrc.IEC61966_2_1
    with open_output(path, codec.muxer) as output:
        stream = output.add_stream(codec.encoder, rate=fps, options=options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = *size, codec.pixel_format
        context, reformatter, numbers = stream.codec_context, VideoReformatter(), itertools.count()
        # An encoder's output changes with its number of threads, and the other cores have workers of their own.
        context.thread_count = 1
        context.colorspace, context.color_range = matrix or RGB_MATRIX, levels
        context.color_primaries, context.color_trc = ColorPrimaries.BT709, transfer

        def write(pixels: Picture) -> None:
            # The tags above do not convert anything: the matrix has to be asked for here.
            frame = reformatter.reformat(
                _frame_of(pixels), format=codec.pixel_format, dst_colorspace=matrix, dst_color_range=levels, threads=1
            )
            # ProRes and PNG take the tags in their headers from each frame, and not from the stream.
            frame.color_primaries, frame.color_trc = ColorPrimaries.BT709, transfer
            frame.pts, frame.time_base = next(numbers), 1 / fps
            stopwatch.lap("convert")
            output.mux(stream.encode(frame))
            stopwatch.lap("encode")

        if background:
            with one_behind(write) as write_soon:
                yield lambda pixels: write_soon(pixels.copy() if isinstance(pixels, np.ndarray) else pixels)
        else:
            yield write
        output.mux(stream.encode(None))
    stopwatch.lap("encode")


def _frame_of(pixels: Picture) -> av.VideoFrame:
    if isinstance(pixels, av.VideoFrame):
        return pixels
    if pixels.itemsize == 1:
        return av.VideoFrame.from_numpy_buffer(pixels, format="rgba")
    # swscale takes 0xFF00 for white, and would put 0xFFFF three levels over the legal range. So each colour becomes
    # x - (x >> 8).
    excess = pixels >> 8
    excess[..., 3] = 0
    return av.VideoFrame.from_numpy_buffer(np.subtract(pixels, excess, out=excess), format="rgba64le")


def packets_of(segments: Iterable[Path]) -> Iterator["av.Packet[av.VideoStream]"]:
    """Yields a packet for each frame, in the order in which they are shown."""
    for segment in segments:
        # Given a decoder, FFmpeg would try it on a frame, which takes far longer than copying the whole segment.
        with open_segment(segment, codec_whitelist="none") as source:
            yield from (packet for packet in source.demux(source.streams.video[0]) if packet.size)
