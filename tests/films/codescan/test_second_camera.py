"""Whatever a second camera looks at is there, at every part of the visit."""

import itertools
from fractions import Fraction

import numpy as np
import pytest
from paths import PROBE

from codescan_render.core.errors import BadInput
from codescan_render.geometry.transforms import box_around, transform
from codescan_render.project.project import Project, Request
from codescan_render.render.sources import SourceCache

VISIT = f"""version = 1
assets = '{PROBE}'
[shot.visit]
beats = [
  {{ hold = 3, mark = "start" }},
  {{ scroll = "carousel", seconds = 1.5, hold = 0.5, mark = "ring" }},
  {{ click = "next", seconds = 0.5 }}, {{ click = "next", seconds = 0.2 }},
  {{ click = "next", seconds = 0.2, hold = 1 }},
  {{ scroll = "about", seconds = 1.5, mark = "covered" }},
  {{ scroll = "closing", seconds = 1, hold = 0.3, mark = "last" }},
  {{ scroll = 0, seconds = 3, mark = "back" }},
]
"""
SOURCES = SourceCache()


def filmed(folder, start, camera, end="back"):
    script = folder / "film.toml"
    script.write_text(f"{VISIT}[[cut]]\nfrom = '{start}'\nto = '{end}'\ncamera = {{ {camera} }}", encoding="utf-8")
    film = Project(Request(script, size="160x90"), SOURCES)
    times = [film.duration * Fraction(step, 60) for step in range(60)]
    return film.production.stage, [exposure[0].scene for exposure in film.exposures(times)]


def figure_box(stage, scene):
    figure = stage.room.figure
    world = stage.room.model.world(0.0, {figure.root: np.reshape(scene.still.figure, (4, 4))} if scene.still else None)
    return box_around(np.concatenate([part.vertices(world, 0.0) for part in figure.parts]))


@pytest.mark.parametrize("start", ["start", "ring", "covered", "last"])
@pytest.mark.parametrize("camera", ["look_at = 'figure', orbit = [20, 5, 1.5]", "focus = 'figure'"])
def test_the_figure_stays_solid_in_one_place_on_the_floor(tmp_path, start, camera):
    stage, scenes = filmed(
        tmp_path, start, camera + ", look_at = [0, 1, 0], position = [1, 1, 7]" * ("focus" in camera)
    )
    assert {scene.figure_opacity for scene in scenes} == {1}
    assert len({scene.still and scene.still.figure for scene in scenes}) == 1
    box = figure_box(stage, scenes[-1])
    assert box[0, 1] == pytest.approx(0, abs=0.05)
    if "focus" not in camera:
        assert scenes[-1].camera.project(box.mean(axis=0)[None])[0, :2] == pytest.approx(0.5, abs=0.05)


def test_a_figure_that_is_no_target_fades_only_for_a_camera_that_would_meet_it(tmp_path):
    stage, aside = filmed(tmp_path, "start", "look_at = [0, 1, 0], position = [2, 1, 7]", "ring")
    _, through = filmed(tmp_path, "start", "look_at = [0, 1, -9], position = [[0, 1, 6], [0, 1, 1]]", "ring")
    assert {scene.figure_opacity for scene in aside} == {1}
    front, back = figure_box(stage, through[0])[:, 2]
    assert {scene.figure_opacity for scene in through if front < scene.camera.position[2] < back} == {0}


def glass_in_the_middle(stage, scene, index):
    """Returns where the work's glass is, and whether it is in the wall, if the camera is aimed at it."""
    member = stage.carousel.members[index]
    part, piece = member.screen.part, member.piece
    for pose in [*(each.matrix for each in scene.members if each.which == index), piece.matrix]:
        glass = transform(pose @ piece.within[piece.parts.index(part)], part.surface.geometry.box).mean(axis=0)
        if scene.camera.project(glass[None])[0] == pytest.approx([0.5, 0.5, scene.focus], abs=0.1):
            return glass, pose is piece.matrix
    pytest.fail("The camera looks at nothing.")


@pytest.mark.parametrize(("start", "work"), list(itertools.product(["start", "ring", "last"], [1, 3, 5])))
def test_a_work_stays_one_set_which_shows_that_work(tmp_path, start, work):
    stage, scenes = filmed(tmp_path, start, f"look_at = 'work {work}', orbit = [0, 5, 2]")
    places = {glass_in_the_middle(stage, scene, work - 1)[1] for scene in scenes}
    assert places == {start != "ring" or work == 3}
    assert places == {True} or not any(scene.still for scene in scenes)


def test_a_work_that_is_turned_out_of_the_ring_does_not_jump_round_it(tmp_path):
    stage, scenes = filmed(tmp_path, "ring", "look_at = 'work 5', orbit = [0, 5, 2]", "covered")
    xs = [glass_in_the_middle(stage, scene, 4)[0][0] for scene in scenes]
    assert {scene.kept for scene in scenes} == {(4,)}
    assert np.diff(xs).max() < 0.1 and xs[-1] == pytest.approx(-4 * stage.settings.carousel.spread, abs=0.5)


def test_the_closing_set_stays_once_it_is_staged_and_is_refused_before(tmp_path):
    stage, scenes = filmed(tmp_path, "covered", "look_at = 'closing set', orbit = [0, 5, 2]")
    assert all(scene.still and not glass_in_the_middle(stage, scene, 0)[1] for scene in scenes)
    with pytest.raises(BadInput, match=r'cut\.1\.camera\.focus: "closing set" is not there.* past 0\.5, .* at 0\.3\b'):
        filmed(tmp_path, "ring + 0.4", "look_at = 'work 1', focus = 'closing set', orbit = [0, 5, 2]")
