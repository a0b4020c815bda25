"""The files that a command reads. Each is recorded, with its digest, at the place where it is opened.

A frame's description holds an `Asset` for each file that it shows, and that `Asset` is the only way to the file's
bytes. So the digest in a cache key is always that of the bytes which were drawn.
"""

import hashlib
import io
import json
import os
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, TypeVar

from codescan_render.core.errors import BadInput, RenderFailed

T = TypeVar("T")


class FileChanged(RenderFailed):
    """A file is no longer what it was when its digest was taken."""

    def __str__(self) -> str:
        return f"{self.args[0]}: it changed during the render. Run the command again."


class Stamp(NamedTuple):
    """The fields of a file's `stat` that show, without reading it, whether it has changed. Times are nanoseconds."""

    inode: int
    size: int
    modified: int
    status_changed: int
    """A program can set `modified` back, but not this. It also moves when only a permission or a link changes."""

    @classmethod
    def of(cls, status: os.stat_result) -> "Stamp":
        return cls(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@dataclass(frozen=True)
class Asset:
    """One version of one file. Its `repr` is its digest alone, so a cache key does not depend on where it lies."""

    path: Path = field(hash=False, repr=False)
    """The path as the user gave it, which messages use."""
    digest: str
    location: Path = field(hash=False, repr=False)
    """The absolute path, which still holds if the working directory changes."""
    stamp: Stamp = field(hash=False, repr=False)

    @staticmethod
    def at(path: Path) -> "Asset":
        """Takes the digest of the file as it is now."""
        with _refusing_unreadable(path):
            status = path.stat()
            if not stat.S_ISREG(status.st_mode):
                kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
                raise BadInput(f"{path}: this is {kind}. Name a file.")
            if not status.st_size:
                raise BadInput(f"{path}: the file is empty.")
            location, stamp = path.absolute(), Stamp.of(status)
            return Asset(path, _digest(location, stamp), location, stamp)

    def changed(self) -> bool:
        """Whether the file has been edited, replaced or removed."""
        try:
            stamp = Stamp.of(self.location.stat())
            same = stamp[:3] == self.stamp[:3]
            return not same or (stamp != self.stamp and _digest(self.location, stamp) != self.digest)
        except OSError:
            return True

    def require_unchanged(self) -> None:
        if self.changed():
            raise FileChanged(self.path)

    def open(self) -> io.BufferedReader:
        """Opens the file, unless it has changed. A reader that keeps it open should check again afterwards."""
        self.require_unchanged()
        return self.location.open("rb")

    def read(self) -> bytes:
        with self.open() as file:
            data = file.read()
        self.require_unchanged()
        return data


@lru_cache(maxsize=4096)
def _digest(location: Path, _: Stamp) -> str:
    """Returns the start of a file's SHA-256. The stamp is only a part of the cache's key."""
    with location.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:24]


@contextmanager
def _refusing_unreadable(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        # Windows words an error differently for each call that meets it.
        raise BadInput(f"{path}: {os.strerror(error.errno or 0)}.") from None


def decode_text(data: bytes, path: Path) -> str:
    """Returns a file's text, with `\\n` for each line end. It is UTF-8, unless a byte-order mark says otherwise."""
    try:
        return io.TextIOWrapper(io.BytesIO(data), encoding=json.detect_encoding(data)).read()
    except UnicodeError:
        raise BadInput(f"{path}: not UTF-8 text. Save it as UTF-8.") from None


class Inputs:
    """The record of the files that one command reads. They are watched, and no output may replace one."""

    def __init__(self, *others: "Inputs") -> None:
        """Starts with all that `others` have recorded."""
        self.assets: set[Asset] = {asset for other in others for asset in other.assets}
        self._protected: set[Path] = {path for other in others for path in other._protected}
        self._missing: set[Path] = {path for other in others for path in other._missing}
        self._loaded: list[object] = []

    def asset(self, path: Path) -> Asset:
        return self.add(Asset.at(path))

    def add(self, asset: Asset) -> Asset:
        self.assets.add(asset)
        self.protect(asset.location)
        return asset

    def load(self, loader: Callable[[Asset], T], path: Path) -> T:
        """Reads a file with `loader`. The result is kept alive, so a weakly cached loader does not read it twice."""
        loaded = loader(self.asset(path))
        self._loaded.append(loaded)
        return loaded

    def text(self, path: Path, limit: int) -> str:
        """Reads a text file of at most `limit` bytes. It is read once and whole, so a later edit changes nothing."""
        with _refusing_unreadable(path), path.open("rb") as file:
            data = file.read(limit + 1)
        if len(data) > limit:
            raise BadInput(f"{path}: larger than the limit of {limit >> 20} MB.")
        self.protect(path)
        return decode_text(data, path)

    def first_file(self, candidates: Iterable[Path]) -> Path | None:
        """Returns the first candidate that exists. Those before it are watched, since one of them would replace it."""
        for path in candidates:
            if path.is_file():
                return path
            self._missing.add(path.absolute())
        return None

    def protect(self, path: Path) -> None:
        """Forbids outputs to replace a file, whether or not this command goes on to read it."""
        self._protected.add(path.absolute())

    def same_file(self, path: Path) -> Path | None:
        """Returns the input that `path` leads to, under any spelling or link, if there is one."""
        for protected in self._protected if os.path.exists(path) else ():  # noqa: PTH110 (Path's own can raise)
            with suppress(OSError):
                if protected.samefile(path):
                    return protected
        return None

    def outdated(self) -> bool:
        """Whether opening the film again would read other assets."""
        return any(asset.changed() for asset in self.assets) or any(path.is_file() for path in self._missing)

    def require_unchanged(self) -> None:
        for asset in self.assets:
            asset.require_unchanged()
