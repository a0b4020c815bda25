"""The textures behind materials' maps. Each is decoded when something first shows it."""

from collections.abc import Iterable, Mapping

import numpy as np

from codescan_render.assets.pictures import load_texture
from codescan_render.core.units import Size
from codescan_render.geometry.mipmaps import mipmaps
from codescan_render.geometry.surfaces import Material, TextureSource
from codescan_render.gl.device import Device
from codescan_render.gl.textures import RGBA8, SRGB8, Texture


class MapTexture:
    def __init__(self, device: Device, source: TextureSource, colour: bool, decoded: bool) -> None:
        """A `colour` is sRGB. Unless the sampler has `decoded` it, the shader decodes it after filtering."""
        self._device, self.source, self._colour, self._decoded = device, source, colour, decoded
        self._texture: Texture | None = None
        self._frame = 0

    def shows(self, frames: Mapping[TextureSource, int]) -> bool:
        return self._texture is not None and self._frame == frames.get(self.source, 0)

    def at(self, frames: Mapping[TextureSource, int]) -> Texture:
        """Returns the texture, showing its frame in `frames` if it is a moving picture."""
        source, frame = self.source, frames.get(self.source, 0)
        if self._texture and self.shows(frames):
            return self._texture
        pixels = source.frames(frame) if source.frames else np.asarray(load_texture(source.encoded or b"", source.name))
        size = Size(pixels.shape[1], pixels.shape[0])
        if not self._texture:
            format, minify = SRGB8 if self._decoded else RGBA8, source.minify
            self._texture = Texture(self._device, size, format, minify=minify, magnify=source.magnify, wrap=source.wrap)
        self._texture.write(pixels, mipmaps(pixels, self._colour))
        self._frame = frame
        return self._texture


def load(textures: Iterable[MapTexture], frames: Mapping[TextureSource, int]) -> None:
    """Has each texture show its frame. Other threads read what they can, from one end, and this one from the other."""
    stale = [texture for texture in textures if not texture.shows(frames)]
    stale.sort(key=lambda texture: texture.source.ahead is None)
    for source in (texture.source for texture in stale):
        if source.ahead:
            source.ahead(frames.get(source, 0))
    for texture in reversed(stale):
        texture.at(frames)


def material_textures(device: Device, material: Material) -> dict[str, MapTexture]:
    """Returns the material's textures, by the names of their samplers in shaders/surface/material.glsl."""
    textures = {}
    for slot, placed in material.maps.items():
        colour = slot.endswith(("colour", "emissive"))
        texture = device.shared(MapTexture, placed.picture, colour, colour and material.alpha != "OPAQUE")
        textures[f"u{slot.title().replace('_', '')}Map"] = texture
    return textures
