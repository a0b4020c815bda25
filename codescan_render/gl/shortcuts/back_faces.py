"""The far side of a solid cannot be seen from outside it, so it is not drawn even if its material has two sides.

Blender exports every material with two sides, and with multisampling llvmpipe shades a face that is hidden.
"""

import numpy as np
from OpenGL import GL

from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import transform
from codescan_render.gl.device import Device
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, Shader

NEAR_CORNERS = np.array([(x, y, -1, 1) for x in (-1, 1) for y in (-1, 1)])
"""The corners of the near plane, in clip space."""


class _Shape:
    def __init__(self, _: Device, geometry: Geometry) -> None:
        from codescan_render.assets.normals import encloses_solids  # It imports SciPy, which is slow.

        self.solid = encloses_solids(geometry.positions, geometry.faces)


def _seen_from_outside(call: DrawCall) -> bool:
    """Whether the eye and the near plane both lie beyond one side of the mesh's box."""
    corners = NEAR_CORNERS @ np.linalg.inv(call.view.matrix).T
    points = np.vstack([corners[:, :3] / corners[:, 3:], call.view.eye])
    within, (low, high) = transform(np.linalg.pinv(call.placement.matrix), points), call.placement.geometry.box
    return bool(((within.max(axis=0) < low) | (within.min(axis=0) > high)).any())


class BackFaceRenderer(MeshRenderer):
    def __init__(self, setup: Setup, lighting: Lighting, defines: Defines) -> None:
        super().__init__(setup, lighting, defines)
        self._shapes: dict[Geometry, _Shape] = {}

    def _draw_faces(self, call: DrawCall, shader: Shader) -> None:
        placement, material = call.placement, call.placement.surface.material
        opaque = material.alpha == "OPAQUE" and not (placement.blends or material.transmission)
        rigid = placement.joints is None and placement.morphed is None
        if material.double_sided and opaque and rigid:
            if placement.geometry not in self._shapes:
                self._shapes[placement.geometry] = self._setup.device.shared(_Shape, placement.geometry)
            if self._shapes[placement.geometry].solid and _seen_from_outside(call):
                GL.glEnable(GL.GL_CULL_FACE)
        super()._draw_faces(call, shader)
