"""A shot's name, under --burn-in and on the contact sheet, in a script that the built-in fonts lack."""

from fractions import Fraction

import numpy as np
import pytest
from overlay.typesetting import HEBREW
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.project.project import Project, Request
from codescan_render.render.burn_in import BurnIn
from codescan_render.review.reports.contact_sheet import write_contact_sheet
from codescan_render.review.reports.shot_list import FrameThumbnail, ShotList


def project(folder, *settings):
    script = folder / "film.toml"
    script.write_text('version = 1\nfilm = "banknotes"\nshot."שלום".beats = [{ hold = 1 }]', encoding="utf-8")
    return Project(Request(script, size="96x64", set=settings))


def test_burn_in_uses_the_films_fonts_and_refuses_a_name_that_none_has(tmp_path):
    name = BurnIn(project(tmp_path, f"fonts.fallback=['{HEBREW}']")).items(0)[1]
    assert {name.face.fonts[glyph.font].asset.path for glyph in name.shaped.glyphs} == {HEBREW}
    with pytest.raises(BadInput, match=r"--burn-in: .* HEBREW LETTER SHIN"):
        BurnIn(project(tmp_path))


def test_the_contact_sheet_tells_such_names_apart_with_the_films_fonts_or_without(tmp_path):
    sheets = set()
    for settings in project(tmp_path, f"fonts.fallback=['{HEBREW}']").settings, None:
        for title in "של", "לש":
            shot_list = ShotList(title, Size(96, 64), Fraction(30), [0], [0.0])
            write_contact_sheet(
                tmp_path / "s.png", shot_list, [FrameThumbnail(0, Image.new("RGB", (96, 64)))], settings
            )
            sheets.add(np.asarray(Image.open(tmp_path / "s.png")).tobytes())
    assert len(sheets) == 4
