"""A picture that faces the camera, filtered ahead for each size at which it is shown.

Mipmaps would cost three times as much to read, and either blur fine lines or let them shimmer. Each level here has
lost the detail that the screen cannot hold, and has two texels to a pixel, so one bilinear lookup is sharp and steady.
"""

import math
from functools import cached_property
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageOps

from codescan_render.assets.pictures import load_picture
from codescan_render.core.inputs import Asset
from codescan_render.core.maths import clamp, phase, smooth
from codescan_render.geometry.surfaces import TRILINEAR
from codescan_render.gl.device import Device
from codescan_render.gl.textures import R32F, RGBA8, Texture

LEVELS_AN_OCTAVE = 2
FADE = 0.2, 0.8
"""The part of the way from one level to the next over which they are blended. Outside it one is enough."""
DETAIL = 0.9
"""The samples that are kept for each pixel of the screen."""
BORDER = 2
"""The clear samples on every side, which give the picture a smooth edge."""
SMALLEST, LARGEST = 1024, 4096
"""The samples along the source's longer side. A smaller picture is enlarged, so that its edge at least is sharp."""
SILHOUETTE = 256
"""The texels along a picture's longer side in its silhouette, which is a square twice as wide."""
CELLS, WORN = 32, 0.75
"""A picture casts a rectangle's shadow if each of this many cells a side is this opaque, as worn paper's are."""


class Level(NamedTuple):
    texture: Texture
    """The picture, premultiplied and still sRGB-encoded."""
    share: tuple[float, float]
    """The share of the texture's width and height that the picture takes, about its centre."""


class _Source:
    """A picture that is decoded when it is first shown, and then serves every size of frame."""

    def __init__(self, device: Device, asset: Asset) -> None:
        self._device, self._asset = device, asset

    @cached_property
    def picture(self) -> Image.Image:
        source = load_picture(self._asset).convert("RGBa")
        scale = clamp(max(source.size), SMALLEST, LARGEST) / max(source.size)
        size = math.ceil(scale * source.width), math.ceil(scale * source.height)
        return source.resize(size, Image.Resampling.LANCZOS)

    @cached_property
    def silhouette(self) -> Texture | None:
        """The picture's alpha, in the middle of a clear square, or None if it is as good as a rectangle."""
        alpha = self.picture.getchannel(3)
        if np.asarray(alpha.resize((CELLS, CELLS), Image.Resampling.BOX)).min() >= 255 * WORN:
            return None
        inside = ImageOps.pad(alpha, (SILHOUETTE, SILHOUETTE), Image.Resampling.BOX)
        values = np.pad(np.asarray(inside) / 255, SILHOUETTE // 2)
        return Texture.of(self._device, values, R32F, minify=TRILINEAR)


class Prefiltered:
    def __init__(self, device: Device, asset: Asset, usual_zoom: float) -> None:
        """One level is made exactly for `usual_zoom`, in pixels to a unit."""
        self._device, self._source, self._usual_zoom = device, device.shared(_Source, asset), usual_zoom
        self._levels: dict[int, Level] = {}

    @property
    def silhouette(self) -> Texture | None:
        return self._source.silhouette

    def at(self, width: float, zoom: float) -> tuple[Level, Level, float]:
        """Returns a level for a picture `width` units wide, a finer one, and the finer one's share, often 0."""
        step, rest = divmod(LEVELS_AN_OCTAVE * math.log2(zoom / self._usual_zoom), 1)
        share = smooth(phase(rest, *FADE))
        coarse = self._level(width, int(step) + (share == 1))
        fine = self._level(width, int(step) + 1) if 0 < share < 1 else coarse
        return coarse, fine, 0.0 if fine is coarse else share

    def _level(self, units: float, step: int) -> Level:
        source = self._source.picture
        width = min(math.ceil(DETAIL * (units * self._usual_zoom) * 2 ** (step / LEVELS_AN_OCTAVE)), source.width)
        if width not in self._levels:
            height = math.ceil(width * source.height / source.width)
            kept = source.resize((width, height), Image.Resampling.LANCZOS)
            framed = kept.crop((-BORDER, -BORDER, width + BORDER, height + BORDER))
            doubled = framed.resize((2 * framed.width, 2 * framed.height), Image.Resampling.BICUBIC)
            share = width / framed.width, height / framed.height
            self._levels[width] = Level(Texture.of(self._device, np.asarray(doubled), RGBA8), share)
        return self._levels[width]
