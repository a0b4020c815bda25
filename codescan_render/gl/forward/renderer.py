"""The scene pass: draws placements over a sky into a multisampled float target, and resolves that into an image."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from codescan_render.core.units import Size
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.culling import Visibility, cull
from codescan_render.geometry.lens import Lens
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import TextureSource
from codescan_render.gl.device import SAMPLES
from codescan_render.gl.forward.lights import Lighting, PageLighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.forward.refraction import Refraction
from codescan_render.gl.forward.view import View
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import Image
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, Defines, ScreenShader, running_mean
from codescan_render.gl.textures import DEPTH, Framebuffer, Region

MOST_PIXELS = 2_200_000
"""Samples take 80 bytes a pixel, so a picture of more pixels than this is drawn in bands of rows."""
BAND_ROWS = 32
"""A band's height is a multiple of this."""


class AnySky(Protocol):
    def uniforms(self) -> Uniforms:
        """Returns the uniforms of the sky's shader, apart from those that follow from the camera."""


class World(NamedTuple):
    """All that there is to draw at one instant."""

    camera: Camera
    sky: AnySky
    placements: Sequence[Placement]
    frames: Mapping[TextureSource, int]
    """The frame that each moving picture is on."""
    lens: Lens | None = None
    """The point of a thin lens that the camera looks through."""
    defocused: bool = False
    """Whether a defocus follows. What is transparent then has a depth, as if it were solid."""


class Illumination(Protocol):
    """Light that depends on the whole world, which `gl/light/` finds."""

    @property
    def defines(self) -> Defines: ...

    def light(
        self, sample: Sample[object], world: World, view: View, seen: Visibility, calls: list[DrawCall]
    ) -> Uniforms:
        """Gives each draw call the light that falls on it, and returns the sky's uniforms."""


class DrawList(NamedTuple):
    """One sample's world, ready to draw."""

    look: LookValues
    sky: Uniforms
    calls: Sequence[DrawCall]
    seen: Visibility
    defocused: bool

    @property
    def sky_variant(self) -> dict[str, Any]:
        """The sky's shader shows the light on a GROUND of its own if it is given that."""
        return {"GROUND": "uLight" in self.sky}


class Shading(NamedTuple):
    """How a film lights its surfaces, and what it shows behind them."""

    lighting: Lighting
    sky: ScreenShader
    name: str = "scene"
    """The name of the image that is drawn."""


class ForwardRenderer:
    def __init__(self, setup: Setup, illumination: Illumination | None = None, shading: Shading | None = None) -> None:
        """The default `shading` has the look's tables `lights` and `fog`, and shaders/surface/sky.frag."""
        self._setup, self._illumination, self._refraction = setup, illumination, Refraction(setup)
        lighting, self._sky, name = shading or Shading(
            PageLighting(setup), ScreenShader(setup, "surface/sky.frag", {"HAZY": bool(illumination)})
        )
        defines = {**(illumination.defines if illumination else {}), "JITTERED": setup.jittered}
        self._meshes = setup.choose(MeshRenderer)(setup, lighting, defines)
        width, height = setup.size
        rows = BAND_ROWS * math.ceil(height / math.ceil(width * height / MOST_PIXELS) / BAND_ROWS)
        self._bands = [Region(0, top, width, min(rows, height - top)) for top in range(0, height, rows)]
        self._target = self._new_target("scene", Size(width, min(rows, height)), SAMPLES)
        self._resolve = ScreenShader(setup, "post/resolve.frag", {"SAMPLES": self._target.texture.samples})
        self._image = setup.choose(Image)(setup, name)

    def draw(self, sample: Sample[object], world: World) -> Image:
        """Draws one sample, and returns the exposure so far: its samples' mean light, and their nearest depth."""
        camera, look = world.camera, sample.look
        view = View.of(camera, self._setup.size, sample.jitter, world.lens)
        seen = cull(world.placements, view.matrix)
        calls = self._meshes.prepare(look, world.placements, seen, view, world.frames)
        self._setup.stopwatch.lap("clips")
        haze = self._illumination.light(sample, world, view, seen, calls) if self._illumination else {}
        sky = {**world.sky.uniforms(), "uToWorld": view.rays, "uEye": view.eye, "uFar": camera.far, **haze}
        listed = DrawList(look, sky, calls, seen, world.defocused)

        def draw_into(target: Framebuffer, some: list[DrawCall]) -> None:
            self._draw_into(target, listed._replace(calls=some, defocused=False), target.whole)

        self._refraction.draw(calls, seen, draw_into)
        self._render(listed, running_mean(sample.number))
        return self._image

    def _render(self, listed: DrawList, blend: Blend) -> None:
        for band in self._bands:
            self._draw_into(self._target, listed, Region(0, -band.y, *self._setup.size))
            if self._target.texture.renderbuffer:
                # The driver's resolve averages the depths, where ours keeps the nearest.
                self._meshes.spread_depth(listed.calls)
            self._target.resolve()
            self._setup.stopwatch.lap("scene")
            uniforms = {"uSamples": self._target.texture, "uTop": band.y}
            self._image.shade(self._resolve, listed.look, uniforms, within=[band], blend=blend)
            self._setup.stopwatch.lap("resolve")

    def _draw_into(self, target: Framebuffer, listed: DrawList, viewport: Region) -> None:
        """Draws the sky and the meshes. The whole view fills the `viewport`, which may reach outside the target."""
        target.clear_depth()
        self._sky.run(target, listed.look, listed.sky, viewport=viewport, **listed.sky_variant)
        self._draw_meshes(listed)

    def _draw_meshes(self, listed: DrawList) -> None:
        self._meshes.draw(listed.calls)
        if listed.defocused:
            self._meshes.draw_depth([call for call in listed.calls if call.placement.blends], alpha=True)

    def _new_target(self, name: str, size: Size, samples: int) -> Framebuffer:
        setup = self._setup
        depth = setup.texture(name, size, DEPTH, samples=samples)
        return setup.framebuffer(setup.texture(name, size, samples=samples), depth=depth)
