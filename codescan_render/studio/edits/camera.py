"""Writes the second camera's keys."""

from typing import Annotated, Any, Literal

from pydantic import Field

from codescan_render.core.limits import MAX_KEYS
from codescan_render.script.repeating import NUMBER
from codescan_render.studio.camera_tool import CameraKey, CameraTool
from codescan_render.studio.edits.edit import Draft, Edit, Index
from codescan_render.studio.edits.owning import own_list
from codescan_render.studio.edits.recut import Recut
from codescan_render.studio.edits.settings import is_usable_name
from codescan_render.studio.edits.writing import part_at, put


class SetCamera(Edit):
    """Makes the camera of the cut at a frame pass through these keys. That changes only the cut's own frames.

    A repeat's own item is written with `{n}`, so that each repeat looks at its own.
    """

    action: Literal["camera"]
    frame: Index
    aims: Annotated[tuple[CameraKey, ...], Field(min_length=1, max_length=MAX_KEYS)]

    def apply(self, draft: Draft) -> None:
        own_list(draft, "cut")
        project = draft.version.project
        recut = Recut(draft, project.programme.edit.index_at(self.frame / project.fps), retimes=False)
        recut.version.exposures([0])
        table, tool = recut.version.output.cut[recut.table], CameraTool(recut.version, self.frame)
        recut.make_room_for_camera()
        written = recut.written(recut.table).get("camera", {})
        for key, value in tool.as_table(list(self.aims), written, self._spellings(draft, recut)).items():
            put(draft.document, recut.place(recut.table), table, ["camera", key], value)
        recut.finish()

    def _spellings(self, draft: Draft, recut: Recut) -> dict[Any, Any]:
        """Returns how the script is to write each target. One that the camera has already is written as it was."""
        cut, version, spellings = recut.cut, recut.version, dict[Any, Any]()
        for word, key in version.project.film.repeatable.items():
            for place, item in enumerate(part_at(cut.source.settings, [key]), 1):
                # A name stays with its item when the list is put in another order.
                named = is_usable_name(draft, version, [key, str(place), "name"], item.name)
                own = f"{word} {NUMBER}" if (cut.table.each, cut.repeat) == (word, place) else None
                spelled = own or (item.name if named else f"{word} {place}")
                spellings = dict.fromkeys((item.name, f"{word} {place}"), spelled) | spellings
        cameras = cut.table.camera, version.output.cut[recut.table].camera
        pairs = zip(*(camera.look_at for camera in filter(None, cameras)), strict=True)
        return spellings | {played.value: written.value for played, written in pairs}
