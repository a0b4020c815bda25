"""Plays a clip at one place or two, and decodes a frame ahead of its use."""

import os
from concurrent.futures import Future, ThreadPoolExecutor, wait

from codescan_render.assets.clips import Clip, ClipReader
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.core.units import Pixels

REWINDS_APART = 4
"""Two rewinds within this many reads mean that the clip is being played at two places."""

_DECODING = ThreadPoolExecutor(max((os.cpu_count() or 1) - 1, 1))


class Playheads:
    """Reads a clip's frames. Going back costs a seek, so a clip played at two places, as in a dissolve, gets two
    readers."""

    def __init__(self, clip: Clip, cache: FrameCache | None = None) -> None:
        self._clip, self._cache, self._since_rewind = clip, cache, REWINDS_APART
        self._positions: dict[ClipReader, int] = {}
        """The last frame that each reader gave, from the reader that has waited longest."""
        self._ahead: dict[int, Future[Pixels]] = {}

    def ahead(self, index: int) -> None:
        if not self._ahead:
            self._ahead[index] = _DECODING.submit(self._read, index)

    def frame(self, index: int) -> Pixels:
        begun = self._settle()
        return begun[index].result() if index in begun else self._read(index)

    def _settle(self) -> dict[int, Future[Pixels]]:
        """Calls off a reading that no thread has begun, since the caller would only wait, and returns any other."""
        begun, self._ahead = {index: future for index, future in self._ahead.items() if not future.cancel()}, {}
        wait(begun.values())
        return begun

    def _read(self, index: int) -> Pixels:
        return self.reader(index).frame(index)

    def reader(self, index: int) -> ClipReader:
        """Returns the reader that should give that frame next. No frame may have been asked for `ahead`."""
        positions = self._positions
        if behind := [reader for reader, position in positions.items() if position <= index]:
            reader = max(behind, key=positions.__getitem__)
            self._since_rewind += 1
        else:
            another = len(positions) < (2 if self._since_rewind < REWINDS_APART else 1)
            reader = ClipReader(self._clip, cache=self._cache) if another else next(iter(positions))
            self._since_rewind = 0 if positions else REWINDS_APART
        positions.pop(reader, None)
        positions[reader] = index
        return reader

    def close(self) -> None:
        self._settle()
        while self._positions:
            self._positions.popitem()[0].close()
