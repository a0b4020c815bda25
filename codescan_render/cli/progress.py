"""Progress on standard error: a bar on a terminal, plain lines anywhere else."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

LINE_EVERY = 10
"""Seconds."""


def say(text: str, quiet: bool = False) -> None:
    if not quiet:
        print(text, file=sys.stderr, flush=True)


@contextmanager
def frame_progress(total: int, quiet: bool) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the count of frames done."""
    started = printed = time.monotonic()

    def status(done: int) -> str:
        rate = done / max(time.monotonic() - started, 1e-9)
        left = "{}:{:02}".format(*divmod(round((total - done) / rate), 60)) if done else "-:--"
        return f"{done}/{total} frames, {rate:.1f} a second, {left} left"

    def print_line(done: int) -> None:
        nonlocal printed
        if time.monotonic() - printed >= LINE_EVERY:
            printed = time.monotonic()
            say(status(done), quiet)

    if quiet or not sys.stderr.isatty():
        yield print_line
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn

    columns = BarColumn(complete_style="#dbfffe"), TextColumn("{task.description}")
    with Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
        task = bar.add_task(status(0), total=total)
        yield lambda done: bar.update(task, completed=done, description=status(done))
