"""A designer's hands on the page: typing, double clicks, drags and drops, each of which must do just one thing."""

import re
import shutil

import numpy as np
import pytest
from assets.making import H264, encode, numbered
from PIL import Image
from playwright.sync_api import expect
from studio.directing import SCRIPT, SHORT, SMALL, difference, rendered, written

from codescan_render.overlay.fonts import SERIF

CARDS = "".join(f'\n[[cut]]\nlength = 2\ncard = {{ background = "{grey}" }}\n' for grey in ("#111", "#222", "#333"))
"""Cuts that draw no 3D, and so are quick."""
THIRTY = ("--size", "320x180", "--fps", "30")
COVERED = """(handles) => handles.filter((handle) => {
  const { x, y, width, height } = handle.getBoundingClientRect();
  return document.elementFromPoint(x + width / 2, y + height / 2) !== handle;
}).length"""


def test_words_go_to_a_new_title_or_card_and_never_to_a_shortcut(open_tab):
    tab = open_tab(SHORT + CARDS, *THIRTY, plays=False)
    page, bare = tab.page, tab.pixels()
    tab.show("Cut")
    for count, frame in enumerate((2, 4, 6), 1):
        tab.scrub(frame)
        tab.add(" title")
        # The keys are pressed at once, before the title and its field exist.
        page.keyboard.type("sss lx")
        page.keyboard.press("Backspace")
        tab.studio.until(lambda: [title["table"]["text"] for title in tab.studio.film["titles"]] == [["sss l"]] * count)  # noqa: B023
        expect(tab.field("text 1")).to_be_focused()
        tab.settle()
        assert difference(tab.pixels(), bare) > 1
    assert [title["start"] for title in tab.studio.film["titles"]] == [2, 4, 6] and len(written()["cut"]) == 3
    assert page.locator(".edge").evaluate_all(COVERED) == 0

    tab.scrub(170)
    tab.add(" card")
    page.keyboard.type("sense")
    tab.studio.until(lambda: tab.studio.film["cuts"][-1]["table"]["card"] == {"text": ["sense"]})
    tab.settle(210)
    assert len(written()["cut"]) == 4 and tab.pixels().max() > 200

    # A name with a space is refused, and takes with it all that was typed before.
    before = SCRIPT.read_text()
    tab.field("name").click()
    tab.after(lambda: page.keyboard.type("so"))
    page.keyboard.type(" far")
    tab.says('[data-key="name"] .error', "cannot be a name")
    assert SCRIPT.read_text() == before

    # A time that is still in its field belongs to the cut that it was typed for.
    tab.field("length").fill("1")
    tab.after(lambda: tab.page.mouse.click(tab.x_of(70), page.locator("[data-lane=time]").bounding_box()["y"] + 8))
    assert [cut["length"] for cut in written()["cut"]] == [2, 2, 2, 1]

    tab.after(lambda: tab.button("Remove cut").dblclick(delay=300))
    page.wait_for_timeout(500)
    assert len(written()["cut"]) == 3


def test_keys_a_cuts_own_tables_and_a_title_are_edited_by_hand(open_tab):
    title = 'title = { text = { setting = "works.{n}.name" }, at = [[0.3, 0.5], [0.4, 0.5]], arrive = "cut" }'
    script = SHORT.replace("\n\n", "\nbpm = 120\n\n", 1) + f'\n[[cut]]\neach = "work"\nfrom = 3\nlength = 2\n{title}\n'
    tab = open_tab(script, *SMALL, frame=10, plays=False)
    page = tab.page
    tab.show("Cut")
    tab.says("#repeats", "one of 5 repeats")
    expect(tab.button("Remove all 5")).to_be_visible()

    key = tab.button("title.at, key 2").first
    key.hover()
    page.mouse.down()
    page.mouse.move(tab.x_of(15) + 3, key.bounding_box()["y"], steps=3)
    tab.says("#snap", "bar 1, beat 4")
    tab.after(page.mouse.up)
    tab.after(lambda: page.get_by_label("Ease of the key", exact=True).select_option("out"))
    assert written()["cut"][0]["title"]["at"][1] == {"at": "3 beats", "value": [0.4, 0.5], "ease": "out"}

    tab.after(lambda: tab.drag(page.locator(".title-box"), tab.picture.bounding_box()["width"] / 10))
    tab.studio.until(
        lambda: tab.studio.film["cuts"][0]["table"]["title"]["at"][0] == pytest.approx([0.4, 0.5], abs=0.01)
    )
    assert tab.studio.latest["state"]["undo"] == "drag title"

    page.evaluate("document.querySelectorAll('#cut details').forEach((group) => (group.open = true))")
    for table, setting, label in (("set", "tone.exposure", ""), ("animate", "fog.density", " key 2 value")):
        tab.field(f"Add to {table}").fill(setting)
        page.keyboard.press("Enter")
        tab.field(f"{table}.{setting}{label}").fill("0.5")
        tab.after(lambda: page.keyboard.press("Enter"))
    tab.after(lambda: tab.field("title.arrive").select_option("fade"))
    tab.after(lambda: tab.field("shot").select_option("flight"))
    cut = written()["cut"][0]
    assert (cut["set"], cut["animate"]) == ({"tone": {"exposure": 0.5}}, {"fog": {"density": [0.075, 0.5]}})
    assert (cut["title"]["arrive"], cut["shot"], "from" in cut) == ("fade", "flight", False)
    assert difference(tab.pixels(), rendered(1)) < 0.01

    shown = page.locator("aside :is(input, textarea)").evaluate_all("(fields) => fields.map(({ value }) => value)")
    assert "works.{n}.name" in shown and not [value for value in shown if re.match(r'\[[\["{\d]|\{"|\[object', value)]


def test_files_from_the_desktop_lists_and_a_slider_over_a_broken_script(open_tab, tmp_path_factory):
    desktop = tmp_path_factory.mktemp("desktop")
    Image.new("RGB", (64, 36), "#ff00ff").save(desktop / "still.png")
    encode(desktop / "Clip é.mp4", numbered(12), H264, 10)
    shutil.copy(SERIF, desktop / "serif.ttf")
    tab = open_tab(f"{SHORT}{CARDS}\n[output.wide]\nfps = 10\n", *SMALL)
    page, lane = tab.page, tab.page.locator("[data-lane=cuts]")
    tab.says("#sharing", "the main film, and wide with it")
    tab.button("wide").click()
    tab.says("#sharing", "wide only")

    tab.after(lambda: tab.drop_from_desktop(lane, desktop / "still.png", 0.3), frame=20)
    assert np.abs(tab.pixels() - [255, 0, 255]).max() < 2
    tab.after(lambda: tab.drop_from_desktop(lane, desktop / "Clip é.mp4", 0.01), frame=0)
    assert [(cut["name"], cut["end"]) for cut in tab.studio.film["cuts"][:3]] == [
        ("clip", 12),
        ("card", 32),
        ("clip-2", 52),
    ]
    assert len(written()["cut"]) == 3

    tab.show("Design")
    expect(page.get_by_label("A change goes to")).to_have_value("only wide")
    page.get_by_label("Search every setting").fill("fallback")
    tab.after(lambda: tab.drop_from_desktop(page.locator('[data-key="fonts.fallback"] .file'), desktop / "serif.ttf"))
    assert written()["output"]["wide"]["fonts"] == {"fallback": ["media/serif.ttf"]}
    tab.button("Works").click()
    page.get_by_label("A change goes to").select_option("every output")
    tab.after(tab.button("Move up: works.2").click)
    assert [work["name"] for work in written()["works"][:2]] == ["Halcyon", "Stride"]
    expect(tab.field("works.1.name")).to_have_value("Halcyon")

    page.get_by_label("Search every setting").fill("tone exposure")
    SCRIPT.write_text(f"{(good := SCRIPT.read_text())}[fog")
    tab.says("#problem", "not TOML")
    tab.field("tone.exposure slider").fill("0.5")
    tab.says("#problem", "Your change to tone.exposure will be saved")
    expect(tab.field("tone.exposure")).to_have_value("0.5")
    SCRIPT.write_text(f"{good}[fog]\ndensity = 0.5\n")
    tab.studio.until(lambda: tab.studio.film["values"]["tone"]["exposure"] == 0.5)
    assert written()["fog"] == {"density": 0.5}
