"""Cuts a film into segments, and names each by all that decides its bytes."""

import hashlib
import importlib.metadata
import platform
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from codescan_render.render.exposure import Exposure

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver

SEGMENT_SECONDS = Fraction(1, 2)
"""Short, so that a shot is shared evenly among workers and an edit redraws little that it did not change."""
FEWEST_FRAMES = 6
PACKAGE = Path(__file__).parent.parent
LIBRARIES = ("av", "DracoPy", "numpy", "Pillow", "PyOpenGL", "scikit-robot-pyrender", "scipy", "trimesh")
"""Those that touch a pixel."""


def segments_of(numbers: range, fps: Fraction) -> list[range]:
    """`numbers`, cut on a grid that is fixed to the film's start, so that all its ranges share their segments."""
    length = max(round(fps * SEGMENT_SECONDS), FEWEST_FRAMES)
    cuts = range(numbers.start - numbers.start % length, numbers.stop, length)
    return [range(max(cut, numbers.start), min(cut + length, numbers.stop)) for cut in cuts]


def code_digest(package: Path = PACKAGE) -> str:
    """Of the renderer's own Python, shaders and tables. Its fonts and packs are named in the frames that show them."""
    files = {*package.rglob("*.py"), *package.rglob("*.npz"), *(package / "shaders").rglob("*")}
    digest = hashlib.sha256()
    for path in sorted(filter(Path.is_file, files)):
        digest.update(bytes(path.relative_to(package)) + hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()[:12]


def renderer_identity(driver: "Driver") -> dict[str, str]:
    """Two renderers that agree in all of this draw a description alike."""
    return {
        "codescan-render": code_digest(),
        "Python": f"{'.'.join(platform.python_version_tuple()[:2])} on {platform.machine()}",
        **{library: importlib.metadata.version(library) for library in LIBRARIES},
        "driver": f"{driver.renderer}, OpenGL {driver.version}",
    }


def segment_key(setting: Sequence[object], exposures: Sequence[Exposure]) -> str:
    """`setting` is all that decides a segment's bytes besides its frames."""
    digest = hashlib.sha256(repr(setting).encode())
    # Most of an overlay's items are the very objects that were in the frame before.
    items = {id(item): item for exposure in exposures for frame in exposure for item in frame.overlay}
    spelled = {place: repr(item) for place, item in items.items()}
    for exposure in exposures:
        for scene, overlay in exposure:
            digest.update(f"({scene!r}, [{', '.join(spelled[id(item)] for item in overlay)}])".encode())
        digest.update(b"\n")
    return digest.hexdigest()[:32]
