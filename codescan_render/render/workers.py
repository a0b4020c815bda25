"""Worker processes, each with its own GL context, that draw and encode a segment at a time."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Iterator, Sequence
from fractions import Fraction
from multiprocessing.sharedctypes import Synchronized
from pathlib import Path

from codescan_render.encode.video import encode_segment
from codescan_render.film import Frame
from codescan_render.project import Recipe
from codescan_render.render.studio import Studio, find_driver
from codescan_render.units import Pixels

_worker: tuple[Recipe, Studio, "Synchronized[int]"]


def start_worker(recipe: Recipe, device: int, drawn: "Synchronized[int]") -> None:
    global _worker
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    # One process to a core beats llvmpipe's own threads, which idle through all that is not rasterising.
    os.environ["LP_NUM_THREADS"] = "0"
    _worker = recipe, Studio(recipe.open(), recipe.size, find_driver(str(device))), drawn


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def render_segment(frames: Sequence[Frame], path: Path, fps: Fraction) -> None:
    recipe, studio, drawn = _worker

    def pictures() -> Iterator[Pixels]:
        for frame in frames:
            yield studio.draw(frame)
            with drawn.get_lock():
                drawn.value += 1

    encode_segment(path, pictures(), recipe.size, fps, studio.stopwatch)
