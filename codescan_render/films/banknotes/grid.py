"""The endless grid of notes. Nothing is stored: a note's design and pose at rest come from a hash of its cell."""

import hashlib
import math
import struct
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from codescan_render.core.units import Point
from codescan_render.films.banknotes.settings import GridSettings

Cell = tuple[int, int]
FAMILIES = 3
"""A staggered grid is 3-colourable. Each colour gets its own share of the designs, so no two neighbours are alike."""


class Tile(NamedTuple):
    """One note as it lies at rest."""

    cell: Cell
    design: int
    centre: Point
    half: Point
    """Half the note's width and height, in table units."""
    tilt: float
    """The note's clockwise turn, in radians."""
    order: float
    """The note's place in the pile, from 0 to 1. The higher lies on top."""
    tone: float
    """The factor on the note's brightness."""
    grain: float
    """The factor, from -1 to 1, on the angle `paper.skew` by which the note's bends are turned."""

    def holds(self, point: Point) -> bool:
        x, y = turned((point[0] - self.centre[0], point[1] - self.centre[1]), -self.tilt)
        return abs(x) <= self.half[0] and abs(y) <= self.half[1]


def turned(vector: Point, angle: float) -> Point:
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * vector[0] - sin * vector[1], sin * vector[0] + cos * vector[1]


class Grid:
    def __init__(self, layout: GridSettings, aspects: Sequence[float]) -> None:
        """`aspects` holds each design's ratio of width to height."""
        self._layout = layout
        widths = [min(layout.note[0], layout.note[1] * aspect) for aspect in aspects]
        self.halves = [(width / 2, width / aspect / 2) for width, aspect in zip(widths, aspects, strict=True)]
        self.tile = lru_cache(maxsize=4096)(self._tile)

    def _tile(self, cell: Cell) -> Tile:
        (col, row), layout = cell, self._layout
        digest = hashlib.sha256(f"{layout.seed}/{col}:{row}".encode()).digest()
        pick, x, y, tilt, order, fading, grain, _ = (word / 2**32 for word in struct.unpack("<8I", digest))
        families = min(FAMILIES, len(self.halves))
        family = range((col - row + col // 2) % families, len(self.halves), families)
        design = family[int(pick * len(family))]
        across, down = col + layout.jitter * (2 * x - 1), row + col % 2 / 2 + layout.jitter * (2 * y - 1)
        return Tile(
            cell=cell,
            design=design,
            centre=(across * layout.cell[0], down * layout.cell[1]),
            half=self.halves[design],
            tilt=math.radians(layout.tilt) * (2 * tilt - 1),
            order=order,
            tone=1 - layout.fading * fading,
            grain=math.copysign(0.5, grain - 0.5) + grain - 0.5,
        )

    def around(self, centre: Point, reach: Point = (0.0, 0.0)) -> Iterator[Tile]:
        """Yields every tile that can touch the rectangle within `reach` of `centre`, with a margin of one cell."""
        layout = self._layout
        tilt = math.sin(math.radians(layout.tilt))
        overhang = (layout.note[0] + tilt * layout.note[1]) / 2, (layout.note[1] + tilt * layout.note[0]) / 2
        x, y = (centre[axis] / layout.cell[axis] for axis in (0, 1))
        across, down = ((reach[axis] + overhang[axis]) / layout.cell[axis] + 1 for axis in (0, 1))
        for col in range(math.ceil(x - across), math.floor(x + across) + 1):
            level = y - col % 2 / 2
            for row in range(math.ceil(level - down), math.floor(level + down) + 1):
                yield self.tile((col, row))

    def under(self, point: Point) -> Tile | None:
        """Returns the top note at a point. It uses poses at rest, or a note would slide from under the pointer."""
        return max((tile for tile in self.around(point) if tile.holds(point)), key=lambda t: t.order, default=None)
