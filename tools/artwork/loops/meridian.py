"""Meridian: a chrome globe cut along its meridians, a sun inside it and its name in orbit. Traced analytically.

The view is orthographic, in globe radii: x right, y up, z towards the eye.
"""

import math
from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import map_coordinates
from scipy.spatial.transform import Rotation

from ..draw import Pixels, Sheet, oval, placed, radial, rgba, shrink
from ..lettering import GROTESK, words
from .motion import HEIGHT, WIDTH, wave

Field = NDArray[np.float32]

RADIUS = 186  # pixels
GORES = 11
CORE = 0.5
BAND_RADIUS, BAND_HEIGHT, BAND_REPEATS = 1.46, 0.37, 3
OVERSAMPLE = 2
AXES = Rotation.from_euler("xz", (17, 15), degrees=True).as_matrix().astype(np.float32)  # columns: the globe's axes


def _ramp(x: Field, *colours: str) -> Field:
    """(..., 3) colours evenly spaced over `x` in 0..1."""
    stops = np.array([rgba(colour)[:3] for colour in colours])
    table = np.stack([np.interp(np.linspace(0, len(stops) - 1, 1024), range(len(stops)), c) for c in stops.T], -1)
    return table.astype(np.float32)[(np.clip(x, 0, 1) * 1023).astype(int)]


def _chrome(normal: Field) -> Field:
    """What polished blue metal mirrors of a studio with a soft box above and a strip light low on the right."""
    mirrored = 2 * normal[:, 2:] * normal - np.float32((0, 0, 1))
    key = 0.5 + 0.5 * mirrored @ np.float32((-0.55, 0.72, 0.42))
    kick = np.clip(mirrored @ np.float32((0.72, -0.42, -0.55)), 0, 1) ** 3
    metal = _ramp(key, "#0a1670", "#02041c", "#030a3c", "#0a22a8", "#1450ff", "#2aa4ff", "#8fe8ff", "#f4ffff")
    return metal + kick[:, None] * rgba("#38c8ff")[:3]


def _gores(point: Field, phase: float) -> tuple[Field, Field]:
    """Where points of the unit sphere lie across their gore (-1..1 is metal), and the eastward direction there."""
    local = point @ AXES
    longitude = np.arctan2(local[:, 0], local[:, 2])
    twist = 0.42 * np.sin(1.9 * local[:, 1] - np.float32(math.tau * phase))
    turn = (longitude + twist) * (GORES / math.tau) + 2 * phase
    share = 0.66 + 0.08 * wave(phase) + 0.36 * local[:, 1] ** 6
    east = np.stack([np.cos(longitude), np.zeros_like(longitude), -np.sin(longitude)], -1) @ AXES.T
    return (2 * (turn % 1) - 1) / share, east


def _globe(x: Field, y: Field, phase: float) -> Field:
    """(n, 3) colours at points within the globe's disc."""
    reach = np.hypot(x, y)
    z = np.sqrt(np.maximum(1 - reach**2, 0))
    across, _ = _gores(np.stack([x, y, -z], -1), phase)
    lining = _ramp(1.25 - reach, "#050a3a", "#1a1c9c", "#8a3cc8", "#ff7a4a", "#ffb060")
    colour = lining * np.where(np.abs(across) < 1, 1 - 0.45 * across**2, 0.16)[:, None]
    sun = _ramp(reach / CORE, "#fffbe8", "#fff2c0", "#ffd682", "#ff9a4a")
    colour = np.where((reach < CORE)[:, None], sun, colour)
    front = np.stack([x, y, z], -1)
    across, east = _gores(front, phase)
    edge = np.clip(across, -1, 1)
    normal = front + east * (0.3 * edge + 0.6 * edge**7)[:, None]
    metal = _chrome(normal / np.linalg.norm(normal, axis=1, keepdims=True))
    metal += (edge**16 * np.clip(1.1 - reach, 0, 1))[:, None] * rgba("#ffa060")[:3]
    return np.where((np.abs(across) < 1)[:, None], metal, colour)


@cache
def _label() -> Field:
    """One repeat of the band's lettering, as coverage."""
    width, height = round(math.tau * BAND_RADIUS * RADIUS / BAND_REPEATS), round(BAND_HEIGHT * RADIUS)
    sheet = Sheet(2 * width, 2 * height)
    with sheet.at(scale=2):
        name = words("MERIDIAN", GROTESK, 72, tracking=0.13, align=0.5)
        sheet.fill(placed(name, width / 2, height / 2 + 25, scale=(1.1, 1)), "#ffffff")
        for x in (0, width):
            sheet.fill(oval(x, height / 2, 9), "#ffffff")
    return sheet.pixels()[..., 0]


def _band(picture: Field, x: Field, y: Field, side: int, phase: float) -> None:
    """Paint the near (`side` 1) or far (-1) half of the orbiting band over `picture`."""
    u, v = (x * AXES[0, i] + y * AXES[1, i] for i in (0, 1))
    depth = side * np.sqrt(np.maximum(BAND_RADIUS**2 - u**2, 0))
    height = v / AXES[2, 2] ** 2 + depth * AXES[2, 1] / AXES[2, 2]
    hit = (np.abs(u) < BAND_RADIUS) & (np.abs(height) < BAND_HEIGHT / 2)
    bearing = np.arctan2(u[hit], depth[hit])
    label = _label()
    orbit = phase - 0.1 * wave(phase)  # slowest while the whole name faces the eye
    rows = (0.5 - height[hit] / BAND_HEIGHT) * len(label)
    columns = (bearing * BAND_REPEATS / math.tau + orbit + 0.5) * label.shape[1]
    ink = map_coordinates(label, [rows, columns], order=1, mode="grid-wrap")[:, None]
    facing = np.abs(np.cos(bearing))
    if side > 0:
        ground = _ramp(facing, "#1238d8", "#06104e", "#02051e")
        picture[hit] = ground + ink * (_ramp(facing, "#4a9cff", "#c8f0ff", "#f0fcff") - ground)
        picture[hit & (np.abs(height) > BAND_HEIGHT / 2 - 0.013)] = rgba("#4ab0ff")[:3]
    else:
        picture[hit] = _ramp(facing, "#1238d8", "#0a1a80", "#040828") * (1 + 0.7 * ink)


@cache
def _space() -> Pixels:
    size = WIDTH * OVERSAMPLE, HEIGHT * OVERSAMPLE
    return Sheet(*size, radial((size[0] / 2, size[1] / 2), 0.62 * size[0], "#0c22a0", "#050c40", "#01020c"), 1).pixels()


def frame(phase: float) -> Pixels:
    picture = _space().copy()
    rows, columns = np.indices(picture.shape[:2], np.float32) / OVERSAMPLE
    x, y = (columns - WIDTH / 2) / RADIUS, (HEIGHT / 2 - rows) / RADIUS
    _band(picture, x, y, -1, phase)
    disc = x**2 + y**2 < 1
    picture[disc] = _globe(x[disc], y[disc], phase)
    _band(picture, x, y, 1, phase)
    return shrink(np.clip(picture, 0, 1), OVERSAMPLE)
