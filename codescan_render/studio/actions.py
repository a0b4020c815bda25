"""What the studio does for each of the page's messages. All of these run on the studio's own thread."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.project.project import Project, without_unused_changes
from codescan_render.studio import messages
from codescan_render.studio.camera_tool import CameraTool
from codescan_render.studio.edits.edit import Edit
from codescan_render.studio.edits.titles import title_boxes
from codescan_render.studio.project_folder import new_file, scratch_beside
from codescan_render.studio.recording import Recording
from codescan_render.studio.studio import Studio
from codescan_render.studio.version import with_uniform_look
from codescan_render.studio.workspace import TAKES


def picture(studio: Studio, asked: messages.PictureMessage) -> Response:
    version, box = studio.workspace.current, asked.box and Size(*asked.box)
    if asked.aim:
        exposure = with_uniform_look([CameraTool(version, asked.frame).frame(asked.aim)])
        return studio.draw(version, exposure, box)
    studio.segments.playhead = frame = min(asked.frame, version.frames - 1)
    with studio.reverting_on_error(version):
        return studio.draw(version, version.exposures([frame])[0], box)


def choose(studio: Studio, asked: messages.ChooseMessage) -> dict[str, Any]:
    if asked.take and asked.take not in map(str, studio.workspace.takes()):
        raise BadInput(f"{asked.take}: this is not one of the project's takes.")
    studio.editor.choose(asked.output, asked.take, uncut=asked.uncut)
    return studio.editor.state


def edit(studio: Studio, asked: Edit) -> dict[str, Any]:
    studio.editor.apply(asked)
    return studio.editor.state


def history(studio: Studio, asked: messages.HistoryMessage) -> dict[str, Any]:
    studio.editor.step_history(back=asked.back)
    return studio.editor.state


def titles(studio: Studio, asked: messages.FrameMessage) -> list[dict[str, Any]]:
    """Returns the box of each title that shows at a frame."""
    boxes = title_boxes(studio.workspace.current, asked.frame)
    return [{"kind": kind, "index": index, "box": box} for (kind, index), box in boxes.items()]


def camera(studio: Studio, asked: messages.FrameMessage) -> dict[str, Any]:
    """Returns the camera keys of the cut at a frame, and the frame at which each is reached."""
    tool = _camera_tool(studio, asked.frame)
    keys = tool.keys()
    return {"keys": [key.model_dump() for key in keys], "frames": tool.key_frames()}


def pick(studio: Studio, asked: messages.PickMessage) -> dict[str, Any]:
    """Returns a camera key that looks at the thing that was clicked."""
    return _camera_tool(studio, asked.frame).looking_at(asked.aim, asked.point).model_dump()


def choices(studio: Studio, asked: messages.PickMessage) -> dict[str, str]:
    """Returns the model's names for the thing that was clicked, by the setting that takes each."""
    return dict(_camera_tool(studio, asked.frame).choices_at(asked.aim, asked.point))


def begin_take(studio: Studio, _: messages.RecordingMessage) -> dict[str, Any]:
    if studio.workspace.current.project.film.seconds:
        raise BadInput("This film has no visitor, so it plays no take.")
    studio.recording = Recording(studio.workspace.current)
    return {"scrolls": studio.recording.scrolls}


def perform(studio: Studio, asked: messages.RecordingMessage) -> Response:
    recording = _advanced(studio, asked)
    return studio.draw(recording.version, recording.exposure())


def end_take(studio: Studio, asked: messages.EndRecordingMessage) -> dict[str, Any]:
    workspace, recording = studio.workspace, _advanced(studio, asked)
    if not asked.save:
        studio.recording = None
        return {}
    path = workspace.folder / TAKES / "take.json"
    with scratch_beside(workspace.folder, path) as draft:
        draft.write_text(recording.take().to_json(), encoding="utf-8")
        path = draft.replace(new_file(workspace.folder, path))
    studio.recording = None
    studio.editor.choose(workspace.request.output, str(path), uncut=True)
    return {"take": str(path)}


def render(studio: Studio, asked: messages.RenderMessage) -> None:
    workspace = studio.workspace
    if workspace.problem:
        raise BadInput(workspace.problem)
    project = Project(without_unused_changes(replace(workspace.current.request, output=asked.output)))
    studio.rendering.start(studio.command, project, workspace.current.script, workspace.folder, draft=asked.draft)


def _advanced(studio: Studio, asked: messages.RecordingMessage) -> Recording:
    if studio.recording is None:
        raise BadInput("Nothing is being recorded.")
    studio.recording.advance(asked.seconds, asked.events)
    return studio.recording


def _camera_tool(studio: Studio, frame: int) -> CameraTool:
    version = studio.workspace.current
    # Describing a frame makes each second camera resolve its targets.
    version.exposures([0])
    return CameraTool(version, frame)
