"""Joins segments into one video without encoding them again, and adds its chapters and sound."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.notation import time_code
from codescan_render.encode.codecs import Container, Encoding
from codescan_render.encode.gapless import RESERVED, replace_edit_lists
from codescan_render.encode.segments import open_output, open_segment, packets_of
from codescan_render.encode.sound import Soundtrack, SoundWriter


class Chapter(NamedTuple):
    title: str
    numbers: range
    """The chapter's frames, counted from the film's start."""


def join_video(
    segments: Sequence[Path],
    target: Path,
    container: Container,
    encoding: Encoding,
    numbers: Sequence[int],
    chapters: Sequence[Chapter] = (),
    soundtrack: Soundtrack | None = None,
) -> None:
    """Remuxes `segments` into `target`. Their frames' `numbers` in the film place the time code, chapters and sound."""
    period, options = 1 / encoding.fps, {}
    if container.muxer in ("mp4", "mov"):
        # The movie's own clock is otherwise in milliseconds, which would round its length and its chapters.
        # In this one a frame's length is whole, and it is fine enough to trim audio priming.
        clock = str(encoding.fps.numerator * max(48000 // encoding.fps.numerator, 1))
        options = {"movflags": "+faststart", "movie_timescale": clock, "video_track_timescale": clock}
    if container.for_upload:
        # Without sound there is nothing for an edit list to skip. With it, the lists are replaced afterwards.
        options["use_editlist"], chapters = "1" if soundtrack else "0", ()
    with open_output(target, container.muxer, **options) as output:
        with open_segment(segments[0]) as first:
            video = output.add_stream_from_template(first.streams.video[0], opaque=True)
        video.time_base, video.codec_context.framerate = period, encoding.fps
        if encoding.codec.tag:
            video.codec_context.codec_tag = encoding.codec.tag
        if container.muxer == "mov":
            video.metadata["timecode"] = time_code(numbers[0], encoding.fps)
        spans = [(title, bisect_left(numbers, run.start), bisect_left(numbers, run.stop)) for title, run in chapters]
        output.set_chapters(
            [
                {"id": place, "start": start, "end": end, "time_base": period, "metadata": {"title": title}}
                for place, (title, start, end) in enumerate(spans, 1)
                if start < end
            ]
        )
        sound = None
        if soundtrack and container.sound:
            edges = [0, *(i for i in range(1, len(numbers)) if numbers[i] != numbers[i - 1] + 1), len(numbers)]
            unbroken = [(numbers[start] * period, (end - start) * period) for start, end in pairwise(edges)]
            sound = SoundWriter(output, container, soundtrack, unbroken)
            if container.for_upload:
                output.metadata.update(RESERVED)
        for number, packet in enumerate(packets_of(segments)):
            packet.stream, packet.time_base = video, period
            packet.pts, packet.dts, packet.duration = number, number, 1
            output.mux(packet)
            if sound:
                sound.write_until((number + 1) * period)
        if sound:
            sound.finish()
    if sound and container.for_upload:
        replace_edit_lists(target, sound.length)
