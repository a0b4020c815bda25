"""Notices when a file that the film was read from is saved again."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from codescan_render.core.inputs import Asset, Inputs, Stamp

Stamps = dict[Path, Stamp | None]
"""The state of each of some files, which is None for one that is missing."""


def stamp_of(path: Path) -> Stamp | None:
    try:
        return Stamp.of(path.stat())
    except (OSError, ValueError):
        return None


class WatchedInputs(Inputs):
    """Records each file's `Stamp` before it is read, so that one which is missing or refused is watched too."""

    def __init__(self, stamps: Stamps, texts: Mapping[Path, str]) -> None:
        """The `texts` are read in place of their files, so that an edit can be tried before it is saved."""
        super().__init__()
        self._stamps, self._texts = stamps, texts
        self.own: Stamps = {}
        """The files that were tried through these inputs, and not through others that share the `stamps`."""

    def outdated(self) -> bool:
        return any(stamp_of(path) != stamp for path, stamp in self.own.items())

    def watch(self, path: Path) -> Path:
        self.own[path.absolute()] = self._stamps.setdefault(path.absolute(), stamp_of(path))
        return path

    def asset(self, path: Path) -> Asset:
        return super().asset(self.watch(path))

    def text(self, path: Path, limit: int) -> str:
        self.protect(path)
        return self._texts[path] if path in self._texts else super().text(path, limit)

    def first_file(self, candidates: Iterable[Path]) -> Path | None:
        return super().first_file(map(self.watch, candidates))

    def protect(self, path: Path) -> None:
        super().protect(self.watch(path))


class Watcher:
    """Polls a few dozen files, which works on every disk and needs no list of folders."""

    def __init__(self, stamps: Stamps) -> None:
        self._stamps, self._seen = stamps, dict(stamps)

    def stamped_anew(self) -> Stamps:
        return {path: stamp_of(path) for path in self._stamps}

    def saved(self) -> bool:
        """Whether a file has changed, and has not changed again since the last call."""
        before, self._seen = self._seen, self.stamped_anew()
        return self._seen != self._stamps and self._seen == before
