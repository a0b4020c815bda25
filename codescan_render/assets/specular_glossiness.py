"""Converts a KHR_materials_pbrSpecularGlossiness material to the metallic-roughness model.

A constant specular colour converts exactly: it is the reflectance of a non-metal. A textured one has no place in
`Material`, so each texel is solved for the metalness and base colour that give the same diffuse and specular light.
"""

import io
from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PIL import Image

from codescan_render.assets.gltf import Json
from codescan_render.assets.pictures import load_texture
from codescan_render.core import srgb
from codescan_render.geometry.surfaces import Map, Material
from codescan_render.geometry.transforms import Array

DIELECTRIC = 0.04
"""The reflectance of glTF's non-metal, head on."""
_LUMA = np.array([0.299, 0.587, 0.114], np.float32)


def converted(material: Material, entry: Json, texture_map: Callable[[Json | None], Map | None], file: str) -> Material:
    """Returns `material` with its colour, metalness and roughness taken from the extension's `entry` in `file`."""
    diffuse, specular = np.array(entry.get("diffuseFactor", (1, 1, 1, 1))), entry.get("specularFactor", (1, 1, 1))
    glossiness = entry.get("glossinessFactor", 1)
    diffuse_map, specular_map = (texture_map(entry.get(key)) for key in ("diffuseTexture", "specularGlossinessTexture"))
    material = replace(material, opacity=float(diffuse[3]), grazing=1.0, colour_map=diffuse_map, metalness=0.0)
    if not specular_map:
        material = replace(material, roughness=1 - glossiness, metallic_roughness_map=None)
        return _with_constant_specular(material, diffuse[:3], np.array(specular))

    together = not diffuse_map or _same_placement(diffuse_map, specular_map)
    maps = [specular_map, *([diffuse_map] if diffuse_map and together else [])]
    pictures = [load_texture(each.picture.encoded or b"", f'{file}, texture "{each.picture.name}"') for each in maps]
    size = max(each.width for each in pictures), max(each.height for each in pictures)
    specular_texels, *diffuse_texels = (_linear(picture, size) for picture in pictures)
    specular_texels *= (*specular, glossiness)
    roughness = 1 - specular_texels[..., 3]
    if not together:
        # No texel of one map lies under a texel of the other, so the specular colour is averaged.
        finish = _baked(specular_map, np.dstack([roughness] * 3))
        material = replace(material, roughness=1.0, metallic_roughness_map=finish)
        return _with_constant_specular(material, diffuse[:3], specular_texels[..., :3].mean(axis=(0, 1), dtype=float))

    texels = diffuse_texels[0] if diffuse_texels else np.ones_like(specular_texels)
    colour, metalness = _base_colour_and_metalness(
        texels[..., :3] * diffuse[:3].astype(np.float32), specular_texels[..., :3]
    )
    encoded = srgb.encode(colour)
    return replace(
        material,
        colour=(1.0, 1.0, 1.0),
        metalness=float(metalness.max() > 0.5 / 255),
        roughness=1.0,
        reflectance=(DIELECTRIC, DIELECTRIC, DIELECTRIC),
        colour_map=_baked(maps[-1], np.dstack([encoded, texels[..., 3]])),
        metallic_roughness_map=_baked(specular_map, np.dstack([roughness, roughness, metalness])),
    )


def _with_constant_specular(material: Material, diffuse: Array, specular: Array) -> Material:
    colour = diffuse * (1 - specular.max())
    return replace(material, colour=tuple(colour.tolist()), reflectance=tuple(specular.tolist()))


def _same_placement(a: Map, b: Map) -> bool:
    return a.uv_set == b.uv_set and np.array_equal(a.transform, b.transform)


def _base_colour_and_metalness(diffuse: Array, specular: Array) -> tuple[Array, Array]:
    """Returns the (…, 3) base colour and the (…) metalness for linear colours, by Khronos's conversion.

    With base colour b and metalness m, the diffuse light is 0.96 b (1 - m) and the specular 0.04 (1 - m) + b m.
    Eliminating b from their brightnesses leaves a quadratic in m.
    """
    diffuse = diffuse * (1 - specular.max(axis=-1, keepdims=True)) / (1 - DIELECTRIC)
    diffuse_level, specular_level = (np.sqrt(colour**2 @ _LUMA)[..., None] for colour in (diffuse, specular))
    b, c = diffuse_level + specular_level - 2 * DIELECTRIC, np.minimum(DIELECTRIC - specular_level, 0)
    metalness = np.where(c < 0, (np.sqrt(b * b - 4 * DIELECTRIC * c) - b) / (2 * DIELECTRIC), 0).clip(0, 1)
    as_dielectric = diffuse / np.maximum(1 - metalness, 1e-4)
    as_metal = (specular - DIELECTRIC * (1 - metalness)) / np.maximum(metalness, 1e-4)
    return (as_dielectric + (as_metal - as_dielectric) * metalness**2).clip(0, 1), metalness[..., 0]


def _linear(picture: Image.Image, size: tuple[int, int]) -> Array:
    """Returns (height, width, 4) texels at `size`, with the colour decoded from sRGB and the alpha as it is."""
    # Bands are resized apart, since Pillow would weight the colour by an alpha that may be a glossiness.
    *colour, alpha = (np.asarray(band.resize(size, Image.Resampling.BILINEAR)) for band in picture.split())
    return np.dstack([*(srgb.LIGHT_OF_LEVEL[band] for band in colour), srgb.LEVELS[alpha]])


def _baked(original: Map, texels: Array) -> Map:
    """Returns a map of `texels`, from 0 to 1, that is named, placed and sampled as `original` is."""
    Image.fromarray(np.rint(texels.clip(0, 1) * 255).astype(np.uint8)).save(
        file := io.BytesIO(), "PNG", compress_level=0
    )
    return replace(original, picture=replace(original.picture, encoded=file.getvalue()))
