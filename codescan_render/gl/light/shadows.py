"""Shade and soft shadows on the floor: proxies flattened onto it, in four bands of height, each blurred by its own."""

import math
from collections.abc import Mapping, Sequence
from itertools import pairwise

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.culling import cull
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.geometry.transforms import Array, Vector, box_around
from codescan_render.gl.device import SAMPLES
from codescan_render.gl.forward.mesh_renderer import MeshRenderer
from codescan_render.gl.forward.view import View
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import Framebuffer

WIDTH, TEXELS = 16.0, 320
"""The map is a square of floor this many world units wide, and this many texels."""
BANDS = 4
SPREAD = 0.15
"""The furthest that all the blurs together spread a shadow, as a share of the map."""
HEIGHTS = -0.5, 4.5
"""Only what lies between these heights above the floor, in world units, casts a shadow."""


class Shadows:
    def __init__(self, setup: Setup, meshes: MeshRenderer) -> None:
        sizes = [Size(TEXELS >> band, TEXELS >> band) for band in range(BANDS)]
        self._meshes = meshes
        self._samples = setup.framebuffer(setup.texture("shadow samples", sizes[0], samples=SAMPLES))
        self._shrunk = [setup.target("shadows shrunk", size) for size in sizes]
        self._blurred = [setup.target("shadows blurred", size) for size in sizes[1:]]
        self._average = ScreenShader(setup, "common/average.frag", {"SAMPLES": self._samples.texture.samples})
        self._blur = ScreenShader(setup, "light/shadow_blur.frag")
        self.defines = {"SHADOW_WIDTH": WIDTH, "SHADOW_TEXEL": 1 / TEXELS}

    def draw(
        self,
        look: LookValues,
        view: View,
        level: float,
        proxies: Sequence[Placement],
        frames: Mapping[TextureSource, int],
        middle: Array,
        key: Vector,
    ) -> Uniforms:
        """Returns the maps of a floor at the height `level`, and their place, for shaders/light/floor_shadow.glsl."""
        # The map moves by whole texels of its coarsest band, so that a shadow stays still while the camera moves.
        step = WIDTH / self._shrunk[-1].size.width
        snapped = np.round(middle / step) * step
        # The light comes one part from the key, and two from the sky overhead.
        x, y, z = key
        lean = np.array((x, z)) / max(2 * math.hypot(x, y, z) + abs(y), 1e-9)
        low, high = HEIGHTS
        matrix = np.eye(4)
        matrix[:2] = np.column_stack([(1, 0), -lean, (0, 1), lean * level - snapped]) * (2 / WIDTH)
        matrix[2] = np.array((0, 2, 0, -2 * level - low - high)) / (high - low)

        seen = cull(proxies, matrix)
        # Most of a map is bare floor.
        covered = box_around(seen.bounds[seen.visible].reshape(-1, 2)) if seen.visible.any() else np.zeros((2, 2))
        region = self._samples.whole.around(covered + np.array([(-1,), (1,)]) / TEXELS)
        self._samples.clear()
        self._meshes.draw_shadows(self._meshes.prepare(look, proxies, seen, View(matrix, view.eye), frames))
        self._samples.resolve()
        self._shrunk[0].clear()
        self._average.run(self._shrunk[0], look, {"uSamples": self._samples.texture}, within=[region])

        def blur(target: Framebuffer, uniforms: Uniforms) -> None:
            target.clear()
            within = [target.whole.around(covered + np.array([(-SPREAD,), (SPREAD,)]))]
            self._blur.run(target, look, uniforms, within=within, WIDER="uWider" in uniforms)

        for finer, coarser in pairwise(self._shrunk):
            blur(coarser, {"uSource": finer.texture})
        wider = self._shrunk[-1].texture
        for band in range(BANDS - 1, 0, -1):
            blur(self._blurred[band - 1], {"uSource": self._shrunk[band].texture, "uWider": wider, "uBand": band})
            wider = self._blurred[band - 1].texture
        return {"uContact": self._shrunk[0].texture, "uShade": wider, "uShadowMiddle": (*snapped, *middle)}
