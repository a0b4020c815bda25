"""Finds the stock text and pictures of a film: those that came with it, and that the script has not replaced."""

import filecmp
from collections.abc import Sequence
from pathlib import Path

from codescan_render.core.schema import Table
from codescan_render.protocol.content import ContentItem
from codescan_render.protocol.film import AnyFilm
from codescan_render.script.overrides import Overrides


def still_stock(film: AnyFilm, settings: Table, written: Sequence[Overrides], pack: Path) -> list[ContentItem]:
    """Returns the texts that the user has not `written`, and the pictures of `pack` that are the built-in ones."""

    def is_stock(item: ContentItem) -> bool:
        if isinstance(item.shown, Path):
            original = film.pack / item.shown.relative_to(pack)
            return original.is_file() and filecmp.cmp(item.shown, original, shallow=False)
        steps = tuple(item.key.split("."))
        return item.kind == "picture" or bool(item.shown.strip() and not any(layer.gives(steps) for layer in written))

    return list(filter(is_stock, film.content(settings, pack)))
