from fractions import Fraction

import numpy as np
import pytest
from render.card import SIZE, CardProject, Cards, box, card_renderer

from codescan_render.overlay.items import Box, Frost, Rect, Rgba
from codescan_render.protocol.film import Frame
from codescan_render.render.devices import find_driver
from codescan_render.render.exposure import Shutter
from codescan_render.render.frame_renderer import FrameRenderer, Raster
from codescan_render.render.options import Options, shutter_for


def times_in(exposure):
    return [frame.scene.time for frame in exposure]


def drawn(*overlays, **options):
    scene = Cards().describe(None, Fraction(0)).scene
    with FrameRenderer(card_renderer, find_driver()) as renderer:
        return renderer.draw([Frame(scene, overlay) for overlay in overlays], Raster(SIZE, SIZE, **options)).astype(int)


def test_the_shutter_opens_at_the_frame_and_is_sampled_evenly():
    first, second = CardProject(10).exposures([Fraction(1), Fraction(11, 10)], Shutter(Fraction(180), 5))
    assert times_in(first) == [Fraction(100 + k, 100) for k in range(5)]
    assert times_in(second) == [Fraction(110 + k, 100) for k in range(5)]


def test_an_exposure_stops_at_a_cut():
    project = CardProject(10, cut=Fraction(1025, 1000))
    (exposure,) = project.exposures([Fraction(1)], Shutter(Fraction(180), 5))
    assert times_in(exposure) == [Fraction(k, 100) for k in (100, 101, 102, 102, 102)]


@pytest.mark.parametrize(
    ("quality", "options", "shutter"),
    [
        ("standard", {}, (0, 1)),
        ("master", {}, (180, 8)),
        ("master", {"shutter": 0}, (0, 1)),
        ("master", {"samples": 1}, (0, 1)),
        ("standard", {"shutter": "90"}, (90, 8)),
        ("standard", {"samples": 4}, (180, 4)),
        ("standard", {"shutter": 0, "samples": 4}, (0, 4)),
    ],
)
def test_which_renders_are_blurred(quality, options, shutter):
    project = CardProject()
    project.quality = quality
    assert shutter_for(project, Options(**options)) == shutter


def test_a_moving_overlay_is_the_mean_of_its_instants():
    overlays = [(box(left), box(60, (0, 0, 0, 100))) for left in (4, 4, 10, 16.5)]
    assert np.abs(drawn(*overlays) - np.mean([drawn(overlay) for overlay in overlays], axis=0)).max() <= 1


def test_a_deep_frame_looks_like_a_plain_one_with_frost_and_all():
    overlay = (
        Box(Rect(0, 20, 96, 44), Rgba(0, 0, 0, 90)),
        Frost(Rect(24, 24, 72, 40), 4, 3),
        box(40, (255, 255, 255, 51)),
    )
    plain, deep = drawn(overlay), drawn(overlay, deep=True)
    assert np.abs(plain - drawn(overlay[::2])).max() > 20
    assert np.abs(deep / 257 - plain).max() <= 2
    assert np.array_equal(deep[44:], drawn((), deep=True)[44:])
