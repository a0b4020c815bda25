"""The film that the studio has open: its latest good version, and what is wrong with a later one."""

import logging
import os
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.project.project import Request, script_for
from codescan_render.protocol.registry import is_shipped
from codescan_render.render.options import Options
from codescan_render.render.sources import LiveSources
from codescan_render.script.files import OWN_SCRIPT, is_model
from codescan_render.studio.project_folder import numbered
from codescan_render.studio.script_file import Conflict, ScriptFile
from codescan_render.studio.summary import summary
from codescan_render.studio.version import Version
from codescan_render.studio.watching import Stamps, Watcher, stamp_of

TAKES = "takes"


class Workspace:
    def __init__(self, request: Request, options: Options, changed: Callable[[], object]) -> None:
        """`changed` is called whenever there is something new to tell the page."""
        self.request, self._options, self._changed = request, options, changed
        self._live, self._first = LiveSources(), request
        self.file = ScriptFile(OWN_SCRIPT)
        """The user's own script, or if there is none yet, the file that the first edit will make."""
        self.version: Version | None = None
        self.film: dict[str, Any] | None = None
        """The summary of `version`."""
        self.problem: str | None = None
        self._good: tuple[Version | None, dict[str, Any] | None] = None, None
        """The latest version that is known to play to its end, with its summary."""
        self._simulation: Iterator[None] | None = None
        self.watcher = Watcher({})

    @property
    def folder(self) -> Path:
        return self.file.path.parent

    @property
    def current(self) -> Version:
        if self.version is None:
            raise Conflict(self.problem)
        return self.version

    @property
    def is_simulating(self) -> bool:
        return self._simulation is not None

    def takes(self) -> list[Path]:
        given = [Path(self._first.take)] if self._first.take else []
        return list(dict.fromkeys([*sorted((self.folder / TAKES).glob("[!.]*.json")), *given]))

    def reload(self) -> None:
        """Reads everything again. If that fails, the last good version stays."""
        stamps, earlier = {OWN_SCRIPT.absolute(): stamp_of(OWN_SCRIPT)}, self.watcher.stamped_anew()
        try:
            path = script_for(self.request)
            if path is None or is_shipped(path) or is_model(path):
                path = next(path for path in numbered(OWN_SCRIPT) if not os.path.lexists(path))
            stamps[path.absolute()], self.file = stamp_of(path), ScriptFile(path)
            version, own = self.open(self.request, stamps=stamps), {}
            # The file may have been saved again since it was opened, which the watcher is about to notice.
            with suppress(BadInput, ValueError):
                own = tomllib.loads(self.file.text)
            self.version, self.film = version, summary(version, self.folder, own)
            self.problem, self._simulation = None, version.simulation()
        except Exception as error:
            self.problem = error_message(error)
            # The fix may be made in a file that this attempt did not reach, so the earlier files stay watched.
            stamps = earlier | stamps
        self.watcher = Watcher(stamps)
        self._changed()

    def choose(self, output: str | None, take: str | None, *, uncut: bool) -> None:
        """Shows another output or take, unless it cannot be opened. Only a take is shown `uncut`."""
        uncut = uncut if take else self._first.uncut and not self._first.take
        request = replace(self.request, output=output, take=take, uncut=uncut)
        # A take alone would be played on the bare page, and not on the film in which it was performed.
        if str(request.take) != str(self.request.take):
            script = request.script if take is None else self.current.project.script or request.script
            request = replace(request, script=script, duration=None if take else self._first.duration)
        self.open(request)
        self.request, self._good = request, (None, None)
        self.reload()

    def simulate(self) -> bool:
        """Simulates a few more ticks of the visit, and returns whether any were left. It may raise BadInput."""
        if self._simulation is None:
            return False
        if next(self._simulation, True):
            self._simulation, self._good = None, (self.version, self.film)
        return True

    def fail(self, problem: str) -> None:
        """Goes back to the last good version, since the one that is shown has turned out not to play."""
        if (self.problem, self.version) != (problem, self._good[0]):
            self.problem, self._simulation, (self.version, self.film) = problem, None, self._good
            self._changed()

    def open(self, request: Request, text: str | None = None, stamps: Stamps | None = None) -> Version:
        """Opens a film. A `text` is read in place of the user's script."""
        texts = {} if text is None else {self.file.path: text}
        return Version(request, self._options, self._live, {} if stamps is None else stamps, texts)


def error_message(error: Exception) -> str:
    """Returns what the page shows of an error. A fault of our own is logged too, and does not stop the studio."""
    if isinstance(error, BadInput | RenderFailed):
        return str(error)
    logging.getLogger(__name__).error("The studio met a fault of its own.", exc_info=error)
    return f"The renderer failed with {type(error).__name__}: {error}"
