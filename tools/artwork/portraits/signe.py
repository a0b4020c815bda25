"""Signe Dahl, brand designer: a platinum bob cut to a rule, red lips and Breton stripes."""

from ..draw import Sheet, linear, shape
from .card import Sitter
from .face import Face, cast_shadow
from .styling import comb, mass, top

HAIR, LOW, HIGH = "#f2dca8", "#b8935e", "#fffae6"
FACE = Face(
    skin="#f8d0b8",
    shade="#d08c80",
    lips="#e81e2c",
    brows="#8a6440",
    iris="#4a8aa8",
    turn=0.12,
    jaw=0.94,
    lashes=1.2,
    gaze=(5, 0),
    brow_weight=0.8,
    nose_width=0.86,
    mouth=0.86,
    fullness=1.15,
    smile=0.2,
)


def _back(sheet: Sheet) -> None:
    back = shape("-130,-40! 130,-40! 134,142! 0,150 -134,142!")
    sheet.fill(back, linear((0, 20), (0, 150), "#6a4630", "#a07a4e"))


def _clothes(sheet: Sheet) -> None:
    with sheet.inside(top(sheet, "44,242 0,256 -50,238", "#f4eee2")):
        for y in range(236, 480, 36):
            sheet.line(f"-290,{y + 14} -170,{y + 6} 0,{y + 40} 170,{y + 6} 290,{y + 14}", "#101a4a", 15)
    sheet.line("60,216 44,242 0,256 -50,238 -68,212", "#101a4a", 11)


def _hair(sheet: Sheet) -> None:
    bob = shape(
        "0,-184 88,-160 136,-80 150,30 146,110 128,150! 78,162! 96,90 98,10 90,-48! 4,-53 -86,-48! -94,10 -92,90"
        " -74,162! -128,150! -146,110 -150,30 -136,-80 -88,-160"
    )
    cast_shadow(sheet, FACE, bob)
    with sheet.inside(mass(sheet, bob, HAIR)):
        comb(sheet, "-10,-176 -70,-126 -86,-30", "12,-176 76,-126 90,-30", 12, LOW + "a0", 3.5, 0.2)
        comb(sheet, "-20,-176 -96,-80 -100,40 -84,166", "-30,-182 -126,-90 -146,40 -128,160", 6, LOW, 4)
        comb(sheet, "20,-176 100,-80 104,40 88,166", "30,-182 126,-90 146,40 128,160", 5, LOW + "b0", 3.5)
        comb(sheet, "-44,-150 -60,-126 -70,-92", "76,-152 104,-122 120,-78", 15, HIGH, 7, 0.3)
        comb(sheet, "112,-30 116,40 108,120", "134,-30 140,40 132,120", 3, HIGH, 5)
    for x in (-46, 30):
        sheet.fill(f"{x},-96! {x + 0.1 * x + 3},-49! {x + 0.1 * x - 3},-49!", FACE.shade)


SITTER = Sitter(FACE, ("#4a8cff", "#1a34e0"), "#080e44", _clothes, _hair, _back, tilt=2)
