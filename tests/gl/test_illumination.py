"""Global illumination, on a floor and a few quads whose right answer is known."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
from gl.drawing import halved, pixels_of, sample_of, setup_for

from codescan_render.core.units import Size
from codescan_render.films.codescan.look import RoomLights
from codescan_render.geometry import emitters
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.look import Fog, KeyLight
from codescan_render.geometry.placement import Ground, Placement, Sky
from codescan_render.geometry.surfaces import LINEAR, Geometry, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import box_around, compose, euler
from codescan_render.gl.forward.renderer import ForwardRenderer, World
from codescan_render.gl.light.illumination import SCREEN_GAIN, GlobalIllumination

SIZE = Size(480, 360)
CAMERA = Camera((0, 0, 0), 0, 0, 0, 50, SIZE.aspect, 0.1, 60).moved((0, 1.5, 4), (0, 0, 0), 50, 0)
UVS = np.array([(0.0, 0), (0, 1), (1, 1), (1, 0)])
CORNERS = np.pad((UVS - 0.5) * (1, -1), ((0, 0), (0, 1)))
QUAD = Geometry(CORNERS, np.array([(0, 1, 2), (0, 2, 3)]), box_around(CORNERS), uvs=(UVS,))
WHITE, GLOWING = Material(metalness=0, reflectance=(0, 0, 0), grazing=0), Material(unlit=True)
FACING_UP = euler(-math.pi / 2, 0, 0)


class Look(NamedTuple):
    lights: RoomLights
    fog: Fog
    animated: tuple = ()


def quad(material, place, width=1.0, height=1.0, turned=None, **more):
    linear = np.diag((width, height, 1.0))
    return Placement(Surface(QUAD, material), compose(place, linear if turned is None else turned @ linear), **more)


def screen(place, width=1.0, height=1.0, material=GLOWING, **more):
    return quad(material, place, width, height, emits=True, **more)


def showing(frames):
    return replace(GLOWING, colour_map=Map(TextureSource("clip", minify=LINEAR, frames=frames)))


class Drawn(NamedTuple):
    light: np.ndarray
    camera: Camera

    def __call__(self, point):
        """Returns the light at a point of the world."""
        x, y, _ = self.camera.project(np.array([point], float))[0]
        return self.light[int(y * self.light.shape[0]), int(x * self.light.shape[1])]


class FloorAlone(GlobalIllumination):
    """Things cast their light, their reflections and their shadows, but are not drawn."""

    def light(self, look, world, view, seen, calls):
        calls[:] = [call for call in calls if call.placement.ground]
        return super().light(look, world, view, seen, calls)


@pytest.fixture
def draw(device):
    """Draws a white floor, and the `things` on it if asked, with only the parts of the light that are named."""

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
        placements = [quad(floor, (0, level, 0), 40, 40, FACING_UP, ground=True), *placements]
        setup, sample = setup_for(device, look, size), sample_of(look)
        scales = {placement.surface: np.abs(placement.matrix[:3, :3]).max() for placement in placements}
        light = (GlobalIllumination if things else FloorAlone)(setup, scales, Ground(level, roughness))
        world = World(camera, Sky((0, 0, 0), (0, 0, 0), (0, 1)), placements, {})
        return Drawn(pixels_of(setup.choose(ForwardRenderer)(setup, light).draw(sample, world))[..., :3], camera)

    return run


def traced(point, normal, centre, right, up):
    """The irradiance over π from a rectangle of unit radiance, as a sum over 200×200 small patches of it."""
    u, v = (np.mgrid[:200, :200].reshape(2, -1, 1) + 0.5) / 100 - 1
    to, facing = np.add(centre, u * right + v * up) - point, np.cross(right, up)
    return float(np.mean((to @ normal).clip(0) * (-to @ facing).clip(0) * 4 / (to * to).sum(axis=1) ** 2) / math.pi)


@pytest.fixture
def endless_reach(monkeypatch):
    """The fading of a screen's light with distance is an artistic choice, which physics cannot check."""
    for name in "REACH", "MOST_REACH":
        monkeypatch.setattr(emitters, name, 1e4)


@pytest.mark.parametrize("mirrored", [1, -1])
def test_the_light_on_the_floor_is_what_tracing_rays_to_the_screen_gives(draw, endless_reach, mirrored):
    drawn = draw(screen((0, 1.0, 0), 1.2 * mirrored, 0.8), screens=1, size=Size(960, 720))
    points = np.random.default_rng(0).uniform((-1.2, 0, 0.3), (1.2, 0, 1.5), (40, 3))
    ratios = [drawn(point)[0] / traced(point, (0, 1, 0), (0, 1, 0), (0.6, 0, 0), (0, 0.4, 0)) for point in points]
    # The floor's sheen adds 8% to its white.
    assert ratios == pytest.approx([1.08 * SCREEN_GAIN] * 40, rel=0.025)
    assert not any(drawn((x, 0, -1.0)).any() for x in (-1.5, 0, 1.5))


@pytest.mark.parametrize("turn", [0, 0.5])
def test_the_light_on_each_pixel_of_a_large_face_is_what_tracing_rays_gives(draw, endless_reach, turn):
    turned = euler(0, turn, 0)
    card, lamp = (
        quad(WHITE, (0, 0.9, 0), 1.6, 1.6, turned),
        screen((0, 0.9, 1.0), 0.6, 0.4, turned=euler(0, math.pi, 0)),
    )
    drawn = draw(card, lamp, things=True, screens=1, size=Size(960, 720))
    points = np.random.default_rng(1).uniform((-0.7, -0.7, 0), (0.7, 0.7, 0), (40, 3)) @ turned.T + (0, 0.9, 0)
    ratios = [drawn(point)[0] / traced(point, turned[:, 2], (0, 0.9, 1), (-0.3, 0, 0), (0, 0.2, 0)) for point in points]
    # A fiftieth more comes back as a highlight.
    assert ratios == pytest.approx([1.02 * SCREEN_GAIN] * 40, rel=0.02)


def test_a_screens_light_fades_to_nothing_at_its_reach(draw):
    drawn = draw(screen((0, 0.3, -1), 0.25, 0.25), screens=1)
    assert drawn((0, 0, 1.4))[0] > 0 and not drawn((0, 0, 1.85)).any()


def test_each_half_of_a_screen_throws_its_own_colour(draw):
    halves = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)]]).repeat(8, axis=1)
    drawn = draw(screen((0, 0.6, 0), 2, 0.8, showing(lambda _: halves)), screens=1)
    left, right = drawn((-0.9, 0, 0.5)), drawn((0.9, 0, 0.5))
    assert left[0] > 3 * left[1] and right[1] > 3 * right[0] and left[2] == right[2] == 0


def test_a_screen_keeps_its_own_colours(draw):
    grey = screen((0, 0.6, 0), material=replace(WHITE, emissive=(0.2, 0.3, 0.4)))
    facing = screen((0, 0.6, 1.0), turned=euler(0, math.pi, 0))
    lit = draw(grey, facing, things=True, fog=0.05, screens=1, haze=1, reflection=1)
    assert np.array_equal(lit((0, 0.6, 0)), draw(grey, things=True, fog=0.05)((0, 0.6, 0)))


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
    def blur(height, roughness):
        spot, size = screen((0, height, 0), 0.2, 0.1), Size(1200, 900)
        rough, smooth = (moments(draw(spot, reflection=1, roughness=each, size=size))[1] for each in (roughness, 0))
        return np.sqrt(rough**2 - smooth**2)

    across, down = blur(0.6, 0.55)
    # The ray slopes at 28°, whose sine is 0.47, and each level's resampling adds a little both ways.
    assert 1.5 * across < down < 2.2 * across
    assert down > 2.5 * blur(0.12, 0.55)[1]
    assert down > 2.5 * blur(0.6, 0.3)[1]


def test_what_is_under_the_floor_is_not_mirrored(draw):
    sunk = draw(screen((0, 0, 0), 0.5, 1), reflection=1)
    assert sunk((0, -0.25, 0)).min() > 0.05 and not sunk((0, 0.25, 0)).any()


def test_a_shadow_lies_under_its_thing_and_softens_as_that_rises_or_fades(draw):
    def shade(height, **more):
        drawn = draw(quad(WHITE, (0.5, height, 0), turned=FACING_UP, **more), key=math.pi, shadow=1)
        return [drawn((x, 0, 0))[0] / drawn((-2.2, 0, 0))[0] for x in (0.5, -0.5)]

    (low, beside_low), (high, beside_high) = shade(0.03), shade(1.2)
    assert low < 0.15 and 0.4 < high < 0.8
    assert beside_high < beside_low and beside_low > 0.85
    assert low < shade(0.03, opacity=0.3)[0] < shade(0.03, opacity=0.02)[0] and shade(0.03, opacity=0.002)[0] > 0.97
    assert shade(0.03, casts=0) == pytest.approx([1, 1], abs=0.01)


def test_the_fog_glows_near_a_screen_in_its_colour(draw):
    red = screen((-1, 0.8, 0), 0.6, 0.6, replace(GLOWING, colour=(1, 0, 0)))
    drawn = draw(red, fog=0.075, haze=1)
    near, further, far = (drawn((x, 0.8, 0)) for x in (-0.55, 0.1, 1.8))
    assert near[0] > 4 * further[0] > 0 and not near[1:].any() and not far.any()
    assert not draw(red, haze=1)((-0.55, 0.8, 0)).any()


ALL = {"screens": 1, "reflection": 1, "shadow": 1, "haze": 1, "fog": 0.075, "key": 1, "roughness": 0.55}


def test_static_lights_the_room_steadily(draw):
    def floor(seed):
        grey = np.random.default_rng(seed).integers(0, 256, (240, 320, 1), np.uint8)
        static = np.dstack([grey, grey, grey, np.full_like(grey, 255)])
        return draw(screen((0, 0.6, 0), material=showing(lambda _: static)), **ALL).light

    one, other = floor(1), floor(2)
    assert (np.abs(one - other) <= np.maximum(0.03 * np.abs(other), 1e-4)).all()


def test_the_light_changes_smoothly_as_a_screen_leaves_the_frame(draw):
    # It is out of the frame from 3 on, and out of the mirror's picture from 3.5.
    totals = [draw(screen((x, 0.6, 0)), **ALL | {"key": 0}).light.sum() for x in np.arange(2.6, 4, 0.1)]
    ratios = np.divide(totals[1:], totals[:-1])
    assert ratios.min() > 0.8 and ratios.max() < 1


def test_the_light_is_the_same_at_every_size(draw):
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    small, large = (draw(*things, **ALL, size=Size(480 * n, 360 * n)).light for n in (1, 2))
    assert np.abs(halved(large) - small).mean() < 0.02 * small.mean()


def test_a_textured_floor_takes_the_same_light_as_a_plain_one(draw):
    white = Map(TextureSource("white", frames=lambda _: np.full((4, 4, 4), 255, np.uint8)))
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    plain, textured = (draw(*things, **ALL, floor=floor).light for floor in (WHITE, replace(WHITE, colour_map=white)))
    assert np.abs(plain - textured).mean() < 0.03 * plain.mean()


@pytest.mark.parametrize("alpha", ["MASK", "BLEND"])
def test_a_shadow_follows_a_maps_alpha(draw, alpha):
    left_half = np.uint8([[(255, 255, 255, 255), (255, 255, 255, 0)]]).repeat(8, axis=1)
    cut = replace(WHITE, alpha=alpha, colour_map=Map(TextureSource("cut", minify=LINEAR, frames=lambda _: left_half)))
    drawn = draw(quad(cut, (0, 0.03, 0), 3, 1, FACING_UP), key=math.pi, shadow=1)
    under, clear, away = (drawn((x, 0, 0))[0] for x in (-0.8, 1.2, 2.2))
    assert under < 0.15 * away and clear > 0.95 * away


def test_a_thing_that_has_all_but_faded_leaves_the_reflection_behind_it_alone(draw):
    def floor(*things):
        return draw(screen((0, 1.2, -1)), *things, **ALL).light

    alone = floor()
    assert np.abs(floor(quad(WHITE, (0, 0.5, 1), 2, 1, opacity=0.005)) - alone).max() < 0.02 * alone.max()
