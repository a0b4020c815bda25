"""Runs frames through a chain of FFmpeg's filters."""

from collections.abc import Iterator, Sequence
from typing import Generic, TypeVar, cast

import av
import av.filter

F = TypeVar("F", av.VideoFrame, av.AudioFrame)


def buffer_options(frame: av.VideoFrame | av.AudioFrame) -> str:
    """Returns a frame's format as the options of FFmpeg's buffer source. A chain takes frames of one format."""
    if isinstance(frame, av.AudioFrame):
        return f"sample_rate={frame.sample_rate}:sample_fmt={frame.format.name}:channel_layout={frame.layout.name}"
    return (
        f"video_size={frame.width}x{frame.height}:pix_fmt={frame.format.name}:time_base=1/1000"
        f":colorspace={frame.colorspace}:range={frame.color_range}"
    )


class FilterChain(Generic[F]):
    """A single-threaded filter graph for frames in the format of `example`. Each step is "name=options"."""

    def __init__(self, example: F, steps: Sequence[str]) -> None:
        buffer = "abuffer" if isinstance(example, av.AudioFrame) else "buffer"
        self._graph = graph = av.filter.Graph()
        graph.threads = 1
        steps = f"{buffer}={buffer_options(example)}", *steps, f"{buffer}sink"
        graph.link_nodes(*(graph.add(*step.split("=", 1)) for step in steps)).configure()

    def __call__(self, frame: F | None) -> Iterator[F]:
        """Feeds in a frame, or None for the end, and yields the frames that are then ready."""
        self._graph.push(frame)
        while True:
            try:
                yield cast(F, self._graph.pull())
            except (av.BlockingIOError, av.EOFError):
                return
