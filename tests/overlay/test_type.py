import pytest

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.overlay.font_files import fonts_in
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD, Typeface
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.typeset import CENTRE, TextBox, TextStyle, lettered, paragraph, tags

EVERY_FONT = pytest.mark.parametrize("path", [SANS, SANS_BOLD, DISPLAY], ids=lambda path: path.stem)


def style(path=SANS, size=16.0, leading=1.2):
    return TextStyle(Typeface(fonts_in(Asset.at(path))), size, leading, Rgba(255, 255, 255))


@EVERY_FONT
def test_the_fonts_kern_and_have_accented_latin(path):
    face = Typeface(fonts_in(Asset.at(path)))
    assert face.advance("AV", 100) < face.advance("A", 100) + face.advance("V", 100) - 0.5
    face.require("Zoë Łukasiewicz Şahin Nguyễn Þórður Dvořák — Zoe\u0308", "name")


def test_a_missing_character_is_named():
    with pytest.raises(BadInput, match=r'words.intro: .*ChakraPetch-Regular.ttf has no "Ж" \(U\+0416 CYRILLIC'):
        Typeface(fonts_in(Asset.at(SANS))).require("Hello Ж", "words.intro")


@pytest.mark.parametrize("contents", [b"not a font", SANS.read_bytes()[:3000]], ids=["text", "cut short"])
def test_a_file_that_is_not_a_font_is_refused(tmp_path, contents):
    (tmp_path / "brand.ttf").write_bytes(contents)
    with pytest.raises(BadInput, match=r"brand\.ttf: not a font"):
        Typeface(fonts_in(Asset.at(tmp_path / "brand.ttf")))


def test_copy_wraps_at_spaces_and_newlines_only():
    width = style().advance("one two") + 1
    block = paragraph("one two six\nten a\u00a0ton", style(), TextBox(width, 999, "copy"))
    assert [text.text for text in block.texts] == ["one two", "six", "ten", "a\u00a0ton"]
    assert {text.size for text in block.texts} == {16}


@pytest.mark.parametrize(
    ("size", "measure", "last"),
    [(11.37778, 292.265625, "a"), (14.22222, 365.328125, "keep"), (15.99999, 410.984375, "keep")],
)
def test_a_line_that_is_just_full_breaks_where_chromium_breaks_it(size, measure, last):
    text = "We make identity, art direction, and websites that keep a room quiet"
    assert paragraph(text, style(size=size), TextBox(measure, 999, "copy")).texts[0].text.split()[-1] == last


@pytest.mark.parametrize("text", ["many short words " * 12, "Donaudampfschifffahrtsgesellschaft"])
def test_long_copy_is_set_smaller_but_not_needlessly(text):
    block = paragraph(text, style(), TextBox(150, 60, "copy"))
    assert block.width <= 150 and block.height <= 60
    assert block.width > 135 or block.height > 50


def test_copy_that_could_not_be_read_is_refused():
    with pytest.raises(BadInput, match=r"words\.menu: too long"):
        paragraph("word " * 500, style(), TextBox(60, 20, "words.menu"))


def test_a_heading_is_single_letters_with_composed_accents():
    block = lettered("Zoe\u0308 Vik", style(DISPLAY, 72, 1), TextBox(999, 72, "heading"), CENTRE)
    assert [text.text for text in block.texts] == list("ZoëVik")
    assert block.texts[0].at[0] == pytest.approx(-block.width / 2)


def test_tags_stay_whole_in_centred_rows():
    block = tags(["Art direction"] * 3, style(), TextBox(230, 999, "tags"), (20, 4))
    first, second, third = (text.at for text in block.texts)
    width = style().advance("Art direction")
    assert (first[0], second[0], third[0]) == pytest.approx((-width - 10, 10, -width / 2))
    assert third[1] - first[1] == pytest.approx(style().line + 4)
