"""Cotton paper, the wear that it takes, and the table."""

import numpy as np

from ..artwork.draw import Pixels, rgba
from .plate import HEIGHT, INSET, SHAPE, WIDTH, Field, X, Y, noise, ramp, stroked, within

TABLE_SHAPE = 1024, 1024


def inked(picture: Pixels, plate: Field, colour: str | Pixels) -> Pixels:
    """`picture`, seen through a film of ink."""
    tint = rgba(colour)[:3] if isinstance(colour, str) else colour
    return picture * (1 - np.clip(plate, 0, 1)[..., None] * (1 - tint))


def _fibres(count: int, length: float, random: np.random.Generator) -> list[np.ndarray]:
    headings = random.uniform(0, 7, (count, 1)) + np.cumsum(random.normal(0, 0.35, (count, 10)), 1)
    starts = random.uniform(0, WIDTH, (count, 1)) + 1j * random.uniform(0, HEIGHT, (count, 1))
    return list(starts + np.cumsum(np.exp(1j * headings), 1) * length / 10 * random.uniform(0.5, 1.4, (count, 1)))


def paper(seed: int) -> Pixels:
    """Cloudy, with pale fibres and a few dyed ones."""
    random = np.random.default_rng(seed)
    cloud = 1 + 0.008 * noise(SHAPE, 40, seed) + 0.009 * noise(SHAPE, 7, seed + 1)
    sheet = inked(cloud[..., None] * rgba("#f6f0de")[:3], 0.16 * stroked(_fibres(2200, 18, random), 0.9), "#806840")
    for dye in ("#d04050", "#3868c0", "#40986a"):
        sheet = inked(sheet, 0.5 * stroked(_fibres(34, 26, random), 0.9), dye)
    return sheet


def handled(picture: Pixels, seed: int) -> Pixels:
    """RGBA: the note once folded and pocketed, lit from the top left, with soft corners and a worn edge."""
    random = np.random.default_rng(seed)
    relief = 1.5 * noise(SHAPE, 150, seed + 2) + 0.02 * noise(SHAPE, 3.5, seed + 3)
    for grain, height in ((210, 2.1), (90, 0.62)):
        relief -= height * np.abs(noise(SHAPE, grain, seed + grain)) * ramp(noise(SHAPE, 240, seed + 7 * grain), -1, 1)
    wander = 0.7 * noise(SHAPE, 36, seed + 4)
    folds = [(X - WIDTH / 2 + random.uniform(-0.03, 0.03) * (Y - 300), 1.0)]
    folds += [(X - WIDTH * share + 0.02 * Y, -0.55) for share in (0.25, 0.76) if seed % 2]
    folds += [((X if seed % 3 else WIDTH - X) * 0.6 + (Y if seed % 2 else HEIGHT - Y) * 0.8 - 95, -0.6)]
    rubbed = np.zeros(SHAPE, np.float32)
    for distance, depth in folds:
        away = np.abs(distance + wander)
        relief -= depth * (9 * np.exp(-away / 110) + 0.6 * np.exp(-away / 4))
        rubbed += abs(depth) * np.exp(-away / 1.6)
    picture = picture + (0.93 - picture) * (0.3 * rubbed * ramp(noise(SHAPE, 5, seed + 5), -1, 1))[..., None]
    down, across = np.gradient(relief)
    picture = picture * (1 + 0.85 * across + 0.7 * down)[..., None]

    corner = 7
    beyond = (
        np.maximum(np.abs(axis - side / 2) - side / 2 + corner + 1.5, 0) for axis, side in ((X, WIDTH), (Y, HEIGHT))
    )
    inside = corner - np.hypot(*beyond) + 0.5 * noise(SHAPE, 60, seed + 6) + 0.2 * noise(SHAPE, 6, seed + 8)
    soiled = inked(picture, 0.2 * np.exp(-INSET / 14) * (1 + 0.4 * noise(SHAPE, 70, seed + 9)), "#a88c58")
    return np.dstack([soiled, within(inside)])


def table() -> Pixels:
    """Ebonised oak, which tiles."""
    rows = np.indices(TABLE_SHAPE, np.float32)[0] / TABLE_SHAPE[0]
    rings = (46 * rows + 1.1 * noise(TABLE_SHAPE, (70, 330), 1) + 0.07 * noise(TABLE_SHAPE, (6, 50), 2)) % 1
    early = ramp(rings, 0, 0.12) * ramp(rings, 1, 0.12)
    pores = ramp(noise(TABLE_SHAPE, (1.3, 12), 3), 0.5, 2) * (1.2 - early)
    grain = 0.84 + 0.2 * early + 0.06 * noise(TABLE_SHAPE, (2, 120), 4) + 0.06 * noise(TABLE_SHAPE, (40, 400), 5)
    return (grain - 0.3 * pores)[..., None] * rgba("#41352d")[:3]
