"""Bloom: the bright parts of the picture, blurred to five widths and added up.

Follows three.js r185 UnrealBloomPass, in which each level blurs the one before. Here each level has a grid just fine
enough for its blur, a few thousand texels in all, with texel centres on the frame's edges. Widths are in CSS px.
"""

import math
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from codescan_render.core.maths import mix
from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues, edges, from_look
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import Texture

KERNEL_RADII = (6, 10, 14, 18, 22)
"""The radius of the blur, in texels, at each of three.js's levels, from half size down. It is three sigmas."""
FACTORS = (1.0, 0.8, 0.6, 0.4, 0.2)
TEXELS_PER_SIGMA = (1.3, 2)
"""The fineness of the sharpest level, which is the faintest and has most of the texels, and that of the rest."""
WEIGHTS = 8
"""The count of weights that bloom_blur.frag takes."""

Mapping = tuple[float, float, float, float]
"""A scale and an offset that give a texture's coordinates."""


class Glow(NamedTuple):
    """The light that the bloom adds to a picture."""

    texture: Texture
    mapping: Mapping
    """The way from the picture's UV to the texture's."""


def _gaussian(sigma: float, radius: int) -> np.ndarray:
    return np.exp(-0.5 * (np.arange(radius) / sigma) ** 2) / (sigma * math.sqrt(2 * math.pi))


def _between(target: Size, source: Size) -> Mapping:
    """Returns the mapping from gl_FragCoord in one grid to the same place in another."""
    u, v = ((s - 1) / (t - 1) / s for t, s in zip(target, source, strict=True))
    return u, v, 0.5 / source.width - u / 2, 0.5 / source.height - v / 2


class _Level:
    def __init__(self, setup: Setup, index: int, variance: float, kept: float, texels_per_sigma: float) -> None:
        """`variance` is the blur that this level adds, in square CSS px, and `kept` the share of the light it keeps."""
        self._index, self._kept, viewport = index, kept, setup.viewport
        self.size = Size(*(max(round(side * texels_per_sigma / math.sqrt(variance)), 2) + 1 for side in viewport))
        spacings = [side / (count - 1) for side, count in zip(viewport, self.size, strict=True)]
        self.own, self.spare = (setup.target(f"bloom {index} {name}", self.size) for name in ("own", "spare"))
        self.axes, self.radius = [], math.ceil(3 * texels_per_sigma)
        for axis, spacing in enumerate(spacings):
            # The bilinear lookups into and out of this grid blur it too, by about a fifth of a square texel.
            taps = _gaussian(math.sqrt(max(variance / spacing**2 - 0.2, 0.1)), WEIGHTS)
            taps[self.radius + 1 :] = 0
            weights = taps / (2 * taps.sum() - taps[0])
            self.axes.append({"uAxis": np.eye(2)[axis], "uLast": np.subtract(self.size, 1), "uWeights[0]": weights})

    def weight(self, look: LookValues) -> float:
        factor, fine = FACTORS[self._index], look["bloom.fine"]
        tint = (fine, mix(0.4, 1, fine), 1, 1, 1)[self._index]
        return float(3 * look["bloom.strength"] * mix(factor, 1.2 - factor, look["bloom.radius"]) * tint * self._kept)


class Bloom:
    """It reads the look's table `bloom`."""

    def __init__(self, setup: Setup) -> None:
        self._stopwatch, quads = setup.stopwatch, setup.size.divided(2)
        self._levels: list[_Level] = []
        variance, kept = 0.0, 1.0
        for index, radius in enumerate(KERNEL_RADII):
            # three.js cuts its kernels short and does not make up the loss, along either axis.
            taps = _gaussian(radius / 3, radius)
            total = 2 * taps.sum() - taps[0]
            kept *= total**2
            variance += 2 * (taps * np.arange(radius) ** 2).sum() / total * 4 ** (index + 1)
            # If the sharpest level never has any weight, the next one does its blur too.
            if index or setup.constants["bloom.fine"] != 0:
                self._levels.append(_Level(setup, index, variance, kept, TEXELS_PER_SIGMA[bool(self._levels)]))
                variance = 0.0
        grid = self._levels[0].size
        self._mapping = 1 - 1 / grid.width, 1 - 1 / grid.height, 0.5 / grid.width, 0.5 / grid.height
        spacing = np.divide(quads, np.subtract(grid, 1))
        cell = setup.size.width / setup.viewport.width
        defines = {
            "THRESHOLD": from_look("bloom.threshold", "bloom.knee", derive=lambda low, knee: edges(low, low + knee)),
            "QUADS": quads,
            "SPACING": spacing,
            "TAPS": max(round(spacing[0] / max(round(cell), 1)), 2),
            "CELL": round(cell) if cell >= math.sqrt(0.5) else 0,
        }
        self._bright = ScreenShader(setup, "post/bloom_bright.frag", defines)
        self._shrink = ScreenShader(setup, "post/shrink.frag")
        self._blur, self._add = (ScreenShader(setup, f"post/bloom_{name}.frag") for name in ("blur", "add"))

    def run(self, look: LookValues, light: Image) -> Glow:
        levels = self._levels
        self._bright.run(levels[0].own, look, {"uImage": light.texture})
        self._blur_level(levels[0], look)
        for finer, level in pairwise(levels):
            uniforms = {"uSource": finer.own.texture, "uMapping": _between(level.size, finer.size)}
            self._shrink.run(level.own, look, uniforms)
            self._blur_level(level, look)

        wider, weight = levels[-1].own.texture, levels[-1].weight(look)
        for level in reversed(levels[:-1]):
            sources = {"uLevel": level.own.texture, "uWider": wider, "uMapping": _between(level.size, wider.size)}
            self._add.run(level.spare, look, {**sources, "uWeights": (level.weight(look), weight)})
            wider, weight = level.spare.texture, 1.0
        self._stopwatch.lap("bloom")
        return Glow(wider, self._mapping)

    def _blur_level(self, level: _Level, look: LookValues) -> None:
        self._blur.run(level.spare, look, {"uSource": level.own.texture, **level.axes[0]}, RADIUS=level.radius)
        self._blur.run(level.own, look, {"uSource": level.spare.texture, **level.axes[1]}, RADIUS=level.radius)
