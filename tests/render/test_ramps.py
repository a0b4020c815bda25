"""Speed ramps, and the lengths of a cut's repeats."""

import random
from fractions import Fraction
from itertools import pairwise

import pytest
from render.cutting import film, frames_at, visit_times

from codescan_render import BadInput


def test_the_visits_time_is_the_integral_of_the_speed():
    cut = film('from = 1, length = 2, speed = [0, 4], ease = "linear"', "length = 1")
    assert visit_times(cut, 0, 0.5, 1, 1.5, 2, 2.5) == [[1], [1.25], [2], [3.25], [5], [5.5]]
    held = film("from = 1, length = 2, speed = [{ at = 0.5, value = 2 }, { at = 1.5, value = 0 }]")
    assert visit_times(held, 0.5, 1.5, 1.9) == [[2], [3], [3]]


def test_a_ramp_of_one_speed_has_that_speeds_frames():
    ramp, plain = (film(f"from = 3, length = 1, speed = {speed}", fps=30) for speed in ("[2, 2, 2]", 2))
    assert repr(frames_at(ramp, 0.1, 0.7)) == repr(frames_at(plain, 0.1, 0.7))


@pytest.mark.parametrize("duration", [None, 1.3])
@pytest.mark.parametrize("timing", ["from = 1, to = 5", "from = 1, to = 5, length = 1", "to = 5, length = 1", "to = 5"])
def test_a_ramp_never_jumps_or_turns_back_and_lands_on_its_end(timing, duration):
    chance = random.Random(f"{timing} {duration}")
    first, second, third = (round(chance.uniform(0.5, 3), 2) for _ in range(3))
    middle = chance.choice([second, f'{{ at = 0.4, value = {second}, ease = "out" }}', 0])
    cut = film(f"{timing}, speed = [{first}, {middle}, {third}], ease = [0.2, 0, 0, 1]", duration=duration)
    trim = cut.programme.cuts[0].trim
    steps = [b - a for a, b in pairwise(trim.at(trim.length * Fraction(step, 100)) for step in range(101))]
    assert trim.end == 5 and min(steps) >= 0 and max(steps) <= 3.001 * trim.speed * trim.length / 100
    if "length" not in timing and not duration:
        assert trim.speed == pytest.approx(1, abs=1e-4)


def test_a_mark_is_where_the_ramp_reaches_it():
    cut = film('from = 3.5, length = 1.5, speed = [0, 3], ease = "linear"')
    assert cut.marks["early"] == 1 and cut.marks["aside"] == pytest.approx(0.5**0.5, abs=0.02)


@pytest.mark.parametrize(
    ("cut", "message"),
    [
        ("from = 3, length = 2, speed = [1, 4, 1]", r"speed: with this ramp, this cut runs from 3\.00 s to"),
        ("to = 1, length = 2, speed = [1, 4, 1]", r"speed: with this ramp, this cut runs from -"),
        ("from = 1, to = 2, speed = [1, { at = 3, value = 2 }]", "speed: a key is past the end"),
        ("from = 1, to = 5, speed = [1, { at = 1, value = 0 }]", "speed: at these speeds the cut never reaches"),
        ("from = 1, length = 1, speed = [1, -1]", r"speed\.2: should be greater than or equal to 0"),
    ],
)
def test_a_cut_that_cannot_be_timed_is_refused(cut, message):
    with pytest.raises(BadInput, match=rf"^film\.toml, cut\.1\.{message}"):
        film(cut)


@pytest.mark.parametrize("count", [3, 4, 5])
def test_quantised_repeats_share_their_total_in_whole_beats(count):
    works = ", ".join(f'{{ name = "Work {number}" }}' for number in range(count))
    cut = film('each = "work", from = 1, total = "7 beats", quantise = "1 beat"', more=f"bpm = 120\nworks = [{works}]")
    beats = [2 * (shot.end - shot.start) for shot in cut.shots.values()]
    assert len(beats) == count and sum(beats) == 7 and set(beats) <= {7 // count, 7 // count + 1}


def test_the_step_is_halved_until_every_repeat_has_one():
    cut = film('each = "work", from = 1, total = 1.2, quantise = 0.4')
    assert [float(shot.end - shot.start) for shot in cut.shots.values()] == [0.4, 0.2, 0.2, 0.2, 0.2]


def test_the_repeats_of_two_cuts_can_alternate():
    cut = film(
        *(
            f'each = "work", name = "{name}-{{n}}", from = 1, total = 1{more}'
            for name, more in (("a", ""), ("b", ", alternate = true"))
        )
    )
    assert list(cut.shots)[:4] == ["a-1", "b-1", "a-2", "b-2"] and cut.duration == 2
    with pytest.raises(BadInput, match=r"cut\.2\.alternate: the cut before must have the same"):
        film("length = 1", 'each = "work", total = 1, alternate = true')
