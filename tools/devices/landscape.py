"""The site's pictures: ranges of mountains that fade into the haze under a low sun."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import PchipInterpolator

from ..artwork.draw import SCREEN, Sheet, box, fade, linear, mix, oval, polygon, radial, rgba
from ..room.mesh import Floats

RANGES = 7


class Light(NamedTuple):
    """The colours of one hour: the sky from the top down, the land from far to near, and the sun."""

    sky: tuple[str, ...]
    land: tuple[str, str, str]
    sun: str


DUSK = Light(("#17124a", "#40238a", "#a8398f", "#f8675a", "#ffbe73"), ("#f5806e", "#77308a", "#140f38"), "#fff0c9")
DAWN = Light(("#6f9fd8", "#b9bfe3", "#f7cdd0", "#ffe6c7"), ("#ebc3cd", "#8089c2", "#242e66"), "#fffaf0")
GOLD = Light(("#e8552f", "#f98d3c", "#ffc562", "#ffe9a8"), ("#fbb264", "#cf5632", "#47162a"), "#fffbe6")
BLUE = Light(("#071238", "#12347c", "#2e76b8", "#9fdbe0"), ("#63aacf", "#1c4c8e", "#060f30"), "#f0fbff")


def landscape(
    sheet: Sheet, width: float, height: float, light: Light, seed: int, sun: tuple[float, float], radius: float
) -> None:
    """Fills a box at the origin. `sun` is in shares of the box, and the horizon lies just below it."""
    random, centre = np.random.default_rng(seed), (sun[0] * width, sun[1] * height)
    horizon = centre[1] + radius * 0.75
    with sheet.inside(box(0, 0, width, height)):
        sheet.wash(linear((0, 0), (0, horizon), *_smoothed(light.sky)))
        glow = [fade(light.sky[-1], 0.8 * (1 - step / 8) ** 3) for step in range(9)]
        sheet.wash(radial(centre, radius * 7, *glow), SCREEN)
        sheet.fill(oval(*centre, radius), light.sun)
        x = np.linspace(0, width, 900)
        for near in np.linspace(0, 1, RANGES):
            far, middle, close = light.land
            colour = mix(far, middle, 2 * near) if near < 0.5 else mix(middle, close, 2 * near - 1)
            level = horizon + (height - horizon) * 0.88 * near**1.35
            valley = 1 - np.exp(-(((x - centre[0]) / (0.42 * height)) ** 2))
            y = level - height * (0.05 + 0.07 * near) * (_ridge(random, x / height * (4.5 - 2.6 * near)) + 0.9 * valley)
            haze = mix(colour, light.land[0], 0.42 * (1 - near))
            shade = linear((0, y.min()), (0, level + 0.09 * height), mix(colour, close, 0.14), haze)
            sheet.fill(polygon(np.c_[np.r_[x, width, 0], np.r_[y, height, height]]), shade)
        sheet.wash(
            radial(centre, radius * 4.5, *(fade(each, 0.4 * (1 - n / 8) ** 2) for n, each in enumerate(glow))), SCREEN
        )


def _smoothed(colours: Sequence[str]) -> list[str]:
    """Returns many stops on a curve through a few, as the eye sees a line at each bend of a gradient."""
    curve = PchipInterpolator(np.linspace(0, 1, len(colours)), [rgba(colour) for colour in colours])
    return ["#" + bytes(np.rint(255 * stop).astype(np.uint8)).hex() for stop in curve(np.linspace(0, 1, 24))]


def _ridge(random: np.random.Generator, x: Floats) -> Floats:
    """Returns fractal heights of about -0.7 to 0.7, with peaks about one unit of `x` apart."""
    heights = random.uniform(-0.5, 0.5, (7, 2048))
    return sum(np.interp(x * 2.1**n + n / 3, np.arange(2048), row) * 0.5**n for n, row in enumerate(heights))
