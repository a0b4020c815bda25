import pytest
from films.codescan.page.visiting import (
    ABOUT,
    CAROUSEL,
    CLOSING,
    DESKTOP,
    PHONE,
    ROOM,
    TEAM,
    Visitor,
    laid_out,
    words_of,
)

from codescan_render.films.codescan.page.controls import ease_entrance
from codescan_render.films.codescan.page.ring import STEP, front_slot
from codescan_render.films.codescan.page.stack import cell_offsets, wave_rows
from codescan_render.films.codescan.page.state import SceneHover
from codescan_render.timeline.interpolation import between


def at(scroll, viewport=DESKTOP, **settings):
    return Visitor(laid_out(viewport, **settings)).go(scroll)


def test_the_intro_is_done_on_tick_70():
    visitor = Visitor(laid_out()).wait(70)
    assert not visitor.page.intro_done and visitor.hides_scene
    assert visitor.wait().page.intro_done
    assert not visitor.wait().hides_scene


def test_the_clock_shows_hundredths_on_every_other_tick():
    readouts = laid_out().readouts
    assert [words_of(readouts.items(tick))[-1] for tick in (2, 3, 3604)] == [
        "[ 00 : 00 : 03 ]",
        "[ 00 : 00 : 03 ]",
        "[ 01 : 00 : 06 ]",
    ]


@pytest.mark.parametrize("u", [0, 0.05, 0.25, 0.5, 0.9, 1])
def test_hovers_ease_on_the_entrance_curve(u):
    x, y = 3 * (1 - u) ** 2 * u * 0.2 + u**3, 3 * (1 - u) * u**2 + u**3
    assert ease_entrance(x) == pytest.approx(y, abs=1e-9)


def test_the_first_letter_to_arrive_is_the_last_to_leave():
    visitor = Visitor(laid_out()).wait(90)
    arriving = visitor.moment.headline
    leaving = visitor.wait(600).go(0.04, 20).moment.headline
    assert arriving.index(max(arriving)) == leaving.index(max(leaving))


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=str)
def test_a_click_turns_the_carousel_and_restarts_the_caption(viewport):
    visitor = at(CAROUSEL, viewport)
    on_previous, on_next = (button.rect.centre for button in visitor.layout.cases.turns)
    assert (visitor.click(on_next), visitor.click(on_previous)) == (1, -1)
    assert visitor.moment.cases.swap == 0
    assert visitor.wait(10).moment.cases.hovers == (1, 0)
    assert visitor.moment.cursor.shape == "hand" and visitor.moment.cursor.press > 0


def test_a_click_needs_one_shown_button_at_both_ends():
    visitor = at(CAROUSEL)
    page, (on_previous, on_next) = visitor.page, (button.rect.centre for button in visitor.layout.cases.turns)
    page.press(on_previous)
    assert page.release(on_next) == 0
    page.press(on_next)
    visitor.go(0.4, 1)
    assert page.release(on_next) == 0 and not page.cases_shown


def test_the_chip_types_26_characters_a_second_and_restarts_on_a_new_label():
    visitor = at(ROOM).move((500.0, 400.0))
    visitor.hover = SceneHover("noise")
    assert visitor.wait().moment.chip == ((500, 400), 0.18, "Coming soon...", "noise", 0)
    assert "Coming" in words_of(visitor.wait(17).items())
    visitor.hover = SceneHover("work", 1)
    assert {"Ha", "Explore"} <= set(words_of(visitor.wait(6).items()))
    visitor.hover = None
    assert "Halcyon" in words_of(visitor.wait(15).items())
    assert "Halcyon" not in words_of(visitor.wait(40).items())


def test_a_slow_drag_of_one_step_turns_the_ring_one_slot():
    visitor = at(TEAM)
    page, (x, y) = visitor.page, visitor.page.card_point(0)
    assert visitor.move((x, y)).wait().moment.cursor.shape == "grab"
    page.press((x, y))
    assert visitor.move((x + page.ring_step, y)).wait().moment.cursor.shape == "grabbing"
    visitor.move(visitor.pointer)
    page.release(visitor.pointer)
    assert visitor.wait(60).page.team_angle == pytest.approx(-STEP)


def test_a_throw_coasts_on_and_lands_exactly_on_a_card():
    visitor = at(TEAM).move((900.0, 500.0))
    visitor.page.press(visitor.pointer)
    visitor.move((860.0, 500.0)).page.release(visitor.pointer)
    # 6.4° dragged, then a geometric series of 6.4 / (1 − 0.94): 113° in all.
    assert visitor.wait(200).page.team_angle == 4 * STEP


@pytest.mark.parametrize(("viewport", "slots"), [(DESKTOP, -3), (DESKTOP, 2), (PHONE, 1)])
def test_a_tap_brings_a_card_to_the_front(viewport, slots):
    visitor = at(TEAM, viewport)
    point = visitor.page.card_point(slots)
    assert (point[0] < viewport.width / 2) == (slots > 0)
    visitor.click(point)
    assert visitor.wait(90).page.team_angle == -slots * STEP


def test_the_ring_answers_only_while_it_is_up_and_not_through_the_nav():
    visitor = at(ABOUT)
    page = visitor.page
    page.key("ArrowRight")
    assert page.card_point(0) is None and visitor.wait(30).page.team_angle == 0
    visitor.go(TEAM, 1).move((960.0, 30.0)).page.press(visitor.pointer)
    assert visitor.move((990.0, 30.0)).wait().page.team_angle == 0
    assert page.card_point(5) is None
    page.key("ArrowLeft")
    assert front_slot(visitor.wait(30).page.team_angle) == -1


def test_the_about_cards_rise_one_after_another():
    first, second, third = at(TEAM).go(ABOUT, 30).moment.about.cards
    assert 1 > first > second > third > 0


def test_the_wave_fills_and_clears_from_the_bottom():
    assert cell_offsets(3) == pytest.approx([0.408349, 0.816698, 0.327910], abs=1e-6)
    motion, full = laid_out().settings.motion.panels, 2**107 - 1
    arriving, clearing = (wave_rows(0.5, flag, DESKTOP, motion) for flag in (False, True))
    assert (arriving[0], arriving[-1]) == (0, full) and 0 < arriving[30] < full
    assert clearing == tuple(full - row for row in arriving)


def test_the_cursor_fades_in_where_it_appears_and_out_where_it_left():
    visitor = at(ROOM)
    before, after = visitor.moment, visitor.move((300.0, 200.0)).wait().moment
    assert between(before, after, 0.5).cursor.opacity == 0
    assert 0 < visitor.wait(2).moment.cursor.opacity < 0.5 < visitor.wait(10).moment.cursor.opacity
    cursor = visitor.move(None).wait(60).moment.cursor
    assert cursor.at == (300, 200) and cursor.opacity < 0.001


def test_the_sets_edge_is_asked_for_only_when_the_rule_shows():
    asked = []
    visitor = at(ROOM)
    for scroll in (ROOM, CAROUSEL, TEAM, ABOUT, 0.76, CLOSING):
        visitor.go(scroll, 1).items(lambda y: asked.append(y) or 900.0)
    assert asked == [pytest.approx(625.68, abs=0.05)]
