"""Renders ranges of a composition's frames to files."""

import itertools
import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.errors import RenderFailed
from codescan_render.core.inputs import Inputs
from codescan_render.core.outputs import require_distinct, require_writable, written_whole
from codescan_render.core.units import Size
from codescan_render.encode.codecs import GIF, SEQUENCE
from codescan_render.encode.gif import write_gif
from codescan_render.encode.join import Chapter, join_video
from codescan_render.encode.sequence import PngSequence
from codescan_render.render.cache.keys import CODE, renderer_identity
from codescan_render.render.cache.store import Lease, SegmentCache, leased, opened_store
from codescan_render.render.devices import find_driver
from codescan_render.render.options import OutputSpec
from codescan_render.render.planning import OutputFile, plan
from codescan_render.render.workers.dispatch import Dispatcher, Segment
from codescan_render.render.workers.machine import default_jobs, shortage, usable_cores
from codescan_render.render.workers.pool import LocalPool, WorkerPool


class Progress(NamedTuple):
    """The counts of frames so far, with the size and rate of the first file and the driver that draws."""

    total: int
    drawn: int
    reused: int
    size: Size
    fps: float
    driver: str


class Rendered(NamedTuple):
    file: Path
    frames: int
    drawn: int
    """The number of its frames that were not already in the cache."""
    driver: str


OnProgress = Callable[[Progress], object]


class _FileLayout(NamedTuple):
    """What is needed to join a file's segments. It holds no composition, so a batch can keep hundreds."""

    path: Path
    spec: OutputSpec
    segments: Sequence[range]
    film: range
    shots: Mapping[str, range]

    @property
    def numbers(self) -> list[int]:
        return list(itertools.chain(*self.segments))

    @property
    def sequence(self) -> PngSequence:
        return PngSequence(self.path, self.spec.encoding, self.numbers, self.film, self.shots)


def render_files(
    outputs: Iterable[OutputFile], progress: OnProgress | None = None, also_read: Inputs | None = None
) -> list[Rendered]:
    """Renders files with one pool of workers, which the first file's options configure.

    No file is written until all frames are drawn. `outputs` is iterated more than once, so it cannot be an iterator. No
    output may replace a file that a film reads, or one in `also_read`.
    """
    files, inputs = list[_FileLayout](), Inputs(also_read or Inputs())
    for output in outputs:
        film = output.composition
        shots = {name: film.frames_of(shot) for name, shot in film.shots.items()}
        files.append(_FileLayout(output.path, output.spec, output.segments, film.frame_numbers(), shots))
        inputs = Inputs(inputs, output.inputs)
    if not files:
        return []
    options = files[0].spec.options
    require_distinct(file.path for file in files)
    folders = [
        one.sequence.require_writable(inputs) if one.spec.container is SEQUENCE else require_writable(one.path, inputs)
        for one in files
    ]
    driver = find_driver(options.device, shortcuts=options.shortcuts)
    identity, total = renderer_identity(driver), sum(len(file.numbers) for file in files)

    def start_pool() -> WorkerPool:
        if options.scheduler:
            from codescan_render.render.workers.cluster import ClusterPool

            return ClusterPool(options.scheduler, identity)
        largest = max((file.spec.encoding.size for file in files), key=math.prod)
        most = default_jobs(largest, gpu=not driver.software, video_memory=driver.video_memory)
        jobs = options.jobs or min(most, sum(len(file.segments) for file in files))
        threads = 1 if options.jobs else usable_cores() // jobs
        return LocalPool(driver, identity[CODE], jobs, threads, store.frame_cache(identity[CODE]))

    def report(drawn: int, reused: int) -> None:
        if progress:
            first = files[0].spec.encoding
            progress(Progress(total, drawn, reused, first.size, float(first.fps), str(driver)))

    rendered = []
    with opened_store(keep=options.cache) as store, leased(store) as lease:
        _require_room(store, lease, files, folders, plan(outputs, identity))
        with _writing(store.folder):
            stored = iter(Dispatcher(lease, inputs, report).run(plan(outputs, identity), start_pool))
        for file in files:
            parts = list(zip(file.segments, stored, strict=False))
            with _writing(file.path):
                _deliver(file, [segment.path for _, segment in parts], inputs)
            drawn = sum(len(numbers) for numbers, segment in parts if segment.drawn)
            rendered.append(Rendered(file.path, len(file.numbers), drawn, str(driver)))
    return rendered


def _require_room(
    store: SegmentCache, lease: Lease, files: list[_FileLayout], folders: list[Path], segments: Iterator[Segment]
) -> None:
    """Raises RenderFailed if a disk lacks room for the segments, or for the `files` in their `folders`."""
    sizes = [file.spec.encoding.least_bytes(len(file.numbers)) for file in files]
    needs = zip(files, folders, sizes, strict=True)
    outputs = [(folder, size) for file, folder, size in needs if file.spec.container is not GIF]
    if not shortage([*outputs, (store.folder, sum(sizes))]):
        return
    # Only now is it worth describing the film twice, to see how much of it is stored already.
    missing = {key: job.encoding.least_bytes(len(numbers)) for numbers, key, job in segments if not lease.find(key)}
    if lack := shortage([*outputs, (store.folder, sum(missing.values()))]):
        raise RenderFailed(f"{lack} Make room, perhaps with `codescan-render cache clear`, or render less.")


@contextmanager
def _writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RenderFailed(f"{place}: {error.strerror}. Once that is put right, run the command again.") from None


def _deliver(file: _FileLayout, segments: Sequence[Path], inputs: Inputs) -> None:
    spec, numbers = file.spec, file.numbers
    if spec.container is SEQUENCE:
        file.sequence.write(segments, inputs)
        return
    with written_whole(file.path, inputs) as draft:
        if spec.container is GIF:
            write_gif(segments, draft, spec.encoding)
            return
        chapters = [Chapter(*shot) for shot in file.shots.items()]
        join_video(segments, draft, spec.container, spec.encoding, numbers, chapters, spec.soundtrack)
        if spec.soundtrack:
            spec.soundtrack.asset.require_unchanged()
