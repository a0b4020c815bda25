"""The baked environment light and specular table, laid out as shaders/surface/lighting.glsl reads them."""

from pathlib import Path

import numpy as np

from codescan_render.assets.panoramas import directions, sampling_table
from codescan_render.geometry.surfaces import NEAREST
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.textures import R32F, Texture

LEVELS = 48
TABLE_SIZE = 256
"""The table is so fine that the nearest entry serves, at half the cost of a bilinear lookup."""
TYPICAL_COSINE = 0.7


def _resampled(values: Array, at: Array) -> Array:
    """Interpolates linearly along the first axis, at fractional indices."""
    at = np.clip(at, 0, len(values) - 1)
    low = np.minimum(at.astype(int), len(values) - 2)
    share = (at - low).astype(np.float32).reshape(-1, 1, 1)
    return np.asarray(values[low] * (1 - share) + values[low + 1] * share)


def _baked_level(roughness: Array) -> Array:
    """Follows three.js's roughnessToMip, counted from the sharpest level."""
    rough = np.interp(roughness, (0.21, 0.305, 0.4, 0.8, 1), (4, 3, 2, -1, -2))
    return 8 - np.where(roughness < 0.21, -2 * np.log2(1.16 * np.maximum(roughness, 0.01)), rough)


class Environment:
    def __init__(self, device: Device) -> None:
        with np.load(Path(__file__).with_name("environment.npz")) as baked:
            radiance, dfg = baked["radiance"].astype(np.float32), baked["dfg"].astype(np.float32)
        size = radiance.shape[1]
        self.defines = {"ENVIRONMENT_SIZE": float(size), "ENVIRONMENT_LEVELS": float(LEVELS)}
        maps = _resampled(radiance, _baked_level(np.linspace(0, 1, LEVELS)))

        texels = (np.arange(TABLE_SIZE) + 0.5) / TABLE_SIZE * len(dfg) - 0.5
        table = _resampled(_resampled(dfg.swapaxes(0, 1), texels).swapaxes(0, 1), texels)
        typical = np.broadcast_to(table[int(TYPICAL_COSINE * TABLE_SIZE)], table.shape)
        rays = directions(size)
        rays /= np.abs(rays).sum(axis=2, keepdims=True)
        # The lower half of an octahedral map is folded out into its corners.
        places = rays[..., ::2] + np.copysign((-rays[..., 1:2]).clip(0), rays[..., ::2])
        columns, rows = np.rint((places + 1) * (size - 1) / 2).astype(int).transpose(2, 0, 1)
        self.uniforms = {
            "uSkyDirections": Texture.of(device, sampling_table(maps[LEVELS // 3, rows, columns])),
            "uSkyTurn": np.eye(3),
            "uEnvironment": Texture.of(device, maps.reshape(-1, size), R32F),
            "uDfg": Texture.of(device, np.concatenate([table, typical], axis=2), minify=NEAREST),
        }
