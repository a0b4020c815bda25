"""Drawing shaped glyphs: outlines as coverage, and colour glyphs (COLR, CBDT and sbix) as pictures."""

import ctypes
import io
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.maths import half_up
from codescan_render.overlay.font_files import Font
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.shaping import Glyph
from codescan_render.overlay.sprites import around


class Bitmap(NamedTuple):
    """Pixels, top row first, and the place of their top-left corner from the glyphs' origin, with y down."""

    pixels: NDArray[np.uint8]
    left: int
    top: int

    @property
    def bounds(self) -> tuple[int, int, int, int]:
        return self.left, self.top, self.left + self.pixels.shape[1], self.top + self.pixels.shape[0]


def split_by_colour(glyphs: Sequence[Glyph], face: Typeface) -> tuple[tuple[Glyph, ...], tuple[Glyph, ...]]:
    """Returns the glyphs that are plain outlines, and those that have colours of their own."""
    fonts = {place: face.fonts[place] for place in {glyph.font for glyph in glyphs} if face.fonts[place].in_colour}
    coloured = tuple(g for g in glyphs if g.font in fonts and fonts[g.font].has_colour(g.id))
    # A font of bitmaps alone has no outline even for its blank glyphs.
    plain = (g for g in glyphs if g.font not in fonts or (g not in coloured and fonts[g.font].has_outlines))
    return tuple(plain), coloured


def outlines(glyphs: Sequence[Glyph], face: Typeface, em: float) -> Bitmap:
    """Returns the (height, width) coverage of outline glyphs at `em` pixels to an em, each on a whole pixel."""
    placed = []
    for font, glyph, x, y in glyphs:
        pixels, left, top = _outline(face.fonts[font], glyph, em)
        placed.append(Bitmap(pixels, left + half_up(x * em), top - half_up(y * em)))
    left, top, right, bottom = around((bitmap.bounds for bitmap in placed), 1)
    coverage = np.zeros((bottom - top, right - left), np.uint8)
    for pixels, x, y in placed:
        add_coverage(coverage[y - top :, x - left :][: pixels.shape[0], : pixels.shape[1]], pixels)
    return Bitmap(coverage, left, top)


def add_coverage(target: NDArray[np.uint8], coverage: NDArray[np.uint8]) -> None:
    """Adds coverage in place, up to 255, so that no seam shows where two joined letters share a pixel."""
    target += np.minimum(coverage, 255 - target)


def _outline(font: Font, glyph: int, em: float) -> Bitmap:
    import freetype  # type: ignore[import-untyped]

    try:
        source = font.freetype
        source.set_char_size(int(em * 64))
        source.load_glyph(glyph, freetype.FT_LOAD_RENDER | freetype.FT_LOAD_NO_BITMAP)
    except freetype.FT_Exception as error:
        raise BadInput(f"{font.asset.path}: glyph {glyph} cannot be drawn ({error}). Use another font.") from None
    slot = source.glyph
    bitmap = slot.bitmap
    # The wrapper's own `buffer` builds a list a byte at a time.
    data = ctypes.string_at(bitmap._FT_Bitmap.buffer, bitmap.rows * bitmap.pitch)
    rows = np.frombuffer(data, np.uint8).reshape(bitmap.rows, bitmap.pitch)
    return Bitmap(rows[:, : bitmap.width], slot.bitmap_left, -slot.bitmap_top)


def colour_glyph(font: Font, glyph: int, em: float, ink: Rgba) -> Bitmap:
    """Returns a colour glyph as (height, width, 4) premultiplied RGBA. Parts that take the text's colour get `ink`."""
    import uharfbuzz as hb  # type: ignore[import-untyped]

    box = font.ink(glyph)
    if encoded := font.png(glyph):
        size = max(round((box.right - box.left) * em), 1), max(round((box.top - box.bottom) * em), 1)
        with Image.open(io.BytesIO(encoded), formats=["PNG"]) as stored:
            # This filter has no overshoot, which could leave a colour greater than its alpha.
            image = stored.convert("RGBA").convert("RGBa").resize(size, Image.Resampling.BILINEAR)
        return Bitmap(np.asarray(image), round(box.left * em), round(-box.top * em))
    raster, scale = hb.RasterPaint(), em / font.em
    left, bottom = math.floor(box.left * em), math.floor(box.bottom * em)
    raster.transform, raster.foreground = (scale, 0, 0, scale, 0, 0), hb.Color(*ink[:3], 255)
    right, top = math.ceil(box.right * em), math.ceil(box.top * em)
    raster.extents = hb.RasterExtents(left, bottom, right - left, top - bottom, 0)
    raster.paint_glyph(font.harfbuzz, glyph)
    image = raster.render()
    if image is None or not image.buffer:
        return Bitmap(np.zeros((1, 1, 4), np.uint8), 0, 0)
    # HarfBuzz's rows are BGRA, are padded, and run upwards.
    left, bottom, width, height, stride = image.extents
    rows = np.frombuffer(image.buffer, np.uint8).reshape(height, stride // 4, 4)
    return Bitmap(rows[::-1, :width, [2, 1, 0, 3]], left, -bottom - height)
