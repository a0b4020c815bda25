"""One visit to the table, a tick at a time."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from codescan_render.core.units import Point
from codescan_render.films.banknotes.grid import Cell, Tile
from codescan_render.films.banknotes.paper import NONE, NoteMotion, NoteSprings, Repulsion, repelled
from codescan_render.films.banknotes.stage import Stage
from codescan_render.films.banknotes.view import Pan, TableView, base_zoom, view_in_flight
from codescan_render.overlay.cursor import CursorMoment, CursorShape, DrawnCursor
from codescan_render.overlay.items import Rect
from codescan_render.protocol.events import Event
from codescan_render.timeline.interpolation import between
from codescan_render.timeline.springs import Spring

UNPUSHED = Repulsion(NONE, NONE)


class MovingNotes(NamedTuple):
    """The notes that are not at rest. They come and go, so two ticks' lists cannot be blended item by item.

    Each moment therefore carries the tick before as well, and the paper is shown one tick late.
    """

    tick: int
    clock: float
    """The tick as a float, which is interpolated between moments while `tick` is not."""
    before: Mapping[Cell, NoteMotion]
    after: Mapping[Cell, NoteMotion]

    def motion(self, cell: Cell) -> NoteMotion:
        before, after = self.before.get(cell, NoteMotion()), self.after.get(cell, NoteMotion())
        return before if before == after else between(before, after, self.clock - self.tick)


class Moment(NamedTuple):
    flight: float
    """The progress of the camera's flight to a note, from 0 to 1."""
    cuts: int
    """The number of jump cuts so far. Moments are not interpolated across one."""
    view: TableView
    moving_notes: MovingNotes
    sway: NoteMotion
    """The flex and lean that a pan adds to every note."""
    cursor: CursorMoment
    doing: str
    """What the visitor is doing, in words."""


class Visit:
    def __init__(self, stage: Stage, close_mark: Rect) -> None:
        self.stage, self.close_mark, settings = stage, close_mark, stage.settings
        self.pan = Pan(settings.camera, stage.viewport)
        self.view = self.pan.view
        self.pointer: Point | None = None
        """The pointer's position, in CSS px from the viewport's centre."""
        self.hovered: Tile | None = None
        self.focused: Tile | None = None
        self._press: Point | None = None
        self._strayed = False
        self._flights: dict[Tile, Spring] = {}
        """Each flight starts from the view that those before it give, so one can begin while another returns."""
        self._springs: dict[Cell, NoteSprings] = {}
        self._sway = NoteSprings(settings.paper)
        self._cursor = DrawnCursor(settings.cursor.fade)
        self._moving_notes = MovingNotes(-1, -1.0, {}, {})
        self._cuts = 0

    def step(self, events: Sequence[Event]) -> None:
        for event in events:
            self._apply(event)
        if self._press and not self.focused:
            self.pan.pull(NONE)
        self.pan.step()
        cut = self._step_flights()
        calm = math.hypot(*self.pan.velocity) <= self.stage.settings.hover.calm
        hovering = calm and not self.focused and not self._dragging
        self.hovered = self.note_pointed() if hovering else None
        self._step_notes(self.pointer if hovering else None, cut)
        on_table: CursorShape = "grabbing" if self._dragging else "hand" if self.hovered else "grab"
        on_note: CursorShape = "hand" if self.on_close_mark() else "arrow"
        self._cursor.step(self._pointer_px(), on_note if self.focused else on_table)

    def snapshot(self) -> Moment:
        progress = max((flight.value for flight in self._flights.values()), default=0.0)
        sway = self._sway.motion()
        return Moment(progress, self._cuts, self.view, self._moving_notes, sway, self._cursor.moment, self._doing())

    def _doing(self) -> str:
        if self.focused or self._dragging:
            return "with a note open" if self.focused else "in a drag"
        zoom = round(self.pan.view.zoom / base_zoom(self.stage.settings.camera, self.stage.viewport), 1)
        return "on the table" if zoom == 1 else "zoomed in" if zoom > 1 else "zoomed out"

    def note_pointed(self) -> Tile | None:
        return None if self.pointer is None else self.stage.grid.under(self.view.point_at(self.pointer))

    def closes(self) -> bool:
        """Whether the pointer is on a focused note's close mark, or on its backdrop."""
        if not self.focused or self.pointer is None:
            return False
        return self.on_close_mark() or not self.focused._replace(tilt=0.0).holds(self.view.point_at(self.pointer))

    def on_close_mark(self) -> bool:
        at = self._pointer_px()
        return bool(self.focused and at and self.close_mark.holds(at))

    @property
    def _dragging(self) -> bool:
        return bool(self._press and self._strayed and not self.focused)

    def _pointer_px(self) -> Point | None:
        width, height = self.stage.viewport
        return self.pointer and (self.pointer[0] + width / 2, self.pointer[1] + height / 2)

    def _apply(self, event: Event) -> None:
        if event.moves:
            self._move(event.pointer and self.stage.offset(event.pointer))
        if event.button:
            self._cursor.button(event.button == "down")
            clicked = event.button == "up" and self._press and not self._strayed
            self._press, self._strayed = self.pointer if event.button == "down" else None, False
            if clicked:
                self.focused = None if self.closes() else self.focused or self.note_pointed()
        if event.key == "Escape":
            self.focused = None
        if event.zoom and not self.focused:
            self.pan.pinch(event.zoom, self.pointer or NONE)

    def _move(self, to: Point | None) -> None:
        if to is None:
            self._press = None
            self._cursor.button(False)
        elif self._press and self.pointer:
            self._strayed |= math.dist(to, self._press) > self.stage.settings.camera.slop
            if not self.focused:
                self.pan.pull((to[0] - self.pointer[0], to[1] - self.pointer[1]))
        self.pointer = to

    def _step_flights(self) -> bool:
        """Moves the view on, and returns whether that was a cut."""
        focus, cut = self.stage.settings.focus, False
        if self.focused and self.focused not in self._flights:
            self._flights[self.focused] = Spring(focus.spring, 0)
        self.view = self.pan.view
        for tile, flight in list(self._flights.items()):
            flight.start(tile == self.focused)
            if focus.snap and flight.value != flight.goal:
                flight.reset(flight.goal)
                cut = True
            flight.step()
            if flight.value or flight.goal:
                self.view = view_in_flight(self.view, self.stage.focused_view(tile), tile.centre, flight.value)
            else:
                del self._flights[tile]
        self._cuts += cut
        return cut

    def _repulsions(self, pointer: Point | None) -> dict[Cell, Repulsion]:
        settings, cell = self.stage.settings, self.stage.settings.grid.cell
        if self.focused:
            source, repel = self.focused.centre, settings.focus.repel
        elif pointer:
            source, repel = self.view.point_at(pointer), settings.hover.repel
        else:
            return {}
        near = self.stage.grid.around(source, ((repel.radius - 1) * cell[0], (repel.radius - 1) * cell[1]))
        repulsions = {tile.cell: repelled(tile.centre, source, repel, cell) for tile in near}
        repulsions = {cell: repulsion for cell, repulsion in repulsions.items() if repulsion != UNPUSHED}
        if lifted := self.focused or self.hovered:
            repulsions[lifted.cell] = Repulsion(NONE, self._towards_pointer(lifted))
        return repulsions

    def _towards_pointer(self, tile: Tile) -> Point:
        """Returns the buckle of a lifted note, whose nearest corner rises to the hand."""
        if self.pointer is None:
            return NONE
        point = self.view.point_at(self.pointer)
        x, y = ((point[axis] - tile.centre[axis]) / tile.half[axis] for axis in (0, 1))
        length = max(math.hypot(x, y), 1)
        return x / length, y / length

    def _step_notes(self, pointer: Point | None, cut: bool) -> None:
        paper, repulsions, lifted = self.stage.settings.paper, self._repulsions(pointer), self.focused or self.hovered
        held = {tile.cell: flight.value for tile, flight in self._flights.items()}
        self._springs |= {cell: NoteSprings(paper) for cell in repulsions if cell not in self._springs}
        for cell, springs in list(self._springs.items()):
            springs.step(repulsions.get(cell, UNPUSHED), lifted is not None and cell == lifted.cell)
            if springs.at_rest and cell not in held:
                del self._springs[cell]
        self._sway.step(UNPUSHED, False, (paper.draught * self.pan.velocity[0], paper.draught * self.pan.velocity[1]))
        motions = {cell: springs.motion(held.get(cell, 0.0)) for cell, springs in self._springs.items()}
        tick = self._moving_notes.tick + 1
        self._moving_notes = MovingNotes(tick, float(tick), motions if cut else self._moving_notes.after, motions)
