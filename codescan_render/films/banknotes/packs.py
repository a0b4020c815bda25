"""A pack: `notes/1`, `notes/2` and so on, and `table`, each a picture of any kind."""

from collections.abc import Callable
from itertools import count, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from PIL import ExifTags

from codescan_render.assets.files import Asset
from codescan_render.assets.pictures import check_picture, open_picture
from codescan_render.errors import BadInput
from codescan_render.films.banknotes.settings import Settings, built_in_notes
from codescan_render.units import Size

BUILT_IN = Path(__file__).parent / "pack"
TABLE = "table"
SUFFIXES = (".png", ".jpg", ".jpeg", ".webp", ".tif", ".tiff", ".avif")
"""In order of choice, so that a picture put beside a built-in one is used in its place."""
SIDEWAYS = 5, 6, 7, 8
"""The EXIF orientations that turn a picture by a quarter."""
FILES: dict[str, Callable[[Path], object]] = {
    f"{stem}.avif": check_picture for stem in (*(f"notes/{n + 1}" for n in range(len(built_in_notes()))), TABLE)
}


class Picture(NamedTuple):
    asset: Asset
    size: Size

    @classmethod
    def at(cls, path: Path) -> "Picture":
        """A user's picture is decoded now, so that a damaged one is refused before any frame is drawn."""
        asset = Asset.at(path) if BUILT_IN in path.parents else check_picture(path)
        with open_picture(path) as image:
            sideways = image.getexif().get(ExifTags.Base.Orientation) in SIDEWAYS
            return cls(asset, Size(image.height, image.width) if sideways else Size(*image.size))


def _found(folder: Path, stem: str) -> Path | None:
    return next((path for suffix in SUFFIXES if (path := folder / f"{stem}{suffix}").is_file()), None)


def _lacks(folder: Path, stem: str) -> str:
    return f"{folder} has no {stem}.png, nor another picture of that name."


def pictures(settings: Settings, folder: Path) -> tuple[list[Picture], Picture]:
    """Of each note, and of the table."""
    if not folder.is_dir():
        raise BadInput(f"{folder}: no such folder. --assets names a pack, which holds notes/1.png or the like.")

    def picture(own: Path | None, stem: str, key: str) -> Picture:
        path = own or _found(folder, stem)
        if path is None:
            raise BadInput(f'{key}: {_lacks(folder, stem)} Add one, or name a "picture".')
        return Picture.at(path)

    notes = [picture(note.picture, f"notes/{n}", f"notes.{n}") for n, note in enumerate(settings.notes, 1)]
    return notes, picture(settings.wood.picture, TABLE, "wood")


def survey(folder: Path) -> dict[str, Any]:
    """What `assets check` reports."""
    notes = list(takewhile(bool, (_found(folder, f"notes/{place}") for place in count(1))))
    table = _found(folder, TABLE)
    problems = [_lacks(folder, stem) for stem, found in (("notes/1", notes), (TABLE, table)) if not found]
    rows = []
    for path in filter(None, (*notes, table)):
        try:
            rows.append({"file": str(path.relative_to(folder)), "size": str(Picture.at(path).size)})
        except BadInput as error:
            problems.append(str(error))
    return {"notes": len(notes), "pictures": rows, "problems": problems}
