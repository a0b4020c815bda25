"""The built-in fonts, and the `Typeface`: a font with its fallbacks and language, which measures and shapes text."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from codescan_render.core.errors import BadSetting
from codescan_render.overlay.font_files import Font
from codescan_render.overlay.shaping import Line, font_for, shape
from codescan_render.overlay.unicode import capitals, cleaned, graphemes, visible

_FOLDER = Path(__file__).parent.parent / "fonts"
SANS = _FOLDER / "ChakraPetch-Regular.ttf"
SANS_BOLD = _FOLDER / "ChakraPetch-SemiBold.ttf"
DISPLAY = _FOLDER / "BigShouldersInline-Regular.ttf"
SERIF = _FOLDER / "SourceSerifPro-Regular.ttf"
SYMBOLS = _FOLDER / "CodescanSymbols-Regular.ttf"
"""The last fallback of every role."""

MAX_CHARACTERS = 5000
"""The length of the longest text that one setting may hold."""


@lru_cache(1024)
def _cleaned_and_lacking(text: str, fonts: tuple[Font, ...]) -> tuple[str, str]:
    """Returns a text cleaned for shaping, and the first of its characters that no font can draw, if there is one."""
    text = cleaned(text)
    distinct = dict.fromkeys(text[start:end] for start, end in graphemes(text))
    return text, next(filter(None, (visible(one) for one in distinct if font_for(one, fonts) is None)), "")


@dataclass(frozen=True)
class Typeface:
    """A font stack, as in CSS: the fonts in the order in which each character tries them, and the text's language.

    A `size` is the height of an em, in whatever unit the answer is wanted in.
    """

    fonts: tuple[Font, ...]
    language: str = "en"

    def shape(self, paragraph: str, start: int = 0, end: int | None = None, *, lettered: bool = False) -> Line:
        """Shapes `paragraph[start:end]` as one line. If `lettered`, letters that do not join are left unkerned."""
        return shape(paragraph, self.fonts, self.language, start, len(paragraph) if end is None else end, lettered)

    def advance(self, text: str, size: float) -> float:
        """Returns how far one kerned line of `text` moves the pen."""
        return self.shape(text).width * size

    def ink_extents(self, line: Line) -> tuple[float, float]:
        """Returns how far a line's glyphs extend above and below its baseline, in ems."""
        boxes = [self.fonts[font].ink(glyph, x, y) for font, glyph, x, y in line.glyphs]
        return max((box.top for box in boxes), default=0), max((-box.bottom for box in boxes), default=0)

    def upper(self, text: str) -> str:
        """Returns `text` in the capitals of the face's language."""
        return capitals(text, self.language)

    def require(self, text: str, place: str) -> str:
        """Returns `text`, the value of the setting `place`, cleaned for shaping. Refuses it if no font can draw it."""
        if len(text) > MAX_CHARACTERS:
            raise BadSetting(place, f"too long: the limit is {MAX_CHARACTERS} characters. Shorten it.")
        if re.search("[\ud800-\udfff]", text):
            raise BadSetting(place, "not UTF-8 text. Write it in a script that is saved as UTF-8.")
        text, lacking = _cleaned_and_lacking(text, self.fonts)
        if lacking:
            raise BadSetting(place, self._lacking(lacking))
        if any(font.harfbuzz.face.has_color_svg for font in self.fonts):
            self._refuse_svg_glyphs(text, place)
        return text

    def _refuse_svg_glyphs(self, text: str, place: str) -> None:
        for cluster in self.shape(text.replace("\n", " ")).clusters:
            for font, glyph in ((self.fonts[glyph.font], glyph.id) for glyph in cluster.glyphs):
                if font.harfbuzz.face.get_glyph_color_svg(glyph).data and not font.has_colour(glyph):
                    cause = f'the font {font.asset.path.name} has "{cluster.text}" as an SVG glyph, which is not drawn'
                    raise BadSetting(place, f"{cause}. Use the font's COLR, CBDT or sbix version.")

    def _lacking(self, grapheme: str) -> str:
        # Where each character is in some font, it is their combination that no one font has.
        missing = next((character for character in grapheme if font_for(character, self.fonts) is None), grapheme)
        codes = ", ".join(f"U+{ord(character):04X} {unicodedata.name(character, '')}".strip() for character in missing)
        shown, name = f'"{missing}" ' if missing.isprintable() else "", self.fonts[0].asset.path.name
        cause = f"the font {name} has no {shown}({codes})"
        if any(font.asset.path != SYMBOLS for font in self.fonts[1:]):
            return f"{cause}, nor has any fallback. Add a font file that has it to fonts.fallback."
        return f'{cause}. Name a font file that has it: fonts.fallback = ["MyFont.ttf"].'
