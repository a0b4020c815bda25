"""Fetches a pack, whole or not at all. Every file is downloaded and checked before any is put in place."""

import filecmp
import itertools
import os
import shutil
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from urllib.parse import SplitResult, quote, urlsplit

from codescan_render.assets.http_client import Downloader, DownloadFailed
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.outputs import require_writable, written_whole
from codescan_render.core.scratch import scratch_folder

Progress = Callable[[str, int, int | None], None]
"""A callback that takes a file's name, the bytes received, and the size if known. A retry counts from 0 again."""
Checks = Mapping[str, Callable[[Asset], object]]
"""Each file of a pack, with a function that raises `BadInput` unless the file is what it should be."""


def fetch(base_url: str, checks: Checks, folder: Path, progress: Progress, inputs: Inputs) -> dict[str, Path]:
    """Downloads each file from under `base_url` to the same place under `folder`.

    One error names every address that failed. A file that was there and differs is kept in a new subfolder, and the
    result says where each of those went.
    """
    base = _web_folder(base_url)
    with ExitStack() as undo:
        for name in checks:
            _make_folders((folder / name).parent, undo)
            require_writable(folder / name, inputs)
    failures, downloader = [], Downloader()
    with scratch_folder() as staging:
        for name, check in checks.items():
            url, staged = base._replace(path=base.path + quote(name)).geturl(), staging / name
            staged.parent.mkdir(parents=True, exist_ok=True)
            try:
                downloader.save(url, staged, partial(progress, name))
                check(replace(Asset.at(staged), path=Path(quote(name))))
            except DownloadFailed as failure:
                failures.append(f"{url}: {failure}.")
            except BadInput as error:
                # An error opens with the asset's path, which here is the end of its address.
                failures.append(f"{base._replace(query='').geturl()}{error}")
        if failures:
            summary = f"{len(failures)} of {len(checks)} files could not be fetched, so {folder} is left as it was:"
            raise BadInput("\n  ".join([summary, *failures]))
        return _install(checks, staging, folder, inputs)


def _web_folder(base_url: str) -> SplitResult:
    try:
        parts = urlsplit(base_url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not parts.username
    except ValueError:
        usable = False
    if not usable:
        raise BadInput(f'"{base_url}" is not a web address. Give one as https://host/folder/, with no password.')
    return parts._replace(path=quote(parts.path.rstrip("/"), safe="/%:@") + "/", fragment="")


def _install(names: Iterable[str], staging: Path, folder: Path, inputs: Inputs) -> dict[str, Path]:
    """Copies the files into place. An error or an interrupt puts back all that was there."""
    backups = next(path for number in itertools.count(1) if not os.path.lexists(path := folder / f"replaced-{number}"))
    kept = {}
    with ExitStack() as undo:
        for name in names:
            target = (folder / name).resolve()
            if not target.exists():
                _make_folders(target.parent, undo)
                undo.callback(target.unlink, missing_ok=True)
            elif filecmp.cmp(staging / name, target, shallow=False):
                continue
            else:
                backup = kept[name] = backups / name
                _make_folders(backup.parent, undo)
                undo.callback(_restore, backup, target)
                with written_whole(backup, inputs) as draft:
                    shutil.copy2(target, draft)
            with written_whole(target, inputs) as draft:
                shutil.copyfile(staging / name, draft)
        undo.pop_all()
    return kept


def _make_folders(folder: Path, undo: ExitStack) -> None:
    """Makes what is missing of `folder`, and has `undo` remove it. Writing in it reports any failure."""
    for each in (*reversed(folder.parents), folder):
        with suppress(OSError):
            each.mkdir()
            undo.callback(each.rmdir)


def _restore(backup: Path, target: Path) -> None:
    if backup.exists():
        shutil.move(backup, target)
