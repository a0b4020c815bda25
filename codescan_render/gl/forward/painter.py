"""Draws placements with the surface shaders, into whatever target is in use."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from OpenGL import GL

from codescan_render.core.units import Size
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import Surface, TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.detail import Detail
from codescan_render.gl.forward.environment import Environment
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.material_textures import load
from codescan_render.gl.forward.meshes import Mesh
from codescan_render.gl.forward.view import View
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, Defines, Shader, paint_in_order
from codescan_render.gl.textures import Region, Texture

ANY_DEPTH = -1.0, 1e9
"""The depths between which a draw shows, unless its `uBetween` cuts it off sooner."""


class Draw(NamedTuple):
    placement: Placement
    row: int
    """The placement's index among those that were culled."""
    depth: float
    flipped: bool
    """Whether the placement's matrix turns faces round."""
    look: LookValues
    uniforms: dict[str, Any]
    variant: dict[str, object]
    blurred: bool = False
    """Whether the defocus will hide the step from one mipmap to the next."""


class Painter:
    def __init__(self, setup: Setup, scales: Mapping[Surface, float], defines: Defines) -> None:
        """`scales` has the most that each surface is enlarged on its way into the world. Others are proxies."""
        self._setup, device = setup, setup.device
        self._meshes = {each: device.shared(Mesh, each, scale, setup.size.height) for each, scale in scales.items()}
        self._environment, self._lighting = device.shared(Environment), Lighting(setup)
        self._scales, self._detail = scales, Detail(device, scales)
        self._joints: dict[int, Texture] = {}
        defines = {**self._environment.defines, **self._lighting.defines, **defines}
        self._shaded, self._unshaded, self._flat = (
            Shader(setup, "common/surface.vert", f"common/{name}.frag", defines)
            for name in ("surface", "depth", "shadow")
        )

    def prepare(
        self,
        look: LookValues,
        placements: Sequence[Placement],
        seen: Visibility,
        view: View,
        frames: Mapping[TextureSource, int],
        pixels: Array | None = None,
    ) -> list[Draw]:
        """Returns a draw for each placement that can be seen, and uploads its frame of each moving picture.

        `pixels` has the width, in world units, of the finest detail that can show on each.
        """
        lit, draws = self._lighting.reached(seen.world), []
        shared = {"uViewProjection": view.matrix, "uEye": view.eye, "uBetween": ANY_DEPTH, **self._environment.uniforms}
        depths = seen.depths.mean(axis=1).tolist()
        flipped = (np.linalg.det(np.reshape([each.matrix for each in placements], (-1, 4, 4))) < 0).tolist()
        rows = np.flatnonzero(seen.visible).tolist()
        load((texture for row in rows for texture in self._mesh(placements[row].surface).textures.values()), frames)
        for row in rows:
            placement = placements[row] if pixels is None else self._at_detail(placements[row], pixels[row])
            variant: dict[str, object] = {"LAMPS": self._lighting.lamp_calls if lit[row] else ""}
            uniforms = shared | self._uniforms(placement, frames)
            draws.append(Draw(placement, row, depths[row], flipped[row], look, uniforms, variant))
        return draws

    def paint(self, draws: Sequence[Draw], picture: Region, *, mirrored: bool = False, packed: bool = False) -> None:
        """Draws what is solid and then what blends, against the target's depth. A `mirrored` view turns faces round.

        `picture` is the part of the target that the view fills. In a `packed` target, all must be solid.
        """
        for draw in draws:
            draw.uniforms["uPicture"], draw.variant["PACKED"] = picture, packed
        _cover_what_is_behind()
        _cut_off(True)
        # Near to far, so that a hidden pixel is never shaded; the sort is stable, so ties go by the model's order.
        solid = (draw for draw in draws if not draw.placement.blends)
        for draw in sorted(solid, key=lambda draw: math.inf if draw.placement.ground else draw.depth):
            self._draw(draw, self._shaded, mirrored)
        Blend.OVER.use()
        for draw in sorted((draw for draw in draws if draw.placement.blends), key=lambda draw: -draw.depth):
            # Something that is fading still hides its own far side; glass does not.
            GL.glDepthMask(draw.placement.opacity is not None)
            self._draw(draw, self._shaded, mirrored)
        GL.glDepthMask(True)
        _cut_off(False)

    def paint_depth(self, draws: Sequence[Draw]) -> None:
        _cover_what_is_behind()
        for draw in draws:
            self._draw(draw, self._unshaded)

    def flatten(self, draws: Sequence[Draw]) -> None:
        """Draws both sides of every face with shaders/common/shadow.frag, and keeps the most of each channel."""
        paint_in_order(Blend.ADD)
        GL.glBlendEquation(GL.GL_MAX)
        for draw in draws:
            self._draw(draw._replace(variant={"LAMPS": ""}), self._flat)
        GL.glBlendEquation(GL.GL_FUNC_ADD)

    def _at_detail(self, placement: Placement, pixel: float) -> Placement:
        coarse = self._detail.seen_at(placement, pixel)
        if coarse is not placement and coarse.surface not in self._meshes:
            scale, height = self._scales[placement.surface], self._setup.size.height
            self._meshes[coarse.surface] = self._setup.device.shared(Mesh, coarse.surface, scale, height)
        return coarse

    def _mesh(self, surface: Surface) -> Mesh:
        if surface not in self._meshes:
            self._meshes[surface] = self._setup.device.shared(Mesh, surface, 0.0, 1)
        return self._meshes[surface]

    def _uniforms(self, placement: Placement, frames: Mapping[TextureSource, int]) -> dict[str, Any]:
        material = placement.surface.material
        return {
            **{name: texture.at(frames) for name, texture in self._mesh(placement.surface).textures.items()},
            "uModel": placement.matrix[:3],
            "uBaseColour": (*material.colour, placement.alpha),
            "uEmissive": [channel * placement.glow for channel in material.emissive],
            "uRoughnessMetallic": (material.roughness, material.metalness),
            "uMapScales": (material.normal_scale, material.occlusion, material.cutoff),
        }

    def _draw(self, draw: Draw, shader: Shader, mirrored: bool = False) -> None:
        placement = draw.placement
        both_sides = placement.surface.material.double_sided or shader is self._flat
        (GL.glDisable if both_sides else GL.glEnable)(GL.GL_CULL_FACE)
        GL.glFrontFace(GL.GL_CCW if draw.flipped != mirrored else GL.GL_CW)
        if placement.joints is not None:
            count = len(placement.joints)
            if count not in self._joints:
                self._joints[count] = self._setup.texture("joints", Size(3, count))
            self._joints[count].write(placement.joints[:, :3])
            draw.uniforms["uJoints"] = self._joints[count]
        chosen = (*draw.variant.items(), ("BLEND", placement.blends and shader is not self._flat))
        for primitive in self._meshes[placement.surface].primitives:
            if colours := draw.uniforms.get("uBaseColourMap"):
                colours.blend_mipmaps(self._setup.multisampled and not (primitive.thin or draw.blurred))
            shader.use(draw.look, draw.uniforms, primitive.variant + chosen)
            primitive.faces.draw(placement.geometry)


def _cut_off(on: bool) -> None:
    """A plane that is on is undefined for any shader that does not write its distance."""
    for plane in GL.GL_CLIP_DISTANCE0, GL.GL_CLIP_DISTANCE1:
        (GL.glEnable if on else GL.glDisable)(plane)


def _cover_what_is_behind() -> None:
    Blend.REPLACE.use()
    GL.glEnable(GL.GL_DEPTH_TEST)
    GL.glDepthFunc(GL.GL_LEQUAL)
