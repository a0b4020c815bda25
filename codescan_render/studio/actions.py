"""What the studio does for each of the page's messages. All of these run on the studio's own thread."""

from dataclasses import replace
from typing import Any

from starlette.responses import Response

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.project.project import Project, without_unused_changes
from codescan_render.studio import editing, messages
from codescan_render.studio.camera_edits import CameraEdits
from codescan_render.studio.project_folder import new_file, scratch_beside
from codescan_render.studio.recording import Recording
from codescan_render.studio.studio import Studio
from codescan_render.studio.version import with_uniform_look
from codescan_render.studio.workspace import TAKES


def picture(studio: Studio, asked: messages.PictureMessage) -> Response:
    version, box = studio.workspace.current, asked.box and Size(*asked.box)
    if asked.aim:
        exposure = with_uniform_look([CameraEdits(version, asked.frame).frame(asked.aim)])
        return studio.draw(version, exposure, box)
    studio.segments.playhead = frame = min(asked.frame, version.frames - 1)
    with studio.reverting_on_error(version):
        return studio.draw(version, version.exposures([frame])[0], box)


def choose(studio: Studio, asked: messages.ChooseMessage) -> dict[str, Any]:
    if asked.take and asked.take not in map(str, studio.workspace.takes()):
        raise BadInput(f"{asked.take}: this is not one of the project's takes.")
    studio.workspace.choose(output=asked.output, take=asked.take)
    return studio.workspace.state


def edit(studio: Studio, asked: messages.EditMessage) -> dict[str, Any]:
    editing.apply(studio.workspace, asked)
    return studio.workspace.state


def camera(studio: Studio, asked: messages.FrameMessage) -> dict[str, Any]:
    """Returns the camera keys of the cut at a frame, and the frame at which each is reached."""
    camera_edits = _camera_edits(studio, asked.frame)
    keys = camera_edits.keys()
    return {"keys": [key.model_dump() for key in keys], "frames": camera_edits.key_frames()}


def pick(studio: Studio, asked: messages.PickMessage) -> dict[str, Any]:
    """Returns a camera key that looks at the thing that was clicked."""
    return _camera_edits(studio, asked.frame).looking_at(asked.aim, asked.point).model_dump()


def begin_take(studio: Studio, _: messages.RecordingMessage) -> dict[str, Any]:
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
    try:
        workspace.choose(take=str(path))
    except BadInput as error:
        # The script's cuts may reach past the end of a short take.
        workspace.reload()
        return {"take": str(path), "refusal": str(error)}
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


def _camera_edits(studio: Studio, frame: int) -> CameraEdits:
    version = studio.workspace.current
    # Describing a frame makes each second camera resolve its targets.
    version.exposures([0])
    return CameraEdits(version, frame)
