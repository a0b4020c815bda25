"""Fewer area lights summed for pixels that a triangle does not show in: see shaders/shortcuts/skip_hidden.frag."""

from codescan_render.gl.forward.mesh_renderer import MeshRenderer
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, Shader


class HiddenPixelRenderer(MeshRenderer):
    def __init__(self, setup: Setup, defines: Defines) -> None:
        super().__init__(setup, defines)
        self._shaded = Shader(setup, "surface/surface.vert", "shortcuts/skip_hidden.frag", self._defines)
