"""The scene pass, which poses the model on its stage and has it drawn."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from codescan_render.assets.clips import ClipReader
from codescan_render.assets.frame_cache import FrameCache
from codescan_render.assets.panoramas import resized, studio
from codescan_render.assets.radiance import load_radiance
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Pixels
from codescan_render.films.scene.illumination import SceneIllumination
from codescan_render.films.scene.scene import Scene, SetDesign, Studio, Sweep
from codescan_render.films.scene.screens import Feed
from codescan_render.films.scene.staging import Pose, Staged, staged
from codescan_render.geometry.look import from_look, linear
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import CLAMP, REPEAT, TRILINEAR, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import Array, turn
from codescan_render.gl.device import Device
from codescan_render.gl.forward.footage import clip_source
from codescan_render.gl.forward.panorama_lighting import Panorama, PanoramaLighting, with_alpha
from codescan_render.gl.forward.renderer import ForwardRenderer, Shading, World
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import RGB9E5, Texture

CURVES = {"neutral": "neutralCurve", "aces": "acesCurve", "none": "noCurve"}
"""Each `tone.map`, with its function in shaders/common/tone_curves.glsl."""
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


def _screen(device: Device, model: Staged, feed: Feed, cache: FrameCache | None) -> Surface:
    """Returns a part with the UVs and the material that show its footage."""
    part = model.model.parts[feed.part]
    if feed.rows:
        page = ClipReader(feed.clip)

        def rows(first: int) -> Pixels:
            return page.frame(0)[first : first + feed.rows]

        source = TextureSource(repr(feed.clip), frames=rows)
    else:
        source = device.shared(clip_source, feed.clip, TRILINEAR, cache)
    uvs = feed.rectangle.uvs(part.vertices(model.model.world(), None))
    material = Material(colour_map=Map(source), unlit=True, double_sided=part.surface.material.double_sided)
    return Surface(replace(part.surface.geometry, uvs=(uvs,), colours=None), material)


def _on_stage(_: Device, surface: Surface, scale: float) -> Surface:
    """Returns the surface with its volume as deeply coloured as it is at the model's own size."""
    r, g, b = (coefficient / scale for coefficient in surface.material.absorption)
    return replace(surface, material=replace(surface.material, absorption=(r, g, b)))


class ModelPass:
    def __init__(self, setup: Setup, design: SetDesign, name: str) -> None:
        """`name` is that of the image that it draws."""
        device, scale = setup.device, design.stage.scale
        self._design, self._model = design, staged(design.model)
        self._surfaces = [
            device.shared(_on_stage, part.surface, scale) if any(part.surface.material.absorption) else part.surface
            for part in self._model.model.parts
        ]
        for feed in design.feeds:
            self._surfaces[feed.part] = device.shared(_screen, self._model, feed, setup.frame_cache)

        defines = {
            "TONE_CURVE": CURVES[setup.constants["tone.map"]],
            "EXPOSURE": from_look("tone.exposure"),
            "ENVIRONMENT": from_look("lights.environment"),
            "FOG_COLOUR": from_look("fog.colour", derive=linear),
            "FOG_DENSITY": from_look("fog.density", derive=lambda density: density / scale),
            "FOG_START": from_look("fog.start", derive=lambda start: start * scale),
            "SET_BACK": True,
        }
        self._panorama = device.shared(Panorama, _radiance, design.environment)
        self._lighting = PanoramaLighting(device, self._panorama, defines)
        self._light = SceneIllumination(setup, self._lighting, self._scales(), design.ground)
        self._picture: dict[str, Texture] = {}
        if design.shows_panorama:
            self._picture["uPicture"] = device.shared(_backdrop, design.environment, PANORAMA_WIDTHS * setup.size.width)
        modes = {"PICTURE": design.shows_panorama, "GROUND": design.ground}
        sky = ScreenShader(setup, "scene/backdrop.frag", {**self._lighting.defines, **self._light.defines, **modes})
        # The shortcut takes the background to be smooth, which a photograph is not.
        renderer = ForwardRenderer if design.shows_panorama else setup.choose(ForwardRenderer)
        self._renderer = renderer(setup, self._light, Shading(self._lighting, sky, name))
        self._defocused = setup.constants["defocus.max_blur"] != 0

    def _scales(self) -> dict[Surface, float]:
        """Returns the most that each surface is enlarged on its way to the stage."""
        model, scales = self._model.model, dict[Surface, float]()
        world = self._design.stage.matrix @ model.world()
        for part, surface in zip(model.parts, self._surfaces, strict=True):
            scale = float(np.linalg.norm(part.joints(world)[:, :3, :3], axis=1).max())
            scales[surface] = max(scales.get(surface, 0), scale or self._design.stage.scale)
        return scales

    def draw(self, sample: Sample[Scene], sweep: Sweep) -> Image:
        """Draws one sample, and returns the exposure so far, in linear display values."""
        scene, stage, look = sample.scene, self._design.stage, sample.look
        pose = self._model.pose(scene.clock, dict(scene.nodes))
        pose = pose._replace(world=stage.matrix @ pose.world)
        angle = scene.shot.turn + math.radians(look["lights.turn"])
        lamps = self._model.lamps(pose, stage.scale, scene.lux)
        lamps = lamps._replace(colours=lamps.colours * look["lights.lamps"])
        self._lighting.place(lamps, angle, {"uSetBack": scene.shot.set_back})
        self._light.aim(turn(angle) @ self._panorama.key, {**self._lighting.uniforms, **self._picture})
        pictures = (self._surfaces[feed.part].material.maps["base_colour"].picture for feed in self._design.feeds)
        frames = {source: frame for source, (frame, _) in zip(pictures, scene.screens, strict=True)}
        placements: Sequence[Placement] = list(self._placements(scene, pose))
        return self._renderer.draw(sample, World(scene.shot.camera, sweep, placements, frames, None, self._defocused))

    def _placements(self, scene: Scene, pose: Pose) -> Iterator[Placement]:
        colours, opacities = {name: linear(colour) for name, colour in scene.colours}, pose.opacities.tolist()
        glows = {
            feed.part: (glow, glow, glow) for feed, (_, glow) in zip(scene.design.feeds, scene.screens, strict=True)
        }
        for index, (part, surface) in enumerate(zip(self._model.model.parts, self._surfaces, strict=True)):
            if opacity := opacities[part.node]:
                yield Placement(
                    surface,
                    pose.world[part.node],
                    part.joints(pose.world) if part.skin else None,
                    opacity=None if opacity == 1 else opacity,
                    morphed=part.morphed(scene.clock) if part.morph else None,
                    emits=index in glows,
                    colour=glows.get(index) or colours.get(surface.material.name),
                )
