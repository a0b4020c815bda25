"""Takes each segment of a render from the cache if it is there, and otherwise has a pool of workers draw it."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.errors import RenderFailed
from codescan_render.core.inputs import Inputs
from codescan_render.render.cache.store import Lease
from codescan_render.render.workers.jobs import PackedJob, RenderJob
from codescan_render.render.workers.pool import WorkerDied, WorkerPool

ATTEMPTS = 3
DESCRIBED_AHEAD = 2
"""The number of segments that are described ahead of the pool, so that no worker waits for one."""
REPORT_SECONDS = 0.2


class Segment(NamedTuple):
    numbers: range
    key: str
    job: RenderJob


class StoredSegment(NamedTuple):
    path: Path
    drawn: bool
    """Whether the segment had to be drawn, and was not reused."""


class Dispatcher:
    """Feeds a pool a few segments at a time, so that memory does not grow with the film's length."""

    def __init__(self, lease: Lease, inputs: Inputs, report: Callable[[int, int], object]) -> None:
        """`report` is called several times a second with the numbers of frames drawn and reused."""
        self._lease, self._inputs, self._report = lease, inputs, report
        self._paths: dict[str, Path] = {}
        self._drawn: dict[str, int] = {}
        self._reused = 0
        self._running: set[Future[None]] = set()

    def run(self, segments: Iterable[Segment], start_pool: Callable[[], WorkerPool]) -> list[StoredSegment]:
        """Returns each segment's file in the cache, in order. The pool is started only if one has to be drawn."""
        keys, pool = [], None
        with ExitStack() as started:
            for numbers, key, job in segments:
                if key not in self._drawn and key not in self._paths and (path := self._lease.find(key)):
                    self._paths[key] = path
                missing = key not in self._drawn and key not in self._paths
                keys.append((key, missing))
                if missing:
                    if pool is None:
                        pool = start_pool()
                        threads = ThreadPoolExecutor(pool.places)
                        started.callback(threads.shutdown, cancel_futures=True)
                        started.callback(pool.close)
                    self._drawn[key] = 0
                    self._running.add(threads.submit(self._draw, pool, numbers, key, job.packed()))
                else:
                    self._reused += len(numbers)
                self._wait(pool.places + DESCRIBED_AHEAD - 1 if pool else 0)
            self._wait(0)
        return [StoredSegment(self._paths[key], drawn) for key, drawn in keys]

    def _wait(self, most: int) -> None:
        """Waits until no more than `most` segments are unfinished."""
        while True:
            timeout = REPORT_SECONDS if len(self._running) > most else 0
            done, self._running = wait(self._running, timeout, FIRST_COMPLETED)
            for future in done:
                future.result()
            self._report(sum(self._drawn.values()), self._reused)
            if len(self._running) <= most:
                return

    def _draw(self, pool: WorkerPool, numbers: range, key: str, job: PackedJob) -> None:
        def drew() -> None:
            self._drawn[key] += 1

        for attempt in range(1, ATTEMPTS + 1):
            self._drawn[key] = 0
            try:
                pool.draw(job, self._lease.draft(key), drew)
                break
            except WorkerDied as death:
                if attempt == ATTEMPTS:
                    frames = f"Frames {numbers[0]} to {numbers[-1]}"
                    raise RenderFailed(
                        f"{frames}: a worker died on each of {ATTEMPTS} tries ({death.cause}). "
                        f"{death.advice} The same command resumes."
                    ) from None
        self._inputs.require_unchanged()
        self._paths[key], self._drawn[key] = self._lease.keep(key), len(numbers)
