"""Draws what lies behind glass that refracts, for shaders/surface/transmission.glsl to look up."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.surfaces import TRILINEAR
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.setup import Setup
from codescan_render.gl.textures import DEPTH, Framebuffer

MOST_PIXELS = 1920 * 1080
"""What is behind glass is drawn with no more pixels than this."""


class Refraction:
    """Glass is drawn in two layers, so that a drink shows through its tumbler."""

    def __init__(self, setup: Setup) -> None:
        shrunk = min(math.sqrt(MOST_PIXELS / math.prod(setup.size)), 1)
        self._setup, self._size = setup, Size(*(math.ceil(side * shrunk) for side in setup.size))
        self._targets: dict[int, Framebuffer] = {}

    def draw(
        self, calls: Sequence[DrawCall], seen: Visibility, draw_into: Callable[[Framebuffer, list[DrawCall]], None]
    ) -> None:
        """Gives each call that refracts its picture. `draw_into` draws the sky and some calls."""
        glass = [call for call in calls if call.placement.surface.material.refracts]
        if not glass:
            return
        rows = [call.row for call in glass]
        low, high, nearest = seen.bounds[rows, 0], seen.bounds[rows, 1], seen.depths[rows, 0]
        covered = [
            bool(((low < high[n]) & (high > low[n]) & (nearest < nearest[n])[:, None]).all(axis=1).any())
            for n in range(len(glass))
        ]
        drawn = [call for call in calls if not call.placement.surface.material.refracts]
        for index, layer in enumerate(np.unique(covered)[::-1]):
            draw_into(target := self._target(index), drawn)
            target.texture.make_mipmaps()
            for call in (call for call, inner in zip(glass, covered, strict=True) if inner == layer):
                call.uniforms["uBehind"] = target.texture
                call.variant["REFRACTS"] = True
                drawn.append(call)
        self._setup.stopwatch.lap("refraction")

    def _target(self, index: int) -> Framebuffer:
        if index not in self._targets:
            setup, size = self._setup, self._size
            colour = setup.texture(f"behind glass {index}", size, minify=TRILINEAR)
            self._targets[index] = setup.framebuffer(colour, depth=setup.texture("behind glass", size, DEPTH))
        return self._targets[index]
