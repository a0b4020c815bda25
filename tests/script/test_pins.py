"""Pins, the music's time, and `each`."""

from fractions import Fraction

import pytest
from script.directing import moments_at, project, script
from script.test_beats import Table, timed

from codescan_render.core.errors import BadInput
from codescan_render.script.performance import Performance
from codescan_render.script.tempo import Tempo, parse_time


@pytest.mark.parametrize(
    ("text", "beats"), [("2 bars", 6), ("1 bar 2 beats", 5), ("1/2 beat", 0.5), ("1.5 Beats", 1.5)]
)
def test_bars_and_beats_are_exact(text, beats):
    tempo, timing = Tempo(bpm=128, first_beat=0.1, beats_per_bar=3), parse_time(text)
    assert tempo.length(timing, "") == Fraction(beats) * Fraction(60, 128)
    assert tempo.position(timing, "") - tempo.length(timing, "") == Fraction(1, 10)
    assert tempo.position(parse_time(0.3), "") == Fraction(3, 10)


@pytest.mark.parametrize("action", [{"scroll": 1}, {"click": "coin"}])
def test_an_instant_action_adds_no_time_to_its_hold(action):
    assert timed({"hold": 1}, {"at": 11.25, "seconds": 0, "hold": 3.75, **action}).beats[-1].end == 15


@pytest.mark.parametrize("duration", [None, Fraction(4), Fraction(20)])
@pytest.mark.parametrize(
    ("action", "field", "value"),
    [
        ({"click": "coin", "seconds": 0.8}, "button", "up"),
        ({"key": "Escape"}, "key", "Escape"),
        ({"scroll": 1}, "scroll", 1),
        ({"move": [0.1, 0.2], "seconds": 0.2}, "pointer", (0.1, 0.2)),
    ],
)
def test_an_action_lands_on_its_pin(action, field, value, duration):
    schedule = timed({"hold": 1}, {**action, "lands_at": 3, "hold": 2}, duration=duration)
    events = Performance(schedule.cues, Table()).take(schedule.beats[-1].end).events
    assert [event.t for event in events if getattr(event, field) == value] == [3]


def test_the_headline_mark_is_clear_of_the_curtain():
    [moment] = moments_at(project(), "headline")
    assert moment.page.preloader.lift >= 1


def test_a_pin_follows_the_outputs_tempo():
    path = script("hold = 1", 'at = "2 bars", hold = 1', more="bpm = 120\nfirst_beat = 0.5\noutput.slow.bpm = 60")
    assert [project(path, output=output).beats[1].start for output in (None, "slow")] == [4.5, 8.5]


@pytest.mark.parametrize(
    ("beat", "message"),
    [
        ({"at": "2 bars", "hold": 1}, "beats.2: bars and beats need a tempo"),
        ({"at": "soon", "hold": 1}, "beats.2.at: should be seconds"),
        ({"lands_at": 2, "hold": 1}, '"lands_at" goes with an action'),
        ({"lands_at": 2, "at": 1, "scroll": 1}, "one pin"),
        ({"lands_at": 0.5, "scroll": 1}, "cannot land at 0.5 s: its action takes longer"),
        ({"hold": 1, "mark": "a-{n}"}, 'goes with "each"'),
        ({"hold": 1, "each": "work"}, 'beats.2.each: cannot repeat for each "work"'),
    ],
)
def test_a_bad_pin_or_repeat_is_named(beat, message):
    with pytest.raises(BadInput, match=message):
        timed({"hold": 1}, beat)


@pytest.mark.parametrize("count", [3, 5])
def test_a_shot_repeats_for_each_work(count):
    works = ", ".join(f'{{ name = "W{place}" }}' for place in range(count))
    more = f"""works = [{works}]
shot.open.beats = [{{ hold = 1.5 }}, {{ scroll = "carousel", hold = 1 }}]
shot.works.each = "work"
shot.works.beats = [{{ at = 4, move = "work {{n}}", mark = "work-{{n}}" }}, {{ click = "next", hold = 1 }}]
shot.team.beats = [{{ each = "member", hold = 0.5 }}]"""
    film = project(script(more=more))
    assert (film.shots["works"].start, film.duration) == (4, 4 + 3 * count + 8 * 0.5)
    marks = [f"work-{number + 1}" for number in range(count)]
    assert [moment.scene.front for moment in moments_at(film, *marks)] == list(range(count))
