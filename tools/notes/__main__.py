"""`python -m tools.notes [NAME...]`: build the named pictures of the Banknotes pack, or all of them."""

import argparse
from pathlib import Path

import numpy as np
from PIL import Image

from ..artwork.draw import Pixels
from .designs import SERIES
from .materials import table
from .note import Note

PACK = Path(__file__).parents[2] / "codescan_render" / "films" / "banknotes" / "pack"
NAMES = [*(str(number) for number in range(1, len(SERIES) + 1)), "table"]
NOTE_QUALITY, TABLE_QUALITY = 49, 76
"""These keep the pack under 3 MB."""


def write(picture: Pixels, path: Path) -> None:
    """AVIF with full-size chroma, which keeps the colour of a fine line. One thread gives the same bytes each time."""
    path.parent.mkdir(parents=True, exist_ok=True)
    image = Image.fromarray(np.rint(255 * np.clip(picture, 0, 1)).astype(np.uint8))
    quality = NOTE_QUALITY if image.mode == "RGBA" else TABLE_QUALITY
    image.save(path, quality=quality, subsampling="4:4:4", speed=8, max_threads=1)
    print(f"{path.name:12}{path.stat().st_size / 1000:6.0f} kB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.notes", description="Build the Banknotes pack.")
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(NAMES)} (default: all)")
    parser.add_argument("--out", type=Path, default=PACK, metavar="DIR", help="the pack to write (default: built-in)")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.names if name not in NAMES]:
        parser.error(f"unknown name {unknown[0]!r}; choose from {', '.join(NAMES)}")
    for name in arguments.names or NAMES:
        if name == "table":
            write(table(), arguments.out / "table.avif")
        else:
            write(Note(SERIES[int(name) - 1], int(name)).printed(), arguments.out / "notes" / f"{name}.avif")


if __name__ == "__main__":
    main()
