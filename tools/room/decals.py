"""Silk-screen printing: legends, scales, vents and labels, drawn flat and projected onto a cabinet."""

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from scipy import ndimage

from .mesh import Floats, Shape
from .paints import mix, to_linear

_LEFT, _TOP, _WIDTH, _HEIGHT = -0.85, 1.15, 1.7, 1.2
_DENSITY = 2100  # pixels to a unit while drawing
_SHRINK = 3


def _pixel(x: float, y: float) -> tuple[float, float]:
    return (x - _LEFT) * _DENSITY, (_TOP - y) * _DENSITY


class Decals:
    """Marks on one side of a cabinet, in the cabinet's own units."""

    def __init__(self) -> None:
        self._image = Image.new("RGBA", (round(_WIDTH * _DENSITY), round(_HEIGHT * _DENSITY)))
        self._draw = ImageDraw.Draw(self._image)

    def text(self, x: float, y: float, words: str, size: float, ink: str, *, tracking: float = 0.08) -> None:
        """Bold lettering, `size` to the em, centred on `x`, `y`."""
        em = size * _DENSITY
        font = ImageFont.load_default(em)
        advances = [font.getlength(letter) + tracking * em for letter in words]
        left, middle = _pixel(x, y)
        left -= (sum(advances) - tracking * em) / 2
        for letter, advance in zip(words, advances, strict=True):
            self._draw.text((left, middle + 0.35 * em), letter, ink, font, "ls", stroke_width=em / 38)
            left += advance

    def line(self, start: tuple[float, float], end: tuple[float, float], width: float, ink: str) -> None:
        self._draw.line([_pixel(*start), _pixel(*end)], ink, max(round(width * _DENSITY), 1))

    def disc(self, x: float, y: float, radius: float, ink: str) -> None:
        self._draw.circle(_pixel(x, y), radius * _DENSITY, ink)

    def patch(self, shape: Shape, ink: str) -> None:
        self._draw.polygon([_pixel(x, y) for x, y, _ in shape.ring(0)], ink)

    def clear(self, shape: Shape) -> None:
        self.patch(shape, "#00000000")

    def spoke(self, x: float, y: float, degrees: float, span: tuple[float, float], width: float, ink: str) -> None:
        """A radial stroke about `x`, `y`, at `degrees` clockwise from noon."""
        dx, dy = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        near, far = span
        self.line((x + near * dx, y + near * dy), (x + far * dx, y + far * dy), width, ink)

    def over(self, colour: Floats, at: Floats) -> Floats:
        """Linear `colour` (N, 3) with the marks at the points `at` (N, 2) printed on it."""
        image = np.asarray(self._image.convert("RGBa").reduce(_SHRINK), np.float32) / 255
        where = np.array(_pixel(*at.T))[::-1] / _SHRINK - 0.5
        ink = np.stack([ndimage.map_coordinates(image[..., k], where, order=1) for k in range(4)], axis=1)
        return mix(colour, to_linear(ink[:, :3] / np.maximum(ink[:, 3:], 1e-4)), ink[:, 3])
