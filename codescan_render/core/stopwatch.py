"""Times the stages of a frame, for `bench`."""

import time
from collections import defaultdict
from collections.abc import Callable


class Stopwatch:
    """This stopwatch does nothing, so that a render which is not being timed pays nothing."""

    def lap(self, stage: str) -> None:
        """Adds the time since the last lap to `stage`."""


class RunningStopwatch(Stopwatch):
    """This stopwatch adds up the seconds of each stage."""

    def __init__(self, settle: Callable[[], object]) -> None:
        """`settle` waits until the device has finished its queued work, as `glFinish` does."""
        self.seconds: dict[str, float] = defaultdict(float)
        self._settle, self._last = settle, time.perf_counter()

    def lap(self, stage: str) -> None:
        self._settle()
        now = time.perf_counter()
        self.seconds[stage] += now - self._last
        self._last = now
