"""Traces a world's light, and hands it to its draw calls."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from codescan_render.assets.panoramas import TABLE_SIDE
from codescan_render.core.limits import MAX_MAPS
from codescan_render.core.schema import Vec3
from codescan_render.geometry.culling import Visibility, cull
from codescan_render.geometry.emitters import Emitters
from codescan_render.geometry.lamps import Lamps
from codescan_render.geometry.look import FromLook
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.transforms import Array
from codescan_render.gl.forward.lights import Lighting
from codescan_render.gl.forward.mesh_renderer import DrawCall, MeshRenderer
from codescan_render.gl.forward.renderer import World
from codescan_render.gl.forward.view import View
from codescan_render.gl.light import ray_scene
from codescan_render.gl.light.area_lights import MOST_EMITTERS, emitter_uniforms, emitters_among
from codescan_render.gl.light.buffer import LAYERS, LightBuffers
from codescan_render.gl.light.casters import Casters
from codescan_render.gl.light.grid import Grid
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup

MOST_LAMPS = 20
"""Rays are traced to this many lamps, which are the brightest. Any others share their shadows."""
UNPOLISHED = 1.0, 0.0, 0.05


class Style(NamedTuple):
    """What a film chooses about its light."""

    texel: float
    """The pixels to a side of the light buffer's texel, at 1920×1080."""
    creases: bool
    """Whether the two sides of a crease are lit apart. With coarse texels, fine details would then sparkle."""
    noise: float
    """More rays are traced where the error in the square root of the light would be over this."""
    lamp_angle: float
    """Every lamp is taken to have this angular radius, in radians."""
    polish: Vec3
    """The factor on the ground's roughness for its reflections, and the least that it shows of diffuse and of mirrored
    light, which decide how many rays it is worth."""
    reach: Callable[[Array], Array] = lambda areas: np.full_like(areas, math.inf)
    """Returns the distances at which the light of emitters of some areas has faded to nothing."""
    deep: bool = True
    """Whether light bounces any number of times, and glowing materials are area lights. An open set needs neither."""


class Gains(NamedTuple):
    """The factors on a screen's light."""

    thrown: float
    mirrored: float


class Traced(NamedTuple):
    emitters: Emitters
    ground: Uniforms
    """The light buffer of the ground, if any is in view."""


class GlobalIllumination:
    def __init__(self, setup: Setup, lighting: Lighting, style: Style) -> None:
        self._setup, self._lighting, self._style = setup, lighting, style
        self._grid = Grid.over(setup.size, style.texel * 100 / setup.constants["lights.detail"])
        self._meshes = setup.choose(MeshRenderer)(setup, lighting, {})
        # Shaders that trace take long to compile, so no value of the look is compiled into them.
        defines = {name: value for name, value in lighting.defines.items() if not isinstance(value, FromLook)}
        defines |= {"MOST_EMITTERS": MOST_EMITTERS, "MOST_LAMPS": MOST_LAMPS, "TABLE_SIDE": TABLE_SIDE}
        defines |= {"DEEP": style.deep, **ray_scene.DEFINES}
        self._buffers = LightBuffers(setup, self._meshes, self._grid.size, defines)
        self._scene = setup.device.shared(ray_scene.RayScene)

    def trace(
        self,
        sample: Sample[object],
        world: World,
        view: View,
        seen: Visibility,
        calls: Sequence[DrawCall],
        casters: Casters,
        gains: Gains,
        unseen: Sequence[Placement] = (),
    ) -> Traced:
        """Gives each call its light. The `unseen` placements are ground that takes part, but has no draw call."""
        look, style, placements = sample.look, self._style, [*world.placements, *unseen]
        rows = [row for row, each in enumerate(placements) if each.casts * casters.of(each).stops > 0]
        rows.sort(key=lambda row: placements[row].moves)
        casting = [(placements[row], casters.of(placements[row])) for row in rows]
        glowing = [(n, *each) for n, each in enumerate(casting) if each[0].emits or style.deep]
        emitters = emitters_among(glowing, view, world.frames, style.reach, gains.thrown)
        scene = self._scene.update(casting, world.frames, set(emitters.owners.tolist()), gains.mirrored)
        matrix, grid = self._grid.seen(view, sample.jitter)
        grid = {**grid, "uCreases": style.creases}
        uniforms = {
            **scene,
            **grid,
            **self._lights(sample, seen, emitters),
            "uEye": view.eye,
            "uProxyError": casters.side,
        }
        materials = [placement.surface.material for placement, _ in casting]
        variant = {"CUTOUTS": any(each.alpha != "OPAQUE" and each.colour_map for each in materials)}

        hidden = cull(unseen, view.matrix)
        others = self._meshes.prepare(look, unseen, hidden, view, world.frames)
        calls = [*calls, *(call._replace(row=call.row + len(world.placements)) for call in others)]
        bounds, owners = np.concatenate([seen.bounds, hidden.bounds]), {row: n for n, row in enumerate(rows)}
        buffers = {}
        for layer in LAYERS:
            members = [call for call in calls if _layer(call.placement) == layer]
            if not (lit := [call for call in members if _takes_light(call.placement)]):
                continue
            own = {"uViewProjection": matrix, "uPolish": style.polish if layer == "ground" else UNPOLISHED}
            guides = [_for_guide(call, {**own, "uOwner": owners.get(call.row, -1)}) for call in members]
            # Small things would seem to float over a ground of coarse texels, if its shade were as soft as theirs.
            uniforms["uLeastDiffuse"] = 2 if layer == "ground" and not style.creases else 3.3
            region = self._grid.around(bounds[[call.row for call in lit]])
            buffers[layer] = {**grid, **self._buffers.fill(layer, guides, region, look, uniforms, variant)}
            for call in lit:
                call.variant["TRACED"] = True
                call.uniforms.update(buffers[layer])
        return Traced(emitters, buffers.get("ground", {}))

    def _lights(self, sample: Sample[object], seen: Visibility, emitters: Emitters) -> Uniforms:
        """Returns the uniforms of the sources of light, and of how they are sampled."""
        look, style = sample.look, self._style
        return {
            **self._lighting.uniforms,
            **emitter_uniforms(emitters),
            **_lamp_uniforms(self._lighting.lamps(look), seen.world[seen.visible]),
            "uSkyGain": look["lights.environment"],
            "uLampAngle": style.lamp_angle,
            "uNoise": style.noise * math.sqrt(sample.total**0.5 / max(look.get("tone.exposure", 1), 1e-6)),
            "uSample": sample.number,
            "uFiner": sample.total >= 4,
        }


def _for_guide(call: DrawCall, uniforms: Uniforms) -> DrawCall:
    return call._replace(
        uniforms={**call.uniforms, **uniforms}, variant={**call.variant, "SCREEN": call.placement.emits}
    )


def _takes_light(placement: Placement) -> bool:
    material = placement.surface.material
    # Glass with the most maps that are allowed has no sampler left for the light buffer.
    return not (placement.emits or material.unlit or (material.refracts and len(material.maps) == MAX_MAPS))


def _layer(placement: Placement) -> str | None:
    """Returns the layer whose guide has the placement. The ground is lit behind things, and solids behind glass."""
    if placement.blends or placement.surface.material.refracts:
        return "glass" if _takes_light(placement) else None
    return "ground" if placement.ground else "solids"


def _lamp_uniforms(lamps: Lamps, boxes: Array) -> Uniforms:
    """Returns the uniforms of the lamps that are brightest on some (n, 2, 3) boxes."""
    radii = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1, keepdims=True) / 2
    light = lamps.irradiance(boxes.mean(axis=1), radii).sum(axis=0)
    rows = np.sort(np.argsort(-light, stable=True)[: min(MOST_LAMPS, np.count_nonzero(light))])
    return {"uLamps[0]": lamps.packed()[rows] if len(rows) else np.zeros((3, 4)), "uLampCount": len(rows)}
