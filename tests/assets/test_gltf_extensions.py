"""Instancing, specular-glossiness materials, morph targets, and the extensions that are drawn without."""

import io
import math

import numpy as np
import pytest
from assets.glbs import INPUTS, Builder
from PIL import Image

from codescan_render.assets.model import load_model
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset


def instanced(glb, mesh, **attributes):
    glb.add("nodes", mesh=mesh, extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    return glb


def test_the_instancing_sample_has_three_cards():
    model = load_model(Asset.at(INPUTS / "model-instancing/input.glb"))
    cards = model.parts[0].vertices(model.world(), None).reshape(3, 4, 3)
    assert (model.triangles, model.ignored) == (6, [])
    assert np.ptp(cards, axis=1) == pytest.approx(np.tile((0.6, 0.6, 0), (3, 1)))
    assert np.diff(np.sort(cards[:, 0, 0])).min() >= 0.6


def test_instances_are_turned_stretched_mirrored_and_coloured(tmp_path):
    glb, quarter = Builder(), round(32767 * math.sqrt(0.5))
    mesh = glb.quad(NORMAL=glb.accessor([(0.6, 0, 0.8)] * 4), TANGENT=glb.accessor([(1, 0, 0, 1)] * 4))
    instanced(
        glb,
        mesh,
        ROTATION=glb.accessor([(0, quarter, 0, quarter), (0, 0, 0, 32767)], "int16", normalized=True),
        SCALE=glb.accessor([(1, 3, 1), (-0.75, 1, 1)]),
        _COLOR_0=glb.accessor([(1, 0, 0), (0, 1, 0)]),
    )
    geometry = glb.load(tmp_path).parts[0].surface.geometry
    a, b, c = geometry.positions[geometry.faces].transpose(1, 0, 2)
    assert np.sign(np.cross(b - a, c - a).round(6))[::2].tolist() == [[1, 0, 0], [0, 0, 1]]
    assert geometry.positions[::4] == pytest.approx(np.array([(0, 3, 1), (0.75, 1, 0)]))
    assert geometry.normals[::4] == pytest.approx(np.array([(0.8, 0, -0.6), (-(0.5**0.5), 0, 0.5**0.5)]))
    assert geometry.tangents[::4] == pytest.approx(np.array([(0, 0, -1, 1), (-1, 0, 0, -1)]))
    assert geometry.colours[::4].tolist() == [[1, 0, 0, 1], [0, 1, 0, 1]]


def test_instances_count_towards_the_triangle_limit(tmp_path):
    glb = Builder()
    instanced(glb, glb.quad(), TRANSLATION=glb.add("accessors", componentType=5126, type="VEC3", count=2_500_001))
    with pytest.raises(BadInput, match="limit of 5,000,000 triangles"):
        glb.load(tmp_path)


def test_the_specular_glossiness_sample_is_matte_magenta():
    model = load_model(Asset.at(INPUTS / "model-spec-gloss/input.glb"))
    material = model.parts[0].surface.material
    assert material.colour == pytest.approx((0.96, 0, 0.96))
    assert (material.metalness, material.roughness, material.reflectance) == (0, 1, (0.04, 0.04, 0.04))
    assert model.ignored == []


def glossy(tmp_path, **placing):
    """Red plastic on the left and gold on the right, with a diffuse texture twice the height of the specular one."""
    glb = Builder()
    diffuse = Image.fromarray(np.uint8([[(200, 30, 30, 128), (0, 0, 0, 255)]] * 2))
    specular = Image.fromarray(np.uint8([[(56, 56, 56, 0), (255, 220, 145, 200)]]))
    entry = {
        "diffuseTexture": {"index": glb.texture(diffuse)},
        "specularGlossinessTexture": {"index": glb.texture(specular), **placing},
        "glossinessFactor": 0.5,
    }
    glb.add("nodes", mesh=glb.quad({"extensions": {"KHR_materials_pbrSpecularGlossiness": entry}}))
    return glb.load(tmp_path).parts[0].surface.material


def top_row(found):
    return np.asarray(Image.open(io.BytesIO(found.picture.encoded)), int)[0]


def test_specular_glossiness_textures_become_plastic_and_metal(tmp_path):
    material = glossy(tmp_path)
    assert (material.colour, material.metalness, material.roughness) == ((1, 1, 1), 1, 1)
    assert top_row(material.colour_map) == pytest.approx(np.array([(200, 30, 30, 128), (255, 220, 145, 255)]), abs=1)
    assert top_row(material.metallic_roughness_map)[:, 1:].tolist() == [[255, 0], [155, 255]]


def test_a_specular_texture_on_other_uvs_keeps_its_glossiness_and_its_mean_colour(tmp_path):
    material = glossy(tmp_path, texCoord=1)
    assert top_row(material.colour_map)[0].tolist() == [200, 30, 30, 128]
    assert top_row(material.metallic_roughness_map)[:, 1].tolist() == [255, 155]
    assert (material.metallic_roughness_map.uv_set, material.reflectance[0]) == (1, pytest.approx(0.52, abs=1e-3))


def morphing(glb):
    """A quad with two targets: one lifts it by 1 and tips its normals, and a sparse one pulls one corner out by 1."""
    mesh = glb.quad(NORMAL=glb.accessor([(0, 0, 1)] * 4))
    sparse = {
        "count": 1,
        "indices": {"bufferView": glb.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": glb.view(np.float32([0, 0, 1]).tobytes())},
    }
    glb.tree["meshes"][mesh]["weights"] = [0.5, 0]
    glb.tree["meshes"][mesh]["primitives"][0]["targets"] = [
        {"POSITION": glb.accessor([(0, 1, 0)] * 4), "NORMAL": glb.accessor([(1, 0, 0)] * 4)},
        {"POSITION": glb.add("accessors", componentType=5126, type="VEC3", count=4, sparse=sparse)},
    ]
    return mesh


def test_a_nodes_weights_replace_its_meshs(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=morphing(glb), children=[1])
    glb.add("nodes", mesh=0, weights=[0, 2])
    parts = glb.load(tmp_path).parts
    assert [part.morphed(1.0).positions[2].tolist() for part in parts] == [[1, -0.5, 0], [1, -1, 2]]
    assert all(part.morphed(1.0) is part.surface.geometry for part in parts)


@pytest.mark.parametrize(
    ("interpolation", "weights", "lift", "pull"),
    [
        ("LINEAR", [0, 1, 1, 0], 0.25, 0.75),
        ("STEP", [0, 1, 1, 0], 0, 1),
        ("CUBICSPLINE", [0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0], 0.15625, 0.84375),
    ],
)
def test_morph_weights_are_animated_and_loop(tmp_path, interpolation, weights, lift, pull):
    glb = Builder()
    glb.add("nodes", mesh=morphing(glb))
    glb.animate("weights", [0, 2], weights, interpolation)
    model = glb.load(tmp_path)
    geometry = model.parts[0].morphed(2.5)
    assert geometry.positions[1:3] == pytest.approx(np.array([(-1, lift - 1, 0), (1, lift - 1, pull)]))
    assert geometry.normals[0] == pytest.approx((lift, 0, 1))
    assert (geometry.box[1, 2], model.loop) == (pytest.approx(pull), 2)


def test_instances_morph_each_in_its_own_frame(tmp_path):
    glb = Builder()
    instanced(glb, morphing(glb), SCALE=glb.accessor([(1, 1, 1), (2, 2, 2)]))
    glb.animate("weights", [0, 2], [0, 0, 2, 2])
    geometry = glb.load(tmp_path).parts[0].morphed(1.0)
    assert geometry.positions[2::4] == pytest.approx(np.array([(1, 0, 1), (2, 0, 2)]))
    assert geometry.normals[:, 0] == pytest.approx(geometry.normals[:, 2])


def test_weights_for_too_many_targets_are_refused(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=morphing(glb))
    glb.animate("weights", [0, 2], [0, 0, 0, 1, 1, 1])
    with pytest.raises(BadInput, match="damaged"):
        glb.load(tmp_path)


def test_every_extension_that_is_drawn_without_is_named(tmp_path):
    glb = Builder()
    glb.add("nodes", mesh=glb.quad({"extensions": {"KHR_materials_sheen": {}, "KHR_materials_iridescence": {}}}))
    glb.tree |= {
        "extensionsUsed": ["KHR_texture_transform", "ACME_fur"],
        "extensionsRequired": ["KHR_materials_variants"],
    }
    ignored = ["ACME_fur", "KHR_materials_iridescence", "KHR_materials_variants"]
    assert glb.load(tmp_path).ignored == ignored
