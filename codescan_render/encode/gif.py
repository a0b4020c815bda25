"""A GIF, from lossless segments. One palette serves every frame, so that no colour flickers."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from pathlib import Path

import av
from av.filter import Graph

from codescan_render.assets.filter_graph import FilterChain
from codescan_render.core.errors import BadInput
from codescan_render.encode.codecs import Encoding
from codescan_render.encode.segments import open_output, packets_of

DEFAULT_FPS = Fraction(25)
SHORTEST_DELAY = 2
"""The least time that a frame can last, in hundredths of a second. Browsers play a shorter delay as ten."""
PALETTE_EVERY = 5
"""The palette is made from one frame in so many."""


def require_gif_rate(fps: Fraction) -> None:
    delay = 100 / fps
    if delay.denominator != 1 or delay < SHORTEST_DELAY:
        raise BadInput(
            f"A GIF cannot play at {float(fps):.5g} fps: its frames last whole hundredths of a second, two at least. "
            "Give --fps 50, 25, 20, 12.5 or 10."
        )


def write_gif(segments: Sequence[Path], target: Path, encoding: Encoding) -> None:
    """Writes the GIF. The segments are read twice, once for the palette, so that only one frame is held at a time."""
    example = next(_frames(segments, encoding))
    palettegen, graph = FilterChain(example, ["palettegen"]), Graph()
    sampled = itertools.chain(_frames(segments, encoding, PALETTE_EVERY), [None])
    (palette,) = (result for frame in sampled for result in palettegen(frame))
    palette.pts = 0
    # An ordered dither holds still from frame to frame, where a diffused one would crawl.
    mapper = graph.add("paletteuse", "dither=bayer:bayer_scale=4")
    pictures, colours = (
        graph.add_buffer(width=each.width, height=each.height, format=each.format, time_base=1 / encoding.fps)
        for each in (example, palette)
    )
    pictures.link_to(mapper, 0, 0)
    colours.link_to(mapper, 0, 1)
    mapper.link_to(graph.add("buffersink"))
    graph.configure()
    colours.push(palette)
    colours.push(None)
    with open_output(target, "gif", final_delay=str(100 / encoding.fps)) as output:
        stream = output.add_stream("gif", rate=encoding.fps)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height, stream.pix_fmt = *encoding.size, "pal8"
        for frame in _frames(segments, encoding):
            pictures.push(frame)
            output.mux(stream.encode(graph.vpull()))
        output.mux(stream.encode(None))


def _frames(segments: Sequence[Path], encoding: Encoding, every: int = 1) -> Iterator[av.VideoFrame]:
    for number, packet in itertools.islice(enumerate(packets_of(segments)), 0, None, every):
        (frame,) = packet.decode()
        frame.pts, frame.time_base = number, 1 / encoding.fps
        yield frame
