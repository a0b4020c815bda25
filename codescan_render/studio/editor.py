"""Saves the page's edits, so that each stands whole or leaves nothing, beside whatever a text editor saves."""

import itertools
import tomllib
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.project.project import Request
from codescan_render.protocol.registry import DEFAULT_FILM
from codescan_render.render.options import Options
from codescan_render.script.files import is_model
from codescan_render.studio.edits.edit import Draft, Edit
from codescan_render.studio.history import History, Snapshot, Step
from codescan_render.studio.project_folder import copy_in, discard, relative
from codescan_render.studio.script_file import Conflict, ScriptFile
from codescan_render.studio.toml_text import pair
from codescan_render.studio.version import Version
from codescan_render.studio.workspace import Workspace

FIRST_SCRIPT = "# Your film. docs/scripts.md is the manual for this file.\n\nversion = 1\n"
FILMS_KEPT = 64
"""The number of versions back that the page may have been showing when it made an edit."""


class Base(NamedTuple):
    """What a step starts from."""

    snapshot: Snapshot
    text: str
    version: Version
    plays: bool
    """Whether the script was known to play to its end."""
    gesture: str | None


class Editor:
    def __init__(self, request: Request, options: Options, tell: Callable[[str, Any], object]) -> None:
        """`tell` is called with each new "state" and "notice" for the page."""
        self.workspace, self._tell = Workspace(request, options, self._publish), tell
        self._history, self._serials = History(), itertools.count()
        self._films = OrderedDict[int, dict[str, Any]]()
        self._latest: Base | None = None
        """The base of the latest step, for as long as that can be amended or taken back."""
        self._waiting: dict[object, Edit] = {}
        """The edits that were made while the script was broken. They are saved when it is mended."""
        self._checks: Iterator[None] = iter(())

    @property
    def state(self) -> dict[str, Any]:
        """The message that tells the page of the script and its film. `State` in page/messages.d.ts is its type."""
        workspace, history = self.workspace, self._history
        return {
            "serial": next(self._serials),
            "film": workspace.film,
            "problem": workspace.problem,
            "script": None if workspace.file.data is None else str(workspace.file.path),
            "undo": history.undos[-1].label if history.undos else None,
            "redo": history.redos[-1].label if history.redos else None,
            "waiting": [edit.model_dump() for edit in self._waiting.values()],
            "takes": [str(path) for path in workspace.takes()],
        }

    def reload(self) -> None:
        """Reads the files again. A change to the script ends the history, since to undo past it would lose it."""
        if not self.workspace.file.is_current:
            self._history = History()
        self._latest, self._checks = None, iter(())
        self.workspace.reload()
        if self._waiting and not self.workspace.problem:
            waiting, self._waiting = self._waiting, {}
            for edit in waiting.values():
                try:
                    self.apply(edit)
                except BadInput as error:
                    self._tell("notice", f"Your change to {edit.label} could not be saved. {error}")
            self._publish()

    def choose(self, output: str | None, take: str | None, *, uncut: bool) -> None:
        self.settle()
        self.workspace.choose(output, take, uncut=uncut)
        self._latest = None

    def apply(self, edit: Edit) -> None:
        """Saves an edit, or raises BadInput and leaves the script as it was before the edit's gesture began."""
        if not self.workspace.file.is_current:
            self.reload()
        amended = self._latest if edit.gesture and self._latest and self._latest.gesture == edit.gesture else None
        if not amended:
            self.settle()
            if (seen := self._films.get(edit.seen or 0)) and (film := self.workspace.film):
                if edit.relies_on(seen) != edit.relies_on(film):
                    raise Conflict("The film has changed since you made that edit, so it was not saved.")
            elif edit.seen:
                raise Conflict("The page was showing an old version of the film, so that edit was not saved.")
        problem, subject = self.workspace.problem, (edit.action, edit.label, getattr(edit, "index", None))
        try:
            if problem and not edit.waits:
                raise BadInput(f"Put this right first: {problem}")
            self._save(edit, amended or self._base(edit), amends=bool(amended))
            self._waiting.pop(subject, None)
        except BadInput:
            if amended and self.workspace.file.is_current:
                self._take_back()
            if not (problem and edit.waits):
                raise
            self._waiting[subject] = edit
            self._publish()
        else:
            if problem:
                self.reload()

    def step_history(self, *, back: bool) -> None:
        """Undoes or redoes a step."""
        if not self.workspace.file.is_current:
            self.reload()
        if not (snapshot := self._history.next_snapshot(back=back)):
            raise BadInput(f"There is nothing to {'undo' if back else 'redo'}.")
        self.workspace.file.replace(snapshot.data)
        self._history.move(back=back)
        self._show(snapshot.request, None)

    def work(self) -> bool:
        """Does a little of the checking that follows a change, and returns whether any was left."""
        try:
            return self.workspace.simulate() or not next(self._checks, True)
        except BadInput as error:
            if self._latest:
                self._tell("notice", f"Your change to {self._history.undos[-1].label} was taken back. {error}")
                self._take_back()
            else:
                self.workspace.fail(str(error))
            return True

    def settle(self) -> None:
        """Finds out whether the film plays to its end, so that a fault is laid to the step that made it."""
        while self.workspace.is_simulating:
            self.work()

    def _base(self, edit: Edit) -> Base:
        workspace, file, version = self.workspace, self.workspace.file, self.workspace.current
        if workspace.problem and not _is_toml(file):
            raise BadInput(workspace.problem)
        if file.data is None:
            text = _first_script(version, workspace.folder)
            version = workspace.open(replace(workspace.request, script=file.path), text)
        else:
            text = file.text
        return Base(Snapshot(file.data, workspace.request), text, version, not workspace.problem, edit.gesture)

    def _save(self, edit: Edit, base: Base, *, amends: bool) -> None:
        workspace, file = self.workspace, self.workspace.file
        with ExitStack() as on_refusal:

            def adopt(source: Path) -> str:
                path, is_new = copy_in(source, workspace.folder)
                if is_new:
                    on_refusal.callback(discard, path)
                return relative(path, workspace.folder)

            def open_film(request: Request, text: str) -> Version:
                return workspace.open(replace(request, script=file.path), text)

            draft = Draft(base.text, base.version, workspace.folder, open_film, adopt)
            unchanged = draft.document.text
            edit.apply(draft)
            if draft.document.text == unchanged:
                if amends:
                    self._take_back()
                return
            version = draft.version
            # A broken script is saved only if this mends it, since the editor that has it open will save over it.
            if not base.plays or (not edit.gesture and _timing(version) != _timing(base.version)):
                list(version.simulation())
            file.replace(file.encoded(draft.document.text))
            on_refusal.pop_all()
        if amends:
            self._history.forget_latest()
        after = Snapshot(file.data, replace(draft.request, script=file.path))
        self._history.add(Step(base.snapshot, after, edit.label))
        # Reading it again from the disk reuses the visit of `version`, and watches the script as it is now.
        self._show(after.request, base)
        if not (draft.request.output and getattr(edit, "scope", ("output",))[:1] == ("output",)):
            self._checks = self._checks_of_outputs(base, after.request)

    def _take_back(self) -> None:
        """Undoes the latest step as if it had never been taken."""
        before = self._history.undos[-1].before
        self.workspace.file.replace(before.data)
        self._history.forget_latest()
        self._show(before.request, None)

    def _show(self, request: Request, latest: Base | None) -> None:
        self.workspace.request, self._latest, self._checks = request, latest, iter(())
        self.workspace.reload()

    def _checks_of_outputs(self, base: Base, request: Request) -> Iterator[None]:
        """Opens each other output, and says so if one that shares the latest step no longer opens because of it."""
        for name in {None, *base.version.script.direction.output} - {request.output}:
            other = replace(request, output=name, take=None, uncut=False)
            try:
                self.workspace.open(other)
            except BadInput as error:
                with suppress(BadInput):
                    self.workspace.open(other, base.text)
                    self._tell("notice", f"This change keeps {name or 'the main film'} from playing. {error}")
            yield

    def _publish(self) -> None:
        if film := self.workspace.film:
            self._films[film["version"]] = film
            if len(self._films) > FILMS_KEPT:
                self._films.popitem(last=False)
        self._tell("state", self.state)


def _first_script(version: Version, folder: Path) -> str:
    """Returns a script in `folder` that gives the same film as a shipped script or a bare model does."""
    path = version.project.script
    keys = {"extends": path.stem if path else DEFAULT_FILM}
    if path and is_model(path):
        keys = {"film": version.script.film, "model": relative(path, folder)}
    return FIRST_SCRIPT + "".join(f"{pair([key], value)}\n" for key, value in keys.items())


def _timing(version: Version) -> object:
    """Returns the cuts and the lengths of the repeated lists. An edit to these is simulated before it is saved."""
    lists = [len(getattr(version.project.settings, key)) for key in version.project.film.repeatable.values()]
    return version.output.cut, lists


def _is_toml(file: ScriptFile) -> bool:
    with suppress(BadInput, RecursionError, ValueError):
        return bool(tomllib.loads(file.text))
    return False
