"""Jonas Vik, front-end engineer: a ribbed beanie, ginger hair, freckles and a check shirt."""

from ..draw import Sheet, box, oval, placed, shape, union
from .card import Sitter
from .face import Face, cast_shadow
from .styling import cloud, comb, curls, flap, mass, scatter, top

HAIR, WOOL, RIB = "#d4581e", "#ffc21e", "#b8700e"
FACE = Face(
    skin="#f6c6a6",
    shade="#cc8068",
    lips="#d87c70",
    brows="#b04818",
    iris="#3a86a0",
    turn=0.4,
    jaw=1.04,
    chin=1.07,
    gaze=(-2, 0),
    brow_weight=1.15,
    brow_lift=(3, 5),
    mouth=1.08,
    fullness=0.7,
    smile=1,
    teeth=0.75,
)


def _nape(sheet: Sheet) -> None:
    hair = "-120,-50! -130,10 -126,60 -112,96 -80,126! 76,124! 104,90 116,40 114,-50!"
    curls(sheet, mass(sheet, cloud(hair, 34, 12), "#b84416", rim=0), 8, "#ff9a4a")


def _clothes(sheet: Sheet) -> None:
    top(sheet, "44,244 0,258 -52,240", "#ece6dc")
    sheet.line("58,216 42,246 0,260 -50,242 -68,212", "#c4bcb4", 10)
    for side in (-1, 1):
        with sheet.at(-4, 0, scale=(side, 1)):
            with sheet.inside(mass(sheet, "68,204! 134,238 216,274 266,350 290,470! 52,470! 66,320", "#1a5a58")):
                for step in range(5):
                    sheet.fill(placed(box(110 + 54 * step, 180, 22, 320), turn=3), "#06182080")
                    sheet.fill(placed(box(40, 236 + 54 * step, 300, 22), turn=5), "#7ae0c038")
            flap(sheet, "64,192! 104,218! 132,304! 84,282! 62,316! 70,250", "#247a74")


def _freckles(sheet: Sheet) -> None:
    with sheet.inside(FACE.outline()):
        jaw = "-110,30! -70,84 -20,82 16,76 54,82 84,80 116,36! 120,200! -110,200!"
        sheet.fill(jaw, "#c8602a48", blur=4)
        for x, y in scatter(shape(jaw), 7):
            sheet.line(f"{x},{y} {x + 0.4},{y + 2.5}", "#a8441866", 1.4)
        for x, y in scatter(shape("-68,30 -20,26 14,14 50,26 94,30 80,56 14,40 -52,58"), 10):
            sheet.fill(oval(x, y, 1.5 + x % 1), "#b85a2aa0")


def _hair(sheet: Sheet) -> None:
    fringe = shape(
        "-112,-70! -108,-10 -96,26! -88,-20 -76,-56! -52,-62! -40,-74! -16,-58! -8,-72! 30,-56! 26,-72! 70,-58!"
        " 88,-56! 108,0! 114,-80! 0,-110"
    )
    cuff = shape("-124,-40! -66,-72 14,-86 80,-76 120,-54! 122,-112! 76,-138 10,-148 -70,-134 -130,-100!")
    cast_shadow(sheet, FACE, union(fringe, cuff))
    mass(sheet, fringe, HAIR, rim=0)
    with sheet.inside(mass(sheet, "-122,-96! -106,-164 -56,-210 6,-220 72,-198 106,-154 114,-100!", WOOL)):
        comb(sheet, "-116,-96 -96,-170 -24,-220", "110,-100 92,-168 20,-222", 12, RIB + "90", 4.5, 0.06)
        sheet.fill(placed(cuff, 0, -7), RIB + "a0", blur=3)
    with sheet.inside(mass(sheet, cuff, WOOL)):
        comb(sheet, "-124,-160 -124,-90 -116,-20", "118,-160 118,-90 114,-20", 21, RIB + "a0", 4.5, 0)
    with sheet.at(52, -111, 8):
        sheet.fill(box(-21, -14, 42, 28, 4), "#150b14")
        sheet.line("-5,-6! -12,0! -5,6!", "#dbfffe", 3)
        sheet.line("5,-6! 12,0! 5,6!", "#dbfffe", 3)


SITTER = Sitter(
    FACE,
    ("#a88cff", "#5a28e0"),
    "#180a40",
    _clothes,
    _hair,
    _nape,
    _freckles,
    tilt=5,
    mirrored=True,
    eye_line=356,
    size=1.18,
)
