"""Finds what each frame of a film is made of: which cuts show, and the page at each instant of the exposure."""

import itertools
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from codescan_render.protocol.editing import OverlayItem
from codescan_render.protocol.film import AnyFrame, Frame, Moment
from codescan_render.render.assembly import Programme
from codescan_render.render.cut import Cut
from codescan_render.render.exposure import Dissolve, Exposure
from codescan_render.render.sources import Playback, Source

SAMPLES_AT_ONCE = 4000
"""A visit is played once for this many instants of the film, in whatever order the cuts show them."""


class Page(NamedTuple):
    """The page at one instant, with the earliest source that shows it so."""

    source: Source
    moment: Moment


class Sample(NamedTuple):
    """One instant of one cut."""

    cut: Cut
    elapsed: Fraction
    page: Page | None
    """None stands for a card."""
    graphics: tuple[OverlayItem, ...]
    overlay: bool

    def describe(self) -> AnyFrame:
        if self.page is None:
            return Frame(None, self.graphics)
        scene, items = self.cut.describe(self.elapsed, self.page.moment, overlay=self.overlay)
        return Frame(scene, items + self.graphics)

    @property
    def identity(self) -> Hashable:
        """Samples that agree in this have the same description."""
        cut = self.cut
        return self.page and (self.page.source, cut.trim, cut.moves, self.elapsed, self.overlay), self.graphics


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
            pages = iter(self._pages(asked))
            for cut in unchecked:
                cut.check([page.moment for page in itertools.islice(pages, len(cut.checked_times)) if page])
            self._checked = True
            for layers in frames:
                yield Recipe(
                    [
                        (self._samples(cuts[cut], elapsed, time, offsets, pages), opacity)
                        for cut, elapsed, time, opacity in layers
                    ]
                )

    def _pages(self, asked: Sequence[tuple[Cut, Fraction]]) -> list[Page | None]:
        """Returns the page at some seconds into each cut. Where a twin looks the same, its visit serves."""
        shown = {index: (cut, cut.trim.at(elapsed)) for index, (cut, elapsed) in enumerate(asked) if not cut.card}
        earliest = {index: (cut.original, time) for index, (cut, time) in shown.items()}
        # The visit of every cut is acted out, whether or not it shows now, so that a bad beat is not found late.
        unplayed = [cut.original for cut in self._programme.cuts if not (self._checked or cut.card)]
        pages = _played(earliest, unplayed)
        pages |= _played(
            {
                index: (cut.source, time)
                for index, (cut, time) in shown.items()
                if self._overlay and cut.page and (twin := cut.source.twin) and twin.differs_at(pages[index].moment)
            }
        )
        return [pages.get(index) for index in range(len(asked))]

    def _samples(
        self, cut: Cut, elapsed: Fraction, time: Fraction, offsets: Sequence[Fraction], pages: Iterator[Page | None]
    ) -> list[Sample]:
        samples: list[Sample] = []
        for offset, page in zip(offsets, pages, strict=False):
            if page and samples and (first := samples[0].page) and page.moment.cuts != first.moment.cuts:
                # The last instant before the page jumps stands in for those after it, so edges get all their samples.
                samples.append(samples[-1])
            else:
                graphics = cut.graphics(elapsed + offset, self._titles(time, offset), overlay=self._overlay)
                samples.append(Sample(cut, elapsed + offset, page, graphics, self._overlay))
        return samples

    def _titles(self, time: Fraction, offset: Fraction) -> list[OverlayItem]:
        """Returns the film's titles and its caption. A caption changes between frames, and never within one."""
        captions = self._programme.captions
        latest = bisect_right(captions, time, key=lambda caption: caption.start)
        items = [item for title in self._programme.titles for item in title.items(time + offset)]
        return [*items, *(captions[latest - 1].items(time) if latest else ())]


def _played(asked: dict[int, tuple[Source, Fraction]], also: Iterable[Source] = ()) -> dict[int, Page]:
    """Plays each visit once, for all the times that are asked of it."""
    wanted = defaultdict[Playback, set[Fraction]](set, {source.playback: set() for source in also})
    for source, time in asked.values():
        wanted[source.playback].add(time)
    moments = {playback: playback.moments(times) for playback, times in wanted.items()}
    return {index: Page(source, moments[source.playback][time]) for index, (source, time) in asked.items()}
