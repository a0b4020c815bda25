"""How bright a scene is, against a path tracer and against what physics gives."""

import math

import numpy as np
import OpenEXR
import pytest
from assets.making import sample
from films.scene.sets import BLUE, GREEN, RED, WHITE, Set, bounds, light_of, matte, unlit, where

from codescan_render import open_film
from tools.fidelity import SCENES, score

PLAIN = "tone.map = 'none'\n"
DARK = PLAIN + "environment = 'black'\n"
BURLEY = 1.03
"""Burley's diffuse gives back this much of a rough surface's colour, head on."""


@pytest.mark.parametrize("scene", SCENES, ids=lambda scene: scene.name)
def test_each_scene_is_within_7_levels_of_cycles(scene):
    assert score(scene, size="480x270") <= 7


def test_a_draft_has_the_brightness_and_the_colour_of_a_standard_frame_and_coarse_light_nearly():
    requests = {"size": "960x540"}, {"quality": "draft"}, {"quality": "draft", "set": ["lights.detail=35"]}
    frames = (np.asarray(open_film(SCENES[0] / "film.toml", **each).frame(0.5)) for each in requests)
    standard, draft, coarse = (frame.mean(axis=(0, 1)) for frame in frames)
    assert np.abs(draft - standard).max() < 1 and 0 < np.abs(coarse - draft).max() < 5


def wall(kind, intensity, **more):
    made = Set()
    made.card("Wall", matte(0.5), size=(9, 5))
    made.camera()
    made.lamp(kind, intensity, (0, 0, 2), **more)
    return made


@pytest.mark.parametrize("unit", [683, 1], ids=["Blender", "three.js"])
@pytest.mark.parametrize(("kind", "intensity"), [("directional", 3), ("point", 12), ("spot", 12)])
def test_a_lamp_lights_a_wall_by_lamberts_law_in_either_programs_units(draw, unit, kind, intensity):
    cone = {"spot": {"innerConeAngle": 0.3, "outerConeAngle": 0.5}} if kind == "spot" else {}
    light = light_of(draw(wall(kind, intensity * unit, **cone).film(DARK)))[45, :, 0]
    assert light[80] == pytest.approx(BURLEY * 0.5 * 3 / math.pi, rel=0.03)
    # This pixel is 2 units to the side, and so 45° off a near lamp's axis.
    assert light[125] / light[80] == pytest.approx({"directional": 1, "point": 0.5**1.5, "spot": 0}[kind], abs=0.02)


@pytest.mark.parametrize("change", ["tone.exposure = 0.5", "lights.lamps = 0.5", "lights.lux = 1366"])
def test_a_script_overrides_the_brightness(draw, change):
    light = light_of(draw(wall("directional", 3 * 683).film(DARK + change)))
    assert light[45, 80, 0] == pytest.approx(BURLEY * 0.25 * 3 / math.pi, rel=0.03)


@pytest.mark.parametrize(("metal", "rough"), [(0, 1), (0, 0.3), (1, 1), (1, 0.1)])
def test_a_white_ball_vanishes_in_an_even_light(draw, metal, rough):
    made = Set()
    made.ball("Ball", {"pbrMetallicRoughness": {"metallicFactor": metal, "roughnessFactor": rough}})
    made.camera()
    assert np.abs(draw(made.film(PLAIN + "environment = '#b0b0b0'")) - 0xB0).max() <= 4


def compass():
    """Writes a panorama whose middle is red, with green a quarter to its right, blue to its left and white behind."""
    row = np.roll(np.repeat([WHITE, BLUE, RED, GREEN], 16, axis=0), -8, axis=0)
    OpenEXR.File({}, {"RGB": np.tile(row, (32, 1, 1)).astype(np.float32)}).write("sky.exr")
    return PLAIN + "environment = 'sky.exr'\n"


@pytest.mark.parametrize(("turn", "behind", "mirrored"), [(0, BLUE, GREEN), (90, RED, WHITE)])
def test_a_panoramas_middle_is_along_x_and_a_mirror_shows_what_is_behind_the_camera(draw, turn, behind, mirrored):
    made = Set()
    made.ball("Ball", {"pbrMetallicRoughness": {"roughnessFactor": 0}})
    made.camera()
    picture = draw(made.film(compass() + f"lights.turn = {turn}"))
    assert where(picture, behind)[5, 80] and where(picture, mirrored)[45, 80]


@pytest.mark.parametrize("volume", [False, True])
def test_glass_shows_what_is_behind_it_and_a_solid_ball_magnifies_that(draw, volume):
    extensions = {"KHR_materials_transmission": {"transmissionFactor": 1}}
    extensions |= {"KHR_materials_volume": {"thicknessFactor": 1}} if volume else {}
    made = Set()
    made.card("Dot", unlit(RED), size=(0.6, 0.6))
    glass = {"pbrMetallicRoughness": {"metallicFactor": 0, "roughnessFactor": 0}, "extensions": extensions}
    made.ball("Glass", glass, (0, 0, 1.1))
    made.camera()
    _, _, right, top = bounds(where(draw(made.film(DARK)), RED))
    assert min(right, top) > 0.36 if volume else (right, top) == pytest.approx((0.3, 0.3), abs=0.05)


def test_a_card_shows_through_a_pane_on_the_turntable(draw):
    picture = draw(open_film(sample("model-transmission"), size="160x90", set=["turntable.start=0"]))
    assert where(picture, (1, 0, 1))[45, 80]
