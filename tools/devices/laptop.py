"""A thin laptop with a 16:10 screen. Its base stands on y = 0, and its lid is made upright, about its hinge."""

from dataclasses import replace

from ..room.mesh import Floats
from . import keyboard
from .fittings import BLACK, BODY, DISPLAY, GLASS, LAYER, TRIM, socket
from .solids import Outline, Part, Station, bend, boss, decal, pill, plate, wall

WIDTH, DEPTH, CORNER = 304.0, 208.0, 11.0
FEET, DECK = 1.4, 12.0
"""The heights of the base's underside and of its top."""
HINGE = (0.0, DECK + 2.0, 3.4 - DEPTH / 2)
OPEN = 110.0
"""The degrees between the deck and the screen."""

KEYS_AT = 33.0
"""How far the middle of the keyboard lies behind the middle of the base."""
FACE = 1.6
"""How far the lid's glass lies before the hinge's axis."""
LID = Outline(WIDTH, DEPTH - 2, CORNER, y=DEPTH / 2 - 2.4, steps=10)
SCREEN = Outline(293, 293 / 1.6, 5.5, y=LID.y + LID.height / 2 - 6.5 - 293 / 3.2)


def base() -> list[Part]:
    flat = [part.placed(pitch=-90) for part in _shell()]
    left = [*socket(8.4, 2.7, -72, tongue=True), *socket(8.4, 2.7, -57, tongue=True)]
    right = [*socket(8.4, 2.7, 72, tongue=True), *socket(3.4, 3.4, 58)]
    ports = [
        part.placed(side * WIDTH / 2, DECK - 3.4, yaw=side * 90)
        for side, row in ((-1, left), (1, right))
        for part in row
    ]
    feet = [boss(TRIM, pill(250, 5, y=y), -FEET, 0, 0.8, 0.015) for y in (-84, 84)]
    return flat + ports + _hinge() + [part.placed(pitch=90) for foot in feet for part in foot]


def key_uvs(corners: Floats) -> Floats:
    """Returns the places in the keyboard's picture of (..., 3) points of the base."""
    return keyboard.uvs(corners[..., ::2] * (1, -1) - (0, KEYS_AT))


def _shell() -> list[Part]:
    """Returns the base as it is seen from above: +Y is towards the hinge, and Z is the height."""
    outline = Outline(WIDTH, DEPTH, CORNER, steps=10)
    well = Outline(keyboard.WIDTH + 2.6, keyboard.HEIGHT + 2.6, 4.6, y=KEYS_AT)
    pad = Outline(126, 69, 4.5, y=-62)
    side = [*bend(8, DECK - 5.8, 8, DECK - 5.8 - FEET, -90, 0, 6), *bend(1, DECK - 1, 1, 1, 0, 90)]
    parts = [
        plate(BODY, outline, side[0]),
        wall(BODY, outline, side),
        plate(BODY, outline, side[-1], [well, pad], grid=7),
        wall(BODY, well, [*bend(0, DECK - 0.7, 0.7, 0.7, 90, 180, 3), Station(0.7, DECK - 1.6, 180)]),
        decal(TRIM, well, DECK - 1.6, 0.006),
        # The gap round the trackpad is only a dark band, as a groove so thin would flicker.
        wall(BODY, pad, [Station(0, DECK, 90), Station(0.8, DECK, 90)], 0.3),
        plate(BODY, pad, Station(0.8, DECK, 90), tint=0.84),
    ]
    return parts + [key.placed(y=KEYS_AT) for key in keyboard.keys(DECK - 1.6, DECK - 0.1)]


def _hinge() -> list[Part]:
    barrel, ends = pill(5.2, 5.2), (-116, 116)
    first, last = bend(0.6, ends[0], 0.6, 0.6, -90, 0, 2), bend(0.6, ends[1], 0.6, 0.6, 0, 90, 2)
    profile = [*first, *(Station(0, z, 0) for z in range(ends[0] + 8, ends[1], 8)), *last]
    parts = [wall(BODY, barrel, profile), plate(BODY, barrel, first[0]), plate(BODY, barrel, last[-1])]
    return [replace(part.placed(*HINGE, yaw=90), tint=0.14) for part in parts]


def lid() -> list[Part]:
    edge = [*bend(3.5, -0.2, 3.5, 2.4, -90, 0, 5), *bend(0.55, FACE - 0.55, 0.55, 0.55, 0, 135, 4)]
    camera = pill(2.2, 2.2, y=LID.y + LID.height / 2 - 3.8)
    return [
        plate(BODY, LID, edge[0]),
        wall(BODY, LID, edge),
        plate(GLASS, LID, Station(0.85, FACE - 2 * LAYER, 90), [SCREEN.inset(1)], BLACK),
        decal(TRIM, camera, FACE - LAYER, 0.02),
    ]


def screen() -> Part:
    return decal(DISPLAY, SCREEN, FACE - LAYER)
