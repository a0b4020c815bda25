"""The workers on this machine, as the process that feeds them sees them."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from multiprocessing.connection import Pipe
from pathlib import Path
from typing import Protocol

from codescan_render.render.worker import DONE, DREW


class WorkerDied(Exception):
    """Says how."""


class Crew(Protocol):
    """Draws segments, for as many threads at once as it has `places`."""

    places: int

    def draw(self, exposures: bytes, path: Path, drew: Callable[[], object]) -> None:
        """Writes the segment of these packed exposures to `path`. It may call `drew` after each frame."""

    def close(self) -> None:
        """Ends the work at once, which makes any `draw` raise."""


class _Worker:
    def __init__(self, root: Path, threads: int) -> None:
        self.line, theirs = Pipe()
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(sys.path),
            "OPENBLAS_NUM_THREADS": "1",
            # One process to a core beats llvmpipe's own threads, which idle through all that is not rasterising.
            "LP_NUM_THREADS": str(threads if threads > 1 else 0),
        }
        # Not multiprocessing, which would run the caller's main script again in each worker.
        command = [sys.executable, "-P", "-m", "codescan_render.render.worker", str(theirs.fileno()), str(root)]
        # A blocked signal stays blocked in a child, so from its first instant a worker leaves Ctrl-C to its parent.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            with theirs:
                self.process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, env=environment, pass_fds=[theirs.fileno()]
                )
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)

    def end(self) -> int:
        self.process.kill()
        return self.process.wait()


class LocalCrew:
    """Starts a worker only when a segment finds none free."""

    def __init__(self, brief: bytes, places: int, threads: int = 1, root: Path = Path("/")) -> None:
        """`brief` is packed, and its paths are counted from `root`. `threads` are each worker's, for llvmpipe."""
        self.places, self._brief, self._threads, self._root = places, brief, threads, root
        self._all: list[_Worker] = []
        self._free: list[_Worker] = []
        self._lock, self._closed = threading.Lock(), False

    def draw(self, exposures: bytes, path: Path, drew: Callable[[], object]) -> None:
        messages = [os.fsencode(path), exposures]
        with self._lock:
            if self._closed:
                raise WorkerDied("the render was stopped")
            if not self._free:
                self._all.append(_Worker(self._root, self._threads))
                self._free.append(self._all[-1])
                messages.insert(0, self._brief)
            worker = self._free.pop()
        try:
            for message in messages:
                worker.line.send_bytes(message)
            while (answer := worker.line.recv()) == DREW:
                drew()
        except (EOFError, OSError):
            status = worker.process.wait()
            raise WorkerDied(str(signal.strsignal(-status)).lower() if status < 0 else f"exit {status}") from None
        if answer != DONE:
            raise answer
        self._free.append(worker)

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for worker in self._all:
                worker.end()
