"""Writes files atomically, through a temporary draft, and refuses to replace a file that the command reads."""

import os
import shutil
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.scratch import locked_folder


def require_replaceable(target: Path, inputs: Inputs) -> None:
    """Refuses a target that is one of the `inputs`, or that is there but is not a regular file."""
    # The path is resolved first: `missing/../input.mp4` does not exist yet, but would once its folder had been made.
    destination = _real_path(target)
    if found := inputs.same_file(destination):
        alias = "" if found == target.absolute() else f" as {found}"
        raise BadInput(f"{target}: this command reads that file{alias}, so it will not replace it. Name another --out.")
    with _refusing_unwritable(target):
        if destination.exists() and not destination.is_file():
            kind = "a folder" if destination.is_dir() else "a pipe or a device"
            raise BadInput(f"{target}: this is {kind}. Name a file.")


def require_distinct(targets: Iterable[Path]) -> None:
    """Refuses two targets of one command that are the same file, by a link or on a disk that ignores case or form.

    Names that differ only in case or in Unicode form are refused on every disk, since the files may be copied to any.
    """
    seen: dict[object, Path] = {}
    for target in targets:
        decomposed = unicodedata.normalize("NFD", str(_real_path(target)))
        identities: list[object] = [unicodedata.normalize("NFD", decomposed.casefold())]
        with suppress(OSError):
            # Some file systems number every file 0.
            if (status := target.stat()).st_ino:
                identities.append((status.st_dev, status.st_ino))
        for identity in identities:
            if identity in seen:
                other = "another output" if seen[identity] == target else seen[identity]
                raise BadInput(f"{target}: this is the same file as {other}, or would be on some disks. Rename one.")
            seen[identity] = target


def is_portable_name(name: str) -> bool:
    """Whether every system can have a file of this name. Windows takes `aux.mp4` for a device, and refuses `a?.mp4`."""
    from pathvalidate import is_valid_filename

    return is_valid_filename(name, "universal")


def require_writable(target: Path, inputs: Inputs) -> Path:
    """Refuses, before any work is done, what `written_whole` would. Returns the folder that the file will be in."""
    with _drafts([target], inputs):
        return _real_path(target).parent


@contextmanager
def written_whole(target: Path, inputs: Inputs) -> Iterator[Path]:
    """Yields a new, empty file, which replaces `target` only if the block succeeds. Missing folders are made."""
    with written_together([target], inputs) as (draft,):
        yield draft


@contextmanager
def written_together(targets: Sequence[Path], inputs: Inputs) -> Iterator[list[Path]]:
    """Does as `written_whole` does for several files, none of which is replaced until all are written."""
    with _drafts(targets, inputs) as drafts:
        yield drafts
        for target in targets:
            require_replaceable(target, inputs)
        for target, draft in zip(targets, drafts, strict=True):
            destination = _real_path(target)
            with suppress(FileNotFoundError):
                shutil.copymode(destination, draft)
            draft.replace(destination)


def _real_path(target: Path) -> Path:
    """Returns the file that is really written: a symbolic link stays, and what it leads to is replaced."""
    return Path(os.path.realpath(target))


@contextmanager
def _drafts(targets: Sequence[Path], inputs: Inputs) -> Iterator[list[Path]]:
    """Yields an empty file for each target, on the same disk. Any that the block leaves in place is removed."""
    drafts, folders = list[Path](), dict[Path, Path]()
    with ExitStack() as opened:
        for target in targets:
            _require_windows_name(target)
            require_replaceable(target, inputs)
            with _refusing_unwritable(target):
                if (parent := _real_path(target).parent) not in folders:
                    folders[parent] = opened.enter_context(locked_folder(parent))
                drafts.append(folders[parent] / f"{len(drafts)}.part{target.suffix}")
                drafts[-1].touch()
        yield drafts


def _require_windows_name(target: Path) -> None:
    # Windows would not fail on such a name, but write to a device, or to a hidden stream of another file.
    for name in Path(os.path.normpath(target)).parts[bool(target.anchor) :] if os.name == "nt" else ():
        if name != os.pardir and not is_portable_name(name):
            raise BadInput(f'{target}: Windows allows no file or folder to be named "{name}". Name another --out.')


@contextmanager
def _refusing_unwritable(target: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise BadInput(f"{target}: cannot be written ({error.strerror}: {error.filename}).") from None
