"""What the tests of the pages share: a made-up review, and ways to look at what a browser shows."""

import io
from fractions import Fraction

import numpy as np
from PIL import Image

from codescan_render.core.units import Size
from codescan_render.review.reports.review_page import review_page
from codescan_render.review.reports.shot_list import Marker, ShotList, ShotRange, read_thumbnails

MARKUP = "</script></title><!--<img src=x id=planted>\"'&amp; $body é"
SHOT_LIST = ShotList(
    "Codescan",
    Size(96, 64),
    Fraction(30000, 1001),
    frames=[*range(100, 140), *range(300, 340)],
    progress=np.arange(80) / 100,
    shots=[ShotRange("intro", 0, 100), ShotRange("room", 100, 140), ShotRange("closing", 300, 340)],
    markers=[Marker(50, "not rendered"), Marker(110, "stack", mark=True), Marker(320, "rest")],
)
STEPS = {"ArrowRight": 1, "Shift+ArrowRight": 31, "ArrowLeft": 30, "]": 40, ",": 10, "End": 79, "[": 40, ".": 60}
"""Keys to press in order, each with the index that it leads to."""
SETTLED = "(video) => !video.seeking && video.readyState >= 2 && video.ariaBusy === 'false'"


def write_review(film, shot_list=SHOT_LIST):
    """Writes a review page beside the video, and returns its address."""
    film.with_name("index.html").write_bytes(review_page(film.name, "", shot_list, read_thumbnails(film, shot_list, 8)))
    return film.with_name("index.html").as_uri()


def seen(locator):
    return Image.open(io.BytesIO(locator.screenshot())).convert("RGB")


def middle_of(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def cut_off(page, selector):
    """Returns the text of each element that is clipped, or that runs off the side of the window."""
    assert page.locator(selector).count()
    return page.locator(selector).evaluate_all(
        """all => all.filter(e => e.scrollWidth > e.clientWidth || e.getBoundingClientRect().right > innerWidth
            || !e.clientWidth).map(e => e.textContent)"""
    )


def tab_through(page):
    """Presses Tab round the page, and returns each focused element that the page's frame covers."""
    covered = []
    for _ in range(page.locator("button:visible, a[href], input").count()):
        page.keyboard.press("Tab")
        covered += page.evaluate(
            """() => { const focused = document.activeElement, { top, bottom } = focused.getBoundingClientRect();
                const [head, , foot] = [...document.querySelectorAll('.corner')].map(e => e.getBoundingClientRect());
                return top < head.bottom || bottom > foot.top ? [focused.outerHTML.slice(0, 60)] : []; }"""
        )
    return covered


def swipe(page, start, by):
    """Draws a finger from the point `start`, by a distance across and down."""
    tools = page.context.new_cdp_session(page)
    for step in range(9):
        x, y = (at + distance * step / 8 for at, distance in zip(start, by, strict=True))
        kind = "touchMove" if step else "touchStart"
        tools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    tools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
