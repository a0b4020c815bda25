"""What the studio does for each of the page's messages. All of these run on the studio's own thread."""

from dataclasses import replace
from typing import Any, NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.units import Size
from codescan_render.project.project import Project, without_misses
from codescan_render.studio import editing, messages
from codescan_render.studio.aiming import Aiming
from codescan_render.studio.folder import new_file, scratch_beside
from codescan_render.studio.recording import Recording
from codescan_render.studio.session import TAKES
from codescan_render.studio.studio import Studio
from codescan_render.studio.version import adjustable


class Drawn(NamedTuple):
    data: bytes
    version: int


def picture(studio: Studio, asked: messages.Picture) -> Drawn:
    box = asked.box and Size(*asked.box)
    if asked.aim is None:
        return Drawn(*studio.picture(asked.frame, box))
    version = studio.session.current
    exposure = adjustable([Aiming(version, asked.frame).frame(asked.aim)])
    return Drawn(studio.draw(version, exposure, box), version.number)


def choose(studio: Studio, asked: messages.Choice) -> dict[str, Any]:
    if asked.take and asked.take not in map(str, studio.session.takes()):
        raise BadInput(f"{asked.take}: this is not one of the project's takes.")
    studio.session.choose(output=asked.output, take=asked.take)
    return studio.session.news


def edit(studio: Studio, asked: messages.Edit) -> dict[str, Any]:
    editing.apply(studio.session, asked)
    return studio.session.news


def camera(studio: Studio, asked: messages.Playhead) -> dict[str, Any]:
    """Returns the camera keys of the cut at a frame, and the frame at which each is reached."""
    aiming = _aiming(studio, asked.frame)
    keys = aiming.keys()
    return {"keys": [key.model_dump() for key in keys], "frames": aiming.key_frames(len(keys))}


def pick(studio: Studio, asked: messages.Pick) -> dict[str, Any]:
    """Returns a camera key that looks at the thing that was clicked."""
    return _aiming(studio, asked.frame).looking_at(asked.aim, asked.point).model_dump()


def begin_take(studio: Studio, _: messages.Performing) -> dict[str, Any]:
    studio.recording = Recording(studio.session.current)
    return {"scrolls": studio.recording.scrolls}


def perform(studio: Studio, asked: messages.Performing) -> Drawn:
    recording = _advanced(studio, asked)
    return Drawn(studio.draw(recording.version, recording.exposure()), recording.version.number)


def end_take(studio: Studio, asked: messages.Ending) -> dict[str, Any]:
    session, recording = studio.session, _advanced(studio, asked)
    if not asked.save:
        studio.recording = None
        return {}
    path = session.folder / TAKES / "take.json"
    with scratch_beside(session.folder, path) as draft:
        draft.write_text(recording.take().to_json(), encoding="utf-8")
        path = draft.replace(new_file(session.folder, path))
    studio.recording = None
    try:
        session.choose(take=str(path))
    except BadInput as error:
        # The script's cuts may reach past the end of a short take.
        session.reload()
        return {"take": str(path), "refusal": str(error)}
    return {"take": str(path)}


def render(studio: Studio, asked: messages.Render) -> None:
    session = studio.session
    if session.problem:
        raise BadInput(session.problem)
    project = Project(without_misses(replace(session.current.request, output=asked.output)))
    studio.rendering.start(studio.command, project, session.current.script, session.folder, draft=asked.draft)


def _advanced(studio: Studio, asked: messages.Performing) -> Recording:
    if studio.recording is None:
        raise BadInput("Nothing is being recorded.")
    studio.recording.advance(asked.seconds, asked.events)
    return studio.recording


def _aiming(studio: Studio, frame: int) -> Aiming:
    version = studio.session.current
    # Describing a frame makes each second camera resolve its targets.
    version.exposures([0])
    return Aiming(version, frame)
