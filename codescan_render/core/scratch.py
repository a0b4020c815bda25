"""Temporary folders that are removed however their process ends.

A `locked_folder` that a killed process left is removed when the next is made in the same place. A `scratch_folder` also
starts a helper process that removes it at once, which is too slow to do for every file that is written.
"""

import os
import platform
import secrets
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

LOCK = "lock"
JANITOR = "import shutil, sys; sys.stdin.read(); shutil.rmtree(sys.argv[1], ignore_errors=True)"
"""A program that removes a folder when its input closes, which even `kill -9` of its parent brings about."""


@contextmanager
def locked_folder(parent: Path, *, private: bool = False) -> Iterator[Path]:
    """Yields a new folder in `parent`, which is locked while it is in use. Those of killed processes are removed.

    Only this user can read a `private` one. Any other is hidden, and is for drafts of files that will be in `parent`.
    """
    from filelock import FileLock

    # The system drops a lock when its process dies. A shared disk may not show it to other machines, so each machine
    # clears only its own folders. One that holds nothing but its lock may be about to be locked.
    prefix = f"{'' if private else '.'}codescan-render-{zlib.crc32(os.fsencode(platform.node())):08x}-"
    for other in parent.glob(f"{prefix}*.part"):
        with suppress(OSError):
            if not other.is_symlink() and any(path.name != LOCK for path in other.iterdir()):
                # Windows will not remove a lock's file while it is open.
                with FileLock(other / LOCK, timeout=0):
                    pass
                shutil.rmtree(other)
    folder = parent / f"{prefix}{secrets.token_hex(4)}.part"
    folder.mkdir(0o700 if private else 0o777, parents=True)
    with ExitStack() as cleaning:
        cleaning.callback(shutil.rmtree, folder, ignore_errors=True)
        # A disk that has no locks can still be written to.
        with suppress(OSError):
            cleaning.enter_context(FileLock(folder / LOCK))
        yield folder


@contextmanager
def scratch_folder(parent: Path | None = None, *, private: bool = True) -> Iterator[Path]:
    """Yields an empty folder within a `locked_folder`, which a second process removes at once if this one is killed.

    By default it is in the system's temporary folder.
    """
    parent = (parent or Path(tempfile.gettempdir())).absolute()
    with (
        locked_folder(parent, private=private) as folder,
        subprocess.Popen(
            [sys.executable, "-I", "-S", "-c", JANITOR, folder],
            stdin=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        ),
    ):
        (files := folder / "files").mkdir()
        yield files
