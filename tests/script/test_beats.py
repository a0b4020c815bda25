"""Timing and movement, on a toy film, since the engine must need no more."""

import math
from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.protocol.film import Target
from codescan_render.script.beats import ShotTable
from codescan_render.script.performance import Performance
from codescan_render.script.schedule import Schedule


class Table:
    """A production, its visit and its locator. It has a coin that slides to the right, and a button that is broken."""

    viewport = Size(1000, 1000)

    def __init__(self):
        self.landmarks, self.ticks = {"middle": 0.5}, 0
        self.targets = {
            "coin": Target(lambda: (self.ticks / 1000, 0.2), lambda: True, step=(0, 0.1)),
            "button": Target(lambda: (0.9, 0.9), lambda: True, clicks=lambda: 0),
            "ghost": Target(lambda: (0.1, 0.1), lambda: False),
            "hidden": None,
        }
        self.find = self.targets.get

    def visit(self):
        return self

    def scripted_visit(self):
        return self, self

    def step(self, _):
        self.ticks += 1

    def refusal(self, gesture):
        return "nothing is to the left." if gesture == "ArrowLeft" else None


def timed(*beats, duration=None):
    return Schedule({"only": ShotTable.read({"beats": beats}, "test")}, "test", duration)


def acted(*beats):
    schedule = timed(*beats)
    return Performance(schedule.cues, Table()).take(schedule.beats[-1].end).events


def values(events, field):
    return np.array([getattr(event, field) for event in events if getattr(event, field) is not None])


def test_beats_follow_each_other_and_marks_lie_inside_them():
    schedule = timed({"hold": 1, "mark": "a"}, {"scroll": 1, "seconds": 2, "hold": 1, "mark": "b", "mark_at": 0})
    assert [(beat.label, beat.start, beat.end) for beat in schedule.beats] == [("hold", 0, 1), ("scroll 1.0", 1, 4)]
    assert schedule.marks == {"a": Fraction(59, 60), "b": 1}


def test_a_pin_fits_the_beats_before_it_and_a_duration_those_after():
    beats = {"hold": 2, "fixed": True}, {"hold": 1}, {"hold": 3}, {"hold": 1, "at": 10}, {"hold": 1}
    starts = [float(beat.start) for beat in timed(*beats, duration=Fraction(16)).beats]
    assert starts == pytest.approx([0, 2, 4, 10, 13], abs=1 / 60 + 1e-9)
    with pytest.raises(BadInput, match=r"duration of 9 s cannot be met: .* need 10.03 s"):
        timed(*beats, duration=Fraction(9))
    with pytest.raises(BadInput, match="no beat before then can be stretched"):
        timed({"hold": 1, "at": 2})


seconds = st.floats(0, 9)
beats = st.fixed_dictionaries({"seconds": seconds, "hold": seconds}).flatmap(
    lambda times: st.sampled_from([{"scroll": 1}, {"click": "coin"}, {"drag": "coin", "by": 1}]).map(times.__or__)
)


@settings(derandomize=True, deadline=None, database=None, max_examples=40)
@given(st.lists(beats, min_size=1, max_size=5), st.integers(30, 600))
def test_any_beats_fill_any_duration_exactly(beats, ticks):
    schedule = timed(*beats, {"hold": 1}, duration=Fraction(ticks, 60))
    assert (schedule.cues[0].start, schedule.cues[-1].end) == (0, ticks)
    assert all(a.start < a.acted <= a.end == b.start for a, b in pairwise(schedule.cues))
    table = Table()
    events = Performance(schedule.cues, table).take(schedule.beats[-1].end).events
    assert table.ticks == ticks + 1
    assert list(values(events, "button")) == ["down", "up"] * sum("scroll" not in beat for beat in beats)


@pytest.mark.parametrize(
    ("ease", "quarter"), [("linear", 0.25), ("in", 0.0625), ("out", 0.4375), ("in-out", 0.15625), ("smooth", 0.15625)]
)
def test_eases(ease, quarter):
    scroll = values(acted({"scroll": "middle", "ease": ease}), "scroll")
    assert (len(scroll), scroll[14], scroll[-1]) == (60, pytest.approx(quarter / 2), 0.5)


def test_adjoining_scrolls_are_one_movement_and_a_hold_parts_them():
    joined = np.diff(values(acted({"scroll": 0.2}, {"scroll": 0.3}, {"scroll": 1, "seconds": 3}), "scroll"))
    assert joined.min() > 0 and joined[30:-30].min() > 0.001 and np.abs(np.diff(joined)).max() < 0.0003
    parted = np.diff(values(acted({"scroll": 0.2, "hold": 0.1}, {"scroll": 0.3}), "scroll"))
    assert parted[59] < 0.0001


def test_the_hand_curves_eases_and_lands_during_a_scroll():
    events = acted({"move": [0.1, 0.5], "seconds": 0}, {"move": [0.9, 0.5], "scroll": 1})
    path = values(events, "pointer")
    speed = np.hypot(*np.diff(path, axis=0).T)
    assert tuple(path[-1]) == (0.9, 0.5) and 0.4 < path[:, 1].min() < 0.45
    assert max(speed[0], speed[-1]) < speed.max() / 20
    assert (path == path.round(4)).all() and events[30].pointer and events[30].scroll


def test_the_hand_stays_on_a_drifting_target_until_a_scroll():
    events = acted({"hover": ["hidden", "coin"], "hold": 0.5}, {"hold": 0.5}, {"scroll": 1})
    assert tuple(values(events, "pointer")[-1]) == (0.119, 0.2)


@pytest.mark.parametrize("throw", [False, True])
def test_a_throw_lets_go_at_speed_and_a_drag_at_rest(throw):
    events = acted({"drag": [0.7, 0.5], "by": [-0.4, 0.2], "throw": throw})
    down, up = (index for index, event in enumerate(events) if event.button)
    path = values(events[:up], "pointer")
    assert (events[down - 1].pointer, tuple(values(events, "pointer")[-1])) == ((0.7, 0.5), (0.3, 0.7))
    assert (math.dist(*path[-2:]) > 0.02) if throw else (math.dist(*path[-2:]) < 0.002)


def test_a_drag_counts_in_its_targets_steps():
    assert tuple(values(acted({"drag": "coin", "by": 3}), "pointer")[-1]) == (0.5, 0.8)


def test_a_zoom_multiplies_out_and_keys_and_leaving_come_first():
    events = acted({"zoom": 1.8, "move": [0.3, 0.3]}, {"key": "Escape", "leave": True, "hold": 1})
    assert values(events, "zoom").prod() == pytest.approx(1.8, abs=1e-5)
    assert (events[-1].t, events[-1].key, events[-1].moves, events[-1].pointer) == (1, "Escape", True, None)


@pytest.mark.parametrize(
    ("beat", "message"),
    [
        ({"hover": ["coin", "buton"]}, r'\(hover coin\): there is no target "buton". Did you mean "button"'),
        ({"scroll": "midle"}, r'\(scroll midle\): there is no landmark "midle". Did you mean "middle"'),
        (
            {"move": "hidden"},
            r'\(move hidden\): "hidden" is not in view at 1.00 s. .*: coin, button, ghost',
        ),
        ({"hover": "ghost"}, r"\(hover ghost\): by 2.00 s the pointer got there, but the page did not answer"),
        ({"click": "button"}, r"\(click button\): by 2.00 s the click had changed nothing"),
        ({"key": "ArrowLeft"}, r"\(key ArrowLeft\): nothing is to the left"),
    ],
)
def test_a_beat_that_cannot_be_played_is_named(beat, message):
    with pytest.raises(BadInput, match=f"test, shot.only.beats.2 {message}"):
        acted({"hold": 1}, beat)
