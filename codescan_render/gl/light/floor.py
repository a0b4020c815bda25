"""The maps of what things leave on a level floor: their reflection and their shadows."""

import math
from collections.abc import Mapping, Sequence

from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Ground, Placement
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.geometry.transforms import Array, Vector
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import MeshRenderer
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.casters import Caster
from codescan_render.gl.light.mirror import Mirror
from codescan_render.gl.light.shadows import HEIGHTS, Shadows
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup

REFLECTION_AREA, REFLECTION_SHARE = 480 * 270, 1 / 9
"""The reflection has this many texels over the frame, or this share of a small picture's pixels."""


class FloorMaps:
    def __init__(self, setup: Setup, lighting: Lighting, ground: Ground, rows: int = 1) -> None:
        """A texel of the reflection has so many `rows` of samples. With one, a clean floor shows steps in an edge."""
        shrunk = math.sqrt(min(REFLECTION_AREA / math.prod(setup.size), REFLECTION_SHARE))
        self.texels = Size(*(math.ceil(side * shrunk) for side in setup.size))
        """The reflection's texels over the frame."""
        # The floor's own fog covers its reflection too.
        meshes = MeshRenderer(setup, lighting, {"FOG_DENSITY": 0.0, "MIRROR": True, "SHADOW_HEIGHTS": HEIGHTS})
        self._mirror, self._shadows = Mirror(setup, meshes, self.texels, rows), Shadows(setup, meshes)
        self._ground = ground
        self.defines = {**self._mirror.defines, **self._shadows.defines}

    def draw(
        self,
        look: LookValues,
        view: View,
        mirrored: Sequence[tuple[Placement, Caster]],
        shadowing: Sequence[tuple[Placement, Caster]],
        frames: Mapping[TextureSource, int],
        middle: Array,
        key: Vector,
    ) -> Uniforms:
        """Draws the maps. Shadows are drawn round the x and z of the `middle`, and lean away from the `key` light."""
        frames = dict(frames)
        for _, caster in mirrored:
            if caster.picture and caster.thumbnail_texture:
                frames[caster.thumbnail_texture.source] = frames.get(caster.picture.picture, 0)
        images = [proxy for placement, caster in mirrored for proxy in caster.mirrored.standing_for(placement)]
        shapes = [proxy for placement, caster in shadowing for proxy in caster.shadowing.standing_for(placement)]
        return {
            **self._mirror.draw(look, view, self._ground, images, frames),
            **self._shadows.draw(look, view, self._ground.level, shapes, frames, middle, key),
        }
