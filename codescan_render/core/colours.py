"""Parses CSS colours, and does the arithmetic that derives a palette. Colours are sRGB `#rrggbb` strings.

Lightness, chroma and hue are OKLCh's, and contrast is the ratio of WCAG 2.1, from 1 to 21.
"""

import functools
from typing import NamedTuple

from coloraide import Color

BLACK, WHITE = "#000000", "#ffffff"
BODY_CONTRAST, HEADING_CONTRAST = 4.5, 3.0
"""The least contrast that WCAG asks of small type, and of large type."""
JUST_NOTICEABLE = 0.02
"""The least `difference` that can be seen between two colours side by side, as CSS Color 4 takes it."""
LONGEST = 200
"""The most characters in a colour."""

_BISECTIONS = 10


class Oklch(NamedTuple):
    lightness: float
    chroma: float
    hue: float
    """The hue, in degrees."""

    @classmethod
    def of(cls, colour: str) -> "Oklch":
        return cls(*Color(colour).convert("oklch").coords(nans=False))


def from_css(text: str) -> str:
    """Reads any colour of CSS Color 4. One that sRGB lacks loses chroma until it fits."""
    try:
        colour = Color(text.strip() if len(text) <= LONGEST else "")
        opaque, as_hex = colour.alpha(nans=False) >= 1, _to_hex(colour)
    except (ArithmeticError, ValueError):
        advice = 'Write one as CSS does, such as "#dbfffe", "tomato" or "rgb(219 255 254)".'
        raise ValueError(f'"{text:.60}" is not a colour. {advice}') from None
    if not opaque:
        raise ValueError(f'"{text}" is not opaque. Leave out its alpha.')
    return as_hex


def _to_hex(colour: Color) -> str:
    return colour.convert("srgb").to_string(hex=True, alpha=False)


@functools.lru_cache(maxsize=1024)
def oklch(lightness: float, chroma: float, hue: float) -> str:
    """Returns the colour with this lightness and hue, and as much of this chroma as sRGB has."""
    return _to_hex(Color("oklch", [min(max(lightness, 0), 1), chroma, hue]))


@functools.lru_cache(maxsize=1024)
def contrast(first: str, second: str) -> float:
    return Color(first).contrast(second)


def difference(first: str, second: str) -> float:
    """Returns the distance between two colours in Oklab."""
    return Color(first).delta_e(second, method="ok")


def is_lighter(first: str, second: str) -> bool:
    return contrast(first, BLACK) > contrast(second, BLACK)


def scaled(colour: str, factor: float) -> str:
    """Returns the colour with its linear light multiplied by `factor`, or by the most that keeps its hue."""
    light = Color(colour).convert("srgb-linear").coords()
    return _to_hex(Color("srgb-linear", [channel * factor / max(factor * max(light), 1) for channel in light]))


def mixed(first: str, second: str, share: float) -> str:
    """Returns the colour that lies `share` of the way from the first to the second."""
    return _to_hex(Color(first).mix(second, share, space="oklab"))


def readable(colour: str, against: str, ratio: float, *, lighter: bool | None = None) -> str:
    """Returns `colour`, made only as much lighter or darker as it must be to have this contrast with `against`.

    `lighter` says whether it must end up lighter than `against`. By default a lighter colour stays lighter, and a
    darker one darker, if the ratio can be reached that way.
    """
    if lighter is None:
        lighter = is_lighter(colour, against)
        lighter ^= contrast(WHITE if lighter else BLACK, against) < ratio

    def passes(tried: str) -> bool:
        return is_lighter(tried, against) == lighter and contrast(tried, against) >= ratio

    if passes(colour):
        return colour
    failing, chroma, hue = Oklch.of(colour)
    passing = float(lighter)
    for _ in range(_BISECTIONS):
        middle = (failing + passing) / 2
        failing, passing = (failing, middle) if passes(oklch(middle, chroma, hue)) else (middle, passing)
    return oklch(passing, chroma, hue)


def type_on(ground: str, *, lighter: bool | None = None) -> str:
    """Returns a near white or near black, tinted like `ground`, that has `BODY_CONTRAST` against it."""
    if lighter is None or contrast(WHITE if lighter else BLACK, ground) < BODY_CONTRAST:
        lighter = contrast(ground, WHITE) > contrast(ground, BLACK)
    _, chroma, hue = Oklch.of(ground)
    tinted = oklch(0.985, min(chroma, 0.012), hue) if lighter else oklch(0.22, min(chroma, 0.035), hue)
    return readable(tinted, ground, BODY_CONTRAST, lighter=lighter)
