"""The two ways a command fails. Each message is a line or two: the file, the place, the cause, what to do."""

import difflib
from collections.abc import Iterable

LISTED = 80


class BadInput(Exception):
    """Something the user gave us cannot be used. Exit status 2."""


class BadSetting(BadInput):
    """A setting that is well formed, but that the film cannot use. The script adds where it was written."""

    def __init__(self, key: str, cause: str) -> None:
        """`key` is spelled as `--set` takes it, such as `works.2.name`."""
        super().__init__(key, cause)
        self.key, self.cause = key, cause

    def __str__(self) -> str:
        return f"{self.key}: {self.cause}"


class RenderFailed(Exception):
    """The input was good, but this machine could not render it. Exit status 3."""


def suggest(word: str, valid: Iterable[str]) -> str:
    """A sentence naming the valid word nearest to `word`, or the first `LISTED` when none is near."""
    names = list(valid)
    listed = names if len(names) <= LISTED else [*names[:LISTED], f"and {len(names) - LISTED} more"]
    near = difflib.get_close_matches(word, names, n=1)
    return f'Did you mean "{near[0]}"?' if near else f"Choose from: {', '.join(listed)}."
