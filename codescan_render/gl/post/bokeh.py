"""The page's depth of field, which follows three.js r185 BokehPass.

Each pixel gathers from a disc whose radius is set by its own depth alone. So a sharp thing bleeds into the blur behind
it, and a blurred one never spreads over what is sharp. `defocus.py` has neither flaw.
"""

import math

from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.focus import DISC_VARIANCE, Focus, largest_radius
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import LINEAR_MIPMAP_NEAREST

FIRST_LEVEL_RADIUS = 4.5
"""The widest radius, in pixels, for which the half-size picture is read. Each mipmap doubles it."""


class Bokeh:
    """It reads the look's table `defocus`."""

    def __init__(self, setup: Setup) -> None:
        self._stopwatch, self._image = setup.stopwatch, setup.choose(Image)(setup, "defocused")
        half = setup.size.divided(2)
        levels = 1 + math.ceil(math.log2(max(largest_radius(setup) / FIRST_LEVEL_RADIUS, 1)))
        self._half = setup.framebuffer(setup.texture("bokeh", half, minify=LINEAR_MIPMAP_NEAREST))
        self._blurred = setup.target("bokeh", half)
        defines = {"LEVELS": levels, "DISC_VARIANCE": DISC_VARIANCE}
        self._halve, self._gather, self._mix = (
            ScreenShader(setup, f"post/bokeh_{name}.frag", defines) for name in ("halve", "gather", "mix")
        )

    def run(self, look: LookValues, scene: Image, focus: Focus) -> Image:
        """Returns the scene's light, blurred, with its depth as it was."""
        uniforms = {"uImage": scene.texture, "uFocus": focus}
        self._halve.run(self._half, look, uniforms)
        self._half.texture.make_mipmaps()
        self._gather.run(self._blurred, look, {"uHalf": self._half.texture})
        self._image.shade(self._mix, look, {**uniforms, "uBlurred": self._blurred.texture})
        self._stopwatch.lap("defocus")
        return self._image
