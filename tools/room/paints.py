"""Surface finishes. A paint maps points and normals (N, 3) to linear RGB (N, 3), so it has no seams."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import ndimage

from .mesh import Floats, ramp

Paint = Callable[[Floats, Floats], Floats]

_LATTICE = np.random.default_rng(625).uniform(-1, 1, (48, 48, 48))


def to_linear(encoded: Floats) -> Floats:
    return np.where(encoded <= 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)


def to_srgb(linear: Floats) -> Floats:
    linear = np.clip(linear, 0, 1)
    return np.where(linear <= 0.0031308, linear * 12.92, 1.055 * linear ** (1 / 2.4) - 0.055)


def rgb(colour: str) -> Floats:
    """Linear RGB from `#rrggbb`."""
    return to_linear(np.array(list(bytes.fromhex(colour[1:]))) / 255)


def mix(a: Floats, b: Floats, share: Floats) -> Floats:
    return a + (b - a) * share[:, None]


def noise(points: Floats, frequency: ArrayLike, octaves: int = 1) -> Floats:
    """Value noise (N,), about -1..1. `frequency` is one number or one per axis."""
    total = np.zeros(len(points))
    for octave in range(octaves):
        at = points * frequency * 2.1**octave + 7.3 * (octave + 1)
        cell = np.floor(at)
        eased = (cell + ramp(at - cell, 0, 1)) % len(_LATTICE)
        total += ndimage.map_coordinates(_LATTICE, eased.T, order=1, mode="grid-wrap") * 0.55**octave
    return total


def flat(colour: str) -> Paint:
    return lambda p, _: rgb(colour) * (1 + 0.05 * noise(p, 60, 2))[:, None]


def worn(paint: Paint, under: str, amount: float = 1.0) -> Paint:
    """`paint` rubbed through to `under` along bevels, with a few scuffs elsewhere."""

    def finish(p: Floats, n: Floats) -> Floats:
        edge = ramp(1 - np.abs(n).max(1), 0.03, 0.2)
        handled = noise(p + 3, 5, 2)
        chips = ramp(0.7 * handled + 0.6 * noise(p, 70, 2) + edge * 1.1, 1.15, 1.55)
        slant = p @ np.array([[0.8, 0.6, 0.2], [-0.6, 0.8, 0.3], [0.3, -0.5, 0.9]])
        scuffs = ramp(noise(slant, (9, 260, 30)), 0.62, 0.85) * ramp(handled, 0.1, 0.7)
        return mix(paint(p, n), rgb(under), np.clip(amount * (0.75 * chips + 0.3 * scuffs + 0.07 * edge), 0, 1))

    return finish


def wood(light: str, dark: str) -> Paint:
    """Veneer that wraps round a cabinet and runs across its front."""

    def finish(p: Floats, n: Floats) -> Floats:
        front = np.abs(n[:, 2]) > 0.8
        across = np.where(front, p[:, 1] + 2, p[:, 2])
        along = np.where(front, p[:, 0], np.abs(p[:, 0]) - p[:, 1])
        board = np.c_[along, across, np.sign(p[:, 0]) * ~front * ramp(np.abs(n[:, 0]), 0.5, 0.9)]
        drift = across + 0.05 * noise(board, (1.7, 5, 1), 2)
        board[:, 1] = drift
        rings = ((drift * 26 + 1.6 * noise(board, (0.8, 9, 1))) % 1) ** 2
        figure = 0.3 + 0.3 * rings + 0.26 * noise(board, (1.2, 16, 1), 2) + 0.22 * noise(board, (9, 230, 1))
        return mix(rgb(light), rgb(dark), np.clip(figure, 0, 1))

    return worn(finish, "#d2a56c", 0.8)


def bakelite(light: str, dark: str) -> Paint:
    """Marbled phenolic resin."""

    def finish(p: Floats, _: Floats) -> Floats:
        swirl = p + 0.04 * np.c_[noise(p, 9, 2), noise(p + 5, 9, 2), noise(p + 9, 9)]
        return mix(rgb(dark), rgb(light), ramp(noise(swirl, (30, 13, 20), 3), -1.0, 1.1))

    return worn(finish, "#b98556", 0.4)


def plastic(colour: str, faded: str) -> Paint:
    """Moulded plastic, turned towards `faded` where the sun has had it."""

    def finish(p: Floats, n: Floats) -> Floats:
        sun = np.clip(0.15 + 0.3 * noise(p, 2.5, 3) + 0.3 * n[:, 1] + 0.25 * p[:, 1], 0, 1)
        return mix(rgb(colour), rgb(faded), sun) * (1 + 0.025 * noise(p, 220))[:, None]

    return worn(finish, "#e6dcc8", 0.5)


def enamel(colour: str, primer: str = "#c4c6c2") -> Paint:
    """Stove enamel on steel, chipped."""
    return worn(lambda p, _: rgb(colour) * (1 + 0.06 * noise(p, 170) + 0.08 * noise(p, 4, 2))[:, None], primer)


def brushed(colour: str) -> Paint:
    """Brushed aluminium, with the broad sheen that the room is too dark to give it."""

    def finish(p: Floats, _: Floats) -> Floats:
        sheen = 0.85 + 0.17 * np.sin(7 * p[:, 1] + 9 * p[:, 0])
        return rgb(colour) * (sheen + 0.09 * noise(p, (6, 330, 6)))[:, None]

    return finish


def cloth(thread: str, ground: str, pitch: float = 0.013) -> Paint:
    """Basket-woven speaker cloth."""

    def finish(p: Floats, _: Floats) -> Floats:
        x, y = p[:, :2].T * 2 * np.pi / pitch
        weave = 0.5 + 0.3 * np.sin(x / 2) * np.sin(y) + 0.2 * noise(p, (25, 260, 1)) + 0.12 * noise(p, (240, 20, 1))
        return mix(rgb(ground), rgb(thread), np.clip(weave, 0, 1))

    return finish


def perforated(paint: Paint, pitch: float = 0.017) -> Paint:
    """`paint` punched with staggered holes."""

    def finish(p: Floats, n: Floats) -> Floats:
        y = p[:, 1] / (pitch * 0.866)
        x = p[:, 0] / pitch + np.floor(y) / 2
        hole = ramp(np.hypot(x % 1 - 0.5, (y % 1 - 0.5) * 0.866), 0.37, 0.23) * (np.abs(n[:, 2]) > 0.97)
        return paint(p, n) * (1 - 0.96 * hole)[:, None]

    return finish


def fluted(colour: str, x: float, y: float, flutes: int = 18) -> Paint:
    """A knob at `x`, `y`, with a ribbed grip."""

    def finish(p: Floats, n: Floats) -> Floats:
        groove = ramp(np.sin(flutes * np.arctan2(p[:, 1] - y, p[:, 0] - x)), -0.5, 0.5) * (n[:, 2] < 0.6)
        return (rgb(colour) + 0.012) * (1 - 0.6 * groove)[:, None]

    return finish


def vented(paint: Paint) -> Paint:
    """`paint` with rows of cooling slots, for a set's back."""

    def finish(p: Floats, n: Floats) -> Floats:
        across = np.where(np.abs(n[:, 0]) > 0.7, p[:, 2], p[:, 0])
        slot = ramp(np.sin(p[:, 1] * 150), 0, 0.6) * ramp(np.cos(across * 34), -0.8, -0.5) * (np.abs(n[:, 1]) < 0.5)
        return paint(p, n) * (1 - 0.9 * slot)[:, None]

    return finish


def aged(colour: Floats, p: Floats, n: Floats, sky: Floats) -> Floats:
    """`colour` under dust and grime, shaded by `sky`, the share of the sky each point sees."""
    dust = ramp(n[:, 1], 0.6, 1) * np.clip(0.07 + 0.06 * noise(p, 7, 3), 0, 1)
    grime = 1 - 0.22 * ramp(noise(p, (9, 2.5, 9), 3), -0.2, 1.2)
    falloff = 0.8 + 0.2 * ramp(p[:, 1], -0.05, 0.7)
    return mix(colour, rgb("#b5ab99"), dust) * (grime * falloff * (0.07 + 0.93 * sky**1.15))[:, None]
