"""The player and its timeline, in the review page, opened from disk in Chromium."""

import base64
import io
import shutil
from dataclasses import replace

import numpy as np
import pytest
from assets.making import H264, encode, number, numbered
from PIL import Image
from playwright.sync_api import expect
from review.pages import MARKUP, SETTLED, SHOT_LIST, STEPS, cut_off, middle_of, seen, swipe, tab_through, write_review
from review.serving import Server

from codescan_render.core.resources import PACKAGE
from codescan_render.review.reports.markup import inlined
from codescan_render.review.reports.review_page import review_page
from codescan_render.review.reports.shot_list import Marker, ShotRange


def open_review(page, film, shot_list=SHOT_LIST, at=""):
    page.goto(write_review(film, shot_list) + at)


def on_screen(page):
    """Returns the index that is drawn in the frame which the browser shows."""
    video = page.locator("video")
    video.evaluate(f"async (video) => {{ while (!({SETTLED})(video)) await new Promise(requestAnimationFrame); }}")
    return number(np.asarray(seen(video).resize((96, 64))))


def test_keys_step_to_exact_frames(page, film):
    open_review(page, film)
    for key, index in STEPS.items():
        page.keyboard.press(key)
        assert (on_screen(page), page.inner_text("#frame")) == (index, str(SHOT_LIST.frames[index])), key
    expect(page.locator(".scores dd")).to_have_text(["10.677 s", "320", "0.6000", "closing", "rest"])
    expect(page).to_have_url(film.with_name("index.html").as_uri() + "#320")


def test_shots_beats_thumbnails_and_the_curve_seek(page, film):
    open_review(page, film, at="#305")
    assert on_screen(page) == 45
    expect(page.locator("[data-lane=shots] button")).to_have_text(["room", "closing"])
    expect(page.locator(".marker")).to_have_count(2)
    for target, frame in (
        ("[data-lane=shots] :last-child", 300),
        ("[data-lane=marks] button", 110),
        (".strip :last-child >> nth=0", 105),
        ("tbody tr >> nth=1", 320),
    ):
        page.click(target)
        expect(page.locator("#frame")).to_have_text(str(frame))
    page.click("#track", position={"x": page.locator("#track").bounding_box()["width"] * 20.5 / 80, "y": 5})
    assert (on_screen(page), page.inner_text("#beat")) == (20, "mark: stack")


def test_a_link_opens_on_its_frame_even_if_the_browser_fails_to_show_the_video(page, film):
    open_review(page, film, at="#305")
    page.add_style_tag(content="video { opacity: 0 }")
    assert on_screen(page) == 45


def test_the_readouts_follow_playback(page, film):
    open_review(page, film, at="#330")
    page.keyboard.press(" ")
    expect(page.locator("#frame")).to_have_text("339")
    expect(page.locator("#play")).to_have_text("Play")
    assert on_screen(page) == 79


@pytest.mark.parametrize("busy_ms", [0, 120])
def test_a_loop_shows_no_frame_of_the_next_shot_however_busy_the_page(page, film, busy_ms):
    page.set_viewport_size({"width": 480, "height": 480})
    shots = [ShotRange("before", 100, 110), ShotRange("looped", 110, 122), ShotRange("after", 122, 340)]
    open_review(page, film, replace(SHOT_LIST, shots=shots), at="#110")
    assert on_screen(page) == 10
    x, y, width, height = (page.locator(".picture").bounding_box()[key] for key in ("x", "y", "width", "height"))
    shown, tools = [], page.context.new_cdp_session(page)

    def record(frame):
        picture = Image.open(io.BytesIO(base64.b64decode(frame["data"]))).convert("RGB")
        shown.append(number(np.asarray(picture.resize((96, 64), box=(x, y, x + width, y + height)))))
        tools.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    tools.on("Page.screencastFrame", record)
    tools.send("Page.startScreencast", {"format": "jpeg"})
    page.evaluate("ms => setInterval(() => { for (const t = Date.now(); Date.now() < t + ms; ); }, ms + 30)", busy_ms)
    page.keyboard.press("l")
    page.keyboard.press(" ")
    for _ in range(300):
        page.wait_for_timeout(100)
        if (laps := np.count_nonzero(np.diff(shown) < -4)) >= 4:
            break
    tools.remove_listener("Page.screencastFrame", record)
    assert laps >= 4 and (min(shown), max(shown)) == (10, 21), str(shown)


def test_the_last_shot_loops_and_a_frames_link_moves_the_loop(page, film):
    open_review(page, film, at="#135")
    page.keyboard.press("l")
    page.evaluate("location.hash = '335'")
    expect(page.locator("#frame")).to_have_text("335")
    page.keyboard.press(" ")
    page.wait_for_function("() => /^3[012]/.test(document.getElementById('frame').textContent)")
    expect(page.locator("#loop")).to_have_attribute("aria-pressed", "true")


def test_the_address_follows_playback(page, film):
    open_review(page, film, at="#100")
    page.keyboard.press("l")
    page.keyboard.press(" ")
    page.wait_for_function("() => /^#1[23]/.test(location.hash)")
    expect(page.locator("#play")).to_have_text("Pause")


@pytest.mark.parametrize(
    ("wanted", "index", "notice"),
    [
        ("9999", 79, "There is no frame 9999 here. This is the nearest, 339."),
        ("150", 39, "There is no frame 150 here. This is the nearest, 139."),
        ("soon", 0, '"soon" is not a frame\'s number.'),
    ],
)
def test_a_link_to_a_frame_that_is_not_there_says_so(page, film, wanted, index, notice):
    open_review(page, film, at=f"#{wanted}")
    expect(page.get_by_role("status")).to_have_text(notice)
    expect(page.locator("#frame")).to_have_text(str(SHOT_LIST.frames[index]))
    page.keyboard.press("Home")
    expect(page.locator("#notice")).to_be_hidden()


def test_a_click_in_the_table_brings_the_video_into_view(page, film):
    open_review(page, film, replace(SHOT_LIST, markers=[Marker(frame, "beat") for frame in range(100, 140)]))
    page.locator("tbody tr").last.scroll_into_view_if_needed()
    expect(page.locator("video")).not_to_be_in_viewport()
    page.locator("tbody tr").last.click()
    expect(page.locator("video")).to_be_in_viewport(ratio=0.99)
    assert on_screen(page) == 39


def test_crowded_markers_each_take_their_own_click(page, film):
    markers = [Marker(frame, f"at {frame}", mark) for mark in (True, False) for frame in range(110, 116)]
    open_review(page, film, replace(SHOT_LIST, markers=markers))
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function("() => document.querySelector('[data-lane=beats]').clientHeight > 40")
    for marker, (frame, _, _) in zip(page.locator(".marker").all(), markers, strict=True):
        page.mouse.click(*middle_of(marker))
        assert page.inner_text("#frame") == str(frame)


def test_space_presses_a_button_that_the_keyboard_chose_and_otherwise_plays(page, film):
    open_review(page, film)
    page.locator("#loop").focus()
    page.keyboard.press(" ")
    expect(page.locator("#loop")).to_have_attribute("aria-pressed", "true")
    expect(page.locator("#play")).to_have_text("Play")
    page.get_by_label("Forward a frame").click()
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_text("Pause")


def test_a_laptop_shows_a_large_video_with_its_controls(page, tmp_path):
    wide = encode(tmp_path / "wide.mp4", numbered(80)[:, :54], H264, SHOT_LIST.fps)
    page.set_viewport_size({"width": 1366, "height": 650})
    open_review(page, wide, replace(SHOT_LIST, size=SHOT_LIST.size._replace(height=54)))
    assert page.locator("video").bounding_box()["width"] > 660
    for part in ".picture", ".transport", ".scores", "#timeline":
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


def test_a_phone_shows_names_whole_and_as_text_and_the_keyboard_reaches_the_beats(page, film):
    page.set_viewport_size({"width": 390, "height": 800})
    shots = [ShotRange(MARKUP, 100, 103), ShotRange("the-rest-of-the-film", 103, 999)]
    open_review(page, film, replace(SHOT_LIST, title=MARKUP, shots=shots, markers=[Marker(101, MARKUP)]))
    page.locator(".strip button").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator("td button:focus")).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Enter")
    for part in ("h1", "#shot", "#beat", ".shot-names .current", "td:last-child"):
        expect(page.locator(part)).to_have_text(MARKUP)
    assert cut_off(page, "h1, dd, .shot-names button, td:first-child, td button, .corner span") == []
    assert page.title().startswith(MARKUP) and not page.locator("#planted").count()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_review_parted_from_its_video_says_so(phone, tmp_path):
    (tmp_path / "index.html").write_bytes(review_page("long_" * 12 + "gone.mp4", "", SHOT_LIST, []))
    phone.goto((tmp_path / "index.html").as_uri())
    expect(phone.get_by_text("gone.mp4 cannot be played")).to_be_visible()
    expect(phone.locator("#loading")).to_be_hidden()
    assert cut_off(phone, "#lost") == []


def test_a_frame_that_the_video_cannot_reach_is_not_stood_in_for(page, tmp_path):
    short = encode(tmp_path / "short.mp4", numbered(40), H264, SHOT_LIST.fps)
    (tmp_path / "index.html").write_bytes(review_page(short.name, "", SHOT_LIST, []))
    page.goto((tmp_path / "index.html").as_uri() + "#305")
    expect(page.locator("#lost")).to_be_visible()
    page.keyboard.press("Home")
    expect(page.locator("#lost")).to_be_hidden()


def test_a_server_without_ranges_gives_exact_frames_once_the_video_is_downloaded(page, large_film):
    write_review(large_film)
    with Server(large_film.parent, ranges=False, share=0.405) as server:
        page.goto(server.address + "#305", wait_until="domcontentloaded")
        expect(page.locator("#loading")).to_have_text("Loading the video: 40%")
        page.keyboard.press("ArrowLeft")
        server.flowing.set()
        assert on_screen(page) == 44
        for key in "[", "ArrowLeft", "l", " ":
            page.keyboard.press(key)
        page.wait_for_function("() => /^1[012]/.test(document.getElementById('frame').textContent)")


def test_a_server_with_ranges_streams_and_a_wait_for_data_is_shown(page, large_film):
    write_review(large_film)
    loading, picture = page.locator("#loading"), page.locator(".picture")
    with Server(large_film.parent, ranges=True, share=0.4) as server:
        page.goto(server.address + "#115", wait_until="domcontentloaded")
        assert on_screen(page) == 15
        expect(loading).to_be_hidden()
        page.keyboard.press(" ")
        expect(loading).to_be_visible()
        expect(picture).to_have_css("opacity", "1")
        page.keyboard.press("End")
        assert page.locator("#frame").evaluate("frame => getComputedStyle(frame).opacity") == "0.35"
        expect(picture).to_have_css("opacity", "0.35")
        expect(loading).to_be_visible()
        server.flowing.set()
        assert on_screen(page) == 79
        expect(loading).to_be_hidden()


def test_a_finger_seeks_by_a_tap_or_a_sideways_drag_and_not_by_scrolling(phone, film):
    open_review(phone, film)
    frame, track = phone.locator("#frame"), phone.locator("#track")
    step = track.bounding_box()["width"] / 80
    track.tap(position={"x": 10.5 * step, "y": 5})
    expect(frame).to_have_text("110")
    swipe(phone, middle_of(phone.locator("[data-lane=shots] button").first), (30.5 * step, 5))
    expect(frame).to_have_text("310")
    swipe(phone, middle_of(track), (12, -100))
    phone.wait_for_function("() => scrollY > 0")
    assert frame.inner_text() == "310"


def test_the_keyboards_focus_stays_clear_of_the_pages_frame(page, film):
    open_review(page, film)
    assert tab_through(page) == []


ANOTHER_PAGE = """
import { make } from './elements.js';
import { Player } from './player.js';
import { Timeline } from './timeline.js';
const shots = [{ name: 'a', start: 0, end: 60 }, { name: 'b', start: 60, end: 100 }];
const film = { fps: 10, count: 100, shots, markers: [] };
const calls = [], source = {
  show: (index) => calls.push(index),
  play: ({ start, end, signal }) => new Promise((resolve) => { calls.push([start, end]); signal.onabort = resolve; }),
};
const player = new Player(source, film), timeline = new Timeline(document.querySelector('div'), player);
timeline.addLane('cuts', (lane) => {
  const cut = timeline.place(make('b', {}, 'cut'), 20, 30);
  lane.replaceChildren(timeline.drag(cut, { drop: (moved) => { window.dropped = Math.round(20 + moved); } }));
});
Object.assign(window, { film, calls, player });
"""


def test_another_source_and_lane_plug_in(page, tmp_path):
    folder = shutil.copytree(PACKAGE / "review/player", tmp_path / "player")
    (folder / "another.js").write_text(ANOTHER_PAGE)
    script = inlined(folder / "another.js")
    style = f"<style>{(folder / 'timeline.css').read_text()} [data-lane=cuts] {{ height: 20px }}</style>"
    page.set_content(f"{style}<div style='width:500px'></div><script type=module>{script}</script>")
    for pixels, index in (100, 40), (195, 59):
        x, y = middle_of(page.get_by_text("cut"))
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + pixels, y)
        page.mouse.up()
        assert page.evaluate("dropped") == index
    page.evaluate("player.seek(70), player.toggleLoop(), player.play()")
    page.evaluate("player.load({ ...film, count: 50, shots: [{ name: 'c', start: 0, end: 50 }] })")
    assert page.evaluate("calls") == [0, 70, [70, 100], [49, 50]]
    expect(page.locator("[data-lane=shots] .current")).to_have_text("c")
    assert page.get_by_text("cut").bounding_box()["width"] == 100
