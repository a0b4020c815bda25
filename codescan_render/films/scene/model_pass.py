"""The scene pass, which poses the model on its stage and has it drawn."""

import math
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from codescan_render.assets.panoramas import resized, studio
from codescan_render.assets.radiance import load_radiance
from codescan_render.core.inputs import Asset
from codescan_render.films.scene.illumination import BACKDROP, SceneIllumination
from codescan_render.films.scene.scene import Scene, SetDesign, Studio, Sweep
from codescan_render.films.scene.staging import Pose, staged
from codescan_render.films.scene.surfaces import SceneSurfaces
from codescan_render.geometry.look import from_look, linear
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import CLAMP, REPEAT
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.forward.panorama_lighting import Panorama, PanoramaLighting, with_alpha
from codescan_render.gl.forward.renderer import ForwardRenderer, Shading, World
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import RGB9E5, Texture

CURVES = {"neutral": "neutralCurve", "aces": "acesCurve", "none": "noCurve"}
"""Each `tone.map`, with its function in shaders/common/tone_curves.glsl."""
KEPT_SURFACES = 3
"""The surfaces of this many cuts that move different nodes stay ready to draw."""
PANORAMA_WIDTHS = 8
"""A panorama that is seen has at most this many times the picture's width, so that its detail does not sparkle."""


def _radiance(environment: Asset | Studio | str) -> Array:
    if isinstance(environment, Asset):
        return load_radiance(environment)
    if isinstance(environment, Studio):
        return studio(linear(environment.sweep))
    return np.full((1, 2, 3), linear(environment))


def _backdrop(device: Device, environment: Asset | Studio | str, width: int) -> Texture:
    radiance = _radiance(environment)
    radiance = resized(radiance, width) if radiance.shape[1] > width else radiance
    return Texture.of(device, with_alpha(radiance), RGB9E5, wrap=(REPEAT, CLAMP))


class ModelPass:
    def __init__(self, setup: Setup, design: SetDesign, name: str) -> None:
        """`name` is that of the image that it draws."""
        device, scale = setup.device, design.stage.scale
        self._design, self._model = design, staged(design.model)

        @lru_cache(KEPT_SURFACES)
        def surfaces(moved: frozenset[int]) -> SceneSurfaces:
            return device.shared(SceneSurfaces, design, moved, setup.frame_cache)

        self._surfaces = surfaces
        defines = {
            "TONE_CURVE": CURVES[setup.constants["tone.map"]],
            "EXPOSURE": from_look("tone.exposure"),
            "ENVIRONMENT": from_look("lights.environment"),
            "FOG_COLOUR": from_look("fog.colour", derive=linear),
            "FOG_DENSITY": from_look("fog.density", derive=lambda density: density / scale),
            "FOG_START": from_look("fog.start", derive=lambda start: start * scale),
            "SET_BACK": True,
            "SHARP": True,
        }
        self._panorama = device.shared(Panorama, _radiance, design.environment)
        self._lighting = PanoramaLighting(device, self._panorama, defines)
        self._light = SceneIllumination(setup, self._lighting, self._panorama if design.ground else None)
        self._picture: dict[str, Texture] = {}
        if design.shows_panorama:
            self._picture["uPicture"] = device.shared(_backdrop, design.environment, PANORAMA_WIDTHS * setup.size.width)
        modes = {"PICTURE": design.shows_panorama}
        sky = ScreenShader(
            setup,
            "scene/backdrop.frag",
            {**self._lighting.defines, **BACKDROP, **modes},
        )
        # The shortcut takes the background to be smooth, which a photograph is not.
        renderer = ForwardRenderer if design.shows_panorama else setup.choose(ForwardRenderer)
        self._renderer = renderer(setup, self._light, Shading(self._lighting, sky, name))
        self._defocused = setup.constants["defocus.max_blur"] != 0

    def draw(self, sample: Sample[Scene], sweep: Sweep) -> Image:
        """Draws one sample, and returns the exposure so far, in linear display values."""
        scene, stage, look = sample.scene, self._design.stage, sample.look
        pose = self._model.pose(scene.clock, dict(scene.nodes))
        pose = pose._replace(world=stage.matrix @ pose.world)
        angle = scene.shot.turn + math.radians(look["lights.turn"])
        lamps = self._model.lamps(pose, stage.scale, scene.lux)
        lamps = lamps._replace(colours=lamps.colours * look["lights.lamps"])
        self._lighting.place(lamps, look["lights.environment"], angle, {"uSetBack": scene.shot.set_back})
        surfaces = self._surfaces(frozenset(node for node, _ in scene.nodes))
        self._light.aim(surfaces, {**self._lighting.uniforms, **self._picture})
        frames = {source: frame for source, (frame, _) in zip(surfaces.sources, scene.screens, strict=True)}
        placements = list(_placements(scene, pose, surfaces))
        return self._renderer.draw(sample, World(scene.shot.camera, sweep, placements, frames, None, self._defocused))


def _placements(scene: Scene, pose: Pose, surfaces: SceneSurfaces) -> Iterator[Placement]:
    colours, opacities = {name: linear(colour) for name, colour in scene.colours}, pose.opacities.tolist()
    for part, surface, matrix, screen in surfaces.drawn:
        if opacity := opacities[part.node]:
            yield Placement(
                surface,
                pose.world[part.node] @ matrix,
                part.joints(pose.world) if part.skin else None,
                opacity=None if opacity == 1 else opacity,
                morphed=part.morphed(scene.clock) if part.morph else None,
                emits=screen is not None,
                colour=colours.get(surface.material.name) if screen is None else (scene.screens[screen][1],) * 3,
                moves=bool(part.skin or part.morph or surfaces.moving[part.node]),
            )
