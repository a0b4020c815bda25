"""The orthographic camera: where it looks, how a hand moves it, and its flight down to a note."""

import math
from typing import NamedTuple

from codescan_render.core.maths import clamp, mix
from codescan_render.core.units import RATE, Point, Size
from codescan_render.films.banknotes.settings import PanSettings

STILL: Point = (0.0, 0.0)
STOPPED = 1e-3
"""The speed, in table units a second, under which a glide ends."""


class TableView(NamedTuple):
    """The part of the table that is shown. An offset is in CSS px from the viewport's centre."""

    centre: Point
    zoom: float
    """The number of CSS px that one table unit spans."""

    @classmethod
    def showing(cls, point: Point, offset: Point, zoom: float) -> "TableView":
        return cls((point[0] - offset[0] / zoom, point[1] - offset[1] / zoom), zoom)

    def offset_of(self, point: Point) -> Point:
        return (point[0] - self.centre[0]) * self.zoom, (point[1] - self.centre[1]) * self.zoom

    def point_at(self, offset: Point) -> Point:
        return self.centre[0] + offset[0] / self.zoom, self.centre[1] + offset[1] / self.zoom

    def reach(self, viewport: Size) -> Point:
        """Returns half the width and height of what the view shows, in table units."""
        return viewport.width / self.zoom / 2, viewport.height / self.zoom / 2


def base_zoom(camera: PanSettings, viewport: Size) -> float:
    return math.sqrt(viewport.width * viewport.height) / camera.span


def view_in_flight(start: TableView, end: TableView, note: Point, progress: float) -> TableView:
    """Returns the view part-way through a flight. The zoom runs in log space, and `note` crosses the screen evenly.

    Easing the centre by itself would read as a zoom and then a slide, since the zoom magnifies what is left of the pan.
    """
    (x0, y0), (x1, y1) = start.offset_of(note), end.offset_of(note)
    zoom = start.zoom * math.pow(end.zoom / start.zoom, progress)
    return TableView.showing(note, (mix(x0, x1, progress), mix(y0, y1, progress)), zoom)


class Pan:
    """Pans and zooms the view by drags and pinches. After a drag, it glides on with inertia."""

    def __init__(self, camera: PanSettings, viewport: Size) -> None:
        self._camera, self._base = camera, base_zoom(camera, viewport)
        self.view = TableView(camera.start, self._base)
        self._glide = self._drag_velocity = STILL
        self._pulled: Point | None = None

    @property
    def velocity(self) -> Point:
        """The table's velocity across the screen, in table units a second."""
        return self._glide[0] + self._drag_velocity[0], self._glide[1] + self._drag_velocity[1]

    def pull(self, by: Point) -> None:
        """Records that the table is being dragged in this tick, and has moved `by` so many CSS px."""
        x, y = self._pulled or STILL
        self._pulled = x + by[0] / self.view.zoom, y + by[1] / self.view.zoom

    def pinch(self, factor: float, offset: Point) -> None:
        least, most = (self._base * limit for limit in self._camera.zoom)
        self.view = TableView.showing(self.view.point_at(offset), offset, clamp(self.view.zoom * factor, least, most))

    def step(self) -> None:
        camera, (x, y) = self._camera, self._pulled or STILL
        if self._pulled:
            self._drag_velocity = (
                mix(self._drag_velocity[0], x * RATE, camera.grip),
                mix(self._drag_velocity[1], y * RATE, camera.grip),
            )
        else:
            self._glide, self._drag_velocity = self.velocity, STILL
        kept = math.exp(-1 / (RATE * (camera.catch if self._pulled else camera.glide)))
        self._glide = (kept * self._glide[0], kept * self._glide[1]) if math.hypot(*self._glide) > STOPPED else STILL
        self._pulled = None
        centre = self.view.centre[0] - x - self._glide[0] / RATE, self.view.centre[1] - y - self._glide[1] / RATE
        self.view = self.view._replace(centre=centre)
