"""The words and pictures that a film shows, so that `assets stock` can say which of them came with it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple, Protocol, runtime_checkable


class Content(NamedTuple):
    """One text or picture that a script can replace."""

    key: str
    """The setting that replaces it."""
    kind: Literal["copy", "label", "picture"]
    """"copy" is text about the studio, and "label" is the name of a part of the page."""
    shown: str | Path
    """The text, a file of the pack, or a few words for a picture that the film draws itself."""


@runtime_checkable
class HasContent(Protocol):
    """The settings of a film that can list its replaceable content."""

    def content(self, pack: Path) -> Iterator[Content]:
        """Yields every text that is shown, and every picture that is shown and that no setting names."""
