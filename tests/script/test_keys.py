"""The evaluator of keys, and what a script may and may not write as keys."""

import random
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from render.cutting import film, frames_at

from codescan_render import BadInput
from codescan_render.script.easing import easing
from codescan_render.script.keys import Key, KeyClock
from codescan_render.script.overrides import Changes
from codescan_render.script.tempo import Tempo

EASES = None, "smooth", "linear", "in", "out", "in-out", (0.2, 0, 0, 1), (1, 0, 0, 1)
CLOCK = KeyClock(Fraction(4), Tempo(bpm=120))


def curve(*keys, clock=CLOCK, **options):
    return clock.curve([Key[float].read(key, "test") for key in keys], "test", **options)


def densities(project, *times):
    return [frame.scene.look.fog.density for frame in frames_at(project, *times)]


@pytest.mark.parametrize("seed", range(12))
def test_a_curve_is_at_each_key_at_its_time_never_jumps_and_stays_between_its_neighbours(seed):
    chance = random.Random(seed)
    times = [step / 4 for step in sorted(chance.sample(range(17), chance.randint(2, 6)))]
    keys = [{"at": time, "value": chance.uniform(-5, 5), "ease": chance.choice(EASES)} for time in times]
    value = curve(*keys, path=bool(seed % 2))
    assert [value(time) for time in (0, *times, 4)] == pytest.approx(
        [key["value"] for key in (keys[0], *keys, keys[-1])]
    )
    for first, second in pairwise(keys):
        between = np.array([value(time) for time in np.linspace(first["at"], second["at"], 30).tolist()])
        assert (np.diff(between) * np.sign(second["value"] - first["value"]) >= -1e-9).all()
        assert value(second["at"] - 1e-7) == pytest.approx(second["value"], abs=1e-3)


def test_a_bezier_is_that_of_css():
    # These are the heights of CSS's `ease` at a quarter, a half and three quarters.
    assert [*map(easing((0.25, 0.1, 0.25, 1)), (0.25, 0.5, 0.75))] == pytest.approx([0.4085, 0.8024, 0.9605], abs=1e-4)
    assert easing((1 / 3, 0, 2 / 3, 1))(0.3) == pytest.approx(easing("smooth")(0.3))


def test_a_keys_ease_shapes_the_move_that_arrives_at_it_and_the_cuts_serves_the_rest():
    value = curve(0, {"at": "1 bar", "value": 1, "ease": "out"}, 2, clock=CLOCK._replace(ease="in"))
    assert [value(1), value(3)] == pytest.approx([0.75, 1.25])
    assert curve({"value": 0, "ease": "out"}, 1)(2) == pytest.approx(0.75)


def test_smooth_flows_through_a_key_and_in_out_rests_at_it():
    flowing, resting = (curve(0, {"at": 2, "value": 1}, 2, clock=CLOCK._replace(ease=ease)) for ease in EASES[1:6:4])
    assert (flowing(2.001) - flowing(1.999)) / 0.002 == pytest.approx(0.5, abs=0.01)
    assert (resting(2.001) - resting(1.999)) / 0.002 == pytest.approx(0, abs=0.01)


def test_keys_with_no_time_are_spread_between_those_that_have_one():
    keys = [Key[float].read(key, "test") for key in (0, 1, {"at": 1, "value": 2}, 3, {"at": "end - 1", "value": 4})]
    assert CLOCK.times(keys, "test") == [0, 0.5, 1, 2, 3]


def test_an_ease_overshoots_only_as_far_as_the_quantity_may():
    clock = CLOCK._replace(ease=(0.3, 2, 0.6, 1))
    assert curve(0, 1, clock=clock, path=True)(2) > 1.2
    assert (curve(0, 1, clock=clock, limits=(0, 1.1))(2), curve(0, 1, clock=clock)(2)) == (1.1, 1)


def test_a_key_in_bars_lands_on_the_musics_beat_in_the_first_cut_too():
    keys = 'animate.fog.density = [0.1, { at = "1 beat", value = 0.3 }, 0.1], from = 3, length = "2 beats"'
    cut = film(keys, keys, more="bpm = 120\nfirst_beat = 0.2")
    assert densities(cut, 0.7, 1.7) == pytest.approx([0.3, 0.3]) and max(densities(cut, 0.6, 0.8, 1.6, 1.8)) < 0.299


def test_a_duration_moves_keys_with_their_cut():
    cut = film("from = 3, length = 2, animate.fog.density = [0.1, { at = 1.6, value = 0.3 }, 0.1]", duration=1)
    assert densities(cut, 0.8) == pytest.approx([0.3])


@pytest.mark.parametrize(
    ("change", "fovs"),
    [
        ("fov.2.at=0,5", [20, 40, 40]),
        ("fov.2=60", [20, 40, 60]),
        ("fov.2.value=60", [20, 40, 60]),
        ("fov.3={ at = 'end', value = 20 }", [20, 40, 20]),
        ("fov=[{ at = 0.5, value = 30 }, 50]", [30, 30, 50]),
        ("fov.2.ease=in", [20, 25, 40]),
        ("fov.2.ease=[0, 0, 1, 1]", [20, 30, 40]),
        ("orbit.1.3=3", [20, 30, 40]),
    ],
)
@pytest.mark.parametrize("row", [False, True])
def test_set_and_a_row_reach_any_part_of_a_key(change, fovs, row):
    change = f"cut.1.camera.{change}"
    request = {"variant": Changes([change.split("=", 1)], "rows.csv", literal=True)} if row else {"set": [change]}
    cut = film('from = 3, length = 1, camera = { look_at = "figure", orbit = [0, 0, 2], fov = [20, 40] }', **request)
    assert [frame.scene.camera.fov for frame in frames_at(cut, 0, 0.5, 1)] == pytest.approx(fovs)


def test_set_reaches_a_key_of_the_look():
    cut = "from = 3, length = 1, animate.fog.density = [0.1, { at = 0.9, value = 0.3 }]"
    assert densities(film(cut, set=["cut.1.animate.fog.density.2.at=0.2"]), 0.2) == pytest.approx([0.3])


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("{ at = 0.6, value = 9 }, { at = 0.4, value = 8 }", r"\.2\.at: key 2 is at 0\.4 s, before key 1 at 0\.6 s"),
        ('{ at = 1, value = 9 }, { at = "end", value = 8 }', r"\.2\.at: key 2 is at 1 s, and so is key 1"),
        ("{ at = 1, value = 9 }, 8", r"\.2: key 2 is at 1 s, and so is key 1"),
        ("9, { at = 1.5, value = 8 }", r"\.2\.at: this is at 1\.5 s, past the end, which is at 1 s"),
        ("8, { at = 1.5, value = 8 }", r"\.2\.at: this is at 1\.5 s, past the end"),
        ('9, { at = "aside", value = 8 }', r'\.2\.at: should be seconds, bars and beats, or "end", not "aside"'),
        ('9, { at = "1 bar", value = 8 }', r"\.2\.at: bars and beats need a tempo"),
        ("9, { at = 1 }", r"\.2\.value: this is required"),
        ("9, { at = 1, vaule = 8 }", r'\.2: unknown field "vaule"'),
        ("9, { value = 8, ease = [2, 0, 0, 1] }", r"\.2\.ease: should be smooth, linear, .*cubic-bezier"),
    ],
)
@pytest.mark.parametrize("key", ["speed", "camera.fov", "animate.bloom.threshold"])
def test_a_mistake_in_keys_is_refused_with_its_key(keys, message, key):
    with pytest.raises(BadInput, match=rf"^film\.toml, cut\.1\.{key}{message}"):
        film(f'to = 6, length = 1, {key} = [{keys}], camera.look_at = "figure", camera.orbit = [0, 0, 2]')


def test_a_name_takes_an_offset_in_beats_and_a_title_can_end_on_one():
    title = 'title = { text = "Hi", to = "end - 1 beat" }'
    more = 'bpm = 120\ntitle = [{ text = "Ho", to = "end - 1/2 beat" }, { text = "Hm", from = 0.2, to = "1 beat" }]'
    cut = film(f'from = "room + 1 bar", length = 1.5, {title}', more=more)
    programme = cut.programme
    assert programme.cuts[0].trim.start == 4.5
    assert [title.end for title in (programme.cuts[0].title, *programme.titles)] == [1, 1.25, 0.5]
    with pytest.raises(BadInput, match=r"cut\.1\.title\.to: the title would end at 0\.00 s"):
        film(f"from = 3, length = 0.5, {title}", more="bpm = 120")
