"""Converts an MTL library's Phong materials, and its PBR extension, to the metallic-roughness model."""

import io
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from PIL import Image

from codescan_render.assets.model_files import SideFile, require_local
from codescan_render.assets.pictures import check_encoded, load_texture
from codescan_render.assets.plain_mesh import PLAIN
from codescan_render.assets.primitives import unit
from codescan_render.assets.wavefront import MtlMaterial, MtlTexture
from codescan_render.core import srgb
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_TEXTURE_SIDE
from codescan_render.core.schema import Vec3
from codescan_render.geometry.surfaces import CLAMP, REPEAT, Map, Material, TextureSource

_BUMP_DEPTH = 0.004
"""The depth from black to white in a height map, as a share of its width. MTL gives it no unit."""


def read_materials(
    model: Asset, entries: dict[str, MtlMaterial], sides: tuple[SideFile, ...]
) -> tuple[list[Material], tuple[str, ...]]:
    """Returns a material for each entry, and the textures that are missing, which the materials go without."""
    files = dict(sides)
    textures = _Textures(model, files)
    named = dict.fromkeys(texture.uri for entry in entries.values() for texture in entry.textures.values())
    for uri in named.keys() - files.keys():
        require_local(model.path, uri)
    materials = []
    for name, entry in entries.items():
        found = {keyword: texture for keyword, texture in entry.textures.items() if texture.uri in files}
        materials.append(_with_maps(_constants(name, entry), entry._replace(textures=found), textures))
    return materials, tuple(uri for uri in named if uri not in files)


def _constants(name: str, entry: MtlMaterial) -> Material:
    """Returns the material that the entry's numbers describe."""

    def number(keyword: str, default: float) -> float:
        return min(max(entry.numbers.get(keyword, [default])[0], 0.0), 1.0)

    def colour(keyword: str, default: Vec3) -> Vec3:
        if keyword not in entry.numbers:
            return default
        values = np.resize(entry.numbers[keyword], 3).clip(0)
        r, g, b = (values if entry.linear else srgb.decode(values.clip(0, 1))).tolist()
        return r, g, b

    roughness, metalness = PLAIN.roughness, 0.0
    shininess = min(max(entry.numbers.get("ns", [0])[0], 0), 1000)
    if entry.linear and "ns" in entry.numbers:
        # Blender writes a metal as one with mirror reflection, and its metalness as the ambient colour.
        roughness = 1 - (shininess / 1000) ** 0.5
        metalness = number("ka", 0) if entry.numbers.get("illum") in ([3], [6]) else 0.0
    elif shininess and any(entry.numbers.get("ks", ())) and entry.numbers.get("illum") not in ([0], [1]):
        # Walter et al. 2007 match a Phong lobe with an alpha of sqrt(2 / (n + 2)), which is the roughness squared.
        roughness = (2 / (shininess + 2)) ** 0.25
    # Exporters disagree on which way round "Tr" runs, and none means a surface to be invisible.
    opacity = number("d", 1 - number("tr", 0)) or 1.0
    # Maya leaves the colour black under a texture, which may be missing.
    unpainted = "map_kd" in entry.textures and not any(entry.numbers.get("kd", ()))
    return replace(
        PLAIN,
        name=name,
        colour=PLAIN.colour if unpainted else colour("kd", PLAIN.colour),
        emissive=colour("ke", (0.0, 0.0, 0.0)),
        roughness=number("pr", roughness),
        metalness=number("pm", metalness),
        clearcoat=number("pc", 0),
        clearcoat_roughness=number("pcr", 0),
        opacity=opacity,
        alpha="OPAQUE" if opacity == 1 else "BLEND",
    )


def _with_maps(material: Material, entry: MtlMaterial, textures: "_Textures") -> Material:
    """Returns the material with the entry's maps, each of which takes the place of its constant, as in Blender."""
    found = entry.textures
    if diffuse := found.get("map_kd"):
        material = replace(material, colour=(1.0, 1.0, 1.0), colour_map=_placed(diffuse, textures.stored(diffuse.uri)))
    if mask := found.get("map_d"):
        picture, is_cutout = textures.masked(diffuse.uri if diffuse else None, mask.uri)
        material = replace(material, colour_map=_placed(diffuse or mask, picture))
        material = replace(material, alpha="MASK" if is_cutout and material.opacity == 1 else "BLEND")
    if glow := found.get("map_ke"):
        emissive = material.emissive if any(material.emissive) else (1.0, 1.0, 1.0)
        material = replace(material, emissive=emissive, emissive_map=_placed(glow, textures.stored(glow.uri)))
    if bump := found.get("norm") or found.get("bump"):
        strength = float(bump.options.get("bm", [1])[0])
        material = replace(material, normal_map=_placed(bump, textures.normals(bump.uri)), normal_scale=strength)
    rough, metal = found.get("map_pr") or (found.get("map_ns") if entry.linear else None), found.get("map_pm")
    if either := rough or metal:
        material = replace(
            material,
            roughness=1.0 if rough else material.roughness,
            metalness=1.0 if metal else material.metalness,
            metallic_roughness_map=_placed(either, textures.packed(rough and rough.uri, metal and metal.uri)),
        )
    return material


def _placed(texture: MtlTexture, picture: TextureSource) -> Map:
    """Returns a map with the texture's scale, offset and clamping. OBJ's v runs up a picture, and a map's runs down."""
    su, sv = map(float, [*texture.options.get("s", ()), 1, 1][:2])
    u, v = map(float, [*texture.options.get("o", ()), 0, 0][:2])
    picture = replace(picture, wrap=(CLAMP, CLAMP)) if texture.options.get("clamp") == ["on"] else picture
    return Map(picture, transform=np.array([(su, 0, u), (0, sv, 1 - sv - v), (0, 0, 1)]))


class _Textures:
    """A model's pictures, and those that are made from them. Each is made once, however many materials use it."""

    def __init__(self, model: Asset, files: dict[str, Asset]) -> None:
        self._model, self._files = model, files
        self.stored: Callable[[str], TextureSource] = cache(self._stored)
        self.masked, self.normals, self.packed = cache(self._masked), cache(self._normals), cache(self._packed)

    def _label(self, uri: str) -> str:
        return f'{self._model.path}, texture "{uri}"'

    def _stored(self, uri: str) -> TextureSource:
        encoded = self._files[uri].read()
        if uri.lower().endswith(".tga"):  # It has no signature, so it is known only by its name.
            try:
                with Image.open(io.BytesIO(encoded), formats=["TGA"]) as picture:
                    if max(picture.size) > MAX_TEXTURE_SIDE:
                        raise BadInput(f"{self._label(uri)}: larger than the limit of {MAX_TEXTURE_SIDE} px a side.")
                    return _source(uri, picture.convert("RGBA"))
            except (OSError, Image.DecompressionBombError):
                raise BadInput(f"{self._label(uri)}: the picture is cut short or damaged. Export it again.") from None
        check_encoded(encoded, self._label(uri))
        return TextureSource(uri, encoded, (REPEAT, REPEAT))

    def _picture(self, uri: str) -> Image.Image:
        return load_texture(self.stored(uri).encoded or b"", self._label(uri))

    def _masked(self, diffuse: str | None, mask: str) -> tuple[TextureSource, bool]:
        """Returns the colour texture with the mask as its alpha, and whether that is nearly all clear or opaque."""
        picture = self._picture(mask)
        alpha = picture.getchannel("A")
        if mask != diffuse and alpha.getextrema() == (255, 255):
            alpha = picture.convert("L")
        is_cutout = sum(alpha.histogram()[16:240]) < 0.1 * alpha.width * alpha.height
        if mask == diffuse:
            return self.stored(mask), is_cutout
        colour = self._picture(diffuse).convert("RGB") if diffuse else Image.new("RGB", (1, 1), "white")
        return _source(diffuse or mask, _merged("RGBA", *colour.split(), alpha)), is_cutout

    def _normals(self, uri: str) -> TextureSource:
        """Returns a normal map. Programs name either that or a height map as "bump", and only the first is blue."""
        picture = self._picture(uri).convert("RGB")
        red, green, blue = np.asarray(picture.resize((1, 1), Image.Resampling.BOX), int)[0, 0]
        if blue > max(red, green) + 40:
            return self.stored(uri)
        heights = np.asarray(picture.convert("L"), np.float32) * (_BUMP_DEPTH * picture.width / 255)
        left, up = ((np.roll(heights, 1, axis) - np.roll(heights, -1, axis)) / 2 for axis in (1, 0))
        normals = unit(np.dstack([left, -up, np.ones_like(heights)]))
        return _source(uri, Image.fromarray(np.rint(127.5 * (normals + 1)).astype(np.uint8)))

    def _packed(self, rough: str | None, metal: str | None) -> TextureSource:
        """Returns a texture with the roughness in green and the metalness in blue."""
        white = Image.new("L", (1, 1), 255)
        bands = (self._picture(uri).convert("L") if uri else white for uri in (rough, metal))
        return _source(rough or metal or "", _merged("RGB", white, *bands))


def _merged(mode: str, *bands: Image.Image) -> Image.Image:
    size = max(band.width for band in bands), max(band.height for band in bands)
    return Image.merge(mode, [band.resize(size, Image.Resampling.BILINEAR) for band in bands])


def _source(name: str, picture: Image.Image) -> TextureSource:
    picture.save(file := io.BytesIO(), "PNG", compress_level=0)
    return TextureSource(name, file.getvalue(), (REPEAT, REPEAT))
