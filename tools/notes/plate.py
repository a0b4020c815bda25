"""Printing plates: where ink lies, as a share of each pixel. Lengths are in units, 1800 to a note's width, y down."""

from collections.abc import Iterable

import numpy as np
import skia
from numpy.typing import NDArray
from scipy import ndimage

Field = NDArray[np.float32]
Curve = NDArray[np.complex128]
"""Points, as x + iy."""

WIDTH, HEIGHT = 1800, 800
SCALE = 1.4
"""The number of pixels to a unit."""
SHAPE = round(HEIGHT * SCALE), round(WIDTH * SCALE)
Y, X = (np.indices(SHAPE, np.float32) + 0.5) / np.float32(SCALE)
INSET = np.minimum(np.minimum(X, WIDTH - X), np.minimum(Y, HEIGHT - Y))
"""Each pixel's distance from the note's nearest edge."""


def ramp(value: Field, start: float, end: float) -> Field:
    """A smooth step from 0 at `start` to 1 at `end`."""
    share = np.clip((value - start) / (end - start), 0, 1)
    return share * share * (3 - 2 * share)


def within(depth: Field) -> Field:
    """Where `depth`, the distance inside an edge, is positive."""
    return np.clip(depth * SCALE + 0.5, 0, 1)


def noise(shape: tuple[int, ...], grain: float | tuple[float, float], seed: int) -> Field:
    """Smooth noise that tiles, with a deviation of 1 and features about `grain` pixels across."""
    spectrum = np.fft.rfft2(np.random.default_rng(seed).standard_normal(shape, np.float32))
    field = np.fft.irfft2(ndimage.fourier_gaussian(spectrum, np.divide(grain, 2), shape[1]), shape)
    return ((field - field.mean()) / field.std()).astype(np.float32)


def ruled(phase: Field, tone: Field | float) -> Field:
    """A line along each whole value of `phase`, swelling to cover the share `tone` of the paper."""
    tone = np.clip(tone, 0, 1)
    steps = ((np.roll(phase, 1, axis) - phase + 0.5) % 1 - 0.5 for axis in (0, 1))
    pixel = np.maximum(np.hypot(*steps), 1e-3)

    def ink_before(place: Field) -> Field:
        return np.floor(place) * tone + np.minimum(place % 1, tone)

    middle = (phase + tone / 2) % 1
    return (ink_before(middle + pixel / 2) - ink_before(middle - pixel / 2)) / pixel


def path_of(curve: Curve) -> skia.Path:
    return skia.Path().addPoly(list(zip(curve.real.tolist(), curve.imag.tolist(), strict=True)), False)


def _printed(paths: Iterable[skia.Path | Curve], paint: skia.Paint) -> Field:
    pixels = np.zeros(SHAPE, np.uint8)
    surface = skia.Surface(pixels, skia.kAlpha_8_ColorType, skia.kPremul_AlphaType)
    canvas = surface.getCanvas()
    canvas.scale(SCALE, SCALE)
    for path in paths:
        canvas.drawPath(path if isinstance(path, skia.Path) else path_of(path), paint)
    return pixels / np.float32(255)


def filled(*paths: skia.Path | Curve) -> Field:
    return _printed(paths, skia.Paint(AntiAlias=True))


def stroked(paths: Iterable[skia.Path | Curve], width: float) -> Field:
    paint = skia.Paint(AntiAlias=True, Style=skia.Paint.kStroke_Style, StrokeWidth=width)
    paint.setStrokeJoin(skia.Paint.kRound_Join)
    return _printed(paths, paint)


def over(below: Field, above: Field | float, where: Field) -> Field:
    return below + (above - below) * where
