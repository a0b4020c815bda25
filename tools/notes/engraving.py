"""Line engraving: forms are shaded by lines that follow them and swell in the shadows."""

from typing import NamedTuple

import numpy as np
from scipy import ndimage

from .plate import SCALE, Field, noise, over, ramp, ruled, within

PITCH = 5.2
"""Units from one line to the next."""
LIGHT = np.array([-0.62, -0.5, 0.6])
"""Towards the lamp: left, up the page, and out of it."""


class Land(NamedTuple):
    """A landscape, at each pixel."""

    mask: Field
    light: Field
    height: Field
    distance: Field
    """0 at the front, 1 at the back."""


def lit(relief: Field) -> Field:
    """How squarely a relief, whose height is in units, faces the lamp: 0..1."""
    down, across = np.gradient(relief, 1 / SCALE)
    return np.clip((LIGHT[2] - LIGHT[0] * across - LIGHT[1] * down) / np.sqrt(1 + across**2 + down**2), 0, 1)


class Engraving:
    """A picture about the origin, cut from back to front. `wash` is a flat second colour that lies under the lines."""

    def __init__(self, x: Field, y: Field) -> None:
        self.x, self.y = x, y
        self.ink, self.wash = np.zeros_like(x), np.zeros_like(x)

    def part(self, x: float, y: float, reach: float) -> "Engraving":
        """A copy of the square about a point, which is quicker to work on. `inlay` puts it back."""
        box = self._box(x - reach, y - reach, x + reach, y + reach)
        part = Engraving(self.x[box], self.y[box])
        part.ink, part.wash = self.ink[box], self.wash[box]
        return part

    def inlay(self, part: "Engraving") -> None:
        box = self._box(part.x[0, 0], part.y[0, 0], part.x[-1, -1], part.y[-1, -1])
        self.ink[box], self.wash[box] = part.ink, part.wash

    def _box(self, left: float, top: float, right: float, bottom: float) -> tuple[slice, ...]:
        spans = (self.y[:, 0], top, bottom), (self.x[0], left, right)
        return tuple(slice(axis.searchsorted(low), axis.searchsorted(high, "right")) for axis, low, high in spans)

    def noise(self, grain: float | tuple[float, float], seed: int) -> Field:
        return noise(self.x.shape, np.multiply(grain, SCALE), seed)

    def rough(self, grain: float, seed: int, octaves: int = 5, ridged: bool = False) -> Field:
        layers = (self.noise(grain / 2**octave, seed + octave) for octave in range(octaves))
        return sum((0.8 - np.abs(layer) if ridged else layer) / 2**octave for octave, layer in enumerate(layers))

    def polar(self, x: float, y: float) -> tuple[Field, Field]:
        return np.hypot(self.x - x, self.y - y), np.arctan2(self.y - y, self.x - x)

    def cut(self, mask: Field | float, along: Field, tone: Field | float, wash: Field | float = 0.0) -> None:
        """Replaces what is under `mask` with lines on the contours of `along`, cross-hatched where `tone` is dark."""
        lines = ruled(along / PITCH, np.minimum(tone, 0.35 + 0.5 * tone))
        crossing = ruled((0.8 * self.x + 0.6 * self.y + 0.25 * along) / PITCH, 1.2 * (tone - 0.5))
        self.ink = over(self.ink, 1 - (1 - lines) * (1 - crossing), mask)
        self.wash = over(self.wash, wash, mask)

    def solid(self, depth: Field, along: Field, tone: Field | float, wash: Field | float = 0.0) -> None:
        """The same for an outlined form, `depth` being the distance inside its edge."""
        self.cut(within(depth), along, tone, wash)
        self.trace(depth)

    def trace(self, distance: Field, width: float = 1.5, where: Field | float = 1.0) -> None:
        self.ink = np.maximum(self.ink, within(width / 2 - np.abs(distance)) * where)

    def sky(self, tone: Field, seed: int, wash: Field | float = 0.0) -> None:
        """Level lines, which thin and billow where there is cloud."""
        cloud = self.noise((26, 120), seed) + 0.4 * self.noise((11, 36), seed + 1) + 0.16 * self.noise(9, seed + 2)
        body = ramp(cloud, 0.3, 1.1)
        underside = np.clip(body - np.roll(body, -round(11 * SCALE), 0), 0, 1)
        self.cut(1.0, self.y + 2.5 * body, tone * (1 - 0.92 * body) + 0.2 * underside, wash * (1 - 0.7 * body))

    def stars(self, count: int, seed: int) -> None:
        for x, y, size in np.random.default_rng(seed).uniform((-320, -300, 0), (320, 300, 1), (count, 3)):
            star = np.sqrt(np.abs(self.x - x)) + np.sqrt(np.abs(self.y - y))
            self.ink *= ramp(star - 2.2 - 2.4 * size**3, -0.25, 0.25)

    def land(self, heights: Field, front: float, back: float) -> Land:
        """Sees a map of `heights`, near rows first, whose ground runs up the page from y = `front` to `back`."""
        rows = np.arange(len(heights), dtype=np.float32)
        skyline = np.maximum.accumulate(heights - np.linspace(front, back, len(rows))[:, None])
        seen = np.stack([np.interp(-self.y[:, 0], column + 1e-4 * rows, rows) for column in skyline.T], 1)
        at = [seen, np.indices(seen.shape)[1]]
        light, height = (ndimage.map_coordinates(f, at, order=1) for f in (lit(heights), heights))
        return Land(within(skyline[-1] + self.y), light, height, (seen / len(rows)).astype(np.float32))

    def contour(self, land: Land) -> None:
        """Outlines each ridge that hides what is behind it."""
        leap = np.abs(np.gradient(land.distance + 0.2 * (1 - land.mask), axis=0))
        self.ink = np.maximum(self.ink, ramp(leap, 0.012, 0.035))
