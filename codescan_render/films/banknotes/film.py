"""Banknotes, as the engine sees it."""

from fractions import Fraction
from pathlib import Path

from codescan_render.film import Camera, Film, Frame
from codescan_render.films.banknotes import packs
from codescan_render.films.banknotes.headline import Headlines
from codescan_render.films.banknotes.scene import describe_scene, leading_flight
from codescan_render.films.banknotes.settings import Settings
from codescan_render.films.banknotes.stage import Stage
from codescan_render.films.banknotes.targets import Guide
from codescan_render.films.banknotes.visit import Moment, Visit
from codescan_render.stopwatch import Stopwatch
from codescan_render.units import Size


class Banknotes:
    def __init__(self, settings: Settings, pack: Path, size: Size, viewport: Size) -> None:
        self.size, self.viewport = size, viewport
        self.stage = Stage(settings, pack, viewport)
        self._headlines = Headlines(self.stage)

    def visit(self) -> Visit:
        return Visit(self.stage, self._headlines.close)

    def guide(self, visit: Visit) -> Guide:
        return Guide(visit)

    def describe(self, moment: Moment, time: Fraction, *, overlay: bool = True) -> Frame:
        settings, (cell, progress) = self.stage.settings, leading_flight(moment)
        items = self._headlines.items(self.stage.grid.tile(cell).design, progress)
        items += moment.cursor.items(settings.cursor.size) if settings.overlay.cursor else ()
        return Frame(describe_scene(self.stage, moment), items if overlay else ())

    def camera(self, stopwatch: Stopwatch) -> Camera:
        from codescan_render.films.banknotes.camera import TableCamera

        return TableCamera(self.stage, self.size, stopwatch)


EXAMPLES = Path(__file__).parent / "templates" / "examples.toml"
FILM = Film(Settings, packs.BUILT_IN, packs.FILES, None, Banknotes, packs.survey, EXAMPLES)
