"""The closing screen: *Start a Project*, set as a station's test card.

The page shows it dim, at an angle and behind round corners, so it is near-white, with heavy type and wide margins.
"""

from .draw import Pixels, Sheet, box, oval, placed
from .lettering import CHAKRA, words

WIDTH, HEIGHT = 1024, 768
LEFT, RIGHT = 104, 920
PAPER, GRID, INK, CORAL = "#f0fffe", "#cfe6e6", "#05090b", "#ff3d14"
BARS = ("#ffb412", "#b4e61e", "#14c8b0", "#1450ff", "#7a3cf0", "#f02f96", CORAL, INK)


def _arrow(sheet: Sheet) -> None:
    sheet.fill(oval(0, 0, 78), CORAL)
    with sheet.at(turn=-45):
        sheet.fill(box(-44, -8, 76, 16), PAPER)
        sheet.fill("6,-43! 49,0! 6,43! -5,32! 27,0! -5,-32!", PAPER)


def still() -> Pixels:
    sheet = Sheet(WIDTH, HEIGHT, PAPER)
    cell = (RIGHT - LEFT) / len(BARS)
    for index in range(len(BARS) + 1):
        sheet.fill(box(LEFT + index * cell - 1.5, 0, 3, HEIGHT), GRID)
        sheet.fill(box(0, 74 + index * cell - 1.5, WIDTH, 3), GRID)
    sheet.fill(placed(words("[ CH 01 ]", CHAKRA, 40, tracking=0.04), LEFT + 12, 140), INK)
    sheet.fill(placed(words("ON NEXT", CHAKRA, 40, tracking=0.04, align=1), RIGHT - 12, 140), INK)
    sheet.fill(oval(RIGHT - 218, 126, 14), CORAL)
    for text, baseline in (("Start a", 380), ("Project", 560)):
        line = placed(words(text, CHAKRA, 194, tracking=0.004), LEFT + 10, baseline)
        sheet.fill(line, INK)
        sheet.line(line, INK, 3)
    with sheet.at(RIGHT - 78, 312):
        _arrow(sheet)
    for index, colour in enumerate(BARS):
        sheet.fill(box(LEFT + index * cell, 626, cell, 60), colour)
    return sheet.pixels()
