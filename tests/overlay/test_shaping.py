"""Shaping, direction, line breaks and capitals."""

import pickle

import pytest
from overlay.typesetting import ALL, ROOMY, WHITE, face, painted, seen, style

from codescan_render.core.errors import BadInput
from codescan_render.overlay.items import Rgba
from codescan_render.overlay.scatter import scattered
from codescan_render.overlay.typeset import START, TextBox, lettered, paragraph, tags, wrapped
from codescan_render.overlay.unicode import capitals, unbreakable


def ids(text):
    return [glyph.id for glyph in style().face.shape(text).glyphs]


def test_each_letter_of_an_arabic_heading_keeps_the_form_that_joins_it():
    letters = lettered("علي", style(), ROOMY).texts
    # A zero-width joiner asks for the initial, medial and final form.
    forms = [ids(form) for form in ("ع\u200d", "\u200dل\u200d", "\u200dي")]
    assert [[glyph.id for glyph in letter.shaped.glyphs] for letter in letters] == forms
    assert forms[1] != ids("ل") and letters[0].at[0] > letters[1].at[0] > letters[2].at[0]


def test_a_letters_repr_tells_its_forms_apart():
    initial, isolated = (lettered(word, style(), ROOMY).texts[-1] for word in ("لي", "ي"))
    assert initial.at == isolated.at and initial.text == isolated.text and repr(initial) != repr(isolated)
    assert (painted([pickle.loads(pickle.dumps(initial))]) == painted([initial])).all()


def test_a_devanagari_syllable_moves_as_one_with_its_vowel_before_it():
    assert [letter.text for letter in lettered("क्षत्रिय", style(), ROOMY).texts] == ["क्ष", "त्रि", "य"]
    assert len(ids("क्ष")) == 1 and ids("कि")[1:] == ids("क")


@pytest.mark.parametrize("text", ["سلام عليكم", "क्षत्रिय किय"])
def test_a_resolved_heading_of_a_joined_script_is_the_line_set_whole(text):
    letters = lettered(text, style(), ROOMY).at(10, 10)
    whole = painted(paragraph(text, style(), ROOMY).at(10, 10))
    assert whole.max() == 255 and abs(painted(scattered(letters, (1.0,) * len(letters), 14)) - whole).max() <= 1


def test_a_mark_stays_on_its_letter():
    [letter] = lettered("ש\u05b8\u05c1", style(), ROOMY).texts
    assert len(letter.shaped.glyphs) > 1 and letter.width == style().advance("ש")


@pytest.mark.parametrize(
    ("text", "language", "from_the_left"),
    [
        ("שלום עולם", "en", "םלוע םולש"),
        ("go שלום 12 now", "en", "go 12 םולש now"),
        ("שלום Web 3.0!", "en", "!Web 3.0 םולש"),
        ("Web שלום", "en", "Web םולש"),
        ("Web שלום", "he", "םולש Web"),
        ("00 : 04", "he", "00 : 04"),
        ("שלום \u2066C++\u2069", "en", "C++ םולש"),
    ],
)
def test_mixed_directions_are_ordered_by_the_bidi_algorithm(text, language, from_the_left):
    line = face(fallback=ALL, language=language).shape(text)
    assert seen(line).replace("\u2066", "").replace("\u2069", "") == from_the_left


def test_brackets_are_mirrored_in_right_to_left_text():
    glyphs = ids("(שלום)")
    assert [glyphs[0], glyphs[-1]] == ids("()")


def test_a_line_takes_its_direction_from_its_paragraph_and_starts_on_that_side():
    block = paragraph("שלום עולם Web!", style(), TextBox(style().advance("שלום עולם") + 1, 999, "copy"), START)
    first, second = block.between(0, 500, 0)
    assert seen(second.shaped) == "!Web"
    assert [text.at[0] + text.width for text in (first, second)] == pytest.approx([500, 500])


def test_coloured_clauses_and_tags_run_from_the_right():
    red = Rgba(255, 0, 0)
    clauses = wrapped((("שלום", red), ("עולם", WHITE)), style(), 999, START).texts
    assert [text.colour for text in sorted(clauses, key=lambda text: text.at)] == [WHITE, red]
    row = tags(["שלום", "עולם"], style(), ROOMY, (10, 0)).texts
    assert [text.text for text in sorted(row, key=lambda text: text.at)] == ["עולם", "שלום"]


def test_tracking_spaces_latin_and_leaves_arabic_joined():
    for word, gaps in (("ABC", 2), ("علي", 0)):
        plain, tracked = (lettered(word, style(), ROOMY, tracking=ems).width for ems in (0, 0.5))
        assert tracked - plain == pytest.approx(20 * gaps)


def test_lines_of_a_tall_script_never_touch():
    block = lettered("عي\nكل", style(leading=0.6), ROOMY)
    upper, lower = (
        painted(texts).any(axis=(1, 2)).nonzero()[0] for texts in (block.at(0, 20)[:2], block.at(0, 20)[2:])
    )
    assert upper.max() < lower.min()


@pytest.mark.parametrize(
    ("text", "language", "heading", "pieces"),
    [
        ("front-end e\u2011mail a\u00a0b", "en", False, "front-|end |e\u2011mail |a\u00a0b"),
        ("你好，世界。", "zh", False, "你|好，|世|界。"),
        ("ティー。", "ja", False, "ティー。"),
        ("私たちは過去を見る", "ja", True, "私たちは|過去を|見る"),
        ("เราสร้างสิ่งใหม่", "th", False, "เรา|สร้าง|สิ่ง|ใหม่"),
    ],
)
def test_lines_may_break_where_their_language_allows(text, language, heading, pieces):
    assert [text[start:end] for start, end in unbreakable(text, language, heading)] == pieces.split("|")


def test_a_soft_hyphen_shows_only_where_the_line_breaks():
    whole, broken = (paragraph("Donau\u00adschiff", style(), TextBox(width, 999, "copy")) for width in (999, 170))
    assert whole.width == pytest.approx(style().advance("Donauschiff"))
    assert [text.text for text in broken.texts] == ["Donau-", "schiff"]


@pytest.mark.parametrize(
    ("pasted", "plain"),
    [
        ("\ufeffa\u200b\u2060b\u200e\u202c", "ab"),
        ("a\tb\x00\x1b\ufffc", "a b"),
        ("a\r\nb\u2028c\x0bd", "a\nb\nc\nd"),
        ("a\u2010b\u3164c", "a-b c"),
        ("\u200b", ""),
    ],
)
@pytest.mark.parametrize("setter", [paragraph, lettered])
def test_invisible_characters_draw_as_they_do_where_they_were_copied(pasted, plain, setter):
    ours, right = (painted(setter(text, style(20, fallback=[]), ROOMY).at(5, 0)) for text in (pasted, plain))
    assert (ours == right).all()


def test_a_space_that_the_font_lacks_has_its_own_width():
    assert style(fallback=[]).advance("\u2003") == 40


def test_bytes_from_a_terminal_that_is_not_utf8_are_refused():
    with pytest.raises(BadInput, match="copy: not UTF-8"):
        paragraph("caf\udce9", style(), ROOMY)


def test_an_emoji_does_not_shift_the_breaks_after_it():
    assert unbreakable("😀 ab cd", "en") == ((0, 2), (2, 5), (5, 7))


def test_endless_copy_is_refused_before_it_is_shaped():
    with pytest.raises(BadInput, match="copy: too long: the limit is 5000"):
        paragraph("word " * 200_000, style(), ROOMY)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("istanbul ılık", "tr-TR", "İSTANBUL ILIK"),
        ("istanbul straße", "en", "ISTANBUL STRASSE"),
        ("Μάιος ή ταΐζω café", "el", "ΜΑΪΟΣ Ή ΤΑΪΖΩ CAFÉ"),
        ("i\u0307\u0300", "lt", "Ì"),
        ("თბილისი a", "ka", "თბილისი A"),
    ],
)
def test_capitals_follow_the_language(text, language, expected):
    assert capitals(text, language) == expected
