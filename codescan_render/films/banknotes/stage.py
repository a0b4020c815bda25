"""All that is the same throughout a film: the pictures, the grid, and where a focused note is shown."""

from pathlib import Path

from codescan_render.assets.pictures import check_picture
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Point, Size
from codescan_render.films.banknotes import packs
from codescan_render.films.banknotes.grid import Grid, Tile
from codescan_render.films.banknotes.settings import Settings
from codescan_render.films.banknotes.view import TableView
from codescan_render.overlay.settings import face_for


class Stage:
    def __init__(self, settings: Settings, pack: Path, viewport: Size, inputs: Inputs) -> None:
        self.settings, self.viewport = settings, viewport
        self.notes, self.wood = packs.pictures(settings, pack, inputs)
        self.face = face_for(settings.fonts, "headline", inputs)
        self.logo = inputs.load(check_picture, settings.theme.logo) if settings.theme.logo else None
        self.area = area = settings.safe_area.within(viewport)
        """The safe area, in CSS px, which holds a focused note and all the overlay but the cursor."""
        self.focus_centre = area.centre[0], area.top + settings.focus.level * area.height
        """Where a focused note's centre lies, in CSS px from the viewport's top left."""
        self.grid = Grid(settings.grid, [note.size.aspect for note in self.notes])

    def offset(self, shares: Point) -> Point:
        """Converts shares of the viewport to CSS px from its centre."""
        return (shares[0] - 0.5) * self.viewport.width, (shares[1] - 0.5) * self.viewport.height

    def shares(self, offset: Point) -> Point:
        return offset[0] / self.viewport.width + 0.5, offset[1] / self.viewport.height + 0.5

    def focused_half(self, design: int) -> Point:
        """Returns half the size of a focused note on the screen, in CSS px."""
        half, fill = self.grid.halves[design], self.settings.focus.fill
        zoom = min(fill[0] * self.area.width / half[0], fill[1] * self.area.height / half[1]) / 2
        return zoom * half[0], zoom * half[1]

    def focused_view(self, tile: Tile) -> TableView:
        settings = self.settings
        lifted_half = tile.half[0] * (1 + settings.paper.swell * settings.hover.height)
        zoom = self.focused_half(tile.design)[0] / lifted_half
        (x, y), (width, height) = self.focus_centre, self.viewport
        return TableView.showing(tile.centre, (x - width / 2, y - height / 2), zoom)
