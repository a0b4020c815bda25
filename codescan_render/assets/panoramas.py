"""Equirectangular pictures of the light from all round, as (height, width, 3) linear floats: their blurs, and a studio.

The middle of a picture is +X, and three quarters of the way across is +Z, as Blender and three.js have it.
"""

import math

import numpy as np
from PIL import Image

from codescan_render.core.schema import Vec3
from codescan_render.geometry.lamps import Lamps, bare_lamps
from codescan_render.geometry.transforms import Array

WIDTH, LEVELS = 1024, 6
"""The width of the sharpest level of a prefiltered panorama, and the count of levels."""
SHARP_LEVELS = 2
"""The lobes of this many levels are no wider than their texels, so shrinking is all the blur that they need."""
MOST_SUNS, SUN_RADIUS, LEAST_SUN = 3, math.radians(3), 0.03
"""A sun lies within this many radians of its brightest texel, and has at least this share of a panorama's light."""
TABLE_SIDE, BRIGHT_SHARE = 128, 0.5
"""A sampling table's width, and the share of its directions that are drawn by brightness. The rest are even."""
SOFTBOXES = (
    (-42, 42, 24, 20, 6.5),
    (62, 14, 16, 26, 1.9),
    (140, 24, 7, 32, 7.0),
    (-128, 20, 6, 30, 4.5),
    (175, 68, 34, 14, 2.6),
)
"""The studio's key, fill, two rims and top light. Each has its degrees round from +Z towards +X and above the horizon,
half its width and height in degrees, and its radiance."""


def directions(width: int) -> Array:
    """Returns the (width / 2, width, 3) unit vectors through the texels' centres."""
    steps = (np.arange(width, dtype=np.float32) + 0.5) * (2 * np.pi / width)
    around, down = steps - np.pi, steps[: width // 2, None]
    return np.dstack(np.broadcast_arrays(np.sin(down) * np.cos(around), np.cos(down), np.sin(down) * np.sin(around)))


def resized(panorama: Array, width: int) -> Array:
    """Returns the panorama at another width, with as much light in all."""
    filtering = Image.Resampling.BOX if width < panorama.shape[1] else Image.Resampling.BILINEAR
    planes = (Image.fromarray(np.ascontiguousarray(panorama[..., channel], np.float32)) for channel in range(3))
    return np.dstack([np.asarray(plane.resize((width, width // 2), filtering)) for plane in planes])


def prefiltered(panorama: Array) -> list[Array]:
    """Returns mipmaps for image-based light. GGX's alpha triples at each, and the last is the irradiance over π."""
    shrunk = [resized(panorama, WIDTH)]
    for level in range(1, LEVELS):
        shrunk.append(resized(shrunk[-1], WIDTH >> level))
    return [_blurred(each, 3.0 ** (n + 1 - LEVELS)) if n >= SHARP_LEVELS else each for n, each in enumerate(shrunk)]


def _blurred(panorama: Array, alpha: float) -> Array:
    """Convolves with a GGX lobe that is seen head on (Karis 2013).

    Between two rows that is a circular convolution, so an FFT sums every texel, and even the sun leaves no noise.
    """
    rays = directions(panorama.shape[1])
    cosines = np.tensordot(rays[:, 0], rays, (1, 2))
    areas = np.hypot(rays[:, :1, 0], rays[:, :1, 2])
    lobes = np.maximum(cosines, 0) * areas / ((1 + cosines) / 2 * (alpha**2 - 1) + 1) ** 2
    lobes /= lobes.sum(axis=(1, 2), keepdims=True)
    spectrum = np.fft.rfft(lobes).real.transpose(2, 0, 1) @ np.fft.rfft(panorama, axis=1).transpose(1, 0, 2)
    return np.asarray(np.fft.irfft(spectrum, axis=0).transpose(1, 0, 2).clip(0), np.float32)


def without_suns(panorama: Array) -> tuple[Array, Lamps]:
    """Takes small and very bright sources out of a panorama, as directional lamps, whose shadows can be sharp."""
    sky, rays = resized(panorama, WIDTH), directions(WIDTH)
    areas = np.hypot(rays[..., :1], rays[..., 2:]) * (2 * np.pi / WIDTH) ** 2
    places, colours = [], []
    for _ in range(MOST_SUNS):
        brightness = sky @ np.ones(3, np.float32)
        cosines = rays @ rays.reshape(-1, 3)[brightness.argmax()]
        disc = cosines > math.cos(SUN_RADIUS)
        around = sky[~disc & (cosines > math.cos(2 * SUN_RADIUS))].mean(axis=0)
        excess = (sky[disc] - around).clip(0)
        light = excess * areas[disc]
        if light.sum() <= LEAST_SUN * float(np.vdot(brightness, areas)) or excess.max() < 20 * around.max():
            break
        towards = light.sum(axis=1) @ rays[disc]
        places.append((*towards / np.linalg.norm(towards), 0))
        colours.append(light.sum(axis=0))
        sky[disc] -= excess
    return sky, bare_lamps(places, colours)


def sampling_table(brightness: Array) -> Array:
    """Returns a square of directions from the upper half of a (height, width) panorama, with a weight for each.

    Each stands for its opposite too, so a surface takes the one that it faces. They lie closest where either is
    bright, and neighbours in the square are near in the sky. A weight is one over π times the density.
    """
    half, width = len(brightness) // 2, brightness.shape[1]
    both = brightness[:half] + np.roll(brightness[::-1], width // 2, axis=1)[:half]
    heights = np.cos(np.linspace(0, np.pi / 2, half + 1))
    areas = -np.diff(heights)[:, None] * (2 * np.pi / width)
    density = both / ((both * areas).sum() or 1) * BRIGHT_SHARE + (1 - BRIGHT_SHARE) / (2 * np.pi)
    density /= (density * areas).sum()
    steps = (np.arange(TABLE_SIDE) + 0.5) / TABLE_SIDE

    def inverse(masses: Array) -> Array:
        return np.asarray(np.interp(steps * masses.sum(), np.cumsum([0, *masses]), np.arange(len(masses) + 1)))

    rows = inverse((density * areas).sum(axis=1))
    columns = np.array([inverse(row) for row in density])[rows.astype(int)]
    y, around = np.interp(rows, np.arange(half + 1), heights)[:, None], columns * (2 * np.pi / width) - np.pi
    weights = 1 / (np.pi * density[rows.astype(int)[:, None], columns.astype(int)])
    level = np.sqrt(1 - y * y)
    return np.dstack(np.broadcast_arrays(level * np.cos(around), y, level * np.sin(around), weights))


def studio(sweep: Vec3) -> Array:
    """Returns a photographer's studio for a subject that faces +Z, on a sweep of that linear colour."""
    rays = directions(WIDTH // 2)
    height = rays[..., 1:2]
    floor, walls = 0.07 + 0.4 * np.array(sweep), 0.13 + 0.14 * np.array(sweep) + 0.12 * np.maximum(height, 0)
    light = floor + (walls - floor) * np.clip(0.5 + 3 * height, 0, 1)
    for *angles, radiance in SOFTBOXES:
        around, above, *halves = np.radians(angles)
        ahead = np.array((np.sin(around) * np.cos(above), np.sin(above), np.cos(around) * np.cos(above)))
        right = np.array((np.cos(around), 0, -np.sin(around)))
        across = rays @ np.array([right, np.cross(ahead, right)]).T / np.maximum(rays @ ahead, 1e-3)[..., None]
        squares = np.square(across / np.tan(halves))
        # It is a rounded rectangle with a soft edge, and is brightest in its middle.
        inside = np.clip(3.5 - 3 * np.sqrt(np.hypot(*squares.transpose(2, 0, 1))), 0, 1)
        light += (radiance * inside * (rays @ ahead > 0) / (1 + 0.3 * squares.sum(axis=2)))[..., None]
    return np.asarray(light, np.float32)
