"""OBJ, STL and PLY files, as people have them."""

import io
import struct
from pathlib import Path

import numpy as np
import pytest
import trimesh
from PIL import Image

from codescan_render.assets.materials import CLAY
from codescan_render.assets.model import open_model
from codescan_render.assets.model_files import SideFile, side_files
from codescan_render.assets.polygons import triangulated
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset, Inputs

TWO_OBJECTS = """mtllib my materials.mtl
o Left leaf
v 0 0 0
v 2 0 0
v 2 2 0
v 0 2 0
vt 0 0
vt 1 0.25
vt 1 1
usemtl Paint
f -4/-3 -3/-2 -2/-1
usemtl Bare
f 1 3 4
o Right
v 4 0 0
v 6 0 0
v 6 2 0
v 4 2 0
vn 0 0.6 0.8
f\t-4//1  -3//1 -2//1 -1//1 # a quad
"""
HOUSE = [(0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (1, 3, 0)]


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(name, data):
    Path(name).write_bytes(data.encode() if isinstance(data, str) else data)
    asset = Asset.at(Path(name))
    return open_model(asset, side_files(asset, Inputs()))


def painted(statements, header=""):
    Path("my materials.mtl").write_text(f"{header}newmtl Paint\n{statements}\n")
    return read("m.obj", TWO_OBJECTS).parts[0].surface.material


def pixels(found):
    return np.asarray(Image.open(io.BytesIO(found.picture.encoded)))


def areas(positions, faces):
    a, b, c = positions[faces].transpose(1, 0, 2)
    return np.cross(b - a, c - a) / 2


@pytest.mark.parametrize(("ending", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r", "utf-16")])
def test_each_object_is_a_node_at_its_centre_and_keeps_its_materials_names(ending, encoding):
    model = read("m.OBJ", TWO_OBJECTS.replace("\n", ending).encode(encoding))
    assert (model.names, model.missing) == (["Left leaf", "Right"], ("my materials.mtl",))
    assert model.world()[:, :3, 3].tolist() == [[1, 1, 0], [5, 1, 0]]
    assert [(p.node, p.surface.material.name) for p in model.parts] == [(0, "Paint"), (0, "Bare"), (1, "Bare")]
    assert {part.surface.material.colour for part in model.parts} == {CLAY.colour}
    first, _, last = (part.surface.geometry for part in model.parts)
    assert first.uvs[0][first.faces[0]].tolist() == [[0, 1], [1, 0.75], [1, 0]]
    assert (first.normals[0].tolist(), last.normals[0].tolist()) == ([0, 0, 1], [0, 0.6, 0.8])


def test_groups_stand_in_for_objects_and_vertex_colours_are_srgb():
    model = read("m.obj", "g default\n" + "".join(f"v {x} {y} 0 1 .5 0\n" for x, y, _ in HOUSE) + "g Roof\nf 4 3 5")
    surface = model.parts[0].surface
    assert (model.names, surface.material.colour) == (["Roof"], (1, 1, 1))
    assert surface.geometry.colours[0] == pytest.approx((1, 0.214, 0, 1), abs=1e-3)


def test_phong_becomes_metallic_roughness():
    material = painted("Kd 0.5 0.5 0.5\nKs 1 1 1\nNs 30\nd 0.25")
    assert (*material.colour, material.roughness) == pytest.approx((0.214, 0.214, 0.214, 0.5), abs=1e-3)
    assert (material.metalness, material.opacity, material.alpha) == (0, 0.25, "BLEND")
    assert painted("Tr 1").alpha == "OPAQUE"
    metal = painted("Kd 0.5 0.5 0.5\nKa 1 1 1\nNs 250\nillum 3", "# Blender 3.4.1 MTL File\n")
    assert (metal.colour[0], metal.roughness, metal.metalness) == (0.5, 0.5, 1)


def test_maps_are_placed_masked_and_made_into_normals():
    Image.new("RGB", (4, 1), "red").save("red paint.tga")
    Image.fromarray(np.uint8([[0, 0, 255, 255]])).save("mask.png")
    Image.fromarray(np.tile(np.uint8(range(256)), (256, 1))).save("ramp.png")
    material = painted("Kd 0 0 0\nmap_Kd -s 2 3 1 C:\\art\\red paint.tga\nmap_d mask.png\nmap_Bump -bm 2 ramp.png")
    assert (material.colour, material.alpha, material.normal_scale) == ((1, 1, 1), "MASK", 2)
    assert pixels(material.colour_map)[0, 1:3].tolist() == [[255, 0, 0, 0], [255, 0, 0, 255]]
    assert (material.colour_map.transform @ (1, 1, 1)).tolist() == [2, 1, 1]
    red, green, blue = pixels(material.normal_map)[9, 9]
    assert red < green < blue


def test_a_worker_finds_an_objs_files_by_their_uris():
    Image.new("RGB", (1, 1), "red").save("a.png")
    painted("map_Kd a.png\nmap_Ke gone.png")
    asset = Asset.at(Path("m.obj"))
    sides = [SideFile(uri, Asset.at(side.path.rename(side.digest))) for uri, side in side_files(asset, Inputs())]
    model = open_model(asset, tuple(sides))
    assert model.parts[0].surface.material.maps.keys() == {"base_colour"} and model.missing == ("gone.png",)


@pytest.mark.parametrize(("uri", "cause"), [("../a.png", "outside its own"), ("http://example.invalid/a", "address")])
def test_an_mtl_names_nothing_outside_the_folder(uri, cause):
    with pytest.raises(BadInput, match=f"m.obj.*{cause}"):
        painted(f"map_Kd {uri}")


@pytest.mark.parametrize("kind", ["stl", "stl_ascii"])
def test_an_stl_stands_upright_with_smooth_sides_and_sharp_rims(kind):
    model = read("m.stl", trimesh.creation.cylinder(1, 6, sections=16).export(file_type=kind))
    geometry = model.parts[0].surface.geometry
    assert geometry.box == pytest.approx(np.array([(-1, -3, -1), (1, 3, 1)]))
    on_cap = np.abs(geometry.normals[:, 1]) > 0.999
    assert (on_cap.sum(), len(on_cap)) == (34, 66)
    assert geometry.normals[~on_cap] == pytest.approx(geometry.positions[~on_cap] * (1, 0, 1), abs=1e-5)


@pytest.mark.parametrize("outline", ["00 40 11 04", "00 30 33 23 21 11 13 03", "00 10 20 22 02"])
def test_a_concave_polygon_is_filled_and_no_more(outline):
    points = np.array([(int(x), 0.0, int(y)) for x, y in outline.split()])
    area = np.cross(points, np.roll(points, -1, 0)).sum(axis=0)[1] / 2
    for start in range(len(points)):
        faces = triangulated(points, np.roll(np.arange(len(points)), start)[None])
        assert np.abs(areas(points, faces)).sum() == abs(area) and areas(points, faces)[:, 1].sum() == area


def house(encoding, faces=((0, 1, 2, 3), (3, 2, 4))):
    properties = [*(f"float {axis}" for axis in "xyz"), *(f"uchar {band}" for band in ("red", "green", "blue"))]
    lines = [
        "ply",
        "comment café",
        f"format {encoding} 1.0",
        "element vertex 5",
        *(f"property {p}" for p in properties),
    ]
    lines += [f"element face {len(faces)}", "property list uchar int vertex_indices", "end_header", ""]
    rows = [("3f3B", *point, 255, 128, 0) for point in HOUSE] + [(f"B{len(f)}i", len(f), *f) for f in faces]
    if encoding == "ascii":
        return "\r\n".join(lines + [" ".join(map(str, row[1:])) for row in rows]).encode()
    order = ">" if "big" in encoding else "<"
    return "\n".join(lines).encode() + b"".join(struct.pack(order + row[0], *row[1:]) for row in rows)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_a_ply_may_mix_triangles_and_quads(encoding):
    geometry = read("m.ply", house(encoding)).parts[0].surface.geometry
    assert areas(geometry.positions, geometry.faces)[:, 2].tolist() == [2, 2, 1]
    assert geometry.colours[0] == pytest.approx((1, 0.216, 0, 1), abs=1e-3)


def test_a_point_cloud_is_drawn_as_beads_in_its_own_colours():
    surface = read("m.ply", house("ascii", faces=())).parts[0].surface
    geometry = surface.geometry
    assert len(geometry.faces) == 5 * 8 and surface.material.unlit
    assert (np.vecdot(areas(geometry.positions, geometry.faces), geometry.normals[geometry.faces[:, 0]]) > 0).all()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("m.fbx", "Kaydara", r"\.glb, \.gltf, \.obj, \.stl, \.ply"),
        ("m.obj", "<html>", "not an OBJ model"),
        ("m.obj", "v 0 0 0\nf 1 2 3", "damaged OBJ"),
        ("m.obj", "v 0 0 0\nv 0 1 0\nv 1 0 0\nf -1 -2 -4", "damaged OBJ"),
        ("m.stl", bytes(80) + b"\2\0\0\0" + bytes(60), "cut short"),
        ("m.stl", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0", "cut short"),
        ("m.ply", house("ascii")[:-12], "cut short"),
        ("m.ply", house("binary_big_endian")[:-3], "cut short"),
        ("m.ply", house("ascii", [(0, 1, 7)]), "a vertex that the file does not have"),
        ("m.ply", house("ascii").replace(b"face 2", b"face 90000000"), "limit of 5,000,000 triangles"),
    ],
    ids=range(10),
)
def test_a_broken_file_is_refused_with_the_cause(name, data, message):
    with pytest.raises(BadInput, match=f"{name}: .*{message}"):
        read(name, data)
