"""A glTF file's materials, read as three.js r185's GLTFLoader reads them, and specular-glossiness ones too."""

import math
from functools import cache

import numpy as np

from codescan_render.assets.gltf import SPECULAR_GLOSSINESS, Gltf, Json
from codescan_render.assets.specular_glossiness import converted
from codescan_render.geometry.surfaces import LINEAR, REPEAT, TRILINEAR, Map, Material, TextureSource


def read_materials(gltf: Gltf, as_page: bool) -> list[Material]:
    """With `as_page`, a texture is scaled after it is rotated, as three.js does. glTF itself has the other order."""

    @cache
    def picture(index: int) -> TextureSource:
        texture = gltf.json["textures"][index]
        image = gltf.json["images"][texture.get("extensions", {}).get("EXT_texture_webp", texture)["source"]]
        sampler = gltf.json["samplers"][texture["sampler"]] if "sampler" in texture else {}
        return TextureSource(
            name=image["uri"] if gltf.is_side_file(image) else texture.get("name") or image.get("name", ""),
            encoded=gltf.views[image["bufferView"]] if "bufferView" in image else gltf.resolve(image["uri"]),
            wrap=(sampler.get("wrapS", REPEAT), sampler.get("wrapT", REPEAT)),
            minify=sampler.get("minFilter", TRILINEAR),
            magnify=sampler.get("magFilter", LINEAR),
        )

    def texture_map(info: Json | None) -> Map | None:
        if info is None:
            return None
        placing = info.get("extensions", {}).get("KHR_texture_transform", {})
        (u, v), (su, sv) = placing.get("offset", (0, 0)), placing.get("scale", (1, 1))
        cos, sin = math.cos(placing.get("rotation", 0)), math.sin(placing.get("rotation", 0))
        rotation, scale, matrix = np.array([(cos, sin), (-sin, cos)]), np.diag([su, sv]), np.eye(3)
        matrix[:2] = np.column_stack([scale @ rotation if as_page else rotation @ scale, (u, v)])
        return Map(picture(info["index"]), placing.get("texCoord", info.get("texCoord", 0)), matrix)

    def material(entry: Json) -> Material:
        pbr, extensions = entry.get("pbrMetallicRoughness", {}), entry.get("extensions", {})
        r, g, b, opacity = pbr.get("baseColorFactor", (1, 1, 1, 1))
        strength = extensions.get("KHR_materials_emissive_strength", {}).get("emissiveStrength", 1)
        ior = extensions.get("KHR_materials_ior", {}).get("ior", 1.5)
        specular = extensions.get("KHR_materials_specular", {})
        grazing, tint = specular.get("specularFactor", 1), specular.get("specularColorFactor", (1, 1, 1))
        found = Material(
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
        )
        if SPECULAR_GLOSSINESS in extensions:
            return converted(found, extensions[SPECULAR_GLOSSINESS], texture_map, str(gltf.path))
        return found

    return [material(entry) for entry in gltf.json.get("materials", [])]
