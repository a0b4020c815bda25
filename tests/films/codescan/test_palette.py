"""What a palette derives, and what beats it."""

import itertools
import re
from pathlib import Path

import pytest
from paths import PROBE
from script.directing import DOCS, project, script

from codescan_render.core.colours import Oklch, contrast, difference
from codescan_render.films.banknotes.settings import Settings as Banknotes
from codescan_render.films.codescan.settings import Settings
from codescan_render.overlay.fonts import SANS
from codescan_render.overlay.items import Box, Rgba, Text
from codescan_render.script.overrides import Changes, parse_changes
from codescan_render.script.reading import Script, find_script

CREAM = 'palette = { background = "#f4ecdc", accent = "#c8401f" }\n'
COLOURS = ["#000000", "#ffffff", "#777777", "#f4ecdc", "#ff0000", "#1f3bff", "#ffe600", "#00a86b", "#160d24"]


def settings(text, *changes, output=None):
    return Script(script(more=text)).varied(parse_changes(changes)).settings(16 / 9, output)


def extending(base, text, *changes):
    Path("base.toml").write_text(f"version = 1\n{base}")
    return settings(f'extends = "base.toml"\n{text}', *changes)


@pytest.mark.parametrize("background", COLOURS)
def test_type_reads_on_whatever_a_palette_puts_behind_it(background):
    for accent, text in itertools.product(COLOURS, (None, "#808080")):
        palette = {"background": background, "accent": accent, "text": text}
        made = Settings.read({"palette": palette}, "test")
        theme, sky, body = made.theme, made.sky, 3 if text else 4.5
        assert (theme.panel, made.fog.colour, theme.fill) == (background, background, accent)
        for ground in theme.panel, theme.plate, theme.nav, sky.top, sky.turned, sky.bottom:
            assert contrast(theme.accent, ground) >= 3, (palette, ground)
            assert contrast(theme.text, ground) >= body, (palette, ground)
        assert contrast(theme.muted, theme.panel) >= body and contrast(theme.ink, theme.fill) >= 4.5
        assert made.signs.colour == accent or contrast(accent, background) < 1.5
        assert contrast(made.signs.colour, background) >= 1.5

        notes = Banknotes.read({"palette": palette}, "test")
        assert min(contrast(ink, notes.post.navy) for ink in (notes.headline.colour, notes.headline.name_colour)) >= 4.5


@pytest.mark.parametrize("background", [*COLOURS, "#ffd9e3", "#cfe8ff", "#10141f"])
def test_the_room_has_no_hue_but_the_backgrounds(background):
    ground = Oklch.of(background)
    for accent in "#e5322d", "#1f3bff", "#e4ff3a":
        made = Settings.read({"palette": {"background": background, "accent": accent}}, "test")
        room = made.sky.top, made.sky.turned, made.floor.colour, made.crt.vignette_colour, made.dust.colour
        for colour in map(Oklch.of, (*room, *(lamp.colour for lamp in made.lights.spill))):
            turn = abs((colour.hue - ground.hue + 180) % 360 - 180)
            assert colour.chroma < 0.004 or (ground.chroma > 0.004 and turn < 8), (accent, colour)


def test_a_palettes_headings_are_solid_unless_the_font_is_the_users():
    def font(text):
        return project(script(more=text)).production.layout.team.heading[0].face.fonts[0].asset.path.stem

    assert font(CREAM) == "BigShouldersDisplay-SemiBold"
    assert font(CREAM + "theme.inline_headings = true") == font("") == "BigShouldersInline-Regular"
    assert font(f"{CREAM}fonts.display = '{SANS}'") == SANS.stem


@pytest.mark.parametrize("accent", ["#e5322d", "#1877f2"])
def test_a_strong_accent_is_deepened_unnoticeably_to_carry_white_type(accent):
    made = Settings.read({"palette": {"background": "white", "accent": accent}}, "test")
    assert made.theme.ink == "#ffffff" and contrast(made.theme.fill, "#ffffff") >= 4.5 > contrast(accent, "#ffffff")
    assert difference(made.theme.fill, accent) < 0.02 and made.signs.colour == made.theme.accent == accent


def test_a_brand_closes_on_its_logo_unless_it_has_a_still_of_its_own():
    def still(text, **options):
        playlist = project(script(more=text), **options).production.stage.playlist
        return playlist.clips[playlist.still.clip].asset.path.name

    logo = f"theme.logo = '{PROBE / 'team/1.png'}'\n"
    assert still(CREAM + logo) == "1.png"
    assert still(f"{CREAM}{logo}closing.still = '{PROBE / 'team/2.png'}'") == "2.png"
    assert still(CREAM + logo, assets=PROBE) == still(logo) == "CTA-TV.png"


def test_dark_copy_lies_on_a_plate_where_it_crosses_the_figure():
    film = project(script(more=CREAM))
    theme = film.settings.theme
    [[frame]] = film.exposures([film.marks["headline"]])
    intro = next(item for item in frame.overlay if isinstance(item, Text) and item.text.startswith("We make"))
    under = frame.overlay[: frame.overlay.index(intro)]
    plates = [item.rect for item in under if isinstance(item, Box) and item.colour == Rgba.of(theme.plate)]
    assert any(rect.holds(intro.at) and rect.holds((intro.at[0] + intro.width, intro.at[1])) for rect in plates)
    assert not settings('palette = { background = "black", accent = "gold" }').theme.plated_copy


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_setting_beats_the_palette_wherever_it_stands(order):
    lines = CREAM, 'sky.top = "red"\ngrain.intensity = 0.3\nlights.spill.2.colour = "#123456"\n'
    made = settings("".join(lines[index] for index in order))
    assert (made.sky.top, made.grain.intensity, made.lights.spill[1].colour) == ("#ff0000", 0.3, "#123456")
    assert made.sky.bottom == "#f4ecdc" and made.lights.spill[0] == settings(CREAM).lights.spill[0]


def test_what_depends_on_a_setting_follows_it():
    made = settings(CREAM + 'theme.fill = "black"\nfog.colour = "white"\nlights.spill = []')
    assert (made.theme.ink, made.sky.bottom, made.lights.spill) == ("#f4ecdc", "#ffffff", ())


def test_a_palette_may_come_later():
    own = 'floor.colour = "#123456"\n'
    wanted, pairs = settings(own + CREAM), [("palette.background", "#f4ecdc"), ("palette.accent", "#c8401f")]
    for first in own, own + 'palette = { background = "navy", accent = "gold" }\n':
        assert settings(first, *map("=".join, pairs)) == wanted
        assert settings(f"{first}[output.cream]\n{CREAM}", output="cream") == wanted
        assert Script(script(more=first)).varied(Changes(pairs)).settings(16 / 9) == wanted
        assert settings(first).changed({"palette": wanted.palette.model_dump()}, "a cut") == wanted


def test_a_palette_beats_inherited_colours():
    base = 'theme.accent = "red"\ngrain.intensity = 0.9\nwords.menu = "Index"\n'
    wanted = settings(CREAM + 'words.menu = "Index"')
    assert extending(base, CREAM) == wanted
    assert extending(base, "", "palette.background=#f4ecdc", "palette.accent=#c8401f") == wanted
    assert extending(base + CREAM, "").theme.accent == "#ff0000"
    changed = extending(base + CREAM, 'palette.accent = "navy"')
    assert (changed.theme.accent, changed.grain.intensity) == ("#000080", 0.9)


def test_a_palette_beats_the_colours_of_the_showreel_itself():
    changes = "palette.background=#f4ecdc", "palette.accent=#c8401f"
    assert Script(find_script("codescan")).varied(parse_changes(changes)).settings(16 / 9) == settings(CREAM)


def test_a_palette_has_the_films_own_colour_for_one_that_it_leaves_out():
    both = f'palette = {{ background = "ivory", accent = "{settings("").theme.accent}" }}'
    assert settings('palette.background = "ivory"').model_dump() == settings(both).model_dump()


def test_the_manuals_palettes_are_read():
    texts = re.findall(r"```toml\nversion = 1\n(.*?)```", (DOCS / "colours.md").read_text(encoding="utf-8"), re.DOTALL)
    assert [settings(text).theme.panel for text in texts] == ["#f4ecdc", "#000000"]
