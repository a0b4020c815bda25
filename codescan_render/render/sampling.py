"""Finds what each frame of a film is made of: which cuts show, and the page at each instant of the exposure."""

import itertools
from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from codescan_render.protocol.editing import OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame, Moment
from codescan_render.render.assembly import Programme
from codescan_render.render.cut import Cut
from codescan_render.render.exposure import Dissolve, Exposure

SAMPLES_AT_ONCE = 4000
"""A visit is played once for this many instants of the film, in whatever order the cuts show them."""


class Sample(NamedTuple):
    """One instant of one cut."""

    cut: Cut
    elapsed: Fraction
    moment: Moment | None
    """None stands for a card."""
    graphics: tuple[OverlayItem, ...]
    overlay: bool

    def describe(self) -> AnyFrame:
        if self.moment is None:
            return Frame(None, self.graphics)
        scene, items = self.cut.describe(self.elapsed, self.moment, overlay=self.overlay)
        return Frame(scene, items + self.graphics)

    @property
    def identity(self) -> Hashable:
        """Samples that agree in this have the same description."""
        cut = self.cut
        return self.moment and (cut.source, cut.trim, cut.moves, self.elapsed, self.overlay), self.graphics


class Recipe(NamedTuple):
    """A frame before it is described, which is the costly part."""

    layers: Sequence[tuple[Sequence[Sample], float]]
    """The samples of each cut that shows, the lowest first, with how far it has come in over those before it."""

    def describe(self) -> Exposure:
        exposure: Exposure = ()
        for samples, opacity in self.layers:
            frames = tuple(sample.describe() for sample in samples)
            exposure = Dissolve(exposure, frames, opacity) if exposure else frames
        return exposure

    @property
    def identity(self) -> Hashable:
        """Recipes that agree in this have the same description."""
        return tuple((tuple(sample.identity for sample in samples), opacity) for samples, opacity in self.layers)


class Sampler:
    def __init__(self, programme: Programme, *, overlay: bool) -> None:
        self._programme, self._overlay, self._checked = programme, overlay, False

    def recipes(self, times: Iterable[Fraction], offsets: Sequence[Fraction]) -> Iterator[Recipe]:
        """Yields the frame at each of `times`, sampled at each of `offsets` from then.

        A beat or a camera that cannot be played is refused first, wherever in the film it comes.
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
                yield Recipe(
                    [
                        (self._samples(cuts[cut], elapsed, time, offsets, moments), opacity)
                        for cut, elapsed, time, opacity in layers
                    ]
                )

    def _moments(self, asked: Sequence[tuple[Cut, Fraction]]) -> list[Moment | None]:
        """Returns the page's state at some seconds into each cut, or None for a card. Each visit is played once."""
        # The visit of every cut is acted out, whether or not it shows now, so that a bad beat is not found late.
        wanted = {cut.source.playback: set[Fraction]() for cut in self._programme.cuts if not cut.card}
        shown = [None if cut.card else (cut.source.playback, cut.trim.at(elapsed)) for cut, elapsed in asked]
        for playback, time in filter(None, shown):
            wanted[playback].add(time)
        moments = {playback: playback.moments(times) for playback, times in wanted.items()}
        return [moments[each[0]][each[1]] if each else None for each in shown]

    def _samples(
        self, cut: Cut, elapsed: Fraction, time: Fraction, offsets: Sequence[Fraction], moments: Iterator[Moment | None]
    ) -> list[Sample]:
        samples: list[Sample] = []
        for offset, moment in zip(offsets, moments, strict=False):
            if moment and samples and (first := samples[0].moment) and moment.cuts != first.cuts:
                # The last instant before the page jumps stands in for those after it, so edges get all their samples.
                samples.append(samples[-1])
            else:
                graphics = cut.graphics(elapsed + offset, self._titles(time, offset), overlay=self._overlay)
                samples.append(Sample(cut, elapsed + offset, moment, graphics, self._overlay))
        return samples

    def _titles(self, time: Fraction, offset: Fraction) -> list[OverlayItem]:
        """Returns the film's titles and its caption. A caption changes between frames, and never within one."""
        captions = self._programme.captions
        latest = bisect_right(captions, time, key=lambda caption: caption.start)
        items = [item for title in self._programme.titles for item in title.items(time + offset)]
        return [*items, *(captions[latest - 1].items(time) if latest else ())]
