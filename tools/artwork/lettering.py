"""Words as outlines, shaped and kerned by HarfBuzz."""

from functools import cache
from importlib.resources import files
from pathlib import Path

import skia
import uharfbuzz as hb

from .draw import placed

PAGE_FONTS = Path(__file__).parents[2] / "codescan_render" / "fonts"

CHAKRA = PAGE_FONTS / "ChakraPetch-SemiBold.ttf"
SERIF = Path(str(files("font_source_serif_pro") / "files" / "SourceSerifPro-Semibold.ttf"))
SERIF_BLACK = Path(str(files("font_source_serif_pro") / "files" / "SourceSerifPro-Black.ttf"))
GROTESK = Path(str(files("font_hanken_grotesk") / "files" / "HankenGrotesk-Bold.otf"))


def _glyph(font: hb.Font, index: int) -> skia.Path:
    pen = hb.DrawFuncs()
    pen.set_move_to_func(lambda x, y, path: path.moveTo(x, y))
    pen.set_line_to_func(lambda x, y, path: path.lineTo(x, y))
    pen.set_quadratic_to_func(lambda x1, y1, x, y, path: path.quadTo(x1, y1, x, y))
    pen.set_cubic_to_func(lambda x1, y1, x2, y2, x, y, path: path.cubicTo(x1, y1, x2, y2, x, y))
    pen.set_close_path_func(lambda path: path.close())
    outline = skia.Path()
    font.draw_glyph(index, pen, outline)
    return outline


@cache
def words(text: str, face: Path, size: float, *, tracking: float = 0, slant: float = 0, align: float = 0) -> skia.Path:
    """One line of type on the baseline y = 0.

    `tracking` is in ems and `slant` is a shear. `align` is the share of the ink's width that lies left of
    x = 0: 0 sets it flush left, 0.5 centres it.
    """
    font = hb.Font(hb.Face(face.read_bytes()))
    run = hb.Buffer()
    run.add_str(text)
    run.guess_segment_properties()
    hb.shape(font, run)
    line, x = skia.Path(), 0.0
    for info, position in zip(run.glyph_infos, run.glyph_positions, strict=True):
        line.addPath(_glyph(font, info.codepoint), x + position.x_offset, position.y_offset)
        x += position.x_advance + tracking * font.face.upem
    unit = size / font.face.upem
    line.transform(skia.Matrix.MakeAll(unit, slant * unit, 0, 0, -unit, 0, 0, 0, 1))
    ink = line.computeTightBounds()
    return placed(line, -ink.left() - align * ink.width())
