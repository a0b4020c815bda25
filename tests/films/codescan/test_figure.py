"""A user's model in place of the figure."""

import math
from fractions import Fraction

import numpy as np
import pytest
from assets.glbs import INPUTS, PROBE, Builder, edited_probe
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.carousel import Member
from codescan_render.films.codescan.closing import Closing
from codescan_render.films.codescan.figure import FigureDesign
from codescan_render.films.codescan.film import FILM
from codescan_render.films.codescan.room import open_room
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.wall import Wall
from codescan_render.geometry.camera import Camera, Ray
from codescan_render.geometry.transforms import box_around
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster

PROBES_HEIGHT = 1.51


def opened(pack=PROBE, **figure):
    inputs, settings = Inputs(), Settings.read({"figure": figure}, "film.toml")
    return open_room(inputs.asset(pack / packs.MODEL), (), FigureDesign.of(settings.figure, inputs)), settings


def vertices(room, clock=0.0, root=None):
    world = room.model.world(clock, None if root is None else {room.figure.root: root})
    return np.concatenate([part.vertices(world, clock) for part in room.figure.parts])


def card(size=1.0, width=0.25, skinned=False, **node):
    """An upright card, `width` times as wide as it is tall, far from its origin. Node 1 moves it."""
    glb = Builder()
    skin = {"JOINTS_0": glb.accessor([(0, 0, 0, 0)] * 4, "uint8"), "WEIGHTS_0": glb.accessor([(1, 0, 0, 0)] * 4)}
    glb.add("nodes", translation=[7 * size, -9 * size, 3 * size], scale=[width * size, size, size], children=[1])
    glb.add("nodes", mesh=glb.quad(**skin), **node, **({"skin": glb.add("skins", joints=[1])} if skinned else {}))
    return glb


@pytest.mark.parametrize("skinned", [False, True])
@pytest.mark.parametrize("size", [0.001, 170])
def test_a_model_in_any_units_stands_where_the_figure_stood_and_as_tall(tmp_path, size, skinned):
    room, _ = opened(model=card(size, skinned=skinned).save(tmp_path / "m.glb"))
    low, high = box_around(vertices(room))
    assert (low[1], high[1]) == (pytest.approx(0, abs=1e-5), pytest.approx(PROBES_HEIGHT, abs=0.02))
    assert (low + high)[::2] / 2 == pytest.approx(box_around(vertices(opened()[0])).mean(axis=0)[::2], abs=0.05)
    assert len(room.figure.parts) == 1 and not any(part.skin for part in room.model.parts[:-1])


@pytest.mark.parametrize(("turn", "facing"), [(0, (0, 0, -1)), (math.pi / 2, (-1, 0, 0))])
def test_height_and_turn(tmp_path, turn, facing):
    a, b, c, _ = vertices(opened(model=card().save(tmp_path / "m.glb"), height=2, turn=turn)[0])
    assert (a[1], b[1]) == pytest.approx((2, 0), abs=1e-5)
    assert np.cross(b - a, c - a) == pytest.approx(np.array(facing))


def test_a_height_also_resizes_the_packs_figure():
    assert vertices(opened(height=0.5)[0])[:, 1].max() == pytest.approx(0.5, abs=0.01)


def test_a_long_model_is_smaller_and_stands_nearer_the_wall(tmp_path):
    low, high = box_around(vertices(opened(model=card(width=4).save(tmp_path / "m.glb"))[0]))
    assert (high - low)[:2] == pytest.approx(0.8 * PROBES_HEIGHT * np.array([1, 0.25]), abs=0.02)
    assert high[2] < 3


def test_one_animation_plays_and_its_lowest_pose_touches_the_floor(tmp_path):
    glb = card()
    glb.animate("translation", [0, 1, 2], [(0, 2, 0), (0, 0, 0), (0, 2, 0)], node=1, name="Land")
    glb.animate("translation", [0, 1, 2], [(0, 0, 0), (0, 1, 0), (0, 0, 0)], node=1, name="Hop")
    path = glb.save(tmp_path / "m.glb")
    for animation, soles in (None, (2, 0)), ("Hop", (0, 1)):
        room, _ = opened(model=path, height=2, animation=animation)
        assert [vertices(room, clock)[:, 1].min() for clock in (0.0, 1.0)] == pytest.approx(soles, abs=1e-5)
    with pytest.raises(BadInput, match=r'figure\.animation: m\.glb has no animation "hop"\. Did you mean "Hop"'):
        opened(model=path, animation="hop")


@pytest.mark.parametrize("aspect", [16 / 9, 9 / 16])
def test_it_is_on_the_floor_and_in_frame_in_the_closing_shot(tmp_path, aspect):
    room, settings = opened(model=card().save(tmp_path / "m.glb"))
    closing = Closing(Member(room, room.screens[0], 1.6), room.figure, settings, aspect)
    points, rig = vertices(room, root=closing.figure), settings.camera
    camera = Camera(tuple(closing.camera_position(1)), 0, rig.pitch, settings.closing.roll, rig.fov, aspect, 0.1, 60)
    x, y, _ = camera.project(np.array([points[[0, 3]].mean(axis=0), points.mean(axis=0), points[1:3].mean(axis=0)])).T
    assert points[:, 1].min() == pytest.approx(0, abs=1e-5)
    assert 0 < x[1] < 0.5 and 0 < y[0] < y[2] < 1


def test_its_names_make_no_screens_or_sets(tmp_path):
    glb = card(name="screen 1")
    glb.tree["nodes"][0]["name"] = "1"
    texture = glb.texture(Image.new("RGB", (1, 1)))
    glb.tree["textures"][texture]["name"] = "cat"
    material = glb.add("materials", pbrMetallicRoughness={"baseColorTexture": {"index": texture}})
    glb.tree["meshes"][0]["primitives"][0]["material"] = material
    room, stock = opened(model=glb.save(tmp_path / "m.glb"))[0], opened()[0]
    assert [len(found) for found in (room.screens, room.sets, room.props)] == [len(stock.screens), 14, len(stock.props)]


def test_its_texture_is_scaled_before_it_is_rotated_as_gltf_says(tmp_path):
    glb, placing = card(), {"KHR_texture_transform": {"scale": [4, 1], "rotation": math.pi / 2}}
    texture = {"index": glb.texture(Image.new("RGB", (1, 1))), "extensions": placing}
    material = glb.add("materials", pbrMetallicRoughness={"baseColorTexture": texture})
    glb.tree["meshes"][0]["primitives"][0]["material"] = material
    [part] = opened(model=glb.save(tmp_path / "m.glb"))[0].figure.parts
    assert part.surface.material.colour_map.transform @ (1, 0, 1) == pytest.approx((0, -4, 1))


def test_a_hidden_figure_is_not_drawn_and_blocks_no_pointer():
    def picked(room, settings):
        chest = box_around(vertices(opened()[0])).mean(axis=0)
        towards = room.sets[0].box.mean(axis=0) - chest
        return Wall(room, settings.wall).pick(Ray(chest - towards, towards / np.linalg.norm(towards)), 0.0)

    assert opened(visible=False)[0].figure.parts == []
    assert (picked(*opened()), picked(*opened(visible=False))) == (None, 0)


def test_a_pack_needs_no_figure_of_its_own_to_take_one(tmp_path):
    def remove_figure(tree, _):
        roots = tree["scenes"][0]["nodes"]
        roots[:] = [root for root in roots if "Sketchfab" not in tree["nodes"][root]["name"]]

    room, _ = opened(edited_probe(tmp_path / "pack", remove_figure), model=card().save(tmp_path / "m.glb"))
    assert box_around(vertices(room))[:, 1] == pytest.approx((0, 1.535), abs=1e-5)


def test_a_model_with_nothing_to_draw_is_refused(tmp_path):
    glb = Builder()
    glb.add("nodes")
    with pytest.raises(BadInput, match=r"m\.glb: the model has no triangles"):
        opened(model=glb.save(tmp_path / "m.glb"))


@pytest.mark.parametrize(("sample", "cards"), [("model-instancing", 3), ("model-spec-gloss", 1)])
def test_the_magenta_samples_are_drawn_as_the_figure(sample, cards):
    settings = Settings.read({"figure": {"model": INPUTS / sample / "input.glb"}}, "film.toml")
    size, inputs = Size(320, 180), Inputs()
    production = FILM.open(settings, FILM.pack, size, Size(1920, 1080), inputs)
    visit = production.visit()
    visit.step(())
    frame = production.describe(visit.snapshot(), Fraction(0), overlay=False)
    with FrameRenderer(FILM.renderer, find_driver()) as renderer:
        r, g, b = renderer.draw([frame], Raster(size, production.viewport))[142, :, :3].T.astype(int)
    magenta = np.minimum(r, b) - g > 80
    assert np.count_nonzero(np.diff(magenta)) == 2 * cards
    assert inputs.same_file(settings.figure.model) and frame.scene.design.figure.model.digest in repr(frame)
