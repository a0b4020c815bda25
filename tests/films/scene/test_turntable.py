"""A model with no camera."""

import itertools
import random
from fractions import Fraction

import numpy as np
import pytest
import trimesh
from films.scene.sets import GREEN, RED, WHITE, Set, film_of, light_of, matte, turned, unlit, where

from codescan_render import BadInput


def snowman(unit=1, origin=(0, 0, 0)):
    made = Set()
    root = made.node("Root", origin, scale=[unit] * 3)
    made.ball("Body", matte(0.7), parent=root)
    made.ball("Head", {"pbrMetallicRoughness": {"roughnessFactor": 0.3}}, (0.9, 1, 0), 0.5, parent=root)
    return made


@pytest.mark.parametrize(("unit", "origin"), [(1e-4, (0, 3, 0)), (1e4, (0, 0, 0)), (1, (5e6, -900, -4e6))])
def test_the_picture_is_the_same_in_any_units_and_about_any_origin(draw, unit, origin):
    usual, odd = (draw(made.film(), 1) for made in (snowman(), snowman(unit, origin)))
    assert np.abs(usual - odd).mean() < 0.05 and usual.std() > 10


@pytest.mark.parametrize("seed", range(4))
def test_any_shape_stays_inside_any_frame_as_it_turns_and_is_not_small(draw, seed):
    chance, made = random.Random(seed), Set()
    shape = trimesh.creation.box([10 ** chance.uniform(-1, 1) for _ in "xyz"])
    made.node("Box", mesh=made.solid(shape, unlit(RED)))
    reel = made.film("ground.visible = false", size=("160x90", "90x160")[seed % 2])
    covered = np.any([where(draw(reel, Fraction(step, 2)), RED) for step in range(16)], axis=0)
    shares = np.argwhere(covered) / covered.shape
    assert shares.min() > 0.05 and shares.max() < 0.95 and np.ptp(shares, axis=0).max() > 0.68


@pytest.mark.parametrize(("cycle", "duration"), [(None, None), (3, None), (3, 5)])
def test_it_turns_once_and_its_seam_is_an_ordinary_step(draw, cycle, duration):
    made = snowman()
    if cycle:
        made.animate("translation", [0, cycle / 2, cycle], [(0.9, 1, 0), (0.9, 2, 0), (0.9, 1, 0)], node=2)
    reel = made.film(fps=10, duration=duration)
    length = reel.project.duration
    assert length == (duration or (9 if cycle else 8))
    frames = [draw(reel, Fraction(step, 10) % length) for step in (-3, -2, -1, 0, 1, 2)]
    *before, seam, first, second = (np.abs(a - b).mean() for a, b in itertools.pairwise(frames))
    assert 0 < seam < 1.15 * max(*before, first, second)
    assert np.abs(draw(reel, length / 2) - frames[3]).mean() > 3 * seam


@pytest.mark.parametrize("more", [{}, {"scale": [-1, 1, 1]}, {"rotation": turned(0, 200, 0)}])
def test_a_poster_is_seen_from_behind_and_what_is_turned_away_from_its_front_stays_culled(draw, more):
    made = Set()
    root = made.node("Root", **more)
    made.card("Poster", unlit(RED), size=(2, 2), parent=root)
    made.card("Away", unlit(GREEN), (0, 0, 0.01), size=(0.5, 0.5), parent=root, rotation=turned(0, 180, 0))
    reel = made.film("ground.visible = false")
    for picture in draw(reel, 0), draw(reel, 4):
        assert where(picture, RED).mean() > 0.1 and not where(picture, GREEN).any()


def test_an_outline_shell_does_not_hide_what_is_inside_it(draw):
    made, shell = Set(), trimesh.creation.icosphere(4, 1.1)
    shell.invert()
    made.ball("Ball", unlit(RED))
    made.node("Shell", mesh=made.solid(shell, unlit(GREEN)))
    picture = draw(made.film("ground.visible = false"))
    assert where(picture, RED).sum() > where(picture, GREEN).sum() > 0


def test_its_ground_takes_a_shadow_and_a_reflection(draw):
    made = Set()
    made.node("Box", mesh=made.solid(trimesh.creation.box(), unlit(RED)))
    changes = "visible = false", "reflection = 0", "shadow = 0"
    bare, shaded, mirrored = (draw(made.film(f"background = 'grey'\nground.{change}")) for change in changes)
    ground = (bare == 128).all(axis=2)
    assert shaded[ground].max() <= 129 and (shaded[ground] < 110).mean() > 0.002
    assert (mirrored[..., 0] - mirrored[..., 1])[ground].max() > 15


@pytest.mark.parametrize("ending", ["obj", "stl", "ply"])
def test_a_plain_mesh_is_filmed_as_its_glb_is(draw, ending):
    shape = trimesh.creation.cone(1, 3, sections=4)  # It stands on +Z, as an STL does.
    upright = shape.copy().apply_transform(trimesh.transformations.rotation_matrix(-np.pi / 2, (1, 0, 0)))
    (shape if ending == "stl" else upright).export(f"cone.{ending}")
    upright.export("cone.glb")
    plain, wanted = (draw(film_of(f"cone.{each}")) for each in (ending, "glb"))
    assert np.abs(plain - wanted).mean() < 0.5 and np.ptp(plain) > 60


def test_a_model_with_nothing_to_see_is_refused():
    empty, flat = Set(), Set()
    empty.camera()
    flat.ball("Point", matte(), scale=[0, 0, 0])
    for made, message in (empty, "nothing to draw"), (flat, "no size"):
        with pytest.raises(BadInput, match=message):
            made.film()


def test_a_balls_shadow_only_pales_outwards(draw):
    made = Set()
    made.ball("Ball", matte())
    script = "background = 'white'\nground.reflection = 0\nturntable = { above = 15, fill = 0.5 }"
    column = draw(made.film(script, size="360x360"))[:, 180, 1]
    foot = np.flatnonzero(draw(made.film(script + "\nground.shadow = 0", size="360x360"))[:, 180, 1] < 255).max()
    shadow = column[foot + 1 :]
    # Rays leave a noise that may round either way.
    assert shadow[0] < 190 and (np.maximum.accumulate(shadow) - shadow).max() <= 1


def test_faces_that_are_edge_on_to_the_light_leave_no_specks_in_a_raised_things_shadow(draw):
    made, corners = Set(), np.random.default_rng(0).uniform((-1, 0, -1), (1, 1, 1), (9000, 3))
    made.node("Shards", mesh=made.solid(trimesh.Trimesh(corners, np.arange(9000).reshape(-1, 3)), matte()))
    cut = "cut = [{ length = 1, camera = { position = [0, 0.3, 0.001], look_at = [0, 0, 0], fov = 140 } }]"
    ground = draw(made.film(f"background = 'white'\nground.reflection = 0\nnodes.Shards.move = [0, 0.4, 0]\n{cut}"))
    assert np.ptp(ground) > 20 and np.abs(np.diff(ground, 2, axis=1)).max() <= 3


def test_the_reflection_of_a_thin_and_nearly_level_edge_is_unbroken(draw):
    made = Set()
    made.card("Edge", unlit(WHITE), size=(4, 0.012))
    script = "background = 'black'\nturntable = { start = 8, above = 20 }\nnodes.Edge.move = [0, 0.2, 0]\n"
    films = (made.film(f"{script}ground.reflection = {gain}", size="640x360") for gain in (1, 0))
    mirrored, bare = (light_of(draw(film)[:, 180:460, 0]) for film in films)
    light = (mirrored - bare).sum(axis=0)
    assert light.min() > 0.5 * light.mean() > 0
