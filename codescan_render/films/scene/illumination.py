"""The light that a scene's screens throw, and the shadow and the reflection on its ground."""

import numpy as np

from codescan_render.films.scene.surfaces import SceneSurfaces
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.look import LookValues, from_look
from codescan_render.geometry.placement import Ground
from codescan_render.geometry.surfaces import Surface
from codescan_render.geometry.transforms import Vector
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.forward.renderer import World
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.casters import Caster, emitters_among
from codescan_render.gl.light.floor import FloorMaps
from codescan_render.gl.light.illumination import SUBJECT_DETAIL, emitter_uniforms
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines

MOST_EMITTERS = 16
"""The most screens that light one frame, which are the nearest. With the lamps, they fit in OpenGL 4.1's uniforms."""
GROUND = Ground(level=0.0, roughness=0.42)
SUNK = -0.02
"""The ground hides what is below this height on the stage."""


class SceneIllumination:
    """It implements `Illumination`."""

    def __init__(self, setup: Setup, lighting: Lighting, ground: bool) -> None:
        self._setup, self._casters = setup, dict[tuple[Surface, float], Caster]()
        self._surfaces: SceneSurfaces
        self._floor = FloorMaps(setup, lighting, GROUND, rows=4) if ground else None
        self._key: Vector = (0, 1, 0)
        self._sky: Uniforms = {}
        self.defines: Defines = {
            **(self._floor.defines if self._floor else {}),
            "MOST_EMITTERS": MOST_EMITTERS,
            # A screen is seen at the same brightness whatever the exposure, and so is its light.
            "SCREENS": from_look("lights.screens", "tone.exposure", derive=lambda gain, by: gain / max(by, 1e-6)),
            "SHADOW": from_look("ground.shadow"),
            "REFLECTION": from_look("ground.reflection"),
        }

    def aim(self, surfaces: SceneSurfaces, key: Vector, sky: Uniforms) -> None:
        """Sets, for the next sample, the model's surfaces, the direction of the key light and the sky's uniforms."""
        self._surfaces, self._key, self._sky = surfaces, key, sky

    def light(self, look: LookValues, world: World, view: View, seen: Visibility, calls: list[DrawCall]) -> Uniforms:
        fronts = self._surfaces.fronts
        glowing = [(each, self._caster(fronts[each.surface], 1.0, True)) for each in world.placements if each.emits]
        emitters = emitters_among(glowing if look["lights.screens"] else [], view, world.frames, MOST_EMITTERS)
        packed, falling = emitters.packed(), emitters.falling_on(seen.world)
        sunk = seen.world[:, 0, 1] < SUNK
        for call in calls:
            if len(packed) and not call.placement.surface.material.unlit and falling[call.row].any():
                call.variant["SCREEN_LIGHTS"] = True
                call.uniforms.update(emitter_uniforms(packed[falling[call.row]]))
            if self._floor and sunk[call.row] and view.eye[1] > 0:
                call.variant["SUNK"] = f"({SUNK})"
        maps: Uniforms = {}
        if self._floor:
            scales = self._surfaces.scales
            casting = [
                (each, self._caster(each.surface, scales[each.surface], each.emits)) for each in world.placements
            ]
            maps = self._floor.draw(look, view, casting, casting, world.frames, np.zeros(2), self._key)
        self._setup.stopwatch.lap("cast light")
        return {**self._sky, **maps}

    def _caster(self, surface: Surface, scale: float, emits: bool) -> Caster:
        key = surface, scale * SUBJECT_DETAIL
        if key not in self._casters:
            self._casters[key] = self._setup.device.shared(Caster, *key, emits)
        return self._casters[key]
