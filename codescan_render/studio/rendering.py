"""Renders from the page, one film at a time, in a process of its own."""

import hashlib
import json
import os
import pickle
import subprocess
import threading
import time
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.project.batch import OUTPUT
from codescan_render.project.project import Project, Request, default_file
from codescan_render.render.options import Options
from codescan_render.render.workers.child import start_child
from codescan_render.script.reading import Script
from codescan_render.studio import render_process
from codescan_render.studio.event_stream import EventStream
from codescan_render.studio.project_folder import numbered, require_inside

IN_NAME = {"script", "output", "overlay_only", "take", "quality", "uncut"}
"""The options that a render's name shows in words."""
NOT_IN_PICTURE = {"jobs", "device", "shortcuts", "cache", "scheduler"}
"""The options that say only how the work is done."""


class FilmCommand(NamedTuple):
    """The arguments of the `film` command, which the studio was started with and renders by."""

    request: Request
    out: str | None = None
    each: Path | None = None
    start: str = "0"
    end: str | None = None
    options: Options = Options()


def destination(command: FilmCommand, project: Project, script: Script, folder: Path, *, draft: bool) -> str:
    """Returns the name of the render's file, with a tag for each way in which it differs from the script's own film.

    So a draft or a variant never replaces a finished film. The user's own name, `command.out`, gets only the tags of
    what was chosen on the page.
    """
    request, options = project.request, command.options

    def finished(output: str | None) -> Path:
        """Returns an output's file without its suffix."""
        own = script.delivery(output).file
        return Path(own).with_suffix("") if own else folder / "out" / "-".join(filter(None, [project.name, output]))

    take, quality = Path(request.take or "").stem, "draft" if draft else None
    if command.out and (command.request.output == request.output or f"{{{OUTPUT}}}" in command.out):
        same = Path(request.take or "") == Path(command.request.take or "")
        name, tags = command.out, [None if same else take or "script", quality]
    else:
        name = default_file(project, options, folder)
        tags = [
            take,
            "uncut" if request.uncut else None,
            quality or request.quality,
            _digest_of_changes(command._replace(request=request)),
        ]
    if not any(tags):
        return name
    path, taken = Path(name), {_normalised(finished(output)) for output in (None, *script.direction.output)}
    tagged = path.with_stem("-".join(filter(None, [path.stem, *tags])))
    free = next(one for one in numbered(tagged) if _normalised(one.with_suffix("")) not in taken)
    return f"{free}{'/' * name.endswith(('/', os.sep))}"


def _normalised(path: Path) -> str:
    return os.path.realpath(path).casefold()


def _digest_of_changes(command: FilmCommand) -> str | None:
    """Returns a short digest of the other options that change the film, if any is given."""

    def values(one: FilmCommand) -> dict[str, Any]:
        return asdict(one.request) | asdict(one.options) | {"start": one.start, "end": one.end}

    plain = values(FilmCommand(Request()))
    left_out = IN_NAME | NOT_IN_PICTURE
    shown = {key: value for key, value in values(command).items() if value != plain[key] and key not in left_out}
    return hashlib.sha256(json.dumps(shown, default=str).encode()).hexdigest()[:6] if shown else None


class RenderRunner:
    def __init__(self, event_stream: EventStream) -> None:
        self._event_stream = event_stream
        self._process: subprocess.Popen[bytes] | None = None
        self._cancelled = False
        self.files: list[Path] = []
        """The files of the last render that finished."""

    @property
    def running(self) -> bool:
        return self._process is not None

    def start(self, command: FilmCommand, project: Project, script: Script, folder: Path, *, draft: bool) -> None:
        """Renders `project`, with the rest of `command`."""
        if self._process:
            raise BadInput("A render is running already. Wait for it, or cancel it.")
        request = replace(project.request, quality="draft") if draft else project.request
        out = destination(command, project, script, folder, draft=draft)
        require_inside(folder, Path(out))
        self._cancelled = False
        self._process = process = start_child(render_process.__name__)
        status = {"state": "running", "output": request.output, "done": 0, "total": 0, "seconds": 0}
        self._event_stream.publish("render", status)
        message = pickle.dumps(tuple(command._replace(request=request, out=out)))
        threading.Thread(target=self._follow, args=(process, message, status), daemon=True).start()

    def cancel(self) -> None:
        """Stops the render, and waits until it has cleared up."""
        if (process := self._process) and process.stdin:
            self._cancelled = True
            with suppress(OSError):
                process.stdin.close()
            try:
                process.wait(2 * render_process.CANCEL_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()

    def _follow(self, process: "subprocess.Popen[bytes]", message: bytes, status: dict[str, Any]) -> None:
        assert process.stdin and process.stdout
        started = time.monotonic()
        with suppress(OSError, ValueError), process:
            process.stdin.write(message)
            process.stdin.flush()
            for line in process.stdout:
                status = status | json.loads(line) | {"seconds": round(time.monotonic() - started, 1)}
                if status["state"] == "running":
                    self._event_stream.publish("render", status)
        if status["state"] == "running":
            failure = {"state": "failed", "message": "The render ended early. The terminal may say why."}
            status |= {"state": "cancelled"} if self._cancelled else failure
        self.files, self._process = [Path(name) for name in status.get("files", ())], None
        self._event_stream.publish("render", status)
