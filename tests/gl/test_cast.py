"""Cast light, on a floor and a few quads whose right answer is known."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest
from codescan_render.gl.forward.resolve import Resolve
from codescan_render.gl.light.light import SCREEN_GAIN, Cast
from codescan_render.gl.post.blocks import halved
from gl.drawing import read, sample_of, setup_for

from codescan_render.core.units import Size
from codescan_render.films.codescan.light.settings import RoomLights
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.emitters import REACH
from codescan_render.geometry.look import Fog, KeyLight
from codescan_render.geometry.placement import Ground, Placement, Sky
from codescan_render.geometry.surfaces import LINEAR, Geometry, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import box_around, compose, euler
from codescan_render.gl.forward.renderer import ForwardRenderer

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
    outputs: dict
    camera: Camera

    def __call__(self, point, name="uHalf"):
        """Returns the light at a point of the world, in a picture of the frame."""
        picture = self.outputs[name]
        x, y, _ = self.camera.project(np.array([point], float))[0]
        return picture[int(y * picture.shape[0]), int(x * picture.shape[1])]


@pytest.fixture
def draw(device):
    """Draws placements on a white floor, with only the parts of the cast light that are named."""

    def run(*placements, key=0, fog=0, roughness=0.0, level=0.0, camera=CAMERA, size=SIZE, floor=WHITE, **strengths):
        strengths = dict.fromkeys(("screens", "reflection", "shadow", "haze"), 0) | strengths
        overhead = KeyLight(position=(0, 1, 0), colour="#fff", intensity=key)
        look = Look(RoomLights(key=overhead, spill=(), environment=0, **strengths), Fog(colour="#000", density=fog))
        placements = [quad(floor, (0, level, 0), 40, 40, FACING_UP, ground=True), *placements]
        setup, sample = setup_for(device, look, size), sample_of(look)
        scales = {placement.surface: np.abs(placement.matrix[:3, :3]).max() for placement in placements}
        renderer = ForwardRenderer(setup, scales, Cast(setup, scales, Ground(level, roughness)))
        outputs = renderer.draw(sample, camera, Sky((0, 0, 0), (0, 0, 0), (0, 1)), placements, {})
        outputs |= Resolve(setup, setup.texture("half", halved(size))).run(sample, outputs)
        return Drawn({name: read(outputs[name])[..., :3] for name in ("uHalf", "uBackdrop", "uSpill")}, camera)

    return run


def corner_of_upright(width, height, gap):
    """The form factor from a point of the floor to an upright rectangle whose lower corner is `gap` straight ahead."""
    slant = np.hypot(height, gap)
    return (np.arctan(width / gap) - gap / slant * np.arctan(width / slant)) / (2 * math.pi)


def corner_of_parallel(width, height, gap):
    """The form factor from a point to a rectangle that faces it, with one corner `gap` straight ahead."""
    a, b = math.hypot(width, gap), math.hypot(height, gap)
    return (width / a * math.atan(height / a) + height / b * math.atan(width / b)) / (2 * math.pi)


def fade(distance, area):
    return (1 - (distance / (REACH * math.sqrt(area))) ** 4) ** 2


@pytest.mark.parametrize("mirrored", [1, -1])
def test_the_light_on_the_floor_is_that_of_a_rectangle(draw, mirrored):
    spill = draw(screen((0, 1.0, 0), 1.2 * mirrored, 0.8), screens=1).outputs["uSpill"][..., 0]
    rows, columns = spill.shape
    rays = [CAMERA.ray(((x + 0.5) / columns, (y + 0.5) / rows)) for y, x in np.ndindex(rows, columns)]
    x, _, z = np.transpose([ray.origin - ray.direction * ray.origin[1] / ray.direction[1] for ray in rays])
    form = sum(
        np.sign(side) * (corner_of_upright(side - x, 1.4, z) - corner_of_upright(side - x, 0.6, z))
        for side in (0.6, -0.6)
    )
    expected = SCREEN_GAIN * form * fade(np.sqrt(x * x + 1 + z * z), 0.96)
    before, behind = (z > 0.1) & (z < 3), z < 0
    assert before.sum() > 1000 and spill.ravel()[before] == pytest.approx(expected[before], rel=0.01, abs=2e-4)
    assert behind.sum() > 1000 and not spill.ravel()[behind].any()


def test_the_light_on_a_thing_is_that_of_a_rectangle(draw):
    card = quad(WHITE, (0, 0.5, 0), 0.1, 0.1)
    lamp = screen((0, 0.5, 1.0), 1.2, 0.6, turned=euler(0, math.pi, 0))
    expected = SCREEN_GAIN * 4 * corner_of_parallel(0.6, 0.3, 1.0) * fade(1.0, 0.72)
    # A fiftieth more comes back as a highlight.
    assert draw(card, lamp, screens=1)((0, 0.5, 0)) == pytest.approx([1.02 * expected] * 3, rel=0.015)


def test_each_half_of_a_screen_throws_its_own_colour(draw):
    halves = np.uint8([[(255, 0, 0, 255), (0, 255, 0, 255)]]).repeat(8, axis=1)
    drawn = draw(screen((0, 0.6, 0), 2, 0.8, showing(lambda _: halves)), screens=1)
    left, right = drawn((-0.9, 0, 0.5)), drawn((0.9, 0, 0.5))
    assert left[0] > 3 * left[1] and right[1] > 3 * right[0] and left[2] == right[2] == 0


def test_a_screen_keeps_its_own_colours(draw):
    grey = screen((0, 0.6, 0), material=replace(WHITE, emissive=(0.2, 0.3, 0.4)))
    facing = screen((0, 0.6, 1.0), turned=euler(0, math.pi, 0))
    lit = draw(grey, facing, fog=0.05, screens=1, haze=1, reflection=1)
    assert np.array_equal(lit((0, 0.6, 0)), draw(grey, fog=0.05)((0, 0.6, 0)))


def moments(drawn):
    """Returns the middle of the floor's light, and its spread across and down, in shares of the frame's height."""
    light = drawn.outputs["uBackdrop"].sum(axis=2)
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
    assert sunk((0, -0.25, 0), "uBackdrop").min() > 0.05 and not sunk((0, 0.25, 0), "uBackdrop").any()


def test_a_shadow_lies_under_its_thing_and_softens_as_that_rises_or_fades(draw):
    def shade(height, **more):
        drawn = draw(quad(WHITE, (0.5, height, 0), turned=FACING_UP, **more), key=math.pi, shadow=1)
        return [drawn((x, 0, 0), "uBackdrop")[0] / drawn((-2.2, 0, 0), "uBackdrop")[0] for x in (0.5, -0.5)]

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
        return draw(screen((0, 0.6, 0), material=showing(lambda _: static)), **ALL).outputs["uBackdrop"]

    assert floor(1) == pytest.approx(floor(2), rel=0.03, abs=1e-4)


def test_the_light_changes_smoothly_as_a_screen_leaves_the_frame(draw):
    # It is out of the frame from 3 on, and out of the mirror's picture from 3.5.
    totals = [draw(screen((x, 0.6, 0)), **ALL | {"key": 0}).outputs["uBackdrop"].sum() for x in np.arange(2.6, 4, 0.1)]
    ratios = np.divide(totals[1:], totals[:-1])
    assert ratios.min() > 0.8 and ratios.max() < 1


def test_the_light_is_the_same_at_every_size(draw):
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    small, large = (draw(*things, **ALL, size=Size(480 * n, 360 * n)).outputs["uBackdrop"] for n in (1, 2))
    assert np.abs(large.reshape(120, 2, 160, 2, 3).mean(axis=(1, 3)) - small).mean() < 0.02 * small.mean()


def test_a_textured_floor_takes_the_same_light_as_a_plain_one(draw):
    white = Map(TextureSource("white", frames=lambda _: np.full((4, 4, 4), 255, np.uint8)))
    things = screen((0, 0.6, 0)), quad(WHITE, (-1.2, 0.1, 0.5), turned=FACING_UP)
    plain, textured = (
        draw(*things, **ALL, floor=floor).outputs["uHalf"] for floor in (WHITE, replace(WHITE, colour_map=white))
    )
    assert np.abs(plain - textured).mean() < 0.03 * plain.mean()


@pytest.mark.parametrize("alpha", ["MASK", "BLEND"])
def test_a_shadow_follows_a_maps_alpha(draw, alpha):
    left_half = np.uint8([[(255, 255, 255, 255), (255, 255, 255, 0)]]).repeat(8, axis=1)
    cut = replace(WHITE, alpha=alpha, colour_map=Map(TextureSource("cut", minify=LINEAR, frames=lambda _: left_half)))
    drawn = draw(quad(cut, (0, 0.03, 0), 3, 1, FACING_UP), key=math.pi, shadow=1)
    under, clear, away = (drawn((x, 0, 0), "uBackdrop")[0] for x in (-0.8, 1.2, 2.2))
    assert under < 0.15 * away and clear > 0.95 * away


def test_a_thing_that_has_all_but_faded_leaves_the_reflection_behind_it_alone(draw):
    def floor(*things):
        return draw(screen((0, 1.2, -1)), *things, **ALL).outputs["uBackdrop"]

    alone = floor()
    assert np.abs(floor(quad(WHITE, (0, 0.5, 1), 2, 1, opacity=0.005)) - alone).max() < 0.02 * alone.max()
