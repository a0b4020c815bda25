"""Cuts a film into segments, and names each by all that decides its bytes."""

import hashlib
import importlib.metadata
import os
import platform
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codescan_render.core.errors import RenderFailed
from codescan_render.core.inputs import Asset
from codescan_render.core.resources import PACKAGE, SHADERS
from codescan_render.protocol.film import AnyFilm
from codescan_render.protocol.registry import film_named
from codescan_render.render.exposure import Exposure, parts_of

if TYPE_CHECKING:
    from codescan_render.gl.platform.context import Driver

SEGMENT_SECONDS = Fraction(1, 2)
"""Short, so that a shot is shared evenly among workers and an edit redraws little that it did not change."""
FEWEST_FRAMES = 6
CODE = "codescan-render"
"""The key of the code's digest in a renderer's identity."""
SHORTCUTS = "shortcuts"
"""The key that says whether a renderer takes them."""
SHADER_KINDS = (".glsl", ".vert", ".frag")
DRIVER_VARIABLES = ("GALLIVM_PERF", "LP_PERF")
"""The environment variables with which llvmpipe draws other pixels."""
LIBRARIES = (
    "av",
    "coloraide",
    "cssselect2",
    "DracoPy",
    "numpy",
    "OpenEXR",
    "Pillow",
    "pillow-heif",
    "PyOpenGL",
    "resvg-py",
    "scikit-robot-pyrender",
    "scipy",
    "tinycss2",
    "trimesh",
    "uharfbuzz",
    "freetype-py",
    "fonttools",
    "icu4py",
    "python-bidi",
)
"""The libraries that touch a pixel."""


def segments_of(numbers: range, fps: Fraction, cuts: Sequence[int] = (0,)) -> list[range]:
    """Parts some frames on a grid that is fixed to the first frame of each cut.

    So every range of a film shares its segments, and so does a cut that has moved. The frames that are left over at a
    cut's end join its last segment, since many short ones would raise the peak bit rate.
    """
    length = max(round(fps * SEGMENT_SECONDS), FEWEST_FRAMES)
    starts = [start for cut, end in pairwise(cuts) for start in range(cut, max(end - length + 1, cut + 1), length)]
    starts += range(cuts[-1] + max(numbers.start - cuts[-1], 0) // length * length, numbers.stop, length)
    edges = [numbers.start, *(start for start in starts if numbers.start < start < numbers.stop), numbers.stop]
    return [range(*pair) for pair in pairwise(edges)]


class Code:
    """The renderer's own Python, shaders and tables. Its fonts and packs are named in the frames that show them."""

    def __init__(self, package: Path = PACKAGE, shaders: Path = SHADERS) -> None:
        named = {path.relative_to(package): path for kind in ("*.py", "*.npz") for path in package.rglob(kind)}
        named |= {path.relative_to(shaders.parent): path for path in shaders.rglob("*") if path.suffix in SHADER_KINDS}
        # An editor leaves hidden files and dangling links beside the one that it has open.
        files = {name: Asset.at(path) for name, path in sorted(named.items()) if path.is_file() and path.stat().st_size}
        self.files = tuple(files.values())
        listing = [(name.as_posix(), asset.digest) for name, asset in files.items()]
        self.digest = hashlib.sha256(repr(listing).encode()).hexdigest()[:12]


class PluginVersion(NamedTuple):
    """The Python and the shaders of a film from another package, which a segment's key and its job both carry."""

    name: str
    digest: str

    @classmethod
    def of(cls, film: AnyFilm) -> "PluginVersion | None":
        plugin = film.plugin
        return cls(plugin.name, Code(plugin.package, plugin.package).digest) if plugin else None

    def files(self) -> tuple[Asset, ...]:
        """Returns the film's code as this machine has it. Raises RenderFailed if that is another version."""
        plugin = film_named(self.name).plugin
        if plugin and (code := Code(plugin.package, plugin.package)).digest == self.digest:
            return code.files
        cause = f'The code or shaders of the film "{self.name}" changed during the render, or a worker has others'
        raise RenderFailed(f"{cause}. Install the same version on every machine, and run the command again.")


def renderer_identity(driver: "Driver") -> dict[str, str]:
    """Two renderers that agree in all of this draw a description alike."""
    return {
        CODE: Code().digest,
        "Python": f"{'.'.join(platform.python_version_tuple()[:2])} on {platform.machine()}",
        **{library: importlib.metadata.version(library) for library in LIBRARIES},
        "driver": f"{driver.renderer}, OpenGL {driver.version}",
        SHORTCUTS: "on" if driver.takes_shortcuts else "off",
        **{variable: os.environ.get(variable, "") for variable in DRIVER_VARIABLES},
    }


def segment_key(setting: Sequence[object], exposures: Sequence[Exposure]) -> str:
    """Hashes a segment's frames, and in `setting`, all else that decides its bytes."""
    digest = hashlib.sha256(repr(setting).encode())
    # Most parts of a frame are the very objects that were in the frame before, so each is spelled out only once.
    spelled: dict[int, str] = {}
    for exposure in exposures:
        for samples, weight in parts_of(exposure):
            for parts in (parts for scene, overlay in samples for parts in (scene or (), overlay)):
                spelled |= {id(part): repr(part) for part in parts if id(part) not in spelled}
                digest.update(f"[{', '.join(spelled[id(part)] for part in parts)}]".encode())
            digest.update(f"{weight}".encode())
        digest.update(b"\n")
    return digest.hexdigest()[:32]
