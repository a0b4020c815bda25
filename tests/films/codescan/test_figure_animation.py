"""Which of a figure's animations play, and how it keeps its place."""

import math

import numpy as np
import pytest
from assets.glbs import INPUTS, Builder
from films.codescan.test_figure import opened, vertices
from scipy.spatial.transform import Rotation

from codescan_render.assets.root_motion import in_place
from codescan_render.geometry.transforms import turn

TIMES = np.linspace(0, 2, 41)
SHARES = TIMES / 2
END = 2 - 1e-6
BODY = [(-0.2, 0.9, 0), (0.2, 0.9, 0.1), (0, 1.8, 0), (-0.2, 0, 0.2), (0.1, 0, 0), (0.1, 0.9, 0)]
"""A trunk and a leg, with no symmetry."""


def heights(room, clock):
    world = room.model.world(clock)
    return [part.vertices(world, clock)[:, 1].min() for part in room.figure.parts]


@pytest.mark.parametrize(("animation", "rising"), [(None, [True, True, False]), ("RightAction", [False, True, False])])
def test_each_object_plays_its_own_animation_unless_one_is_named(animation, rising):
    room, _ = opened(model=INPUTS / "model-clip-per-object/input.glb", animation=animation)
    assert (np.subtract(heights(room, 1.0), heights(room, 0.0)) > 0.5).tolist() == rising


def walker(skinned=True, **parent):
    """Node 0 holds the hips, 1, which hold the leg, 2."""
    glb = Builder()
    inverse = np.linalg.inv(Rotation.from_quat(parent.get("rotation", (0, 0, 0, 1))).as_matrix())
    glb.local = lambda points: np.array(points) @ inverse.T / parent.get("scale", [1])[0]
    joints, weights = glb.accessor([(0,) * 4] * 3 + [(1,) * 4] * 3, "uint8"), glb.accessor([(1, 0, 0, 0)] * 6)
    attributes = {"POSITION": glb.accessor(glb.local(BODY)), "JOINTS_0": joints, "WEIGHTS_0": weights}
    mesh = glb.add("meshes", primitives=[{"attributes": attributes}])
    glb.add("nodes", children=[1], **parent)
    glb.add("nodes", children=[2], **({} if skinned else {"mesh": mesh}))
    glb.add("nodes")
    if skinned:
        glb.tree["scenes"][0]["nodes"].append(glb.add("nodes", mesh=mesh, skin=glb.add("skins", joints=[1, 2])))
    return glb


def test_a_rig_plays_one_of_its_animations_even_if_they_move_other_bones(tmp_path):
    glb, there_and_back = walker(), [(0, 0, 0), (0, 1, 0), (0, 0, 0)]
    glb.tree["scenes"][0]["nodes"].append(prop := glb.add("nodes", mesh=glb.quad()))
    for node in 2, 1, prop, prop:
        glb.animate("translation", [0, 1, 2], there_and_back, node=node)
    room, _ = opened(model=glb.save(tmp_path / "m.glb"))
    assert {track.animation for track in room.model.tracks if track.nodes[0] >= room.figure.root} == {0, 2}


def test_a_sequence_stays_in_step_while_a_cycle_loops_on_its_own(tmp_path):
    glb = Builder()
    glb.tree["scenes"][0]["nodes"] = [glb.add("nodes", mesh=glb.quad()) for _ in range(3)]
    glb.animate("translation", [0, 2], [(0, 1, 0), (0, 0, 0)], node=0)
    glb.animate("translation", [2, 3], [(0, 1, 0), (0, 0, 0)], node=1)
    glb.animate("translation", [0, 0.4, 0.8], [(0, 0, 0), (0, 1, 0), (0, 0, 0)], node=2)
    room, _ = opened(model=glb.save(tmp_path / "m.glb"), height=3)
    assert heights(room, 2.8) == pytest.approx([0, 0.2, 1], abs=0.03)
    assert heights(room, 4.0) == pytest.approx([0.5, 1, 0], abs=0.03)


def test_the_walking_sample_keeps_its_place_and_its_bob():
    room, _ = opened(model=INPUTS / "model-root-motion/input.glb")
    path = np.array([vertices(room, clock).mean(axis=0) for clock in np.arange(0, 5, 0.25)])
    assert np.ptp(path, axis=0) == pytest.approx([0, 0.04 * 1.51 / 1.8, 0], abs=1e-3)
    assert path[0, ::2] == pytest.approx(vertices(opened()[0]).mean(axis=0)[::2], abs=0.1)


def points(model, clock):
    return np.concatenate([part.vertices(model.world(clock), clock) for part in model.parts])


def moving(glb, folder, path, yaws, turning_node=1):
    """Loads `glb` with its hips on a path in the world, and returns it as it is and in place."""
    up = glb.local((0, 1, 0))
    turns = Rotation.from_rotvec(np.outer(yaws, up / np.linalg.norm(up))).as_quat()
    glb.channels(TIMES, (1, "translation", glb.local(path)), (turning_node, "rotation", turns))
    model = glb.load(folder)
    return model, in_place(model, [0])


MIXAMO = {"rotation": [math.sqrt(0.5), 0, 0, math.sqrt(0.5)], "scale": [0.01] * 3}


@pytest.mark.parametrize("rig", [{}, {"skinned": False}, MIXAMO])
@pytest.mark.parametrize(("yaw", "speed", "climb"), [(0, 3, 0), (1.5, 3, 0), (-3.5, 4, 0), (2, 0, 0), (0, 1, 0.8)])
def test_travel_and_turn_go_while_bob_and_sway_stay(tmp_path, rig, yaw, speed, climb):
    yaws, wave = yaw * SHARES, np.sin(math.tau * SHARES)
    across, ahead = ((1 - np.cos(yaws)) / yaw, np.sin(yaws) / yaw) if yaw else (0 * SHARES, SHARES)
    gait = np.column_stack([0.1 * wave, 0.05 * wave**2, 0 * wave])
    path = np.column_stack([speed * across, climb * SHARES, speed * ahead])
    path += [turn(angle) @ offset for angle, offset in zip(yaws, gait, strict=True)]
    _, held = moving(walker(**rig), tmp_path, path, yaws)
    for clock, offset in zip([*TIMES[:-1], END], gait, strict=True):
        assert points(held, clock) == pytest.approx(BODY + offset, abs=2e-3)


@pytest.mark.parametrize("seed", range(8))
def test_any_path_ends_where_it_began_and_never_leads_far(tmp_path, seed):
    random = np.random.default_rng(seed)
    eased = SHARES**2 * (3 - 2 * SHARES)
    path = np.outer(eased, (random.uniform(-9, 9), 0, 8)) + np.outer(np.sin(math.pi * eased), (random.normal(), 0, 0))
    _, held = moving(walker(**MIXAMO), tmp_path, path, random.uniform(-3, 3) * eased)
    assert points(held, END) == pytest.approx(points(held, 0.0), abs=1e-3)
    assert max(np.linalg.norm(held.world(clock)[1, :3, 3]) for clock in TIMES) < 0.5


def test_a_turn_on_a_child_of_the_node_that_travels_goes_too(tmp_path):
    glb = walker(skinned=False)
    glb.tree["nodes"][2]["mesh"] = glb.tree["nodes"][1].pop("mesh")
    _, held = moving(glb, tmp_path, np.outer(SHARES, (0, 0, 0.5)), 1.2 * SHARES, turning_node=2)
    assert points(held, END) == pytest.approx(np.array(BODY), abs=1e-3)


def test_objects_that_travel_together_are_held_and_the_ground_under_them_stays(tmp_path):
    glb = Builder()
    nodes = [glb.add("nodes", mesh=glb.quad(), translation=[0, y, 0]) for y in (0, 2, 0)]
    glb.tree["scenes"][0]["nodes"] = nodes
    for node, y in (0, 0), (1, 2):
        glb.animate("translation", [0, 2], [(0, y, 0), (0, y, 5)], node=node)
    model = glb.load(tmp_path)
    assert points(in_place(model, [0, 1]), 1.3) == pytest.approx(points(model, 0.0), abs=1e-5)


@pytest.mark.parametrize(("revolutions", "tolerance"), [(1, 1e-5), (0.96, 0.3)])
def test_an_orbit_with_a_spin_is_kept_and_closed(tmp_path, revolutions, tolerance):
    angles = math.tau * revolutions * SHARES
    model, held = moving(walker(), tmp_path, np.column_stack([np.sin(angles), 0 * angles, np.cos(angles)]), angles)
    assert points(held, 1.0) == pytest.approx(points(model, 1.0), abs=tolerance)
    assert points(held, END) == pytest.approx(points(held, 0.0), abs=1e-3)


def test_a_limb_that_does_not_return_and_a_half_turn_that_looks_whole_are_no_root_motion(tmp_path):
    limb, coin = walker(), Builder()
    limb.animate("translation", [0, 2], [(0, 0, 0), (0, 0, 1)], node=2)
    coin.add("nodes", mesh=coin.quad())
    coin.animate("rotation", [0, 1, 2], Rotation.from_rotvec(np.outer([0, 0.5, 1], (0, math.pi, 0))).as_quat())
    for name, glb in ("limb", limb), ("coin", coin):
        (tmp_path / name).mkdir()
        model = glb.load(tmp_path / name)
        assert points(in_place(model, [0]), 1.0) == pytest.approx(points(model, 1.0))
