"""Robin Vance, motion designer: a pink undercut, with headphones over a hoodie."""

from ..draw import Sheet, oval, shape
from .card import Sitter
from .face import Face, cast_shadow
from .styling import comb, mass, top

HAIR, LOW, HIGH = "#ff5c9e", "#b01e6a", "#ffb8d4"
FACE = Face(
    skin="#edbb8e",
    shade="#bd7a5c",
    lips="#d4706a",
    brows="#24141c",
    jaw=0.98,
    chin=0.96,
    eye=0.78,
    lashes=0.35,
    crease=False,
    gaze=(6, -1),
    brow_lift=(1, 5),
    nose_length=0.92,
    mouth=0.92,
    smile=0.7,
)


def _hood(sheet: Sheet) -> None:
    mass(sheet, "-60,140 -132,160 -168,226 -100,290 90,290 140,232 110,178 40,160", "#1e1838", rim=0.3)
    sheet.line("-82,250 -94,192 -10,160 84,190 96,240", "#d8d4e4", 16)


def _clothes(sheet: Sheet) -> None:
    top(sheet, "46,246 4,268! -52,244", "#2e2656")
    for cord in ("-22,290 -30,350 -24,420", "40,290 48,340 42,400"):
        sheet.line(cord, "#e8e0ff", 6)
    for x, turn, width in ((-62, -28, 1), (72, 26, 0.74)):
        with sheet.at(x, 256, turn, (width, 1)):
            sheet.fill(oval(4, 10, 50, 54), "#0c081880", blur=5)
            sheet.fill(oval(-0.14 * x, -3, 46, 52), "#14101e")
            mass(sheet, oval(0, 0, 40, 48), "#f4f0ea")
            sheet.line(oval(0, 0, 20, 25), "#ff6a2a", 8)


def _hair(sheet: Sheet) -> None:
    sweep = shape(
        "-130,-66! -138,-116 -122,-150! -140,-160! -96,-176 -50,-204! -60,-218! 10,-208 84,-188 128,-144! 150,-142!"
        " 136,-120! 144,-66 126,-8! 116,-46! 102,-22! 92,-58 78,-76! 72,-50 54,-28! 48,-62 30,-88! 24,-66 6,-48!"
        " -4,-80 -30,-102! -72,-84"
    )
    cast_shadow(sheet, FACE, sweep)
    sheet.fill("-106,-2! -126,-40 -122,-110! -40,-120! -62,-62 -80,-30 -82,22! -94,-4!", "#2a1a26")
    with sheet.inside(mass(sheet, sweep, HAIR)):
        comb(sheet, "-70,-130 -16,-110 8,-48", "-80,-170 80,-160 128,-14", 8, LOW, 6, 0.2)
        comb(sheet, "-70,-130 -96,-104 -130,-70", "-70,-160 -110,-146 -136,-110", 4, LOW, 6)
        comb(sheet, "-40,-146 10,-132 40,-84", "-40,-198 70,-180 130,-100", 7, HIGH, 6, 0.3)
    sheet.line(oval(-102, 66, 9, 12), "#f4f8ff", 4)
    sheet.fill(oval(-120, 16, 3.5), "#f4f8ff")


SITTER = Sitter(FACE, ("#5af0d0", "#0aa8a0"), "#04282e", _clothes, _hair, _hood, tilt=-5, lean=3, eye_line=356)
