import math
from pathlib import Path

import numpy as np
import pytest
from assets.glbs import Builder

from codescan_render.assets.model import load_model
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.geometry.transforms import box_around, euler, transform

SAMPLES = Path(__file__).parents[3] / "shared/gltf-samples"
# Vertices, triangles, and three.js r185's bounds at 0 s and at 0.5 s of the first clip.
KNOWN = {
    "CesiumMan": (3273, 4672, "-.4512 -.0083 -.1943 .4619 1.4416 .3018", "-.4057 .0175 -.1899 .3718 1.502 .2547"),
    "CesiumMan_Draco": (3572, 4672, "-.4512 -.0083 -.1942 .4621 1.4412 .3019", "-.4057 .0175 -.1897 .3718 1.502 .2548"),
    "Fox": (1728, 576, "-29.8998 -.1307 -84.3404 11.5953 74.6421 56.6528",
            "-20.6202 -.1308 -85.5978 11.5953 75.8702 65.3879"),
    "Fox_Draco": (434, 576, "-29.9159 -.1307 -84.3475 11.5922 74.6751 56.6322",
            "-20.616 -.1308 -85.5954 11.5922 75.9041 65.3961"),
    "Box_Draco": (24, 12, "-.5 -.5 -.5 .5 .5 .5", "-.5 -.5 -.5 .5 .5 .5"),
    "TextureTransformTest": (48, 24, "-1.6 -1.1413 0 1.6 1.05 .01", "-1.6 -1.1413 0 1.6 1.05 .01"),
}  # fmt: skip


def points_at(model, clock):
    return np.concatenate([part.vertices(model.world(clock), clock) for part in model.parts])


@pytest.mark.skipif(not SAMPLES.is_dir(), reason="the third-party samples are not beside this checkout")
@pytest.mark.parametrize("name", KNOWN)
def test_third_party_models_have_the_bounds_three_js_finds(name):
    vertices, triangles, *bounds = KNOWN[name]
    model = load_model(Asset.at(SAMPLES / f"{name}.glb"))
    model.tracks[:] = [track for track in model.tracks if track.loop == model.tracks[0].loop]
    assert sum(len(part.surface.geometry.faces) for part in model.parts) == triangles
    for clock, known in zip((0.0, 0.5), bounds, strict=True):
        points = points_at(model, clock)
        assert len(points) == vertices
        assert box_around(points).ravel() == pytest.approx([float(x) for x in known.split()], abs=2e-4)


def test_a_mirrored_matrix_and_a_stretched_child_sharing_one_mesh(tmp_path):
    glb, matrix = Builder(), np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = euler(0.3, 1.1, -0.4) * (2, -3, 0.5), (1, 2, 3)
    mesh = glb.quad()
    glb.add("nodes", matrix=matrix.T.ravel().tolist(), mesh=mesh, children=[1])
    glb.add("nodes", scale=[1, 4, 1], translation=[0, 0, 1], mesh=mesh)
    model = glb.load(tmp_path)
    assert model.parts[0].surface is model.parts[1].surface
    assert points_at(model, None)[[0, 4]] == pytest.approx(transform(matrix, np.array([(-1.0, 1, 0), (-1, 4, 1)])))


@pytest.mark.parametrize("joint_type", ["uint8", "uint16"])
@pytest.mark.parametrize(("weight_type", "whole"), [("float32", 0.5), ("uint8", 252), ("uint16", 65532)])
def test_skins_of_every_type_are_normalised(tmp_path, joint_type, weight_type, whole):
    glb = Builder()
    weights = glb.accessor([(whole * 0.75, whole * 0.25, 0, 0)] * 4, weight_type, normalized=whole > 1)
    mesh = glb.quad(JOINTS_0=glb.accessor([(0, 1, 99, 99)] * 4, joint_type), WEIGHTS_0=weights)
    glb.add("nodes", mesh=mesh, skin=glb.add("skins", joints=[1, 2]), children=[1, 2])
    glb.add("nodes")
    glb.add("nodes", translation=[0, 0, 8])
    assert points_at(glb.load(tmp_path), None)[:, 2] == pytest.approx(2)


def animated(tmp_path, *clips):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad())
    for path, interpolation, times, values in clips:
        glb.animate(path, times, values, interpolation)
    return glb.load(tmp_path)


@pytest.mark.parametrize(
    ("interpolation", "xs", "expected"),
    [
        ("LINEAR", (0, 8), (0, 2, 4, 2)),
        ("STEP", (0, 8), (0, 0, 0, 0)),
        ("CUBICSPLINE", (0, 0, 0, 12, 8, 0), (0, 0.125, 1, 0.125)),  # x = (t - 1)³
    ],
)
def test_interpolations_hold_before_their_first_key_and_loop(tmp_path, interpolation, xs, expected):
    model = animated(tmp_path, ("translation", interpolation, [1, 3], [(x, 0, 0) for x in xs]))
    assert [model.world(clock)[0, 0, 3] for clock in (0.5, 1.5, 2.0, 4.5)] == pytest.approx(expected)


def test_rotations_go_the_short_way_at_an_even_speed(tmp_path):
    model = animated(tmp_path, ("rotation", "LINEAR", [0, 1], [(0, 0, 0, 1), (0, -math.sin(1), 0, -math.cos(1))]))
    assert model.world(0.25)[0, :3, :3] == pytest.approx(euler(0, 0.5, 0), abs=1e-6)


def test_clips_loop_on_their_own_lengths_and_share_a_property(tmp_path):
    clips = [("translation", "LINEAR", [0, length], [(0, 0, 0), (length, 0, 0)]) for length in (2, 5)]
    assert animated(tmp_path, *clips).world(3.0)[0, 0, 3] == pytest.approx((1 + 3) / 2)


def test_sparse_positions_in_a_strip(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad())
    primitive = glb.tree["meshes"][0]["primitives"][0]
    primitive |= {"mode": 5, "indices": glb.accessor([0, 1, 3, 2], "uint16")}
    glb.tree["accessors"][primitive["attributes"]["POSITION"]]["sparse"] = {
        "count": 1,
        "indices": {"bufferView": glb.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": glb.view(np.float32([5, -5, 0]).tobytes())},
    }
    geometry = glb.load(tmp_path).parts[0].surface.geometry
    a, b, c = geometry.positions[geometry.faces].transpose(1, 0, 2)
    assert np.cross(b - a, c - a)[:, 2].tolist() == [4, 20]


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda tree: tree["nodes"][0].update(children=[0]), "damaged"),
        (lambda tree: tree["nodes"][0].update(mesh=7), "damaged"),
        (lambda tree: tree["accessors"][0].update(count=400), "damaged"),
        (lambda tree: tree["accessors"][0].update(count=3), "vertices that it does not have"),
        (lambda tree: tree["accessors"][0].update(count=10**9), "limit of 5,000,000 triangles"),
        (lambda tree: tree.update(extensionsRequired=["EXT_meshopt_compression"]), "gltf-transform/cli copy .*m.glb"),
        (lambda tree: tree.update(extensionsRequired=["KHR_texture_basisu"]), "KHR_texture_basisu.*cli ktxdecompress "),
        (lambda tree: tree.update(extensionsRequired=["KHR_materials_anisotropy"]), "needs KHR_materials_anis"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad())
    damage(glb.tree)
    with pytest.raises(BadInput, match=f"m.glb.*{message}"):
        glb.load(tmp_path)


def test_a_second_set_of_joints_pulls_too(tmp_path):
    glb = Builder()
    first, second = (glb.accessor([joints] * 4, "uint8") for joints in ((0, 0, 0, 0), (1, 0, 0, 0)))
    weak, strong = (glb.accessor([weights] * 4) for weights in ((0.1, 0.1, 0.1, 0.001), (0.699, 0, 0, 0)))
    mesh = glb.quad(JOINTS_0=first, WEIGHTS_0=weak, JOINTS_1=second, WEIGHTS_1=strong)
    glb.add("nodes", mesh=mesh, skin=glb.add("skins", joints=[1, 2]), children=[1, 2])
    glb.add("nodes")
    glb.add("nodes", translation=[0, 0, 1])
    assert points_at(glb.load(tmp_path), None)[:, 2] == pytest.approx(0.699)


@pytest.mark.parametrize(("mode", "count"), [(0, 4), (1, 2), (2, 4), (3, 3)])
def test_points_and_lines_are_thin_solids_that_morph(tmp_path, mode, count):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad(), weights=[1])
    target = {"POSITION": glb.accessor([(0, 0, 2)] * 4)}
    glb.tree["meshes"][0]["primitives"][0] |= {"mode": mode, "indices": glb.accessor(range(4), "uint8")}
    glb.tree["meshes"][0]["primitives"][0]["targets"] = [target]
    surface = glb.load(tmp_path).parts[0].surface
    a, b, c = surface.geometry.positions[surface.geometry.faces].transpose(1, 0, 2)
    assert len(a) == 6 * count and np.linalg.norm(np.cross(b - a, c - a), axis=1).min() > 0 and surface.material.unlit
    assert np.abs(surface.geometry.positions) == pytest.approx(np.tile((1, 1, 2), (6 * count, 1)), abs=0.01)


def test_a_node_may_be_hidden_or_be_animated_through_a_pointer(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad(), children=[1])
    glb.add("nodes", children=[2], extensions={"KHR_node_visibility": {"visible": False}})
    glb.add("nodes", mesh=0)
    glb.animate("translation", [0, 2], [(0, 0, 0), (0, 0, 2)])
    pointer = {"KHR_animation_pointer": {"pointer": "/nodes/0/translation"}}
    glb.tree["animations"][0]["channels"][0]["target"] = {"path": "pointer", "extensions": pointer}
    assert points_at(glb.load(tmp_path), 1.0)[:, 2].tolist() == [1] * 4
