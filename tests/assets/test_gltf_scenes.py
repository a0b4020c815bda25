"""What a whole scene brings: cameras, lamps, layered materials and large hierarchies."""

import math

import numpy as np
import pytest
from assets.glbs import Builder
from PIL import Image

from codescan_render.assets.materials import CLAY
from codescan_render.assets.model import open_model
from codescan_render.assets.scene_graph import grafted, with_roots
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset


@pytest.fixture
def lit(tmp_path):
    glb, lamp = Builder(), {"KHR_lights_punctual": {"light": 0}}
    glb.add("cameras", type="perspective", perspective={"yfov": math.pi / 2, "znear": 1})
    glb.add("cameras", type="orthographic", orthographic={"xmag": 4, "ymag": 3, "znear": 0, "zfar": 9})
    glb.tree["extensions"] = {
        "KHR_lights_punctual": {"lights": [{"type": "spot", "color": [1, 0.5, 0], "intensity": 8}]}
    }
    glb.add("nodes", camera=1, name="Plan", children=[1])
    glb.add("nodes", extensions=lamp)
    glb.add("nodes", camera=0, extensions=lamp | {"KHR_node_visibility": {"visible": False}})
    glb.add("nodes", camera=0, extensions=lamp)
    glb.tree["scenes"] = [{"nodes": [0, 2]}]
    return glb.load(tmp_path)


def test_cameras_and_lamps_are_those_of_the_scene(lit):
    assert lit.cameras == [(2, "camera 1", 90, 0, 1, math.inf), (0, "Plan", None, 3, 0, 9)]
    assert lit.lamps == [(1, "spot", (8, 4, 0), math.inf, (0, math.pi / 4))]


def test_cameras_and_lamps_follow_their_nodes_through_edits(lit):
    model = grafted(with_roots(lit, [2]), lit, "Guest", [{}])
    assert ([camera.node for camera in model.cameras], [lamp.node for lamp in model.lamps]) == ([2, 7, 5], [6])


def layered(tmp_path, entry, **layers):
    glb = Builder()
    glb.texture(Image.new("RGB", (1, 1)))
    glb.add("nodes", mesh=glb.quad(entry | {"extensions": {f"KHR_materials_{k}": v for k, v in layers.items()}}))
    return glb.load(tmp_path).parts[0].surface.material


def test_layers_are_read_and_one_that_is_off_has_no_maps(tmp_path):
    material = layered(
        tmp_path,
        {},
        clearcoat={"clearcoatTexture": {"index": 0}},
        sheen={"sheenColorFactor": [1, 0, 0], "sheenRoughnessTexture": {"index": 0}},
        transmission={"transmissionFactor": 1},
        volume={"thicknessFactor": 2, "attenuationDistance": 4, "attenuationColor": [1, 0.5, 0]},
    )
    assert (material.name, [*material.maps], material.thickness) == ("material 1", ["sheen_roughness"], 2)
    assert np.exp(-4 * np.array(material.absorption)) == pytest.approx((1, 0.5, 0), abs=1e-5)


def test_a_material_that_the_shader_cannot_take_is_refused_by_name(tmp_path):
    maps = [{"index": 0, "texCoord": n} for n in range(6)]
    core = {"name": "Paint", "normalTexture": maps[0], "occlusionTexture": maps[1], "emissiveTexture": maps[2]}
    core["pbrMetallicRoughness"] = {"baseColorTexture": maps[3]}
    with pytest.raises(BadInput, match='"Paint" places its maps in 6 ways'):
        layered(tmp_path, core, specular={"specularTexture": maps[4], "specularColorTexture": maps[5]})
    with pytest.raises(BadInput, match="nan for its cutoff"):
        layered(tmp_path, {"alphaCutoff": math.nan})


def test_a_deep_hierarchy_with_no_scenes_and_no_material(tmp_path):
    glb = Builder()
    del glb.tree["scenes"]
    for node in range(3000):
        glb.add("nodes", translation=[0, 1, 0], children=[node + 1])
    glb.add("nodes", mesh=glb.quad())
    model = open_model(Asset.at(glb.save(tmp_path / "m.glb")), ())
    assert model.world()[-1, 1, 3] == 3000 and model.parts[0].surface.material is CLAY


def test_a_node_with_two_parents_is_shown_under_both(tmp_path):
    glb = Builder()
    glb.add("nodes", children=[1, 2])
    glb.add("nodes", translation=[5, 0, 0], children=[2])
    glb.add("nodes", mesh=glb.quad())
    model = glb.load(tmp_path)
    assert [model.world()[part.node, 0, 3] for part in model.parts] == [5, 0]


def test_a_primitive_keeps_only_its_own_vertices_and_no_broken_tangents(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad(TANGENT=glb.accessor([(math.nan, 0, 0, 1)] * 4)), weights=[1])
    target = {"POSITION": glb.accessor([(0, 0, z) for z in range(4)])}
    glb.tree["meshes"][0]["primitives"][0] |= {"indices": glb.accessor([1, 2, 3], "uint8"), "targets": [target]}
    geometry = glb.load(tmp_path).parts[0].surface.geometry
    assert geometry.positions[:, 2].tolist() == [1, 2, 3] and geometry.tangents is None
