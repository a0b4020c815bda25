"""The targets that a Banknotes script can point at, and how each is found in a visit."""

import math
from collections import deque
from collections.abc import Callable, Collection, Mapping
from functools import partial

from codescan_render.core.units import Point
from codescan_render.films.banknotes.grid import Tile, turned
from codescan_render.films.banknotes.visit import Visit
from codescan_render.protocol.film import Target

PLACES = {"any": (0.5, 0.5), "left": (0.3, 0.5), "right": (0.7, 0.5), "upper": (0.5, 0.3), "lower": (0.5, 0.7)}
"""Each word means the note nearest to this point of the viewport, leaving out the last few that were pointed at."""
REMEMBERED = 2
"""The number of notes last pointed at that a word such as "any note" passes over."""
ON_NOTE = (0.06, 0.5), (0.06, -0.5), (0.6, 0.2), (-0.6, 0.2), (0.0, 0.0)
"""The points to aim at, in half sizes from a note's centre. The first that no other note covers is used."""
IN_VIEW = 0.44
"""How far from the viewport's centre, as a share of it, the pointer will go for a note."""
ON_CLOSE_MARK = 0.7
"""The point to aim at, as a share of the mark from its top left. There the cursor leaves the cross clear."""
ON_BACKDROP = 0.86, 0.9
"""The point of the backdrop to aim at, as shares of the viewport."""


class Locator:
    landmarks: Mapping[str, float] = {}

    def __init__(self, visit: Visit) -> None:
        self._visit, self._stage = visit, visit.stage
        self._recent: deque[Tile] = deque(maxlen=REMEMBERED)
        designs = range(len(self._stage.notes))
        self.targets: dict[str, Callable[[], Target | None]] = {}
        for design, note in enumerate(self._stage.settings.notes):
            self.targets |= dict.fromkeys((f"note {design + 1}", note.name), partial(self._note, [design], (0.5, 0.5)))
        self.targets |= {f"{word} note": partial(self._note, designs, place) for word, place in PLACES.items()}
        self.targets |= {"this note": self._this, "close": self._close}
        self.targets["backdrop"] = partial(self._closing, ON_BACKDROP, visit.closes)

    def find(self, name: str) -> Target | None:
        return self.targets[name]()

    def refusal(self, gesture: str) -> str | None:
        focused = self._visit.focused is not None
        if gesture == "Escape":
            return None if focused else "no note is open for Escape to close. Click one first."
        if gesture not in ("drag", "zoom"):
            return f'the table does not answer to {gesture}. Its one key is "Escape".'
        return f'the table cannot {gesture} while a note is open. Close it first: key = "Escape".' if focused else None

    def _note(self, designs: Collection[int], near: Point) -> Target | None:
        visit, stage = self._visit, self._stage
        if visit.focused:
            return None
        # The view that any flight is returning to.
        view = visit.pan.view
        wanted = view.point_at(stage.offset(near))
        tiles = (tile for tile in stage.grid.around(view.centre, view.reach(stage.viewport)) if tile.design in designs)

        def in_view(point: Point) -> bool:
            return all(abs(share - 0.5) < IN_VIEW for share in stage.shares(view.offset_of(point)))

        def rank(tile: Tile) -> tuple[bool, bool, float]:
            return not in_view(tile.centre), tile in self._recent, math.dist(tile.centre, wanted)

        for tile in sorted(tiles, key=rank):
            for across, down in ON_NOTE:
                x, y = turned((across * tile.half[0], down * tile.half[1]), tile.tilt)
                point = tile.centre[0] + x, tile.centre[1] + y
                if in_view(point) and stage.grid.under(point) == tile:
                    return self._on(tile, point)
        return None

    def _this(self) -> Target | None:
        visit = self._visit
        tile = None if visit.focused else visit.note_pointed()
        return self._on(tile, visit.view.point_at(visit.pointer)) if tile and visit.pointer else None

    def _on(self, tile: Tile, point: Point) -> Target:
        visit, stage = self._visit, self._stage

        def reached() -> bool:
            there = visit.note_pointed() == tile
            if there and tile not in self._recent:
                self._recent.append(tile)
            return there

        return Target(lambda: stage.shares(visit.view.offset_of(point)), reached, lambda: visit.focused)

    def _close(self) -> Target | None:
        mark, (width, height) = self._visit.close_mark, self._stage.viewport
        point = (mark.left + ON_CLOSE_MARK * mark.width) / width, (mark.top + ON_CLOSE_MARK * mark.height) / height
        return self._closing(point, self._visit.on_close_mark)

    def _closing(self, point: Point, reached: Callable[[], bool]) -> Target | None:
        return Target(lambda: point, reached, lambda: self._visit.focused) if self._visit.focused else None
