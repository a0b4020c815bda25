"""A director's work, in a real browser on a real studio. Each test checks the script and the pixels that result."""

import io
import json
import re
import wave
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect
from studio.directing import SCRIPT, SHORT, SMALL, difference, rendered, written

MARKUP = "<img src=x id=planted>"
SAME = 0.01
"""The mean difference in levels between two drawings of a frame, one of which has its look as uniforms."""


def flat_png(colour):
    Image.new("RGB", (64, 48), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def tone():
    """Returns six seconds of sound, of which only the third and fourth are loud."""
    times = np.arange(6 * 8000) / 8000
    with wave.open(file := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes((30000 * np.sin(2000 * times) * (abs(times - 3) < 1)).astype("<i2").tobytes())
    return file.getvalue()


def magenta(pixels):
    return ((pixels[..., 0] > pixels[..., 1] + 40) & (pixels[..., 2] > pixels[..., 1] + 40)).sum()


def test_a_text_editor_and_the_inspector_share_the_script(open_tab):
    tab = open_tab(SHORT, *SMALL, plays=False)
    page = tab.page
    tab.scrub(38)
    first = tab.pixels()
    assert difference(first, rendered(3.8)) < SAME

    # The editor saves a change, and then a slip, which leaves the picture as it was.
    brighter = f"{SHORT}\n[tone]\nexposure = 2\n"
    tab.after(lambda: SCRIPT.write_text(brighter))
    assert (good := tab.pixels()).mean() > first.mean() + 10
    SCRIPT.write_text(f'{brighter}"{MARKUP}" = 1\n')
    tab.says("#problem", f'film.toml, tone: unknown field "{MARKUP}"')
    assert difference(tab.pixels(), good) == 0
    tab.after(lambda: SCRIPT.write_text(SHORT))
    expect(page.locator("#problem")).to_be_hidden()

    tab.after(lambda: page.get_by_label("words.headline", exact=True).fill(MARKUP))
    assert SCRIPT.read_text() == (reworded := SHORT.replace("First words", MARKUP))
    page.get_by_label("Search every setting").fill("headings color")
    expect(page.locator("#settings .field:visible")).to_have_count(1)
    tab.after(lambda: page.get_by_label("theme.accent picker").fill("#ff00ff"))
    page.get_by_label("Search every setting").fill("exposure")
    page.get_by_label("tone.exposure", exact=True).fill("-1")
    page.keyboard.press("Enter")
    tab.says('[data-key="tone.exposure"] .error', "should be greater than or equal to 0")
    tab.after(lambda: page.get_by_label("tone.exposure slider").fill("0.5"))
    assert SCRIPT.read_text() == f'{reworded}\n[theme]\naccent = "#ff00ff"\n\n[tone]\nexposure = 0.5\n'
    assert magenta(tab.pixels()) > magenta(first) + 100
    assert difference(tab.pixels(), rendered(3.8)) < SAME

    for _ in range(3):
        tab.after(tab.button("Undo").click)
    assert SCRIPT.read_text() == SHORT
    assert difference(tab.pixels(), first) == 0
    assert not page.locator("#planted").count()


def test_the_inspector_still_works_when_no_version_of_the_script_plays(open_tab):
    tab = open_tab(SHORT, *SMALL, plays=False)
    state = tab.studio.latest["state"] | {"serial": 10**6, "film": None, "problem": "A beat fails."}
    tab.page.route("**/choose", lambda route: route.fulfill(json=state))
    tab.button("main").click()
    tab.says("#problem", "A beat fails.")
    tab.page.get_by_label("Search every setting").fill("headings color")
    expect(tab.page.locator("#settings .field:visible")).to_have_count(1)
    with tab.page.expect_response("**/choose"):
        tab.button("main").click()


def test_dropping_files_makes_a_first_script_and_saving_one_updates_the_picture(open_tab):
    tab = open_tab(None, *SMALL, frame=50, plays=False)
    first = tab.pixels()
    tab.drop('.item[data-key="team.2"]', "notes.png", b"Not a picture.")
    tab.says('.field[data-key="team.2.portrait"] .error', "notes.png")
    assert not [path for path in Path().rglob("*") if path.is_file()]

    tab.after(lambda: tab.drop('.item[data-key="works.1"]', "../Our work.png", flat_png("#ff00ff")))
    assert written() == {"version": 1, "extends": "codescan", "works": {"1": {"clip": "media/Our work.png"}}}
    assert magenta(tab.pixels()) > magenta(first) + 300
    tab.after(lambda: Path("media/Our work.png").write_bytes(flat_png("#00ff00")))
    assert magenta(tab.pixels()) < magenta(first) + 50

    tab.after(lambda: tab.drop('[data-key="theme.logo"]', "Our work.png", flat_png("#ff00ff")))
    assert written()["theme"] == {"logo": "media/Our work-2.png"}
    assert difference(tab.pixels(), rendered(5)) < SAME


def test_cutting_to_music_and_playing_it(open_tab):
    tab = open_tab(SHORT.replace("\n\n", "\nbpm = 100\n\n", 1), "--size", "160x90", "--fps", "10")
    page, blocks = tab.page, tab.page.locator("[data-lane=cuts] .block")
    tab.after(lambda: tab.drop("#timeline", "track.wav", tone()))
    page.wait_for_function("""() => {
      const canvas = document.querySelector('[data-lane=music] canvas'), { width, height } = canvas;
      const inked = (share) => canvas.getContext('2d').getImageData(width * share, height / 4, 6, 1).data.some(Boolean);
      return inked(0.45) && !inked(0.15) && !inked(0.85);
    }""")

    # Each edge is let go a few pixels short: one of a mark, and one of a beat of the music.
    tab.after(lambda: tab.drag(blocks.nth(0).locator(".start"), tab.x_of(27) - tab.x_of(0) - 7))
    tab.after(lambda: tab.drag(blocks.nth(0).locator(".end"), tab.x_of(6) - tab.x_of(13) + 7))
    tab.after(lambda: tab.drag(blocks.nth(1), tab.x_of(1) - tab.x_of(16)))
    assert written()["cut"] == [{"shot": "flight"}, {"name": "room", "from": "open", "length": "1 beat"}]
    tab.scrub(20)
    assert difference(tab.pixels(), rendered(2, size="160x90")) < SAME

    tab.show("Cut")
    tab.after(lambda: page.get_by_label("Add", exact=True).select_option(" card"), frame=36)
    tab.after(lambda: page.get_by_label("card.background picker").fill("#ff00ff"))
    assert tab.pixels()[2, 2].tolist() == [255, 0, 255]
    tab.scrub(5)
    tab.after(lambda: page.get_by_label("Add", exact=True).select_option(" title"))
    tab.after(lambda: page.get_by_label("text 1", exact=True).first.fill(MARKUP))
    tab.after(lambda: tab.drag(page.locator("[data-lane=titles] .block"), tab.x_of(12) - tab.x_of(5)))
    assert written()["title"] == [{"text": [MARKUP], "from": "2 beats", "length": 2}]
    tab.says("[data-lane=titles]", MARKUP)
    tab.scrub(2)
    tab.after(lambda: page.keyboard.press("Delete"))
    assert [cut["name"] for cut in tab.studio.film["cuts"]] == ["room", "card"]

    # The loop of the first cut never shows the card that follows it, and the sound runs with it.
    page.evaluate("""() => {
      const canvas = document.getElementById('picture'), { play } = Audio.prototype;
      window.shown = [];
      window.sounded = [];
      Audio.prototype.play = function () { sounded.push(this.currentTime); return play.call(this); };
      new MutationObserver(() => canvas.dataset.quality === 'playing' && shown.push(
        [Number(canvas.dataset.frame), canvas.getContext('2d').getImageData(2, 2, 1, 1).data[0]],
      )).observe(canvas, { attributeFilter: ['data-frame'] });
    }""")
    page.keyboard.press("l")
    page.keyboard.press("Space")
    page.wait_for_function("() => sounded.length >= 3")
    shown, sounded = page.evaluate("[shown, sounded]")
    assert {frame for frame, _ in shown} <= set(range(6)) and max(red for _, red in shown) < 200
    assert sounded[:3] == pytest.approx([0.2, 0, 0], abs=0.01)
    page.keyboard.press("l")
    tab.settle(frame=25)
    assert max(red for _, red in page.evaluate("shown")) > 250
    expect(page.locator("#ready")).to_have_attribute("title", re.compile(r"^([1-9]) of \1 segments are ready"))


def test_orbiting_the_second_camera_and_keying_it(open_tab):
    tab = open_tab(f'{SHORT}\n[[cut]]\nfrom = "open"\nlength = 1\n', *SMALL, frame=0, plays=False)
    page, box = tab.page, tab.picture.bounding_box()
    tab.show("Cut")
    tab.button("Second camera").click()
    tab.says("#target", "the point")
    page.mouse.click(box["x"] + 0.3 * box["width"], box["y"] + 0.56 * box["height"])
    tab.says("#target", "Stride")
    tab.after(tab.button("Set key").click)
    assert written()["cut"][0]["camera"]["look_at"] == "Stride"
    (around, above, distance), first = written()["cut"][0]["camera"]["orbit"], tab.pixels()

    expect(tab.button("Add key")).to_be_visible()
    tab.drag(tab.picture, -box["width"] / 8)
    page.mouse.wheel(0, -120)
    page.wait_for_timeout(100)
    tab.after(tab.button("Add key").click, frame=9)
    keys = written()["cut"][0]["camera"]["orbit"]
    assert keys == [[around, above, distance], pytest.approx([around + 20, above, distance * 0.86], rel=0.02, abs=0.3)]
    assert difference(tab.pixels(), rendered(0.9)) < SAME
    assert difference(tab.pixels(), first) > 5


def test_performing_a_take_on_the_other_film_and_rendering_it(open_tab):
    script = 'version = 1\nextends = "banknotes"\n[output.tiny]\nfile = "out/tiny.mkv"\nsize = "90x160"\nfps = 4\n'
    tab = open_tab(f"{script}safe_area.top = 0.25\n", "--output", "tiny")
    page, box = tab.page, tab.picture.bounding_box()
    assert tab.pixels().shape == (160, 90, 3)
    assert page.locator("#safe").bounding_box()["y"] == pytest.approx(box["y"] + box["height"] / 4, abs=1)

    tab.show("Perform")
    tab.button("Record").click()
    expect(tab.picture).to_have_attribute("data-quality", "recording")
    tab.drag(tab.picture, box["width"] / 4)
    page.mouse.wheel(0, -300)
    page.wait_for_timeout(300)
    page.keyboard.press("Escape")
    tab.after(lambda: page.keyboard.press("Enter"), frame=0)
    events = json.loads(Path("takes/take.json").read_text())["events"]
    [pressed], [zoomed] = (
        [e for e in events if test(e)] for test in (lambda e: e.get("button") == "down", lambda e: "zoom" in e)
    )
    assert pressed["pointer"] == pytest.approx([0.5, 0.5], abs=0.01) and zoomed["zoom"] > 1.2
    assert [event.get("button") or event["key"] for event in events if event.keys() & {"button", "key"}] == [
        "down",
        "up",
        "Escape",
    ]

    page.keyboard.press("End")
    tab.settle(last := tab.studio.film["count"] - 1)
    tab.show("Render")
    tab.button("Render tiny").click()
    tab.says("#job-name", "Rendered tiny")
    with av.open("out/tiny-take-uncut.mkv") as film:
        frames = [frame.to_ndarray(format="rgb24") for frame in film.decode(video=0)]
    assert len(frames) == last + 1
    assert difference(tab.pixels(), frames[-1]) < SAME and difference(tab.pixels(), frames[0]) > 5

    tab.button("Render main").click()
    tab.says("#job-news", "frames")
    tab.button("Cancel").click()
    tab.says("#job-name", "Cancelled main")
    assert [path.name for path in Path("out").iterdir()] == ["tiny-take-uncut.mkv"]
    # The server, its janitor and its own worker stay.
    assert len(tab.studio.processes()) <= 3
