"""Finds the stock text and pictures of a film: those that came with it, and that the script has not replaced."""

import filecmp
from collections.abc import Sequence
from pathlib import Path

from codescan_render.core.schema import Table
from codescan_render.protocol.stock import Content, HasContent
from codescan_render.script.overrides import Overrides


def still_stock(settings: Table, written: Sequence[Overrides], pack: Path, built_in: Path) -> list[Content]:
    """Returns the texts that the user has not `written`, and the pictures of `pack` that are the `built_in` ones."""

    def is_stock(item: Content) -> bool:
        if isinstance(item.shown, Path):
            original = built_in / item.shown.relative_to(pack)
            return original.is_file() and filecmp.cmp(item.shown, original, shallow=False)
        steps = tuple(item.key.split("."))
        return item.kind == "picture" or bool(item.shown.strip() and not any(layer.gives(steps) for layer in written))

    return list(filter(is_stock, settings.content(pack))) if isinstance(settings, HasContent) else []
