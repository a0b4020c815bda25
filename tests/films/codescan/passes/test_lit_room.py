"""The room in cast light."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest
from assets.glbs import Builder, edited_probe
from gl.films import drawing, scenes_of, with_look
from PIL import Image

from codescan_render import open_film
from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size
from codescan_render.films.codescan.figure import FigureDesign
from codescan_render.gl.renderer import PipelineRenderer


def test_the_floor_before_the_left_stack_takes_the_colour_of_the_footage(tmp_path):
    def red_minus_green(colour):
        Image.new("RGB", (64, 48), colour).save(clip := tmp_path / f"{colour}.png")
        clips = [f"works.{number}.clip={clip}" for number in range(1, 6)]
        reel = open_film("codescan", size="320x180", overlay=False, grain=False, set=["lights.cast=true", *clips])
        red, green, _ = np.asarray(reel.frame("work"))[146:166, 100:140].mean(axis=(0, 1))
        return red - green

    assert red_minus_green("red") - red_minus_green("lime") >= 12


def add_painted_shade(tree, binary):
    glb = Builder()
    glb.tree, glb.binary = tree, bytes(binary) + b"\0" * (-len(binary) % 4)
    node = glb.add("nodes", name="Shade", mesh=glb.quad({}), translation=[0, 1, 3])
    tree["scenes"][0]["nodes"].append(node)
    binary[:] = glb.binary
    tree["buffers"][0]["byteLength"] = len(binary)


@pytest.mark.parametrize("cast", [False, True])
def test_painted_shade_shows_only_in_the_pages_light(tmp_path, cast):
    scene = with_look(scenes_of("codescan")[0], {"lights.cast": cast})
    model = Asset.at(edited_probe(tmp_path / "pack", add_painted_shade) / "hero/TV.glb")
    with drawing("codescan") as draw:
        assert np.array_equal(draw(scene), draw(scene._replace(design=scene.design._replace(model=model)))) == cast


def test_a_users_glass_figure_keeps_its_own_opacity_as_it_fades(tmp_path):
    def shown(own, fade):
        glb = Builder()
        colour = {"baseColorFactor": [0.3, 0.3, 0.3, own]}
        glass = {"alphaMode": "BLEND", "doubleSided": True, "pbrMetallicRoughness": colour}
        glb.tree["nodes"] = [{"mesh": glb.quad(glass | {"extensions": {"KHR_materials_unlit": {}}})}]
        figure = FigureDesign(model=Asset.at(glb.save(tmp_path / f"{own}.glb")))
        return draw(scene._replace(design=scene.design._replace(figure=figure), figure_opacity=fade))

    scene = scenes_of("codescan")[0]
    with drawing("codescan") as draw:
        half_of_half = shown(0.5, 0.5)
        assert np.array_equal(half_of_half, shown(0.25, 1.0))
        assert not np.array_equal(half_of_half, shown(0.5, 1.0))


def test_a_member_of_the_carousel_has_stopped_casting_when_it_is_dropped(monkeypatch):
    reel = open_film("codescan", size="128x72", overlay=False, set=["lights.cast=true"])
    frames = []

    def note(renderer, samples, _, alpha):
        scene = samples[0]
        room = renderer._pipeline(scene, Size(128, 72), False, False, alpha)[0]._room
        screens = [placement.casts for placement in room._carousel(scene) if placement.emits]
        frames.append(dict(zip((member.which for member in scene.members), screens, strict=True)))

    monkeypatch.setattr(PipelineRenderer, "draw", note)
    start, end = (reel.project.marks[mark] for mark in ("second-work", "fourth-work"))
    list(reel.frames([start + Fraction(step, 60) for step in range(int(60 * (end - start)))]))
    changed = [(before | after)[which] for before, after in pairwise(frames) for which in before.keys() ^ after.keys()]
    assert len(changed) >= 2 and max(changed) < 0.02
    assert all(max(frame.values()) == 1 for frame in frames)


def test_a_thin_lens_spreads_the_figure_over_what_is_in_focus_behind_it():
    def sharpness(picture):
        """The steepest steps along the rows that cross the figure's shoulders, and those on the left stack."""
        steps = np.abs(np.diff(picture[..., :3].mean(axis=2), axis=1))
        return steps[70:110, 110:210].max(axis=1).mean(), steps[40:110, 20:90].mean()

    scene, size = scenes_of("codescan")[0], Size(320, 180)
    scene = with_look(scene, {"defocus.max_blur": 30.0, "defocus.aperture": 0.02, "grain.noise": False})
    behind = scene._replace(focus=scene.camera.position[2] - 1)
    with drawing("codescan") as draw:
        sharp, thin, page = (
            draw(*[each] * 8, size=size)
            for each in (behind._replace(blur=0.0), behind, with_look(behind, {"lights.thin_lens": False}))
        )
    assert not np.array_equal(thin, page)
    assert sharpness(thin)[0] < 0.85 * sharpness(sharp)[0]
    assert sharpness(thin)[1] > 0.6 * sharpness(sharp)[1]
