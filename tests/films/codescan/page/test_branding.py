"""What a script can change: the switches, words, theme, team and safe area."""

import datetime
import itertools
import pickle

import numpy as np
import pytest
from films.codescan.page.visiting import (
    ABOUT,
    CAROUSEL,
    CLOSING,
    DESKTOP,
    PHONE,
    ROOM,
    TABLET,
    TEAM,
    Visitor,
    laid_out,
    on_tour,
    placed,
    scripted,
    words_of,
)
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.settings import PageSwitches, Words
from codescan_render.films.codescan.page.state import SceneHover
from codescan_render.overlay.fonts import SANS, SANS_BOLD
from codescan_render.overlay.items import Text
from codescan_render.overlay.painter import Painter

ACTS = (ROOM, CAROUSEL, TEAM, ABOUT, CLOSING)
SHOWN_AT = {"cases": CAROUSEL, "black": 0.85, "team": TEAM, "about": ABOUT, "closing": CLOSING}
SOCIAL = {"top": 0.12, "right": 0.14, "bottom": 0.22, "left": 0.05}


def lengthened(times):
    words = {key: " ".join([value] * times) for key, value in Words() if isinstance(value, str)}
    words |= {"lead": Words().lead * times, "cards": [Words().cards[0].text * times] * 4}
    tagged = {"name": "Þórður Nguyễn-Łukasiewicz " * times, "tags": ["Art direction and strategy"] * 2 * times}
    return {"words": words, "works": [tagged] * 3, "team": [tagged] * 5}


def people(count):
    return [{"name": f"Person {number}"} for number in range(count)]


def pointing(layout):
    visitor = Visitor(layout).move((0.5 * layout.viewport.width, 0.45 * layout.viewport.height))
    visitor.hover = SceneHover("work")
    return visitor


@pytest.mark.parametrize("name", PageSwitches.model_fields)
def test_every_switch_changes_the_picture(name):
    ticks = 30 if name == "preloader" else 200
    on, off = (pointing(laid_out(overlay={name: state})).go(SHOWN_AT.get(name, ROOM), ticks) for state in (True, False))
    assert not np.array_equal(on.picture(), off.picture())


def test_with_every_switch_off_nothing_is_drawn():
    visitor = pointing(laid_out(overlay=dict.fromkeys(PageSwitches.model_fields, False)))
    for scroll in ACTS:
        assert visitor.go(scroll, 30).items() == () and not visitor.hides_scene


@pytest.mark.parametrize("off", ["cursor", "black", "team", "preloader"])
def test_the_scene_is_said_to_be_hidden_only_when_it_is(off):
    visitor, size, hidden = Visitor(laid_out(overlay={off: False})), Size(161, 91), []
    for scroll in (ROOM, 0.45, TEAM, 0.62, ABOUT, 0.8):
        visitor.go(scroll, 60)
        hidden.append(np.array_equal(visitor.picture(size, (255, 0, 0)), visitor.picture(size, (0, 0, 255))))
        assert visitor.hides_scene == hidden[-1], scroll
    assert any(hidden)


@pytest.mark.parametrize("scroll", [TEAM - 1e-4, ABOUT + 1e-7])
def test_a_scroll_that_has_all_but_reached_a_panel_hides_the_scene(scroll):
    visitor, size = Visitor(laid_out()).go(scroll, 60), Size(161, 91)
    assert not visitor.acts.covered and visitor.hides_scene
    assert np.array_equal(visitor.picture(size, (255, 0, 0)), visitor.picture(size, (0, 0, 255)))


def test_a_frame_is_the_same_alone_in_sequence_and_from_a_pickled_layout():
    layout, size = laid_out(), Size(480, 270)
    painter, copy = Painter(size, DESKTOP), pickle.loads(pickle.dumps(layout))
    for _, visitor in on_tour(layout, [1.5, 1.6, 12.2, 23.1, 28.7, 31.6, 31.7, 36.8, 36.9, 39.9, 42.9]):
        visitor.layout, frame = layout, np.full((270, 480, 4), (40, 60, 70, 255), np.uint8)
        painter.paint(frame, visitor.items())
        visitor.layout = copy
        assert np.array_equal(frame, visitor.picture(size))


def test_every_word_can_be_changed_and_none_of_the_pages_is_left():
    words = {key: f"Q{key.upper()}" for key, value in Words() if isinstance(value, str)}
    words |= {"lead": ["QLEAD"], "cards": ["QCARDS"], "tag_brackets": ["{", "}"], "readout_brackets": ["<", ">"]}
    subjects = [{"name": "QNAME", "tags": ["QTAG"]}] * 3
    visitor, shown = pointing(laid_out(words=words, works=subjects, team=subjects)), ""
    hovers = [SceneHover("work"), SceneHover("noise"), None, None, SceneHover("closing")]
    for scroll, visitor.hover in zip(ACTS, hovers, strict=True):
        shown += "".join(words_of(visitor.go(scroll, 200).items()))
    assert all(value in shown for value in [*filter(lambda value: isinstance(value, str), words.values()), "{QTAG}"])
    assert "QLEAD" in shown and "QCARDS" in shown and shown == shown.upper() and not set(shown) & set("[]()")


def test_empty_words_are_left_out():
    words = {key: "" for key, value in Words() if isinstance(value, str)} | {"lead": [], "cards": [""]}
    visitor = pointing(laid_out(words=words, works=[{"name": ""}] * 3, team=[{"name": ""}] * 3))
    for scroll in ACTS:
        assert all(text.startswith("[ 0") for text in words_of(visitor.go(scroll, 200).items()))
        visitor.picture()


def test_a_toml_date_is_spelled_as_the_page_spells_it():
    assert "[ 01 / 03 / 27 ]" in words_of(laid_out(words={"date": datetime.date(2027, 3, 1)}).readouts.items(0))


@pytest.mark.parametrize(
    ("settings", "place"),
    [
        ({"words": {"headline": "Жар"}}, "words.headline"),
        ({"words": {"closing_chip": "Ж"}}, "words.closing_chip"),
        ({"words": {"cards": ["ok", "Ж"]}}, r"words.cards.2"),
        ({"team": [*people(3), {"name": "Жанна"}]}, r"team.4.name"),
        ({"works": [{"name": "Ok", "tags": ["Ж"]}] * 3}, r"works.1.tags"),
    ],
)
def test_a_character_the_font_lacks_is_refused_with_its_place(settings, place):
    with pytest.raises(BadInput, match=f'^{place}: .*"Ж"'):
        laid_out(**settings)


@pytest.mark.parametrize(
    "settings",
    [
        *({"theme": {name: "#ff5c39"}} for name in ("accent", "ink", "text", "panel", "nav")),
        {"fonts": {"sans": SANS_BOLD}},
        {"fonts": {"sans_bold": SANS}},
        {"fonts": {"display": SANS}},
    ],
)
def test_colours_and_fonts_reach_the_picture(settings):
    own, changed = (Visitor(laid_out(**given)).go(ABOUT, 200).picture() for given in ({}, settings))
    assert not np.array_equal(own, changed)


def test_a_logo_takes_the_marks_place(tmp_path):
    Image.new("RGB", (600, 100), "#ff00ff").save(tmp_path / "logo.png")
    visitor = Visitor(laid_out(theme={"logo": tmp_path / "logo.png"})).go(ROOM)
    rows, columns = np.nonzero((visitor.picture(DESKTOP) == (255, 0, 255, 255)).all(axis=2))
    assert "< >" not in words_of(visitor.items())
    assert 821 < columns.min() < columns.max() < 905 and 16 < rows.min() < rows.max() < 57
    assert np.ptp(columns) / np.ptp(rows) == pytest.approx(6, rel=0.15)
    with pytest.raises(BadInput, match=r"nowhere\.png"):
        laid_out(theme={"logo": tmp_path / "nowhere.png"})


@pytest.mark.parametrize("count", range(3, 15))
def test_any_team_follows_itself_round_the_ring_without_a_seam(count):
    team = scripted(team=people(count)).team
    assert all(team.member(slot + 1) == (team.member(slot) + 1) % count for slot in range(-30, 30))


def test_the_pages_own_team_keeps_the_pages_fourteen_slots_unless_told_otherwise():
    assert [laid_out().team.member(slot) for slot in (-1, 7, 8, 14)] == [5, 7, 0, 0]
    assert laid_out(motion={"ring": {"endless": True}}).team.member(-1) == 7


def test_a_script_leaves_no_short_word_alone_on_the_headlines_last_line():
    def last_line(make):
        letters = make(words={"headline": "We make the past feel ok"}).hero.heading
        return "".join(letter.text for letter in letters if letter.at[1] == letters[-1].at[1])

    assert (last_line(laid_out), last_line(scripted)) == ("FEELOK", "PASTFEELOK")


def test_changing_one_word_moves_nothing_else():
    own, changed = laid_out(), laid_out(words={"closing": "Call us"}, team=people(8))
    assert (own.about.cards, own.nav.items) == (changed.about.cards, changed.nav.items)
    assert changed.team.member(-1) == 5


def test_a_script_mends_the_page_even_if_it_changes_no_word():
    low = Size(1024, 300)
    own, mended = (max(card[0].rect.bottom for card in make(low).about.cards) for make in (laid_out, scripted))
    assert mended < low.height < own
    assert scripted().team.member(-1) == 7


@pytest.mark.parametrize("settings", [{"team": people(2)}, {"team": people(15)}, {"works": people(9)}])
def test_counts_out_of_range_are_refused(settings):
    with pytest.raises(BadInput, match=next(iter(settings))):
        laid_out(**settings)


@pytest.mark.parametrize("viewport", [DESKTOP, TABLET, PHONE, Size(1024, 576), Size(640, 480)], ids=str)
@pytest.mark.parametrize(("times", "safe_area"), [(1, SOCIAL), (3, {}), (3, SOCIAL)])
def test_copy_stays_in_the_safe_area_and_never_overlaps(viewport, times, safe_area):
    layout = scripted(viewport, safe_area=safe_area, **lengthened(times))
    visitor = Visitor(layout)
    for scroll in ACTS:
        # Long enough for the last act's slowest letter to have gone.
        texts = [(item.text, rect) for item, rect in placed(visitor.go(scroll).items()) if isinstance(item, Text)]
        for text, rect in texts:
            assert layout.sheet.area.holds(rect[:2]) and layout.sheet.area.holds(rect[2:]), text
        for (one, a), (other, b) in itertools.combinations(texts, 2):
            shared = min(a.right, b.right) - max(a.left, b.left), min(a.bottom, b.bottom) - max(a.top, b.top)
            assert min(shared) < 0.01, (one, other)


def test_nothing_but_full_frame_layers_enters_the_insets():
    visitor = Visitor(scripted(PHONE, safe_area=SOCIAL, overlay={"cursor": False})).move((440.0, 790.0))
    visitor.hover = SceneHover("work")
    left, top, right, bottom = visitor.layout.sheet.area
    for scroll, ticks, colour in ((ROOM, 30, (219, 255, 254)), (ROOM, 200, (40, 60, 70)), (ABOUT, 200, (0, 0, 0))):
        frame = visitor.go(scroll, ticks).picture(PHONE)[..., :3]
        assert (frame != colour).any()
        frame[top:bottom, left:right] = colour
        assert (frame == colour).all()


@pytest.mark.parametrize("viewport", [Size(64, 64), Size(8192, 64), Size(64, 8192)], ids=str)
def test_the_oddest_viewports_still_draw(viewport):
    visitor = pointing(scripted(viewport, team=people(4)))
    for scroll in (*ACTS, 0.45, 0.62):
        assert visitor.go(scroll, 60).picture()[..., 3].min() == 255


@pytest.mark.parametrize(("viewport", "shown"), [(DESKTOP, True), (TABLET, True), (Size(960, 540), False)])
def test_the_teams_counter_is_left_out_where_it_would_touch_the_ring(viewport, shown):
    words = words_of(Visitor(scripted(viewport)).wait(200).go(TEAM).items())
    assert any("/ 08" in text for text in words) == shown
