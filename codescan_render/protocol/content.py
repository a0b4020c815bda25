"""The words and pictures that a film shows, so that `assets stock` can say which of them came with it."""

from pathlib import Path
from typing import Literal, NamedTuple


class ContentItem(NamedTuple):
    """One text or picture that a script can replace."""

    key: str
    """The setting that replaces it."""
    kind: Literal["copy", "label", "picture"]
    """"copy" is text about the studio, and "label" is the name of a part of the page."""
    shown: str | Path
    """The text, a file of the pack, or a few words for a picture that the film draws itself."""
