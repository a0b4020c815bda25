"""Saves a file that was dropped on the page."""

import filecmp
import itertools
import os
import shutil
from collections.abc import AsyncIterator
from pathlib import Path

from pathvalidate import sanitize_filename

from codescan_render.core.errors import BadInput
from codescan_render.studio.project_folder import new_file, numbered, scratch_beside

MEDIA = "media"
MAX_DROP_BYTES = 8 << 30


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
        for earlier in itertools.takewhile(os.path.lexists, numbered(wanted)):
            if earlier.is_file() and filecmp.cmp(earlier, draft, shallow=False):
                return earlier, False
        return draft.replace(new_file(folder, wanted)), True
