"""Renders ranges of a project's frames to files."""

import itertools
import math
import tempfile
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from codescan_render.assets.files import draft_for, written_whole
from codescan_render.encode.codecs import GIF, SEQUENCE
from codescan_render.encode.gif import write_gif
from codescan_render.encode.join import Chapter, join_video
from codescan_render.encode.sequence import frame_name, write_sequence
from codescan_render.errors import RenderFailed
from codescan_render.film import Frame
from codescan_render.project import Project
from codescan_render.render.burn_in import BurnIn
from codescan_render.render.crew import Crew, LocalCrew
from codescan_render.render.dispatch import Dispatch, Segment
from codescan_render.render.exposure import exposures
from codescan_render.render.machine import default_jobs, shortage, usable_cores
from codescan_render.render.order import Options, Order, ending_of, place_order
from codescan_render.render.segments import renderer_identity, segment_key, segments_of
from codescan_render.render.sources import Watch, packed
from codescan_render.render.store import Lease, Store, leased
from codescan_render.render.studio import find_driver
from codescan_render.render.worker import Brief
from codescan_render.units import Size


class Progress(NamedTuple):
    """Counts of frames, and what they are being drawn as."""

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
    """Those of its frames that were not already in the cache."""
    driver: str


OnProgress = Callable[[Progress], object]


def render_range(
    project: Project,
    numbers: range,
    out: str | Path,
    options: Options | None = None,
    progress: OnProgress | None = None,
) -> Rendered:
    """Frames `numbers` to the file `out`, whose name picks the format."""
    order = place_order(project, ending_of(out), options or Options())
    return render_ranges(project, {Path(out): numbers}, order, progress)[0]


def render_ranges(
    project: Project, files: Mapping[Path, range], order: Order, progress: OnProgress | None = None
) -> list[Rendered]:
    """The ranges, which must not overlap, share one crew. No file is touched until every frame is drawn."""
    brief = Brief(project.recipe, order.encoding, find_driver(order.options.device))
    identity, watch = renderer_identity(brief.driver), Watch(project.recipe)
    cuts = {file: segments_of(numbers, project.fps) for file, numbers in files.items()}
    ranges = sorted(itertools.chain(*cuts.values()), key=lambda numbers: numbers.start)
    total = sum(map(len, ranges))
    homes = {}
    for file, numbers in files.items():
        draft = draft_for(file / frame_name(0) if order.container is SEQUENCE else file)
        draft.unlink()
        homes[numbers] = draft.parent

    def segments() -> Iterator[Segment]:
        return plan(project, ranges, order, identity)

    def hire() -> Crew:
        if order.options.scheduler:
            from codescan_render.render.cluster import ClusterCrew

            return ClusterCrew(order.options.scheduler, brief, identity)
        if order.options.jobs:
            return LocalCrew(packed(brief), order.options.jobs)
        jobs = min(default_jobs(order.encoding.size, gpu=not brief.driver.software), len(ranges))
        return LocalCrew(packed(brief), jobs, threads=usable_cores() // jobs)

    def report(drawn: int, reused: int) -> None:
        if progress:
            progress(Progress(total, drawn, reused, order.encoding.size, float(project.fps), str(brief.driver)))

    with _store(order.options) as store, leased(store) as lease:
        _require_room(store, lease, homes, order, segments)
        dispatch = Dispatch(lease, watch, report)
        with _writing(store.folder):
            paths = dispatch.run(segments(), hire)
        for file, numbers in files.items():
            with _writing(file):
                _deliver(project, [paths[cut] for cut in cuts[file]], file, numbers, order)
    return [
        Rendered(file, len(numbers), sum(len(cut) for cut in cuts[file] if cut in dispatch.fresh), str(brief.driver))
        for file, numbers in files.items()
    ]


def plan(project: Project, ranges: Sequence[range], order: Order, identity: Mapping[str, str]) -> Iterator[Segment]:
    """Describes the frames of each of `ranges`, which run forwards."""
    setting = identity, order.encoding, project.recipe.viewport
    frames = exposures(project, [number / project.fps for numbers in ranges for number in numbers], order.shutter)
    burn_in = BurnIn(project) if order.options.burn_in else None
    for numbers in ranges:
        described = []
        for number, exposure in zip(numbers, frames, strict=False):
            if order.options.overlay_only:
                exposure = tuple(Frame(None, frame.overlay) for frame in exposure)
            if burn_in:
                stamp = burn_in.items(number)
                exposure = tuple(Frame(frame.scene, frame.overlay + stamp) for frame in exposure)
            described.append(exposure)
        yield Segment(numbers, segment_key(setting, described), described)


@contextmanager
def _store(options: Options) -> Iterator[Store]:
    if options.cache:
        yield Store.of_user()
    else:
        with tempfile.TemporaryDirectory(prefix="codescan-render-") as folder:
            yield Store(Path(folder), 0)


def _require_room(
    store: Store, lease: Lease, homes: Mapping[range, Path], order: Order, segments: Callable[[], Iterator[Segment]]
) -> None:
    """`homes` are the folders that the ranges are delivered to."""
    least = order.encoding.least_bytes
    outputs = [] if order.container is GIF else [(home, least(len(numbers))) for numbers, home in homes.items()]
    if not shortage([*outputs, (store.folder, least(sum(map(len, homes))))]):
        return
    # Only now is it worth describing the film twice, to see how much of it is stored already.
    missing = {key: len(numbers) for numbers, key, _ in segments() if not lease.find(key)}
    if lack := shortage([*outputs, (store.folder, least(sum(missing.values())))]):
        raise RenderFailed(f"{lack} Make room, perhaps with `codescan-render cache clear`, or render less.")


@contextmanager
def _writing(place: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RenderFailed(f"{place}: {error.strerror}. Once that is put right, run the command again.") from None


def _deliver(project: Project, segments: Sequence[Path], file: Path, numbers: range, order: Order) -> None:
    if order.container is SEQUENCE:
        write_sequence(segments, file, numbers)
        return
    with written_whole(file) as draft:
        if order.container is GIF:
            write_gif(segments, draft, order.encoding)
        else:
            chapters = [
                Chapter(name, range(math.ceil(shot.start * project.fps), math.ceil(shot.end * project.fps)))
                for name, shot in project.shots.items()
            ]
            join_video(segments, draft, order.container, order.encoding, numbers, chapters, order.soundtrack)
