"""Where a title lies, what lies behind it, and how it comes and goes."""

import random

import numpy as np
import pytest
from overlay.typesetting import HEBREW, flat
from PIL import Image, ImageDraw

from codescan_render.core.colours import contrast
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.titles import titles
from codescan_render.overlay import painter as painting
from codescan_render.overlay.items import Box, GradientBox, PictureBox, Rect, SoftBox, Text
from codescan_render.overlay.painter import Painter
from codescan_render.overlay.titles.placement import PLACES
from codescan_render.protocol.editing import Anchor, Backing, Lettering, Placement, TitleContent

WIDE, TALL = Size(1920, 1080), Size(1080, 1920)
WHITE, VIVID = ({"background": ground, "accent": ink} for ground, ink in (("white", "#e5322d"), ("#1f3bff", "#e4ff3a")))
LONG = "Deep Field at the National Museum of Science and Space!"
BARE = Backing(scrim=0)


def titler(viewport=WIDE, **settings):
    return titles(Settings.read(settings, "test"), viewport, Inputs())


def copy(*lines, picture=None, scale=1, colour=None, font=None, **more):
    return TitleContent(lines, picture, scale, "test", lettering=Lettering(colour, font), **more)


def anchored(x, y, *rest, to=None):
    """Returns a placement that stands still, or that moves `to` a point in its first second."""
    end = np.array(to or (x, y))
    extent = Rect.enclosing([(x, y, x, y), (*end, *end)])
    return Placement("centre", Anchor(lambda time: tuple((x, y) + min(time, 1) * (end - (x, y))), extent), *rest)


def title(content, placement=Placement(), behind=Backing(), *, by=None, length=2):  # noqa: B008
    return (by or titler()).title(content, placement, behind, length, leaves=False).graphic


def painted(items, viewport=WIDE, shrink=12, level=0):
    """Returns the RGBA of items over a grey, whose alpha is 0."""
    size = Size(viewport.width // shrink, viewport.height // shrink)
    frame = np.full((size.height, size.width, 4), (level, level, level, 0), np.uint8)
    Painter(size, viewport).paint(frame, items)
    return frame.astype(int)


def covered(items, viewport=WIDE, shrink=12):
    """Returns the box round all that is painted, in CSS px."""
    rows, columns = np.nonzero(painted(items, viewport, shrink)[..., 3] > 8)
    return Rect(*(shrink * edge for edge in (columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)))


def logo(folder, colour):
    image = Image.new("RGBA", (80, 40))
    ImageDraw.Draw(image).ellipse((0, 0, 79, 39), colour)
    image.save(folder / "logo.png")
    return folder / "logo.png"


@pytest.mark.parametrize(("across", "down"), [(0, 0), (0.5, None), (1, 1)])
def test_the_aligned_edges_of_the_type_lie_at_its_anchor_in_the_safe_area(across, down):
    by = titler(safe_area={"left": 0.25, "bottom": 0.2})
    box = covered(title(copy("HH"), anchored(0.4, 0.5, across, down), BARE, by=by)(2), shrink=4)
    assert box.left + across * box.width == pytest.approx(480 + 0.4 * 1440, abs=14)
    assert box.top + (0.5 if down is None else down) * box.height == pytest.approx(432, abs=20)


def test_with_no_alignment_type_is_centred_unless_its_anchor_is_near_a_side():
    left, middle, right = (covered(title(copy("HH"), anchored(x, 0.5), BARE)(2)) for x in (0.1, 0.3, 0.9))
    assert (left.left, middle.centre[0], right.right) == pytest.approx((192, 576, 1728), abs=20)


@pytest.mark.parametrize("seed", range(10))
def test_a_title_keeps_to_its_measure_and_never_leaves_the_safe_area(seed):
    chance = random.Random(seed)
    viewport, margins = chance.choice([WIDE, TALL]), dict.fromkeys(("top", "right", "bottom", "left"), 0.1)
    by = titler(viewport, safe_area=margins, fonts={"fallback": [HEBREW]})
    lines = chance.choice([("ÅÉ gypsy",), (LONG, "Exhibition design · Sound"), ("שלום שלום", "שלום")])
    width, (x, y, *to) = chance.choice([None, 0.2, 0.6]), (chance.choice([0, 1, chance.random()]) for _ in range(4))
    placement = anchored(x, y, chance.choice([None, 0, 0.5, 1]), chance.choice([None, 0, 1]), width, to=to)
    content = copy(*lines, scale=chance.choice([1, 2]), arrive=chance.choice(["rise", "blur", None]), brand=seed % 2)
    graphic, safe = title(content, placement, Backing(0, seed % 3 == 0), by=by), by.style.safe_area
    for time in 0.15, 2:
        box = covered(graphic(time), viewport)
        assert Rect.enclosing([box, safe]) == pytest.approx(safe, abs=12)
    assert box.width <= (width or 1) * safe.width + 24


def test_a_place_has_a_column_of_its_width_in_which_the_type_is_aligned():
    box = covered(title(copy(LONG), Placement("bottom", None, 0, None, 0.3), BARE)(2))
    assert box.left == pytest.approx(0.35 * 1920, abs=14) and box.right <= 0.65 * 1920 + 12 and box.bottom > 950


def test_a_narrow_column_keeps_the_heading_larger_than_its_lines():
    heading, *_, line = flat(title(copy(LONG, "Sound"), anchored(0.1, 0.5, 0, None, 0.12))(2), Text)
    assert heading.size > 1.5 * line.size > 30


def test_a_moving_title_glides_with_its_scrim_and_is_rasterised_once(tmp_path, monkeypatch):
    content = copy("Hi there", picture=Asset.at(logo(tmp_path, "white")), arrive="cut")
    placement, frame = anchored(0.4, 0.5, to=(0.41, 0.5)), np.zeros((90, 160, 4), np.uint8)
    graphic, painter, middles = title(content, placement, BARE), Painter(Size(160, 90), WIDE), []
    for step in range(5):
        frame[:] = 0
        painter.paint(frame, graphic(step / 8))
        middles.append(np.average(np.arange(160), weights=frame[..., 3].sum(axis=0)))
        for name in "text_mask", "picture_sprites":
            monkeypatch.setattr(painting, name, None)
    assert np.diff(middles) == pytest.approx([0.2] * 4, abs=0.03)
    scrim, words = title(content, placement)(0.5)
    assert scrim.offset == words.offset != (0, 0)


@pytest.mark.parametrize("transition", ["blur", "fade", "rise"])
@pytest.mark.parametrize("plate", [False, True])
def test_a_title_of_one_second_is_whole_for_most_of_it(transition, plate):
    graphic = title(copy("Hi", "there", arrive=transition, leave=transition), behind=Backing(plate=plate), length=1)
    assert graphic(0) == graphic(1) == () and graphic(0.2) == graphic(0.85)
    assert len({graphic(time) for time in (0, 0.1, 0.5, 0.95)}) == 4


def test_each_transition_looks_like_its_name():
    def effects(transition):
        groups = title(copy("Hi", arrive=transition), behind=BARE)(0.1)
        return any(group.blur for group in groups), any(group.offset[1] > 0 for group in groups)

    assert [effects(name) for name in ("blur", "fade", "rise")] == [(True, False), (False, False), (False, True)]


def test_a_cards_copy_and_brackets_leave_and_its_ground_stays():
    card = titler().card(copy("Hi", "there", arrive="cut", leave="rise"), None, 2)
    assert card(0) == card(1) and card(2) == card(1)[:1]
    assert len(titler().card(copy("Hi", "there"), None, 2, bracketed=False)(2)) == len(card(1)) - 4


@pytest.mark.parametrize("palette", [WHITE, VIVID], ids=["white", "vivid"])
def test_on_a_light_or_saturated_ground_an_opaque_plate_takes_the_scrims_place(palette):
    by = titler(palette=palette)
    for placement in [*map(Placement, PLACES), anchored(0.3, 0.3)]:
        items = title(copy("Hi"), placement, Backing(0.4), by=by)(2)
        outline, ground, _ = flat(items, Box)
        assert ground.colour == by.style.ground and not list(flat(items, GradientBox | SoftBox))
        assert all(ground.rect.holds(text.at) for text in flat(items, Text)) and outline.rect.width < 300
        assert not list(flat(title(copy("Hi"), placement, BARE, by=by)(2), Box))


@pytest.mark.parametrize("colour", [None, "#000000", "#ff0000", "#808080"])
@pytest.mark.parametrize("plate", [None, False])
def test_type_can_be_read_over_any_footage_in_the_very_colour_that_was_asked_for(colour, plate):
    by = titler(palette={"background": "#10141f", "accent": "#f0a93b"})
    items = title(copy("Hi", "there", colour=colour), behind=Backing(None, plate, over_footage=True), by=by)(2)
    texts, behind = list(flat(items, Text)), list(flat(items, Box | SoftBox))
    assert not colour or {text.colour.hex for text in texts} == {colour}
    for level in 0, 255:
        pixels = painted(behind, level=level)
        for text in texts:
            ground = pixels[int(text.at[1] / 12), int(text.at[0] / 12), :3]
            assert contrast(text.colour.hex, f"#{bytes(ground.tolist()).hex()}") > 2.8


@pytest.mark.parametrize("colour", ["#ffd700", "#000000", "#777777"])
@pytest.mark.parametrize("settings", [{}, {"palette": WHITE}], ids=["dark", "white"])
def test_a_captions_box_and_a_cards_ground_suit_a_stated_colour(colour, settings):
    by = titler(**settings)
    caption = by.captioner(Lettering(colour), "captions")("Hi", "a.srt", ())
    for ground, *rest in caption, by.card(copy("Hi", colour=colour), None, 2)(2):
        assert rest[-1].colour.hex == colour and contrast(colour, ground.colour.hex) >= 3


def test_the_brand_is_the_logo_or_else_the_wordmark_and_is_large_alone(tmp_path):
    for by, kind in (titler(), Text), (titler(theme={"logo": logo(tmp_path, "white")}), PictureBox):
        alone, over = (title(copy(*lines, brand=True), behind=BARE, by=by)(2) for lines in ((), ("", "x")))
        assert isinstance(alone[0], kind) and covered(alone).height > 1.8 * covered(over[:1]).height
    (mark, _) = title(copy("", "x", brand=True), behind=BARE)(2)
    assert (mark.text, mark.face) == ("< >", titler().style.face("sans_bold"))
    assert len(list(flat(titler(words={"mark": "Fennel"}).card(copy("H", brand=False), None, 2)(2), Text))) == 1


@pytest.mark.parametrize("ink", ["#111318", "#ffffff"])
@pytest.mark.parametrize("settings", [{}, {"palette": WHITE}, {"palette": VIVID}], ids=["dark", "white", "vivid"])
def test_a_logo_is_seen_on_any_ground(tmp_path, ink, settings):
    by = titler(theme={"logo": logo(tmp_path, ink)}, **settings)
    for content in copy(brand=True), copy("Hi", brand=True):
        for items in title(content, by=by)(2), by.card(content, None, 2)(2):
            (picture,) = flat(items, PictureBox)
            *_, behind = (box for box in flat(items, Box) if box.rect.holds(picture.rect.centre))
            assert contrast(ink, behind.colour.hex) >= 3


def test_over_a_card_only_what_would_be_lost_has_a_plate(tmp_path):
    by, white_logo = titler(palette=WHITE), copy(picture=Asset.at(logo(tmp_path, "white")))
    on_cream, on_black = (title(copy("Hi", "there"), behind=Backing(card=c), by=by)(2) for c in ("#fff8ee", "#000000"))
    assert not any(flat(on_cream, Box)) and any(flat(on_black, Box))
    assert any(flat(title(white_logo, behind=Backing(card="#ffffff"))(2), Box))


@pytest.mark.parametrize(("lines", "scale", "width"), [((LONG, "Photography"), 4, 0.1), ((" ",), 1, 1)])
def test_copy_that_is_far_too_large_for_its_column_or_is_blank_is_still_set(lines, scale, width):
    placement = anchored(0.5, 0.5, None, None, width)
    _, bounds = titler().title(copy(*lines, scale=scale), placement, Backing(plate=True), 2, leaves=False)
    assert Rect(*bounds(0)).width <= width * 1920
