"""The keys with which a script, or the studio, says exactly when a cut plays and what it is taken from."""

import random
from fractions import Fraction
from pathlib import Path

import pytest
from render.cutting import film, visit_times

from codescan_render import BadInput
from codescan_render.script.tempo import Tempo, parse_time
from codescan_render.studio.notation import seconds

TAKE = '{"version": 1, "duration": 3, "events": []}'


def test_any_time_is_read_back_as_it_was_written():
    chance = random.Random(1)
    for _ in range(500):
        fps = chance.choice([Fraction(30), Fraction(24000, 1001), Fraction(137, 10)])
        time = chance.randrange(5000) / fps * chance.choice([1, Fraction(7, 10), Fraction(30, 47)])
        assert Tempo().length(parse_time(seconds(time, fps)), "") == time


def test_a_fraction_of_a_second_is_a_length_or_an_offset():
    project = film('from = "room - 1/3 s", length = "20/30 s"', fps=30)
    assert (project.duration, project.programme.placed[0].trim.start) == (Fraction(2, 3), Fraction(13, 6))


@pytest.mark.parametrize("time", ["1/0 s", "-1/3 s", "3601 s", "1/3"])
def test_any_other_fraction_is_refused(time):
    with pytest.raises(BadInput, match=r"cut\.1\.length: should be seconds"):
        film(f'length = "{time}"')


def test_an_output_fits_its_visit_and_stretches_its_cuts_unless_it_is_given_a_duration():
    more = '[output.a]\nvisit_duration = 3\nstretch = "1/3"\ncut = [{ from = 0, to = "end" }]'
    assert visit_times(film(more=more, output="a"), 0.5) == [[1.5]]
    assert film(more=more, output="a", duration=2).duration == 2
    with pytest.raises(BadInput, match=r'output\.a\.stretch "0": give a factor above 0'):
        film(more=more.replace('"1/3"', "0"), output="a")


def test_an_output_plays_its_own_take_and_uncut_shows_all_of_any_visit():
    Path("take.json").write_text(TAKE)
    more = 'title = [{ text = "A" }]\n[output.a]\ntake = "take.json"\nduration = 2'
    assert film('from = 1, to = "end"', more=more, output="a").programme.placed[0].trim.end == 3
    for output, duration in (None, 6), ("a", 3):
        whole = film("from = 1, length = 1", more=more, output=output, uncut=True)
        assert (whole.duration, whole.programme.titles) == (duration, [])
    with pytest.raises(BadInput, match="--uncut leaves it out"):
        film("from = 1, length = 1", uncut=True, set=["cut.1.speed=2"])


def test_a_cut_may_run_just_past_the_visit_to_end_on_a_frame():
    assert film('from = 5, to = "end + 1/24 s"', fps=24).duration == Fraction(25, 24)
    with pytest.raises(BadInput, match=r"which lasts 6\.00 s"):
        film('from = 5, to = "end + 0.11"', fps=24)


def test_a_key_from_the_command_line_replaces_one_that_says_the_same():
    cut = 'shot = "room", length = 1, camera = { look_at = "figure", position = [0, 1, 9] }'
    project = film(cut, set=["cut.1.from=3", "cut.1.camera.orbit=[0, 0, 2]"])
    table = project.programme.placed[0].table
    assert (table.shot, table.camera.position, visit_times(project, 0)) == (None, None, [[3]])


def test_a_phase_says_where_in_its_loop_each_repeats_clip_starts():
    clips = 'each = "work", length = 1, clip = { setting = "works.{n}.clip", out = 2, phase = ["1/3 s", 2.5] }'
    starts = [cut.trim.start for cut in film("from = 3, length = 1", clips).programme.placed[1:4]]
    assert starts == [Fraction(1, 3), 0.5, 0.5]
    with pytest.raises(BadInput, match=r"clip\.phase.*should be seconds"):
        film('length = 1, clip = { setting = "works.1.clip", phase = -1 }')
