"""How Banknotes' colours follow from a palette. The notes and the table keep their own."""

from codescan_render.core.colours import BODY_CONTRAST, Oklch, oklch, readable, type_on
from codescan_render.core.derived import Derivation, Palette

DIMMED_PAPER = "#505050"
"""The lightest that the notes behind a headline are, at the default `focus.dim`."""
GRADE_LIGHTNESS, GRADE_CHROMA = 0.24, 0.1
"""The most lightness and chroma of the grade. It is screened over the picture, so a light one would fog it."""


def derive_from(palette: Palette, default: Derivation) -> None:
    lightness, chroma, hue = Oklch.of(palette.background)
    default("post.navy", oklch(min(lightness, GRADE_LIGHTNESS), min(chroma, GRADE_CHROMA), hue))
    default("theme.logo_plate", palette.background)
    default("theme.logo_plate_opacity", 1.0)
    text = palette.text or type_on(palette.background, lighter=True)
    # The copy lies on dimmed notes, so a light brand's dark type gives way to its background.
    text = max(text, palette.background, key=lambda colour: Oklch.of(colour).lightness)
    default("headline.colour", readable(text, DIMMED_PAPER, BODY_CONTRAST, lighter=True))
    default("headline.name_colour", readable(palette.accent, DIMMED_PAPER, 3.5, lighter=True))
