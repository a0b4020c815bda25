"""Light from a panorama and from a model's own lamps: see shaders/surface/panorama.glsl and punctual.glsl."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from codescan_render.assets.panoramas import LEVELS, key_direction, prefiltered
from codescan_render.core.units import Size
from codescan_render.geometry.lamps import Lamps
from codescan_render.geometry.surfaces import CLAMP, REPEAT, TRILINEAR
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.forward.environment import Environment
from codescan_render.gl.forward.lights import Light
from codescan_render.gl.program import Uniforms
from codescan_render.gl.shader import Defines
from codescan_render.gl.textures import Texture

T = TypeVar("T")
MOST_LAMPS = 32
"""The most lamps that light one mesh, which are the brightest there. Their numbers fit in OpenGL 4.1's 1,024."""


def with_alpha(panorama: Array) -> Array:
    return np.pad(panorama, ((0, 0), (0, 0), (0, 1)))


class Panorama:
    def __init__(self, device: Device, load: Callable[[T], Array], source: T) -> None:
        sharpest, *blurred = levels = prefiltered(load(source))
        self.key = key_direction(levels[-2])
        size = sharpest.shape[1], sharpest.shape[0]
        self.texture = Texture(device, Size(*size), minify=TRILINEAR, wrap=(REPEAT, CLAMP), levels=LEVELS)
        self.texture.write(with_alpha(sharpest), map(with_alpha, blurred))


class PanoramaLighting:
    """It implements `Lighting`."""

    def __init__(self, device: Device, panorama: Panorama, defines: Defines) -> None:
        """`defines` must have ENVIRONMENT, and those of shaders/surface/fog.glsl."""
        self._panorama, self._tables = panorama, device.shared(Environment)
        self.defines = {"PANORAMA_LEVELS": float(LEVELS), **defines}
        self._lamps: Lamps | None = None
        self.uniforms: Uniforms = {}

    def place(self, lamps: Lamps, turn: float, uniforms: Uniforms) -> None:
        """Sets the lamps, the panorama's `turn` about +Y in radians, and any other uniforms, for the next draws."""
        own = {"uPanorama": self._panorama.texture, "uPanoramaTurn": turn / (2 * np.pi) % 1}
        self._lamps, self.uniforms = lamps, {**self._tables.uniforms, **own, **uniforms}

    def falling_on(self, boxes: Array) -> list[Light]:
        lamps = self._lamps
        if lamps is None or not len(lamps.places):
            return [Light({}, self.uniforms)] * len(boxes)
        packed, variant = lamps.packed().astype(np.float32), {"LAMP_COUNT": min(len(lamps.places), MOST_LAMPS)}
        if len(packed) <= MOST_LAMPS:
            return [Light(variant, {**self.uniforms, "uLamps[0]": packed})] * len(boxes)
        radii = np.linalg.norm(boxes[:, 1] - boxes[:, 0], axis=1, keepdims=True) / 2
        brightest = np.argsort(-lamps.irradiance(boxes.mean(axis=1), radii), stable=True)[:, :MOST_LAMPS]
        return [Light(variant, {**self.uniforms, "uLamps[0]": packed[rows]}) for rows in brightest]
