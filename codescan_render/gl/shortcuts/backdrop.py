"""The sky and a plain floor are smooth, so they are drawn small, and only tiles with more in them are multisampled.

Each tile of the frame takes one of three ways:

    bare       the backdrop is enlarged straight into the image
    covered    meshes are drawn into a cleared target, which is resolved over the backdrop
    detailed   the backdrop has an edge there, so the sky and the floor are drawn in full too
"""

import math
from collections.abc import Sequence

import numpy as np
from OpenGL import GL

from codescan_render.core.units import Size
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.transforms import box_around
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.forward.renderer import DrawList, ForwardRenderer, Illumination, Shading
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, ScreenShader
from codescan_render.gl.shortcuts.tiles import Tiles
from codescan_render.gl.textures import Region

AREA, LIT_AREA, SHARE = 320 * 180, 480 * 270, 1 / 9
"""The backdrop's texels, without and with global illumination. A small picture's has this share of its pixels."""
EDGE_BEND = 0.04
"""The backdrop has an edge where the square root of its light bends by more than this, as a second difference."""
STANDING = 1e-3
"""A thing that sinks into the ground by less than this, in world units, is taken to stand on it."""


class BackdropRenderer(ForwardRenderer):
    def __init__(self, setup: Setup, illumination: Illumination | None = None, shading: Shading | None = None) -> None:
        super().__init__(setup, illumination, shading)
        shrunk = math.sqrt(min((LIT_AREA if illumination else AREA) / math.prod(setup.size), SHARE))
        self._backdrop = self._new_target("backdrop", Size(*(math.ceil(side * shrunk) for side in setup.size)), 1)
        self._texels = np.zeros((*self._backdrop.size[::-1], 4), np.float32)
        self._enlarge = ScreenShader(setup, "shortcuts/enlarge.frag")
        self._under = ScreenShader(setup, "shortcuts/backdrop.frag")

    def _render(self, listed: DrawList, blend: Blend) -> None:
        size, look, lap = self._setup.size, listed.look, self._setup.stopwatch.lap
        ground = [call for call in listed.calls if _smooth_ground(call.placement)]
        things = [call for call in listed.calls if not _smooth_ground(call.placement)]

        def around(calls: Sequence[DrawCall]) -> Tiles:
            return Tiles.around(size, listed.seen.bounds[[call.row for call in calls]])

        self._draw_into(self._backdrop, listed._replace(calls=ground), self._backdrop.whole)
        detailed = self._edges(look.get("tone.exposure", 1.0))
        uniforms = {"uBackdrop": self._backdrop.texture, "uSamples": self._target.texture}
        # What is transparent needs something behind it to blend with.
        filled = around([call for call in things if call.placement.blends]) & ~detailed
        covered = around(things) | detailed
        self._image.shade(self._under, look, uniforms, within=(~covered).regions(), blend=blend)
        lap("backdrop")
        for band in self._bands:
            if not (regions := covered.regions(band)):
                continue
            viewport = Region(0, -band.y, *size)
            self._clear(covered.regions(band, viewport))
            self._enlarge.run(self._target, look, uniforms, within=filled.regions(band, viewport), viewport=viewport)
            within = detailed.regions(band, viewport)
            self._sky.run(self._target, look, listed.sky, within=within, viewport=viewport, **listed.sky_variant)
            for region in within:
                self._target.use(region, viewport)
                self._meshes.draw(ground)
            if len(sunk := listed.seen.bounds[_sunk(things, ground, listed)]):
                self._target.use(viewport.around(box_around(sunk.reshape(-1, 2))), viewport)
                self._meshes.draw_depth(ground, alpha=False)
            self._target.use(viewport=viewport)
            self._draw_meshes(listed._replace(calls=things))
            lap("scene")
            samples = self._target.texture.samples
            self._image.shade(
                self._under, look, {**uniforms, "uTop": band.y}, within=regions, blend=blend, SAMPLES=samples
            )
            lap("resolve")

    def _edges(self, exposure: float) -> Tiles:
        """Returns the tiles in which the backdrop is too sharp to enlarge, such as the floor's edge in a thin fog."""
        self._backdrop.texture.read(self._texels)
        levels = np.sqrt(self._texels.transpose(2, 0, 1)[:3] * exposure, order="C")
        down, across = (np.abs(np.diff(levels, 2, axis)).max(axis=0) > EDGE_BEND for axis in (1, 2))
        return Tiles.holding(self._setup.size, np.pad(down, ((1, 1), (0, 0))) | np.pad(across, ((0, 0), (1, 1))))

    def _clear(self, regions: Sequence[Region]) -> None:
        """llvmpipe draws a scissored clear as a quad, which is slower than OpenGL 4.4's way."""
        self._target.clear_depth()
        for x, y, width, height in regions:
            GL.glClearTexSubImage(
                self._target.texture.name, 0, x, y, 0, width, height, 1, GL.GL_RGBA, GL.GL_FLOAT, None
            )


def _smooth_ground(placement: Placement) -> bool:
    """Whether the placement is ground that is solid, flat and the same all over."""
    material, geometry = placement.surface.material, placement.geometry
    if not placement.ground or placement.blends or material.maps or geometry.colours is not None:
        return False
    extent = np.ptp(geometry.box, axis=0)
    return bool(extent.min() <= 1e-3 * extent.max())


def _sunk(things: Sequence[DrawCall], ground: Sequence[DrawCall], listed: DrawList) -> list[int]:
    """Returns the rows of the things of which the ground may hide a part."""
    heights = listed.seen.world[:, :, 1]
    top = max((heights[call.row, 1] for call in ground), default=-math.inf)
    return [call.row for call in things if heights[call.row, 0] < top - STANDING or call.view.eye[1] <= top]
