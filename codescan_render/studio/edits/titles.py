"""The edits to titles. Each changes only the frames in which its title showed, or now shows."""

import math
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import Field

from codescan_render.core.errors import BadInput
from codescan_render.overlay.items import Rect
from codescan_render.overlay.titles.layout import LARGE, USUAL
from codescan_render.overlay.titles.placement import PLACES, side_of
from codescan_render.render.titling import ACROSS
from codescan_render.script.title_tables import TitleTable
from codescan_render.studio.edits.cuts import NEW_SECONDS
from codescan_render.studio.edits.edit import Draft, Edit, Index, KeyPath, TableEdit
from codescan_render.studio.edits.owning import own_list
from codescan_render.studio.edits.recut import Recut
from codescan_render.studio.edits.title_timing import film_length, film_time, snapped_time
from codescan_render.studio.edits.writing import put
from codescan_render.studio.toml_text import Keys
from codescan_render.studio.version import Version

Kind = Literal["cut", "title"]
_Shift = Annotated[float, Field(ge=-2, le=2)]


def title_place(draft: Draft, index: int) -> list[str]:
    """Returns the key path of one of the film's titles, in the shown output's own list."""
    keys = own_list(draft, "title")
    if index >= len(draft.version.output.title):
        raise BadInput(f"There is no title {index + 1}.")
    return [*keys, str(index + 1)]


def set_in_title(draft: Draft, index: int, keys: Keys, value: Any) -> None:
    place = title_place(draft, index)
    put(draft.document, place, draft.version.output.title[index], keys, value)


def title_boxes(version: Version, frame: int) -> dict[tuple[Kind, int], Rect]:
    """Returns the box of each title at a frame, in shares of the picture: its cut's own, and then the film's."""
    programme, time = version.project.programme, frame / version.project.fps
    cut, (width, height) = programme.edit.index_at(time), version.project.viewport
    titles: dict[tuple[Kind, int], Any] = {
        ("cut", cut): (programme.cuts[cut].title, time - programme.edit.slots[cut].origin)
    }
    titles |= {("title", index): (title, time) for index, title in enumerate(programme.titles)}
    return {
        key: Rect(*np.divide(title.bounds(float(now - title.start)), [width, height] * 2).tolist())
        for key, (title, now) in titles.items()
        if title and title.bounds and title.start <= now < title.end
    }


class SetInTitle(TableEdit):
    action: Literal["set in title"]
    index: Index
    keys: KeyPath
    value: Any = None

    def apply(self, draft: Draft) -> None:
        set_in_title(draft, self.index, self.keys, self.value)


class AddTitle(Edit):
    """Adds a title whose first frame is `frame`."""

    action: Literal["add title"]
    frame: Index

    def apply(self, draft: Draft) -> None:
        keys = own_list(draft, "title")
        version, fps = draft.version, draft.version.project.fps
        length = film_length(version, math.ceil(NEW_SECONDS * fps) / fps)
        title = {"text": "Your title", "from": film_time(version, self.frame / fps), "length": length}
        # So near the film's end, it would never finish arriving.
        title |= {"arrive": "cut"} if version.frames - self.frame <= fps * NEW_SECONDS / 2 else {}
        draft.document.insert(keys, len(version.output.title), title)


class PlaceTitle(Edit):
    """Makes a title show from the frame `start` until before `end`. A start that `snapped` takes its mark or beat."""

    action: Literal["place title"]
    index: Index
    start: Index
    end: Index
    snapped: bool = False

    def apply(self, draft: Draft) -> None:
        place = title_place(draft, self.index)
        version, fps = draft.version, draft.version.project.fps
        table, (start, end, _) = version.output.title[self.index], version.project.programme.title_times[self.index]
        title, length = version.project.programme.titles[self.index], end - start
        if self.start != math.ceil(title.start * fps):
            # A title that cuts in starts on the nearest frame, which may be the one before its mark's.
            start = snapped_time(version, self.start) if self.snapped and table.arrive != "cut" else self.start / fps
            put(draft.document, place, table, ["from"], film_time(version, start))
        if table.length or table.to or self.end < version.frames:
            last = min(math.ceil((start + length) * fps), version.frames)
            kept = last == self.end and table.leave != "cut"
            if not (kept and table.length):
                put(
                    draft.document,
                    place,
                    table,
                    ["length"],
                    film_length(version, length if kept else self.end / fps - start),
                )


class RemoveTitle(Edit):
    action: Literal["remove title"]
    index: Index

    def apply(self, draft: Draft) -> None:
        *keys, _ = place = title_place(draft, self.index)
        draft.document.remove(place)
        if not draft.document.get(keys) and not draft.version_with(keys, None).output.title:
            draft.document.remove(keys)


class DragTitle(TableEdit):
    """Moves one of the film's titles, or a cut's own, `by` shares of the picture, with all its keys."""

    waits = False

    action: Literal["drag title"]
    kind: Kind
    index: Index
    frame: Index
    by: tuple[_Shift, _Shift]

    def apply(self, draft: Draft) -> None:
        if self.kind == "cut":
            recut = Recut(draft, self.index, retimes=False)
            place, table = [*recut.place(recut.table), "title"], recut.cut.table.title
        else:
            place, table = title_place(draft, self.index), draft.version.output.title[self.index]
        goal, project = self._anchor_of_box(draft, table), draft.version.project
        safe = getattr(project.settings, "safe_area")  # noqa: B009 (every film's settings have one)
        size = np.array([1 - safe.left - safe.right, 1 - safe.top - safe.bottom])
        assert table
        side = next(word for word, share in ACROSS.items() if share == _across(table))
        if table.at:
            points, shift = np.array([key.value for key in table.at]), np.array(self.by)
        else:
            # An anchored title is set a little differently, so it is anchored where it stands and then measured.
            points = np.clip([(goal - [safe.left, safe.top]) / size], 0, 1)
            put(draft.document, place, table, ["at"], points[0].round(3).tolist())
            if table.place == "centre":
                put(
                    draft.document,
                    place,
                    table,
                    ["scale"],
                    round(min(table.scale * LARGE.heading / USUAL.heading, 4), 3),
                )
            put(draft.document, place, table, ["align"], side)
            shift = goal + self.by - self._anchor_of_box(draft, table)
        points = (points + np.clip(shift / size, -points.min(axis=0), 1 - points.max(axis=0))).round(3).clip(0, 1)
        written = draft.document.get([*place, "at"])
        if isinstance(written[0], int | float):
            written = points[0].tolist()
        else:
            pairs = zip(written, points.tolist(), strict=True)
            written = [key | {"value": point} if isinstance(key, dict) else point for key, point in pairs]
        draft.document.set([*place, "at"], written)
        if not table.align:
            draft.document.set([*place, "align"], side)

    def _anchor_of_box(self, draft: Draft, table: TitleTable | None) -> Any:
        """Returns the middle of the side of the title's box against which its lines are set."""
        box = title_boxes(draft.version, self.frame).get((self.kind, self.index))
        if not (box and table):
            raise BadInput("That title does not show at the playhead.")
        return np.array([box.left + _across(table) * box.width, box.centre[1]])


def _across(table: TitleTable) -> float:
    """Returns the share of a title's width that lies to the left of the side against which its lines are set."""
    if table.align:
        return ACROSS.get(table.align.split()[-1], 0.5)
    xs = [key.value[0] for key in table.at or ()]
    return side_of(min(xs), max(xs)) if xs else PLACES[table.place][0]
