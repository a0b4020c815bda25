"""Marks, kerning and symbols with no font named."""

import itertools
import unicodedata

import numpy as np
import pytest
from fontTools.ttLib import TTFont, newTable
from fontTools.ttLib.tables.S_V_G_ import SVGDocument
from overlay.typesetting import EMOJI, HEBREW, WHITE, face, painted

from codescan_render.core.errors import BadInput
from codescan_render.films.codescan.page.stylesheet import SOLID_DISPLAY
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD, SERIF, SYMBOLS
from codescan_render.overlay.items import Text
from codescan_render.overlay.unicode import cleaned

BUILT_IN = pytest.mark.parametrize("font", [SANS, SANS_BOLD, DISPLAY, SOLID_DISPLAY, SERIF], ids=lambda path: path.stem)
TONES = "\u0300\u0301\u0302\u0304\u030c"
COMMON = "♪♫♬♥♡★☆✓✔✗→←↑↓•…™©®€£₦₹№°±×÷½⅓≈≤▶■●"


def inks(typeface, text, **how):
    """Returns the left, bottom, right and top of each glyph."""
    glyphs = typeface.shape(typeface.require(text, "copy"), **how).glyphs
    return np.array([np.add(typeface.fonts[each.font].ink(each.id), (each.x, each.y) * 2) for each in glyphs])


@BUILT_IN
@pytest.mark.parametrize("lettered", [False, True])
def test_a_tone_mark_is_over_its_letter_and_clear_of_it(font, lettered):
    typeface, seen = face(sans=font), 0
    for letter, marks in itertools.product("ọẹṣịụmnpəąçỌẸṢỊỤMNPĄÇ", [*TONES, "\u0304\u0301"]):
        if letter == "ə" and font == SERIF:
            continue
        base, *others = inks(typeface, letter + marks, lettered=lettered)
        top = base[3]
        for left, bottom, right, mark_top in others:
            assert base[0] - 0.03 < (left + right) / 2 < base[2] + 0.03, letter + marks
            if mark_top > 0.3:
                assert top - 0.04 < bottom < top + 0.2, letter + marks
                top, seen = mark_top, seen + 1
    assert seen > 80


@BUILT_IN
def test_a_mark_takes_the_place_of_the_dot_of_an_i_and_adds_no_width(font):
    typeface = face(sans=font)
    assert inks(typeface, "ị\u0301")[0, 3] == pytest.approx(inks(typeface, "\u0131")[0, 3])
    assert typeface.advance(cleaned("Ọ\u0301"), 1) == typeface.advance("Ọ", 1)


@BUILT_IN
@pytest.mark.parametrize("pair", ["Tę", "ŁT", "Tọ"])
def test_letters_beyond_latin_1_are_kerned_against_plain_ones(font, pair):
    typeface = face(sans=font)
    assert typeface.advance(pair, 1) < sum(typeface.advance(letter, 1) for letter in pair) - 0.005


@BUILT_IN
def test_common_symbols_are_drawn(font):
    typeface = face(sans=font)
    assert typeface.require(COMMON, "copy") == COMMON
    pictures = [painted([Text((40, 60), symbol, typeface, 40, WHITE)]) for symbol in COMMON]
    assert all(map(np.any, pictures)) and len({picture.tobytes() for picture in pictures}) == len(COMMON)


@pytest.mark.parametrize("symbol", ["™", "™\ufe0f"])
def test_a_users_fallback_comes_before_the_symbols(symbol):
    for fallback, source in ([], SYMBOLS), ([EMOJI], EMOJI):
        typeface = face(sans=HEBREW, fallback=fallback)
        assert [typeface.fonts[glyph.font].asset.path for glyph in typeface.shape(symbol).glyphs] == [source]


def test_the_symbols_stand_in_for_no_emoji():
    assert all(unicodedata.east_asian_width(chr(code)) != "W" for code in TTFont(SYMBOLS).getBestCmap())
    with pytest.raises(BadInput, match=r"U\+2705 .* Name a font file"):
        face().require("✅", "copy")


def test_a_glyph_that_has_its_colours_only_as_svg_is_refused(tmp_path):
    font = TTFont(HEBREW)
    glyph = font.getGlyphID(font.getBestCmap()[ord("ש")])
    font["SVG "] = newTable("SVG ")
    font["SVG "].docList = [SVGDocument(f'<svg><path id="glyph{glyph}" d="M0 0h9v9z"/></svg>', glyph, glyph)]
    font.save(tmp_path / "colour.ttf")
    typeface = face(fallback=[tmp_path / "colour.ttf"])
    assert typeface.require("Hi ל", "copy")
    with pytest.raises(BadInput, match=r'copy: the font colour\.ttf has "ש" as an SVG glyph'):
        typeface.require("Hi ש", "copy")
