"""The three wide vignettes."""

import numpy as np
from scipy import ndimage

from .engraving import Engraving
from .plate import ramp, within


def _hill(plate: Engraving, x: float, y: float, width: float, depth: float) -> np.ndarray:
    """A cone on the map, with a soft foot."""
    return np.exp(-(np.hypot((plate.x - x) / width, (plate.y - y) / depth) ** 1.25))


def lighthouse(plate: Engraving) -> None:
    x, y = plate.x, plate.y
    tower_x, lamp_y = -95, -158
    radius, angle = plate.polar(tower_x, lamp_y)
    beam = ramp(np.abs(np.sin(angle - 0.04)), 0.2, 0.13)
    glow = np.maximum(0.92 * beam, np.exp(-((radius / 75) ** 2)))
    plate.sky((0.2 + 0.4 * ramp(y, 110, -260)) * (1 - glow), 3, 0.25 + 0.75 * glow)

    swell = 5.5 * plate.noise((22, 75), 5) + 3.2 * (0.8 - np.abs(plate.noise((14, 34), 6)))
    sea = plate.land(swell * (0.15 + 1.5 * ramp(y, 330, -300)), 330, 75)
    crest = ramp(sea.height, 3, 12)
    plate.cut(sea.mask, y + 0.55 * sea.height, (1.02 - 1.15 * sea.light) * (1 - 0.9 * crest) + 0.08)

    across = x - tower_x
    half = 25 + 22 * np.clip((y + 120) / 220, 0, 2) ** 1.5
    turned = np.clip(across / half, -1, 1)
    course = y + 6 * np.sqrt(1 - turned**2)
    shade = 0.04 + 0.55 * ramp(turned, -0.5, 0.9)
    stripe = within(np.abs((course + 15 * turned + 120) % 84 - 42) - 22)
    plate.solid(np.minimum(half - np.abs(across), 120 - np.abs(y)), course, shade + 0.42 * stripe, stripe)
    for window in (-82, -12, 52):
        plate.solid(np.minimum(4.5 - np.abs(across + 5), 9 - np.abs(y - window)), y, 1.0)
    plate.solid(np.minimum(20 - np.abs(across), 25 - np.abs(y - lamp_y - 4)), y, 0.0, 1.0)
    plate.trace(np.abs(across) - 8, where=within(25 - np.abs(y - lamp_y - 4)))
    plate.solid(np.minimum(26 - np.hypot(across, y + 176), -176 - y), y, 0.45 + across / 50)
    plate.solid(np.minimum(1.5 - np.abs(across), 12 - np.abs(y + 210)), y, 1.0)
    plate.solid(np.minimum(36 - np.abs(across) - (y + 128), 6 - np.abs(y + 122)), x, 0.8)
    rail = within(36 - np.abs(across))
    plate.trace(y + 143, where=rail)
    plate.trace((across + 3.5) % 7 - 3.5, 1.2, rail * within(8 - np.abs(y + 135)))

    mound = _hill(plate, tower_x - 10, 0, 150, 120) + 0.3 * _hill(plate, 190, -110, 55, 60)
    crags = np.minimum(235 * mound, 135) + 17 * plate.rough(56, 11, 4, ridged=True) * ramp(mound, 0.05, 0.3) - 42
    rock = plate.land(np.maximum(crags, 0), 262, 100)
    dry = rock.mask * ramp(rock.height, 0.5, 2.5)
    spray = ramp(ndimage.gaussian_filter(dry, (7, 16)) * (1 + 0.45 * plate.noise((4, 12), 2)), 0.1, 0.3)
    plate.ink *= 1 - spray * ramp(y, 135, 165)
    plate.cut(dry, y + 0.45 * x + 0.3 * rock.height, 1.12 - 1.0 * rock.light, 0.5)
    plate.ink = np.maximum(plate.ink, 3 * dry * (1 - dry) * ramp(y, 170, 140))
    for bird_x, bird_y, span in ((170, -40, 19), (222, -66, 14), (252, -22, 11)):
        out = np.abs(x - bird_x) / span
        plate.trace(y - bird_y + 0.45 * span * np.sin(2.4 * out), 2.8, ramp(out, 1.1, 0.7))


def mountains(plate: Engraving) -> None:
    x, y = plate.x, plate.y
    radius, angle = plate.polar(175, -135)
    rays = ramp(np.cos(26 * angle), -0.3, 0.3)
    plate.sky(0.1 + (0.3 + 0.1 * rays) * ramp(radius, 50, 330), 21, ramp(radius, 420, 40))
    plate.solid(58 - radius, radius, 0.04, 1.0)

    peaks = ((-70, 110, 165, 170, 335), (200, 30, 130, 130, 165), (-320, 10, 130, 140, 185), (380, 150, 120, 120, 170))
    massif = sum(height * _hill(plate, *place) ** 1.3 for *place, height in peaks)
    heights = (0.9 * massif + (8 + 0.085 * massif) * plate.rough(80, 34, ridged=True)) * ramp(y, -300, -130)
    land = plate.land(heights, 160, 70)
    snow = ramp(land.height + 16 * plate.rough(22, 3, 3), 105, 135)
    tone = (0.9 - 0.2 * snow) * (1 - land.light) ** 1.3 + 0.24 * (1 - snow) - 0.03
    plate.cut(
        land.mask,
        y + 0.5 * x - 40 * ndimage.gaussian_filter(land.distance, 3),
        tone,
        0.5 * ramp(land.light, 0.5, 0.9) * (1 - snow),
    )
    plate.contour(land)

    shore = int(np.searchsorted(y[:, 0], 150))
    rows, columns = np.indices(x.shape)
    mirrored = [shore - 2.0 * (rows - shore), columns + 7 * plate.noise((2.5, 40), 8)]
    image = ndimage.map_coordinates(ndimage.gaussian_filter(plate.ink, 4), mirrored, order=1, mode="nearest")
    plate.solid(y - 150, y, 0.85 * image * ramp(plate.noise((3, 90), 9), 1.5, 0.9), 0.3)

    ragged = plate.noise(3, 4)
    for foot, lean in np.random.default_rng(6).uniform((-1, 0), (1, 1), (34, 2)):
        trunk, tall = np.sign(foot) * (400 - 270 * foot**2), (70 + 75 * lean) * (1.25 - 0.8 * foot**2)
        down = y - 285 + 1.25 * tall
        boughs = 0.2 * down * (0.65 + 0.5 * (down / 11 % 1)) + 1.2 * ragged * ramp(down, 0, 20)
        plate.solid(boughs - np.abs(x - trunk), y - 0.8 * np.abs(x - trunk), 0.72 + (x - trunk) / 45)


def _balloon(plate: Engraving, centre_x: float, centre_y: float, size: float) -> None:
    x, y = (plate.x - centre_x) / size, (plate.y - centre_y) / size
    half = np.where(y < 0.55, np.sqrt(np.clip(1 - y**2, 1e-6, 1)), 0.835 - 0.66 * (y - 0.55) - 0.12 * (y - 0.55) ** 2)
    depth = size * np.minimum(np.where(y < 0.55, 1 - np.hypot(x, y), 0.8 * (half - np.abs(x))), 1.38 - y)
    turned = np.clip(x / np.maximum(half, 1e-3), -1, 1)
    gore = np.arcsin(turned) * 13 / np.pi + 0.5
    puff = np.sin(np.pi * (gore % 1))
    course = y - 0.16 * half * np.sqrt(1 - turned**2) - 0.025 * puff
    belt = within(size * (0.13 - np.abs(course - 0.08)))
    dark = np.abs(np.floor(gore) % 2 - belt)
    shade = 0.5 * ramp(turned + 0.45 * y, -0.6, 1.25) + 0.12 * (gore % 1)
    plate.solid(depth, size * course, shade + 0.33 * dark, 1 - dark)
    plate.trace(size * (np.abs(course - 0.08) - 0.13), where=within(depth))
    ropes = within(size * (0.13 - np.abs(y - 1.5)))
    for spread in (0.06, 0.2):
        plate.trace(size * (np.abs(x) - spread * (1 - 2 * (y - 1.38))), 1.3, ropes)
    plate.solid(size * np.minimum(0.12 - np.abs(x), 0.08 - np.abs(y - 1.69)), plate.y, 0.65 + 2 * x)


def balloons(plate: Engraving) -> None:
    x, y = plate.x, plate.y
    plate.sky(0.07 + 0.3 * ramp(y, 130, -280), 41, 0.7 * ramp(y, -120, 140))
    for index, (level, swing) in enumerate(((118, 13), (150, 17), (192, 20), (245, 22))):
        skyline = level + swing * (np.sin(x / (70 + 22 * index) + 2.4 * index) + 0.4 * np.sin(x / 47 + index))
        below = y - skyline
        woods = ramp(plate.noise((400, 45), 50 + index), 0.3, 0.9) * (7 + 3 * index + 2 * plate.noise(4 + index, 7))
        plate.cut(within(below + woods) * within(woods - 1.5), y + x, 0.62 + 0.15 * plate.noise(4, 9))
        field = np.floor((x + 2.5 * below * (-1) ** index) / (110 + 30 * index))
        tone = 0.14 + 0.06 * index + 0.12 * np.sin(2.3 * field) + 0.3 * ramp(below, 5, 70)
        plate.solid(below, below + 0.3 * x * np.sin(1.7 * field), tone, 0.5 + 0.5 * np.cos(4.1 * field))
    for place in ((-265, -40, 46), (275, -125, 33), (190, 10, 58), (-50, -108, 142)):
        _balloon(plate, *place)
