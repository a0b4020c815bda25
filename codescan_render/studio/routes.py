"""The studio's HTTP routes. No path that the page sends is ever looked up on the disk."""

import asyncio
import json
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path, PurePath
from typing import Any, TypeVar

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response, StreamingResponse
from starlette.routing import Mount, Route

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.limits import MAX_SCRIPT_BYTES
from codescan_render.core.resources import PACKAGE
from codescan_render.core.schema import Table
from codescan_render.overlay.fonts import DISPLAY, SANS, SANS_BOLD
from codescan_render.script.json_schema import script_schema
from codescan_render.studio import actions, messages
from codescan_render.studio.edits import read_edit
from codescan_render.studio.project_folder import discard, relative, save_upload
from codescan_render.studio.script_file import Conflict
from codescan_render.studio.studio import Studio

MEDIA_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
MEDIA_TYPES |= {".ttf": "font/ttf"}

T = TypeVar("T")
M = TypeVar("M", bound=Table)
Reader = Callable[[Any, str], M]
"""Checks a message, given its JSON and its name in an error."""


def application(studio: Studio, secret: str) -> Starlette:
    static = _static_files()

    async def on_thread(call: Callable[[], T]) -> T:
        return await asyncio.wrap_future(studio.submit(call))

    def action(read: Reader[M], act: Callable[[Studio, M], object]) -> Callable[[Request], Awaitable[Response]]:
        async def answer(request: Request) -> Response:
            result = await on_thread(partial(act, studio, await _read(read, request)))
            return result if isinstance(result, Response) else JSONResponse(result)

        return answer

    async def static_file(request: Request) -> Response:
        name = request.path_params.get("name", "studio/page/index.html")
        return Response(_found(static.get(name)), media_type=MEDIA_TYPES[PurePath(name).suffix])

    async def events(_: Request) -> Response:
        return StreamingResponse(studio.event_stream.events(), media_type="text/event-stream")

    async def schema(_: Request) -> Response:
        return JSONResponse(await on_thread(lambda: script_schema(studio.workspace.current.script.film)))

    async def segment(request: Request) -> Response:
        return FileResponse(_found(studio.segments.path(request.path_params["key"])))

    def sound(request: Request) -> Response:
        version = studio.workspace.current
        file, peaks = studio.sounds.of(_found(version.soundtrack), version.project.duration)
        return Response(peaks) if request.url.path.endswith("peaks") else FileResponse(file, media_type="audio/wav")

    async def rendered(_: Request) -> Response:
        file = _found(next(filter(Path.is_file, studio.rendering.files), None))
        return FileResponse(file, filename=file.name, content_disposition_type="inline")

    async def playhead(request: Request) -> Response:
        """This does not go through the studio's thread, which would pause the workers that playing waits for."""
        studio.segments.playhead = (await _read(messages.FrameMessage.read, request)).frame
        return JSONResponse(None)

    def cancel(_: Request) -> Response:
        studio.rendering.cancel()
        return JSONResponse(None)

    async def drop(request: Request) -> Response:
        edit, folder = _message(read_edit, request.query_params.get("edit", "")), studio.workspace.folder
        path, new = await save_upload(request.stream(), _length(request), request.query_params.get("name", ""), folder)
        try:
            edit = edit.model_copy(update={"value": relative(path, folder)})
            return JSONResponse(await on_thread(partial(actions.edit, studio, edit)))
        except (BadInput, RenderFailed):
            if new:
                discard(path)
            raise

    posts = {
        "picture": action(messages.PictureMessage.read, actions.picture),
        "playhead": playhead,
        "choose": action(messages.ChooseMessage.read, actions.choose),
        "edit": action(read_edit, actions.edit),
        "history": action(messages.HistoryMessage.read, actions.history),
        "titles": action(messages.FrameMessage.read, actions.titles),
        "camera": action(messages.FrameMessage.read, actions.camera),
        "camera/pick": action(messages.PickMessage.read, actions.pick),
        "choices": action(messages.PickMessage.read, actions.choices),
        "take/begin": action(messages.RecordingMessage.read, actions.begin_take),
        "take/perform": action(messages.RecordingMessage.read, actions.perform),
        "take/end": action(messages.EndRecordingMessage.read, actions.end_take),
        "render": action(messages.RenderMessage.read, actions.render),
        "render/cancel": cancel,
        "drop": drop,
    }
    gets = {
        "": static_file,
        "static/{name:path}": static_file,
        "events": events,
        "schema": schema,
        "segments/{key}": segment,
        "sound": sound,
        "sound/peaks": sound,
        "rendered": rendered,
    }
    routes = [Route(f"/{path}", answer, methods=["POST"]) for path, answer in posts.items()]
    routes += [Route(f"/{path}", answer) for path, answer in gets.items()]
    refusals: dict[Any, Any] = dict.fromkeys((BadInput, RenderFailed, OSError, ClientDisconnect), _refusal)
    return Starlette(routes=[Mount(f"/{secret}", routes=routes)], exception_handlers=refusals)


def _static_files() -> dict[str, bytes]:
    """Returns the files of the page and the player by their paths in the package, so that relative imports work."""
    paths = (*PACKAGE.glob("studio/page/*"), *PACKAGE.glob("review/player/*"), SANS, SANS_BOLD, DISPLAY)
    return {path.relative_to(PACKAGE).as_posix(): path.read_bytes() for path in paths if path.suffix in MEDIA_TYPES}


def _found(value: T | None) -> T:
    if value is None:
        raise HTTPException(404)
    return value


def _length(request: Request) -> int:
    if "content-length" not in request.headers:
        raise HTTPException(411)
    return int(request.headers["content-length"])


async def _read(read: Reader[M], request: Request) -> M:
    if _length(request) > MAX_SCRIPT_BYTES:
        raise BadInput(f"The page's message is larger than the limit of {MAX_SCRIPT_BYTES >> 20} MB.")
    return _message(read, await request.body())


def _message(read: Reader[M], body: bytes | str) -> M:
    try:
        data = json.loads(body)
    except (RecursionError, ValueError):
        raise BadInput("The page's message is not JSON.") from None
    return read(data, "The page's message")


def _refusal(_: Request, error: Exception) -> Response:
    status = 409 if isinstance(error, Conflict | RenderFailed) else 400
    return Response(json.dumps({"error": str(error)}), status, media_type="application/json")
