"""Levels of detail for a mesh so dense that many of its triangles fall within one pixel."""

import math
from dataclasses import replace

from codescan_render.geometry.proxies import Simplified
from codescan_render.geometry.surfaces import Geometry, Surface
from codescan_render.gl.device import Device
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, Shader
from codescan_render.gl.shortcuts.scale import pixel_width

DENSE = 100_000
"""A mesh with fewer triangles than this is always drawn as it is."""
MERGED_PIXELS = 1.0
"""Only vertices that lie within this many pixels of each other are merged."""
WORTH_KEEPING = 0.7
"""A level that has more than this share of the mesh's triangles is not worth its memory."""


def _merged(_: Device, geometry: Geometry, side: float) -> Simplified:
    return Simplified(geometry, side, weld=True)


class LevelOfDetailRenderer(MeshRenderer):
    def __init__(self, setup: Setup, lighting: Lighting, defines: Defines) -> None:
        super().__init__(setup, lighting, defines)
        self._levels: dict[tuple[Surface, float], tuple[Surface, Simplified] | None] = {}

    def _draw_faces(self, call: DrawCall, shader: Shader) -> None:
        placement = call.placement
        dense = len(placement.geometry.faces) >= DENSE and call.depths[0] > 0
        if dense and (level := self._level(placement.surface, pixel_width(call, self._setup.size.height))):
            morphed = placement.morphed and level[1].following(placement.morphed)
            call = call._replace(placement=placement._replace(surface=level[0], morphed=morphed))
        super()._draw_faces(call, shader)

    def _level(self, surface: Surface, pixel: float) -> tuple[Surface, Simplified] | None:
        """Returns the surface with no more detail than shows where a pixel is so wide."""
        side = 2.0 ** (math.floor(2 * math.log2(MERGED_PIXELS * pixel)) / 2)
        if (surface, side) not in self._levels:
            coarse = self._setup.device.shared(_merged, surface.geometry, side)
            worth = 0 < len(coarse.geometry.faces) <= WORTH_KEEPING * len(surface.geometry.faces)
            self._levels[surface, side] = (replace(surface, geometry=coarse.geometry), coarse) if worth else None
        return self._levels[surface, side]
