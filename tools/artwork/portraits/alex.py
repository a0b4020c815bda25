"""Alex Baron, art director: a close crop, a full beard, round glasses and a roll neck."""

from ..draw import Sheet, brush, fade, linear, oval, shape
from .card import Sitter
from .face import Face, draw_glasses
from .styling import comb, curls, flap, mass, top

HAIR = "#170e14"
FACE = Face(
    skin="#96583a",
    shade="#552a22",
    lips="#9a4e46",
    brows=HAIR,
    turn=0.8,
    jaw=1.08,
    eye=0.9,
    brow_weight=1.25,
    brow_lift=(7, 2),
    nose_width=1.28,
    fullness=1.15,
    smile=0.55,
    age=0.45,
)


def _clothes(sheet: Sheet) -> None:
    top(sheet, "0,230", "#f0e2c8")
    collar = mass(sheet, "-78,126! -6,160 60,150! 68,200 72,238! -4,264 -90,226! -82,180", "#f0e2c8")
    with sheet.inside(collar):
        comb(sheet, "-76,120 -82,190 -88,250", "58,140 62,190 64,260", 13, "#8a6a5a50", 4, 0.05)
        sheet.fill(oval(-6, 166, 96, 50), "#3a1c2870", blur=3)
    mass(sheet, "-90,206! -150,238 -222,272 -270,350 -290,470! -40,470! -84,330", "#12424e")
    mass(sheet, "70,216! 134,244 212,278 262,352 290,470! 70,470! 84,330", "#12424e")
    flap(sheet, "-81,194! -128,222! -166,300! -132,312! -150,340! -52,470! -80,330", "#1a5866")
    flap(sheet, "65,202! 104,228! 148,300! 120,312! 136,340! 72,470! 82,330", "#227080")


def _beard(sheet: Sheet) -> None:
    beard = shape(
        "-104,4! -88,6! -72,56 -36,82 -8,76 32,72! 66,76 88,78 112,42! 112,100 90,164 36,196 -34,178 -88,122 -104,60"
    )
    mass(sheet, beard, HAIR, rim=0)
    curls(sheet, beard, 5, "#7a6468")
    sheet.fill("-10,97 31,88 66,96 58,122 31,131 0,122", "#7a422e", blur=1.5)


def _hair(sheet: Sheet) -> None:
    crop = shape(
        "-104,14! -118,-30 -118,-100 -76,-160 4,-178 78,-156 110,-108 108,-58! 94,-100! 24,-108 -58,-98! -68,-58"
        " -84,-34! -88,12!"
    )
    sheet.fill(crop, linear((0, -90), (0, 10), HAIR, fade("#301a1a", 0.85)))
    sheet.rim(crop, "#ff8a5c50", -3, 3)
    curls(sheet, crop, 5, "#54404a")
    sheet.fill(brush("-64,-102 -82,-118 -92,-130", 3), "#7a422e")
    draw_glasses(sheet, FACE, oval(1, 0, 38, 35), "#ffb52e", 6)


SITTER = Sitter(FACE, ("#ff8a5c", "#f0402a"), "#3a0e14", _clothes, _hair, under_features=_beard, tilt=-3, size=1.3)
