"""The user's script on disk."""

import json
import os
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs, decode_text
from codescan_render.core.limits import MAX_SCRIPT_BYTES
from codescan_render.core.outputs import written_whole
from codescan_render.studio.project_folder import require_inside

BYTE_ORDER_MARK = "\ufeff"
ENCODINGS = "utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be", "utf-8"
"""Those that a byte-order mark can name. UTF-32 is first, since one of its marks starts as UTF-16's does."""


class Conflict(BadInput):
    """The page acted on a script or a film that has changed since."""


class ScriptFile:
    def __init__(self, path: Path) -> None:
        self.path, self.data = path, self._on_disk(path)
        """The file's bytes as they were last read or written, or None if there is no such file yet."""

    @property
    def is_current(self) -> bool:
        return self._on_disk(self.path) == self.data

    @property
    def text(self) -> str:
        return decode_text(self.data or b"", self.path)

    def encoded(self, text: str) -> bytes:
        """Returns `text` with the file's own encoding, byte-order mark and line endings."""
        before = self.data or b""
        marked = next((name for name in ENCODINGS if before.startswith(BYTE_ORDER_MARK.encode(name))), None)
        encoding = marked or json.detect_encoding(before)
        ending = "\r\n" if "\r\n" in before.decode(encoding) else "\n"
        data = (BYTE_ORDER_MARK * bool(marked) + text.replace("\n", ending)).encode(encoding)
        if len(data) > MAX_SCRIPT_BYTES:
            raise BadInput(f"{self.path}: this would be larger than the limit of {MAX_SCRIPT_BYTES >> 20} MB.")
        return data

    def replace(self, data: bytes | None) -> None:
        """Saves the file, or with None removes it. It never overwrites a change that was made elsewhere."""
        if self.data is not None and not os.access(self.path, os.W_OK):
            raise BadInput(f"{self.path}: it is read-only, or gone.")
        if data is None:
            self._require_current()
            self.path.unlink(missing_ok=True)
        else:
            with written_whole(require_inside(self.path.parent, self.path), Inputs()) as draft:
                draft.write_bytes(data)
                self._require_current()
        self.data = data

    def _require_current(self) -> None:
        if not self.is_current:
            raise Conflict(f"{self.path} was changed in an editor meanwhile, and that is kept. Make your change again.")

    @staticmethod
    def _on_disk(path: Path) -> bytes | None:
        try:
            with path.open("rb") as file:
                return file.read(MAX_SCRIPT_BYTES + 1)
        except OSError:
            return None
