"""A brand's own pictures on the page: its portraits, its logo and its cards' icons."""

import numpy as np
import pytest
from films.codescan.page.visiting import ABOUT, DESKTOP, PHONE, ROOM, TEAM, Visitor, placed, scripted, words_of
from PIL import Image

from codescan_render.core.inputs import Asset, Inputs
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.overlay.items import PictureBox, Rect
from codescan_render.overlay.shapes import PixelTransform, picture_sprites

MAGENTA = (255, 0, 255, 255)


def magenta(folder, size):
    Image.new("RGB", size, MAGENTA[:3]).save(folder / "picture.png")
    return folder / "picture.png"


def box_of_magenta(frame):
    rows, columns = np.nonzero((frame == MAGENTA).all(axis=2))
    return Rect(columns.min(), rows.min(), columns.max() + 1, rows.max() + 1)


@pytest.mark.parametrize(("across", "band"), [(0, 0), (0.3, 1), (None, 2), (0.7, 3), (1, 4)])
def test_a_portrait_is_cropped_about_its_centre(tmp_path, across, band):
    path = tmp_path / "bands.png"
    Image.fromarray(np.tile(np.repeat(np.arange(5, dtype=np.uint8) * 60, 100), (100, 1))).save(path)
    portrait = str(path) if across is None else {"file": path, "centre": [across, 0.5]}
    settings = scripted(team=[{"name": "A", "portrait": portrait}] * 3).settings
    frame = Visitor(Layout(settings, DESKTOP, [Asset.at(path)] * 3, Inputs())).go(TEAM).picture()
    assert (frame[110, 215:265, :3] == 60 * band).all()


@pytest.mark.parametrize("shape", [(600, 100), (100, 100)])
@pytest.mark.parametrize("size", [0.5, 2])
def test_a_logo_is_scaled_by_its_size(tmp_path, shape, size):
    logo = magenta(tmp_path, shape)
    usual, sized = (
        box_of_magenta(Visitor(scripted(theme={"logo": logo, "logo_size": scale})).go(ROOM, 200).picture(DESKTOP))
        for scale in (1, size)
    )
    assert sized.width == pytest.approx(size * usual.width, abs=1.5)


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=str)
@pytest.mark.parametrize("shape", [(600, 100), (100, 100)])
def test_the_nav_grows_to_hold_the_largest_logo(tmp_path, viewport, shape):
    layout = scripted(viewport, theme={"logo": magenta(tmp_path, shape), "logo_size": 2.5})
    [logo] = (item.rect for item in layout.nav.items if isinstance(item, PictureBox))
    menu = next(item.rect for item in layout.nav.items if getattr(item, "colour", None) == layout.sheet.accent)
    nav = layout.nav.rect
    assert 0 < nav.left < logo.left < logo.right < menu.left
    assert nav.top < logo.top < logo.bottom < nav.bottom < layout.sheet.heading_top


def test_an_svg_logo_is_sharp_at_4k(tmp_path):
    halves = '<rect width="2" height="2" fill="#f0f"/><rect x="2" width="2" height="2" fill="#0f0"/>'
    (tmp_path / "logo.svg").write_text(f'<svg xmlns="http://www.w3.org/2000/svg" width="4" height="2">{halves}</svg>')
    [logo] = (
        item for item in scripted(theme={"logo": tmp_path / "logo.svg"}).nav.items if isinstance(item, PictureBox)
    )
    [sprite] = picture_sprites(logo, PixelTransform(2, 2))
    red = np.asarray(sprite.image)[20, :, 0]
    assert len(red) > 100 and (red[0], red[-1]) == (255, 0) and ((red > 5) & (red < 250)).sum() <= 2


def test_a_card_with_an_icon_shows_it_where_its_tile_was(tmp_path):
    cards = ["Plain", {"text": "Pictured", "icon": magenta(tmp_path, (8, 8))}]
    visitor = Visitor(scripted(words={"cards": cards})).go(ABOUT)
    _, tile, *_ = (rect for _, rect in placed(scripted(words={"cards": ["a", "b"]}).about.cards[1]))
    assert box_of_magenta(visitor.picture(DESKTOP)) == tile
    assert {"Plain", "Pictured"} <= set(words_of(visitor.items()))
