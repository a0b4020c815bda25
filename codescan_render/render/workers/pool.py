"""The workers on this machine, as the process that feeds them sees them."""

import os
import pickle
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

import psutil  # type: ignore[import-untyped]

from codescan_render.assets.fitted_frames import Shelf
from codescan_render.core.errors import RenderFailed
from codescan_render.render.cache.store import user_caches
from codescan_render.render.workers.jobs import PackedJob
from codescan_render.render.workers.worker import DONE, DREW, send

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
    """Draws segments, for as many threads at once as it has `places`."""

    places: int

    def draw(self, job: PackedJob, path: Path, drew: Callable[[], object]) -> None:
        """Writes the segment of a job to `path`. It may call `drew` after each frame."""

    def close(self) -> None:
        """Ends the work at once, which makes any `draw` raise."""


class _Worker:
    def __init__(self, threads: int) -> None:
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "OPENBLAS_NUM_THREADS": "1",
            # glibc would serve ever larger blocks from its heap, which each segment's encoder leaves full of holes.
            "MALLOC_MMAP_THRESHOLD_": str(2 << 20),
            "MALLOC_TRIM_THRESHOLD_": str(16 << 20),
            "MALLOC_ARENA_MAX": "1",
            # One process to a core beats llvmpipe's own threads, which idle through all that is not rasterising.
            "LP_NUM_THREADS": str(threads if threads > 1 else 0),
        }
        # Not multiprocessing, which would run the caller's main script again in each worker.
        command = [sys.executable, "-P", "-m", "codescan_render.render.workers.worker"]
        # In a process group of its own, a worker leaves Ctrl-C to its parent. Each system reads one of the two options.
        self._process = subprocess.Popen(
            command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            process_group=0,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        assert self._process.stdin and self._process.stdout
        self.requests, self._answers = self._process.stdin, self._process.stdout

    def receive(self) -> Any:
        return pickle.loads(pickle.load(self._answers))

    def hold(self, held: bool) -> None:
        if self._process.poll() is None:
            with suppress(psutil.Error):
                process = psutil.Process(self._process.pid)
                process.suspend() if held else process.resume()

    def end(self) -> int:
        """Kills the process, unless it has already ended, and returns its exit status."""
        self._process.kill()
        status = self._process.wait()
        for pipe in self.requests, self._answers:
            with suppress(OSError):
                pipe.close()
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
    """Starts a worker only when a segment finds none free."""

    def __init__(
        self, driver: "Driver", code_digest: str, places: int, threads: int = 1, shelf: Shelf | None = None
    ) -> None:
        """A worker refuses to run any code but that of `code_digest`, and gives llvmpipe so many `threads`."""
        self.places, self._threads = places, threads
        self._greeting = driver, code_digest, shelf, threads > 1 or not driver.software
        self._all: list[_Worker] = []
        self._free: list[_Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def draw(self, job: PackedJob, path: Path, drew: Callable[[], object]) -> None:
        messages: list[object] = [(path, job)]
        with self._lock:
            if self._closed:
                raise RenderFailed("The render was stopped.")
            if not self._free:
                self._all.append(_Worker(self._threads))
                self._free.append(self._all[-1])
                messages.insert(0, self._greeting)
            worker = self._free.pop()
        try:
            for message in messages:
                send(worker.requests, message)
            while (answer := worker.receive()) == DREW:
                drew()
        # A ValueError comes of a pipe that `close` has closed, and an UnpicklingError of an answer that was cut short.
        except (EOFError, OSError, ValueError, pickle.UnpicklingError):
            raise _death(worker.end(), path) from None
        if answer != DONE:
            raise answer
        self._free.append(worker)

    def hold(self, held: bool) -> None:
        """Suspends every worker where it is, or lets them go on, so that something more urgent has all the cores."""
        with self._lock:
            for worker in self._all:
                worker.hold(held)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.end()
