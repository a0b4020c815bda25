"""Halcyon: a lotus of coloured glass that sways and breathes on still water."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, map_coordinates

from ..draw import SCREEN, Pixels, Sheet, fade, linear, oval, placed, polygon, radial
from ..lettering import SERIF, words
from .motion import HEIGHT, WIDTH, wave

WATERLINE = 312
TILT = math.radians(13)  # how far the eye looks down into the flower
PETALS = 7

# Whorls from the heart outwards: length, degrees open, and the inks at a petal's root and tip.
WHORLS = (
    (236, 12, "#ffc040", "#ff7a2a"),
    (254, 31, "#ff7a2a", "#ff3a6a"),
    (262, 53, "#ff3a4a", "#ff2a9a"),
    (266, 75, "#c22a8e", "#7a3cf0"),
)


def _petal(length: float, spread: float, bearing: float, across: float) -> NDArray[np.float64]:
    """(n, 3) screen x, y and nearness along a line from root to tip; `across` is -1..1 between the edges."""
    run = np.linspace(0, 1, 28)
    lean = math.radians(spread) + 0.95 * (0.5 - run) * (1 - 0.55 * spread / 90)
    half = 0.235 * length * np.sin(math.pi * run**1.15) ** 0.95
    cup = 0.35 * half * across**2
    out = np.cumsum(np.sin(lean)) * length / len(run) - cup * np.cos(lean)
    up = np.cumsum(np.cos(lean)) * length / len(run) + cup * np.sin(lean)
    x = out * math.sin(bearing) + across * half * math.cos(bearing)
    z = out * math.cos(bearing) - across * half * math.sin(bearing)
    y = WATERLINE - 14 - up * math.cos(TILT) + z * math.sin(TILT)
    return np.stack([WIDTH / 2 + x, y, z], axis=1)


def _flower(phase: float) -> Pixels:
    sheet = Sheet(WIDTH, HEIGHT)
    petals = []
    for whorl, (length, spread, root, tip) in enumerate(WHORLS):
        opening = spread + (9 - whorl) * wave(phase + 0.09 * whorl)
        for index in range(PETALS):
            rest = math.tau * (index + whorl / 2) / PETALS
            bearing = rest + 0.2 * wave(phase + 0.25 + 0.09 * whorl)
            left, rib, right = (_petal(length, opening, bearing, across) for across in (-1, 0, 1))
            # Stacked as at rest: petals that swapped places mid-loop would flicker.
            nearness = _petal(length, spread, rest, 0)[:, 2].mean().round(3)
            petals.append((nearness, left[:, :2], rib[:, :2], right[:, :2], root, tip))
    for _, left, rib, right, root, tip in sorted(petals, key=lambda petal: petal[0]):
        ends = tuple(rib[0]), tuple(rib[-1])
        blade = polygon(np.concatenate([left, right[::-1]]))
        sheet.fill(blade, linear(*ends, "#1a042600", "#1a042666", "#1a042655"))
        sheet.fill(blade, linear(*ends, fade(root, 0.03), fade(root, 0.34), fade(tip, 0.95)), blend=SCREEN)
        sheet.fill(polygon(np.concatenate([left, rib[::-1]])), linear(*ends, fade(tip, 0), fade(tip, 0.2)))
        sheet.line(blade, linear(*ends, "#ffd9c400", "#ffd9c430", "#ffe4d6c0"), 1.8)
    heart = (WIDTH / 2, WATERLINE - 58)
    glow = radial(heart, 120, "#fff4c0ff", "#ff902a90", "#ff5c4a00", at=(0, 0.35, 1))
    sheet.fill(oval(*heart, 120), glow, blend=SCREEN)
    return sheet.pixels()


def _reflection(picture: Pixels, phase: float) -> Pixels:
    y, x = np.mgrid[WATERLINE:HEIGHT, :WIDTH].astype(np.float32)
    depth = (y - WATERLINE) / (HEIGHT - WATERLINE)
    rings = np.hypot((x - WIDTH / 2) / 620, depth + 0.06) ** 0.6
    swell = np.sin(math.tau * (9 * rings - 2 * phase))
    chop = np.sin(math.tau * (17 * rings - 3 * phase) + x / 70)
    source = [WATERLINE - 1.35 * (y - WATERLINE) + 12 * depth * swell, x + (3 + 22 * depth) * (swell + 0.4 * chop)]
    water = np.zeros_like(picture)
    for channel in range(3):
        mirrored = map_coordinates(picture[..., channel], source, order=1)
        water[WATERLINE:, :, channel] = mirrored * (0.5 + 0.16 * swell) * (1 - depth) * np.minimum(12 * depth, 1)
    return water


def frame(phase: float) -> Pixels:
    night = Sheet(WIDTH, HEIGHT, linear((0, 0), (0, HEIGHT), "#05040f", "#1c0824", "#04141c", at=(0, 0.62, 1)), 1)
    flower = _flower(phase)
    halo = gaussian_filter(flower[::4, ::4], (7, 7, 0)).repeat(4, 0).repeat(4, 1)
    picture = 1 - (1 - night.pixels()) * (1 - flower) * (1 - 0.3 * halo) * (1 - _reflection(flower, phase))
    name = Sheet(WIDTH, HEIGHT)
    name.fill(placed(words("halcyon", SERIF, 96, tracking=-0.01, align=0.5), WIDTH / 2, 428), "#ffe9dc")
    return 1 - (1 - picture) * (1 - name.pixels())
