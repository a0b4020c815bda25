"""Reads a Banknotes pack, which holds `notes/1`, `notes/2` and so on, and `table`, each a picture of any kind."""

from collections.abc import Callable, Iterator
from itertools import count, takewhile
from pathlib import Path
from typing import NamedTuple

from codescan_render.assets.pictures import check_picture, picture_size
from codescan_render.core.errors import BadInput, BadSetting
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Size
from codescan_render.films.banknotes.settings import Settings, built_in_notes
from codescan_render.protocol.content import ContentItem
from codescan_render.protocol.film import PackReport

BUILT_IN = Path(__file__).parent / "pack"
TABLE = "table"
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".heic", ".heif", ".svg", ".gif", ".bmp", ".avif")
"""The suffixes in order of choice. AVIF is last, so that a picture put beside a built-in one is used in its place."""
FILES: dict[str, Callable[[Asset], object]] = {
    f"{stem}.avif": check_picture for stem in (*(f"notes/{n + 1}" for n in range(len(built_in_notes()))), TABLE)
}


class Artwork(NamedTuple):
    """A picture and its upright size in pixels."""

    asset: Asset
    size: Size

    @classmethod
    def of(cls, asset: Asset) -> "Artwork":
        """A user's picture is decoded now, so that a damaged one is refused before any frame is drawn."""
        if BUILT_IN not in asset.path.parents:
            check_picture(asset)
        return cls(asset, picture_size(asset))


def _found(folder: Path, stem: str, inputs: Inputs) -> Path | None:
    return inputs.first_file(folder / f"{stem}{suffix}" for suffix in SUFFIXES)


def _lacks(folder: Path, stem: str) -> str:
    return f"{folder} has no {stem}.png, nor another picture of that name."


def pictures(settings: Settings, folder: Path, inputs: Inputs) -> tuple[list[Artwork], Artwork]:
    """Returns the artwork of each note, and that of the table."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder. --assets names a pack, which holds notes/1.png or the like.")

    def picture(own: Path | None, stem: str, key: str) -> Artwork:
        path = own or _found(folder, stem, inputs)
        if path is None:
            raise BadSetting(key, f'{_lacks(folder, stem)} Add one, or name a "picture".')
        return inputs.load(Artwork.of, path)

    notes = [picture(note.picture, f"notes/{n}", f"notes.{n}") for n, note in enumerate(settings.notes, 1)]
    return notes, picture(settings.wood.picture, TABLE, "wood")


def content(settings: Settings, folder: Path) -> Iterator[ContentItem]:
    """Yields the film's words, and the pack's pictures that it shows."""
    unnamed: dict[str, str] = {}
    for place, note in enumerate(settings.notes, 1):
        if settings.overlay.headline:
            yield ContentItem(f"notes.{place}.name", "copy", note.name)
            yield ContentItem(f"notes.{place}.headline", "copy", note.headline)
        unnamed |= {} if note.picture else {f"notes.{place}.picture": f"notes/{place}"}
    unnamed |= {} if settings.wood.picture else {"wood.picture": TABLE}
    for key, stem in unnamed.items():
        if path := _found(folder, stem, Inputs()):
            yield ContentItem(key, "picture", path)


def survey(folder: Path) -> PackReport:
    """Returns what `assets check` reports of the pack."""
    inputs = Inputs()
    notes = list(takewhile(bool, (_found(folder, f"notes/{place}", inputs) for place in count(1))))
    table = _found(folder, TABLE, inputs)
    problems = [_lacks(folder, stem) for stem, found in (("notes/1", notes), (TABLE, table)) if not found]
    rows = []
    for path in filter(None, (*notes, table)):
        try:
            rows.append({"file": str(path.relative_to(folder)), "size": str(inputs.load(Artwork.of, path).size)})
        except BadInput as error:
            problems.append(str(error))
    return PackReport({"notes": len(notes), "pictures": rows}, problems)
