"""Less post-processing in the tiles where `backdrop.py` has found the picture smooth.

The defocus would change nothing there, so it is left out. The tone map is found once for each 2×2 pixels.
"""

from collections.abc import Sequence
from typing import Any

from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.focus import DefocusPass, Focus
from codescan_render.gl.post.image import Image
from codescan_render.gl.post.tone_map import ToneMap
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.shortcuts.tiles import TiledImage
from codescan_render.gl.textures import Region


class SmoothToneMap(ToneMap):
    def _shade(self, look: LookValues, light: Image, uniforms: Uniforms, **variant: Any) -> None:
        assert isinstance(light, TiledImage)
        for tiles, smooth in (light.detail, False), (~light.detail, True):
            super()._shade(look, light, uniforms, within=tiles.regions(), SMOOTH=smooth, **variant)


class SparseDefocus(DefocusPass):
    """This is combined with either defocus pass."""

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._copy = ScreenShader(setup, "shortcuts/copy.frag")

    def _blur(self, look: LookValues, scene: Image, focus: Focus, within: Sequence[Region]) -> None:
        assert isinstance(scene, TiledImage) and isinstance(self._image, TiledImage)
        # The blur spreads from the detail, and is right only where all that it reads has been drawn.
        self._image.detail = blurred = scene.detail.grown(1.5 * focus.widest + 4)
        super()._blur(look, scene, focus, blurred.grown(3 * self._kernel_radius(focus) + 4).regions())
        self._image.shade(self._copy, look, {"uImage": scene.texture}, within=(~blurred).regions())
