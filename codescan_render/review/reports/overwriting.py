"""Keeps a report from overwriting a file that codescan-render did not write, unless the user named that file."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.outputs import require_distinct, require_replaceable, written_together

SIGNATURE = "codescan-render"
"""The name that our pictures carry in their metadata, and our pages in their top left corner."""

IsOurs = Callable[[Path], bool]
Targets = Mapping[Path, IsOurs | None]
"""Files to write, each with the test that a file already there must pass, or None if the user named it."""


def require_ours(targets: Targets, inputs: Inputs, option: str = "--out") -> None:
    """Refuses a target that is an input or someone else's file. It makes no file or folder."""
    for target in targets:
        require_replaceable(target, inputs)
    for target, is_ours in targets.items():
        with suppress(OSError, ValueError, BadInput):
            if not is_ours or not target.exists() or is_ours(target):
                continue
        cause = "this would be replaced, and is not a file that codescan-render wrote here."
        raise BadInput(f"{target}: {cause} Move or delete it, or name another {option}.")


@contextmanager
def drafts_of(targets: Targets, inputs: Inputs) -> Iterator[list[Path]]:
    """Yields a temporary file for each target, once `require_ours` passes. If the block fails, no target changes."""
    require_ours(targets, inputs)
    require_distinct(targets)
    with written_together(list(targets), inputs) as drafts:
        yield drafts


def head(file: Path, count: int = 1 << 16) -> bytes:
    """Returns the first `count` bytes of a file."""
    with file.open("rb") as opened:
        return opened.read(count)
