"""Each pixel sums only the area lights that can reach it: see shaders/shortcuts/light_culling.frag."""

from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, Shader

MARKED = 16
"""This many of a draw call's lights can be culled. Each takes a varying."""


class LightCullingRenderer(MeshRenderer):
    def __init__(self, setup: Setup, lighting: Lighting, defines: Defines) -> None:
        super().__init__(setup, lighting, defines)
        files = "shortcuts/light_culling.vert", "shortcuts/light_culling.frag"
        self._culling = Shader(setup, *files, {**self._defines, "MARKED": MARKED})

    def _draw_faces(self, call: DrawCall, shader: Shader) -> None:
        super()._draw_faces(call, self._culling if shader is self._shaded and "EMITTERS" in call.variant else shader)
