"""The files that a recipe reads: to see that they hold still during a render, and to send them to other machines."""

import io
import os
import pickle
from pathlib import Path
from typing import Any

from codescan_render.catalogue import film_named
from codescan_render.errors import RenderFailed
from codescan_render.project import Recipe


class _Packer(pickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.paths: set[Path] = set()

    def persistent_id(self, value: object) -> str | None:
        if not isinstance(value, Path):
            return None
        self.paths.add(value)
        return str(value.absolute())


class _Unpacker(pickle.Unpickler):
    def __init__(self, data: bytes, root: Path) -> None:
        super().__init__(io.BytesIO(data))
        self._root = root

    def persistent_load(self, name: str) -> Path:
        return copy_of(name, self._root)


def packed(value: object) -> bytes:
    """`value`, pickled so that its paths can be moved."""
    _Packer(file := io.BytesIO()).dump(value)
    return file.getvalue()


def unpacked(data: bytes, root: Path) -> Any:
    """Its paths lead to the copies under `root`."""
    return _Unpacker(data, root).load()


def copy_of(name: str, root: Path) -> Path:
    """Where the file whose absolute path is `name` has its copy under `root`."""
    return root / os.path.normpath(name).lstrip("/")


def source_files(recipe: Recipe) -> list[Path]:
    """Those that its settings name, and its pack's. A pack may have more of a kind than its film asks for."""
    packer = _Packer(io.BytesIO())
    packer.dump(recipe.settings)
    kinds = {(path.parent, path.suffix) for name in film_named(recipe.film).files if (path := recipe.assets / name)}
    pack = {path for folder, suffix in kinds for path in folder.glob(f"*{suffix}")}
    return sorted(path.absolute() for path in packer.paths | pack if path.is_file())


class Watch:
    """A worker reads a file some time after its digest was taken. If it changed between, the key would be a lie."""

    def __init__(self, recipe: Recipe) -> None:
        self._stamps = {path: _stamp(path) for path in source_files(recipe)}

    def changed(self) -> Path | None:
        return next((path for path, stamp in self._stamps.items() if _stamp(path) != stamp), None)

    def check(self) -> None:
        if path := self.changed():
            raise RenderFailed(f"{path}: it changed during the render. Run the command again.")


def _stamp(path: Path) -> tuple[int, int, int] | None:
    try:
        stat = path.stat()
    except OSError:
        return None
    return stat.st_ino, stat.st_size, stat.st_mtime_ns
