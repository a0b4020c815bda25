"""Renders the README's pictures: `python -m tools.readme_pictures`."""

from fractions import Fraction
from pathlib import Path

from codescan_render import open_film

IMAGES = Path(__file__).parent.parent / "docs/images"
SECONDS, FPS = 18, 12


def main() -> None:
    for script, mark in (("codescan", "stack"), ("banknotes", "wake")):
        open_film(script, size=(1600, 900)).frame(mark).save(IMAGES / f"{script}.jpg", quality=86)
    teaser = open_film("codescan", size=(640, 360), duration=SECONDS, grain=False)
    first, *rest = teaser.frames(Fraction(frame, FPS) for frame in range(2 * FPS, SECONDS * FPS))
    first.save(IMAGES / "codescan.webp", save_all=True, append_images=rest, duration=1000 // FPS, quality=55)


if __name__ == "__main__":
    main()
