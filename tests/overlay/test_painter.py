import math
import pickle

import numpy as np
import pytest
from PIL import Image

from codescan_render.core.inputs import Asset
from codescan_render.core.units import Size
from codescan_render.overlay.coverage import text_mask
from codescan_render.overlay.cursor import CursorMoment
from codescan_render.overlay.font_files import fonts_in
from codescan_render.overlay.fonts import DISPLAY, SANS, Typeface
from codescan_render.overlay.items import (
    Box,
    Card,
    Cells,
    Frost,
    GradientBox,
    Group,
    PictureBox,
    Rect,
    Rgba,
    Stroke,
    Text,
    grouped,
)
from codescan_render.overlay.painter import Painter

VIEWPORT = Size(200, 120)
WHITE, BLACK, RED = Rgba(255, 255, 255), Rgba(0, 0, 0), Rgba(255, 0, 0)


def blank(size=VIEWPORT, colour=BLACK):
    return np.full((size.height, size.width, 4), colour, np.uint8)


def painted(*items, size=VIEWPORT, ground=BLACK):
    frame = blank(size, ground)
    Painter(size, VIEWPORT).paint(frame, items)
    assert frame[..., 3].min() == 255
    return frame


def ink(frame):
    """The area painted white, and its centre."""
    shares = frame[..., 0] / 255
    ys, xs = np.indices(shares.shape) + 0.5
    return shares.sum(), (shares * xs).sum() / shares.sum(), (shares * ys).sum() / shares.sum()


def word(text="Halcyon", face=SANS, size=16.0):
    return Text((40, 60), text, Typeface(fonts_in(Asset.at(face))), size, WHITE)


def medley(shift=0.0):
    card = (Box(Rect(0, 0, 40, 50), RED), GradientBox(Rect(0, 0, 40, 50), BLACK, "y", ((0, 0), (1, 0.8))))
    return (
        Cells(18, (0b101, 0b010), Rgba(0, 60, 200)),
        Box(Rect(-20, 70, 150, 140), Rgba(20, 200, 90, 120), radius=9),
        Group((word(), Box(Rect(30, 40, 60, 70), RED)), (shift, shift / 3), opacity=0.6, blur=1.5),
        Group((word("Stride", DISPLAY, 40),), (shift, 30), clip=Rect(0, 0, 90.4, 50.5)),
        Card(card, 40, 50, 6, ((140 + shift, 10), (180, 20), (180, 50), (140 + shift, 60))),
        *CursorMoment((100 + shift, 20), "hand", 0.5, 0.9).items(1),
    )


@pytest.mark.parametrize(
    ("item", "area"),
    [
        (Box(Rect(10.25, 20.5, 60.5, 50.25), WHITE), 50.25 * 29.75),
        (Box(Rect(10.2, 20, 10.6, 50), WHITE), 0.4 * 30),
        (Box(Rect(10.3, 10.6, 150.3, 110.6), WHITE, radius=12), 140 * 100 - (4 - math.pi) * 144),
        (Box(Rect(20, 20, 60, 60), WHITE, radius=99), math.pi * 400),
        (Box(Rect(20, 20, 60, 60), WHITE, radius=20, border=2), math.pi * (400 - 324)),
        (Box(Rect(10.5, 10, 150.5, 110), WHITE, border=1), 140 * 100 - 138 * 98),
        (Stroke((20, 20), (((0, 0), (30, 40)),), 4, WHITE), 50 * 4 + math.pi * 4),
        (Stroke((20, 20), (((0, 0), (40, 0), (0, 30), (0, 0)),), 2, WHITE, filled=True), 600 + 120 + math.pi),
        (GradientBox(Rect(0, 10, 100, 20), WHITE, "x", ((0.5, 1), (1, 0))), 750),
        (Cells(10, (0b1011, 0, 0b1), WHITE), 400),
        (Card((Box(Rect(0, 0, 50, 50), WHITE),), 50, 50, 0, ((20, 10), (60, 25), (60, 55), (20, 70))), 40 * 45),
        (Group((Box(Rect(0, 0, 90, 90), WHITE),), clip=Rect(10.5, 0, 50, 30.25)), 39.5 * 30.25),
        (Group((Box(Rect(10, 10, 30, 30), WHITE),), zoom=1.5, opacity=0.4), 900 * 0.4),
    ],
)
@pytest.mark.parametrize("scale", [1, 2])
def test_a_shape_covers_its_area(item, area, scale):
    frame = painted(item, size=Size(200 * scale, 120 * scale))
    assert ink(frame)[0] == pytest.approx(area * scale**2, rel=0.01)


def test_a_group_fades_as_one_picture():
    frame = painted(Group((Box(Rect(0, 0, 50, 50), WHITE), Box(Rect(20, 20, 80, 80), RED)), opacity=0.4))
    assert frame[30, 30].tolist() == [102, 0, 0, 255]
    assert frame[10, 10].tolist() == [102, 102, 102, 255]


@pytest.mark.parametrize("count", [1, 2])
def test_a_blur_has_its_sigma(count):
    bar = Box(Rect(90, 10, 110, 110), WHITE, radius=1)
    profile = painted(Group((bar,) * count, blur=5))[60, :, 0].astype(float)
    variance = (profile * (np.arange(200) + 0.5 - 100) ** 2).sum() / profile.sum()
    assert variance == pytest.approx(20**2 / 12 + 5**2, rel=0.05)


def test_frost_blurs_only_what_is_under_it():
    half = Box(Rect(0, 0, 100, 120), WHITE)
    plain, frosted = painted(half), painted(half, Frost(Rect(60, 40, 140, 80), 6, 3))
    rows, columns = np.nonzero((plain != frosted).any(axis=2))
    assert (rows.min(), rows.max()) == (40, 79)
    assert 88 < columns.min() < 97 and 102 < columns.max() < 111


@pytest.mark.parametrize(("face", "size"), [(SANS, 13.0), (DISPLAY, 48.0)])
def test_moving_type_glides_and_keeps_its_weight(face, size):
    steps = np.arange(17) / 16
    areas, xs, ys = np.transpose([ink(painted(Group((word("a", face, size),), (s, s)))) for s in steps])
    assert np.abs(np.diff(areas)).max() / areas.mean() < 0.02
    for centres in (xs, ys):
        # Type that stepped by whole pixels would stand still, and be up to half a pixel out.
        assert np.diff(centres).min() > 0
        assert centres - centres[0] == pytest.approx(steps, abs=0.15)


def test_type_covers_the_same_area_wherever_it_falls():
    face = Typeface(fonts_in(Asset.at(SANS)))
    master = text_mask(face.shape("Halcyon").glyphs, face, 13, 1)
    areas = [np.asarray(master.resample((s, 0.7 * s), (1, 1))[0]).sum() for s in np.arange(10) / 10]
    assert np.ptp(areas) / np.mean(areas) < 0.002


def test_a_larger_picture_is_the_same_picture():
    small, large = painted(*medley()), painted(*medley(), size=Size(600, 360))
    difference = np.abs(large.reshape(120, 3, 200, 3, 4).mean(axis=(1, 3)) - small)
    assert difference.mean() < 0.4


def test_a_frame_is_the_same_alone_in_sequence_and_with_a_starved_cache():
    roomy, starved = Painter(VIEWPORT, VIEWPORT), Painter(VIEWPORT, VIEWPORT)
    starved.cache.budget = 100_000
    for shift in (0.0, 0.3, 1.3, 2.0, 0.3):
        alone = painted(*medley(shift))
        for painter in (roomy, starved):
            painter.paint(frame := blank(), medley(shift))
            assert np.array_equal(frame, alone)
    assert 0 < starved.cache.held <= 100_000 < roomy.cache.held


@pytest.mark.parametrize(("fit", "rows"), [("cover", 40), ("contain", 20)])
def test_a_picture_keeps_its_shape_and_its_alpha(tmp_path, fit, rows):
    Image.new("RGBA", (100, 50), (255, 0, 0, 102)).save(tmp_path / "wide.png")
    frame = painted(PictureBox(Rect(20, 20, 60, 60), Asset.at(tmp_path / "wide.png"), fit))
    assert np.count_nonzero(frame[..., 0]) == 40 * rows
    assert frame[40, 40].tolist() == [102, 0, 0, 255]


def test_items_are_plain_values_that_name_no_path():
    items = medley(0.5)
    copy = pickle.loads(pickle.dumps(items))
    assert (copy, hash(copy), repr(copy)) == (items, hash(items), repr(items))
    assert SANS.name not in repr(items) and "0x" not in repr(items)


def test_grouping_drops_what_cannot_be_seen_and_effects_that_do_nothing():
    items = (word(),)
    assert grouped(items, opacity=0.001) == grouped((), opacity=0.5) == ()
    assert grouped(items, opacity=0.9999, blur=0.01, offset=(0, 0.001)) == items


def test_a_frame_that_cannot_be_painted_in_place_is_refused():
    with pytest.raises(ValueError, match="C-contiguous"):
        Painter(VIEWPORT, VIEWPORT).paint(blank()[::-1], medley())


@pytest.mark.parametrize("ground", [BLACK, Rgba.of("#dbfffe")])
def test_every_cursor_differs_and_stands_out(ground):
    looks = [(shape, 0) for shape in ("arrow", "hand", "grab", "grabbing")] + [("arrow", 1)]
    frames = [painted(*CursorMoment((100, 60), shape, press, 1).items(1), ground=ground) for shape, press in looks]
    assert len({frame.tobytes() for frame in frames}) == len(looks)
    for frame in frames:
        assert np.count_nonzero(np.abs(frame[..., 1].astype(int) - ground.green) > 150) > 40
    assert CursorMoment((100, 60), "arrow", 0, 0).items(1) == ()
