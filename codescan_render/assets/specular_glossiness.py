"""Converts a KHR_materials_pbrSpecularGlossiness material to the metallic-roughness model.

A constant specular colour converts exactly: it is the reflectance of a non-metal. A textured one has no place in
`Material`, so trimesh solves each texel for a base colour and a metalness, by Khronos's formula.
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

_DIELECTRIC = 0.04, 0.04, 0.04
"""The reflectance of glTF's non-metal, at normal incidence."""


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
    if not together:
        # No texel of one map lies under a texel of the other, so the specular colour is averaged.
        texels = np.asarray(pictures[0])
        roughness = pictures[0].getchannel("A").point(lambda level: round(255 - level * glossiness))
        material = replace(
            material, roughness=1.0, metallic_roughness_map=_baked(specular_map, roughness.convert("RGB"))
        )
        mean = srgb.LIGHT_OF_LEVEL[texels[..., :3]].mean(axis=(0, 1), dtype=float)
        return _with_constant_specular(material, diffuse[:3], mean * specular)

    from trimesh.visual.gloss import specular_to_pbr

    # Bands are resized apart, since Pillow would weight the colour by an alpha that may be a glossiness.
    bands = ([band.resize(size, Image.Resampling.BILINEAR) for band in picture.split()] for picture in pictures)
    specular_texture, diffuse_texture, *_ = *(Image.merge("RGBA", each) for each in bands), None
    solved = specular_to_pbr(specular, glossiness, specular_texture, diffuse_texture, [*diffuse[:3], 1])
    return replace(
        material,
        colour=(1.0, 1.0, 1.0),
        metalness=float(bool(solved["metallicRoughnessTexture"].getchannel("B").getbbox())),
        roughness=1.0,
        reflectance=_DIELECTRIC,
        colour_map=_baked(maps[-1], solved["baseColorTexture"]),
        metallic_roughness_map=_baked(specular_map, solved["metallicRoughnessTexture"]),
    )


def _with_constant_specular(material: Material, diffuse: Array, specular: Array) -> Material:
    colour = diffuse * (1 - specular.max())
    return replace(material, colour=tuple(colour.tolist()), reflectance=tuple(specular.tolist()))


def _same_placement(a: Map, b: Map) -> bool:
    return a.uv_set == b.uv_set and np.array_equal(a.transform, b.transform)


def _baked(original: Map, picture: Image.Image) -> Map:
    """Returns a map of `picture` that is named, placed and sampled as `original` is."""
    picture.save(file := io.BytesIO(), "PNG", compress_level=0)
    return replace(original, picture=replace(original.picture, encoded=file.getvalue()))
