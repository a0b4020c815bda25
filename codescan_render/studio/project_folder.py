"""The project's folder, which is the only place where the studio writes."""

import filecmp
import itertools
import os
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pathvalidate import sanitize_filename

from codescan_render.core.errors import BadInput
from codescan_render.core.resources import PACKAGE
from codescan_render.core.scratch import scratch_folder

MEDIA = "media"
MAX_DROP_BYTES = 8 << 30


def require_inside(folder: Path, path: Path) -> Path:
    """Returns `path`, unless it leads out of `folder` by its name or through a link."""
    if not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder)):
        raise BadInput(f"{path}: the studio writes only inside the project's folder, {folder.absolute()}.")
    return path


def numbered(path: Path) -> Iterator[Path]:
    """Yields `path`, and then the same name with -2, -3 and so on."""
    yield path
    yield from (path.with_stem(f"{path.stem}-{number}") for number in itertools.count(2))


def new_file(folder: Path, wanted: Path) -> Path:
    """Makes an empty file with the first free name like `wanted`. It never replaces one."""
    require_inside(folder, wanted.parent).mkdir(parents=True, exist_ok=True)
    path = next(path for path in numbered(wanted) if not os.path.lexists(path))
    path.touch(exist_ok=False)
    return path


@contextmanager
def scratch_beside(folder: Path, wanted: Path) -> Iterator[Path]:
    """Yields a hidden name on the disk of `wanted`, under which to write a file until it is whole."""
    with scratch_folder(require_inside(folder, wanted.parent), private=False) as scratch:
        yield scratch / wanted.name


def relative(path: Path, folder: Path) -> str:
    """Returns a path as a script in `folder` names it."""
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:
        # Windows has no way from one drive to another.
        return path.as_posix()


async def save_upload(chunks: AsyncIterator[bytes], length: int, name: str, folder: Path) -> tuple[Path, bool]:
    """Saves a file in the project's `media` folder. Returns its path, and whether it was not there already."""
    if length > min(MAX_DROP_BYTES, shutil.disk_usage(folder).free):
        raise BadInput(f"{name}: larger than the free space, or than the limit of {MAX_DROP_BYTES >> 30} GB.")
    whole = Path(sanitize_filename(name.replace("\\", "/").rpartition("/")[2], "_").lstrip(". ") or "file")
    wanted = folder / MEDIA / f"{whole.stem[:50]}{whole.suffix[:10]}"
    with scratch_beside(folder, wanted) as draft:
        with draft.open("wb") as file:
            async for chunk in chunks:
                file.write(chunk)
        return _kept(draft, folder, wanted)


def copy_in(source: Path, folder: Path) -> tuple[Path, bool]:
    """Does as `save_upload` does for a file on this machine, unless that is inside `folder` already."""
    if source.absolute().is_relative_to(folder.absolute()) and not source.is_relative_to(PACKAGE):
        return source, False
    with scratch_beside(folder, wanted := folder / MEDIA / source.name) as draft:
        shutil.copyfile(source, draft)
        return _kept(draft, folder, wanted)


def discard(path: Path) -> None:
    """Removes a file that was saved for an edit which was then refused, and its folder if that leaves it empty."""
    path.unlink(missing_ok=True)
    with suppress(OSError):
        path.parent.rmdir()


def _kept(draft: Path, folder: Path, wanted: Path) -> tuple[Path, bool]:
    for earlier in itertools.takewhile(os.path.lexists, numbered(wanted)):
        if earlier.is_file() and filecmp.cmp(earlier, draft, shallow=False):
            return earlier, False
    return draft.replace(new_file(folder, wanted)), True
