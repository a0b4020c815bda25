"""Runs a function on a second thread, so that encoding one frame overlaps with drawing the next."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVarTuple

Arguments = TypeVarTuple("Arguments")


@contextmanager
def one_behind(work: Callable[[*Arguments], None]) -> Iterator[Callable[[*Arguments], None]]:
    """Yields a function that waits for the last call of `work`, raises its error, and starts the next on a thread."""
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(lambda: None)

        def submit(*arguments: *Arguments) -> None:
            nonlocal working
            working.result()
            working = thread.submit(work, *arguments)

        yield submit
        working.result()
