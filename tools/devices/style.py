"""The typefaces and colours of the invented site, and the small things that its pages are set with."""

from pathlib import Path

from ..artwork.draw import Ink, Sheet, arc, box, curve, placed
from ..artwork.lettering import GROTESK, SERIF, words

MEDIUM, BOLD = GROTESK.with_name("HankenGrotesk-Medium.otf"), GROTESK.with_name("HankenGrotesk-SemiBold.otf")
ROMAN, ITALIC = SERIF.with_name("SourceSerifPro-Regular.ttf"), SERIF.with_name("SourceSerifPro-It.ttf")
INK, PAPER, WHITE, GREY, EMBER = "#1a1433", "#f7f1ea", "#ffffff", "#746c80", "#f2603c"


def text(
    sheet: Sheet, line: str, x: float, y: float, size: float, ink: Ink, face: Path = MEDIUM, align: float = 0
) -> None:
    """Sets a line on the baseline `y`. Large type is set more tightly."""
    sheet.fill(placed(words(line, face, size, tracking=-0.028 if size > 32 else 0, align=align), x, y), ink)


def button(sheet: Sheet, label: str, x: float, y: float, width: float, height: float, ground: str, ink: str) -> None:
    """Draws a pill about (x, y)."""
    sheet.fill(box(x - width / 2, y - height / 2, width, height, height), ground)
    text(sheet, label, x, y + height * 0.12, height * 0.35, ink, BOLD, 0.5)


def logo(sheet: Sheet, x: float, y: float, size: float, ink: str) -> None:
    """Draws a setting sun and the product's name on the baseline `y`."""
    with sheet.at(x, y, scale=size / 30):
        sheet.fill(arc(15, -7, 15, 180, 180), ink)
        sheet.line(curve("6,-1! 24,-1!"), ink, 3)
        text(sheet, "Lowsun", 40, 0, 30, ink, BOLD)
