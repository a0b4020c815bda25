"""Stride: a sprinter in acid green, trailing earlier exposures as in a chronophotograph."""

import cmath
import math

import numpy as np
import skia
from scipy.interpolate import CubicSpline

from ..draw import Pixels, Sheet, box, fade, linear, placed, radial, shape, union
from ..lettering import CHAKRA, words
from .motion import HEIGHT, WIDTH, wave

CYCLES = 3
HIP_Y, SIZE = 188, 0.96
LIME = "#b8ff0a"
EXPOSURES = ("#2a0f8a", "#3812c0", "#4428f0", "#146cf0", "#00b090")  # oldest first

# Degrees through one cycle, from the foot's strike: thigh ahead of the vertical, knee bent, toes pointed.
GAIT = CubicSpline(
    np.linspace(0, 1, 9),
    [
        (28, 24, 8),
        (2, 40, -18),
        (-32, 14, 32),
        (-36, 46, 44),
        (-14, 104, 30),
        (28, 132, 14),
        (72, 106, 4),
        (60, 54, 2),
        (28, 24, 8),
    ],
    bc_type="periodic",
)

# Each part hangs down from its joint at the origin, and faces right. The trunk stands up from the hip.
THIGH = shape("0,-20 19,-4 21,32 13,70 9,92 -2,98 -11,86 -17,50 -23,8")
SHIN = shape("1,-11 11,0 8,30 5,82 0,91 -6,82 -10,54 -17,26 -11,2")
FOOT = shape("-6,-6! 5,-6! 14,3 32,9 39,15! 20,17 -7,15 -10,8")
UPPER_ARM = shape("0,-15 14,-2 11,22 10,38 6,58 -2,63 -8,54 -12,26 -14,0")
FOREARM = shape("0,-8 9,8 4,46 9,57 6,62! 3,80 -3,77 -6,60 -4,46 -9,12")
TRUNK = shape("0,22 18,4 17,-30 25,-68 23,-90 10,-108 12,-128! -7,-128! -11,-110 -23,-86 -19,-52 -14,-30 -24,0")
HEAD = shape("0,-22 15,-17 19,-5! 23,5! 19,7! 18,16 14,22 2,18 -12,12 -19,-4 -14,-17")


def _reach(joint: complex, angle: float, length: float) -> complex:
    """The far end of a bone that swings `angle` degrees ahead of straight down."""
    return joint + length * 1j * cmath.exp(-1j * math.radians(angle))


def _part(part: skia.Path, joint: complex, angle: float) -> skia.Path:
    return placed(part, joint.real, joint.imag, -angle)


def _limbs(cycle: float, shoulder: complex) -> tuple[skia.Path, skia.Path]:
    thigh, bend, toes = GAIT(cycle % 1)
    knee = _reach(0, thigh, 88)
    ankle = _reach(knee, thigh - bend, 86)
    swing = wave(cycle - 0.05)
    upper = -18 + 58 * swing
    elbow = _reach(shoulder, upper, 56)
    return (
        union(_part(THIGH, 0j, thigh), _part(SHIN, knee, thigh - bend), _part(FOOT, ankle, thigh - bend - toes)),
        union(_part(UPPER_ARM, shoulder, upper), _part(FOREARM, elbow, upper + 86 + 16 * swing)),
    )


def _runner(cycle: float) -> tuple[skia.Path, skia.Path, skia.Path]:
    """The far limbs, the body with the near leg, and the near arm, about the hip."""
    cycle -= 0.035 * wave(2 * (cycle - 0.32))  # hang in the air, hurry through the footfall
    lean = 25 + 1.5 * wave(2 * cycle)
    shoulder, head = _reach(0, -lean, -92), _reach(2, -lean, -134)
    leg, arm = _limbs(cycle, shoulder)
    body = union(_part(TRUNK, 0j, -lean), _part(HEAD, head, -11), leg)
    rise = 7 * wave(2 * cycle)
    return tuple(placed(part, 0, rise) for part in (union(*_limbs(cycle + 0.5, shoulder)), body, arm))


def _streaks(sheet: Sheet, phase: float) -> None:
    rng = np.random.default_rng(4)
    for y in range(46, 380, 22):
        length, laps, start = rng.uniform(120, 300), rng.integers(2, 5), rng.random()
        x = WIDTH - (start + laps * phase) % 1 * (WIDTH + 400)
        sheet.fill(box(x, y, length, 6, 3), linear((x, 0), (x + length, 0), "#6a3cff88", "#6a3cff00"))


def frame(phase: float) -> Pixels:
    sheet = Sheet(WIDTH, HEIGHT, radial((420, 200), 420, "#1f0a5c", "#0b0426", "#040210"))
    _streaks(sheet, phase)
    cycle = CYCLES * phase + 0.3
    for age, ink in zip(range(len(EXPOSURES), 0, -1), EXPOSURES, strict=True):
        with sheet.at(410 - 60 * age, HIP_Y, scale=SIZE):
            sheet.fill(union(*_runner(cycle - 0.06 * age)), linear((70, 0), (-130, 0), ink, fade(ink, 0.1)))
    with sheet.at(410, HIP_Y, scale=SIZE):
        far, body, arm = _runner(cycle)
        sheet.fill(far, linear((-120, 0), (100, 0), "#14a04a", "#5cc80a"))
        sheet.fill(body, linear((-120, 120), (40, -60), "#5ee014", LIME))
        with sheet.inside(body):
            sheet.fill(placed(arm, -3, 7), "#1fae6ad0", blur=5)
        sheet.fill(arm, "#ccff28")
    with sheet.at(320, 442, scale=(1.5, 1)):
        name = words("STRIDE", CHAKRA, 92, slant=0.18, tracking=0.01, align=0.5)
        sheet.fill(name, "#cfc8f4")
        sheet.line(name, "#cfc8f4", 3)
    return sheet.pixels()
