"""Marlow: a campaign poster in which a black cat watches a moth."""

import math

from ..draw import Pixels, Point, Sheet, brush, fade, linear, oval, placed, radial, shape, union
from ..lettering import SERIF_BLACK, words
from .motion import HEIGHT, WIDTH, pulse, wave

FUR, GLINT, CREAM = "#070308", "#ff4a2a", "#ffe2c4"

# The right half of the head, about the point between the eyes.
CHEEK = shape("-2,-86! 40,-82 92,-54 124,-4 140,34! 131,33! 142,62! 128,58! 128,84! 112,80! 70,112 -2,130!")
EAR = shape("-44,6! -12,-52 36,-100! 50,-40 38,44!")
EYE = shape("-38,18! -22,-16 10,-27 42,-20! 32,14 0,28")
BODY = shape("224,380! 416,380! 446,440 462,500! 178,500! 194,440")


def _moth_at(phase: float) -> Point:
    return 320 + 236 * wave(phase + 0.12), 240 + 34 * wave(2 * phase + 0.1) + 9 * wave(7 * phase)


def _moth(sheet: Sheet, phase: float) -> None:
    for age in range(1, 12):
        sheet.fill(oval(*_moth_at(phase - 0.011 * age), 4.2 - 0.25 * age), fade("#ffd86a", 0.8 - 0.07 * age))
    with sheet.at(*_moth_at(phase), turn=32 * wave(phase + 0.37)):
        sheet.fill(oval(0, 0, 50), radial((0, 0), 50, "#ffc45a90", "#ff8a3a00"))
        for side in (-1, 1):
            with sheet.at(scale=(side * (0.72 + 0.28 * wave(24 * phase)), 1)):
                sheet.fill("0,0! 18,3 21,16 9,19", "#ffd86a")
                sheet.fill("0,-2! 12,-17 31,-22! 27,-3 14,4", "#fff4d2")
        sheet.fill(oval(0, 2, 3, 11), "#ffb03c")


def _eye(sheet: Sheet, gaze: Point, shut: float, pupil: float) -> None:
    with sheet.at(0, 10 * shut, scale=(1, 1 - 0.93 * shut)), sheet.inside(EYE):
        sheet.wash(radial((gaze[0], gaze[1] + 8), 46, "#fff47a", "#ffd21e", "#e07a00"))
        sheet.fill(oval(*gaze, pupil, 25), FUR)
        sheet.rim(EYE, "#5a1a00a0", 0, 7, blur=3)
        sheet.fill(oval(gaze[0] + 7, gaze[1] - 8, 4.5), "#ffffff")


def _face(sheet: Sheet, phase: float, look: Point) -> None:
    shut = pulse(phase, 0.66, 0.09)
    for side in (-1, 1):
        with sheet.at(scale=(side, 1)):
            with sheet.at(60, 0):
                sheet.fill(EYE, fade("#ff8a1e", 0.22 * (1 - shut)), blur=10)
                _eye(sheet, (side * 15 * look[0], 7 * look[1]), shut, 10 + 4 * wave(2 * phase))
            sheet.fill(oval(20, 72, 26, 17), "#24101a", blur=6)
            sheet.fill(brush("0,62 4,78 20,86 36,79", 4), "#8a2a30")
            for index in range(3):
                droop = 24 * index + 4 * wave(2 * phase + 0.1 * index)
                whisker = f"38,{64 + 7 * index} 112,{48 + 0.7 * droop} {204 - 10 * index},{48 + 1.4 * droop}"
                sheet.fill(brush(whisker, 3.6, (0.3, 1, 0.8, 0.5, 0)), fade(CREAM, 0.85))
    sheet.fill("-15,48 0,45 15,48 11,57 0,66! -11,57", "#ff6a5a")


def _head(sheet: Sheet, phase: float, look: Point) -> None:
    twitches = {-1: pulse(phase, 0.3, 0.07), 1: pulse(phase, 0.86, 0.07)}
    ears = {side: placed(placed(EAR, 80, -66, 16 * twitch), scale=(side, 1)) for side, twitch in twitches.items()}
    head = union(CHEEK, placed(CHEEK, scale=(-1, 1)), *ears.values())
    sheet.fill(head, radial((20 * look[0], 10), 150, "#1a0c16", FUR))
    sheet.rim(head, fade(GLINT, 0.7), -3 * look[0], 4, blur=2)
    for side, twitch in twitches.items():
        with sheet.at(scale=(side, 1)), sheet.at(80, -66, 16 * twitch):
            inner = "-16,-4! 4,-42 30,-74! 37,-30 30,20! 14,0! 18,-14! 4,-8! 6,-22!"
            sheet.fill(inner, linear((30, -70), (10, 20), "#c2261e", "#2a060c"))
    with sheet.at(16 * look[0], 6 * look[1]):
        _face(sheet, phase, look)


def _tail(sheet: Sheet, phase: float) -> None:
    x, y, points = 476.0, 510.0, []
    for joint in range(10):
        points.append(f"{x},{y}")
        heading = 0.6 - 0.13 * joint + 0.012 * joint**2 * (0.7 + 1.3 * wave(2 * phase - 0.07 * joint))
        x, y = x + 21 * math.sin(heading), y - 21 * math.cos(heading)
    sheet.line(" ".join(points), FUR, 30)


def frame(phase: float) -> Pixels:
    phase += 0.14  # opens where the moth turns and the picture is calmest
    sheet = Sheet(WIDTH, HEIGHT, radial((320, 320), 430, "#ff3a14", "#c8120e", "#4a040c", "#16020a"))
    sheet.fill(placed(words("Marlow", SERIF_BLACK, 134, tracking=-0.02, align=0.5), 320, 156), CREAM)
    _tail(sheet, phase)
    x, y = _moth_at(phase - 0.025)
    look = (x - 320) / 236, (y - 270) / 80
    sheet.fill(BODY, FUR)
    with sheet.at(320 + 10 * look[0], 308, turn=9 * wave(phase + 0.06)):
        _head(sheet, phase, look)
    _moth(sheet, phase)
    return sheet.pixels()
