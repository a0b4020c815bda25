"""A face from a few numbers, anywhere between full face and three-quarters to the right, lit from the right.

The origin is between the eyes of the full face. The crown is at y = -150, the chin near 165, the temples at ±108.
"""

from dataclasses import dataclass

import numpy as np
import skia

from ..draw import MULTIPLY, Point, Sheet, brush, fade, knots, linear, mix, oval, placed, radial, shape

INK = "#150b14"
WHITE = "#f6ece4"

FULL_FACE = "0,-150 78,-120 105,-50 107,0 106,40 90,102 46,151 0,165 -46,151 -90,102 -106,40 -107,0 -105,-50 -78,-120"
TURNED = "0,-152 80,-120 109,-48 107,-4 112,36 97,98 72,150 38,166 -16,153 -76,110 -102,44 -108,0 -112,-50 -84,-120"


@dataclass(frozen=True)
class Face:
    """Sizes are multiples of an average face's."""

    skin: str
    shade: str
    lips: str
    brows: str
    iris: str = "#3a1c12"
    turn: float = 1  # 0 is full face, 1 three-quarters
    jaw: float = 1
    chin: float = 1
    eye: float = 1  # how open
    lashes: float = 0
    crease: bool = True
    gaze: Point = (-4, 0)
    brow_weight: float = 1
    brow_lift: Point = (0, 0)  # near, far
    nose_width: float = 1
    nose_length: float = 1
    mouth: float = 1
    fullness: float = 1
    smile: float = 0.4
    teeth: float = 0  # how far the lips part
    age: float = 0  # how deep the lines are, 0..1

    @property
    def middle(self) -> float:
        """x of the face's centre line."""
        return 36 * self.turn

    @property
    def mouth_at(self) -> Point:
        return self.middle + 3 * self.turn, 101 + 30 * (self.nose_length - 1)

    @property
    def eyes(self) -> tuple[tuple[float, float], ...]:
        """x and signed width of the near and the far eye; a positive width points to the right."""
        return (self.middle - 48 - 3 * self.turn, -1), (self.middle + 48 - 9 * self.turn, 1 - 0.22 * self.turn)

    def outline(self) -> skia.Path:
        full, turned = (np.array(knots(outline))[:, :2] for outline in (FULL_FACE, TURNED))
        x, y = (full + self.turn * (turned - full)).T
        x += (self.jaw - 1) * (x - self.middle) * np.clip((y - 10) / 100, 0, 1.3)
        y += (self.chin - 1) * np.maximum(y - 40, 0)
        return shape([(px, py, False) for px, py in zip(x, y, strict=True)])


def draw_neck(sheet: Sheet, face: Face) -> None:
    """The neck and upper chest, under the jaw's shadow."""
    with sheet.at(-10 * face.turn, 0, scale=(face.jaw**1.2, 1)):
        neck = shape("-60,60! -58,170 -76,222 -150,262! -110,420! 110,420! 150,266! 74,226 54,176 56,60!")
        sheet.fill(neck, linear((-70, 0), (50, 0), mix(face.skin, face.shade, 0.7), face.skin))
        with sheet.inside(neck):
            sheet.fill("-90,40! 90,40! 80,168! 34,204 -24,190 -90,140!", face.shade, blur=1.5)
            sheet.fill(placed(face.outline(), 0, 10), fade(INK, 0.25), blur=8)
            for side in (-1, 1):
                with sheet.at(16 * face.turn, 0, scale=(side, 1)):
                    sheet.fill(brush("14,268 40,258 96,256", 6), fade(face.shade, 0.8))


def draw_ears(sheet: Sheet, face: Face) -> None:
    for x, side in ((-104 + 8 * face.turn, -1), (104 - 44 * face.turn, 1)):
        with sheet.at(x, 22, scale=(side * (1 - 0.25 * side * face.turn), 1)):
            sheet.fill("-8,-14 10,-31 24,-18 21,12 10,36 -4,38", mix(face.skin, face.shade, 0.5 - 0.25 * side))
            sheet.fill(brush("2,-10 11,-21 17,-10 12,14", 5), mix(face.shade, INK, 0.25))
            sheet.fill(oval(5, 8, 5, 10), mix(face.shade, INK, 0.2))


def draw_skin(sheet: Sheet, face: Face) -> None:
    """The head with its planes of light and shade, and no features yet."""
    head, middle = face.outline(), face.middle
    light = mix(face.skin, "#fff0dc", 0.3)
    sheet.fill(head, face.skin)
    with sheet.inside(head):
        sheet.fill(oval(middle + 18, -70, 52, 28), fade(light, 0.8), blur=16)
        sheet.fill(oval(middle + 50, 32, 22, 12), light, blur=9)
        sheet.fill(oval(middle + 6, 143 * face.chin, 17, 8), fade(light, 0.7), blur=6)
        for x, width in face.eyes:
            cheek = (x + 12 * width, 54)
            sheet.fill(oval(*cheek, 44), radial(cheek, 44, "#ff5a4a48", "#ff5a4a00"))
        with sheet.at(22 * face.turn, 0):
            side = "-60,-170! -72,-70 -84,-20 -88,22 -66,66 -56,112 -22,160 30,190! -170,190! -170,-170!"
            sheet.fill(side, fade(face.shade, 0.55), blur=1.5)
        sheet.rim(head, fade(face.shade, 0.75), 20, -8, blur=14)
        sheet.rim(head, fade(light, 0.9), -5, 0, blur=1)


def cast_shadow(sheet: Sheet, face: Face, caster: skia.Path, drop: float = 11) -> None:
    """The shadow that hair or a hat throws on the face."""
    with sheet.inside(face.outline()):
        sheet.fill(placed(caster, -3, drop), fade(face.shade, 0.8), blur=1.5)


def _eye(sheet: Sheet, face: Face, side: int, lift: float) -> None:
    """An eye and its brow, with the outer corner to the right."""
    top, low = -13 * face.eye, 9 * face.eye - 2.5 * face.smile
    lid = f"-23,4! -11,{0.72 * top} 5,{top} 25,-1!"
    opening = shape(f"{lid} 12,{0.85 * low} -6,{low}")
    sheet.fill("-30,4 -24,-22 4,-27 31,-10 22,4", fade(face.shade, 0.62 - 0.17 * side), blur=4)
    if face.crease:
        sheet.fill(brush(f"-22,-7 0,{top - 8} 26,-9", 2.6), mix(face.shade, INK, 0.25))
    sheet.fill(brush(f"-15,{low + 6} 4,{low + 8} 24,{low}", 2.6), fade(face.shade, 0.45 + 0.5 * face.age))
    with sheet.inside(opening):
        sheet.wash(WHITE)
        x, y = side * face.gaze[0], face.gaze[1] - 2.5
        sheet.fill(oval(x, y, 12), mix(face.iris, INK, 0.6))
        sheet.fill(oval(x, y, 10.3), face.iris)
        sheet.fill(oval(x, y, 5.6), INK)
        sheet.rim(opening, "#3a142855", 0, 5, blur=1.5)
        sheet.fill(oval(x + 4.5 * side, y - 2.5, 2.6), "#ffffff")
    sheet.fill(brush(lid, 4.2 + 1.6 * face.lashes, (0.2, 0.7, 1, 1, 0.6)), INK)
    if face.lashes:
        sheet.fill(f"13,{0.85 * top}! 24,-7! {26 + 9 * face.lashes},-11! 25,1!", INK)
    for rise in (-5, 3, 10):
        sheet.fill(brush(f"30,{2 + rise / 2} 36,{2 + 0.8 * rise} 42,{3 + 1.3 * rise}", 2), fade(face.shade, face.age))
    brow = f"-27,{-29 - 0.5 * lift} -6,{-36 - lift} 16,{-38 - lift} 35,{-27 - 0.6 * lift}"
    sheet.fill(brush(brow, 9 * face.brow_weight, (0.75, 1, 0.95, 0.7, 0.08)), face.brows)


def _nose(sheet: Sheet, face: Face) -> None:
    tip, dark = 13 * face.turn, mix(face.shade, INK, 0.55)
    with sheet.at(face.middle, 0, scale=(face.nose_width, face.nose_length)):
        flank = f"-20,-22! -8,-4 {tip / 2 - 7},28 {tip - 9},52 {tip + 1},62! {tip + 13},62! {tip / 2},74 -20,68 -23,54"
        sheet.fill(f"{flank} -15,34 -15,0", linear((0, -22), (0, 66), fade(face.shade, 0.2), face.shade), blur=1.3)
        sheet.fill(oval(tip + 1, 54, 15, 10), "#ff5a4a30", blur=5)
        sheet.fill(brush(f"3,0 {tip / 2 + 2},24 {tip + 3},47", 6), fade(mix(face.skin, "#ffffff", 0.4), 0.8), blur=1.5)
        ridge = f"{14 - tip / 4},14 {16 + tip / 3},40 {22 + tip / 5},56 {15 + tip / 4},66"
        sheet.fill(brush(ridge, 3.6, (0, 0.2 + 0.5 * face.turn, 0.8, 1, 0.3)), face.shade)
        sheet.fill(brush("-18,48 -23,58 -17,66", 3), fade(dark, 0.6))
        sheet.fill(brush(f"-16,64 {tip / 3 - 9},62.5 {tip / 2 - 2},67", 5.5), dark)
        sheet.fill(brush(f"{tip / 2 + 6},67 {tip / 3 + 12},63 {tip / 5 + 17},63", 4.5), dark)


def _mouth(sheet: Sheet, face: Face) -> None:
    left, right = -39 * face.mouth, (39 - 11 * face.turn) * face.mouth
    corner, full, gap = -10 * face.smile, face.fullness, 15 * face.teeth
    ends = f"{left},{corner}!", f"{right},{corner - 1}!"
    parting = f"{left / 2},{corner / 6} 0,2 {right / 2},{corner / 6}"
    lower = f"{0.55 * right},{11 * full + 0.75 * gap} 0,{16 * full + gap} {0.55 * left},{11 * full + 0.75 * gap}"
    with sheet.at(*face.mouth_at):
        sheet.fill(oval(-4, 19 * full + gap + 2, 19, 6), fade(face.shade, 0.85), blur=2.5)
        sheet.fill(f"{ends[0]} 0,-4! {ends[1]} {lower}", face.lips)
        sheet.fill(brush(f"-8,{7 * full + gap} 3,{8 * full + gap} 14,{6 * full + gap}", 4), "#ffffff50", blur=0.8)
        if gap:
            opening = shape(f"{ends[0]} 0,-3! {ends[1]} {right / 2},{0.75 * gap} 0,{gap + 2} {left / 2},{0.75 * gap}")
            with sheet.inside(opening):
                sheet.wash("#40101c")
                sheet.fill(oval(-2, -6, 0.92 * -left, 19), WHITE)
                sheet.fill(oval(left, 0, 14, 20), "#b08a8a", blur=5, blend=MULTIPLY)
        bow = f"{left / 2},{-7 * full + corner / 4} -7,{-10 * full} 0,{-7.5 * full}! 7,{-10 * full}"
        back = " ".join(reversed(parting.split()))
        sheet.fill(
            f"{ends[0]} {bow} {right / 2 + 3},{-7 * full + corner / 4} {ends[1]} {back}", mix(face.lips, INK, 0.25)
        )
        sheet.fill(
            brush(f"{ends[0]} {parting} {ends[1]}", 3 - 1.5 * face.teeth, (1, 0.7, 1, 0.7, 1)), mix(face.lips, INK, 0.7)
        )
        for x, side in ((left, -1), (right, 1)):
            with sheet.at(x, corner, scale=(side, 1)):
                sheet.fill(brush("-2,-5 3,-1 4,5", 3), face.shade)
                fold = 0.6 * face.age + 0.4 * face.teeth
                sheet.fill(brush("-10,-36 4,-18 11,8", 3.5), fade(face.shade, fold), blur=0.6)


def draw_features(sheet: Sheet, face: Face) -> None:
    with sheet.inside(face.outline()):
        for y, half in ((-66, 52), (-80, 42)):
            furrow = f"{face.middle - half},{y + 2} {face.middle},{y - 2} {face.middle + 0.8 * half},{y + 2}"
            sheet.fill(brush(furrow, 2.6), fade(face.shade, 0.7 * face.age))
        for (x, width), lift in zip(face.eyes, face.brow_lift, strict=True):
            with sheet.at(x, 0, scale=(width, 1)):
                _eye(sheet, face, 1 if width > 0 else -1, lift)
    _nose(sheet, face)
    _mouth(sheet, face)


def draw_glasses(sheet: Sheet, face: Face, lens: skia.Path, ink: str, weight: float) -> None:
    """Frames around `lens`, which is drawn about an eye with its outer edge to the right."""
    rims = [placed(lens, x + 5 * face.turn, 3, scale=(width, 1)) for x, width in face.eyes]
    near, far = (rim.computeTightBounds() for rim in rims)
    for rim in rims:
        with sheet.inside(face.outline()):
            sheet.line(placed(rim, -3, 7), fade(face.shade, 0.6), weight, blur=1.5)
        with sheet.inside(rim):
            sheet.wash("#dbfffe14")
            sheet.fill(placed(shape("12,-50! 28,-50! 2,50! -14,50!"), rim.getBounds().centerX() + 18), "#dbfffe28")
        sheet.line(rim, ink, weight)
    sheet.line(f"{near.right()},-4 {(near.right() + far.left()) / 2},-9 {far.left()},-4", ink, weight)
    sheet.line(f"{near.left()},-8 {-110 + 4 * face.turn},-9", ink, weight)
