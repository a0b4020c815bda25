"""Holds what the review page and the contact sheet show of a render. Frames are numbered as in the whole film."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from codescan_render.assets.clips import ClipReader, open_footage
from codescan_render.assets.footage import Footage
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size

THUMBNAIL_SIDE = 400
"""The longer side of a thumbnail, in pixels."""


class ShotRange(NamedTuple):
    """The frames of one shot."""

    name: str
    start: int
    end: int
    """The first frame after the shot."""


class Marker(NamedTuple):
    """A labelled frame on the timeline."""

    frame: int
    label: str
    mark: bool = False
    """Whether this is a moment that the script names, and not the start of a beat."""


class FrameThumbnail(NamedTuple):
    frame: int
    picture: Image.Image


@dataclass(frozen=True)
class ShotList:
    """The frames, shots and markers of a render. Shots and markers that it does not reach are ignored."""

    title: str
    size: Size
    fps: Fraction
    frames: Sequence[int]
    """The number in the film of each frame of the video, ascending."""
    progress: Sequence[float]
    """The page's progress, from 0 to 1, at each frame of the video."""
    shots: Sequence[ShotRange] = ()
    markers: Sequence[Marker] = ()
    progress_name: str = "progress"
    """The film's word for what `progress` measures."""

    def index_of(self, frame: int) -> int:
        """Returns the index in the video of the film's `frame`, or of the first frame after it."""
        return bisect_left(self.frames, frame)

    def spans(self) -> list[tuple[str, int, int]]:
        """Returns each shot's name, and where in the video it starts and ends."""
        spans = [(shot.name, self.index_of(shot.start), self.index_of(shot.end)) for shot in self.shots]
        return [(name, start, end) for name, start, end in spans if start < end] or [(self.title, 0, len(self.frames))]

    def shot_at(self, frame: int) -> str:
        return next((name for name, start, end in self.spans() if start <= self.index_of(frame) < end), "")

    def seconds(self, frame: int) -> str:
        return f"{float(frame / self.fps):.3f} s"

    @property
    def format(self) -> str:
        return f"{self.size.width}×{self.size.height}, {float(self.fps):.5g} fps"


def read_thumbnails(video: Path, shot_list: ShotList, count: int = 36) -> list[FrameThumbnail]:
    """Returns about `count` frames of the video, spread evenly within each shot, and at least one from each."""
    places: list[int] = []
    for _, start, end in shot_list.spans():
        share = min(max(1, count * end // len(shot_list.frames) - count * start // len(shot_list.frames)), end - start)
        places += [start + (2 * i + 1) * (end - start) // (2 * share) for i in range(share)]
    aspect = shot_list.size.aspect
    footage, height = Footage.model_validate({"file": video}), round(THUMBNAIL_SIDE / max(1, aspect))
    with ClipReader(open_footage(footage, aspect, height, Inputs())) as reader:
        pictures = {i: Image.fromarray(reader.frame(i)).convert("RGB") for i in sorted(set(places))}
    return [FrameThumbnail(shot_list.frames[i], picture) for i, picture in pictures.items()]
