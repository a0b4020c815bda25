"""Encodes short segments, each of which stands alone, and joins them without encoding again."""

from collections.abc import Iterable
from fractions import Fraction
from pathlib import Path

import av
from av.video.reformatter import ColorPrimaries, ColorRange, Colorspace, ColorTrc, Interpolation, VideoReformatter

from codescan_render.stopwatch import Stopwatch
from codescan_render.units import Pixels, Size

X264 = {
    "preset": "veryfast",
    "crf": "19",
    # The film is mostly dark fog, to which aq-mode 3 gives its share of the bits. x264's output changes with its
    # thread count; stitchable keeps every segment's headers the same.
    "x264-params": "aq-mode=3:threads=1:stitchable=1:scenecut=0",
}
REORDER_DELAY = 2
"""The most frames by which x264 decodes ahead of showing."""


def encode_segment(path: Path, frames: Iterable[Pixels], size: Size, fps: Fraction, stopwatch: Stopwatch) -> None:
    with path.open("wb") as file, av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", rate=fps, options=X264)
        stream.width, stream.height, stream.pix_fmt = *size, "yuv420p"
        codec = stream.codec_context
        codec.colorspace, codec.color_range = Colorspace.ITU709, ColorRange.MPEG
        codec.color_primaries, codec.color_trc = ColorPrimaries.BT709, ColorTrc.BT709
        reformatter = VideoReformatter()
        for number, pixels in enumerate(frames):
            # The tags above do not convert anything: the matrix has to be asked for here.
            frame = reformatter.reformat(
                av.VideoFrame.from_numpy_buffer(pixels, format="rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.BILINEAR,
                threads=1,
            )
            frame.pts, frame.time_base = number, 1 / fps
            stopwatch.lap("convert")
            container.mux(stream.encode(frame))
            stopwatch.lap("encode")
        container.mux(stream.encode(None))
    stopwatch.lap("encode")


def join_segments(segments: Iterable[Path], target: Path, fps: Fraction) -> None:
    with av.open(f"file:{target}", "w", format="mp4", options={"movflags": "+faststart"}) as output:
        stream, written = None, 0
        for segment in segments:
            with av.open(f"file:{segment}") as source:
                video, first = source.streams.video[0], written
                stream = stream or output.add_stream_from_template(video)
                for packet in source.demux(video):
                    if packet.pts is not None:
                        shown = first + round(packet.pts * packet.time_base * fps)
                        packet.time_base, packet.stream = 1 / fps, stream
                        packet.pts, packet.dts, packet.duration = shown, written - REORDER_DELAY, 1
                        output.mux(packet)
                        written += 1
