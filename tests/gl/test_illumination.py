"""Global illumination as a scene has it, on shapes for which theory gives the answer."""

import math
from collections import deque
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from gl.drawing import open_device, pixels_of, sample_of, setup_for
from gl.stages import BALL, BLACK, BOX, CAMERA, FACING_UP, SIZE, WHITE, Drawn, quad, screen, showing, solid

from codescan_render.films.scene.illumination import SceneIllumination
from codescan_render.films.scene.scene import Sweep
from codescan_render.films.scene.settings import Look, LookSettings
from codescan_render.geometry.lamps import bare_lamps
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import LINEAR, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import compose, euler
from codescan_render.gl.forward.panorama_lighting import Panorama, PanoramaLighting
from codescan_render.gl.forward.renderer import ForwardRenderer, Shading, World
from codescan_render.gl.light.casters import Casters
from codescan_render.gl.shader import ScreenShader

FLOOR = quad(WHITE, (0, 0, 0), 40, 40, FACING_UP)
SUN = (0, 1, 0, 0), (math.pi,) * 3
UNFOGGED = {"ENVIRONMENT": 1.0, "FOG_COLOUR": (0, 0, 0), "FOG_DENSITY": 0.0, "FOG_START": 0.0}


def even(level):
    return np.full((1, 2, 3), level, float)


def low_sun(_):
    """Returns a dim sky, with a sun 45° up towards +X."""
    sky = np.full((256, 512, 3), 0.01)
    sky[63:65, 255:257] = 1e4
    return sky


@pytest.fixture(scope="module")
def draw():
    with open_device(shortcuts=True) as device:
        look, kept = Look.of(LookSettings()), deque(maxlen=4)
        setup = setup_for(device, look, SIZE)

        def run(*placements, sky=0.0, lamp=((), ()), camera=CAMERA, most=10**6):
            panorama = device.shared(Panorama, *((sky, None) if callable(sky) else (even, sky)))
            lighting = PanoramaLighting(device, panorama, UNFOGGED)
            lighting.place(bare_lamps(*lamp), 1.0, 0.0, {})
            light = SceneIllumination(setup, lighting, None)
            scaled = [(each.surface, np.abs(each.matrix[:3, :3]).max()) for each in placements]
            light.aim(SimpleNamespace(casters=Casters(device, scaled, most, {})), {})
            shading = Shading(lighting, ScreenShader(setup, "scene/backdrop.frag", lighting.defines))
            # A renderer that is kept keeps its programs for the next.
            kept.append(ForwardRenderer(setup, light, shading))
            image = kept[-1].draw(sample_of(look), World(camera, Sweep((0, 0, 0), (0, 0, 0)), placements, {}))
            return Drawn(pixels_of(image)[..., :3], camera)

        yield run


@pytest.mark.parametrize(
    "material", [WHITE, Material(metalness=0), Material(roughness=0.2)], ids=["matt", "paint", "metal"]
)
def test_white_things_vanish_in_a_white_furnace(draw, material):
    things = solid(BALL, material, (-0.7, 0.5, 0), 0.5), solid(BOX, material, (0.5, 0.4, 0), 0.8)
    drawn = draw(quad(material, (0, 0, 0), 40, 40, FACING_UP), *things, sky=1.0).light[SIZE.height // 4 :]
    assert drawn.mean() == pytest.approx(1, abs=0.02) and np.quantile(np.abs(drawn - 1), 0.95) < 0.08


@pytest.mark.parametrize("most", [10**6, 600], ids=["whole", "simplified"])
def test_a_ball_hides_its_form_factor_of_the_sky_from_a_plane(draw, most):
    drawn = draw(FLOOR, solid(BALL, BLACK, (0, 0.9, 0), 0.6), sky=1.0, most=most)
    points = np.array([(x, 0, z) for x in (-1.2, -0.6, 0, 0.6, 1.2) for z in (0, 0.5, 1.2)])
    hidden = 0.6**2 * 0.9 / np.linalg.norm(points - (0, 0.9, 0), axis=1) ** 3
    assert np.array([drawn(point)[0] for point in points]) == pytest.approx(1 - hidden, abs=0.06)


def test_a_glowing_room_is_as_bright_as_all_its_bounces_sum_to(draw):
    # Burley's diffuse gives back just its colour at this roughness.
    walls = replace(WHITE, colour=(0.6, 0.4, 0.2), roughness=0.44, emissive=(0.1, 0.1, 0.1))
    # No panels stand for a closed mesh with a map, so the walls' glow is found by chance.
    inward = replace(BALL, faces=BALL.faces[:, ::-1], normals=-BALL.normals)
    room = solid(
        inward,
        replace(walls, emissive_map=showing(lambda _: np.full((1, 1, 4), 255, np.uint8)).colour_map),
        (0, 0, 0),
        6,
    )
    assert draw(room).light.mean(axis=(0, 1)) == pytest.approx(0.1 / (1 - np.array(walls.colour)), rel=0.03)


@pytest.mark.parametrize("source", ["sky", "sun", "lamp", "screen"])
def test_a_closed_room_lets_no_light_in(draw, source):
    room = solid(BOX, replace(WHITE, double_sided=True), (0, 1, 1), (4, 3, 8))
    lights = {
        "sky": {"sky": 5.0},
        "sun": {"lamp": ((0.6, 0.8, 0, 0), (9, 9, 9))},
        "lamp": {"lamp": ((0, 1, -3.2, 1), (9, 9, 9))},
    }
    outside = [screen((0, 1, -3.1), 3, 2)] * (source == "screen")
    assert draw(room, solid(BALL, WHITE, (0, 0, 0), 0.4), *outside, **lights.get(source, {})).light.max() < 1e-3


def test_a_wall_keeps_a_lamp_from_one_side_of_a_floor(draw):
    drawn = draw(FLOOR, solid(BOX, BLACK, (0, 1.5, 0), (0.1, 3, 12)), lamp=((-1, 1, 0, 1), (math.pi,) * 3))
    assert drawn((-1, 0, 0))[0] == pytest.approx(1, abs=0.02)
    assert drawn.light[:, SIZE.width // 2 + 60 :].max() < 1e-3


@pytest.mark.parametrize("most", [10**6, 600], ids=["whole", "simplified"])
def test_a_smooth_ball_has_no_acne(draw, most):
    drawn = draw(solid(BALL, WHITE, (0, 0, 0), 1.0), lamp=((0.8, 0, 0.6, 0), (math.pi,) * 3), most=most)
    normals = np.array([(math.sin(turn), 0.2, math.cos(turn)) for turn in np.linspace(-0.55, 0.9, 30)]) / math.hypot(
        1, 0.2
    )
    assert [drawn(normal)[0] for normal in normals] == pytest.approx(normals @ (0.8, 0, 0.6), abs=0.035)


def test_a_cartoons_outline_keeps_no_light_from_what_is_inside_it(draw):
    shell = solid(replace(BALL, faces=BALL.faces[:, ::-1], normals=-BALL.normals), BLACK, (0, 0, 0), 1.1)
    assert draw(solid(BALL, WHITE, (0, 0, 0), 1.0), shell, sky=1.0)((0, 0, 1)) == pytest.approx([1] * 3, abs=0.02)


def test_a_shadow_softens_as_its_thing_rises_and_lightens_as_that_fades(draw):
    def shade(height, **more):
        drawn = draw(FLOOR, quad(BLACK, (1, height, 0), 2, 1, FACING_UP, **more), lamp=SUN)
        return [drawn((x, 0, 0))[0] for x in (-0.15, 0.15, 1)]

    assert shade(0.5) == pytest.approx([1, 0, 0], abs=0.01)
    assert shade(10)[:2] == pytest.approx([0.93, 0.07], abs=0.08)
    assert [shade(2, opacity=0.3)[2], shade(2, casts=0)[2]] == pytest.approx([0.7, 1], abs=0.01)


@pytest.mark.parametrize("alpha", ["MASK", "BLEND"])
def test_a_shadow_follows_a_maps_alpha(draw, alpha):
    left_half = np.uint8([[(255, 255, 255, 255), (255, 255, 255, 0)]]).repeat(8, axis=1)
    cut = replace(BLACK, alpha=alpha, colour_map=Map(TextureSource("cut", minify=LINEAR, frames=lambda _: left_half)))
    drawn = draw(FLOOR, quad(cut, (0, 3, 0), 3, 1, FACING_UP), lamp=SUN)
    assert [drawn((x, 0, 0))[0] for x in (-0.8, 0.8)] == pytest.approx([0, 1], abs=0.01)


def test_a_skinned_thing_casts_the_shadow_of_its_pose(draw):
    skinned = replace(BOX, joints=np.zeros((8, 4), int), weights=np.tile((1.0, 0, 0, 0), (8, 1)))
    for x in -1, 1:
        thing = Placement(Surface(skinned, BLACK), np.eye(4), compose((x, 3, 0), np.eye(3))[None], moves=True)
        drawn = draw(FLOOR, thing, lamp=SUN)
        assert [drawn((x, 0, 0))[0], drawn((-x, 0, 0))[0]] == pytest.approx([0, 1], abs=0.01)


def test_a_panoramas_sun_casts_a_sharp_shadow(draw):
    drawn = draw(FLOOR, solid(BOX, BLACK, (1, 0.5, 0), 1), sky=low_sun)
    # Four texels of 1e4, each of (2π / 512)² sin 45° steradians, shine from 45°.
    open = 4e4 * (2 * math.pi / 512) ** 2 * 0.5 / math.pi + 0.01
    assert [drawn((x, 0, 0))[0] for x in (-0.65, -0.35)] == pytest.approx([open, 0.01], abs=0.03)


def test_a_lit_wall_throws_its_colour_on_the_floor(draw):
    wall = quad(replace(WHITE, colour=(0.8, 0, 0), roughness=0.44), (0, 20, -0.5), 400, 40)
    red, green, _ = draw(FLOOR, wall, lamp=((0, 0, 1, 0), (math.pi,) * 3))((0, 0, 0.5))
    # The wall fills half of the floor's view, and a little of that light goes to and fro again.
    assert 0.38 < red < 0.52 and green < 0.01


@pytest.mark.parametrize("mirrored", [1, -1])
@pytest.mark.parametrize("screens", [True, False], ids=["screen", "glowing material"])
def test_an_area_light_gives_what_tracing_rays_to_it_gives(draw, mirrored, screens):
    glowing = quad(replace(BLACK, emissive=(1, 1, 1)), (0, 1, 0), 1.2 * mirrored, 0.8)
    drawn = draw(FLOOR, screen((0, 1, 0), 1.2 * mirrored, 0.8) if screens else glowing)
    u, v = (np.mgrid[:100, :100].reshape(2, -1, 1) + 0.5) / 50 - 1
    for point in np.random.default_rng(0).uniform((-1.2, 0, 0.4), (1.2, 0, 1.5), (20, 3)):
        to = (0, 1, 0) + u * (0.6, 0, 0) + v * (0, 0.4, 0) - point
        traced = np.mean(to[:, 1] * -to[:, 2] * 0.96 / (to * to).sum(axis=1) ** 2) / math.pi
        assert drawn(point)[0] == pytest.approx(traced, rel=0.07)
    assert max(drawn((x, 0, -1.0)).max() for x in (-1.5, 1.5)) < 1e-6


def test_any_mirror_shows_what_stands_before_it(draw):
    turned = euler(0, 0.5, 0)
    mirror, place = quad(Material(roughness=0), (0, 0.5, 0), 3, 2, turned), np.array((1.2, 0.2, 0.8))
    drawn = draw(mirror, solid(BALL, replace(BLACK, emissive=(0, 1, 0)), place, 0.2), sky=0.2)
    image = place - 2 * (place @ turned[:, 2]) * turned[:, 2]
    assert drawn(image) == pytest.approx((0, 1, 0), abs=0.05)
    assert drawn(image + np.array((0, 0.5, 0))) == pytest.approx([0.2] * 3, abs=0.02)


def test_the_light_does_not_depend_on_what_was_drawn_before(draw):
    def things(x):
        return (
            FLOOR,
            solid(BOX, WHITE, (0, 0.5, 0), 1),
            solid(BALL, Material(roughness=0.2), (x, 0.4, 0.5), 0.4, moves=True),
        )

    first = draw(*things(1), sky=0.5, lamp=SUN).light
    assert not np.array_equal(draw(*things(-1), screen((0, 1, 1))).light, first)
    assert np.array_equal(draw(*things(1), sky=0.5, lamp=SUN).light, first)
