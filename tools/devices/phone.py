"""A phone with a 9:19.5 screen, made about its middle. Nothing cuts into the screen, so all of a picture shows."""

import numpy as np

from .fittings import BACK, BLACK, BODY, DISPLAY, GLASS, LAYER, TRIM, lens, socket
from .solids import Outline, Part, Station, bend, boss, decal, pill, plate, wall

SCREEN = Outline(68.4, 68.4 * 19.5 / 9, 8.2, steps=12)
FRAME = SCREEN.inset(-2.9)
HALF = 3.9
"""Half of the thickness."""
STANDS = (207.0, FRAME.height / 2 + 2 * LAYER, 103.0)
"""Where its middle is, beside the laptop."""


def body() -> list[Part]:
    # The band is slightly crowned, so that a highlight runs along it from any side.
    band = [*bend(1.2, -2.2, 1.1, 1.2, -90, -8), Station(0, 0, 0), *bend(1.2, 2.2, 1.1, 1.2, 8, 90)]
    front, back = bend(2, HALF - 0.6, 0.9, 0.6, 0, 90, 3), bend(2.6, 0.6 - HALF, 1.5, 0.6, -90, 0, 3)
    return [
        wall(BODY, FRAME, band),
        wall(GLASS, FRAME, front, BLACK),
        plate(GLASS, FRAME, front[-1], [SCREEN.inset(1)], BLACK),
        decal(TRIM, pill(12, 0.5, y=FRAME.height / 2 - 2.25, steps=2), HALF + LAYER, 0.03),
        wall(BACK, FRAME, back),
        plate(BACK, FRAME, back[0]),
        *(part.placed(0, 46, -HALF, yaw=180) for part in _cameras()),
        *_edges(),
    ]


def _cameras() -> list[Part]:
    """Returns a round island with three lenses and a flash."""
    island, rise = pill(42, 42, steps=14), 1.5
    rim = [Station(0, 0, 0), *bend(0.7, rise - 0.5, 0.7, 0.7, 0, 150, 5)]
    places = 10.2 * np.exp(1j * np.radians([135, 45, 225]))
    on_top = [part for at in places for part in lens(12.4, at.real, at.imag)]
    flash = pill(5.6, 5.6, 7.2, -7.2)
    on_top += [*boss(BODY, flash, 0, 0.4, 0.3), decal(GLASS, flash.inset(0.6), 0.4 + LAYER, (0.5, 0.45, 0.33))]
    return [
        wall(BODY, island, rim),
        decal(GLASS, island.inset(1), rise, 0.008),
        *(part.placed(z=rise) for part in on_top),
    ]


def _edges() -> list[Part]:
    """Returns the buttons on the sides, and the openings underneath."""
    parts = []
    for side, y, length in (1, 24, 15), (-1, 38, 11), (-1, 24, 11):
        button = boss(BODY, pill(2.6, length, y=y), -0.2, 0.65, 0.35)
        parts += [part.placed(side * FRAME.width / 2, yaw=side * 90) for part in button]
    openings = [*socket(8.4, 2.6, tongue=True), *socket(11, 1.2, -16), *socket(11, 1.2, 16)]
    return parts + [part.placed(y=-FRAME.height / 2, pitch=90) for part in openings]


def screen() -> Part:
    return decal(DISPLAY, SCREEN, HALF + LAYER)
