"""The tolerances, against frames of the film with faults planted in them."""

from fractions import Fraction
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from codescan_render.core.units import RATE
from codescan_render.films.codescan.film import FILM
from codescan_render.overlay.items import Text
from codescan_render.project.project import Project, Request
from codescan_render.protocol.events import Event
from codescan_render.render.devices import reference_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster
from codescan_render.review.compare.result import Pair, judge
from codescan_render.review.compare.scores import DEFAULT, EXACT, LOOSE
from codescan_render.timeline.take import Take

SMALL, FULL = "480x270", "1920x1080"
ROOM, FLIGHT, CLOSING = Fraction(4), Fraction(9, 2), Fraction(7)
GLIDE = [Event(t=4 + tick / RATE, scroll=0.03 * tick / RATE) for tick in range(1, RATE)]
"""As slow as the film's own flight through the wall."""
TAKE = Take(version=1, duration=8, events=(*GLIDE, Event(t=5, scroll=0.95)))


@cache
def film(size, *changes):
    if not (take := Path("take.json").absolute()).exists():
        take.write_text(TAKE.to_json())
    return Project(Request(script="codescan", take=take, size=size, set=changes, grain=False))


def described(project, time):
    return next(project.exposures([time]))[0]


@cache
def shared_renderer():
    return FrameRenderer(FILM.renderer, reference_driver())


@pytest.fixture(scope="module", autouse=True)
def closing_the_renderer():
    with shared_renderer():
        yield
    shared_renderer.cache_clear()


def drawn(project, frame, renderer=None):
    return (renderer or shared_renderer()).draw([frame], Raster(project.size, project.viewport))[..., :3].copy()


@cache
def picture(size, time, *changes):
    return drawn(film(size, *changes), described(film(size, *changes), time))


def over(before, after, tolerance=DEFAULT):
    return judge(Pair("frame", before, after), tolerance).over


def changed(pixels, by):
    return (pixels + by.astype(np.int16)).clip(0, 255).astype(np.uint8)


def test_with_no_fault_a_frame_is_drawn_the_same_again():
    with FrameRenderer(FILM.renderer, reference_driver()) as fresh:
        again = drawn(film(SMALL), described(film(SMALL), ROOM), fresh)
    assert not over(picture(SMALL, ROOM), again, EXACT)


@pytest.mark.parametrize("fault", ["bloom.strength=0", "defocus.aperture=0"])
def test_the_default_fails_a_pass_switched_off(fault):
    assert "local" in over(picture(SMALL, ROOM), picture(SMALL, ROOM, fault))


def test_the_default_fails_missing_dust():
    assert "specks" in over(picture(FULL, ROOM), picture(FULL, ROOM, "dust.count=0"))


def test_the_default_fails_a_scene_one_tick_late():
    frame, late = (described(film(SMALL), FLIGHT - Fraction(ticks, RATE)) for ticks in (0, 1))
    assert "local" in over(picture(SMALL, FLIGHT), drawn(film(SMALL), frame._replace(scene=late.scene)))


def test_the_default_fails_two_letters_swapped():
    intro = film(FULL).settings.words.intro
    assert "local" in over(picture(FULL, ROOM), picture(FULL, ROOM, f"words.intro={intro.replace('quiet', 'quite')}"))


def test_the_default_fails_a_missing_clock():
    frame = described(film(SMALL), ROOM)
    (clock,) = (item for item in frame.overlay if isinstance(item, Text) and "00 : 04 : 00" in item.text)
    without = frame._replace(overlay=tuple(item for item in frame.overlay if item is not clock))
    assert "local" in over(picture(SMALL, ROOM), drawn(film(SMALL), without))


def test_even_loose_fails_the_closing_still_mirrored():
    frame = described(film(SMALL), CLOSING)
    still = frame.scene.still._replace(mirrored=not frame.scene.still.mirrored)
    mirrored = drawn(film(SMALL), frame._replace(scene=frame.scene._replace(still=still)))
    assert over(picture(SMALL, CLOSING), mirrored) and over(picture(SMALL, CLOSING), mirrored, LOOSE)


@pytest.mark.parametrize(("x", "y"), [(0, 0), (333, 507), (1888, 1048)])
def test_the_default_fails_a_faint_patch_wherever_it_lies(x, y):
    room = picture(FULL, ROOM)
    patch = np.zeros_like(room)
    patch[y : y + 32, x : x + 32] = 8
    assert over(room, changed(room, patch)) == ("local",)


def test_the_default_passes_another_cpus_rounding_and_exact_does_not():
    room, random = picture(SMALL, ROOM), np.random.default_rng(2)
    strays = random.integers(-2, 3, room.shape)
    strays[random.integers(0, 270, 12), random.integers(0, 480, 12)] = 200
    assert not over(room, changed(room, strays))
    one = np.zeros_like(room)
    one[5, 5, 0] = 1
    assert over(room, changed(room, one), EXACT)


def test_loose_passes_other_grain():
    room = picture(SMALL, ROOM)
    grain = changed(room, np.random.default_rng(3).uniform(-0.15, 0.15, (270, 480, 1)) * room)
    assert over(room, grain) and not over(room, grain, LOOSE)
