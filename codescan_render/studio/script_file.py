"""The script on disk, and the history of what the page has done to it."""

import hashlib
import json
import os
from collections import deque
from pathlib import Path
from typing import NamedTuple

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs, decode_text
from codescan_render.core.limits import MAX_SCRIPT_BYTES
from codescan_render.core.outputs import written_whole
from codescan_render.studio.project_folder import require_inside

UNDO_STEPS = 200
BYTE_ORDER_MARK = "\ufeff"
ENCODINGS = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8"
"""Those that a byte-order mark can name. UTF-32 is first, since one of its marks starts as UTF-16's does."""


class Conflict(BadInput):
    """The page acted on a script or a film that has changed since."""


class HistoryStep(NamedTuple):
    data: bytes
    """The script's bytes once this step has been undone, or redone."""
    label: str
    gesture: str | None = None
    """Edits that share a gesture, such as one drag of a slider, are one step."""


class ScriptFile:
    def __init__(self, path: Path) -> None:
        self.path, self._data = path, b""
        self.undos, self.redos = deque[HistoryStep](maxlen=UNDO_STEPS), deque[HistoryStep]()
        self.refresh()

    @property
    def revision(self) -> str:
        return hashlib.sha256(self._data).hexdigest()[:16]

    @property
    def text(self) -> str:
        return decode_text(self._data, self.path)

    def refresh(self) -> None:
        """Reads the file. A change made elsewhere ends the history, since to undo past it would lose it."""
        if (data := self._on_disk()) != self._data:
            self._data = data
            self.undos.clear()
            self.redos.clear()

    def write(self, text: str, label: str, gesture: str | None) -> None:
        """Saves `text` with the file's own encoding, byte-order mark and line endings."""
        before = self._data
        marked = next((name for name in ENCODINGS if before.startswith(BYTE_ORDER_MARK.encode(name))), None)
        encoding = marked or json.detect_encoding(before)
        ending = "\r\n" if "\r\n" in before.decode(encoding) else "\n"
        data = (BYTE_ORDER_MARK * bool(marked) + text.replace("\n", ending)).encode(encoding)
        if len(data) > MAX_SCRIPT_BYTES:
            raise BadInput(f"{self.path}: this would be larger than the limit of {MAX_SCRIPT_BYTES >> 20} MB.")
        if text == self.text:
            return
        self._replace(data)
        if not (gesture and self.undos and self.undos[-1].gesture == gesture):
            self.undos.append(HistoryStep(before, label, gesture))
        self.redos.clear()

    def step_history(self, *, back: bool) -> None:
        """Undoes or redoes one step."""
        steps, opposite = (self.undos, self.redos) if back else (self.redos, self.undos)
        if not steps:
            raise BadInput(f"There is nothing to {'undo' if back else 'redo'}.")
        left = self._data
        self._replace(steps[-1].data)
        opposite.append(HistoryStep(left, steps.pop().label))

    def conflict(self) -> Conflict:
        return Conflict(f"{self.path} was changed in an editor meanwhile, and that is kept. Make your change again.")

    def _on_disk(self) -> bytes:
        try:
            with self.path.open("rb") as file:
                return file.read(MAX_SCRIPT_BYTES + 1)
        except OSError:
            return b""

    def _replace(self, data: bytes) -> None:
        if not os.access(self.path, os.W_OK):
            raise BadInput(f"{self.path}: it is read-only, or gone.")
        with written_whole(require_inside(self.path.parent, self.path), Inputs()) as draft:
            draft.write_bytes(data)
            if self._on_disk() != self._data:
                raise self.conflict()
        self._data = data
