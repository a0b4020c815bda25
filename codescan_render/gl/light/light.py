"""Draws all that a frame's placements cast, and hands it to their draws."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.look import LookValues, from_look
from codescan_render.geometry.placement import Ground, Placement
from codescan_render.geometry.surfaces import Surface, TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.painter import Draw, Painter
from codescan_render.gl.forward.renderer import backdrop_size
from codescan_render.gl.forward.view import View
from codescan_render.gl.light.mirror import Mirror
from codescan_render.gl.light.shadows import HEIGHTS, Shadows
from codescan_render.gl.light.sources import Source, emitters_among
from codescan_render.gl.post.blocks import halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader

FLOOR_AREA = 480 * 270
"""The most pixels in which the floor and its reflection are shaded. The spill has half as many a side, and the haze a
quarter."""
MOST_EMITTERS = 32
"""The most emitters that light one frame, which are the nearest. Their numbers fit in OpenGL 4.1's 1,024."""
SCREEN_GAIN = 5.0
"""A screen throws this many times the light that it shows, since its picture is exposed to be read."""
MIRRORED_GAIN = 2.8
"""The factor on a screen's own light in the floor's reflection, for the same reason."""
CATCH, SUBJECT_CATCH = (1.0, 7.0), (2.8, 55.0)
"""The factors on the screens' diffuse light and on their rim: for most things, and for the subject of a shot."""
SUBJECT_DETAIL = 2.5
"""The subject's proxy is this many times finer than others, so that it keeps its feet."""
LOWEST_MIRRORED = 0.15
"""What rises less than this above the floor, in world units, is not mirrored. A cable would only shimmer there."""


class _Maps(NamedTuple):
    emitters: Emitters
    packed: Array
    shared: Uniforms
    on_floor: Uniforms


class Cast:
    """The look's `lights` must have the strengths `screens`, `reflection`, `shadow` and `haze`."""

    def __init__(self, setup: Setup, scales: Mapping[Surface, float], ground: Ground) -> None:
        self._setup, self._scales, self._ground = setup, scales, ground
        self._sources: dict[Surface, Source] = {}
        self._maps: _Maps
        self.backdrop: Size = backdrop_size(setup.size, FLOOR_AREA)
        # The floor's own fog covers its reflection too.
        painter = Painter(setup, {}, {"FOG_DENSITY": 0.0, "DITHERED": True, "SHADOW_HEIGHTS": HEIGHTS})
        self._mirror, self._shadows = Mirror(setup, painter, self.backdrop), Shadows(setup, painter)
        self.defines: Defines = {
            **self._mirror.defines,
            **self._shadows.defines,
            "MOST_EMITTERS": MOST_EMITTERS,
            "FLOOR_LEVEL": f"({ground.level!r})",
            "SCREENS": from_look("lights.screens", derive=lambda strength: SCREEN_GAIN * strength),
            **{name.upper(): from_look(f"lights.{name}") for name in ("reflection", "shadow", "haze")},
        }
        sizes = {"spill": halved(self.backdrop), "haze": halved(halved(self.backdrop))}
        defines = {**Lighting(setup).defines, **self.defines}
        self._glows = {
            f"u{name.title()}": (ScreenShader(setup, f"common/{name}.frag", defines), setup.target(name, size))
            for name, size in sizes.items()
        }

    def light(
        self,
        look: LookValues,
        view: View,
        placements: Sequence[Placement],
        boxes: Array,
        frames: Mapping[TextureSource, int],
        draws: Sequence[Draw],
        afresh: bool,
    ) -> Uniforms:
        """Gives each draw the light that falls on it, and returns what the sky and the later passes need.

        `boxes` has the (2, 3) box around each placement. Unless `afresh`, the last call's maps serve again.
        """
        grounded = any(draw.placement.ground for draw in draws)
        if afresh or (grounded and not self._maps.on_floor):
            self._maps = self._draw_maps(look, view, placements, boxes, frames, grounded)
        emitters, packed, shared, on_floor = self._maps
        falling = emitters.falling_on(boxes)
        for draw in draws:
            if draw.placement.ground:
                draw.variant["GROUND"] = True
                draw.uniforms.update({**shared, **on_floor})
            # A screen takes none, so that its picture keeps its colours.
            elif not draw.placement.emits and not draw.placement.surface.material.unlit:
                draw.variant["EMITTERS"] = True
                catch = SUBJECT_CATCH if draw.placement.subject else CATCH
                draw.uniforms.update(_listed(packed[falling[draw.row]]), uCatch=catch)
        self._setup.stopwatch.lap("cast light")
        return shared

    def _draw_maps(
        self,
        look: LookValues,
        view: View,
        placements: Sequence[Placement],
        boxes: Array,
        frames: Mapping[TextureSource, int],
        grounded: bool,
    ) -> _Maps:
        casting = [
            (placement, self._source(placement), box[1, 1] - self._ground.level)
            for placement, box in zip(placements, boxes, strict=True)
            if placement.casts > 0 and not placement.ground
        ]
        emitters = emitters_among([each[:2] for each in casting if each[0].emits], view, frames, MOST_EMITTERS)
        packed = emitters.packed()
        shared = {**_listed(packed), "uEye": view.eye, "uRays": view.rays}
        for name, (shader, target) in self._glows.items():
            shader.run(target, look, shared)
            shared[name] = target.texture
        return _Maps(emitters, packed, shared, self._floor_maps(look, view, casting, frames) if grounded else {})

    def _source(self, placement: Placement) -> Source:
        surface = placement.surface
        if surface not in self._sources:
            scale = self._scales[surface] * (SUBJECT_DETAIL if placement.subject else 1)
            self._sources[surface] = self._setup.device.shared(Source, surface, scale, placement.emits)
        return self._sources[surface]

    def _floor_maps(
        self,
        look: LookValues,
        view: View,
        casting: Sequence[tuple[Placement, Source, float]],
        frames: Mapping[TextureSource, int],
    ) -> Uniforms:
        mirrored, shadowing, frames = [], [], dict(frames)
        for placement, source, height in casting:
            if source.picture and source.small:
                frames[source.small.source] = frames.get(source.picture.picture, 0)
            if height > LOWEST_MIRRORED:
                mirrored += source.mirrored.standing_for(placement._replace(glow=placement.glow * MIRRORED_GAIN))
            if not placement.emits:
                shadowing += source.shadowing.standing_for(placement)
        return {
            **self._mirror.draw(look, view, self._ground, mirrored, frames),
            **self._shadows.draw(look, view, self._ground.level, shadowing, frames),
        }


def _listed(packed: Array) -> dict[str, object]:
    return {"uEmitters[0]": packed if len(packed) else np.zeros((5, 4)), "uEmitterCount": len(packed)}
