"""Work that a second thread does while the first goes on."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVarTuple

Arguments = TypeVarTuple("Arguments")


@contextmanager
def one_behind(work: Callable[[*Arguments], None]) -> Iterator[Callable[[*Arguments], None]]:
    """Runs `work` on another thread, at most one call behind the caller. Its errors are raised in the caller."""
    with ThreadPoolExecutor(1) as thread:
        working = thread.submit(lambda: None)

        def hand_over(*arguments: *Arguments) -> None:
            nonlocal working
            working.result()
            working = thread.submit(work, *arguments)

        yield hand_over
        working.result()
