"""The page and its signs in other scripts, and with copy as people paste it."""

import tomllib

import numpy as np
import pytest
from films.codescan.page.visiting import ABOUT, DESKTOP, ROOM, Visitor, placed, scripted, words_of
from overlay.typesetting import ALL, EMOJI, HEBREW, face, seen
from paths import DATA

from codescan_render.films.codescan.page.moment import ChipMoment
from codescan_render.films.codescan.settings import SignLine
from codescan_render.films.codescan.signs import REVEAL_STEPS, Sign
from codescan_render.overlay.items import Rgba, Text


def sample(name, **fonts):
    """Returns the layout of a sample script."""
    folder = DATA / "inputs" / name
    script = tomllib.loads((folder / "input.toml").read_text(encoding="utf-8"))
    return scripted(
        words=script["words"], fonts={key: folder / file for key, file in script.get("fonts", {}).items()} | fonts
    )


def lead_of(layout):
    about = Visitor(layout).go(ABOUT).moment.about
    return [item for item in layout.about.items(about) if isinstance(item, Text) and item.size == 32 - 1 / 64]


def test_chinese_wraps_at_full_size():
    lines = lead_of(sample("text-cjk-wrap"))
    assert len(lines) >= 3 and max(line.width for line in lines) <= 667
    assert len("".join(line.text for line in lines)) == 64 and not any(line.text[0] in "\uff0c。" for line in lines)


def test_a_hebrew_heading_runs_from_the_right_as_the_lead_does_and_the_panel_is_mirrored():
    layout = sample("text-heading-rtl", fallback=[HEBREW])
    heading, [lead] = layout.about.heading, lead_of(layout)
    from_the_left = "".join(letter.text for letter in sorted(heading, key=lambda letter: letter.at))
    assert from_the_left == seen(lead.shaped).replace(" ", "") == "םלועםולש"
    assert heading[0].at[0] + heading[0].width == pytest.approx(1920 - 60, abs=0.1)
    assert layout.about.cards[0][0].rect == scripted().about.cards[2][0].rect


def test_pasted_invisibles_are_a_space_nothing_a_hyphen_and_nothing():
    [lead] = lead_of(sample("text-invisible"))
    plain = lead.face.shape("Une idée ? Un e-mail. Studio™")
    assert [glyph.id for glyph in lead.shaped.glyphs] == [glyph.id for glyph in plain.glyphs]
    assert lead.face.advance("\u202f", 1) == pytest.approx(lead.face.advance(" ", 1) / 2, abs=0.002)


def test_an_emoji_is_drawn_in_colour_after_its_word():
    layout = sample("text-emoji", fallback=[EMOJI])
    red, green, blue = Visitor(layout).go(ABOUT).picture(DESKTOP)[..., :3].astype(int).transpose(2, 0, 1)
    # The first clause is at half strength.
    rows, columns = np.nonzero((red > 115) & (green > 85) & (blue < 45))
    [lead] = lead_of(layout)
    assert len(rows) > 400 and lead.at[1] - 32 < rows.min() < rows.max() < lead.at[1] + 10
    assert lead.at[0] + lead.face.advance("Hello ", 32) < columns.min() < columns.max() < lead.at[0] + lead.width


def typed(label, count):
    chip = scripted(words={"ring_chip": label}, fonts={"fallback": ALL}).chip
    items = placed(chip.items(ChipMoment((500, 500), 1.0, label, "plain", count)))
    return next((item, rect) for item, rect in items if isinstance(item, Text))


def test_the_chip_types_whole_graphemes():
    assert [typed("क्षत्रिय", count)[0].text for count in (1, 2, 8)] == ["क्ष", "क्षत्रि", "क्षत्रिय"]


def test_arabic_letters_hold_their_place_and_form_as_the_chip_types():
    (first, first_box), (whole, whole_box) = typed("عليكم", 1), typed("عليكم", 5)
    assert first_box.right == pytest.approx(whole_box.right, abs=0.02)
    assert first.shaped.glyphs[-1].id == whole.shaped.glyphs[-1].id


def test_the_headline_takes_the_capitals_of_its_language():
    layout = scripted(words={"headline": "iyi"}, fonts={"language": "tr"})
    assert "İYİ" in "".join(words_of(Visitor(layout).go(ROOM).items()))


def sign(text):
    line = SignLine(text=text, position=(0, 0, 0), size=1, fade_in=(2, 1))
    return Sign(line, face("display", fallback=ALL), np.inf, True, "#ffffff").pixels(REVEAL_STEPS)


def test_an_arabic_sign_is_one_unbroken_word():
    columns = np.nonzero(sign("عليكم")[..., 3].max(axis=0) == 255)[0]
    assert len(columns) == np.ptp(columns) + 1 > 200


def test_a_signs_colour_tints_its_letters_and_not_its_emoji():
    def shown(text):
        line = SignLine(text=text, position=(0, 0, 0), size=1, fade_in=(2, 1))
        drawn = Sign(line, face("display", fallback=ALL), np.inf, True, "#0000ff")
        pixels = drawn.pixels(REVEAL_STEPS)
        tinted = pixels[pixels[..., 3] == 255][:, :3] * np.array(Rgba.of(drawn.tint)[:3]) // 255
        return set(map(tuple, tinted.tolist()))

    assert shown("H") == {(0, 0, 255)} < shown("H 😀")
    assert any(red > 230 and blue < 90 for red, _, blue in shown("H 😀"))


def test_the_sample_tone_mark_is_over_its_letter():
    words = tomllib.loads((DATA / "inputs/text-combining-marks/input.toml").read_text(encoding="utf-8"))["words"]
    plain, marked = (np.nonzero(sign(text)[..., 3].T)[0] for text in (words["about"][0], words["about"]))
    assert len(marked) > len(plain) and marked.max() <= plain.max() + 2


def test_a_sign_has_its_emoji_in_colour_and_none_of_its_ink_cut_off():
    pixels = sign("😀 ع\u200bي")
    assert ((pixels[..., 0] > 230) & (pixels[..., 2] < 90) & (pixels[..., 3] == 255)).sum() > 10_000
    assert not pixels[[0, -1], :, 3].any()
