"""Sets with no signal. Noise is drawn along scan lines and smeared sideways, as a receiver's bandwidth smears it."""

import math

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter, map_coordinates

from ..draw import Pixels, rgba

WIDTH, HEIGHT = 256, 192
BARS = ("#b4b4b4", "#b4b41e", "#1eb4b4", "#1eb41e", "#b41eb4", "#b41e1e", "#1e1eb4")


def _rng(phase: float, channel: int) -> np.random.Generator:
    return np.random.default_rng([channel, round(phase % 1 * 3600)])


def _noise(rng: np.random.Generator, tall: float, wide: float) -> NDArray[np.float64]:
    """(height, width) noise of unit deviation, with grains of these sigmas."""
    field = gaussian_filter(rng.standard_normal((HEIGHT, WIDTH)), (tall, wide), mode="wrap")
    return (field - field.mean()) / field.std()


def _tube(phase: float) -> NDArray[np.float64]:
    """The tube's gain: dimmer towards its corners, with a bar of mains hum rolling down."""
    y, x = np.meshgrid(np.linspace(-1, 1, HEIGHT), np.linspace(-1, 1, WIDTH), indexing="ij")
    return (1 - 0.22 * (x**2 + y**2)) * (1 + 0.13 * np.sin(math.pi * y - math.tau * phase))


def snow(phase: float) -> Pixels:
    """Blue-grey static."""
    rng = _rng(phase, 0)
    level = np.clip(0.55 + 0.19 * _noise(rng, 0.55, 0.95) + 0.03 * _noise(rng, 0.6, 50), 0, 1) ** 1.9
    return ((0.03 + level * _tube(phase))[..., None] * (0.86, 0.96, 1.02)).astype(np.float32)


def colour_snow(phase: float) -> Pixels:
    """Colour bars all but lost in noise, torn sideways by a bad line sync."""
    rng = _rng(phase, 1)
    y, x = np.indices((HEIGHT, WIDTH))
    tear = np.exp(-((((y / HEIGHT - phase) % 1 - 0.5) / 0.07) ** 2))
    drift = 3 * np.sin(math.tau * (2 * y / HEIGHT + phase)) + 30 * tear + (1 + 7 * tear) * _noise(rng, 0.8, 200)
    bars = np.array([rgba(bar)[:3] for bar in BARS])
    columns = np.arange(WIDTH) * len(bars) // WIDTH
    card = np.tile(bars[columns], (HEIGHT, 1, 1))
    card[round(0.72 * HEIGHT) :] = bars[::-1][columns] * np.where(columns % 2, 0.1, 0.7)[:, None]
    signal = np.stack([map_coordinates(card[..., c], [y, x + drift + 2 * c], order=1, mode="wrap") for c in range(3)])
    chroma = np.stack([_noise(rng, 0.9, 2.6) for _ in range(3)])
    picture = 0.1 + signal * (0.58 - 0.35 * tear) + (0.09 + 0.07 * tear) * (chroma + _noise(rng, 0.6, 1.0))
    return np.moveaxis(picture * _tube(phase), 0, -1).astype(np.float32)
