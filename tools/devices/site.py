"""The site of Lowsun, an invented forecast of light for photographers, as full-page desktop and mobile screenshots.

Each page is three sections, and each section is one screen tall, so a scroll of 0, 1 or 2 rests on one.
"""

import numpy as np
from PIL import Image

from ..artwork.draw import Sheet, box, curve, fade, linear, oval, polygon
from .landscape import BLUE, DAWN, DUSK, GOLD, Light, landscape
from .style import BOLD, EMBER, GREY, INK, ITALIC, PAPER, ROMAN, WHITE, button, logo, text

NIGHT, SOFT = DUSK.land[-1], fade(WHITE, 0.8)
PLACES = (
    ("Heron Pass", "First light, 05:42", DAWN, 4),
    ("Ember Ridge", "Golden hour, 19:48", GOLD, 9),
    ("North Saddle", "Moonrise, 21:15", BLUE, 14),
)
WEEK = {"Mon": 46, "Tue": 62, "Wed": 38, "Thu": 71, "Fri": 96, "Sat": 80, "Sun": 55}


def desktop() -> Image.Image:
    sheet = Sheet(1920, 3600, NIGHT)
    with sheet.at(scale=1.2):
        landscape(sheet, 1600, 1000, DUSK, 5, (0.74, 0.665), 88)
        logo(sheet, 90, 80, 32, WHITE)
        for x, link in (620, "Forecast"), (756, "Places"), (884, "Journal"), (1010, "Pricing"):
            text(sheet, link, x, 76, 20, SOFT, align=0.5)
        button(sheet, "Get the app", 1430, 69, 160, 52, WHITE, INK)
        text(sheet, "Know the light", 90, 266, 148, WHITE, ROMAN)
        text(sheet, "before you go.", 90, 402, 148, "#ffdcb8", ITALIC)
        text(sheet, "Sun, cloud and haze, to the minute, anywhere on Earth.", 94, 478, 27, WHITE)
        button(sheet, "Plan a shoot", 198, 556, 208, 66, WHITE, INK)
        button(sheet, "See tonight", 420, 556, 204, 66, fade(DUSK.sky[1], 0.6), WHITE)
        for x, figure, label in (
            (94, "19:48", "Golden hour"),
            (314, "20:31", "Sunset"),
            (534, "96%", "Chance of colour"),
        ):
            text(sheet, figure, x, 898, 54, WHITE, ROMAN)
            text(sheet, label, x, 932, 19, SOFT)
    with sheet.at(y=1200, scale=1.2):
        sheet.fill(box(0, 0, 1600, 1000), PAPER)
        text(sheet, "The whole day,", 90, 180, 96, INK, ROMAN)
        text(sheet, "at a glance.", 712, 180, 96, EMBER, ITALIC)
        text(sheet, "One forecast for the sun, the sky and the land that stands between them.", 94, 244, 26, GREY)
        with sheet.at(90, 310, scale=2):
            _day(sheet, 440, 300)
        with sheet.at(998, 310, scale=2):
            _week(sheet, 256, 300)
    with sheet.at(y=2400, scale=1.2):
        text(sheet, "Worth the early start.", 90, 170, 96, WHITE, ROMAN)
        button(sheet, "All places", 1420, 142, 180, 58, fade(WHITE, 0.14), WHITE)
        for column, place in enumerate(PLACES):
            with sheet.at(90 + 482 * column, 240, scale=1.6):
                _place(sheet, 285, 370, *place)
        logo(sheet, 90, 930, 28, WHITE)
        text(sheet, "Forecast      Places      Journal      Pricing", 1510, 927, 20, SOFT, align=1)
    return _picture(sheet)


def mobile() -> Image.Image:
    sheet = Sheet(780, 3 * 1690, NIGHT)
    with sheet.at(scale=2):
        landscape(sheet, 390, 845, DUSK, 11, (0.6, 0.63), 52)
        logo(sheet, 28, 62, 22, WHITE)
        for y in 49, 59:
            sheet.line(curve(f"338,{y}! 362,{y}!"), WHITE, 2)
        text(sheet, "Know the", 28, 176, 68, WHITE, ROMAN)
        text(sheet, "light before", 28, 242, 68, WHITE, ROMAN)
        text(sheet, "you go.", 24, 308, 68, "#ffdcb8", ITALIC)
        text(sheet, "Sun, cloud and haze, to the minute.", 28, 360, 18, WHITE)
        button(sheet, "Plan a shoot", 195, 780, 334, 56, WHITE, INK)
    with sheet.at(y=1690, scale=2):
        sheet.fill(box(0, 0, 390, 845), PAPER)
        text(sheet, "The whole day,", 24, 100, 50, INK, ROMAN)
        text(sheet, "at a glance.", 24, 150, 50, EMBER, ITALIC)
        with sheet.at(20, 190):
            _day(sheet, 350, 320)
        with sheet.at(20, 526):
            _week(sheet, 350, 286)
    with sheet.at(y=3380, scale=2):
        text(sheet, "Worth the", 24, 100, 50, WHITE, ROMAN)
        text(sheet, "early start.", 24, 150, 50, WHITE, ROMAN)
        for row, place in enumerate(PLACES):
            with sheet.at(20, 186 + 214 * row):
                _place(sheet, 350, 200, *place)
    return _picture(sheet)


def _day(sheet: Sheet, width: float, height: float) -> None:
    """Draws a card with the sun's path through a day."""
    with sheet.inside(box(0, 0, width, height, 18)):
        sheet.wash(linear((0, 0), (width * 0.5, height * 1.3), "#1b1550", "#45248c", "#b23d8c"))
        text(sheet, "Golden hour begins in", 22, 34, 13, SOFT)
        text(sheet, "42 min", 22, 78, 46, WHITE, ROMAN)
        button(sheet, "Remind me", width - 66, 34, 92, 30, fade(WHITE, 0.16), WHITE)
        share, horizon = np.linspace(0, 1, 101), height - 72
        path = np.c_[share * width, horizon + 16 - (height - 178) * np.sin(np.pi * share) ** 2]
        sheet.fill(polygon(path), linear((0, 100), (0, horizon + 16), fade("#ffbe73", 0.5), fade(EMBER, 0)))
        warm = linear((0, 0), (width, 0), "#8d7bff", "#ff8a66", "#ffe9b8", "#ff8a66", "#8d7bff")
        sheet.line(curve([(x, y, False) for x, y in path[::4]]), warm, 2.5)
        sheet.line(curve(f"0,{horizon}! {width},{horizon}!"), fade(WHITE, 0.3), 0.7)
        sheet.fill(oval(*path[74], 20), "#ff9d5c", blur=11)
        sheet.fill(oval(*path[74], 9), DUSK.sun)
        for step, hour in enumerate(("06:00", "09:30", "13:00", "16:30", "20:00")):
            text(sheet, hour, width * (0.12 + 0.19 * step), height - 22, 11, SOFT, align=0.5)


def _week(sheet: Sheet, width: float, height: float) -> None:
    """Draws a card with a bar for each evening of a week."""
    sheet.fill(box(0, 0, width, height, 18), WHITE)
    text(sheet, "Best evening this week", 22, 34, 13, GREY)
    text(sheet, "Friday", 22, 78, 46, INK, ROMAN)
    step, foot = (width - 36) / len(WEEK), height - 44
    for column, (day, score) in enumerate(WEEK.items()):
        x, tall, best = 18 + step * (column + 0.5), (height - 156) * score / 100, score == max(WEEK.values())
        ink = linear((0, foot - tall), (0, foot), "#ffb061", EMBER, "#b23d8c") if best else "#ece4e6"
        sheet.fill(box(x - step * 0.37, foot - tall, step * 0.74, tall, 8), ink)
        text(sheet, str(score), x, foot - tall - 7, 11, EMBER if best else GREY, BOLD, 0.5)
        text(sheet, day, x, height - 22, 11, INK if best else GREY, align=0.5)


def _place(sheet: Sheet, width: float, height: float, name: str, when: str, light: Light, seed: int) -> None:
    with sheet.inside(box(0, 0, width, height, 18)):
        landscape(sheet, width, height, light, seed, (0.3 + seed / 36, 0.4), height / 13)
    text(sheet, name, 20, height - 42, 27, WHITE, ROMAN)
    text(sheet, when, 20, height - 20, 13, SOFT)


def _picture(sheet: Sheet) -> Image.Image:
    return Image.fromarray(np.rint(255 * sheet.pixels()).astype(np.uint8))
