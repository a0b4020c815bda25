"""Edges, and the work that is spared where it would not show, against the same frames drawn the long way."""

import math
from fractions import Fraction
from types import SimpleNamespace

import numpy as np
import pytest
from codescan_render.films.codescan.passes.bloom import Bloom
from codescan_render.films.codescan.passes.defocus import Defocus, focus_of
from codescan_render.films.codescan.passes.tone_map import ToneMap
from codescan_render.gl.forward.resolve import Resolve
from gl.drawing import from_blocks, open_device, sample_of, setup_for
from gl.films import drawing, scenes_of, with_look
from gl.test_cast import CAMERA, quad
from paths import DATA

from codescan_render.core.units import Size
from codescan_render.films.codescan.look import Look, LookSettings
from codescan_render.films.codescan.passes.room import DrawRoom
from codescan_render.geometry import shading_rate
from codescan_render.geometry.placement import Sky
from codescan_render.geometry.surfaces import Material
from codescan_render.geometry.transforms import euler
from codescan_render.gl import pipeline
from codescan_render.gl.forward import focus, layers, renderer
from codescan_render.gl.forward.renderer import ForwardRenderer
from codescan_render.project.project import Project, Request


def test_a_masters_samples_smooth_edges_without_multisampling(monkeypatch):
    scene = scenes_of("codescan")[0]._replace(blur=0.0)
    with drawing("codescan") as draw:
        multisampled, jittered = draw(scene), draw(*[scene] * 8)
        monkeypatch.setattr(pipeline, "ANTIALIASING_SAMPLES", 1)
        aliased, exact = draw(scene), draw(*[scene] * 128).astype(float)
    multisampled, jittered, aliased = (np.std(picture - exact) for picture in (multisampled, jittered, aliased))
    assert jittered < multisampled < aliased


def levels(one, other):
    return np.abs(one.astype(float) - other)[..., :3] / 257


def focused(scene, **changes):
    """The room at a size and an aperture at which some sets are sharp, some are too near and some too far."""
    return with_look(scene, {"grain.noise": False, "defocus.aperture": 0.008, "defocus.max_blur": 20.0, **changes})


def test_drawing_only_the_sharp_multisampled_leaves_no_crack_and_no_step_in_focus(monkeypatch):
    scene, size = focused(scenes_of("codescan")[0]), Size(640, 360)
    with drawing("codescan") as draw:
        layered = draw(scene, size=size)
        monkeypatch.setattr(focus, "HIDING_RADIUS", math.inf)
        multisampled = draw(scene, size=size)
        monkeypatch.setattr(focus, "HIDING_RADIUS", 0.0)
        aliased = draw(scene, size=size)
    error, worst = (levels(picture, multisampled) for picture in (layered, aliased))
    assert 0 < error.mean() < 0.4 * worst.mean()
    assert (error > 24).sum() < 0.05 * (worst > 24).sum()


@pytest.mark.parametrize("shot", range(3))
def test_the_sharp_layer_is_the_same_in_any_number_of_columns(monkeypatch, shot):
    scene, pictures = scenes_of("codescan")[shot], []
    for room in (10**8, 5 * 10**5):
        monkeypatch.setattr(layers, "COLUMN_BYTES", room)
        with drawing("codescan") as draw:
            pictures.append(draw(scene, size=Size(322, 182)))
    assert levels(*pictures).mean() < 0.01 and (levels(*pictures) > 8).mean() < 1e-4


def test_solids_keep_their_light_in_a_packed_target():
    scene = scenes_of("codescan")[0]._replace(blur=0.0)
    with drawing("codescan") as draw:
        packed, nearly_solid = (draw(scene._replace(figure_opacity=opacity)) for opacity in (1.0, 1 - 1e-9))
    assert 0 < levels(packed, nearly_solid).mean() < 0.02 and levels(packed, nearly_solid).max() < 1


@pytest.mark.parametrize("size", [Size(320, 180), Size(322, 182)])
@pytest.mark.parametrize("shot", range(2))
def test_bare_tiles_look_as_they_would_with_every_pass_in_full(monkeypatch, shot, size):
    scene = scenes_of("codescan")[shot]
    wet = scene.design.floor.model_copy(update={"roughness": 0.2})
    scene = scene._replace(design=scene.design._replace(floor=wet))
    with drawing("codescan") as draw:
        quick = draw(scene, size=size)
        monkeypatch.setattr(renderer, "MARGIN", 1000)
        full = draw(scene, size=size)
    assert 0 < levels(quick, full).mean() < 0.1 and levels(quick, full).max() < 3


def moving(scene, yaw):
    return [scene._replace(camera=scene.camera._replace(yaw=scene.camera.yaw + yaw * step / 7)) for step in range(8)]


@pytest.mark.parametrize(("yaw", "instants"), [(0, 8), (0.01, 4), (0.2, 8)])
def test_half_the_samples_are_drawn_only_when_little_moves(monkeypatch, yaw, instants):
    drawn, run = [], DrawRoom.run
    monkeypatch.setattr(DrawRoom, "run", lambda self, sample, inputs: drawn.append(sample) or run(self, sample, inputs))
    with drawing("codescan") as draw:
        draw(*moving(scenes_of("codescan")[0], yaw))
    assert len(drawn) == instants


@pytest.mark.parametrize("blur", [0.0, 1.0])
def test_half_the_samples_give_the_picture_that_all_would(monkeypatch, blur):
    def combing(picture):
        rows = picture[..., 1] / 257
        return np.abs(rows[:-2] - 2 * rows[1:-1] + rows[2:]).mean()

    scene = focused(scenes_of("codescan")[0]._replace(blur=blur), **{"crt.scanline": 0.0})
    samples, size = moving(scene, 0.002), Size(640, 360)
    with drawing("codescan") as draw:
        half = draw(*samples, size=size)
        monkeypatch.setattr(pipeline, "UNSEEN_STEP", 0)
        every, one = draw(*samples, size=size), draw(samples[3], size=size)
    assert 0 < levels(half, every).mean() < 0.6 * levels(one, every).mean()
    assert combing(half) == pytest.approx(combing(every), rel=0.08)


def test_an_exposure_keeps_nothing_of_the_one_before():
    room, sign, _ = scenes_of("codescan")
    with drawing("codescan") as draw:
        alone = draw(*moving(sign, 0.001))
        draw(*moving(room, 0.3))
        assert np.array_equal(draw(*moving(sign, 0.001)), alone)


def test_a_sharp_edge_before_a_blurred_sky_has_no_steps():
    size, look = (
        Size(512, 128),
        Look.of(LookSettings.read({"grain": {"noise": False}, "bloom": {"strength": 0}}, "test")),
    )
    camera = CAMERA._replace(aspect=size.aspect).moved((0, 0, 5), (0, 0, 0), 20, 0)
    card = quad(Material(colour=(0, 0, 0), unlit=True), (0, -2, 0), 20, 4, euler(0, 0, 0.04))
    with open_device() as device:
        setup, sample = (
            setup_for(device, look, size, size),
            sample_of(look, focus=5.0, blur=1.0, time=0, design=SimpleNamespace(viewport=size)),
        )
        defocus, renderer = Defocus(setup), ForwardRenderer(setup, {card.surface: 20})
        drawn = renderer.draw(sample, camera, Sky((1, 1, 1), (1, 1, 1), (0, 1)), [card], {}, focus_of(sample, size))
        drawn |= Resolve(setup, defocus.levels).run(sample, drawn)
        for each in defocus, Bloom(setup), ToneMap(setup):
            drawn |= each.run(sample, drawn)
        picture = from_blocks(drawn)[:, 32:-32, 1]
    # A column's light says where the edge crosses it, in pixels, and that should move evenly from one to the next.
    places = picture.sum(axis=0) / picture.max()
    assert np.ptp(places) > 16 and np.abs(places[4:] - places[:-4]).max() < 0.6


@pytest.mark.parametrize("shot", range(3))
def test_a_backdrop_that_serves_several_samples_gives_the_picture_that_one_for_each_would(monkeypatch, shot):
    samples, size = moving(scenes_of("codescan")[shot], 0.02), Size(320, 180)
    with drawing("codescan") as draw:
        shared = draw(*samples, size=size)
        monkeypatch.setattr(renderer, "KEPT_TEXELS", 0)
        own, one = draw(*samples, size=size), draw(samples[0], size=size)
    assert 0 < levels(shared, own).mean() < 0.5 * levels(one, own).mean()


@pytest.mark.parametrize("time", ["39.9", "40.4"])
def test_the_closing_set_keeps_its_highlights_while_it_fills_the_frame(monkeypatch, time):
    project = Project(Request(script="none", take=DATA / "tour.json", size="1280x720", grain=False, overlay=False))
    [[frame]] = project.exposures([Fraction(time)])
    pictures = []
    for thin in (shading_rate.THIN, 0):
        monkeypatch.setattr(shading_rate, "THIN", thin)
        with drawing("codescan") as draw:
            pictures.append(draw(frame.scene, size=project.size))
    assert levels(*pictures).reshape(-1, 16, 80, 16, 3).mean(axis=(1, 3, 4)).max() < 12
