"""Shows progress on standard error: a bar on a terminal, and plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from codescan_render.render.delivery import Progress

LINE_EVERY = 10
"""The seconds between lines of progress, where there is no terminal to hold a bar."""


def say(text: str, quiet: bool = False) -> None:
    if not quiet:
        print(text, file=sys.stderr, flush=True)


def status(progress: "Progress", seconds: float) -> str:
    """Returns a line of progress. Reused frames take no time, so they count as done but not towards the speed."""
    done = progress.drawn + progress.reused
    line = f"{done}/{progress.total} frames" + (f" ({progress.reused} reused)" if progress.reused else "")
    if not progress.drawn:
        return line
    rate = progress.drawn / max(seconds, 1e-9)
    minutes, rest = divmod(round((progress.total - done) / rate), 60)
    return f"{line}, {rate:.{1 if rate >= 1 else 2}f} a second, {minutes}:{rest:02} left"


@contextmanager
def frame_progress(quiet: bool) -> Iterator[Callable[["Progress"], None]]:
    """Yields a render's `progress` callback. Nothing is printed before its first call, so an error stands alone."""
    started = printed = 0.0

    def show(progress: "Progress") -> None:
        nonlocal started, printed
        now = time.monotonic()
        if not started:
            started = printed = now
            say(f"{progress.total} frames of {progress.size} at {progress.fps:.5g} fps, on {progress.driver}", quiet)
        bar(progress.drawn + progress.reused, progress.total, status(progress, now - started))
        if now - printed >= LINE_EVERY and not sys.stderr.isatty():
            printed = now
            say(status(progress, now - started), quiet)

    try:
        with progress_bar(quiet) as bar:
            yield show
    except KeyboardInterrupt:
        say("Stopped. The same command takes up whatever is in the cache.", quiet or not started)
        raise


@contextmanager
def progress_bar(quiet: bool) -> Iterator[Callable[[int, int | None, str], None]]:
    """Yields a function that takes the work done, the total and a label. It draws a bar only on a terminal."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(complete_style="#dbfffe"), TextColumn("{task.description}")
    hidden = quiet or not sys.stderr.isatty()
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4, disable=hidden) as bar:
        task = bar.add_task("", visible=False)
        yield lambda done, total, label: bar.update(task, completed=done, total=total, description=label, visible=True)
