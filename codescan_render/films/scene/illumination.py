"""A scene's light: the engine's global illumination, with a ground that shows only its shadows and its reflections."""

from dataclasses import replace

import numpy as np

from codescan_render.films.scene.surfaces import SceneSurfaces
from codescan_render.geometry.culling import Visibility
from codescan_render.geometry.look import from_look
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import box_around
from codescan_render.gl.forward.mesh_renderer import DrawCall
from codescan_render.gl.forward.panorama_lighting import Panorama, PanoramaLighting
from codescan_render.gl.forward.renderer import World
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.illumination import Gains, GlobalIllumination, Style
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines

STYLE = Style(texel=4.5, creases=True, noise=0.007, lamp_angle=0.02, polish=(1.0, 2.0, 0.5))
GROUND_REACH = 24.0
"""The ground runs this far from the middle of the stage."""
FINISH = Material(metalness=0.0, roughness=0.2)
SUNK = -0.02
"""The ground hides what is below this height on the stage."""

BACKDROP: Defines = {
    "GROUND_REACH": GROUND_REACH,
    "SHADOW": from_look("ground.shadow"),
    "REFLECTION": from_look("ground.reflection"),
}
"""What shaders/scene/backdrop.frag needs for the ground."""

_CORNERS = GROUND_REACH * np.array([(-1.0, 0, -1), (-1, 0, 1), (1, 0, 1), (1, 0, -1)])
_SQUARE = Geometry(_CORNERS, np.array([(0, 1, 2), (0, 2, 3)]), box_around(_CORNERS))


def _ground(panorama: Panorama) -> Surface:
    """Returns a ground that sends up as much light as the part of the panorama that it hides."""
    suns = panorama.suns.places[:, 1].clip(0) @ panorama.suns.colours / np.pi
    r, g, b = (panorama.below / (panorama.above + suns + 1e-9)).clip(0, 1).tolist()
    return Surface(_SQUARE, replace(FINISH, colour=(r, g, b)))


class SceneIllumination:
    """It implements `Illumination`."""

    def __init__(self, setup: Setup, lighting: PanoramaLighting, grounded: Panorama | None) -> None:
        """There is a ground if it is given the panorama in which that lies."""
        self._lighting = lighting
        self._illumination = GlobalIllumination(setup, lighting, STYLE)
        self._ground = Placement(_ground(grounded), np.eye(4), ground=True) if grounded else None
        self._surfaces: SceneSurfaces
        self._sky: Uniforms = {}
        self.defines: Defines = {}

    def aim(self, surfaces: SceneSurfaces, sky: Uniforms) -> None:
        """Sets, for the next sample, the model's surfaces and the sky's uniforms."""
        self._surfaces, self._sky = surfaces, sky

    def light(
        self, sample: Sample[object], world: World, view: View, seen: Visibility, calls: list[DrawCall]
    ) -> Uniforms:
        grounds = [self._ground] if self._ground and view.eye[1] > 0 else []
        for call in calls:
            if grounds and seen.world[call.row, 0, 1] < SUNK:
                call.variant["SUNK"] = f"({SUNK})"
        # A screen is seen at the same brightness whatever the exposure, and so is its light.
        unexposed = 1 / max(sample.look["tone.exposure"], 1e-6)
        gains = Gains(sample.look["lights.screens"] * unexposed, unexposed)
        traced = self._illumination.trace(sample, world, view, seen, calls, self._surfaces.casters, gains, grounds)
        lamps = self._lighting.lamps(sample.look)
        far = lamps.places[:, 3] == 0
        sky = self._lighting.panorama.above * sample.look["lights.environment"]
        unshaded = {"uOpenSky": sky, "uOpenLamps": lamps.places[far, 1].clip(0) @ lamps.colours[far] / np.pi}
        return {**self._sky, **traced.ground, **unshaded}
