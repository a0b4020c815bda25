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
from codescan_render.studio.bulletin import Bulletin
from codescan_render.studio.folder import inside, numbered

NAMED = {"script", "output", "overlay_only", "take", "quality"}
"""The options that a render's name shows in words."""
UNSEEN = {"jobs", "device", "cache", "scheduler"}
"""The options that say only how the work is done."""


class FilmCommand(NamedTuple):
    """What `film` would be asked for."""

    request: Request
    out: str | None = None
    each: Path | None = None
    start: str = "0"
    end: str | None = None
    options: Options = Options()


def destination(command: FilmCommand, project: Project, script: Script, folder: Path, *, draft: bool) -> str:
    """Returns the name of the render's file. A finished film, as a plain `film` writes it, is replaced only by itself.

    `command.out` is the user's own name for what the command asked for, so only the page's choices are added to it.
    """
    request, options = project.request, command.options

    def finished(output: str | None) -> Path:
        """Returns an output's file without its ending."""
        own = script.delivery(output).file
        return Path(own).with_suffix("") if own else folder / "out" / "-".join(filter(None, [project.name, output]))

    take, quality = Path(request.take or "").stem, "draft" if draft else None
    if command.out and (command.request.output == request.output or f"{{{OUTPUT}}}" in command.out):
        same = Path(request.take or "") == Path(command.request.take or "")
        name, tags = command.out, [None if same else take or "script", quality]
    else:
        name = default_file(project, options, folder)
        tags = [take, quality or request.quality, _digest_of_changes(command._replace(request=request))]
    if not any(tags):
        return name
    path, taken = Path(name), {_spelled(finished(output)) for output in (None, *script.direction.output)}
    tagged = path.with_stem("-".join(filter(None, [path.stem, *tags])))
    free = next(one for one in numbered(tagged) if _spelled(one.with_suffix("")) not in taken)
    return f"{free}{'/' * name.endswith(('/', os.sep))}"


def _spelled(path: Path) -> str:
    return os.path.realpath(path).casefold()


def _digest_of_changes(command: FilmCommand) -> str | None:
    """Returns a short digest of the other options that change the film, if any is given."""

    def values(one: FilmCommand) -> dict[str, Any]:
        return asdict(one.request) | asdict(one.options) | {"start": one.start, "end": one.end}

    plain = values(FilmCommand(Request()))
    shown = {key: value for key, value in values(command).items() if value != plain[key] and key not in NAMED | UNSEEN}
    return hashlib.sha256(json.dumps(shown, default=str).encode()).hexdigest()[:6] if shown else None


class Rendering:
    def __init__(self, bulletin: Bulletin) -> None:
        self._bulletin = bulletin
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
        inside(folder, Path(out))
        self._cancelled = False
        self._process = process = start_child(render_process.__name__)
        news = {"state": "running", "output": request.output, "done": 0, "total": 0, "seconds": 0}
        self._bulletin.publish("render", news)
        message = pickle.dumps(tuple(command._replace(request=request, out=out)))
        threading.Thread(target=self._follow, args=(process, message, news), daemon=True).start()

    def cancel(self) -> None:
        """Stops the render, and waits until it has cleared up."""
        if (process := self._process) and process.stdin:
            self._cancelled = True
            with suppress(OSError):
                process.stdin.close()
            try:
                process.wait(2 * render_process.PATIENCE_SECONDS)
            except subprocess.TimeoutExpired:
                process.kill()

    def _follow(self, process: "subprocess.Popen[bytes]", message: bytes, news: dict[str, Any]) -> None:
        assert process.stdin and process.stdout
        started = time.monotonic()
        with suppress(OSError, ValueError), process:
            process.stdin.write(message)
            process.stdin.flush()
            for line in process.stdout:
                news = news | json.loads(line) | {"seconds": round(time.monotonic() - started, 1)}
                if news["state"] == "running":
                    self._bulletin.publish("render", news)
        if news["state"] == "running":
            failure = {"state": "failed", "message": "The render ended early. The terminal may say why."}
            news |= {"state": "cancelled"} if self._cancelled else failure
        self.files, self._process = [Path(name) for name in news.get("files", ())], None
        self._bulletin.publish("render", news)
