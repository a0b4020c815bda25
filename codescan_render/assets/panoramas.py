"""Equirectangular pictures of the light from all round, as (height, width, 3) linear floats: their blurs, and a studio.

The middle of a picture is +X, and three quarters of the way across is +Z, as Blender and three.js have it.
"""

import numpy as np
from PIL import Image

from codescan_render.core.schema import Vec3
from codescan_render.geometry.transforms import Array

WIDTH, LEVELS = 1024, 6
"""The width of the sharpest level of a prefiltered panorama, and the count of levels."""
SHARP_LEVELS = 2
"""The lobes of this many levels are no wider than their texels, so shrinking is all the blur that they need."""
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


def key_direction(panorama: Array) -> Array:
    """Returns the (3,) direction from which the sky's light comes, on the whole."""
    rays = directions(panorama.shape[1])
    weights = panorama.sum(axis=2) * np.hypot(rays[..., 0], rays[..., 2]) * np.maximum(rays[..., 1], 0)
    return np.asarray(np.tensordot(weights, rays) + np.array((0, 1e-12, 0)))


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
