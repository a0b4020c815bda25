"""How titles and cards set their copy."""

import itertools

import pytest
from fontTools.ttLib import TTFont
from paths import DATA

from codescan_render.core.colours import contrast
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan.page.stylesheet import SOLID_DISPLAY
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.titles import titles
from codescan_render.overlay.fonts import SANS
from codescan_render.overlay.items import Text
from codescan_render.protocol.editing import TitleContent

WIDE, TALL = Size(1920, 1080), Size(1080, 1920)


def texts(*lines, viewport=WIDE, **settings):
    """Returns the type of a card that has arrived."""
    titler = titles(Settings.read(settings, "test"), viewport, Inputs())
    return [item for item in titler.card(TitleContent(lines, None, 1, "test"), None, 3)(3) if isinstance(item, Text)]


def rows(texts):
    return [list(row) for _, row in itertools.groupby(texts, lambda text: text.at[1])]


def spelled(texts):
    return ["".join("".join(text.text for text in row).split()) for row in rows(texts)]


def test_a_heading_breaks_into_even_lines_that_are_each_centred():
    heading = texts("We make the past feel new all over again")
    assert spelled(heading) == ["Wemakethepastfeel", "newalloveragain"]
    for first, *_, last in rows(heading):
        assert (first.at[0] + last.at[0] + last.width) / 2 == pytest.approx(960)


def test_a_list_breaks_between_its_items_and_leaves_no_dot_at_a_rows_end():
    tags = texts("", "UX / UI · Art direction · Design system · Web", viewport=TALL)
    assert spelled(tags) == ["UX/UI·Artdirection", "Designsystem·Web"]


def test_a_face_with_no_dot_takes_one_from_the_symbols(tmp_path):
    font = TTFont(SANS)
    for table in font["cmap"].tables:
        table.cmap.pop(ord("·"), None)
    font.save(tmp_path / "sans.ttf")
    assert spelled(texts("", "UX · UI", fonts={"sans": tmp_path / "sans.ttf"})) == ["UX·UI"]


def test_only_the_stock_display_face_gives_way_to_a_solid_one():
    own = next((DATA / "inputs/font-woff2").glob("*.woff2"))
    assert texts("A")[0].face.fonts[0].asset.path.name == SOLID_DISPLAY.name
    assert texts("A", fonts={"display": own})[0].face.fonts[0].asset.path.name == own.name


def test_a_brands_own_mark_heads_a_card_unless_it_has_a_logo():
    logo = DATA / "inputs/logo-svg/input.svg"
    assert spelled(texts("Hello")) == ["Hello"]
    assert spelled(texts("Hello", words={"mark": "Fennel"})) == ["Fennel", "Hello"]
    assert spelled(texts("Hello", words={"mark": "Fennel"}, theme={"logo": logo})) == ["Hello"]


@pytest.mark.parametrize("background", ["#ffffff", "#f4ecd8", "#808080", "#000000"])
def test_a_cards_type_can_be_read_on_its_own_background(background):
    card = titles(Settings(), WIDE, Inputs()).card(
        TitleContent(["Your Studio", "example.com"], None, 1, "test"), background, 3
    )
    colours = {f"#{bytes(item.colour[:3]).hex()}" for item in card(3) if isinstance(item, Text)}
    assert min(contrast(colour, background) for colour in colours) >= 4.5
