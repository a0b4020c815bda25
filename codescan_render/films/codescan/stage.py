"""The 3D scene, set up once: it answers where everything is, given the drivers of one moment."""

import math
from pathlib import Path
from typing import NamedTuple

from codescan_render.assets.model import load_model
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.carousel import Carousel
from codescan_render.films.codescan.closing import Closing
from codescan_render.films.codescan.dressing import Dressing
from codescan_render.films.codescan.room import Room
from codescan_render.films.codescan.settings import Settings, SignLine
from codescan_render.films.codescan.signs import Sign
from codescan_render.films.codescan.wall import Wall
from codescan_render.overlay.fonts import Face
from codescan_render.scene.lens import Lens
from codescan_render.scene.transforms import Array
from codescan_render.units import Point, Size

FIGURE_DRAWN = 0.01
"""The opacity above which the figure is drawn, and blocks the pointer."""


class Drivers(NamedTuple):
    """The scene's springs and clocks. Every pose follows from these, the scroll and the time."""

    parallax: Point
    focus: float
    steps: tuple[float, ...]
    """How many lifts each set of the wall has risen."""
    rotation: float
    """Of the carousel, in slots."""
    front: int
    lifts: tuple[float, ...]
    closing_hover: float
    figure_clock: float


class Stage:
    def __init__(self, settings: Settings, pack: Path, size: Size, viewport: Size) -> None:
        self.settings, self.viewport = settings, viewport
        self.room = Room(load_model(pack / packs.MODEL), settings).checked()
        self.dressing = Dressing(self.room, settings, pack, size)
        self.wall = Wall(self.room, settings.wall)
        self.carousel = Carousel(self.room, self.dressing.sources, settings)
        member = self.carousel.members[settings.closing.work - 1]
        self.closing = Closing(member, self.room.figure, settings, viewport.aspect)
        self.face = Face.at(settings.fonts.display)
        for place, line in enumerate(settings.signs.lines, 1):
            self.face.require(line.text, f"signs.lines.{place}.text")
        self.signs = [Sign(line, self.face, self._room_for(line)) for line in settings.signs.lines]

    def _room_for(self, line: SignLine) -> float:
        """How wide a sign may be and still be read whole, half-way from its arrival to its fading."""
        if not self.settings.signs.fitted:
            return math.inf
        ahead = (line.fade_in[1] + self.settings.signs.fade_out[0]) / 2
        half = ahead * math.tan(math.radians(self.settings.camera.fov) / 2) * self.viewport.aspect
        return 2 * max(half - abs(line.position[0] - self.settings.camera.position[0]), half / 4)

    def work_on(self, index: int) -> int | None:
        """The work that a set of the wall shows, if any."""
        root = self.room.sets[index].root
        works = self.dressing.works
        playing = (s for s in self.room.screens if s.part.root == root and (s.clip or s in works))
        return next((works.get(screen) for screen in playing), None)

    def lens(self, acts: Acts, parallax: Point) -> Lens:
        camera, closing = self.settings.camera, self.settings.closing
        yaw, pitch = -camera.parallax_yaw * parallax[0], camera.parallax_pitch * parallax[1]
        if acts.reveal > 0:
            x, y, z = self.closing.lens_position(acts.reveal).tolist()
            steer = closing.parallax * acts.reveal
            angles = yaw * steer, camera.pitch + pitch * steer, closing.roll * acts.reveal
        else:
            x, y, z = (start + run * acts.travel for start, run in zip(camera.position, camera.flight, strict=True))
            steer = 1 - acts.finale
            angles = yaw * steer, (camera.pitch + pitch) * steer, 0.0
        return Lens((x, y, z), *angles, camera.fov, self.viewport.aspect, camera.near, camera.far)

    def members(self, drivers: Drivers, acts: Acts, time: float, lens: Lens) -> dict[int, Array]:
        """The root matrix of each member of the carousel that can be seen. Once staged, only the closing set is."""
        if acts.staged > 0:
            return {self.settings.closing.work - 1: self.closing.pose(acts.reveal, drivers.closing_hover)}
        return self.carousel.poses(drivers.rotation, drivers.front, drivers.lifts, acts, time, lens.position)
