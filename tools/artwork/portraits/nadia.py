"""Nadia Weiss, UX designer: long dark waves from a side parting, and an open collar."""

from ..draw import Sheet, oval, shape
from .card import Sitter
from .face import Face, cast_shadow
from .styling import comb, flap, mass, top

HAIR, SHINE = "#26121e", "#7a3e4a"
FACE = Face(
    skin="#dda070",
    shade="#a45e44",
    lips="#b8464a",
    brows="#24121a",
    iris="#6a5a1e",
    turn=0.75,
    jaw=0.93,
    eye=1.08,
    lashes=0.9,
    brow_weight=1.15,
    brow_lift=(3, 3),
    nose_width=0.92,
    nose_length=1.06,
    fullness=1.1,
    smile=0.55,
)


def _back(sheet: Sheet) -> None:
    back = "10,-180 104,-140 138,-50 144,30 172,100 166,170 190,240 150,310! -170,300! -170,100 -130,-110"
    with sheet.inside(mass(sheet, back, HAIR, rim=0.3)):
        comb(sheet, "112,-20 112,60 118,130 104,190 120,270", "130,-60 138,30 164,100 158,170 180,250", 5, SHINE, 4)


def _clothes(sheet: Sheet) -> None:
    top(sheet, "54,270 14,350! -44,272", "#0e8a62")
    flap(sheet, "-66,196! -104,232! -74,326! -34,300! 14,352! -42,262", "#16a878")
    flap(sheet, "48,200! 92,234! 92,316! 52,298! 14,352! 46,264", "#2ec490")
    sheet.line("14,352 16,470", "#075a40", 3)
    sheet.fill(oval(28, 384, 5), "#f6ece4")


def _hair(sheet: Sheet) -> None:
    fall = shape(
        "46,-172! 52,-122! 16,-88 -44,-58 -78,-4 -80,70 -66,130 -84,196 -74,262 -100,330 -146,372! -138,338!"
        " -178,346! -198,290 -186,226 -198,160 -170,84 -162,10 -144,-90 -88,-164 -10,-188"
    )
    wing = shape("44,-172! 104,-142 134,-60 130,30! 108,-24 90,-84 50,-122!")
    for lock in (wing, fall):
        cast_shadow(sheet, FACE, lock, 9)
        sheet.fill(lock, HAIR)
    with sheet.inside(fall):
        inner = "48,-128 -46,-66 -88,20 -76,130 -94,196 -86,270 -130,356"
        comb(sheet, inner, "40,-174 -90,-152 -150,0 -188,160 -178,226 -188,290 -170,340", 9, SHINE + "b0", 5, 0.3)
        comb(sheet, "36,-130 -6,-100 -56,-72", "24,-174 -40,-168 -96,-130", 6, "#b87478", 4.5, 0.3)
    comb(sheet, "56,-128 94,-86 114,-20", "56,-164 106,-128 128,-50", 4, SHINE, 4.5)
    sheet.fill(oval(16, 53, 2.6), "#fff0b0")


SITTER = Sitter(FACE, ("#ffc0c8", "#ff6a8a"), "#420e2a", _clothes, _hair, _back, tilt=6, lean=-2, mirrored=True)
