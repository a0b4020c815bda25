"""A second camera's `within`."""

import math
import random
from fractions import Fraction

import numpy as np
import pytest
from render.cutting import film, frames_at

from codescan_render import BadInput
from codescan_render.geometry.transforms import transform
from codescan_render.project.project import Project, Request


def subject_and_camera(cut, name):
    (frame,), time = frames_at(cut, 0), Fraction(3)
    moment = cut.source.playback.moments([time])[time]
    return cut.production.subjects().follow(name, moment, time)(moment, time), frame.scene.camera


def bounds(cut, name):
    subject, camera = subject_and_camera(cut, name)
    points = camera.project(subject.outline())[:, :2]
    return np.array([points.min(axis=0), points.max(axis=0)])


@pytest.mark.parametrize("seed", range(8))
def test_at_a_distance_of_one_the_outline_just_fits_the_box_and_is_in_its_middle(seed):
    chance = random.Random(seed)
    name, size = chance.choice(["figure", "work 1", "work 4"]), chance.choice(["160x90", "90x160"])
    box = np.array([[chance.uniform(0, 0.4) for _ in "xy"], [chance.uniform(0.6, 1) for _ in "xy"]])
    lens = f"fov = {chance.uniform(20, 70)}, roll = {chance.uniform(-20, 20)}, within = {box.ravel().tolist()}"
    angles = f"{chance.uniform(-60, 60)}, {chance.uniform(-10, 30)}"
    near, far = (
        bounds(
            film(
                f'from = 3, length = 1, camera = {{ look_at = "{name}", orbit = [{angles}, {distance}], {lens} }}',
                size=size,
            ),
            name,
        )
        for distance in (1, 2)
    )
    assert (np.ptp(near, axis=0) / np.ptp(box, axis=0)).max() == pytest.approx(1, abs=0.002)
    assert (np.ptp(far, axis=0) / np.ptp(box, axis=0)).max() == pytest.approx(0.5, abs=0.12)
    assert np.allclose([near.mean(axis=0), far.mean(axis=0)], box.mean(axis=0), atol=0.002)


def test_the_outline_is_the_whole_sets_and_not_its_screens():
    cut = film('from = 3, length = 1, camera = { look_at = "work 1", orbit = [0, 0, 9], within = [0, 0, 1, 1] }')
    subject, _ = subject_and_camera(cut, "work 1")
    assert np.ptp(subject.outline()[:, 1]) > 1.05 * subject.size[1]


def test_a_camera_with_a_position_turns_to_put_its_target_in_the_box():
    cut = film('from = 3, length = 1, camera = { look_at = "work 1", position = [0, 1, 6], within = [0.6, 0, 1, 0.5] }')
    assert np.allclose(bounds(cut, "work 1").mean(axis=0), (0.8, 0.25), atol=0.002)
    assert frames_at(cut, 0)[0].scene.camera.position == (0, 1, 6)


@pytest.mark.parametrize("size", ["160x90", "90x160"])
def test_a_push_from_a_box_ends_square_to_the_screen_which_just_covers_the_frame(size):
    within = '[[0.5, 0.1, 0.9, 0.9], { at = 0.5, value = "screen" }]'
    camera = f'camera = {{ look_at = "work 2", orbit = [0, 0, 1], fov = [40, 30], within = {within} }}'
    cut = Project(Request("codescan", size=size, set=[f'cut=[{{ from = "carousel", length = 1, {camera} }}]']))
    (scene, _), member = frames_at(cut, 0.5)[0], cut.production.stage.carousel.members[1]
    pose, part = next(placed.matrix for placed in scene.members if placed.which == 1), member.screen.part
    glass = transform(pose @ member.piece.within[member.piece.parts.index(part)], part.surface.geometry.positions)
    assert np.ptp(scene.camera.project(glass)[:, :2], axis=0).min() == pytest.approx(1, abs=0.03)
    up = pose[:3, 1] / np.linalg.norm(pose[:3, 1])
    assert up[1] < math.cos(0.01) and np.allclose(scene.camera.rotation()[:, 1], up, atol=0.003)


@pytest.mark.parametrize("box", ["[0.6, 0, 0.4, 1]", "[0, 0.5, 1, 0.5]", "[0, 0, 1]", "[0, 0, 1.5, 1]"])
def test_a_box_that_is_no_box_is_refused(box):
    with pytest.raises(BadInput, match=r"^film\.toml, cut\.1\.camera\.within"):
        film(f'from = 3, length = 1, camera = {{ look_at = "figure", orbit = [0, 0, 1], within = {box} }}')
