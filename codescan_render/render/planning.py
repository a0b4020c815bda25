"""Splits the files to be rendered into segments, and describes the frames of each."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.inputs import Inputs
from codescan_render.protocol.editing import OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame
from codescan_render.render.bit_rate import for_segment
from codescan_render.render.burn_in import BurnIn
from codescan_render.render.cache.keys import PluginVersion, segment_key, segments_of
from codescan_render.render.composition import Composition
from codescan_render.render.exposure import Exposure, mapped
from codescan_render.render.options import OutputSpec
from codescan_render.render.workers.dispatch import Segment
from codescan_render.render.workers.jobs import RenderJob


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

    @property
    def inputs(self) -> Inputs:
        """The record of all that is read in rendering it."""
        inputs = Inputs(self.composition.inputs)
        if self.spec.soundtrack:
            inputs.add(self.spec.soundtrack.asset)
        return inputs

    def exposures(self) -> Iterator[Exposure]:
        """Describes each of its frames, in order."""
        return self.composition.exposures((number / self.composition.fps for number in self.numbers), self.spec.shutter)


def plan(files: Iterable[OutputFile], identity: Mapping[str, str]) -> Iterator[Segment]:
    """Yields each segment of each file, in order, with its cache key. `identity` is the `renderer_identity`."""
    for file in files:
        composition, options, exposures = file.composition, file.spec.options, file.exposures()
        burn_in, cuts = BurnIn(composition) if options.burn_in else None, composition.cut_starts
        film, viewport, plugin = composition.film, composition.viewport, PluginVersion.of(composition.film)
        for numbers in file.segments:
            described = []
            for number in numbers:
                stamp = burn_in.items(number) if burn_in else ()
                described.append(mapped(next(exposures), partial(_as_delivered, stamp, options.overlay_only)))
            encoding = for_segment(file.spec.encoding, numbers, cuts)
            key = segment_key((identity, plugin, encoding, viewport), described)
            yield Segment(numbers, key, RenderJob(film.renderer, encoding, viewport, described, plugin))


def _as_delivered(stamp: tuple[OverlayItem, ...], overlay_only: bool, frame: AnyFrame) -> AnyFrame:
    return Frame(None if overlay_only else frame.scene, frame.overlay + stamp)
