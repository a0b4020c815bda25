"""Routes each of the page's edits to the code that changes the script for it."""

from functools import partial
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.studio.camera_edits import CameraEdits
from codescan_render.studio.cut_edits import CutEdits
from codescan_render.studio.document import Document
from codescan_render.studio.messages import EditMessage
from codescan_render.studio.setting_edits import SettingEdits
from codescan_render.studio.version import Version
from codescan_render.studio.workspace import Workspace


def apply(workspace: Workspace, edit: EditMessage) -> None:
    if edit.action in ("undo", "redo"):
        workspace.step_history(edit.revision, back=edit.action == "undo")
        return
    repairs = edit.action in ("set", "reset", "append", "shorten")
    change = partial(_change_setting if repairs else _change_timeline, edit, workspace.folder)
    workspace.edit(edit.revision, change, ".".join(edit.keys) or edit.action, edit.gesture, repairs=repairs)


def _change_setting(edit: EditMessage, folder: Path, document: Document, version: Version) -> None:
    settings = SettingEdits(document, version, folder, this_output=edit.this_output)
    if refusal := version.script.refusal_of_key(".".join(edit.keys)):
        raise BadInput(refusal)
    match edit.action:
        case "set" if edit.value is not None:
            settings.set(edit.keys, edit.value)
        case "set" | "reset":
            settings.reset(edit.keys)
        case "append":
            settings.append(edit.keys)
        case "shorten":
            settings.shorten(edit.keys)


def _change_timeline(edit: EditMessage, folder: Path, document: Document, version: Version) -> bool:
    """Edits a cut or a title. Returns False if it has only copied inherited tables in, and must be called again."""
    cuts, kind = CutEdits(document, version, folder), "title" if edit.action.endswith("title") else "cut"
    if not cuts.ready(kind):
        return False
    match edit.action:
        case "trim":
            cuts.trim(edit.index, edit.edge, edit.frame)
        case "split":
            cuts.split(edit.index, edit.frame)
        case "add":
            cuts.add(edit.index, edit.shot)
        case "remove":
            cuts.remove(edit.index)
        case "move":
            cuts.move(edit.index, edit.to)
        case "camera" if edit.aims:
            camera_edits = CameraEdits(version, edit.frame)
            written = cuts.table(camera_edits.index).get("camera", {})
            for key, value in (camera_edits.as_table(list(edit.aims), written) | {"position": None}).items():
                cuts.set("cut", camera_edits.index, ["camera", key], value)
        case "set in cut" | "set in title":
            cuts.set(kind, edit.index, edit.keys, edit.value)
        case "add title":
            cuts.add_title(edit.frame)
        case "place title":
            cuts.place_title(edit.index, edit.frame, edit.to)
        case "remove title":
            cuts.remove_title(edit.index)
    return True
