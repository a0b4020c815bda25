"""Renders the pictures of the README and of docs/light.md: `python -m tools.readme_pictures`."""

from fractions import Fraction
from pathlib import Path

import numpy as np
from PIL import Image

from codescan_render import open_film

IMAGES = Path(__file__).parent.parent / "docs/images"
STILL_LIFE = Path(__file__).parent.parent / "tests/data/still-life"
FPS = 10


def _side_by_side(*pictures: Image.Image) -> Image.Image:
    return Image.fromarray(np.hstack(pictures))


def main() -> None:
    for script, mark in (("codescan", "stack"), ("banknotes", "wake")):
        open_film(script, size=(1600, 900)).frame(mark).save(IMAGES / f"{script}.jpg", quality=86)
    stacks = (open_film(size=(1600, 900), set=[f"lights.cast={cast}"]).frame("stack") for cast in ("false", "true"))
    _side_by_side(*(each.reduce(2) for each in stacks)).save(IMAGES / "light.jpg", quality=86)
    ours, theirs = open_film(STILL_LIFE / "film.toml", size=(960, 540)).frame(3.5), STILL_LIFE / "cycles/3.500.png"
    twins = (each.convert("RGB").resize((720, 405), Image.Resampling.LANCZOS) for each in (ours, Image.open(theirs)))
    _side_by_side(*twins).save(IMAGES / "light-cycles.jpg", quality=86)
    # It is drawn large and reduced, which keeps the keys' legends sharp.
    devices = open_film("devices", size=(2560, 1440)).frame("poster").reduce(2)
    devices.save(IMAGES / "devices.jpg", quality=88, subsampling=0, optimize=True)
    # Grain, scanlines and dust are lost at this size, and would swell the file.
    trailer = open_film(
        "codescan", output="trailer", size=(576, 324), grain=False, set=["crt.scanline=0", "dust.count=0"]
    )
    first, *rest = trailer.frames(Fraction(frame, FPS) for frame in range(int(trailer.project.duration * FPS)))
    # Each frame is whole, since those that patch the one before leave trails in the fog.
    options = {"duration": 1000 // FPS, "quality": 42, "method": 6, "kmax": 1}
    first.save(IMAGES / "trailer.webp", save_all=True, append_images=rest, **options)


if __name__ == "__main__":
    main()
