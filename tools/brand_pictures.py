"""Renders the pictures of three made-up brands for docs/colours.md: `python -m tools.brand_pictures`."""

import tempfile
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from codescan_render import open_film
from codescan_render.overlay.fonts import SANS_BOLD
from tools.readme_pictures import IMAGES

SERIF = SANS_BOLD.with_name("SourceSerifPro-Regular.ttf")
GAP = 8
"""The pixels between two frames of a sheet."""
WORKS = {
    "Solstice": '<circle cx="200" cy="125" r="80" fill="{1}"/><circle cx="172" cy="125" r="46" fill="{2}"/>',
    "Orchard": '<path d="M110 80h200M110 160h200" stroke="{1}" stroke-width="70" stroke-dasharray="0 90" '
    'stroke-linecap="round"/><circle cx="290" cy="160" r="35" fill="{2}"/>',
    "Tide": '<circle cx="270" cy="70" r="36" fill="{2}"/><path d="M0 130q100-70 200 0t200 0v70H0z" fill="{1}"/>',
    "Almanac": '<path d="M125 190V70M175 190v-70M225 190V95M275 190v-40" stroke="{1}" stroke-width="34"/>',
    "Kiln": '<circle cx="200" cy="125" r="66" fill="{2}" stroke="{1}" stroke-width="30"/>',
}
"""Each work's poster, as SVG in which `{1}` and `{2}` are colours."""


class Brand(NamedTuple):
    name: str
    background: str
    accent: str
    font: Path
    inks: tuple[str, ...]
    """The colours of its posters. The first also letters its logo."""
    headline: str
    sign: str


BRANDS = (
    Brand(
        "Fennel",
        "#ffffff",
        "#c8401f",
        SERIF,
        ("#1f4a3c", "#f2b33d", "#c8401f", "#f4ecdc"),
        "Made slowly, kept for years",
        "Good things take a season.",
    ),
    Brand(
        "Volt",
        "#1f3bff",
        "#e4ff3a",
        SANS_BOLD,
        ("#ffffff", "#ff3d8b", "#e4ff3a", "#100a3c"),
        "Louder than the feed",
        "Turn it all the way up.",
    ),
    Brand(
        "Nocturne",
        "#160d24",
        "#ffb347",
        SERIF,
        ("#fff1dc", "#5b2bb5", "#ffb347", "#2a1247"),
        "Pictures for after dark",
        "Stay for the last reel.",
    ),
)


def _write_svg(path: Path, width: int, height: int, body: str, brand: Brand) -> None:
    family = "serif" if brand.font == SERIF else "sans-serif"
    attributes = f'viewBox="0 0 {width} {height}" font-family="{family}" font-weight="700"'
    path.write_text(f'<svg xmlns="http://www.w3.org/2000/svg" {attributes}>{body}</svg>', encoding="utf-8")


def _write_script(brand: Brand, folder: Path) -> Path:
    """Writes a brand's logo, closing still, posters and script into `folder`, and returns the script's path."""
    mark = f'<circle cx="30" cy="50" r="28" fill="{brand.accent}"/>'
    lettering = f'<text x="74" y="76" font-size="76" fill="{brand.inks[0]}">{brand.name}</text>'
    _write_svg(folder / "logo.svg", 80 + 39 * len(brand.name), 100, mark + lettering, brand)
    name = f'<text x="200" y="172" font-size="68" text-anchor="middle" fill="{brand.background}">{brand.name}</text>'
    _write_svg(folder / "closing.svg", 400, 300, f'<rect width="400" height="300" fill="{brand.accent}"/>{name}', brand)
    text = f"""version = 1
        palette = {{ background = "{brand.background}", accent = "{brand.accent}" }}
        theme = {{ logo = "logo.svg", logo_size = 1.3, capitals = {str(brand.font != SERIF).lower()} }}
        closing.still = "closing.svg"
        fonts.display = '{brand.font}'
        signs.lines.1.text = "{brand.sign}"
        [words]
        headline = "{brand.headline}"
        intro = "{brand.name} makes identities, print and films for people who like to look twice."
        fps = "{brand.name} studio"
        cases = "Selected work"
        closing = "Shall we talk?"
        closing_line = "hello@example.com"
    """
    for place, (name, shapes) in enumerate(WORKS.items(), 2):
        inks = [brand.inks[(place + step) % len(brand.inks)] for step in range(3)]
        title = f'<text x="200" y="258" font-size="44" text-anchor="middle" fill="{inks[1]}">{name}</text>'
        ground = f'<rect width="400" height="300" fill="{inks[0]}"/>'
        _write_svg(folder / f"{name}.svg", 400, 300, ground + shapes.format(*inks) + title, brand)
        text += f'[[works]]\nname = "{name}"\ntags = ["Identity", "Motion"]\nclip = "{name}.svg"\n'
    (folder / "film.toml").write_text(text, encoding="utf-8")
    return folder / "film.toml"


def _frames(script: Path, size: tuple[int, int], marks: tuple[str, ...]) -> list[Image.Image]:
    """Returns frames that are rendered at twice `size`, since small type is sharper when it is reduced."""
    film = open_film(script, size=(2 * size[0], 2 * size[1]))
    return [frame.reduce(2) for frame in film.frames(marks)]


def _save_sheet(columns: list[list[Image.Image]], name: str) -> None:
    across, down = (side + GAP for side in columns[0][0].size)
    sheet = Image.new("RGB", (across * len(columns) - GAP, down * len(columns[0]) - GAP), "#808080")
    for x, column in enumerate(columns):
        for y, frame in enumerate(column):
            sheet.paste(frame, (x * across, y * down))
    sheet.save(IMAGES / name, quality=88, subsampling=0)


def main() -> None:
    wide, upright = [], []
    for brand in BRANDS:
        with tempfile.TemporaryDirectory() as folder:
            script = _write_script(brand, Path(folder))
            wide.append(_frames(script, (640, 360), ("stack", "first-sign", "first-work", "closing")))
            upright += [[frame] for frame in _frames(script, (216, 384), ("stack", "first-work", "closing"))]
    _save_sheet(wide, "brands.jpg")
    _save_sheet(upright, "brands-upright.jpg")


if __name__ == "__main__":
    main()
