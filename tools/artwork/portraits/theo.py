"""Theo Marchetti, writer: dark curls, a moustache, one raised eyebrow and a pencil behind the ear."""

from ..draw import Sheet, box, oval
from .card import Sitter
from .face import Face, cast_shadow
from .styling import cloud, comb, curls, flap, mass, top

HAIR, SHINE = "#1e1420", "#7a6878"
FACE = Face(
    skin="#d99c74",
    shade="#9e5c46",
    lips="#b8645a",
    brows=HAIR,
    jaw=1.07,
    chin=1.06,
    eye=0.86,
    gaze=(-6, 0),
    brow_weight=1.45,
    brow_lift=(11, -1),
    nose_width=1.08,
    nose_length=1.14,
    fullness=0.85,
    smile=0.5,
    age=0.55,
)


def _back(sheet: Sheet) -> None:
    back = cloud("-70,-120 -126,-80 -132,0 -104,66 -60,60", 16, 16)
    curls(sheet, mass(sheet, back, HAIR, rim=0), 12, SHINE)


def _clothes(sheet: Sheet) -> None:
    top(sheet, "48,256 12,312! -46,256", "#f2eee6")
    sheet.line("12,314 14,470", "#b8b0ac", 2.5)
    sheet.fill(oval(25, 350, 4.5), "#8a8088")
    mass(sheet, "-88,212! -150,240 -222,272 -270,350 -290,470! -10,470! -70,340", "#b8481e")
    mass(sheet, "66,216! 134,244 212,278 262,352 290,470! 40,470! 76,340", "#b8481e")
    flap(sheet, "-90,208! -124,226! -160,306! -126,316! -142,344! -18,470! -72,340", "#cc5a26")
    flap(sheet, "66,212! 100,230! 144,304! 114,316! 130,344! 44,470! 76,340", "#e0702e")
    flap(sheet, "-76,184! -96,216! -70,306! -28,276! 12,314! -44,244", "#dcd6d4")
    flap(sheet, "50,192! 74,218! 82,296! 46,274! 12,314! 44,250", "#fffaf2")


def _stubble(sheet: Sheet) -> None:
    with sheet.inside(FACE.outline()):
        sheet.fill("-110,20! -64,76 -10,88 40,78 88,84 120,44! 120,200! -110,200!", "#2a203438", blur=5)


def _hair(sheet: Sheet) -> None:
    moustache = "44,82! 22,79 0,90 -18,108! 14,106 43,97! 64,104 84,103! 76,88 60,79"
    sheet.fill(moustache, HAIR)
    with sheet.inside(moustache):
        comb(sheet, "20,80 4,92 -8,108", "62,80 72,90 78,104", 9, SHINE + "90", 2)
    mop = cloud(
        "-106,-40 -80,-72 -50,-108 4,-108 46,-92 78,-104 106,-82 116,-128 70,-180 -20,-192 -98,-156 -126,-96", 33, 17
    )
    cast_shadow(sheet, FACE, mop)
    sheet.fill("-124,-6! -120,-60! -68,-70! -72,-10 -76,36! -88,34! -96,0 -108,-10", HAIR)
    curls(sheet, mass(sheet, mop, HAIR, rim=0.3), 12, SHINE)
    with sheet.at(-116, -22, 48):
        sheet.fill(box(-66, -6, 20, 12, 4), "#ff7a8a")
        sheet.fill(box(-50, -6, 88, 12), "#ffc21e")
        sheet.fill(box(-50, 2, 88, 4), "#d88a0e")
        sheet.fill(box(-54, -6, 8, 12), "#c8ccd4")
        sheet.fill("38,-6! 58,0! 38,6!", "#fff0d8")
        sheet.fill("51,-2! 59,0! 51,2!", HAIR)


SITTER = Sitter(
    FACE,
    ("#c8f8f8", "#3ab4e8"),
    "#08263e",
    _clothes,
    _hair,
    _back,
    _stubble,
    tilt=-2,
    lean=-2,
    mirrored=True,
    eye_line=346,
)
