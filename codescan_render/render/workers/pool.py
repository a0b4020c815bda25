"""Starts worker processes on this machine, and sends them segments to draw."""

import os
import pickle
import shutil
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from codescan_render.assets.frame_cache import FrameCache
from codescan_render.core.errors import RenderFailed
from codescan_render.render.cache.store import user_caches
from codescan_render.render.workers.child import start_child
from codescan_render.render.workers.jobs import PackedJob
from codescan_render.render.workers.worker import DONE, DREW, GO, HOLD, send

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

FULL_DISK_BYTES = 4 << 20
"""A disk with less room than this is taken to be full."""
KILLED = -9
"""The status of a process that was sent SIGKILL, which is how a system that is short of memory frees some."""


class WorkerDied(Exception):
    """A worker ended in the middle of a segment."""

    def __init__(self, cause: str, advice: str) -> None:
        """`cause` is a phrase, such as "bus error", and `advice` is a sentence."""
        super().__init__(cause, advice)
        self.cause, self.advice = cause, advice


class WorkerPool(Protocol):
    """Draws segments. Up to `places` threads may call `draw` at once."""

    places: int

    def draw(self, job: PackedJob, path: Path, drew: Callable[[], object]) -> None:
        """Writes the segment of a job to `path`. It may call `drew` after each frame."""

    def close(self) -> None:
        """Ends the work at once, which makes any `draw` raise."""


class _WorkerProcess:
    def __init__(self, threads: int) -> None:
        self._process = start_child(
            "codescan_render.render.workers.worker",
            OPENBLAS_NUM_THREADS="1",
            # glibc would serve ever larger blocks from its heap, which each segment's encoder leaves full of holes.
            MALLOC_MMAP_THRESHOLD_=str(2 << 20),
            MALLOC_TRIM_THRESHOLD_=str(16 << 20),
            MALLOC_ARENA_MAX="1",
            # One process to a core beats llvmpipe's own threads, which idle through all that is not rasterising.
            LP_NUM_THREADS=str(threads if threads > 1 else 0),
        )
        assert self._process.stdin and self._process.stdout
        self._requests, self.answers = self._process.stdin, self._process.stdout
        self._sending = threading.Lock()

    def send(self, message: object) -> None:
        with self._sending:
            send(self._requests, message)

    def end(self) -> int:
        """Ends the process, unless it has already ended, and returns its exit status."""
        self._process.kill()
        status = self._process.wait()
        # If that was only a launcher, the worker exits as its requests close, and has gone when its answers end.
        for step in self._requests.close, self.answers.read, self.answers.close:
            with suppress(OSError, ValueError):
                step()
        return status


def _death(status: int, draft: Path) -> WorkerDied:
    """Explains the exit `status` of a worker that was writing `draft`."""
    cause = str(signal.strsignal(-status)).lower() if status < 0 else f"exit {status}"
    # A driver maps its cache of shaders into memory, so a full disk kills it where a write would only fail.
    for folder in draft.parent, Path(os.environ.get("MESA_SHADER_CACHE_DIR") or user_caches()):
        with suppress(OSError):
            if shutil.disk_usage(folder).free < FULL_DISK_BYTES:
                return WorkerDied(cause, f"The disk that holds {folder} is full: make room on it.")
    if status == KILLED:
        return WorkerDied(cause, "If memory is short, try fewer --jobs.")
    return WorkerDied(cause, "`codescan-render doctor` checks the driver.")


class LocalPool:
    """A pool of up to `places` processes. Each is started only when a segment finds no other free."""

    def __init__(
        self, driver: "Driver", code_digest: str, places: int, threads: int = 1, frame_cache: FrameCache | None = None
    ) -> None:
        """Each worker checks that its code has the digest `code_digest`, and lets llvmpipe use `threads` threads."""
        self.places, self._threads = places, threads
        self._setup = driver, code_digest, frame_cache, threads > 1 or not driver.software
        self._all: list[_WorkerProcess] = []
        self._free: list[_WorkerProcess] = []
        self._lock, self._closed = threading.Lock(), False

    def draw(self, job: PackedJob, path: Path, drew: Callable[[], object]) -> None:
        messages: list[object] = [(path, job)]
        with self._lock:
            if self._closed:
                raise RenderFailed("The render was stopped.")
            if not self._free:
                self._all.append(_WorkerProcess(self._threads))
                self._free.append(self._all[-1])
                messages.insert(0, self._setup)
            worker = self._free.pop()
        try:
            for message in messages:
                worker.send(message)
            while (answer := pickle.loads(pickle.load(worker.answers))) == DREW:
                drew()
        # A ValueError comes of a pipe that `close` has closed, and an UnpicklingError of an answer that was cut short.
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise _death(worker.end(), path) from None
        if answer != DONE:
            raise answer
        self._free.append(worker)

    def hold(self, held: bool) -> None:
        """Pauses or resumes every worker, even in mid-frame, so that something more urgent can have all the cores."""
        with self._lock:
            for worker in self._all:
                # One that has died is noticed by the thread that it draws for.
                with suppress(OSError, ValueError):
                    worker.send(HOLD if held else GO)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.end()
