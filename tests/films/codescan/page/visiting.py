"""Visits to the page alone, with no scene behind it."""

from functools import cache

import numpy as np
from paths import DATA

from codescan_render.core.inputs import Asset, Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan.acts import Scroll, acts_at
from codescan_render.films.codescan.page.compose import compose, hides_scene
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.settings import SCRIPTED, PageSettings
from codescan_render.films.codescan.page.state import PageState
from codescan_render.overlay.items import Card, Group, Rect, Text
from codescan_render.overlay.painter import Painter
from codescan_render.timeline.springs import Springs
from codescan_render.timeline.take import read_take

DESKTOP, TABLET, PHONE = Size(1920, 1080), Size(768, 1024), Size(450, 800)
ROOM, CAROUSEL, TEAM, ABOUT, CLOSING = 0.0, 0.3, 0.5, 0.75, 1.0
"""The scroll at which each act holds."""
SCROLL = Scroll()


def scripted(viewport=DESKTOP, **settings):
    """Returns the layout that a script with these settings gets."""
    mended = {key: value for key, value in SCRIPTED.items() if key in PageSettings.model_fields}
    return laid_out(viewport, PageSettings.read(mended, "test"), **settings)


def laid_out(viewport=DESKTOP, base=None, **settings):
    checked = (base or PageSettings()).changed(settings, "test")
    portraits = [Asset.at(DATA / f"probe/team/{index % 8 + 1}.png") for index in range(len(checked.team))]
    return Layout(checked, viewport, portraits, Inputs())


class Visitor:
    def __init__(self, layout):
        self.layout, self.springs = layout, Springs()
        self.page = PageState(layout, self.springs)
        self.tick, self.scroll, self.front = -1, 0.0, 0
        self.pointer = self.hover = None

    def wait(self, ticks=1):
        for _ in range(ticks):
            self.tick += 1
            if self.tick:
                self.springs.step()
            self.page.step_preloader(self.tick)
            self.acts = acts_at(self.scroll, SCROLL)
            self.page.step(self.tick, self.acts, self.pointer, self.hover)
        return self

    def go(self, scroll, ticks=400):
        self.scroll = scroll
        return self.wait(ticks)

    def move(self, pointer):
        self.pointer = pointer
        if pointer:
            self.page.move(pointer)
        return self

    def click(self, pointer):
        self.move(pointer).page.press(pointer)
        return self.page.release(pointer)

    @property
    def moment(self):
        return self.page.snapshot()

    @property
    def hides_scene(self):
        return hides_scene(self.layout, self.moment, self.acts)

    def items(self, edge_at=None):
        edge_at = edge_at or (lambda y: 0.6 * self.layout.viewport.width)
        return compose(self.layout, self.moment, self.acts, self.front, edge_at)

    def picture(self, size=None, ground=(40, 60, 70)):
        size = size or Size(self.layout.viewport.width // 4, self.layout.viewport.height // 4)
        frame = np.full((size.height, size.width, 4), (*ground, 255), np.uint8)
        Painter(size, self.layout.viewport).paint(frame, self.items())
        return frame


@cache
def tour_events():
    return read_take(DATA / "tour.json", Inputs()).by_tick()


def on_tour(layout, times):
    """Plays the tour, yielding each of `times` with the visitor as it then is."""
    visitor, raw = Visitor(layout), 0.0
    for time in times:
        while visitor.tick < round(float(time) * 60):
            for event in tour_events().get(visitor.tick + 1, ()):
                raw = raw if event.scroll is None else event.scroll
                if event.moves:
                    visitor.move(event.pointer and tuple(np.multiply(event.pointer, layout.viewport).tolist()))
                if event.button == "down":
                    visitor.page.press(visitor.pointer)
                if event.button == "up":
                    visitor.front = (visitor.front + visitor.page.release(visitor.pointer)) % 5
                if event.key:
                    visitor.page.key(event.key)
            visitor.go(visitor.scroll + SCROLL.smoothing * (raw - visitor.scroll), 1)
        yield time, visitor


def placed(items, x=0.0, y=0.0):
    """Every text, card and rectangular item, with where it lies on the page. A text's box is that of its capitals."""
    for item in items:
        if isinstance(item, Group):
            yield from placed(item.items, x + item.offset[0], y + item.offset[1])
        elif isinstance(item, Text):
            left, baseline = item.at[0] + x, item.at[1] + y
            yield (
                item,
                Rect(left, baseline - 0.75 * item.size, left + item.width, baseline),
            )
        elif isinstance(item, Card):
            xs, ys = zip(*item.corners, strict=True)
            yield item, Rect(min(xs), min(ys), max(xs), max(ys)).moved(x, y)
        elif hasattr(item, "rect"):
            yield item, item.rect.moved(x, y)


def words_of(items):
    return [item.text for item, _ in placed(items) if isinstance(item, Text)]
