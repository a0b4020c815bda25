"""What Codescan's cast light adds to the engine's: the screens' gain and reach, the floor's polish, and the haze."""

from collections import deque
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
from gl.drawing import halved, open_device, pixels_of, sample_of, setup_for
from gl.stages import BLACK, CAMERA, FACING_AWAY, FACING_UP, GLOWING, WHITE, Drawn, quad, screen, showing

from codescan_render.core.units import Size
from codescan_render.films.codescan.look import RoomLights
from codescan_render.films.codescan.passes.light import RoomLight
from codescan_render.geometry.look import Fog, KeyLight
from codescan_render.geometry.placement import Sky
from codescan_render.geometry.surfaces import Map, TextureSource
from codescan_render.gl.forward.renderer import ForwardRenderer, World

SIZE = Size(480, 360)


class Look(NamedTuple):
    lights: RoomLights
    fog: Fog
    animated: tuple = ("lights", "fog")


class FloorAlone(RoomLight):
    """Things cast their light, their reflections and their shadows, but are not drawn."""

    def light(self, sample, world, view, seen, calls):
        calls[:] = [call for call in calls if call.placement.ground]
        return super().light(sample, world, view, seen, calls)


@pytest.fixture(scope="module")
def draw():
    """Draws a white floor, and the `things` on it if asked, with only the parts of the light that are named."""
    with open_device(shortcuts=True) as device:
        kept = deque(maxlen=4)

        def run(
            *placements,
            key=0,
            fog=0,
            roughness=0.0,
            level=0.0,
            camera=CAMERA,
            size=SIZE,
            floor=WHITE,
            things=False,
            **strengths,
        ):
            strengths = dict.fromkeys(("screens", "reflection", "shadow", "haze"), 0) | strengths
            overhead = KeyLight(position=(0, 1, 0), colour="#fff", intensity=key)
            look = Look(RoomLights(key=overhead, spill=(), environment=0, **strengths), Fog(colour="#000", density=fog))
            ground = quad(replace(floor, roughness=roughness), (0, level, 0), 40, 40, FACING_UP, ground=True)
            placements, setup = [ground, *placements], setup_for(device, look, size)
            light = (RoomLight if things else FloorAlone)(setup, [(each.surface, 1.0) for each in placements], level)
            kept.append(setup.choose(ForwardRenderer)(setup, light))
            world = World(camera, Sky((0, 0, 0), (0, 0, 0), (0, 1)), placements, {})
            return Drawn(pixels_of(kept[-1].draw(sample_of(look), world))[..., :3], camera)

        yield run


def test_a_screens_light_fades_to_nothing_at_its_reach(draw):
    drawn = draw(screen((0, 0.3, -1), 0.25, 0.25), screens=1)
    assert drawn((0, 0, 1.4))[0] > 1e-6 > drawn((0, 0, 1.95)).max()


def test_each_half_of_a_screen_throws_its_own_colour(draw):
    halves = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)]]).repeat(8, axis=1)
    drawn = draw(screen((0, 0.6, 0), 2, 0.8, showing(lambda _: halves)), screens=1)
    left, right = drawn((-0.9, 0, 0.5)), drawn((0.9, 0, 0.5))
    assert left[0] > 3 * left[1] and right[1] > 3 * right[0] and max(left[2], right[2]) < 1e-6


def test_a_screen_keeps_its_own_colours(draw):
    grey = screen((0, 0.6, 0), material=replace(WHITE, emissive=(0.2, 0.3, 0.4)))
    lit = draw(grey, screen((0, 0.6, 1.0), turned=FACING_AWAY), things=True, fog=0.05, screens=1, haze=1, reflection=1)
    assert np.array_equal(lit((0, 0.6, 0)), draw(grey, things=True, fog=0.05)((0, 0.6, 0)))


def test_a_thing_keeps_a_screens_light_from_the_floor_behind_it(draw):
    lamp, board = screen((0, 0.5, -1), 0.6, 0.6), quad(BLACK, (0, 0.5, -0.5), 1, 1)
    assert draw(lamp, board, screens=1)((0, 0, 0.5))[0] < 0.02 * draw(lamp, screens=1)((0, 0, 0.5))[0]


def moments(drawn):
    """Returns the middle of the floor's light, and its spread across and down, in shares of the frame's height."""
    light = drawn.light.sum(axis=2)
    places = (np.indices(light.shape)[::-1].reshape(2, -1) + 0.5) / len(light)
    return np.average(places, 1, light.ravel()), np.sqrt(np.diag(np.cov(places, aweights=light.ravel())))


@pytest.mark.parametrize(
    ("level", "camera"),
    [(0, CAMERA), (-0.4, CAMERA), (0, CAMERA.moved((-2, 0.6, 3), (0, 0, 0), 40, 25))],
    ids=["plain", "a lower floor", "a low camera that rolls"],
)
def test_a_reflection_is_where_a_mirror_puts_it(draw, level, camera):
    drawn = draw(screen((0.4, 0.5, -0.3), 0.25, 0.25), reflection=1, level=level, camera=camera)
    image = camera.project(np.array([(0.4, 2 * level - 0.5, -0.3)]))[0, :2] * (SIZE.aspect, 1)
    assert moments(drawn)[0] == pytest.approx(image, abs=0.005)


def test_a_rough_floor_stretches_a_reflection_and_more_so_further_from_the_foot(draw):
    def spread(height, roughness):
        return moments(draw(screen((0, height, 0), 0.1, 0.1), reflection=1, roughness=roughness, size=Size(1200, 900)))[
            1
        ]

    across, down = spread(0.6, 0.55)
    assert down > 1.8 * across and down > 1.8 * spread(0.12, 0.55)[1] and down > 1.8 * spread(0.6, 0.2)[1]


def test_what_is_under_the_floor_is_not_mirrored(draw):
    sunk = draw(screen((0, 0, 0), 0.5, 2), reflection=1)
    assert sunk((0, -0.25, 0)).min() > 0.05 and sunk((0, 0.6, 0)).max() < 1e-6


def test_the_shadow_setting_scales_a_shadow(draw):
    roof = quad(BLACK, (0, 0.3, 0), 2, 2, FACING_UP)
    shades = [draw(roof, key=np.pi, shadow=strength)((0, 0, 0))[0] for strength in (0, 0.4, 1)]
    assert shades == pytest.approx([1, 0.6, 0], abs=0.01)


def test_the_fog_glows_near_a_screen_in_its_colour(draw):
    red = screen((-1, 0.8, 0), 0.6, 0.6, replace(GLOWING, colour=(1, 0, 0)))
    drawn = draw(red, fog=0.075, haze=1)
    near, further, far = (drawn((x, 0.8, 0)) for x in (-0.55, 0.1, 1.8))
    assert near[0] > 4 * further[0] > 0 and max(*near[1:], *far) < 1e-9
    assert draw(red, haze=1)((-0.55, 0.8, 0)).max() < 1e-9


ALL = {"screens": 1, "reflection": 1, "shadow": 1, "haze": 1, "fog": 0.075, "key": 1, "roughness": 0.55}


def test_static_lights_the_room_steadily(draw):
    def floor(seed):
        grey = np.random.default_rng(seed).integers(0, 256, (240, 320, 1), np.uint8)
        static = np.dstack([grey, grey, grey, np.full_like(grey, 255)])
        return draw(screen((0, 0.6, 0), material=showing(lambda _: static)), **ALL).light

    one, other = floor(1), floor(2)
    assert (np.abs(one - other) <= np.maximum(0.03 * np.abs(other), 1e-4)).all()


def test_the_light_changes_smoothly_as_a_screen_leaves_the_frame(draw):
    # It is out of the frame from 3 on.
    totals = [draw(screen((x, 0.6, 0)), **ALL | {"key": 0}).light.sum() for x in np.arange(2.6, 4, 0.1)]
    steps = np.diff(totals) / totals[0]
    assert steps.min() > -0.15 and steps.max() < 0


def test_the_light_is_the_same_at_every_size(draw):
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    small, large = (draw(*things, **ALL, size=Size(480 * n, 360 * n)).light for n in (1, 2))
    assert np.abs(halved(large) - small).mean() < 0.02 * small.mean()


def test_a_textured_floor_takes_the_same_light_as_a_plain_one(draw):
    white = Map(TextureSource("white", frames=lambda _: np.full((4, 4, 4), 255, np.uint8)))
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    plain, textured = (draw(*things, **ALL, floor=floor).light for floor in (WHITE, replace(WHITE, colour_map=white)))
    assert np.abs(plain - textured).mean() < 0.03 * plain.mean()


def test_a_thing_that_has_all_but_faded_leaves_the_reflection_behind_it_alone(draw):
    def floor(*things):
        return draw(screen((0, 1.2, -1)), *things, **ALL).light

    alone = floor()
    assert np.abs(floor(quad(WHITE, (0, 0.5, 1), 2, 1, opacity=0.005)) - alone).max() < 0.02 * alone.max()
