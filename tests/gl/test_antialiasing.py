"""Edges, against the area of each pixel that a shape truly covers."""

import numpy as np
import pytest
from gl.drawing import pixels_of, setup_for, values_of
from gl.films import drawing, scenes_of
from gl.test_illumination import quad
from gl.test_surfaces import BLACK_SKY, CAMERA, Look

from codescan_render.core.units import Size
from codescan_render.geometry.look import Fog, KeyLight, Lights
from codescan_render.geometry.surfaces import Material
from codescan_render.geometry.transforms import euler
from codescan_render.gl.device import Device
from codescan_render.gl.forward import renderer
from codescan_render.gl.forward.renderer import ForwardRenderer, World
from codescan_render.gl.pipeline import Sample

SIZE, ANGLE = Size(128, 128), 0.13
LOOK = Look(
    Lights(key=KeyLight(position=(0, 0, 1), colour="#fff", intensity=0), spill=(), environment=0),
    Fog(colour="#000", density=0),
)


def true_coverage(side):
    """The share of each pixel that a turned square covers, from 32×32 points of it. A world unit is 32 pixels."""
    y, x = (np.mgrid[: 32 * SIZE.height, : 32 * SIZE.width].astype(np.float32) + 0.5) / 1024 - 2
    along, across = x * np.cos(ANGLE) - y * np.sin(ANGLE), x * np.sin(ANGLE) + y * np.cos(ANGLE)
    return (np.maximum(abs(along), abs(across)) < side / 2).reshape(128, 32, 128, 32).mean(axis=(1, 3))


def exposed(device, placement, total):
    setup = setup_for(device, LOOK, SIZE)._replace(jittered=total >= 6)
    drawer = setup.choose(ForwardRenderer)(setup)
    for number in range(total):
        image = drawer.draw(Sample(None, values_of(LOOK), number, total), World(CAMERA, BLACK_SKY, [placement], {}))
    return pixels_of(image)


@pytest.mark.parametrize("total", [1, 8, 32])
def test_an_edge_gives_each_pixel_the_share_that_it_covers(device, monkeypatch, total):
    square, true = quad(Material(unlit=True), (0, 0, 0), 2.5, 2.5, euler(0, 0, ANGLE)), true_coverage(2.5)
    edge = (true > 0) & (true < 1)
    error = exposed(device, square, total)[..., 0] - true
    monkeypatch.setattr(renderer, "SAMPLES", 1)
    aliased = exposed(Device(), square, 1)[..., 0] - true
    # Four samples round a share to quarters, which is out by 0.25 / √12 = 0.072. One sample is out by 0.29.
    assert edge.sum() > 300 and np.sqrt(np.mean(error[edge] ** 2)) < 0.085 and np.abs(error).max() < 0.19
    assert np.sqrt(np.mean(aliased[edge] ** 2)) > 0.2
    assert abs(error.sum()) < 0.002 * true.sum()


@pytest.mark.parametrize("total", [1, 8])
def test_a_line_under_a_pixel_wide_keeps_its_light_and_its_depth(device, total):
    wire = exposed(device, quad(Material(unlit=True), (0, 0, 0), 3, 0.4 / 32, euler(0, 0, ANGLE)), total)[:, 24:104]
    assert wire[..., 0].sum(axis=0).min() >= 0.24 and wire[..., 0].sum(axis=0).mean() == pytest.approx(0.4, abs=0.02)
    assert wire[wire[..., 0] > 0, 3] == pytest.approx(1 / 2, rel=1e-3)


@pytest.mark.parametrize("shortcuts", [False, True])
def test_a_picture_is_the_same_in_any_number_of_bands(monkeypatch, shortcuts):
    pictures = []
    for most in (10**8, 20_000):
        monkeypatch.setattr(renderer, "MOST_PIXELS", most)
        with drawing("codescan", shortcuts) as draw:
            pictures.append([draw(scene, size=Size(322, 182)) / 257 for scene in scenes_of("codescan")[:2]])
    levels = np.abs(np.subtract(*pictures))
    assert levels.mean() < 0.01 and (levels > 8).mean() < 1e-4


def test_an_exposure_keeps_nothing_of_the_one_before():
    def moving(scene, yaw):
        return [scene._replace(camera=scene.camera._replace(yaw=scene.camera.yaw + yaw * n / 7)) for n in range(8)]

    room, sign, _ = scenes_of("codescan")
    with drawing("codescan") as draw:
        alone = draw(*moving(sign, 0.001))
        draw(*moving(room, 0.3))
        assert np.array_equal(draw(*moving(sign, 0.001)), alone)
