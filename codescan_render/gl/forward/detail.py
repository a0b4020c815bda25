"""Levels of detail for a mesh so dense that many of its triangles fall within one pixel."""

import math
from collections.abc import Mapping
from dataclasses import replace

from codescan_render.geometry.placement import Placement
from codescan_render.geometry.proxies import Simplified
from codescan_render.geometry.surfaces import Geometry, Surface
from codescan_render.gl.device import Device

DENSE = 100_000
"""A mesh with fewer triangles than this is always drawn as it is."""
MERGED_PIXELS = 1.5
"""Only vertices that lie within this many pixels of each other are merged."""
WORTH_KEEPING = 0.7
"""A level that has more than this share of the mesh's triangles is not worth its memory."""


def _merged(_: Device, geometry: Geometry, scale: float, side: float) -> Simplified:
    return Simplified(geometry, scale, [side], weld=True)


class Detail:
    def __init__(self, device: Device, scales: Mapping[Surface, float]) -> None:
        """`scales` has the most that each surface is enlarged on its way into the world."""
        self._device = device
        self._scales = {surface: scale for surface, scale in scales.items() if len(surface.geometry.faces) >= DENSE}
        self._levels: dict[tuple[Surface, float], tuple[Surface, Simplified] | None] = {}

    def seen_at(self, placement: Placement, pixel: float) -> Placement:
        """Returns the placement with no more detail than shows where a pixel is so many world units wide."""
        surface = placement.surface
        if surface not in self._scales or pixel <= 0:
            return placement
        side = 2.0 ** (math.floor(2 * math.log2(MERGED_PIXELS * pixel)) / 2)
        if (surface, side) not in self._levels:
            coarse = self._device.shared(_merged, surface.geometry, self._scales[surface], side)
            worth = 0 < len(coarse.geometry.faces) <= WORTH_KEEPING * len(surface.geometry.faces)
            self._levels[surface, side] = (replace(surface, geometry=coarse.geometry), coarse) if worth else None
        if not (level := self._levels[surface, side]):
            return placement
        return placement._replace(surface=level[0], morphed=placement.morphed and level[1].following(placement.morphed))
