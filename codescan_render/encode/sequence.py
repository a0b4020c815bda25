"""A folder of PNG files, from segments whose packets are those files."""

import re
import tempfile
from collections.abc import Sequence
from pathlib import Path

from codescan_render.encode.segments import packets_of


def frame_name(number: int) -> str:
    return f"frame_{number:06}.png"


def write_sequence(segments: Sequence[Path], folder: Path, numbers: range) -> None:
    """Takes the place of an earlier sequence in `folder`, once every frame is written. Other files stay."""
    names = [frame_name(number) for number in numbers]
    with tempfile.TemporaryDirectory(".part", ".frames.", folder) as drafts:
        for name, packet in zip(names, packets_of(segments), strict=True):
            Path(drafts, name).write_bytes(memoryview(packet))
        for name in names:
            Path(drafts, name).replace(folder / name)
    for name in {path.name for path in folder.iterdir()}.difference(names):
        if re.fullmatch(r"frame_[0-9]{6}\.png", name):
            (folder / name).unlink()
