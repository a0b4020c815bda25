"""Puts any model in place of the pack's figure, sized and stood on the floor."""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.assets.animation_choice import compatible_animations, playing
from codescan_render.assets.model import Model, open_model
from codescan_render.assets.model_files import SideFile, side_files
from codescan_render.assets.scene_graph import grafted, with_roots
from codescan_render.core.errors import BadInput, BadSetting, suggest
from codescan_render.core.inputs import Asset, Inputs
from codescan_render.films.codescan.settings import Figure
from codescan_render.geometry.transforms import Array, box_around, turn

FEET, HEIGHT = (0.0, 0.0, 3.685), 1.535
"""The point between the built-in figure's feet, and its height. They serve for a pack that has no figure."""
MAX_BREADTH, MAX_GIRTH = 0.8, 0.5
"""With no height given, a model's breadth and girth stay within these shares of the height of the pack's figure."""
SET_BACK = 2.2
"""A low model would stand under the frame. It moves this far towards the wall, times the share of height it lacks."""
POSES = 12
"""An animated model is measured at this many moments of its loop."""


class FigureDesign(NamedTuple):
    """The `figure` settings with their file opened. The default is the pack's figure, untouched."""

    visible: bool = True
    model: Asset | None = None
    height: float | None = None
    turn: float = 0.0
    clips: tuple[int, ...] = ()
    """The indices of the animation clips that `model` plays."""
    sides: tuple[SideFile, ...] = ()
    """The files that `model` names."""

    @classmethod
    def of(cls, figure: Figure, inputs: Inputs) -> "FigureDesign":
        if not figure.visible:
            return cls(visible=False)
        if figure.model is None:
            if figure.animation is not None:
                raise BadSetting("figure.animation", "this chooses among the animations of figure.model. Set that too.")
            return cls(height=figure.height, turn=figure.turn)
        sides = side_files(inputs.asset(figure.model), inputs)
        model = inputs.load(lambda asset: open_model(asset, sides), figure.model)
        names = model.animation_names
        if figure.animation is not None and figure.animation not in names:
            advice = suggest(figure.animation, names) if names else "It has none."
            raise BadSetting("figure.animation", f'{figure.model.name} has no animation "{figure.animation}". {advice}')
        wanted = (clip for clip, name in enumerate(names) if figure.animation in (None, name))
        return cls(True, model.asset, figure.height, figure.turn, compatible_animations(model, wanted), sides)


class Stance(NamedTuple):
    """Where a model stands and how large it is, over its whole animation."""

    feet: Array
    """The point under the middle of the model, level with its lowest vertex."""
    height: float
    breadth: float
    """The larger of its width and its depth."""
    girth: float
    """The side of a square with the area of its footprint."""

    @classmethod
    def of(cls, model: Model) -> "Stance":
        boxes = []
        for clock in np.linspace(0, model.loop, POSES if model.loop else 1, endpoint=False).tolist():
            world = model.world(clock)
            boxes.append(box_around(np.concatenate([part.vertices(world, clock) for part in model.parts])))
        feet = np.mean(boxes, axis=(0, 1))
        feet[1] = np.min(boxes, axis=(0, 1))[1]
        width, height, depth = np.ptp(boxes, axis=1).max(axis=0).tolist()
        return cls(feet, height, max(width, depth), math.sqrt(width * depth))


def with_figure(room: Model, root: int | None, floor: float, design: FigureDesign, own: Model | None) -> Model:
    """Returns `room` with a new last root in place of the figure at `root`. The floor lies at the height `floor`.

    The new root lies between the figure's feet. It holds `own`, which is the design's model, or else the pack's figure.
    """
    emptied = with_roots(room, [each for each in room.roots if each != root])
    stock = with_roots(room, [] if root is None else [root])
    if not design.visible:
        return grafted(emptied, with_roots(room, []), "figure", [{}])
    feet, height = np.array(FEET), HEIGHT
    if root is not None:
        feet, height, *_ = Stance.of(stock)

    # A glTF model faces +Z, and the wall lies towards -Z.
    figure, angle = stock, design.turn
    if own:
        from codescan_render.assets.root_motion import in_place  # It imports SciPy, which is slow.

        figure, angle = playing(in_place(own, design.clips), design.clips), math.pi + design.turn
    if not figure.parts or not any((stance := Stance.of(figure))[1:]):
        raise BadInput(f"{figure.asset.path}: the model has no triangles to stand as the figure.")
    if design.height is None and not own:
        scale = 1.0
    elif design.height is None:
        scale = height / max(stance.height, stance.breadth / MAX_BREADTH, stance.girth / MAX_GIRTH)
    elif stance.height > 1e-6 * stance.breadth:
        scale = design.height / stance.height
    else:
        raise BadSetting("figure.height", f"{figure.asset.path.name} lies flat, so it has no height. Leave this out.")
    mount = {
        "translation": -scale * turn(angle) @ stance.feet,
        "rotation": (0, math.sin(angle / 2), 0, math.cos(angle / 2)),
        "scale": (scale, scale, scale),
    }
    feet[1] = floor
    feet[2] -= SET_BACK * max(1 - scale * stance.height / height, 0)
    return grafted(emptied, figure, "figure", [{"translation": feet}, mount])
