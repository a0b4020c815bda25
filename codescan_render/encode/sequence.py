"""Writes a PNG sequence, from segments in which each packet is a PNG file. A folder holds the frames of one film.

Each frame carries a tag: a text chunk with its number, rate and shot, and a digest of the rest of the file. The tag
proves that we wrote the file, and that nobody has renamed or retouched it, so a later film may remove it.
"""

import hashlib
import json
import re
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.outputs import require_replaceable, require_writable, written_together
from codescan_render.core.units import Size
from codescan_render.encode.codecs import Encoding
from codescan_render.encode.segments import packets_of

_HEADER = 33
"""The length of a PNG's signature and its IHDR chunk, in bytes. The tag follows them."""
_KEYWORD = "codescan-render"
_NAME = re.compile(r"frame_([0-9]{6}|[1-9][0-9]{6,})\.png")


class _FrameTag(NamedTuple):
    number: int
    fps: str
    alpha: bool
    shot: str | None
    digest: str


class PngSequence(NamedTuple):
    """Some of a film's frames, and the folder that they go in."""

    folder: Path
    encoding: Encoding
    numbers: Sequence[int]
    film: range
    """All of the film's frames."""
    shots: Mapping[str, range]

    def require_writable(self, inputs: Inputs) -> Path:
        """Refuses, before any frame is drawn, what `write` would. Returns the folder that the frames will be in."""
        first, *others = map(self._path, self.numbers)
        for frame in others:
            require_replaceable(frame, inputs)
        folder = require_writable(first, inputs)
        self._stale(inputs)
        return folder

    def write(self, segments: Sequence[Path], inputs: Inputs) -> None:
        """Replaces these frames once every one is written, and then removes those that the film no longer has."""
        with written_together(list(map(self._path, self.numbers)), inputs) as drafts:
            for number, draft, packet in zip(self.numbers, drafts, packets_of(segments), strict=True):
                draft.write_bytes(self._tagged(number, bytes(packet)))
            # A frame may have been retouched while the film was being drawn.
            stale = self._stale(inputs)
        for frame in stale:
            frame.unlink(missing_ok=True)

    def _path(self, number: int) -> Path:
        return self.folder / f"frame_{number:06}.png"

    def _tagged(self, number: int, png: bytes) -> bytes:
        shot = next((name for name, frames in self.shots.items() if number in frames), None)
        tag = _FrameTag(number, str(self.encoding.fps), self.encoding.codec.alpha, shot, _digest(png))
        chunk = f"tEXt{_KEYWORD}\0{json.dumps(tag._asdict())}".encode()
        return png[:_HEADER] + (len(chunk) - 4).to_bytes(4) + chunk + zlib.crc32(chunk).to_bytes(4) + png[_HEADER:]

    def _stale(self, inputs: Inputs) -> list[Path]:
        """Returns the frames to remove. Refuses a folder that would still hold frames of another film."""
        written, stale = set(self.numbers), []
        whole_shots = {name for name, frames in self.shots.items() if written.issuperset(frames)}
        for path in sorted(self.folder.glob("frame_*.png")):
            if not (named := _NAME.fullmatch(path.name)) or (number := int(named[1])) in written:
                continue
            size, tag = _read_header(path)
            if len(written) < len(self.film):
                self._require_alike(path, size, tag)
            if number in self.film:
                # It stays, unless it belonged to a shot that is being written whole and no longer covers this number.
                if not (tag and tag.shot in whole_shots and _is_untouched(path, number)):
                    continue
            elif not _is_untouched(path, number):
                raise BadInput(
                    f"{path}: this film ends at frame {self.film[-1]}, and codescan-render cannot tell that it wrote "
                    "this later frame. Move or delete the later frames, or name another --out."
                )
            require_replaceable(path, inputs)
            stale.append(path)
        return stale

    def _require_alike(self, path: Path, size: Size | None, tag: _FrameTag | None) -> None:
        """Refuses a frame whose size, rate or alpha differs from those of the frames that are being written."""
        if size not in (None, self.encoding.size):
            unlike = f"is {size}, and the new ones are {self.encoding.size}"
        elif tag and tag.fps != str(self.encoding.fps):
            unlike = f"is of a film at {tag.fps} fps, and the new ones are at {self.encoding.fps}"
        elif tag and tag.alpha != self.encoding.codec.alpha:
            unlike = f"was rendered {'with' if tag.alpha else 'without'} --overlay-only or a transparent background"
        else:
            return
        raise BadInput(f"{path}: this frame {unlike}. Render the whole film, empty the folder, or name another --out.")


def _read_header(path: Path) -> tuple[Size | None, _FrameTag | None]:
    """Returns a file's size if it is a PNG, and its tag if it has one, which is yet to be verified."""
    size = tag = None
    with suppress(OSError, ValueError, TypeError, KeyError, Image.DecompressionBombError):
        if path.is_file():
            with Image.open(path, formats=["PNG"]) as image:
                size = Size(*image.size)
                tag = _FrameTag(**json.loads(image.info[_KEYWORD]))
    return size, tag


def _is_untouched(path: Path, number: int) -> bool:
    """Whether the file is, byte for byte, one that we wrote under this name. We never write a link."""
    _, tag = _read_header(path)
    if not tag or tag.number != number or path.is_symlink():
        return False
    png = path.read_bytes()
    after_tag = _HEADER + 12 + int.from_bytes(png[_HEADER : _HEADER + 4])
    return tag.digest == _digest(png[:_HEADER] + png[after_tag:])


def _digest(png: bytes) -> str:
    return hashlib.sha256(png).hexdigest()[:32]
