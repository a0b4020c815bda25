"""The film that the studio has open: its latest good version, what is wrong with a later one, and its edits."""

import itertools
import logging
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.resources import SHIPPED_SCRIPTS
from codescan_render.project.project import Request, script_for
from codescan_render.protocol.registry import DEFAULT_FILM
from codescan_render.render.options import Options
from codescan_render.render.sources import Playbacks
from codescan_render.script.files import OWN_SCRIPT
from codescan_render.studio.document import Document
from codescan_render.studio.project_folder import new_file
from codescan_render.studio.script_file import Conflict, ScriptFile
from codescan_render.studio.summary import summary
from codescan_render.studio.version import Version
from codescan_render.studio.watching import Stamps, Watcher, stamp_of

TAKES = "takes"
FIRST_SCRIPT = '# Your film. docs/scripts.md is the manual for this file.\n\nversion = 1\nextends = "{}"\n'
Change = Callable[[Document, Version], bool | None]
"""Edits a script. It returns False to be called again, with the film opened from the text that it has prepared."""


class Workspace:
    def __init__(self, request: Request, options: Options, changed: Callable[[], object]) -> None:
        """`changed` is called whenever there is something new to tell the page."""
        self._request, self._options, self._changed = request, options, changed
        self._playbacks, self._duration = Playbacks(), request.duration
        self.file: ScriptFile | None = None
        """The user's own script, if there is one yet."""
        self.version: Version | None = None
        self.problem: str | None = None
        self._good: Version | None = None
        """The latest version that is known to play to its end."""
        self._simulation: Iterator[None] | None = None
        self._own: dict[str, Any] = {}
        self.watcher, self._serials = Watcher({}), itertools.count()

    @property
    def folder(self) -> Path:
        return self.file.path.parent if self.file else Path()

    @property
    def current(self) -> Version:
        if self.version is None:
            raise Conflict(self.problem)
        return self.version

    @property
    def state(self) -> dict[str, Any]:
        """The message that tells the page of the script and its film. `State` in page/messages.d.ts is its type."""
        file = self.file
        return {
            "serial": next(self._serials),
            "film": self.version and summary(self.version, self.folder, self._own),
            "problem": self.problem,
            "script": file and str(file.path),
            "revision": file and file.revision,
            "undo": file.undos[-1].label if file and file.undos else None,
            "redo": file.redos[-1].label if file and file.redos else None,
            "takes": [str(path) for path in self.takes()],
        }

    def takes(self) -> list[Path]:
        given = [Path(self._request.take)] if self._request.take else []
        return list(dict.fromkeys([*sorted((self.folder / TAKES).glob("[!.]*.json")), *given]))

    def reload(self) -> None:
        """Reads everything again. If that fails, the last good version stays."""
        stamps, earlier = {OWN_SCRIPT.absolute(): stamp_of(OWN_SCRIPT)}, self.watcher.stamped_anew()
        try:
            path = script_for(self._request)
            if path is None or path.parent == SHIPPED_SCRIPTS:
                self.file = None
            else:
                stamps[path.absolute()] = stamp_of(path)
                self.file = self.file if self.file and self.file.path == path else ScriptFile(path)
                self.file.refresh()
            self.version = self._open(self._request, stamps)
            self.problem, self._simulation = None, self.version.simulation()
            # The file may have been saved again since it was opened, which the watcher is about to notice.
            with suppress(BadInput, ValueError):
                self._own = tomllib.loads(self.file.text) if self.file else {}
        except Exception as error:
            self.problem = error_message(error)
            # The fix may be made in a file that this attempt did not reach, so the earlier files stay watched.
            stamps = earlier | stamps
        self.watcher = Watcher(stamps)
        self._changed()

    def choose(self, **choices: Any) -> None:
        """Shows another output or take, unless it cannot be opened."""
        request = replace(self._request, **choices)
        # A take alone would be played on the bare page, and not on the film in which it was performed.
        if request.take != self._request.take:
            script = request.script if request.take is None else self.current.project.script or request.script
            request = replace(request, script=script, duration=None if request.take else self._duration)
        self._open(request, {})
        self._request, self._good = request, None
        self.reload()

    def simulate(self) -> bool:
        """Simulates a few more ticks of the visit, and returns whether any were left."""
        if self._simulation is None:
            return False
        if next(self._simulation, True):
            self._simulation, self._good = None, self.version
        return True

    def fail(self, problem: str) -> None:
        """Goes back to the last good version, since the one that is shown has turned out not to play."""
        if (self.problem, self.version) != (problem, self._good):
            self.problem, self._simulation, self.version = problem, None, self._good
            self._changed()

    def edit(self, revision: str | None, change: Change, label: str, gesture: str | None, *, repairs: bool) -> None:
        """Saves a change to the script that the page saw as `revision`, unless the film could not be opened with it.

        With `repairs`, the change does not depend on the version that is shown, and so may be made to a broken script.
        """
        self._require_current(revision)
        file, request, version = self.file, self._request, self.current
        if self.problem and not (repairs and _is_toml(file)):
            raise BadInput(f"Put this right first: {self.problem}")
        if file is None:
            path = new_file(Path(), OWN_SCRIPT)
            extended = version.project.script.stem if version.project.script else DEFAULT_FILM
            path.write_text(FIRST_SCRIPT.format(extended), encoding="utf-8")
            file, request = ScriptFile(path), replace(request, script=path)
        try:
            document = Document(file.text)
            if change(document, version) is False:
                change(document, self._open(request, {}, {file.path: document.text}))
            version = self._open(request, {}, {file.path: document.text})
            if gesture is None and _timing(version) != _timing(self.current):
                list(version.simulation())
            file.write(document.text, label, gesture)
        except BaseException:
            if file is not self.file:
                file.path.unlink()
            raise
        # Reading it again from the disk reuses the visit of `version`, and watches the script as it is now.
        self.file, self._request = file, request
        self.reload()

    def step_history(self, revision: str | None, *, back: bool) -> None:
        """Undoes or redoes an edit."""
        self._require_current(revision)
        if self.file:
            self.file.step_history(back=back)
            self.reload()

    def _require_current(self, revision: str | None) -> None:
        if self.file:
            known = self.file.revision
            self.file.refresh()
            if self.file.revision != known:
                self.reload()
        elif script_for(self._request) != self.current.project.script:
            self.reload()
        if self.file and self.file.revision != revision:
            raise self.file.conflict()

    def _open(self, request: Request, stamps: Stamps, texts: dict[Path, str] | None = None) -> Version:
        return Version(request, self._options, self._playbacks, stamps, texts or {})


def error_message(error: Exception) -> str:
    """Returns what the page shows of an error. A fault of our own is logged too, and does not stop the studio."""
    if isinstance(error, BadInput | RenderFailed):
        return str(error)
    logging.getLogger(__name__).error("The studio met a fault of its own.", exc_info=error)
    return f"The renderer failed with {type(error).__name__}: {error}"


def _is_toml(file: ScriptFile | None) -> bool:
    with suppress(BadInput, RecursionError, ValueError):
        return file is None or bool(tomllib.loads(file.text))
    return False


def _timing(version: Version) -> object:
    """Returns the cuts and the lengths of the repeated lists. An edit to these is simulated before it is saved."""
    lists = [len(getattr(version.project.settings, key)) for key in version.project.film.repeatable.values()]
    return version.output.cut, lists
