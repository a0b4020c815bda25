from contextlib import contextmanager
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.banknotes.film import FILM
from codescan_render.films.banknotes.look import Look
from codescan_render.films.banknotes.paper import Bend, bend
from codescan_render.films.banknotes.scene import Pose, Scene, SetDesign
from codescan_render.films.banknotes.settings import Settings
from codescan_render.films.banknotes.stage import Stage
from codescan_render.films.banknotes.view import TableView
from codescan_render.protocol.film import Frame
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster

SIZE, ZOOM, HALF = Size(512, 288), 100.0, (1.8, 0.8)
FLAT = Pose(0, HALF, (0.0, 0.0), 0.0, 0.0, Bend(), Bend(), Bend(), tone=1.0, detail=1.0)
RULER = 6
OFF = {"strength": 0}
PLAIN = {"light": {"shading": 0, "sheen": 0}, "post": {"blur": OFF, "vignette": OFF, "corner": OFF, "grade": 0}}


@contextmanager
def renderer_for(pack, deep=False, **settings):
    """Yields something that draws `frame`s with these settings."""
    # At this span, ZOOM is the base zoom.
    settings = Settings.read(PLAIN | {"camera": {"span": 3.84}} | settings, "test")
    design, look = SetDesign.of(Stage(settings, pack, SIZE, Inputs())), Look.of(settings)
    with FrameRenderer(FILM.renderer, find_driver()) as renderer:

        def draw(*scenes):
            frames = [Frame(scene._replace(design=design, look=look), ()) for scene in scenes]
            return renderer.draw(frames, Raster(SIZE, SIZE, deep))

        yield SimpleNamespace(draw=draw)


def frame(*poses, x=0.0, zoom=ZOOM):
    return Scene(None, None, TableView((x, 0.0), zoom), 1.0, 1.0, poses)


def green(renderer, *exposure):
    pixels = renderer.draw(*exposure)
    return pixels[..., 1] / np.iinfo(pixels.dtype).max


@pytest.fixture(scope="module")
def renderer(pack, tmp_path_factory):
    ruler = np.zeros((400, 900, 3), np.uint8)
    ruler[..., 0], ruler[..., 1] = 255, np.linspace(0, 255, 900).round()
    path = tmp_path_factory.mktemp("ruler") / "ruler.png"
    Image.fromarray(ruler).save(path)
    with renderer_for(pack, notes={str(RULER + 1): {"picture": path}}) as renderer:
        yield renderer


def test_a_flat_note_covers_its_own_area(renderer):
    assert green(renderer, frame(FLAT._replace(angle=0.2))).sum() == pytest.approx(360 * 160, rel=0.003)


@pytest.mark.parametrize("kind", ["buckle", "flex", "curl"])
@pytest.mark.parametrize("slope", [0.5, 0.8])
def test_bent_paper_keeps_its_length(renderer, kind, slope):
    """The ruler says which point of the flat note each pixel shows, and so how high that point is."""
    how = bend((slope, 0.0), 0.0, HALF, 0.5)
    row = renderer.draw(frame(FLAT._replace(design=RULER, **{kind: how})))[SIZE.height // 2]
    inside = np.flatnonzero(row[:, 0] == 255)[2:-2]
    columns = np.linspace(inside[0], inside[-1], 12).astype(int)
    seen, flat = (columns + 0.5 - SIZE.width / 2) / ZOOM, (row[columns, 1] / 127.5 - 1) * HALF[0]
    height = how.curvature * (np.maximum(flat, 0) if kind == "buckle" else flat) ** 2
    assert np.ptp(seen) < 0.985 * np.ptp(flat)
    assert np.hypot(np.diff(seen), np.diff(height)).sum() == pytest.approx(np.ptp(flat), rel=0.012)
    if kind == "buckle":
        assert seen[:5] == pytest.approx(flat[:5], abs=0.015)


def test_later_notes_cover_and_shade_earlier_ones(renderer):
    over = FLAT._replace(centre=(-1.8, 0.0), tone=0.5, height=0.2)
    row = green(renderer, frame(FLAT, over))[SIZE.height // 2]
    assert row[200] == pytest.approx(0.5, abs=0.01)
    assert row[268] < 0.8
    assert row[400] == 1


def test_a_frame_is_the_same_whatever_came_before(renderer, pack):
    shown = frame(FLAT._replace(angle=0.1), zoom=119.0)
    renderer.draw(frame(FLAT, zoom=40.0), frame(FLAT, zoom=160.0))
    after_others = renderer.draw(shown).copy()
    with renderer_for(pack) as fresh:
        assert np.array_equal(fresh.draw(shown), after_others)


def test_an_exposure_averages_light_at_16_bits(pack):
    with renderer_for(pack, deep=True) as deep:
        grey = frame(FLAT._replace(tone=0.3))
        assert green(deep, grey)[144, 256] == pytest.approx(0.3, abs=1e-4)
        light = (((0.3 + 0.055) / 1.055) ** 2.4 + 1 + 0) / 3
        mean = green(deep, grey, frame(FLAT), frame())[144, 256]
        assert mean == pytest.approx(1.055 * light ** (1 / 2.4) - 0.055, abs=0.16 / 255)
        for tone in (0.0, 0.02, 0.04, 0.041, 0.1, 0.3, 0.8, 1.0):
            still = frame(FLAT._replace(tone=tone))
            assert green(deep, still, still)[144, 256] == pytest.approx(tone, abs=2 / 65535)


@pytest.mark.parametrize("zoom", [60.0, 100.0, 119.0])
def test_lines_too_fine_to_show_do_not_shimmer(pack, tmp_path, zoom):
    """Black and white lines 1.4 px apart must be an even grey wherever they land; 6 px apart, they must be clear."""
    phase = np.arange(2700) * 2 * np.pi * 3.6 * zoom / 2700
    lines = np.repeat([127.5 + 127.5 * np.sin(phase / pitch) for pitch in (1.4, 6)], 600, axis=0)
    Image.fromarray(lines.astype(np.uint8)).save(tmp_path / "lines.png")
    with renderer_for(pack, notes=[{"name": "Lines", "picture": tmp_path / "lines.png"}]) as renderer:
        for shift in (0.0, 0.3, 0.5):
            picture = green(renderer, frame(FLAT, x=shift / zoom, zoom=zoom))[:, 180:330]
            assert np.ptp(picture[120]) < 0.05
            assert np.ptp(picture[168]) > 0.8


def test_a_tiny_picture_still_has_a_sharp_edge(pack, tmp_path):
    Image.new("RGB", (9, 4), "white").save(tmp_path / "tiny.png")
    with renderer_for(pack, notes=[{"name": "Tiny", "picture": tmp_path / "tiny.png"}]) as renderer:
        row = green(renderer, frame(FLAT))[SIZE.height // 2]
    assert (row[73], row[78]) == (0, 1)


def test_the_blur_and_the_vignette_spare_the_centre(pack):
    bars = [FLAT._replace(centre=(x, 0.0), half=(0.2, 3.0), shadow=0.0) for x in (0.2, 2.2)]
    with renderer_for(pack, post={"grade": 0, "blur": {"strength": 12, "end": 0.9, "start": 0.5}}) as renderer:
        picture = green(renderer, frame(*bars))
    centre, edge = picture[144, 246:276], picture[144, 446:476]
    assert centre.max() == 1 > edge.max() > picture[2, 470]
    assert np.diff(edge / edge.max()).max() < 0.5 * np.diff(centre).max()


@pytest.mark.parametrize("height", [0.0, 0.3])
def test_a_shadow_follows_its_notes_alpha(pack, tmp_path, height):
    half = Image.new("RGBA", (900, 400))
    half.paste("white", (0, 0, 450, 400))
    half.save(tmp_path / "half.png")
    Image.new("RGB", (8, 8), "white").save(tmp_path / "white.png")
    files = {"notes": {"2": {"picture": tmp_path / "half.png"}}, "wood": {"picture": tmp_path / "white.png"}}
    shadow = FLAT._replace(height=height, opacity=0.0, shadow=1.0)
    with renderer_for(pack, **files) as renderer:
        shaped = green(renderer, frame(shadow._replace(design=1)))
        # The same paper, as an opaque note of half the width.
        plain = green(renderer, frame(shadow._replace(half=(0.9, 0.8), centre=(-0.9, 0.0))))
    assert shaped[144, 166] < 0.35 and shaped[144, 380] == 1
    assert np.abs(shaped - plain).max() < 0.12
