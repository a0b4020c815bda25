"""Parts the files to be rendered into segments, and describes each."""

import itertools
from collections import OrderedDict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codescan_render.protocol.editing import OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame
from codescan_render.render.burn_in import BurnIn
from codescan_render.render.cache.keys import segment_key, segments_of
from codescan_render.render.composition import Composition
from codescan_render.render.exposure import mapped
from codescan_render.render.options import OutputSpec
from codescan_render.render.upload import for_segment
from codescan_render.render.workers.dispatch import Segment
from codescan_render.render.workers.jobs import RenderJob

MOST_REMEMBERED = 1000
"""The most segments, times the samples in a frame, that later files can share without describing them."""


class OutputFile(NamedTuple):
    """One file to write, or one folder of PNG files."""

    path: Path
    composition: Composition
    ranges: Sequence[range]
    """The frames that it holds. The ranges run forwards and do not overlap."""
    spec: OutputSpec

    @property
    def numbers(self) -> list[int]:
        return list(itertools.chain(*self.ranges))

    @property
    def segments(self) -> list[range]:
        fps, cuts = self.composition.fps, self.composition.cut_starts
        return [segment for numbers in self.ranges for segment in segments_of(numbers, fps, cuts)]

    def check(self) -> None:
        """Refuses a beat or a camera that cannot be played. The visit is kept for the render, memory allowing."""
        next(self.composition.recipes((number / self.composition.fps for number in self.numbers), self.spec.shutter))


def plan(files: Iterable[OutputFile], identity: Mapping[str, str]) -> Iterator[Segment]:
    """Describes each segment of each file, in order.

    A segment that an earlier file has too is not described again: it has that one's key, and its job has no frames.
    """
    earlier = OrderedDict[Hashable, str]()
    for composition, spec, segments, alone in _runs(files):
        times = [number / composition.fps for numbers in segments for number in numbers]
        coming, own = composition.recipes(times, spec.shutter), dict[Hashable, str]()
        burn_in = BurnIn(composition) if spec.options.burn_in else None
        cuts = composition.cut_starts
        for numbers in segments:
            encoding = for_segment(spec.encoding, numbers, cuts)
            setting = identity, encoding, composition.viewport
            recipes, described = list(itertools.islice(coming, len(numbers))), []
            likeness = None if alone or burn_in else (repr(setting[1:]), *(recipe.identity for recipe in recipes))
            if key := earlier.pop(likeness, None):
                earlier[likeness] = key
            else:
                described = [recipe.describe() for recipe in recipes]
                if burn_in or spec.options.overlay_only:
                    stamps = (burn_in.items(number) if burn_in else () for number in numbers)
                    changes = (partial(_as_delivered, stamp, spec.options.overlay_only) for stamp in stamps)
                    described = list(map(mapped, described, changes))
                key = segment_key(setting, described)
                if likeness and len(own) * spec.shutter.samples < MOST_REMEMBERED:
                    own[likeness] = key
            job = RenderJob(composition.film.renderer, encoding, composition.viewport, described)
            yield Segment(numbers, key, job)
        earlier |= own
        while len(earlier) * spec.shutter.samples > MOST_REMEMBERED:
            earlier.popitem(last=False)


def _runs(files: Iterable[OutputFile]) -> Iterator[tuple[Composition, OutputSpec, list[range], bool]]:
    """Joins files that follow each other in one film, to describe them from one visit. The flag marks an only run."""
    run, alone = None, True
    for file in files:
        if run and run[:2] == (file.composition, file.spec) and run[2][-1].stop <= file.ranges[0].start:
            run[2].extend(file.segments)
            continue
        if run:
            alone = False
            yield *run, alone
        run = file.composition, file.spec, file.segments
    if run:
        yield *run, alone


def _as_delivered(stamp: tuple[OverlayItem, ...], overlay_only: bool, frame: AnyFrame) -> AnyFrame:
    return Frame(None if overlay_only else frame.scene, frame.overlay + stamp)
