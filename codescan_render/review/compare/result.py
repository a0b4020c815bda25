"""Compares pairs of frames, with one pair in memory at a time, and holds the result."""

import re
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby
from typing import Literal, NamedTuple

from codescan_render.core.units import Size
from codescan_render.review.compare.diff_images import DiffImages, diff_images
from codescan_render.review.compare.scores import DEFAULT, UNDER_A_LEVEL, Bitmap, Scores, Tolerance, score, size_of

MOST_SHOWN = 48
SHOWN_PIXELS = 12_000_000
"""The most pixels that the report shows of one side, which is six frames at 1920×1080."""


class Pair(NamedTuple):
    """One frame from each side, or `None` where that side lacks it."""

    name: str
    before: Bitmap | None
    after: Bitmap | None
    time: Fraction | None = None
    group: Hashable = None
    """The report shows only the worst of the pairs in one group."""
    finely_different: bool = False
    """Whether the frames differ, though by too little for their 8-bit bitmaps to show it."""
    accepted: bool = False
    """Whether `after` is taking the place of `before`, so that their difference is no failure."""


class Difference(NamedTuple):
    """A way in which the two sides differ that no score measures."""

    kind: Literal["timing", "text", "size", "count", "rate", "missing", "file", "sound", "goldens"]
    text: str


class Findings(NamedTuple):
    """The result of comparing something other than pixels, such as sound or settings."""

    differences: Sequence[Difference] = ()
    caveats: Sequence[str] = ()
    """Reasons to call the two sides only alike, and not identical. They do not fail the comparison."""


class FrameResult(NamedTuple):
    """The scores of one pair of frames, and whether they pass."""

    name: str
    time: Fraction | None
    sizes: tuple[Size | None, Size | None]
    scores: Scores | None = None
    """The scores are `None` if one frame is missing or the sizes differ."""
    ratio: float = 0.0
    """The highest of the scores, each divided by its limit."""
    over: tuple[str, ...] = ()
    """The scores that are over their limits."""
    accepted: bool = False

    @property
    def status(self) -> Literal["same", "close", "different", "size", "missing"]:
        if self.scores is None:
            return "missing" if None in self.sizes else "size"
        return "different" if self.over else "close" if self.scores.peak else "same"

    @property
    def passed(self) -> bool:
        return self.accepted or self.status in ("same", "close")

    @property
    def rank(self) -> tuple[bool, float, float]:
        """The key that sorts the worst pair last."""
        return self.accepted or not self.passed, self.ratio, self.scores.mean if self.scores else 0.0


@dataclass(frozen=True)
class Comparison:
    labels: tuple[str, str]
    """The names of the two sides."""
    tolerance: Tolerance
    notes: tuple[str, ...]
    """The remarks that a reader should see first. They do not fail the comparison."""
    differences: tuple[Difference, ...]
    frames: tuple[FrameResult, ...]
    """The result of each pair, in the order compared."""
    shown: tuple[tuple[FrameResult, DiffImages], ...]
    """The images of the worst pairs, the worst first."""
    identical: bool
    """Whether nothing at all was found to differ, and nothing was skipped."""
    advice: str = ""
    """What the outcome means for the command that asked, and what to do. It is Markdown, and holds no user's text."""
    updated: bool = False
    """Whether the first side has since been made to match the second, so that the differences are no failure."""

    @property
    def failures(self) -> list[FrameResult]:
        """The pairs that failed, the worst first."""
        return sorted((frame for frame in self.frames if not frame.passed), key=lambda frame: frame.rank, reverse=True)

    @property
    def passed(self) -> bool:
        return self.updated or not (self.differences or self.failures)


def compare_pairs(
    pairs: Iterable[Pair],
    tolerance: Tolerance = DEFAULT,
    *,
    labels: tuple[str, str] = ("before", "after"),
    notes: Sequence[str] = (),
    differences: Sequence[Difference] = (),
    caveats: Sequence[str] = (),
) -> Comparison:
    """Judges each of `pairs`. Missing frames and differing sizes are added to the `differences` already known."""
    frames = []
    kept: dict[Hashable, tuple[FrameResult, DiffImages]] = {}
    for pair in pairs:
        frames.append(result := judge(pair, tolerance))
        if result.status != "same":
            _keep_if_among_worst(kept, pair, result)
    shown = sorted(kept.values(), key=lambda entry: entry[0].rank, reverse=True)
    found = list(differences)
    for before, after in dict.fromkeys(frame.sizes for frame in frames if frame.status == "size"):
        found.append(Difference("size", f"The size differs: {before} in {labels[0]}, {after} in {labels[1]}."))
    for side, label in enumerate(labels):
        if names := [frame.name for frame in frames if frame.sizes[side] is None and not frame.accepted]:
            found.append(Difference("missing", f"Missing from {label}: {listed(names)}."))
    identical = not found and not caveats and all(frame.status == "same" for frame in frames)
    return Comparison(labels, tolerance, (*caveats, *notes), tuple(found), tuple(frames), tuple(shown), identical)


def judge(pair: Pair, tolerance: Tolerance) -> FrameResult:
    before, after = (None if pixels is None else size_of(pixels) for pixels in (pair.before, pair.after))
    if pair.before is None or pair.after is None or before != after:
        return FrameResult(pair.name, pair.time, (before, after), accepted=pair.accepted)
    scores = Scores(peak=UNDER_A_LEVEL) if pair.finely_different else score(pair.before, pair.after)
    ratios = tolerance.ratios(scores, size_of(pair.before))
    over = tuple(name for name, ratio in ratios.items() if ratio > 1)
    return FrameResult(pair.name, pair.time, (before, after), scores, max(ratios.values()), over, pair.accepted)


def listed(names: Sequence[str]) -> str:
    """Returns all the names for a sentence. A long run that counts up by one is given by its ends."""

    def series(item: tuple[int, str]) -> object:
        place, name = item
        parts = re.search(r"([0-9]{1,9})([^0-9]*)$", name)
        return (name[: parts.start()], int(parts[1]) - place, parts[2]) if parts else place

    runs = ([name for _, name in run] for _, run in groupby(enumerate(names), series))
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 6 else ", ".join(run) for run in runs)


def _keep_if_among_worst(kept: dict[Hashable, tuple[FrameResult, DiffImages]], pair: Pair, result: FrameResult) -> None:
    group = object() if pair.group is None else pair.group
    full = len(kept) >= MOST_SHOWN or sum(images.pixels for _, images in kept.values()) >= SHOWN_PIXELS
    if group in kept or full:
        rival = group if group in kept else min(reversed(kept), key=lambda other: kept[other][0].rank)
        if result.rank <= kept[rival][0].rank:
            return
        del kept[rival]
    kept[group] = result, diff_images(pair.before, pair.after, result.scores)
