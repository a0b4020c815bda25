"""Samples a film: finds which cuts show in each frame, and the page's state at each instant of its exposure."""

import itertools
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from codescan_render.protocol.editing import OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame, Moment
from codescan_render.render.assembly import Programme
from codescan_render.render.cut import Cut
from codescan_render.render.exposure import Dissolve, Exposure
from codescan_render.timeline.edit_list import Layer

SAMPLES_AT_ONCE = 4000
"""The number of instants that are collected in one pass through a visit, whatever order the cuts show them in."""


class CutSample(NamedTuple):
    """One instant of one cut."""

    cut: Cut
    elapsed: Fraction
    """The cut's own time, in seconds."""
    moment: Moment | None
    """The page's state, or None if the cut does not show the visit."""
    graphics: tuple[OverlayItem, ...]
    """The card, titles, caption and fade that lie over the page."""

    def frame(self, *, overlay: bool) -> AnyFrame:
        scene, items = self.cut.describe(self.elapsed, self.moment, overlay=overlay)
        return Frame(scene, items + self.graphics)


SampledLayers = Sequence[tuple[Sequence[CutSample], float]]
"""The motion blur samples and the opacity of each cut that shows in one frame, the lowest cut first."""


class Sampler:
    def __init__(self, programme: Programme, *, overlay: bool) -> None:
        self._programme, self._overlay, self._checked = programme, overlay, False

    def sample(self, times: Iterable[Fraction], offsets: Sequence[Fraction]) -> Iterator[SampledLayers]:
        """Yields the frame at each of `times`, sampled at each of `offsets`, which are seconds from that time.

        If a beat or a camera anywhere in the film cannot be played, this raises BadInput before the first frame.
        """
        cuts, times = self._programme.cuts, iter(times)
        while some := list(itertools.islice(times, SAMPLES_AT_ONCE // len(offsets))):
            frames, unchecked = [self._programme.edit.layers(time) for time in some], () if self._checked else cuts
            asked = [(cut, elapsed) for cut in unchecked for elapsed in cut.checked_times]
            asked += [
                (cuts[layer.cut], layer.elapsed + offset) for layer in itertools.chain(*frames) for offset in offsets
            ]
            moments = iter(self._moments(asked))
            for cut in unchecked:
                cut.check([moment for moment in itertools.islice(moments, len(cut.checked_times)) if moment])
            self._checked = True
            for layers in frames:
                yield [(self._samples(layer, offsets, moments), layer.opacity) for layer in layers]

    def describe(self, layers: SampledLayers) -> Exposure:
        """Turns a frame that `sample` gave into the description that a renderer draws. This is the costly step."""
        exposure: Exposure = ()
        for samples, opacity in layers:
            frames = tuple(sample.frame(overlay=self._overlay) for sample in samples)
            exposure = Dissolve(exposure, frames, opacity) if exposure else frames
        return exposure

    def _moments(self, asked: Sequence[tuple[Cut, Fraction]]) -> list[Moment | None]:
        """Returns the page's state at some seconds into each cut, if it shows the visit. Each visit is played once."""
        # The visit of every cut is acted out, whether or not it shows now, so that a bad beat is not found late.
        wanted = {cut.source.playback: set[Fraction]() for cut in self._programme.cuts if cut.shows_visit}
        shown = [(cut.source.playback, cut.trim.at(elapsed)) if cut.shows_visit else None for cut, elapsed in asked]
        for playback, time in filter(None, shown):
            wanted[playback].add(time)
        moments = {playback: playback.moments(times) for playback, times in wanted.items()}
        return [moments[each[0]][each[1]] if each else None for each in shown]

    def _samples(self, layer: Layer, offsets: Sequence[Fraction], moments: Iterator[Moment | None]) -> list[CutSample]:
        """Returns a layer's sample at each offset, taking one of `moments` for each."""
        cut, samples = self._programme.cuts[layer.cut], list[CutSample]()
        for offset, moment in zip(offsets, moments, strict=False):
            if moment and samples and (first := samples[0].moment) and moment.cuts != first.cuts:
                # Motion blur never crosses a jump of the page. Repeating a sample keeps their number for antialiasing.
                samples.append(samples[-1])
            else:
                graphics = cut.graphics(layer.elapsed + offset, self._titles(layer.time, offset), overlay=self._overlay)
                samples.append(CutSample(cut, layer.elapsed + offset, moment, graphics))
        return samples

    def _titles(self, time: Fraction, offset: Fraction) -> list[OverlayItem]:
        """Returns the film's titles and its caption. A caption changes between frames, and never within one."""
        captions = self._programme.captions
        latest = bisect_right(captions, time, key=lambda caption: caption.start)
        items = [item for title in self._programme.titles for item in title.items(time + offset)]
        return [*items, *(captions[latest - 1].items(time) if latest else ())]
