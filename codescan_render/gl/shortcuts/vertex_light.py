"""Light found at the corners of triangles that are too small in this frame, and too rough, to show the difference.

With multisampling, llvmpipe shades all 4×4 pixels of any block that a triangle touches, so lighting a fine mesh per
pixel costs many times its area. A mesh's faces are sorted from the finest, and each draw call splits them in two.
"""

import math
from dataclasses import replace

import numpy as np

from codescan_render.geometry.surfaces import Geometry, Surface
from codescan_render.geometry.triangles import with_normals
from codescan_render.gl.device import Device
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, Shader
from codescan_render.gl.shortcuts.scale import nearest_depth, pixel_width

LOBE_SHARE = 0.3
"""How much of the highlight's width the light may turn through across one triangle."""
LAMP_DISTANCE = 0.3
"""A lamp is taken to be no nearer to a surface than this share of the camera's distance."""
MOST_CURVING = 0.004
"""The plain shader makes a surface rougher by how far its normal turns in a pixel, which a vertex cannot know. So that
angle, in radians, times the roughness that the material could still gain, must be under this for a typical edge."""


def _needs_every_pixel(call: DrawCall) -> bool:
    """Whether the light may vary within any face, from a map or a shadow. What blends must keep its order too."""
    placement, material = call.placement, call.placement.surface.material
    # A screen's colour map is its emissive map as well.
    mapped = {*material.maps.values()} - {material.colour_map} or (material.colour_map and material.metalness > 0)
    layered = material.clearcoat or material.transmission or any(material.sheen)
    lit_nearby = call.variant.keys() & {"TRACED", "LAMP_COUNT", "SUNK"}
    return bool(mapped or layered or lit_nearby or material.unlit or placement.ground or placement.blends)


class _SortedFaces:
    def __init__(self, _: Device, original: Geometry, roughness: float, glow: int) -> None:
        geometry = with_normals(original)
        assert geometry.normals is not None
        normals = geometry.normals / np.linalg.norm(geometry.normals, axis=1, keepdims=True).clip(1e-20)
        starts, ends = geometry.faces, np.roll(geometry.faces, 1, axis=1)
        lengths, bends = (np.linalg.norm(each[starts] - each[ends], axis=2) for each in (geometry.positions, normals))
        self._curving = float(np.median(bends / lengths.clip(1e-20))) * (1 - roughness)
        # A screen's own light outshines what falls on it, and any error with it.
        allowed = LOBE_SHARE * roughness**2 * (1 + 2 * glow)
        # From these depths, in the mesh's units, no highlight could fall between a face's corners.
        depths = (lengths / LAMP_DISTANCE / (allowed - bends).clip(1e-20)).max(axis=1)
        # Within each half octave the faces keep their order, in which neighbours share their vertices.
        steps = np.ceil(2 * np.log2(depths.clip(1e-20, 1e9)))
        order = np.argsort(steps, kind="stable")
        self._steps = steps[order]
        self.geometry = replace(original, faces=original.faces[order])

    def fine_at(self, depth: float, pixel: float) -> int:
        """Returns the count of faces that may be lit at their corners from a depth at which a pixel is so wide."""
        if self._curving * pixel > MOST_CURVING:
            return 0
        return int(np.searchsorted(self._steps, 2 * math.log2(depth), "right"))


class VertexLitRenderer(MeshRenderer):
    def __init__(self, setup: Setup, lighting: Lighting, defines: Defines) -> None:
        super().__init__(setup, lighting, defines)
        self._vertex_lit = Shader(setup, "shortcuts/vertex_lit.vert", "shortcuts/vertex_lit.frag", self._defines)
        self._sorted: dict[Surface, tuple[Surface, _SortedFaces]] = {}

    def _draw_faces(self, call: DrawCall, shader: Shader) -> None:
        if shader is not self._shaded or _needs_every_pixel(call):
            super()._draw_faces(call, shader)
            return
        surface, morphed = call.placement.surface, call.placement.morphed
        if surface not in self._sorted:
            material = surface.material
            faces = self._setup.device.shared(
                _SortedFaces, surface.geometry, material.roughness, round(min(material.emissive))
            )
            self._sorted[surface] = replace(surface, geometry=faces.geometry), faces
        surface, faces = self._sorted[surface]
        mesh, shape = self._mesh(surface), surface.geometry
        split = 3 * faces.fine_at(nearest_depth(call), pixel_width(call, self._setup.size.height))
        vertices = mesh.vertices(replace(morphed, faces=shape.faces) if morphed else shape)
        for each, indices in (self._vertex_lit, range(split)), (shader, range(split, shape.faces.size)):
            if indices:
                each.use(call.look, call.uniforms, (*mesh.variant, *call.variant.items()))
                vertices.draw_triangles(indices)
