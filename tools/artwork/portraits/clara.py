"""Clara Iversen, producer: silver hair pinned up, red cat-eye frames and a silk scarf."""

from ..draw import Sheet, oval, shape
from .card import Sitter
from .face import Face, cast_shadow, draw_glasses
from .styling import comb, flap, mass, scatter, top

HAIR, LOW, HIGH = "#d4d6de", "#7e8298", "#ffffff"
FACE = Face(
    skin="#efbea2",
    shade="#bf7c6c",
    lips="#b83446",
    brows="#7a7078",
    iris="#5a7a6a",
    turn=0.55,
    eye=0.88,
    lashes=0.3,
    gaze=(-3, 0),
    brow_weight=0.7,
    brow_lift=(13, 9),
    nose_width=0.95,
    nose_length=1.04,
    fullness=0.75,
    smile=0.8,
    age=1,
)


def _bun(sheet: Sheet) -> None:
    sheet.line("-138,-218 40,-178", "#e8322a", 7)
    with sheet.inside(mass(sheet, oval(-48, -184, 62, 52), HAIR)):
        comb(sheet, "-100,-150 -98,-206 -40,-234", "-20,-150 -10,-180 14,-190", 7, LOW, 4, 0.15)


def _clothes(sheet: Sheet) -> None:
    top(sheet, "44,270 8,330! -48,270", "#22202e")
    for outline in (
        "30,240! -16,300 -26,384! 30,330 46,250!",
        "40,240! 100,276 128,346! 62,314 32,256!",
        "-70,186! -8,214 54,192! 66,228! 10,256 -82,224!",
    ):
        flap(sheet, outline, "#ff8a1e")
        with sheet.inside(outline):
            for x, y in scatter(shape(outline), 19):
                sheet.fill(oval(x, y, 4), "#fff0d8")
    flap(sheet, "20,236 42,226 58,244 44,266 22,260", "#e8621a")


def _hair(sheet: Sheet) -> None:
    swept = shape(
        "-102,6! -130,-24 -138,-90 -98,-154 -20,-180 56,-178 116,-136 128,-70 108,-10! 100,-62 78,-100 50,-112!"
        " 10,-100 -48,-84 -82,-44"
    )
    cast_shadow(sheet, FACE, swept, 7)
    with sheet.inside(mass(sheet, swept, HAIR)):
        comb(sheet, "48,-114 -50,-92 -104,-4", "56,-124 0,-174 -110,-136", 9, LOW, 4.5, 0.15)
        comb(sheet, "54,-114 92,-90 110,-20", "56,-126 84,-156 126,-90", 4, LOW + "b0", 4, 0.15)
        comb(sheet, "44,-120 -10,-118 -70,-84", "52,-130 20,-168 -50,-168", 5, HIGH, 6)
    draw_glasses(sheet, FACE, shape("-33,-12 -2,-22 44,-28! 34,12 4,27 -26,17"), "#d81e28", 6.5)
    sheet.fill(oval(-104, 64, 11), "#c8bcc0")
    sheet.fill(oval(-102, 62, 8), "#fffaf4")


SITTER = Sitter(FACE, ("#7ad86a", "#0e8a54"), "#06281e", _clothes, _hair, _bun, tilt=3, eye_line=368, size=1.18)
