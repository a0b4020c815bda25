"""The ink of a picture with alpha, such as a logo: how far it reaches, and a colour against which it can be seen."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from codescan_render.assets.pictures import load_picture, open_picture, picture_size
from codescan_render.core import srgb
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Point, Size

ENOUGH_CONTRAST = 3.0
"""The contrast ratio that WCAG 2.1 asks of a graphic."""
_SAMPLED = 512
"""The pixels on the longer side of the copy that is measured."""
_SPECKS = 0.03
"""The share of an outline that may be lost against the background."""


class Ink(NamedTuple):
    reach: Point
    """How far the ink goes from the picture's middle, across and down. It touches an edge at 1."""
    outline: NDArray[np.float64]
    """The luminance of each pixel at the ink's edge. What lies further in is seen against the ink around it."""

    def background(self, ground: str, enough: float = ENOUGH_CONTRAST) -> str:
        """Returns `ground` if the ink shows against it, or else white or black, or else the grey that does best."""
        greys = ["#" + f"{level:02x}" * 3 for level in range(255, -1, -5)]
        best = [max(colours, key=self._contrast) for colours in ([ground], [greys[0], greys[-1]], greys)]
        return next((colour for colour in best if self._contrast(colour) >= enough), best[-1])

    def _contrast(self, colour: str) -> float:
        ratios = (self.outline + 0.05) / (_luminance(list(bytes.fromhex(colour[1:]))) + 0.05)
        return float(np.quantile(np.maximum(ratios, 1 / ratios), _SPECKS))


@lru_cache(maxsize=64)
def ink_of(asset: Asset) -> Ink | None:
    """Measures a still picture. Returns None if every pixel of it is opaque."""
    with open_picture(asset) as image:
        vector = image.format == "SVG"
        if not image.has_transparency_data:
            return None
    size = picture_size(asset)
    small = Size(*(max(3, round(side * _SAMPLED / max(size))) for side in size))
    picture = load_picture(asset, cover=small)
    # A drawing's edge may fall inside its last row or column of pixels.
    if np.asarray(picture.getchannel("A"))[(slice(1, -1) if vector else slice(None),) * 2].min(initial=255) == 255:
        return None
    pixels = np.asarray(picture.resize(small, Image.Resampling.NEAREST))
    solid = pixels[..., 3] >= pixels[..., 3].max() / 2
    around = np.pad(solid, 1)
    inner = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    across, down = (
        float(np.abs((np.flatnonzero(solid.any(axis)) + 0.5) * 2 / small[axis] - 1).max()) for axis in (0, 1)
    )
    return Ink((across + 1 / small.width, down + 1 / small.height), _luminance(pixels[solid & ~inner][:, :3]))


def _luminance(colours: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(srgb.decode(np.divide(colours, 255)) @ (0.2126, 0.7152, 0.0722))
