"""The 3D scene, set up once: it answers where everything is, given the drivers of one moment."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.errors import BadSetting
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Point, Size
from codescan_render.films.codescan import packs
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.carousel import Carousel
from codescan_render.films.codescan.closing import Closing
from codescan_render.films.codescan.figure import FigureDesign
from codescan_render.films.codescan.room import Room, open_room
from codescan_render.films.codescan.screens import Playlist
from codescan_render.films.codescan.settings import Settings
from codescan_render.films.codescan.signs import design_signs
from codescan_render.films.codescan.wall import Wall
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array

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
    def __init__(
        self, settings: Settings, pack: Path, size: Size, viewport: Size, inputs: Inputs, marks: Mapping[str, Fraction]
    ) -> None:
        self.settings, self.viewport = settings, viewport
        self.figure = FigureDesign.of(settings.figure, inputs)
        self.room = open_room(inputs.asset(pack / packs.MODEL), settings.screens.noise, self.figure)
        _require_screens(self.room, settings)
        self.playlist = Playlist(self.room, settings, pack, size, inputs, marks)
        self.wall = Wall(self.room, settings.wall)
        self.carousel = Carousel(self.room, self.playlist.sources, settings)
        member = self.carousel.members[settings.closing.work - 1]
        self.closing = Closing(member, self.room.figure, settings, viewport.aspect)
        self.signs = design_signs(settings, viewport, inputs)

    def work_on(self, index: int) -> int | None:
        """The work that a set of the wall shows, if any."""
        root = self.room.sets[index].root
        works = self.playlist.works
        playing = (s for s in self.room.screens if s.part.root == root and (s.clip or s in works))
        return next((works.get(screen) for screen in playing), None)

    def camera(self, acts: Acts, parallax: Point) -> Camera:
        rig, closing = self.settings.camera, self.settings.closing
        yaw, pitch = -rig.parallax_yaw * parallax[0], rig.parallax_pitch * parallax[1]
        if acts.reveal > 0:
            x, y, z = self.closing.camera_position(acts.reveal).tolist()
            steer = closing.parallax * acts.reveal
            angles = yaw * steer, rig.pitch + pitch * steer, closing.roll * acts.reveal
        else:
            x, y, z = (start + run * acts.travel for start, run in zip(rig.position, rig.flight, strict=True))
            steer = 1 - acts.finale
            angles = yaw * steer, (rig.pitch + pitch) * steer, 0.0
        return Camera((x, y, z), *angles, rig.fov, self.viewport.aspect, rig.near, rig.far)

    def members(
        self, drivers: Drivers, acts: Acts, time: float, camera: Camera, kept: Mapping[int, float] = {}
    ) -> dict[int, Array]:
        """The root matrix of each member of the carousel that can be seen. Once staged, only the closing set is."""
        if acts.staged > 0:
            return {self.settings.closing.work - 1: self.closing.pose(acts.reveal, drivers.closing_hover)}
        return self.carousel.poses(drivers.rotation, drivers.front, drivers.lifts, acts, time, camera.position, kept)


def _require_screens(room: Room, settings: Settings) -> None:
    """Refuses a screen that `screens.noise` names and the model lacks. The page's own choice need not fit a model."""
    numbers = sorted({screen.number for screen in room.screens if screen.number is not None})
    unknown = [number for number in settings.screens.noise if number not in numbers]
    if unknown and "noise" in settings.screens.model_fields_set:
        known = f"Its screens are {', '.join(map(str, numbers))}." if numbers else "None of its screens is numbered."
        raise BadSetting("screens.noise", f"the model has no screen {unknown[0]}. {known}")
