"""Mara Ellis, creative lead: a full afro, gold hoops and a laugh."""

from ..draw import Sheet, linear, oval
from .card import Sitter
from .face import Face, cast_shadow
from .styling import cloud, curls, flap, mass, top

HAIR, SHINE = "#22101a", "#8a4a3a"
GOLD = linear((0, 60), (0, 140), "#fff0a0", "#e89a1a")
FACE = Face(
    skin="#bd7448",
    shade="#7a3a28",
    lips="#b02a3c",
    brows=HAIR,
    turn=0.6,
    jaw=0.95,
    lashes=1,
    gaze=(-3, 0),
    brow_weight=0.85,
    brow_lift=(6, 6),
    nose_width=1.15,
    nose_length=0.92,
    mouth=1.14,
    fullness=1.05,
    smile=1.1,
    teeth=1,
)


def _afro(sheet: Sheet) -> None:
    afro = cloud("-10,-232 120,-192 182,-80 166,40 90,126 -110,122 -188,40 -200,-84 -138,-192", 46, 21)
    curls(sheet, mass(sheet, afro, HAIR, rim=0), 11, SHINE)
    sheet.line(oval(104, 96, 19, 37), GOLD, 7)


def _clothes(sheet: Sheet) -> None:
    sheet.line("-62,214 -30,270 12,292 44,266 52,216", "#ffd45a", 3.5)
    sheet.fill(oval(12, 302, 11), "#ffd45a")
    sheet.fill("-100,330! 10,346 110,330! 110,470! -100,470!", "#f6ece4")
    top(sheet, "70,310 16,460! -66,310", "#1e3ee0")
    flap(sheet, "-68,200! -106,222! -150,296! -116,306! -134,336! 10,470! -58,316", "#3458f8")
    flap(sheet, "56,206! 94,228! 142,296! 112,306! 128,336! 18,470! 64,316", "#4a70ff")


def _hair(sheet: Sheet) -> None:
    line = cloud("-114,-20 -92,-62 -58,-104 16,-120 78,-102 108,-52 132,-90 90,-170 -20,-190 -130,-130", 56, 12)
    cast_shadow(sheet, FACE, line, 8)
    sheet.fill(line, HAIR)
    curls(sheet, line, 11, SHINE)
    sheet.line(oval(-106, 96, 27, 38), GOLD, 7)


SITTER = Sitter(
    FACE,
    ("#ffd84a", "#ff9412"),
    "#42200a",
    _clothes,
    _hair,
    _afro,
    tilt=-7,
    lean=2,
    mirrored=True,
    eye_line=366,
    size=1.14,
)
