"""The scene pass, on quads whose right answer is known."""

import io
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
from assets.glbs import Builder
from gl.drawing import halved, pixels_of, sample_of, setup_for
from PIL import ExifTags, Image, ImageCms

from codescan_render.assets.model import load_model
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.look import Fog, KeyLight, Lamp, Lights
from codescan_render.geometry.placement import Placement, Sky
from codescan_render.geometry.transforms import compose
from codescan_render.gl.forward.renderer import ForwardRenderer, World

SIZE = Size(64, 64)
CAMERA = Camera((0, 0, 2), 0, 0, 0, 90, 1, 0.1, 60)
"""The quad fills the middle half of the frame."""
BLACK_SKY = Sky((0, 0, 0), (0, 0, 0), (0, 1))
UNLIT = {"extensions": {"KHR_materials_unlit": {}}}
CORNERS = Image.fromarray(np.uint8([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (128, 128, 128)]])).resize((32, 32), 0)
RED, GREEN, BLUE, GREY = (1, 0, 0), (0, 1, 0), (0, 0, 1), (0.216,) * 3


class Look(NamedTuple):
    lights: Lights
    fog: Fog
    animated: tuple = ()


@pytest.fixture
def glb():
    return Builder()


@pytest.fixture
def draw(device, glb, tmp_path):
    """Draws a quad of a material, and gives the picture at half size in linear light."""

    def run(material, linear=None, key=0, spill=(), fog=0, sky=BLACK_SKY, opacity=None, size=SIZE):
        glb.tree["nodes"] = [{"mesh": glb.quad(material)}]
        surface = load_model(Asset.at(glb.save(tmp_path / "m.glb"))).parts[0].surface
        lights = Lights(key=KeyLight(position=(0, 0, 1), colour="#fff", intensity=key), spill=spill, environment=0)
        look = Look(lights, Fog(colour="#00f", density=fog))
        setup, sample = setup_for(device, look, size), sample_of(look)
        placement = Placement(surface, compose((0, 0, 0), np.eye(3) if linear is None else linear), opacity=opacity)
        return halved(
            pixels_of(setup.choose(ForwardRenderer)(setup).draw(sample, World(CAMERA, sky, [placement], {})))
        )[..., :3]

    return run


def quadrants(picture):
    return picture[[11, 11, 20, 20], [11, 20, 11, 20]]


@pytest.mark.parametrize("format", ["PNG", "JPEG", "WEBP"])
def test_a_texture_is_upright_and_made_linear(glb, draw, format):
    picture = draw(UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": {"index": glb.texture(CORNERS, format)}}})
    assert quadrants(picture) == pytest.approx(np.array([RED, GREEN, BLUE, GREY]), abs=0.03)


@pytest.mark.parametrize(
    ("placing", "expected"),
    [
        ({"offset": [0.5, 0]}, [GREEN, RED, GREY, BLUE]),
        ({"scale": [0.5, 1]}, [RED, RED, BLUE, BLUE]),
        ({"rotation": np.pi / 2}, [BLUE, RED, GREY, GREEN]),
    ],
)
def test_texture_transforms(glb, draw, placing, expected):
    info = {"index": glb.texture(CORNERS), "extensions": {"KHR_texture_transform": placing}}
    picture = draw(UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": info}})
    assert quadrants(picture) == pytest.approx(np.array(expected), abs=0.01)


@pytest.mark.parametrize(
    ("scale", "double_sided", "seen"),
    [((1, 1, 1), False, True), ((-1, 1, 1), False, True), ((-1, 1, -1), False, False), ((-1, 1, -1), True, True)],
)
def test_head_on_light_is_lambert_plus_ggx_on_whichever_side_shows(draw, scale, double_sided, seen):
    pbr = {"baseColorFactor": [0.5, 0.25, 0, 1], "metallicFactor": 0, "roughnessFactor": 0.8}
    picture = draw({"pbrMetallicRoughness": pbr, "doubleSided": double_sided}, np.diag(scale), key=2)
    expected = 2 * (np.array([0.5, 0.25, 0]) + 0.04 / (4 * 0.8**4)) / np.pi
    assert picture[16, 16] == pytest.approx(expected * seen, rel=0.01)


def test_a_lamp_falls_off_with_the_square_and_ends_at_its_distance(draw):
    lamp = Lamp(position=(0, 0, 2), colour="#fff", intensity=3, distance=4)
    picture = draw({"pbrMetallicRoughness": {"metallicFactor": 0}}, spill=(lamp,))
    assert picture[16, 16] == pytest.approx(3 / 4 * (1 - 0.5**4) ** 2 * 1.01 / np.pi, rel=0.01)


def test_a_normal_map_tilts_towards_the_top_of_its_picture(glb, draw):
    up = {"index": glb.texture(Image.new("RGB", (4, 4), (128, 218, 218)))}
    material = {"pbrMetallicRoughness": {"metallicFactor": 0}, "normalTexture": up}
    lamps = [Lamp(position=(0, y, 2), colour="#fff", intensity=9, distance=99) for y in (2, -2)]
    above, below = (draw(material, spill=(lamp,), size=Size(128, 128))[32, 32, 0] for lamp in lamps)
    assert (above, below) == pytest.approx((9 / 8 / np.pi, 0), abs=0.015)


def test_a_textures_profile_and_orientation_are_ignored(glb, draw):
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"____").replace(b"gXYZ", b"rXYZ").replace(b"____", b"gXYZ")
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 3
    CORNERS.save(encoded := io.BytesIO(), "PNG", icc_profile=swapped, exif=exif)
    texture = glb.add("textures", source=glb.add("images", bufferView=glb.view(encoded.getvalue())))
    picture = draw(UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": {"index": texture}}})
    assert quadrants(picture) == pytest.approx(np.array([RED, GREEN, BLUE, GREY]), abs=0.01)


def test_a_colour_maps_mipmaps_keep_its_light(glb, draw):
    checks = Image.fromarray(np.uint8(np.indices((256, 256)).sum(axis=0) % 2 * 255))
    picture = draw(UNLIT | {"pbrMetallicRoughness": {"baseColorTexture": {"index": glb.texture(checks)}}})
    assert quadrants(picture) == pytest.approx(0.5, abs=0.01)


def test_a_lamp_on_a_vertex_leaves_the_other_lights_on(draw):
    material = {"pbrMetallicRoughness": {"metallicFactor": 0}}
    lamp = Lamp(position=(0.25, 0.25, 0), colour="#fff", intensity=0, distance=4)
    # So small a quad is lit at its corners.
    with_lamp, without = (
        draw(material, np.eye(3) / 4, key=2, spill=spill, size=Size(32, 32)) for spill in ((lamp,), ())
    )
    assert np.abs(with_lamp - without).max() <= 1e-5 and without.max() > 0.5


def test_fog_is_exponential_in_the_square_of_depth(draw):
    clear = np.exp(-((0.4 * 2) ** 2))
    assert quadrants(draw(UNLIT, fog=0.4)) == pytest.approx(np.array([(clear, clear, 1)] * 4), abs=1e-3)


def test_the_sky_follows_latitude_and_shows_through_what_fades(draw):
    picture = draw(UNLIT, sky=Sky((1, 0, 0), (0, 0, 0), (0, 0.8)), opacity=0.25, size=Size(256, 256))
    height = np.arctan(1 - (np.arange(4, 28) + 0.5) / 64) / 0.8
    assert picture[4:28, 64, 0] == pytest.approx(height**2 * (3 - 2 * height), abs=0.01)
    assert picture[80, 64] == pytest.approx(0.25, abs=1e-3)


def test_a_mask_cuts_at_its_cutoff(glb, draw):
    holed = CORNERS.copy()
    holed.putalpha(Image.fromarray(np.uint8([[255, 100], [160, 0]])).resize((32, 32), 0))
    pbr = {"baseColorTexture": {"index": glb.texture(holed)}}
    picture = draw(UNLIT | {"pbrMetallicRoughness": pbr, "alphaMode": "MASK"})
    assert quadrants(picture) == pytest.approx(np.array([RED, (0, 0, 0), BLUE, (0, 0, 0)]), abs=0.01)


@pytest.mark.parametrize(("opacity", "layers"), [(None, 2), (0.5, 1)], ids=["transparent", "fading"])
def test_only_a_transparent_material_shows_its_own_far_side(glb, draw, monkeypatch, opacity, layers):
    def two_layers(material):
        points = [(x, y, z) for z in (0, -0.1) for x, y in ((-1, -1), (1, -1), (0, 1))]
        primitive = {"attributes": {"POSITION": glb.accessor(points)}, "material": glb.add("materials", **material)}
        return glb.add("meshes", primitives=[primitive])

    monkeypatch.setattr(glb, "quad", two_layers)
    material = UNLIT | {"alphaMode": "BLEND", "pbrMetallicRoughness": {"baseColorFactor": [1, 1, 1, 0.5]}}
    assert draw(material, opacity=opacity)[17, 16] == pytest.approx(1 - (1 - 0.5 * (opacity or 1)) ** layers)


@pytest.mark.parametrize("normals", [True, False])
def test_morph_targets_move_and_turn_a_surface_and_leave_no_trace(device, glb, tmp_path, normals):
    """At full weight the quad has moved out of its own bounds, and has turned 45° from the light."""
    given = {"NORMAL": glb.accessor([(0, 0, 1)] * 4)} if normals else {}
    mesh = glb.quad({"pbrMetallicRoughness": {"metallicFactor": 0}}, **given)
    target = {"POSITION": glb.accessor([(2.2, 0, 0), (2.2, 0, 0), (0.7, 0, -0.5), (0.7, 0, -0.5)])}
    target |= {"NORMAL": glb.accessor([(1, 0, 0)] * 4)} if normals else {}
    glb.tree["meshes"][mesh]["primitives"][0]["targets"] = [target]
    glb.add("nodes", mesh=mesh)
    glb.animate("weights", [0, 1, 2], [0, 1, 1], "LINEAR")
    part = glb.load(tmp_path).parts[0]
    key = KeyLight(position=(0, 0, 1), colour="#fff", intensity=np.pi)
    look = Look(Lights(key=key, spill=(), environment=0), Fog(colour="#000", density=0))
    setup, sample = setup_for(device, look, SIZE), sample_of(look)
    renderer = setup.choose(ForwardRenderer)(setup)

    def middle_row(morphed):
        placement = Placement(part.surface, np.eye(4), morphed=morphed)
        return halved(pixels_of(renderer.draw(sample, World(CAMERA, BLACK_SKY, [placement], {}))))[16, :, 0]

    at_rest, morphed = middle_row(None), middle_row(part.morphed(1.0))
    assert np.flatnonzero(at_rest).tolist() == list(range(8, 24))
    # Its edges are now at x = 1.2 from a depth of 2, and at 1.7 from a depth of 2.5.
    assert np.flatnonzero(morphed).tolist() == [25, 26]
    assert morphed.sum() == pytest.approx(16 * (1.7 / 2.5 - 1.2 / 2) * 0.5**0.5, rel=0.1)
    assert np.array_equal(middle_row(None), at_rest)


def test_eight_joints_pull_on_a_vertex(device, glb, tmp_path):
    sets = {f"JOINTS_{n}": glb.accessor([range(4 * n, 4 * n + 4)] * 4, "uint8") for n in (0, 1)}
    sets |= {f"WEIGHTS_{n}": glb.accessor([[1 / 8] * 4] * 4) for n in (0, 1)}
    glb.add("nodes", mesh=glb.quad(UNLIT, **sets), skin=glb.add("skins", joints=[0] * 8))
    skinned = glb.load(tmp_path).parts[0].surface
    rigid = replace(skinned, geometry=replace(skinned.geometry, joints=None, weights=None))
    joints = np.array([compose((joint / 8, 0, 0), np.eye(3)) for joint in range(8)])
    look = Look(
        Lights(key=KeyLight(position=(0, 0, 1), colour="#fff", intensity=0), spill=(), environment=0),
        Fog(colour="#00f", density=0),
    )
    setup, sample, pictures = setup_for(device, look, SIZE), sample_of(look), []
    for placement in Placement(skinned, np.eye(4), joints), Placement(rigid, joints.mean(axis=0)):
        drawn = setup.choose(ForwardRenderer)(setup).draw(sample, World(CAMERA, BLACK_SKY, [placement], {}))
        pictures.append(halved(pixels_of(drawn)))
    assert pictures[0][..., :3].any() and np.abs(pictures[0] - pictures[1]).max() <= 0.01
