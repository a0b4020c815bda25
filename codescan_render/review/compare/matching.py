"""Compares two videos, folders or stills: matches their files and frames, and names what only one side has."""

import filecmp
import math
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np

from codescan_render.assets.clips import Clip, open_clip
from codescan_render.assets.timing import FrameTimes
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.review.compare.media import Folder, LazyFrame, files_under, open_folder, still_frame, video_frames
from codescan_render.review.compare.result import Comparison, Difference, Findings, Pair, compare_pairs, listed
from codescan_render.review.compare.scores import DEFAULT, Tolerance
from codescan_render.review.compare.sound import compare_sound, has_sound

_Match = tuple[LazyFrame | None, LazyFrame | None]
_Labels = tuple[str, str]
OnProgress = Callable[[int, int], object]
_SAME_RATE = 1e-5
"""The fraction by which two readings of one frame rate may differ. FFmpeg takes Matroska's 60000/1001 for 19001/317."""


class Sides:
    """The two things to compare. Making it lists their files and protects them in `inputs`, but reads none."""

    def __init__(self, before: Path, after: Path, inputs: Inputs, report: Collection[Path] = ()) -> None:
        """The `report`'s files are skipped if they lie in a subfolder of a side, as `out/diff` does of `.`."""
        self._paths, self._inputs = (before, after), inputs
        self._labels = str(before), str(after)
        roots = {os.path.realpath(path) for path in self._paths}
        skipped = {
            Path(os.path.realpath(file.parent), file.name)
            for file in report
            if os.path.realpath(file.parent) not in roots
        }
        self._files = [files_under(path, skipped) if path.is_dir() else [path] for path in self._paths]
        for file in (*self._files[0], *self._files[1]):
            inputs.protect(file)

    def compare(self, tolerance: Tolerance = DEFAULT, progress: OnProgress = lambda done, total: None) -> Comparison:
        """Folders are matched by file name, videos by time, and a video with a folder in order."""
        first, second = (
            open_folder(path, files, self._inputs) if path.is_dir() else open_clip(self._inputs.asset(path))
            for path, files in zip(self._paths, self._files, strict=True)
        )
        plan = _Plan(tolerance)
        stills = [isinstance(side, Clip) and side.still for side in (first, second)]
        if stills[0] != stills[1]:
            image, other = self._labels if stills[0] else self._labels[::-1]
            raise BadInput(f"{image} is one image and {other} is not. Give two videos, two folders or two images.")
        if isinstance(first, Folder) and isinstance(second, Folder):
            if not (first.stills or first.videos or second.stills or second.videos):
                raise BadInput(f"{self._labels[0]} and {self._labels[1]} hold no pictures to compare.")
            plan.add_folders(first, second, self._labels)
        elif isinstance(first, Folder) or isinstance(second, Folder):
            plan.add_in_order(first, second, self._labels)
        elif stills[0]:
            name = self._paths[0].name
            plan.add_stills([(still_frame(name, first.asset), still_frame(name, second.asset))])
        else:
            plan.add_videos(first, second)
        found = Findings(plan.differences, plan.caveats)._asdict()
        return compare_pairs(plan.pairs(progress), tolerance, labels=self._labels, notes=plan.notes, **found)


class _Plan:
    """Collects the frames to compare, and the differences that are known before any frame is decoded."""

    def __init__(self, tolerance: Tolerance) -> None:
        self.differences: list[Difference] = []
        self.notes: list[str] = []
        self.caveats: list[str] = []
        self._tolerance, self._total = tolerance, 0
        # A video's batch is a generator that opens it only for its turn, so a folder may hold any number of them.
        self._batches: list[tuple[str | None, Iterable[_Match]]] = []

    def add_stills(self, matches: Sequence[_Match]) -> None:
        if unlike := [one.name for one, other in matches if one and other and one.later_pages != other.later_pages]:
            self.differences.append(Difference("file", f"The pages after the first differ in {listed(unlike)}."))
        self._total += len(matches)
        self._batches.append((None, matches))

    def add_folders(self, first: Folder, second: Folder, labels: _Labels) -> None:
        self._compare_counts(len(first.stills), len(second.stills), labels)
        names = sorted(first.stills | second.stills, key=_natural)
        self.add_stills([(first.stills.get(name), second.stills.get(name)) for name in names])
        for name in sorted(first.videos.keys() & second.videos.keys(), key=_natural):
            self.add_videos(first.videos[name], second.videos[name], f"{name}, ")
        for label, one, other in (labels[0], first, second), (labels[1], second, first):
            if lacking := [*other.videos.keys() - one.videos.keys(), *other.others.keys() - one.others.keys()]:
                self.differences.append(Difference("missing", f"Missing from {label}: {listed(sorted(lacking))}."))
        shared = sorted(first.others.keys() & second.others.keys())
        if changed := [name for name in shared if not _same_bytes(first.others[name], second.others[name])]:
            self.differences.append(Difference("file", f"These files differ: {listed(changed)}."))

    def add_videos(self, first: Clip, second: Clip, prefix: str = "") -> None:
        ours, theirs, labels = first.timing, second.timing, (str(first.asset.path), str(second.asset.path))
        assert ours is not None and theirs is not None
        self._compare_counts(len(ours), len(theirs), labels)
        if ours.period and theirs.period and math.isclose(ours.period, theirs.period, rel_tol=_SAME_RATE):
            theirs = replace(theirs, period=ours.period, length=theirs.length * ours.period / theirs.period)
        if ours.period != theirs.period:
            self._differs("rate", "frame rate", _rate(ours), _rate(theirs), labels)
        elif moved := [i for i in range(min(len(ours), len(theirs))) if ours.time_of(i) != theirs.time_of(i)]:
            text = f"The frame rate varies differently, from {prefix}frame {moved[0]} on."
            self.differences.append(Difference("rate", text))
        if first.pixel_aspect != second.pixel_aspect:
            self._differs("size", "pixel aspect", first.pixel_aspect, second.pixel_aspect, labels)
        sound = compare_sound(first.asset, second.asset, self._tolerance)
        self.differences += sound.differences
        self.caveats += sound.caveats
        indices = _by_time(ours, theirs)
        if first.size != second.size:
            indices = indices[:1]
            self.notes.append("Videos of different sizes are not scored, so only one frame was read.")

        def matches() -> Iterator[_Match]:
            with video_frames(first, prefix) as before, video_frames(second, prefix) as after:
                for i, j in indices:
                    yield None if i is None else before[i], None if j is None else after[j]

        self._total += len(indices)
        self._batches.append((prefix, matches()))

    def add_in_order(self, first: Folder | Clip, second: Folder | Clip, labels: _Labels) -> None:
        """Matches a video's frames with a folder's stills."""
        counts = [len(side.stills if isinstance(side, Folder) else side.timing or ()) for side in (first, second)]
        self._compare_counts(counts[0], counts[1], labels)
        for side in first, second:
            if isinstance(side, Folder) and (rest := [*side.videos, *side.others]):
                self.caveats.append(f"Not compared, since they are not stills: {listed(rest)}.")
            elif isinstance(side, Clip) and has_sound(side.asset):
                self.caveats.append(f"The sound of {side.asset.path} was not compared, since a folder has none.")

        def matches() -> Iterator[_Match]:
            with _in_order(first) as before, _in_order(second) as after:
                yield from zip_longest(before, after)

        self._total += max(counts)
        self._batches.append(("" if isinstance(first, Clip) else None, matches()))

    def pairs(self, progress: OnProgress) -> Iterator[Pair]:
        done = 0
        for video, matches in self._batches:
            for before, after in matches:
                yield _read(before, after, video)
                progress(done := done + 1, self._total)

    def _compare_counts(self, before: int, after: int, labels: _Labels) -> None:
        if before != after:
            self._differs("count", "frame count", before, after, labels)

    def _differs(self, kind: Any, what: str, before: object, after: object, labels: _Labels) -> None:
        text = f"The {what} differs: {before} in {labels[0]}, {after} in {labels[1]}."
        self.differences.append(Difference(kind, text))


def _read(before: LazyFrame | None, after: LazyFrame | None, video: str | None) -> Pair:
    one, other = (frame.read() if frame else None for frame in (before, after))
    frames = [frame for frame in (before, after) if frame]
    time = next((frame.time for frame in frames if frame.time is not None), None)
    # Neighbouring frames of a video fail alike: one a second is enough to look at.
    group = None if video is None else (video, int(time or 0), len(frames))
    hidden = bool(one and other and np.array_equal(one.bitmap, other.bitmap) and not one.same_values(other))
    return Pair(frames[0].name, one.bitmap if one else None, other.bitmap if other else None, time, group, hidden)


def _in_order(side: Folder | Clip) -> AbstractContextManager[list[LazyFrame]]:
    if isinstance(side, Clip):
        return video_frames(side)
    return nullcontext([side.stills[name] for name in sorted(side.stills, key=_natural)])


def _by_time(first: FrameTimes, second: FrameTimes) -> list[tuple[int | None, int | None]]:
    times = map(first.time_of, range(len(first)))
    shared = [(i, second.index_at(time) if time < second.length else None) for i, time in enumerate(times)]
    return [*shared, *((None, j) for j in range(len(second)) if second.time_of(j) >= first.length)]


def _natural(name: str) -> tuple[list[str | int], str]:
    """Returns a key that sorts 9.000 before 10.000."""
    return [int(part) if i % 2 else part for i, part in enumerate(re.split("([0-9]+)", name))], name


def _same_bytes(first: Path, second: Path) -> bool:
    try:
        return filecmp.cmp(first, second, shallow=False)
    except OSError as error:
        raise BadInput(f"{error.filename}: {error.strerror}.") from None


def _rate(timing: FrameTimes) -> str:
    return f"{float(1 / timing.period):g} fps" if timing.period else "variable"
