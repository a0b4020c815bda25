"""Footage as the input of post passes: see shaders/post/flat.frag."""

from codescan_render.core.units import Pixels
from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import RGBA8


class FlatLight:
    def __init__(self, setup: Setup) -> None:
        self._footage, self._light = setup.texture("footage", setup.size, RGBA8), setup.choose(Image)(setup, "flat")
        self._shader = ScreenShader(setup, "post/flat.frag")

    def run(self, look: LookValues, pixels: Pixels) -> Image:
        """Returns the linear light of sRGB `pixels`, which have the picture's size."""
        self._footage.write(pixels)
        self._light.shade(self._shader, look, {"uFootage": self._footage})
        return self._light
