"""Any cut, split anywhere, shows the frames that it showed whole."""

import random
from fractions import Fraction

import pytest
from render.cutting import film, write
from studio.directing import Desk, written

from codescan_render import BadInput
from codescan_render.render.exposure import Shutter
from codescan_render.studio.camera_tool import CameraKey, CameraTool

ORBIT = '[{ at = 0.1, value = [-20, 3, 2.5] }, { at = "1 beat", value = [0, 3, 1.2], ease = "out" }, [5, 3, 1.1]]'
CAMERA = f'camera = {{ look_at = "work 2", within = [0.4, 0.1, 0.9, 0.9], orbit = {ORBIT} }}'
PATH = "[[0, 1, 6], [1, 2, 6], [2, 1, 5]]"
CUTS = {
    "plain": "from = 3, length = 1.03",
    "continuing": 'length = "2 beats", speed = 0.7',
    "counted back": 'to = "early", length = 0.9, speed = [1, 3, 0.5]',
    "ramp to an end": "from = 3, to = 4.9, speed = [1, 3, 1], ease = [0.2, 0, 0, 1]",
    "camera": f'from = 3, length = "2 beats", {CAMERA}, animate.fog.density = [0.1, 0.3, 0.2]',
    "spline": f'shot = "room", camera = {{ look_at = ["figure", "work 1"], position = {PATH} }}',
    "transitions": 'from = 3, length = 1, dissolve = 0.7, fade_in = 0.5, fade_out = 0.6, mark = "poster"',
    "title": 'from = 3, length = 1, title = { text = "Hello", from = 0.1, length = 0.8 }',
    "card": 'card.text = ["Hello", "there"], length = 1, dissolve = 0.2',
    "footage": 'clip = { setting = "works.1.clip", zoom = ["screen", 1] }, length = 1, speed = [1, 2], dissolve = 0.3',
    "moving title": 'from = 3, length = 1, title = { text = "Hello", at = [[0, 0], [1, 1]], to = 0.9, leave = "rise" }',
    "repeated": 'each = "work", from = 3, total = 1.5, title.text = "{n}", animate.fog.density = [0, 1]',
}


def shown(desk):
    project = desk.project
    times = (number / project.fps for number in project.frame_numbers())
    return [repr(exposure) for exposure in project.exposures(times, Shutter(Fraction(180), 2))], project.marks


@pytest.mark.parametrize("name", CUTS)
def test_a_cut_that_is_split_and_split_again_shows_the_same_frames(name):
    chance = random.Random(name)
    before = chance.choice([[], ["from = 2.6, length = 0.27"]])
    write(*before, CUTS[name], "length = 0.3, dissolve = 0.2", more="bpm = 117\nfirst_beat = 0.13\nloop = 0.2")
    desk = Desk(size="160x90", fps=chance.choice([12, "13.7"]), duration=chance.choice([None, 1.9]))
    whole, (_, start, end) = shown(desk), desk.cuts[len(before)]
    for frame in chance.sample(range(start + 1, end), min(2, end - start - 1)):
        count = len(desk.cuts)
        desk.edit("split", index=next(index for index, cut in enumerate(desk.cuts) if frame < cut[2]), frame=frame)
        assert len(desk.cuts) > count and frame in [cut[1] for cut in desk.cuts] and shown(desk) == whole


@pytest.mark.parametrize("frame", [1, 3, 5])
def test_repeats_of_unequal_length_can_be_split_anywhere_in_the_longest(frame):
    write('each = "work", from = 3, total = 1.92, quantise = 0.32, dissolve = 0.2, animate.fog.density = [0, 1]')
    desk = Desk(size="160x90")
    whole = shown(desk)
    desk.edit("split", index=0, frame=frame)
    assert desk.cuts[1][1] == frame and shown(desk) == whole


def test_the_rest_of_a_cut_does_not_jump_when_its_speed_changes_and_can_have_a_dissolve_of_its_own():
    write("from = 3, length = 2, part = [0, 1]", 'from = 3, length = 2, part = [1, "end"], speed = 0.5, dissolve = 0.4')
    programme = Desk().workspace.version.project.programme
    layers = programme.edit.layers(Fraction(6, 5))
    assert [programme.cuts[layer.cut].trim.at(layer.elapsed) for layer in layers] == [Fraction(21, 5), Fraction(41, 10)]


def test_trimming_a_cut_leaves_its_timed_keys_where_they_are():
    write(CUTS["camera"], more="bpm = 120")
    desk = Desk(size="160x90")
    frames, _ = shown(desk)
    desk.edit("trim", index=0, edge="end", frame=4)
    desk.edit("trim", index=0, edge="start", frame=1)
    assert shown(desk)[0] == frames[1:4]


def test_the_camera_tool_keeps_the_times_of_keys_and_adds_one_at_the_playhead():
    write(CUTS["camera"], more="bpm = 120")
    desk = Desk(size="160x90")
    edits = CameraTool(desk.workspace.version, 7)
    assert edits.key_frames() == [1, 5, 9]
    desk.edit("camera", frame=7, aims=[*edits.keys(), CameraKey(look_at="work 2", orbit=(1, 2, 3))])
    assert written()["cut"][0]["camera"]["orbit"][1:] == [
        {"at": "1 beat", "value": [0, 3, 1.2], "ease": "out"},
        {"at": 0.7, "value": [1, 2, 3]},
        [5, 3, 1.1],
    ]


@pytest.mark.parametrize(("part", "message"), [("[0, 3]", "past the end"), ("[1, 0.5]", "it would end at 0.5 s")])
def test_a_part_must_lie_in_its_cut(part, message):
    with pytest.raises(BadInput, match=rf"cut\.1\.part: .*{message}"):
        film(f"from = 3, length = 2, part = {part}")
