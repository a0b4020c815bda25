"""The comments with which `init` starts the script of a user's model: what is in it, and examples that use that."""

import itertools
import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from codescan_render.core.inputs import Inputs
from codescan_render.films.scene import packs
from codescan_render.films.scene.settings import Settings
from codescan_render.films.scene.staging import Staged

MOST_LISTED, LONGEST_NAME, DEEPEST = 2000, 200, 12
"""These keep the script well within the size that a script may have."""

EXAMPLES = """\
# ── Make it yours: take the # off what you want. docs/scenes.md is the manual, and settings-scene.md has every key. ──

# environment = "studio" # Or an .exr, an .hdr or a colour.
# background = "transparent"
# tone.exposure = 1.2

# [palette]
# background = "#101418"
# accent = "#ffb224"

# [materials.{material}]
# colour = "tomato"

# [screens] # A clip or a picture, on a node or a material.
# {node} = "demo.mp4"

# [[cut]]
# length = 4
# camera = {{ look_at = {node}, orbit = [[-20, 5, 1.5], [20, 10, 1.2]] }}
# animate = {{ nodes.{node}.turn = [0, 90] }}
# title = {{ text = "Your headline", place = "lower third" }}"""


def starter(path: Path) -> str:
    model = packs.open_scene(Settings(model=path), packs.BUILT_IN, Inputs())[1]
    names = {index: name for name, index in model.nodes.items()}
    largest = max(model.model.parts, key=lambda part: len(part.surface.geometry.faces))
    size = " × ".join(f"{side:.3g}" for side in np.ptp(model.box, axis=0))
    playing = {track.animation for track in model.model.all_tracks}
    animations = enumerate(model.original.animation_names)
    sections = [
        f"# ── In the model, which is {size} in its own units ".ljust(120, "─"),
        _section("Cameras", map(_quoted, model.cameras)),
        _section("Animations", (_quoted(name) + " (plays)" * (index in playing) for index, name in animations)),
        _section("Nodes", ("  " * min(depth, DEEPEST) + _quoted(names[node]) for node, depth in _tree(model))),
        _section("Materials", map(_quoted, model.materials)),
    ]
    examples = EXAMPLES.format(node=_quoted(names[largest.node]), material=_quoted(largest.surface.material.name))
    return "\n\n".join([*sections, examples])


def _quoted(name: str) -> str:
    """Returns a name as a TOML string, which is a key too, and which cannot end its comment."""
    return (
        json.dumps(name[:LONGEST_NAME], ensure_ascii=False).replace("\x7f", r"\u007f").encode(errors="replace").decode()
    )


def _section(title: str, items: Iterable[str]) -> str:
    lines = list(itertools.islice(items, MOST_LISTED + 1))
    lines[MOST_LISTED:] = ["and more"] if lines[MOST_LISTED:] else []
    return "\n".join([f"# {title}:{' none' * (not lines)}", *(f"#   {line}" for line in lines)])


def _tree(model: Staged) -> Iterator[tuple[int, int]]:
    """Yields each node in the scene with its depth, and each parent before its children."""
    children: dict[int, list[int]] = {}
    for node in np.concatenate(model.model.generations).tolist():
        children.setdefault(int(model.model.parents[node]), []).append(node)
    waiting = [(0, 0)]
    while waiting:
        yield (found := waiting.pop())
        waiting += [(child, found[1] + 1) for child in reversed(children.get(found[0], []))]
