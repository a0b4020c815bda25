"""The diff report in a real browser, opened from disk, and the contact sheet."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
from assets.making import chart, number
from PIL import Image
from playwright.sync_api import expect
from review.pages import MARKUP, SHOT_LIST, cut_off, middle_of, seen, swipe, tab_through

from codescan_render.core.schema import Table
from codescan_render.review.compare.diff_images import HEAT, diff_images
from codescan_render.review.compare.result import Pair, compare_pairs
from codescan_render.review.compare.scores import score
from codescan_render.review.reports import contact_sheet as sheet
from codescan_render.review.reports.diff_page import diff_page
from codescan_render.review.reports.shot_list import ShotRange, read_thumbnails


def open_report(page, folder, comparison):
    (folder / "index.html").write_bytes(diff_page(comparison))
    page.goto((folder / "index.html").as_uri())


def test_the_report_shows_failures_first_with_every_view(page, tmp_path):
    grey = np.full((90, 160, 3), 60, np.uint8)
    pairs = [Pair(f"by {by}", grey, grey + by, Fraction(i)) for i, by in enumerate((1, 0, 24))]
    open_report(page, tmp_path, compare_pairs([*pairs, Pair("new", None, grey, Fraction(4))], notes=["room is longer"]))
    expect(page.locator("h1")).to_have_text("Different")
    expect(page.locator(".notes li")).to_have_text(["Missing from before: new.", "room is longer"])
    expect(page.locator(".frame-diff .chip")).to_have_text(["fails mean, local, specks", "missing before", "passes"])
    assert page.locator(".dot").evaluate_all("dots => dots.map(dot => dot.style.left)") == ["0%", "50%", "100%"]
    assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
    assert page.evaluate("document.fonts.ready.then(fonts => [...fonts].map(font => font.status))") == ["loaded"] * 3

    section = page.locator(".frame-diff").first
    stage = section.locator(".stage")

    def reds():
        picture = seen(stage)
        return [picture.getpixel((int(picture.width * x), picture.height * 3 // 4))[0] for x in (0.1, 0.4, 0.9)]

    assert reds() == [84, 84, 84]
    stage.click(position={"x": stage.bounding_box()["width"] / 4, "y": 100})
    assert reds() == [60, 84, 84]
    for mode, red in (("Before", 60), ("After", 84), ("Heat", int(HEAT[24][1:3], 16))):
        section.get_by_role("button", name=mode).click()
        assert reds() == [red] * 3


def test_one_pixel_survives_in_the_heat_map_of_a_large_frame():
    before = np.zeros((65, 4001, 3), np.uint8)
    after = before.copy()
    after[64, 4000] = 200
    whole, detail = diff_images(before, after, score(before, after))
    assert whole.heat.size == whole.after.size == (1334, 22)
    assert whole.heat.convert("L").getextrema() == (0, 255) and detail.after.getpixel((95, 53)) == (200, 200, 200)


def test_names_stay_text_in_the_report(page, tmp_path):
    pairs = [Pair(MARKUP, chart(), chart() + 9)] * 2
    open_report(page, tmp_path, compare_pairs(pairs, labels=(MARKUP, MARKUP), notes=[MARKUP]))
    for place in (".sides dd", ".notes li", ".frame-diff h2", ".axis span", "td"):
        expect(page.locator(place).first).to_contain_text(MARKUP)
    assert page.locator(".dot").first.get_attribute("title").startswith(MARKUP)
    assert not page.locator("#planted").count()


def test_the_wipe_opens_with_the_change_in_view_and_clear_of_its_labels(page, tmp_path):
    before = np.zeros((90, 160, 3), np.uint8)
    places = (4, 4), (24, 44), (60, 80), (140, 8)
    changed = [before.copy() for _ in places]
    for after, (x, y) in zip(changed, places, strict=True):
        after[y - 4 : y + 4, x - 4 : x + 4] = 200
    open_report(page, tmp_path, compare_pairs([Pair(f"at {i}", before, after) for i, after in enumerate(changed)]))
    for i, (x, y) in enumerate(places):
        stage = page.locator(".frame-diff", has=page.locator("h2", has_text=f"at {i}")).locator(".stage")
        stage.evaluate("stage => { stage.querySelector('.spot').remove(); stage.scrollIntoView(); }")
        assert np.asarray(seen(stage).resize((160, 90)))[y - 2 : y + 2, x - 2 : x + 2].min() > 190, (x, y)


def test_overlapping_dots_each_lead_to_their_own_frame(page, tmp_path):
    times = {"first": 0, "left": 500, "middle": 503, "right": 506, "last": 1000}
    open_report(page, tmp_path, compare_pairs([Pair(n, chart(), chart() + 9, Fraction(t)) for n, t in times.items()]))
    for dot, name in zip(page.locator(".dot").all(), times, strict=True):
        page.locator(".plot").scroll_into_view_if_needed()
        page.mouse.click(*middle_of(dot))
        expect(page.locator(":target h2")).to_contain_text(name)


def test_the_report_explains_its_scores_and_shows_its_limits_on_a_phone(page, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    open_report(page, tmp_path, compare_pairs([Pair("a", chart(), chart() + 9)]))
    expect(page.locator(".corner").nth(2)).to_have_text("[ default: mean 1.5, local 4, specks 20 ]")
    assert cut_off(page, ".corner span, .meanings td") == []
    page.locator(".scores").get_by_role("link", name="local").click()
    row = page.locator(".meanings tbody tr").nth(1)
    expect(row.locator("td")).to_have_text(["local", "4", "the difference, averaged over the worst 16 px window"])
    expect(row).to_be_in_viewport()


def test_a_missing_frames_box_is_the_size_of_the_other_side_on_a_phone(phone, tmp_path):
    open_report(phone, tmp_path, compare_pairs([Pair("gone", chart(), None)]))
    box, picture = (phone.locator(f".pair {part}").bounding_box() for part in (".absent", "img"))
    assert [round(box[side] - picture[side]) for side in ("width", "height")] == [0, 0]
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_a_finger_moves_the_wipe_unless_it_scrolls(phone, tmp_path):
    open_report(phone, tmp_path, compare_pairs([Pair("a", chart(), chart() + 9)]))
    stage, wipe = phone.locator(".stage"), phone.get_by_label("Wipe")
    stage.scroll_into_view_if_needed()
    swipe(phone, middle_of(stage), (70, 0))
    expect(wipe).to_have_value("70")
    top = phone.evaluate("scrollY")
    swipe(phone, middle_of(stage), (12, 100))
    phone.wait_for_function("top => scrollY < top", arg=top)
    assert wipe.input_value() == "70"


def test_the_keyboards_focus_stays_clear_of_the_reports_frame(page, tmp_path):
    open_report(page, tmp_path, compare_pairs([Pair("a", chart(), chart() + 9)]))
    assert tab_through(page) == []


def test_the_contact_sheet_holds_each_thumbnail_and_every_shot(film, tmp_path):
    shot_list = replace(
        SHOT_LIST, title="long " * 99, shots=[ShotRange("blink", 100, 101), ShotRange("rest", 101, 340)]
    )
    thumbnails = read_thumbnails(film, shot_list, 3)
    assert [frame for frame, _ in thumbnails] == [100, 114, 300, 326]
    sheet.write_contact_sheet(tmp_path / "sheet.png", shot_list, thumbnails, Table())
    pixels = np.asarray(Image.open(tmp_path / "sheet.png"))
    across, down = 96 + sheet.GAP, 64 + sheet.CAPTION + sheet.GAP
    cells = [pixels[sheet.HEAD + row * down :, sheet.MARGIN + column * across :] for row in (0, 1) for column in (0, 1)]
    assert [number(cell[:64, :96]) for cell in cells] == [0, 14, 40, 66]
    Image.fromarray(pixels).save(tmp_path / "unsigned.png")
    Image.fromarray(pixels[1:]).save(tmp_path / "other.png")
    assert sheet.is_our_sheet(tmp_path / "unsigned.png") and not sheet.is_our_sheet(tmp_path / "other.png")
    assert not pixels[70 : sheet.HEAD, -sheet.MARGIN + 4 : -30].any()
