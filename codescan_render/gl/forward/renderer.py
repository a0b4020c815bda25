"""Draws placements over a sky, into linear light."""

import math
from collections.abc import Mapping, Sequence
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.culling import cull
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.placement import Placement, Sky
from codescan_render.geometry.surfaces import Surface, TextureSource
from codescan_render.gl.device import SAMPLES
from codescan_render.gl.forward.content import Content
from codescan_render.gl.forward.focus import Focus
from codescan_render.gl.forward.layers import Depth, Layers
from codescan_render.gl.forward.painter import Draw, Painter
from codescan_render.gl.forward.view import View
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader

if TYPE_CHECKING:
    from codescan_render.gl.light.light import Cast

BACKDROP_AREA, BACKDROP_SHARE = 320 * 180, 1 / 9
"""The sky and a plain floor are smooth, so they are shaded in this many pixels, or this share of a small picture's."""
KEPT_TEXELS = 2.0
"""The backdrop is smooth, so a sample's serves those after it until things have moved by this many of its texels."""
MARGIN = 2
"""The pixels that are drawn around the placements' bounds."""


def backdrop_size(size: Size, area: int = BACKDROP_AREA) -> Size:
    shrunk = math.sqrt(min(area / math.prod(size), BACKDROP_SHARE))
    return Size(*(math.ceil(side * shrunk) for side in size))


class ForwardRenderer:
    """The body of a film's scene pass. The film's look must have the tables `lights` and `fog`."""

    def __init__(self, setup: Setup, scales: Mapping[Surface, float], cast: "Cast | None" = None) -> None:
        """`scales` has every surface that may be drawn, with the most that it is enlarged on its way into the world."""
        self._setup, self._cast = setup, cast
        defines = {**(cast.defines if cast else {}), "SUPERSAMPLED": not setup.multisampled}
        self._painter = Painter(setup, scales, defines)
        self._layers = Layers(setup, self._painter)
        small = cast.backdrop if cast else backdrop_size(setup.size)
        self._backdrop_samples = setup.framebuffer(setup.texture("backdrop", small, samples=SAMPLES))
        self._backdrop = setup.target("backdrop", small)
        self._sky = ScreenShader(setup, "common/sky.frag", {"HAZY": bool(cast)})
        self._average = ScreenShader(setup, "common/average.frag")

    def draw(
        self,
        sample: Sample[object],
        camera: Camera,
        sky: Sky,
        placements: Sequence[Placement],
        frames: Mapping[TextureSource, int],
        focus: Focus | None = None,
    ) -> Uniforms:
        """Returns the inputs of `Resolve`. `frames` has the frame of each moving picture."""
        setup, look, defocused, focus = self._setup, sample.look, focus is not None, focus or Focus()
        centre = View.of(camera, setup.size, sample.jitter)
        views = View.through(focus.lenses, camera, setup.size, sample.jitter) if focus.lenses else [centre]
        fields = [self._content(sample, placements, view, frames, len(views), focus) for view in views]
        content = fields[0]
        setup.stopwatch.lap("clips")
        draws = [draw for field in fields for draw in (*field.ground, *field.draws)]
        served, boxes = self._served_by(sample), content.seen.world
        cast = self._cast.light(look, centre, placements, boxes, frames, draws, bool(served)) if self._cast else {}
        if served:
            # It stands for every point of the lens, so it is seen from the middle.
            middle = {"uViewProjection": centre.matrix, "uEye": centre.eye}
            ground = [draw._replace(uniforms=draw.uniforms | middle) for draw in content.ground]
            self._draw_backdrop(look, camera, sky, ground, cast)

        tiles = reduce(or_, (field.tiles(setup.size, MARGIN + focus.reach) for field in fields))
        depth = Depth.NONE if sample.number else Depth.WHOLE if defocused else Depth.THINGS if cast else Depth.NONE
        lens = {"uClip": (camera.near, camera.far), "uFocus": (focus.depth, 1 / focus.widest_within)}
        if setup.multisampled:
            drawn = self._layers.in_layers(content, tiles, look, focus.sharp, depth, lens)
        else:
            drawn = self._layers.in_fields(fields, tiles, depth)
        return {
            **cast,
            **drawn,
            **lens,
            "drawn tiles": tiles,
            "depth kept": depth,
            "uBackdrop": self._backdrop.texture,
            "uBackdrops": served,
        }

    def _served_by(self, sample: Sample[object]) -> int:
        """Returns how many samples this one's backdrop serves, which is none if an earlier one's serves it."""
        texel = self._setup.size.height / self._backdrop.size.height
        alike = 1 + int(min(KEPT_TEXELS * texel / max(sample.step, 1e-9), sample.total))
        return 0 if sample.number % alike else min(alike, sample.total - sample.number)

    def _content(
        self,
        sample: Sample[object],
        placements: Sequence[Placement],
        view: View,
        frames: Mapping[TextureSource, int],
        fields: int,
        focus: Focus,
    ) -> Content:
        seen = cull(placements, view.matrix)
        pixels = seen.depths[:, 0] * 2 * np.linalg.norm(view.rays[:, 1]) / self._setup.size.height
        pixels *= np.maximum(focus.least_blur(seen.depths) / 2, 1)
        ground: list[Draw] = []
        others: list[Draw] = []
        for draw in self._painter.prepare(sample.look, placements, seen, view, frames, pixels):
            coarse = draw.placement.ground and not draw.placement.blends and _plain(draw.placement)
            draw.uniforms.update(uFields=fields, uMipmapBias=(sample.number + 0.5) / sample.total - 0.5)
            (ground if coarse else others).append(draw)
        return Content(seen, view, ground, others)

    def _draw_backdrop(
        self, look: LookValues, camera: Camera, sky: Sky, ground: Sequence[Draw], cast: Uniforms
    ) -> None:
        x, y = camera.half_view
        gradient = {"uTop": sky.top, "uBottom": sky.bottom, "uAngles": sky.latitudes}
        self._sky.run(self._backdrop_samples, look, {"uToWorld": camera.rotation() * (x, -y, -1), **gradient, **cast})
        self._painter.paint(ground, self._backdrop.whole)
        self._backdrop_samples.resolve()
        self._average.run(self._backdrop, look, {"uSamples": self._backdrop_samples.texture})


def _plain(placement: Placement) -> bool:
    """Whether the surface is flat, and the same all over."""
    material, geometry = placement.surface.material, placement.geometry
    extent = np.ptp(geometry.box, axis=0)
    return not material.maps and geometry.colours is None and bool(extent.min() <= 1e-3 * extent.max())
