"""The page's depth of field, which follows three.js r185 BokehPass.

Each pixel gathers from a disc whose radius is set by its own depth alone. So a sharp thing bleeds into the blur behind
it, and a blurred one never spreads over what is sharp. `defocus.py` has neither flaw.
"""

import math
from collections.abc import Sequence

from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.focus import DISC_VARIANCE, DefocusPass, Focus, largest_radius
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import LINEAR_MIPMAP_NEAREST, Region

FIRST_LEVEL_RADIUS = 4.5
"""The widest radius, in pixels, for which the half-size picture is read. Each mipmap doubles it."""


class Bokeh(DefocusPass):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        half, levels = (
            setup.size.divided(2),
            1 + math.ceil(math.log2(max(largest_radius(setup) / FIRST_LEVEL_RADIUS, 1))),
        )
        self._half = setup.framebuffer(setup.texture("bokeh", half, minify=LINEAR_MIPMAP_NEAREST))
        self._blurred = setup.target("bokeh", half)
        defines = {"LEVELS": levels, "DISC_VARIANCE": DISC_VARIANCE}
        self._halve, self._gather, self._mix = (
            ScreenShader(setup, f"post/bokeh_{name}.frag", defines) for name in ("halve", "gather", "mix")
        )

    def _blur(self, look: LookValues, scene: Image, focus: Focus, within: Sequence[Region]) -> None:
        uniforms, halves = {"uImage": scene.texture, "uFocus": focus}, [region.divided(2) for region in within]
        self._halve.run(self._half, look, uniforms, within=halves)
        self._half.texture.make_mipmaps()
        self._gather.run(self._blurred, look, {"uHalf": self._half.texture}, within=halves)
        self._image.shade(self._mix, look, {**uniforms, "uBlurred": self._blurred.texture}, within=within)
