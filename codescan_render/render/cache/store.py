"""The store of finished segments, which any number of renders may use at once.

    segments/KEY.CHECKSUM   a segment, renamed into place when whole
    footage/KEY             a frame of large footage, fitted to a screen: see assets/frame_cache.py
    runs/NAME/lock          locked for as long as that render lives
    runs/NAME/KEY.held      a segment which that render needs
    runs/NAME/KEY.part      one that it is drawing

The system drops a lock when its process dies, however it dies, so nothing is ever left locked.
"""

import hashlib
import math
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import platformdirs

from codescan_render.core.errors import BadInput
from codescan_render.core.scratch import scratch_folder

if TYPE_CHECKING:
    from codescan_render.assets.frame_cache import FrameCache

LIMIT_VARIABLE = "CODESCAN_CACHE_GB"
DEFAULT_LIMIT_GB = 10
LARGEST_LIMIT_GB = 1e9
"""No disk is this large, so any higher limit means the same."""


def user_caches() -> Path:
    """Returns the folder that programs keep their caches in. XDG_CACHE_HOME moves it on every system."""
    return Path(os.environ.get("XDG_CACHE_HOME", "").strip() or platformdirs.user_cache_path())


class Usage(NamedTuple):
    segments: int
    bytes: int
    """The size of the segments and of the fitted frames."""


class SegmentCache:
    def __init__(self, folder: Path, limit: int) -> None:
        """`limit` is the size, in bytes, that the store is trimmed to."""
        self.folder, self.limit = folder, limit
        self.segments, self.footage, self.runs = folder / "segments", folder / "footage", folder / "runs"

    @classmethod
    def of_user(cls) -> Self:
        given = os.environ.get(LIMIT_VARIABLE) or str(DEFAULT_LIMIT_GB)
        with suppress(ValueError):
            if 0 <= float(given) < math.inf:
                return cls(user_caches() / "codescan-render", round(min(float(given), LARGEST_LIMIT_GB) * 1e9))
        raise BadInput(f'{LIMIT_VARIABLE}="{given}": give the cache\'s size in gigabytes, such as 50.')

    def frame_cache(self, code_digest: str) -> "FrameCache | None":
        """Returns the place for fitted frames, if the store keeps anything."""
        from codescan_render.assets.frame_cache import FrameCache

        return FrameCache(self.footage, code_digest) if self.limit else None

    def usage(self) -> Usage:
        if not self.folder.is_dir():
            return Usage(0, 0)
        with self.locked():
            return self._usage_of(self._stats())

    def trim(self, limit: int) -> Usage:
        """Evicts the least recently used down to `limit` bytes, but none that a render holds. Returns what went."""
        if not self.folder.is_dir():
            return Usage(0, 0)
        with self.locked():
            held, stats, gone = self.sweep(), self._stats(), {}
            excess = sum(stat.st_size for stat in stats.values()) - limit
            for path in sorted(stats, key=lambda path: stats[path].st_mtime_ns):
                if (excess > 0 or not limit) and path.stem not in held:
                    # Windows will not remove a fitted frame while it is being read.
                    with suppress(*[PermissionError] * (path.parent == self.footage)):
                        path.unlink()
                        gone[path] = stats[path]
                        excess -= stats[path].st_size
        return self._usage_of(gone)

    def _stats(self) -> dict[Path, os.stat_result]:
        return {path: path.stat() for folder in (self.segments, self.footage) for path in folder.glob("*")}

    def _usage_of(self, stats: dict[Path, os.stat_result]) -> Usage:
        return Usage(sum(path.parent == self.segments for path in stats), sum(stat.st_size for stat in stats.values()))

    def sweep(self) -> set[str]:
        """Removes the folders of dead renders, and returns the keys that running ones hold. Lock the cache first."""
        held: set[str] = set()
        for run in self.runs.glob("*/"):
            if _is_locked(run / "lock"):
                held.update(path.stem for path in run.glob("*.held"))
            else:
                shutil.rmtree(run, ignore_errors=True)
        return held

    def locked(self) -> AbstractContextManager[object]:
        return _lock(self.folder / "lock")


class Lease:
    """One render's hold on the cache. No segment that it finds or adds is evicted until the render ends."""

    def __init__(self, store: SegmentCache, folder: Path) -> None:
        self._store, self._folder = store, folder
        self._listed = {path.stem: path for path in store.segments.iterdir()}

    def find(self, key: str) -> Path | None:
        """Returns the segment's file, or None if it is missing or fails its checksum."""
        path = self._listed.get(key)
        if path is None:
            return None
        with self._store.locked():
            (self._folder / f"{key}.held").touch()
        with suppress(OSError):
            if _is_whole(path):
                os.utime(path)
                return path
        with self._store.locked():
            self._listed.pop(key).unlink(missing_ok=True)
        return None

    def draft(self, key: str) -> Path:
        """Returns the file to write a segment to."""
        return self._folder / f"{key}.part"

    def keep(self, key: str) -> Path:
        """Moves a finished draft into the store."""
        path = self._store.segments / f"{key}.{_checksum(self.draft(key))}"
        with self._store.locked():
            (self._folder / f"{key}.held").touch()
            # Another render may have stored it meanwhile and be reading it, and Windows will not replace an open file.
            if path.exists() and _is_whole(path):
                self.draft(key).unlink()
                return path
            return self.draft(key).replace(path)


@contextmanager
def leased(store: SegmentCache) -> Iterator[Lease]:
    with ExitStack() as own_lock:
        try:
            for folder in store.segments, store.runs:
                folder.mkdir(parents=True, exist_ok=True)
            with store.locked():
                store.sweep()
                folder = Path(tempfile.mkdtemp(prefix="", dir=store.runs))
                own_lock.enter_context(_lock(folder / "lock"))
        except OSError as error:
            raise BadInput(
                f"{store.folder}: the cache cannot be written ({error.strerror}). "
                "Set XDG_CACHE_HOME to another folder, or give --no-cache."
            ) from None
        try:
            yield Lease(store, folder)
        except BaseException:
            # A render that stops short keeps all its work, even past the limit, so that it can resume.
            store.trim(store.limit)
            raise
        finally:
            with store.locked():
                # Windows will not remove a lock's file while it is open.
                own_lock.close()
                shutil.rmtree(folder, ignore_errors=True)
    store.trim(store.limit)


@contextmanager
def opened_store(*, keep: bool) -> Iterator[SegmentCache]:
    """Yields the user's cache, or if nothing is to be kept, a temporary one."""
    if keep:
        yield SegmentCache.of_user()
        return
    with scratch_folder() as folder:
        yield SegmentCache(folder, 0)


def _lock(path: Path, timeout: float = -1) -> AbstractContextManager[object]:
    from filelock import FileLock

    return FileLock(path, timeout, poll_interval=0.005)


def _is_locked(path: Path) -> bool:
    try:
        with _lock(path, timeout=0):
            return False
    except TimeoutError:
        return True


def _is_whole(segment: Path) -> bool:
    return segment.suffix == f".{_checksum(segment)}"


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]
