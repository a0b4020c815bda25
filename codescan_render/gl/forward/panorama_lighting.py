"""Light from a panorama and from a model's own lamps: see shaders/surface/panorama.glsl and punctual.glsl."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from codescan_render.assets.panoramas import LEVELS, prefiltered, sampling_table, without_suns
from codescan_render.core.units import Size
from codescan_render.geometry.lamps import Lamps
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.surfaces import CLAMP, REPEAT, TRILINEAR
from codescan_render.geometry.transforms import Array, compose, turn
from codescan_render.gl.device import Device
from codescan_render.gl.forward.environment import Environment
from codescan_render.gl.forward.lights import MOST_LAMPS, Light
from codescan_render.gl.program import Uniforms
from codescan_render.gl.shader import Defines
from codescan_render.gl.textures import Texture

T = TypeVar("T")


def with_alpha(panorama: Array) -> Array:
    return np.pad(panorama, ((0, 0), (0, 0), (0, 1)))


class Panorama:
    def __init__(self, device: Device, load: Callable[[T], Array], source: T) -> None:
        sky, self.suns = without_suns(load(source))
        sharpest, *blurred = levels = prefiltered(sky)
        self.directions = Texture.of(device, sampling_table(levels[2].sum(axis=2)))
        self.above, self.below = levels[-1][0].mean(axis=0), levels[-1][-1].mean(axis=0)
        """The irradiance, over π, from the upper half of the sky and from the lower, apart from any sun."""
        size = sharpest.shape[1], sharpest.shape[0]
        self.texture = Texture(device, Size(*size), minify=TRILINEAR, wrap=(REPEAT, CLAMP), levels=LEVELS)
        self.texture.write(with_alpha(sharpest), map(with_alpha, blurred))


class PanoramaLighting:
    """It implements `Lighting`."""

    def __init__(self, device: Device, panorama: Panorama, defines: Defines) -> None:
        """`defines` must have ENVIRONMENT, and those of shaders/surface/fog.glsl."""
        self.panorama, self._tables = panorama, device.shared(Environment)
        self.defines = {"PANORAMA_LEVELS": float(LEVELS), **defines}
        self._lamps = panorama.suns
        self.uniforms: Uniforms = {}

    def place(self, lamps: Lamps, gain: float, angle: float, uniforms: Uniforms) -> None:
        """Sets, for the next draws, the lamps, the panorama's `gain` and its `angle` about +Y, and other uniforms."""
        panorama, turned = self.panorama, turn(angle)
        places = panorama.suns.places @ compose((0, 0, 0), turned).T
        self._lamps = lamps.joined(panorama.suns._replace(places=places, colours=panorama.suns.colours * gain))
        own = {"uPanorama": panorama.texture, "uPanoramaTurn": angle / (2 * np.pi) % 1}
        sampling = {"uSkyDirections": panorama.directions, "uSkyTurn": turned}
        self.uniforms = {**self._tables.uniforms, **own, **sampling, **uniforms}

    def lamps(self, look: LookValues) -> Lamps:
        return self._lamps

    def falling_on(self, boxes: Array) -> list[Light]:
        lamps = self._lamps
        if not len(lamps.places):
            return [Light({}, self.uniforms)] * len(boxes)
        packed, variant = lamps.packed().astype(np.float32), {"LAMP_COUNT": min(len(lamps.places), MOST_LAMPS)}
        if len(packed) <= MOST_LAMPS:
            return [Light(variant, {**self.uniforms, "uLamps[0]": packed})] * len(boxes)
        radii = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1, keepdims=True) / 2
        brightest = np.argsort(-lamps.irradiance(boxes.mean(axis=1), radii), stable=True)[:, :MOST_LAMPS]
        return [Light(variant, {**self.uniforms, "uLamps[0]": packed[rows]}) for rows in brightest]
