"""Draws placements with the surface shaders, into whatever target is in use."""

import math
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from codescan_render.core.units import Size
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import Surface, TextureSource
from codescan_render.geometry.transforms import compose
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.material_textures import load
from codescan_render.gl.forward.meshes import Mesh
from codescan_render.gl.forward.view import View
from codescan_render.gl.pipeline import ROTATED_GRID
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import MAXIMUM, REPLACE, Blend, Defines, Shader, draw_in_order
from codescan_render.gl.textures import Texture

OVER_KEEPING_ALPHA = Blend(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA, alpha=(GL.GL_ZERO, GL.GL_ONE))
"""The scene's alpha holds its depth, which what is transparent leaves alone."""
THROUGH_GLASS = Blend(GL.GL_ONE, GL.GL_SRC1_COLOR, alpha=(GL.GL_ZERO, GL.GL_ONE))
"""The shader's second output is the share of each channel that the glass lets through."""


class DrawCall(NamedTuple):
    """One placement in one view, with all that its shader needs."""

    placement: Placement
    row: int
    """The placement's row in the view's `Visibility`."""
    depths: tuple[float, float]
    """The depths of its nearest and its furthest corner."""
    flipped: bool
    """Whether the placement's matrix turns faces round."""
    view: View
    look: LookValues
    uniforms: dict[str, Any]
    variant: dict[str, object]


class MeshRenderer:
    def __init__(self, setup: Setup, lighting: Lighting, defines: Defines) -> None:
        self._setup, self._lighting = setup, lighting
        self._meshes: dict[Surface, Mesh] = {}
        self._joints: dict[int, Texture] = {}
        self._defines = {**lighting.defines, **defines}
        self._shaded, self._depth, self._guide = (
            Shader(setup, "surface/surface.vert", f"{name}.frag", self._defines)
            for name in ("surface/surface", "surface/depth", "light/guide")
        )

    def prepare(
        self,
        look: LookValues,
        placements: Sequence[Placement],
        seen: Visibility,
        view: View,
        frames: Mapping[TextureSource, int],
    ) -> list[DrawCall]:
        """Returns a draw call for each placement that can be seen, and uploads its frame of each moving picture."""
        lights, calls = self._lighting.falling_on(seen.world), []
        shared = {"uViewProjection": view.matrix, "uEye": view.eye}
        depths = seen.depths.tolist()
        flipped = (np.linalg.det(np.reshape([each.matrix for each in placements], (-1, 4, 4))) < 0).tolist()
        rows = np.flatnonzero(seen.visible).tolist()
        load((texture for row in rows for texture in self._mesh(placements[row].surface).textures.values()), frames)
        for row in rows:
            variant = dict(lights[row].variant)
            uniforms = {**shared, **lights[row].uniforms, **self._uniforms(placements[row], frames)}
            calls.append(DrawCall(placements[row], row, depths[row], flipped[row], view, look, uniforms, variant))
        return calls

    def draw(self, calls: Sequence[DrawCall]) -> None:
        """Draws what is solid and then what blends, against the target's depth."""
        _hide_what_is_behind()
        # Near to far, so that a hidden pixel is never shaded; the sort is stable, so ties go by the model's order.
        solid = (call for call in calls if not call.placement.blends)
        for call in sorted(solid, key=lambda call: math.inf if call.placement.ground else sum(call.depths)):
            self._draw(call, self._shaded)
        for call in sorted((call for call in calls if call.placement.blends), key=lambda call: -sum(call.depths)):
            (THROUGH_GLASS if call.placement.surface.material.thin_glass else OVER_KEEPING_ALPHA).use()
            # Something that is fading still hides its own far side; a transparent material does not.
            GL.glDepthMask(call.placement.opacity is not None)
            self._draw(call, self._shaded)
        GL.glDepthMask(True)
        # Even with blending off, a second source would forbid a later pass to draw into several textures.
        OVER_KEEPING_ALPHA.use()

    def draw_depth(self, calls: Sequence[DrawCall], *, alpha: bool) -> None:
        """Draws only depth, as if all were solid. With `alpha`, it goes into the target's alpha too."""
        _hide_what_is_behind()
        GL.glColorMask(False, False, False, alpha)
        for call in calls:
            self._draw(call, self._depth)
        GL.glColorMask(True, True, True, True)

    def spread_depth(self, calls: Sequence[DrawCall]) -> None:
        """Gives all of a pixel's samples, in alpha, the nearest depth of any of them, which their mean then keeps."""
        draw_in_order(MAXIMUM)
        GL.glDisable(GL.GL_MULTISAMPLE)
        GL.glColorMask(False, False, False, True)
        for offset, call in product(2 * np.divide(ROTATED_GRID, self._setup.size), calls):
            if call.placement.surface.material.alpha == "OPAQUE":
                shifted = {"uViewProjection": compose((*offset, 0), np.eye(3)) @ call.view.matrix}
                self._draw(call._replace(uniforms=call.uniforms | shifted), self._depth)
        GL.glColorMask(True, True, True, True)
        GL.glEnable(GL.GL_MULTISAMPLE)

    def draw_guide(self, calls: Sequence[DrawCall]) -> None:
        """Draws the nearest surface with shaders/light/guide.frag, as if all were solid."""
        _hide_what_is_behind()
        for call in sorted(calls, key=lambda call: sum(call.depths)):
            self._draw(call, self._guide)

    def _mesh(self, surface: Surface) -> Mesh:
        if surface not in self._meshes:
            self._meshes[surface] = self._setup.device.shared(Mesh, surface)
        return self._meshes[surface]

    def _uniforms(self, placement: Placement, frames: Mapping[TextureSource, int]) -> dict[str, Any]:
        material, mesh = placement.surface.material, self._mesh(placement.surface)
        uniforms = {
            **mesh.uniforms,
            **{name: texture.at(frames) for name, texture in mesh.textures.items()},
            "uModel": placement.matrix[:3],
            "uBaseColour": (*placement.base_colour, placement.alpha),
            "uEmissive": placement.emissive,
        }
        if material.transmission:
            scale = np.linalg.norm(placement.matrix[:3, :3], axis=0).mean()
            uniforms["uGlass"] = material.transmission, material.thickness * scale, material.ior
        return uniforms

    def _draw(self, call: DrawCall, shader: Shader) -> None:
        placement = call.placement
        (GL.glDisable if placement.surface.material.double_sided else GL.glEnable)(GL.GL_CULL_FACE)
        GL.glFrontFace(GL.GL_CCW if call.flipped else GL.GL_CW)
        if placement.joints is not None:
            count = len(placement.joints)
            if count not in self._joints:
                self._joints[count] = self._setup.texture("joints", Size(3, count))
            self._joints[count].write(placement.joints[:, :3])
            call.uniforms["uJoints"] = self._joints[count]
        call.variant["BLEND"] = placement.blends and shader is self._shaded
        self._draw_faces(call, shader)

    def _draw_faces(self, call: DrawCall, shader: Shader) -> None:
        mesh = self._mesh(call.placement.surface)
        shader.use(call.look, call.uniforms, (*mesh.variant, *call.variant.items()))
        mesh.vertices(call.placement.geometry).draw_triangles()


def _hide_what_is_behind() -> None:
    REPLACE.use()
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glDepthFunc(GL.GL_LEQUAL)
