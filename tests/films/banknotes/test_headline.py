"""The logo and the safe area."""

import numpy as np
import pytest
from films.codescan.page.visiting import placed
from PIL import Image
from script.directing import project

from codescan_render.films.banknotes.headline import Headlines
from codescan_render.overlay.items import PictureBox, Rgba
from codescan_render.project.project import Project, Request


def stage(pack, *changes, size="1920x1080"):
    return Project(Request(script="banknotes", assets=pack, size=size, set=changes)).production.stage


@pytest.mark.parametrize("size", ["1920x1080", "1080x1920"])
def test_the_overlay_and_the_focused_note_keep_to_the_safe_area(pack, tmp_path, size):
    Image.new("RGB", (400, 100)).save(tmp_path / "logo.png")
    safe = "safe_area={ top = 0.15, right = 0.2, bottom = 0.25, left = 0.05 }"
    inset = stage(pack, safe, f"theme.logo={tmp_path / 'logo.png'}", size=size)
    width, height = inset.viewport
    boxes = [rect for _, rect in placed(Headlines(inset).items(0, 1))]
    half = inset.focused_half(0)
    boxes.append((*np.subtract(inset.focus_centre, half), *np.add(inset.focus_centre, half)))
    assert len(boxes) > 5
    assert (np.min(boxes, axis=0)[:2] > (0.05 * width, 0.15 * height)).all()
    assert (np.max(boxes, axis=0)[2:] < (0.8 * width, 0.75 * height)).all()


def test_the_logo_shows_at_its_size_before_any_note_is_chosen(pack, tmp_path):
    Image.new("RGB", (400, 200)).save(tmp_path / "logo.png")
    items = Headlines(stage(pack, f"theme.logo={tmp_path / 'logo.png'}", "theme.logo_size=2")).items(0, 0)
    assert [(item.rect.width, item.rect.height) for item in items if isinstance(item, PictureBox)] == [(224, 112)]


@pytest.mark.parametrize(
    ("ink", "changes", "plate"),
    [
        ("white", [], "#17130f"),
        ("#101820", [], "#f4ecdc"),
        ("#101820", ["theme.logo_plate=red"], "#ff0000"),
        ("#101820", ["palette.background=yellow", "palette.accent=blue"], "#ffff00"),
    ],
)
def test_a_logo_stands_out_from_its_plate_unless_that_was_chosen(ink, changes, plate):
    logo = Image.new("RGBA", (40, 20), (128, 128, 128, 0))
    logo.paste(ink, (10, 5, 20, 15))
    logo.save("logo.png")
    (exposure,) = project("banknotes", set=["theme.logo=logo.png", *changes]).exposures([0])
    assert exposure[0].overlay[0].colour[:3] == Rgba.of(plate)[:3]
