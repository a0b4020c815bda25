"""The segments that the page plays. Workers draw them in the background, nearest the playhead first."""

import math
from collections import OrderedDict
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

from codescan_render.assets.frame_cache import FrameCache
from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.inputs import FileChanged
from codescan_render.encode.codecs import PNG, Encoding
from codescan_render.render.cache.keys import Code, segment_key, segments_of
from codescan_render.render.workers.dispatch import ATTEMPTS
from codescan_render.render.workers.machine import default_jobs
from codescan_render.render.workers.pool import LocalPool, WorkerDied
from codescan_render.studio.pictures import PreviewJob
from codescan_render.studio.version import QUICK, Version

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

MOST_FPS = 30
MOST_WORKERS = 8
MOST_KEPT = 1200
"""The most segments on disk, which is ten minutes of film. Those of earlier versions stay, for an undo."""
BEHIND = 4
"""A segment behind the playhead counts as this many times as far off as one ahead."""


class PreviewSegments:
    """Schedules and stores the preview segments. Its methods are called from the studio's own thread."""

    def __init__(self, folder: Path, driver: "Driver", jobs: int | None, frame_cache: FrameCache | None) -> None:
        self._folder = folder
        self.playhead: int | None = None
        """The frame that a page last showed. Nothing is drawn until there is one."""
        most = default_jobs(QUICK, gpu=not driver.software, video_memory=driver.video_memory)
        self._pool = LocalPool(driver, Code().digest, jobs or min(most, MOST_WORKERS), frame_cache=frame_cache)
        self._threads = ThreadPoolExecutor(self._pool.places)
        self._stored = OrderedDict[str, None]()
        self._drawing: dict[str, Future[None]] = {}
        self._version: Version | None = None
        self._ranges: list[range] = []
        self._keys: dict[range, str] = {}
        self._step, self._failures, self._held = 1, 0, False

    def show(self, version: Version | None) -> None:
        self._version, self._ranges, self._keys, self._failures = version, [], {}, 0
        if project := version and version.project:
            self._step = math.ceil(project.fps / MOST_FPS)
            self._ranges = segments_of(project.frame_numbers(), project.fps, project.cut_starts)

    @property
    def listing(self) -> dict[str, object]:
        """The message for the page: each segment's frames, with its key once ready. It holds every `step`th frame."""
        ready = {numbers: key for numbers, key in self._keys.items() if key in self._stored}
        listed = [(numbers.start, numbers.stop, ready.get(numbers)) for numbers in self._ranges]
        return {"version": self._version and self._version.number, "step": self._step, "segments": listed}

    def path(self, key: str) -> Path | None:
        return self._folder / key if key in self._stored else None

    def work(self) -> bool:
        """Collects one finished segment, or describes or starts one. Returns whether there was anything to do."""
        for key, drawn in self._drawing.items():
            if drawn.done():
                self._collect(key)
                return True
        if not self._version or self.playhead is None or self._failures >= ATTEMPTS:
            return False
        free = len(self._drawing) < self._pool.places
        for numbers in sorted(self._ranges, key=self._distance)[: MOST_KEPT // 2]:
            known = self._keys.get(numbers)
            if known is None or (free and known not in self._stored and known not in self._drawing):
                self._describe(self._version, numbers, start=free)
                return True
        return False

    def hold(self, held: bool) -> None:
        """Pauses the workers, or lets them go on."""
        if held != self._held:
            self._held = held
            self._pool.hold(held)

    def close(self) -> None:
        self._pool.close()
        self._threads.shutdown(cancel_futures=True)

    def _distance(self, numbers: range) -> int:
        ahead = numbers.start - (self.playhead or 0)
        return ahead if ahead + len(numbers) > 0 else -BEHIND * ahead

    def _describe(self, version: Version, numbers: range, *, start: bool) -> None:
        project, raster, exposures = version.project, version.raster(), version.exposures(numbers[:: self._step])
        key = self._keys[numbers] = segment_key([raster], exposures)
        if key in self._stored:
            self._stored.move_to_end(key)
        elif start and key not in self._drawing:
            job = PreviewJob(project.film.renderer, Encoding(PNG, raster.size, project.fps), raster.viewport, exposures)
            self._drawing[key] = self._threads.submit(self._pool.draw, job.packed(), self._folder / key, lambda: None)

    def _collect(self, key: str) -> None:
        try:
            self._drawing.pop(key).result()
        except (BadInput, RenderFailed, WorkerDied, OSError) as error:
            (self._folder / key).unlink(missing_ok=True)
            self._failures += 1
            # A file that has changed is about to be read again.
            if self._failures == ATTEMPTS and not isinstance(error, FileChanged):
                cause = f"a worker died ({error.cause}). {error.advice}" if isinstance(error, WorkerDied) else error
                raise RenderFailed(f"The film cannot be drawn for playing: {cause}") from None
            return
        self._stored[key] = None
        if len(self._stored) > MOST_KEPT:
            (self._folder / self._stored.popitem(last=False)[0]).unlink(missing_ok=True)
