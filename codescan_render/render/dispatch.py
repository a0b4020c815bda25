"""Gets each segment of a render, from the store if it is there and otherwise from a crew."""

from collections.abc import Callable, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from codescan_render.errors import RenderFailed
from codescan_render.render.crew import Crew, WorkerDied
from codescan_render.render.exposure import Exposure
from codescan_render.render.sources import Watch, packed
from codescan_render.render.store import Lease

ATTEMPTS = 3
IN_HAND = 2
"""Segments described ahead of the crew, so that no worker waits for one."""
REPORT_SECONDS = 0.2


class Segment(NamedTuple):
    numbers: range
    key: str
    exposures: list[Exposure]


class Dispatch:
    """Holds only the descriptions of the segments being drawn, however long the film."""

    def __init__(self, lease: Lease, watch: Watch, report: Callable[[int, int], object]) -> None:
        """`report` is told now and then how many frames have been drawn, and how many reused."""
        self._lease, self._watch, self._report = lease, watch, report
        self.fresh: set[range] = set()
        """The segments that had to be drawn."""
        self._paths: dict[str, Path] = {}
        self._drawn: dict[str, int] = {}
        self._reused = 0
        self._running: set[Future[None]] = set()

    def run(self, segments: Iterable[Segment], hire: Callable[[], Crew]) -> dict[range, Path]:
        """The file of each segment. No crew is hired if none is missing."""
        keys, crew = {}, None
        with ExitStack() as hired:
            for numbers, key, exposures in segments:
                keys[numbers] = key
                if key in self._drawn or key in self._paths:
                    self._reused += len(numbers)
                elif path := self._lease.find(key):
                    self._paths[key] = path
                    self._reused += len(numbers)
                else:
                    if crew is None:
                        crew = hire()
                        threads = ThreadPoolExecutor(crew.places)
                        hired.callback(threads.shutdown, cancel_futures=True)
                        hired.callback(crew.close)
                    self.fresh.add(numbers)
                    self._drawn[key] = 0
                    self._running.add(threads.submit(self._draw, crew, numbers, key, packed(exposures)))
                self._wait(crew.places + IN_HAND - 1 if crew else 0)
            self._wait(0)
        return {numbers: self._paths[key] for numbers, key in keys.items()}

    def _wait(self, most: int) -> None:
        """Until no more than `most` segments are unfinished."""
        while True:
            patience = REPORT_SECONDS if len(self._running) > most else 0
            done, self._running = wait(self._running, patience, FIRST_COMPLETED)
            for future in done:
                future.result()
            self._report(sum(self._drawn.values()), self._reused)
            if len(self._running) <= most:
                return

    def _draw(self, crew: Crew, numbers: range, key: str, exposures: bytes) -> None:
        def drew() -> None:
            self._drawn[key] += 1

        for attempt in range(1, ATTEMPTS + 1):
            self._drawn[key] = 0
            try:
                crew.draw(exposures, self._lease.draft(key), drew)
                break
            except WorkerDied as death:
                if attempt == ATTEMPTS:
                    raise RenderFailed(
                        f"Frames {numbers[0]} to {numbers[-1]}: a worker died on each of {ATTEMPTS} tries ({death}). "
                        "If memory is short, try fewer --jobs. The same command resumes."
                    ) from None
        self._watch.check()
        self._paths[key], self._drawn[key] = self._lease.keep(key), len(numbers)
