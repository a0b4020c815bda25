"""Finds the combining marks that a font places badly, so that HarfBuzz's fallback positioning can place them instead.

Few fonts have an anchor for every mark on every letter, or on a letter that has an accent already.
"""

import unicodedata
from collections.abc import Sequence

from codescan_render.overlay.font_files import Ink

ABOVE, BELOW = 230, 220
"""Unicode's combining classes for marks that are centred on a letter and clear of it."""
ATTACHED_BELOW = 202
"""The class of a cedilla and an ogonek."""
BURIED = 0.4
"""A mark is buried if more than this share of its height is level with what it should stand on."""
_DOTLESS = {"i": "\u0131", "j": "\u0237"}


def is_accented(characters: str) -> bool:
    """Tells whether `characters` are a letter with marks, of which one at least goes over or under it."""
    letter, *marks = list(unicodedata.normalize("NFD", characters))
    classes = set(map(unicodedata.combining, marks))
    return letter.isalnum() and 0 not in classes and not classes.isdisjoint((ABOVE, BELOW, ATTACHED_BELOW))


def without_dot(characters: str) -> str | None:
    """Returns an i or a j that has a mark over it, spelled with the dotless letter. Any other letter gives None."""
    letter, *marks = list(unicodedata.normalize("NFD", characters))
    covered = letter in _DOTLESS and ABOVE in map(unicodedata.combining, marks)
    return "".join([_DOTLESS[letter], *marks]) if covered else None


def has_buried_mark(boxes: Sequence[Ink]) -> bool:
    """Tells whether a mark lies inside its letter or an earlier mark. `boxes` are of the letter, then of each mark."""
    for count, mark in enumerate(boxes[1:], 1):
        top, bottom = max(box.top for box in boxes[:count]), min(box.bottom for box in boxes[:count])
        if min(mark.top, top) - max(mark.bottom, bottom) > BURIED * (mark.top - mark.bottom):
            return True
    return False
