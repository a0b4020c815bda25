"""Renders a range of frames to a file, as segments shared among workers."""

import itertools
import multiprocessing
import os
import tempfile
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path

from codescan_render.assets.files import written_whole
from codescan_render.encode.video import join_segments
from codescan_render.errors import BadInput, RenderFailed
from codescan_render.project import Project
from codescan_render.render.workers import render_segment, start_worker


def segments_of(numbers: range, length: int) -> list[range]:
    """`numbers`, cut at every multiple of `length`."""
    cuts = range(numbers.start - numbers.start % length, numbers.stop, length)
    return [range(max(cut, numbers.start), min(cut + length, numbers.stop)) for cut in cuts]


def render_film(
    project: Project, numbers: range, target: Path, device: int, jobs: int | None, progress: Callable[[int], None]
) -> None:
    if target.suffix.lower() != ".mp4":
        raise BadInput(f"{target}: the name of a film ends in .mp4.")
    segments = segments_of(numbers, round(project.fps))
    jobs = min(jobs or len(os.sched_getaffinity(0)), len(segments))
    frames = project.frames([number / project.fps for number in numbers])
    spawn = multiprocessing.get_context("spawn")
    drawn = spawn.Value("q", 0)
    with written_whole(target) as draft, tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, f"{segment.start}.mp4") for segment in segments]
        waiting = zip(segments, paths, strict=True)
        running: set[Future[None]] = set()
        pool = ProcessPoolExecutor(jobs, spawn, start_worker, (project.recipe, device, drawn))
        try:
            while True:
                for segment, path in itertools.islice(waiting, 2 * jobs - len(running)):
                    running.add(
                        pool.submit(render_segment, list(itertools.islice(frames, len(segment))), path, project.fps)
                    )
                if not running:
                    break
                done, running = wait(running, 0.2, FIRST_COMPLETED)
                for future in done:
                    future.result()
                progress(drawn.value)
        except BrokenProcessPool:
            raise RenderFailed("A worker died, perhaps for lack of memory. Try fewer --jobs.") from None
        finally:
            for process in list(pool._processes.values()):
                process.kill()
            pool.shutdown(cancel_futures=True)
        join_segments(paths, draft, project.fps)
