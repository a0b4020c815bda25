"""Finds a world's area lights, draws its haze, reflection and shadows, and hands them to its draw calls."""

from collections.abc import Mapping, Sequence

import numpy as np

from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.look import LookValues, from_look
from codescan_render.geometry.placement import Ground, Placement
from codescan_render.geometry.surfaces import Surface, TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.lights import PageLighting
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.forward.renderer import World
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.casters import Caster, emitters_among
from codescan_render.gl.light.floor import FloorMaps
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader

AHEAD = 6.0
"""How far ahead of the camera the shadow map's middle lies, in world units."""
MOST_EMITTERS = 32
"""The most emitters that light one frame, which are the nearest. Their numbers fit in OpenGL 4.1's 1,024."""
SCREEN_GAIN = 5.0
"""An artistic gain: a screen throws this many times the light it shows, since its picture is exposed to be read."""
MIRRORED_GAIN = 2.8
"""The artistic gain on a screen's own light in the floor's reflection, for the same reason."""
LIGHT_GAINS, SUBJECT_LIGHT_GAINS = (1.0, 7.0), (2.8, 55.0)
"""The artistic gains on the screens' diffuse light and on their rim light: for most things, and for the subject."""
SUBJECT_DETAIL = 2.5
"""The subject's proxy is this many times finer than others, so that it keeps its feet."""
LOWEST_MIRRORED = 0.15
"""What rises less than this above the floor, in world units, is not mirrored. A cable would only shimmer there."""


class GlobalIllumination:
    """The look's `lights` must have the strengths `screens`, `reflection`, `shadow` and `haze`."""

    def __init__(self, setup: Setup, scales: Mapping[Surface, float], ground: Ground) -> None:
        """`scales` has every surface, with the most that it is enlarged on its way into the world."""
        self._setup, self._scales, self._ground = setup, scales, ground
        self._casters: dict[Surface, Caster] = {}
        self.emitters: Emitters | None = None
        """The area lights of the latest sample."""
        lighting = PageLighting(setup)
        self._floor = FloorMaps(setup, lighting, ground)
        self.defines: Defines = {
            **self._floor.defines,
            "MOST_EMITTERS": MOST_EMITTERS,
            "FLOOR_LEVEL": f"({ground.level!r})",
            "SCREENS": from_look("lights.screens", derive=lambda strength: SCREEN_GAIN * strength),
            **{name.upper(): from_look(f"lights.{name}") for name in ("reflection", "shadow", "haze")},
        }
        self._scatter = ScreenShader(setup, "light/haze.frag", {**lighting.defines, **self.defines})
        self._haze = setup.target("haze", self._floor.texels.divided(4))

    def light(self, look: LookValues, world: World, view: View, seen: Visibility, calls: list[DrawCall]) -> Uniforms:
        casting = [
            (placement, self._caster(placement), box[1, 1] - self._ground.level)
            for placement, box in zip(world.placements, seen.world, strict=True)
            if placement.casts > 0 and not placement.ground
        ]
        glowing = [(placement, caster) for placement, caster, _ in casting if placement.emits]
        self.emitters = emitters = emitters_among(glowing, view, world.frames, MOST_EMITTERS)
        packed, falling, haze = emitters.packed(), emitters.falling_on(seen.world), {"uHaze": self._haze.texture}
        self._scatter.run(self._haze, look, {**emitter_uniforms(packed), "uEye": view.eye, "uRays": view.rays})
        grounded = any(call.placement.ground for call in calls)
        maps = self._floor_maps(look, view, casting, world.frames) if grounded else {}
        for call in calls:
            placement = call.placement
            call.uniforms.update(emitter_uniforms(packed[falling[call.row]]))
            if placement.ground:
                call.variant["GROUND"] = True
                call.uniforms.update({**maps, **haze})
            # A screen takes no light, so that its picture keeps its colours.
            elif not placement.emits and not placement.surface.material.unlit:
                call.variant["EMITTERS"] = True
                call.uniforms["uLightGains"] = SUBJECT_LIGHT_GAINS if placement.subject else LIGHT_GAINS
        self._setup.stopwatch.lap("cast light")
        return haze

    def _caster(self, placement: Placement) -> Caster:
        surface = placement.surface
        if surface not in self._casters:
            scale = self._scales[surface] * (SUBJECT_DETAIL if placement.subject else 1)
            self._casters[surface] = self._setup.device.shared(Caster, surface, scale, placement.emits)
        return self._casters[surface]

    def _floor_maps(
        self,
        look: LookValues,
        view: View,
        casting: Sequence[tuple[Placement, Caster, float]],
        frames: Mapping[TextureSource, int],
    ) -> Uniforms:
        """Draws the reflection and the shadows. `casting` has each placement's caster, and the height of its top."""
        mirrored = [
            (placement._replace(glow=placement.glow * MIRRORED_GAIN), caster)
            for placement, caster, height in casting
            if height > LOWEST_MIRRORED
        ]
        shadowing = [(placement, caster) for placement, caster, _ in casting if not placement.emits]
        middle = (view.eye + AHEAD * view.rays[:, 2])[::2]
        return self._floor.draw(look, view, mirrored, shadowing, frames, middle, look["lights.key.position"])


def emitter_uniforms(packed: Array) -> Uniforms:
    """Returns the uniforms of shaders/light/emitters.glsl, for some rows of `Emitters.packed`."""
    return {"uEmitters[0]": packed if len(packed) else np.zeros((5, 4)), "uEmitterCount": len(packed)}
