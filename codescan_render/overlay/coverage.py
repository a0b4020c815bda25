"""Antialiased coverage masks: how much of each pixel is covered by text, a stroke or a rounded rectangle."""

import itertools
import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from codescan_render.core.units import Point
from codescan_render.overlay.font_files import Font
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.glyphs import colour_glyph, outlines
from codescan_render.overlay.items import Rect, Rgba
from codescan_render.overlay.shaping import Glyph
from codescan_render.overlay.sprites import Bounds, around

Shares = NDArray[np.floating[Any]]

_OVERSAMPLE = 4
"""The number of a mask's pixels to one of the picture's. With fewer, small text shows FreeType's hinting."""
_LARGE_EM = 256
"""The em, in a mask's pixels, past which half that oversampling is enough."""
_TYPE_GAMMA, _TYPE_CONTRAST = 1.2, 0.2
"""The gamma and contrast with which Chromium blends type on Linux."""


class SummedMask(NamedTuple):
    """An oversampled coverage mask, stored as a summed-area table.

    Each pixel of the picture is then the exact mean of the area it spans. Total coverage is therefore the same at
    every sub-pixel offset, which keeps moving text from shimmering.
    """

    sums: NDArray[np.uint32]
    """The (height + 1, width + 1) table. Each entry is the sum of the mask above it and to its left."""
    origin: Point
    """Where the outline's origin lies in `sums`."""
    density: float
    """The number of the mask's pixels to a CSS px."""

    @classmethod
    def of(cls, mask: NDArray[np.uint8], origin: Point, density: float) -> "SummedMask":
        sums = np.zeros((mask.shape[0] + 1, mask.shape[1] + 1), np.uint32)
        mask.cumsum(axis=1, dtype=np.uint32).cumsum(axis=0, out=sums[1:, 1:])
        return cls(sums, origin, density)

    def resample(self, at: Point, scale: Point) -> tuple[Image.Image, int, int]:
        """Returns an "L" image and its left and top, with the origin at the pixel `at`, at `scale` pixels a CSS px."""
        step_x, step_y = self.density / scale[0], self.density / scale[1]
        left, columns, across = _edges(at[0] - self.origin[0] / step_x, step_x, self.sums.shape[1] - 1)
        top, rows, down = _edges(at[1] - self.origin[1] / step_y, step_y, self.sums.shape[0] - 1)
        above = self.sums[rows]
        # Differences of the table stay right where its sums have wrapped round.
        strips = (above[1:] - above[:-1]) + np.diff((self.sums[rows + 1] - above) * down[:, None], axis=0)
        before = strips[:, columns]
        areas = np.diff(before + (strips[:, columns + 1] - before) * across, axis=1)
        return to_mask(areas / (255 * step_x * step_y)), left, top


def _edges(start: float, step: float, length: int) -> tuple[int, NDArray[np.intp], Shares]:
    """Returns the first pixel that a mask touches on one axis, and each pixel edge's index and fraction in the mask."""
    first = math.floor(start)
    edges = np.clip((np.arange(first, math.ceil(start + length / step) + 1) - start) * step, 0, length)
    whole = np.minimum(edges.astype(np.intp), length - 1)
    return first, whole, edges - whole


def to_mask(shares: Shares) -> Image.Image:
    return Image.fromarray((shares * 255 + 0.5).astype(np.uint8))


def text_mask(glyphs: Sequence[Glyph], face: Typeface, size: float, scale: float) -> SummedMask:
    """Draws outline glyphs whose em is `size` CSS px, for a picture with `scale` pixels to a CSS px."""
    em = _oversampled_em(size * scale)
    coverage, left, top = outlines(glyphs, face, em)
    return SummedMask.of(coverage, (-left, -top), em / size)


def colour_masks(font: Font, glyph: int, size: float, ink: Rgba, scale: float) -> tuple[SummedMask, ...]:
    """Draws a colour glyph, as a mask for each of its premultiplied red, green, blue and alpha."""
    em = _oversampled_em(size * scale)
    pixels, left, top = colour_glyph(font, glyph, em, ink)
    return tuple(SummedMask.of(pixels[..., band], (-left, -top), em / size) for band in range(4))


def _oversampled_em(pixels: float) -> int:
    """Returns a whole number of a mask's pixels to an em, since a font may ask FreeType to round its size."""
    return math.ceil(max(min(_OVERSAMPLE * pixels, _LARGE_EM), _OVERSAMPLE / 2 * pixels, 48))


@lru_cache(maxsize=64)
def text_gamma_table(colour: Rgba) -> list[int]:
    """Returns a table from coverage to the alpha of type in `colour`.

    Blending sRGB values makes light type look thin, so Skia blends it at a gamma against the opposite grey.
    """
    ink = (0.2126 * colour.red + 0.7152 * colour.green + 0.0722 * colour.blue) / 255
    ground, shares = 1 - ink, np.linspace(0, 1, 256)
    shares += shares * (1 - shares) * _TYPE_CONTRAST * ground**_TYPE_GAMMA
    if abs(ink - ground) > 0.01:
        blended = shares * ink**_TYPE_GAMMA + (1 - shares) * ground**_TYPE_GAMMA
        shares = (blended ** (1 / _TYPE_GAMMA) - ground) / (ink - ground)
    return [round(255 * share) for share in shares.tolist()]


def stroke_mask(paths: tuple[tuple[Point, ...], ...], width: float, filled: bool, scale: float) -> SummedMask:
    """Draws polylines `width` CSS px wide with round joins, from the distance of each pixel to the nearest line."""
    density = _OVERSAMPLE * scale
    lines = [[(x * density, y * density) for x, y in path] for path in paths]
    reach = width * density / 2
    margin = math.ceil(reach) + 1
    left, top, right, bottom = around(((x, y, x, y) for line in lines for x, y in line), margin)
    distance = np.full((bottom - top, right - left), np.inf, np.float32)
    inside = Image.new("1", (right - left, bottom - top))
    for line in lines:
        points = [(x - left, y - top) for x, y in line]
        if filled and len(points) > 2:
            ImageDraw.Draw(inside).polygon([(x - 0.5, y - 0.5) for x, y in points], 1)
        for (ax, ay), (bx, by) in itertools.pairwise(points):
            near = around([(ax, ay, ax, ay), (bx, by, bx, by)], margin - 1)
            xs, ys = _centres(near)
            xs, ys, run, rise = xs - ax, ys[:, None] - ay, bx - ax, by - ay
            along = np.clip((xs * run + ys * rise) / max(run * run + rise * rise, 1e-9), 0, 1)
            window = distance[near[1] : near[3], near[0] : near[2]]
            np.minimum(window, np.hypot(xs - along * run, ys - along * rise), out=window)
    shares = np.maximum(np.clip(reach + 0.5 - distance, 0, 1), np.asarray(inside))
    return SummedMask.of(np.asarray(to_mask(shares)), (-left, -top), density)


def _centres(bounds: Bounds) -> tuple[Shares, Shares]:
    left, top, right, bottom = bounds
    return np.arange(left, right, dtype=np.float32) + 0.5, np.arange(top, bottom, dtype=np.float32) + 0.5


def rounded(rect: Rect, radius: float, bounds: Bounds) -> Shares:
    """Returns the (height, width) coverage, from 0 to 1, of `bounds` by a rounded rectangle. Lengths are pixels."""
    xs, ys = _centres(bounds)
    across = np.clip(np.minimum(xs + 0.5, rect.right) - np.maximum(xs - 0.5, rect.left), 0, 1)
    down = np.clip(np.minimum(ys + 0.5, rect.bottom) - np.maximum(ys - 0.5, rect.top), 0, 1)
    shares: Shares = np.outer(down, across)
    radius = min(radius, rect.width / 2, rect.height / 2)
    past_x = np.maximum(rect.left + radius - xs, xs - rect.right + radius)
    past_y = np.maximum(rect.top + radius - ys, ys - rect.bottom + radius)
    if radius > 0:
        corners = np.ix_(past_y > 0, past_x > 0)
        arcs = np.clip(radius + 0.5 - np.hypot(past_x[corners[1]], past_y[corners[0]]), 0, 1)
        shares[corners] = np.minimum(shares[corners], arcs)
    return shares
