"""A glTF file's materials, read as three.js r185's GLTFLoader reads them, and specular-glossiness ones too."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from codescan_render.assets.gltf import SPECULAR_GLOSSINESS, Gltf, Json
from codescan_render.assets.pictures import check_encoded
from codescan_render.assets.specular_glossiness import converted
from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_MAP_PLACEMENTS, MAX_MAPS
from codescan_render.geometry.surfaces import LINEAR, REPEAT, TRILINEAR, Map, Material, TextureSource

CLAY = Material(name="clay", colour=(0.56, 0.52, 0.47), metalness=0.0, roughness=0.65)
"""The material of a mesh that has none. glTF's own default is a rough white metal, which shows no form."""
_INFINITE_IOR = 1000.0
"""What stands for an index of refraction of 0, by which glTF means infinity."""
_DARKEST = 1e-6
"""The least that an attenuation colour lets through, since 0 has no logarithm."""


def material_reader(gltf: Gltf) -> Callable[[int], Material]:
    """Returns a function from an index to its material. So one that no mesh uses is neither read nor refused."""

    @cache
    def encoded(index: int, name: str) -> bytes:
        image = gltf.json["images"][index]
        data = bytes(gltf.views[image["bufferView"]]) if "bufferView" in image else gltf.resolve(image["uri"])
        check_encoded(data, f'{gltf.path}, texture "{name}"')
        return data

    @cache
    def picture(source: int, sampler_index: int | None, name: str | None) -> TextureSource:
        """Blender writes a texture for each use of an image. Those that are alike share one upload."""
        image = gltf.json["images"][source]
        sampler = {} if sampler_index is None else gltf.json["samplers"][sampler_index]
        name = image["uri"] if gltf.is_side_file(image) else name or image.get("name", "")
        return TextureSource(
            name=name,
            encoded=encoded(source, name),
            wrap=(sampler.get("wrapS", REPEAT), sampler.get("wrapT", REPEAT)),
            minify=sampler.get("minFilter", TRILINEAR),
            magnify=sampler.get("magFilter", LINEAR),
        )

    def texture_map(info: Json | None) -> Map | None:
        if info is None or (source := _source(texture := gltf.json["textures"][info["index"]])) is None:
            return None
        placing = info.get("extensions", {}).get("KHR_texture_transform", {})
        (u, v), (su, sv) = placing.get("offset", (0, 0)), placing.get("scale", (1, 1))
        cos, sin = math.cos(placing.get("rotation", 0)), math.sin(placing.get("rotation", 0))
        rotation, scale, matrix = np.array([(cos, sin), (-sin, cos)]), np.diag([su, sv]), np.eye(3)
        # three.js scales a texture after it rotates it, and glTF has the other order.
        matrix[:2] = np.column_stack([scale @ rotation if gltf.as_page else rotation @ scale, (u, v)])
        uv_set = placing.get("texCoord", info.get("texCoord", 0))
        return Map(picture(source, texture.get("sampler"), texture.get("name")), uv_set, matrix)

    @cache
    def material(index: int) -> Material:
        entry = gltf.json["materials"][index]
        pbr, extensions = entry.get("pbrMetallicRoughness", {}), entry.get("extensions", {})
        r, g, b, opacity = pbr.get("baseColorFactor", (1, 1, 1, 1))
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        ior = extensions.get("KHR_materials_ior", {}).get("ior", 1.5)
        specular = extensions.get("KHR_materials_specular", {})
        grazing, tint = specular.get("specularFactor", 1), specular.get("specularColorFactor", (1, 1, 1))
        coat, sheen, glass, volume = (
            extensions.get(f"KHR_materials_{layer}", {}) for layer in ("clearcoat", "sheen", "transmission", "volume")
        )
        # A layer whose factor is 0 cannot be seen, so its maps are not read.
        coat = coat if coat.get("clearcoatFactor") else {}
        sheen = sheen if any(sheen.get("sheenColorFactor", ())) else {}
        glass = glass if glass.get("transmissionFactor") else {}
        volume = volume if glass and volume.get("thicknessFactor") else {}
        specular = specular if grazing else {}
        survives = np.maximum(volume.get("attenuationColor", (1, 1, 1)), _DARKEST)
        absorption = np.log(1 / survives) / (volume.get("attenuationDistance") or math.inf)
        found = Material(
            name=entry.get("name") or f"material {index + 1}",
            colour=(r, g, b),
            opacity=opacity,
            metalness=pbr.get("metallicFactor", 1),
            roughness=pbr.get("roughnessFactor", 1),
            emissive=tuple(c * strength for c in entry.get("emissiveFactor", (0, 0, 0))),
            reflectance=tuple(min(((ior - 1) / (ior + 1)) ** 2 * c, 1) * grazing for c in tint),
            grazing=grazing,
            colour_map=texture_map(pbr.get("baseColorTexture")),
            metallic_roughness_map=texture_map(pbr.get("metallicRoughnessTexture")),
            normal_map=texture_map(entry.get("normalTexture")),
            normal_scale=entry.get("normalTexture", {}).get("scale", 1),
            occlusion_map=texture_map(entry.get("occlusionTexture")),
            occlusion=entry.get("occlusionTexture", {}).get("strength", 1),
            emissive_map=texture_map(entry.get("emissiveTexture")),
            alpha=entry.get("alphaMode", "OPAQUE"),
            cutoff=entry.get("alphaCutoff", 0.5),
            double_sided=entry.get("doubleSided", False),
            unlit="KHR_materials_unlit" in extensions,
            specular_map=texture_map(specular.get("specularTexture")),
            specular_colour_map=texture_map(specular.get("specularColorTexture")),
            clearcoat=coat.get("clearcoatFactor", 0),
            clearcoat_map=texture_map(coat.get("clearcoatTexture")),
            clearcoat_roughness=coat.get("clearcoatRoughnessFactor", 0),
            clearcoat_roughness_map=texture_map(coat.get("clearcoatRoughnessTexture")),
            clearcoat_normal_map=texture_map(coat.get("clearcoatNormalTexture")),
            clearcoat_normal_scale=coat.get("clearcoatNormalTexture", {}).get("scale", 1),
            sheen=tuple(sheen.get("sheenColorFactor", (0, 0, 0))),
            sheen_colour_map=texture_map(sheen.get("sheenColorTexture")),
            sheen_roughness=sheen.get("sheenRoughnessFactor", 0),
            sheen_roughness_map=texture_map(sheen.get("sheenRoughnessTexture")),
            transmission=glass.get("transmissionFactor", 0),
            transmission_map=texture_map(glass.get("transmissionTexture")),
            ior=ior or _INFINITE_IOR,
            thickness=volume.get("thicknessFactor", 0),
            thickness_map=texture_map(volume.get("thicknessTexture")),
            absorption=tuple(absorption.tolist()),
        )
        if SPECULAR_GLOSSINESS in extensions:
            found = converted(found, extensions[SPECULAR_GLOSSINESS], texture_map, str(gltf.path))
        return _checked(found, gltf.path)

    return material


def _source(texture: Json) -> Any:
    """Returns the index of a texture's image, or None if it has none."""
    extensions = texture.get("extensions", {})
    return extensions.get("EXT_texture_webp", extensions.get("EXT_texture_avif", texture)).get("source")


def _checked(material: Material, file: Path) -> Material:
    """Returns the material, unless the shader cannot take it."""
    maps, subject = material.maps.values(), f'{file}: material "{material.name}"'
    for field, value in vars(material).items():
        default = getattr(CLAY, field)
        if isinstance(default, float | tuple) and (
            np.shape(value) != np.shape(default) or not np.isfinite(value).all()
        ):
            raise BadInput(f"{subject} has {value} for its {field}. Export it again.")
    if len(maps) > MAX_MAPS:
        raise BadInput(f"{subject} has {len(maps)} maps, and the limit is {MAX_MAPS}. Replace some with constants.")
    if (placements := len({(each.uv_set, *each.transform.flat) for each in maps})) > MAX_MAP_PLACEMENTS:
        raise BadInput(
            f"{subject} places its maps in {placements} ways, and the limit is {MAX_MAP_PLACEMENTS}. "
            "Give more of them the same UV set and transform."
        )
    return material
