"""Files named in a frame's description, and files written whole or not at all."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from codescan_render.errors import BadInput


@dataclass(frozen=True)
class Asset:
    """A file, known by its contents: two copies are equal, and its `repr` does not say where it lies."""

    path: Path = field(compare=False, repr=False)
    digest: str

    @classmethod
    def at(cls, path: Path) -> "Asset":
        try:
            with path.open("rb") as file:
                if not file.peek(1):
                    raise BadInput(f"{path}: the file is empty.")
                return cls(path, hashlib.file_digest(file, "sha256").hexdigest()[:24])
        except OSError as error:
            raise BadInput(f"{path}: {error.strerror}.") from None


def digest_of(values: object) -> str:
    """A short name for values whose `repr` says all there is to them."""
    return hashlib.sha256(repr(values).encode()).hexdigest()[:24]


def draft_for(target: Path) -> Path:
    """A new, empty file beside `target`, which shows that it can be written. Makes missing folders."""
    draft = target.absolute().with_name(f".{target.stem[:50]}.{os.getpid()}.part{target.suffix}")
    try:
        if target.is_dir():
            raise BadInput(f"{target}: this is a folder. Name a file.")
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.touch()
    except OSError as error:
        raise BadInput(f"{target}: cannot be written ({error.strerror}: {error.filename}).") from None
    return draft


@contextmanager
def written_whole(target: Path) -> Iterator[Path]:
    """Yields a path beside `target`, which takes its place only if the block succeeds."""
    draft = draft_for(target)
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
