"""Kestrel: a design system's specimen board. The bird keeps watch while the components run through their states."""

import cmath
import math

from ..draw import Pixels, Sheet, arc, box, linear, mix, oval, placed, shape
from ..lettering import GROTESK, words
from .motion import HEIGHT, WIDTH, poses, pulse, wave

YELLOW, AMBER, RUST, CREAM = "#ffd23c", "#ffa412", "#d9480f", "#f6e7c8"
INK, NAVY, TILE, SLATE = "#05090b", "#0c1c26", "#0f2127", "#2f6473"
FEATHER = shape("-19,-30! 19,-30! 19,4 13,22 0,36! -13,22 -19,4")
SPOT = shape("0,-10! 6,2 0,9 -6,2")


def _head(sheet: Sheet, phase: float) -> None:
    head = shape("-84,20 -62,-46 4,-72 60,-56 88,-22! 86,30! 74,56 84,110 92,220! -150,220! -112,100")
    sheet.fill(head, CREAM)
    with sheet.inside(head):
        sheet.fill("-60,0! 20,0! 10,90 40,150 44,220! -60,220!", "#dcc49a")
        sheet.fill("-150,-100! 100,-100! 90,-10! 50,-4! 0,0 -26,26 -34,64 -20,110! -150,130!", SLATE)
        sheet.rim(head, "#5c9aa6", 4, 10)
        sheet.fill("16,-8! 58,-4! 50,30 38,62 20,84! 22,40", NAVY)
        for x, y in ((62, 100), (40, 120), (70, 134), (50, 154), (74, 170)):
            sheet.fill(placed(SPOT, x, y, -6, 0.9), RUST)
    sheet.fill("70,18! 106,18! 98,30 80,35!", SLATE)
    sheet.fill("86,-23! 110,-11 121,14 112,42! 107,25 98,20! 70,19!", NAVY)
    sheet.fill("86,-24! 99,-19! 92,-2 90,20! 60,22! 76,4", YELLOW)
    sheet.fill(oval(88, -9, 3), NAVY)
    sheet.fill("-26,-24! 26,-38 74,-14! 56,10 12,8", NAVY)
    with sheet.at(34, -12, scale=(1, 1 - 0.92 * pulse(phase, 0.56, 0.08))):
        sheet.fill(oval(0, 0, 21), YELLOW)
        sheet.fill(oval(1, 0, 16.5), INK)
        sheet.fill(oval(7, -2, 4.5), CREAM)
    sheet.fill("-28,-25! 0,-48 44,-48 78,-14! 30,-28", SLATE)


def _wing(sheet: Sheet, phase: float) -> None:
    wing = shape("-40,330! -10,268 44,206 96,190 136,212 146,262 112,330!")
    with sheet.at(0, 3 * wave(2 * phase)), sheet.inside(wing):
        sheet.wash("#7a2408")
        for row in range(4, -1, -1):
            for column in range(-2, 5):
                x, y = 84 - 22 * row + 34 * (column - row % 2 / 2), 200 + 34 * row + 14 * (column - row % 2 / 2)
                with sheet.at(x, y, turn=34 + 6 * wave(2 * phase - 0.1 * row - 0.12 * column), scale=(1, 1.5)):
                    sheet.line(FEATHER, "#5a1a06", 4)
                    sheet.fill(FEATHER, linear((0, -10), (0, 30), "#b8380a", "#f8801e"))
                    sheet.fill(placed(SPOT, 0, 21, 0, (0.8, 0.6)), INK)


def _bird(sheet: Sheet, phase: float) -> None:
    sheet.wash(linear((0, 0), (0, 300), "#12303a", "#0b1a20"))
    sheet.fill(oval(190, 142, 122 + 4 * wave(phase)), linear((0, 20), (0, 250), AMBER, "#f2600c"))
    with sheet.at(150, 126, turn=poses(phase, (0, 6, -5), 0.3)):
        _head(sheet, phase)
    _wing(sheet, phase)


def _switch(sheet: Sheet, phase: float) -> None:
    on = poses(phase + 0.1, (1, 1, 0, 1), 0.45)
    stretch = 90 * on * (1 - on)
    sheet.fill(box(0, 0, 232, 112, 56), "#1b3b45")
    inset = 14 * (1 - on)
    sheet.fill(box(inset, inset, 112 + (120 - stretch) * on + stretch - 2 * inset, 112 - 2 * inset, 56), AMBER)
    sheet.fill(box(12 + (120 - stretch) * on, 12, 88 + stretch, 88, 44), CREAM)


def _dial(sheet: Sheet, phase: float) -> None:
    sweep = 270 * poses(phase, (0.8, 0.35, 0.95))
    sheet.line(arc(55, 55, 36, 135, 270), "#1f444f", 13)
    sheet.line(arc(55, 55, 36, 135, sweep), "#3fe0c8", 13)
    tip = 55 + 55j + 17 * cmath.exp(1j * math.radians(135 + sweep))
    sheet.line(f"55,55 {tip.real},{tip.imag}", CREAM, 8)


def _pointer(sheet: Sheet, phase: float) -> None:
    sheet.wash(RUST)
    with sheet.at(55, 55, turn=poses(phase + 0.2, (45, 135, -45), 0.45)):
        sheet.line("0,28 0,-26", CREAM, 12)
        sheet.line("-24,-4! 0,-28! 24,-4!", CREAM, 12)


def _levels(sheet: Sheet, phase: float) -> None:
    for index in range(7):
        level = 0.5 + 0.5 * wave(2 * phase - index / 8)
        height = 26 + 34 * level + 10 * index * (0.4 + 0.6 * level)
        sheet.fill(box(20 + 28.5 * index, 156 - height, 21, height, 11), mix(RUST, "#ffc93c", index / 6))


def _name(sheet: Sheet, _: float) -> None:
    sheet.fill(placed(words("kestrel", GROTESK, 108, tracking=-0.035, align=0.5), 166, 92), CREAM)


# x, y, width, height, ground and contents of each tile.
BOARD = (
    (32, 28, 332, 302, TILE, _bird),
    (376, 28, 232, 112, INK, _switch),
    (376, 152, 110, 110, TILE, _dial),
    (498, 152, 110, 110, TILE, _pointer),
    (376, 274, 232, 176, TILE, _levels),
    (32, 338, 332, 112, INK, _name),
)


def frame(phase: float) -> Pixels:
    sheet = Sheet(WIDTH, HEIGHT, INK)
    for x, y, width, height, ground, contents in BOARD:
        with sheet.at(x, y), sheet.inside(box(0, 0, width, height, 28)):
            sheet.wash(ground)
            contents(sheet, phase)
    return sheet.pixels()
