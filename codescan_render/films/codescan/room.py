"""What the page makes of a model: its sets and their stacks, its screens, its floor and its figure."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from codescan_render.assets.model import Model, Part, load_model, open_model
from codescan_render.core.caching import weak_cache
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.films.codescan.content import NOISE_CLIPS, WORK_CLIPS
from codescan_render.films.codescan.figure import FigureDesign, with_figure
from codescan_render.films.codescan.settings import WallSettings
from codescan_render.geometry.picking import Collider, SkinnedCollider
from codescan_render.geometry.transforms import Array, box_around, moved_box, quaternion_rotations

FLOOR = "Plane"
PACKS_FIGURE = FigureDesign()


@dataclass(frozen=True, eq=False)
class Screen:
    part: Part
    clip: str | None
    """The name of the pack's clip that it plays. With none, it glows with its own texture."""
    number: int | None
    """The N of a mesh that is named `screen N`."""


@dataclass(frozen=True, eq=False)
class Piece:
    """A root of the model with all that hangs from it, at rest."""

    name: str
    root: int
    matrix: Array
    rotation: Array
    scale: Array
    parts: list[Part]
    within: Array
    """The (parts, 4, 4) transform from each part to the root."""

    @cached_property
    def box(self) -> Array:
        boxes = np.array([part.surface.geometry.box for part in self.parts])
        return box_around(moved_box(self.matrix @ self.within, boxes).reshape(-1, 3))

    @cached_property
    def collider(self) -> Collider:
        """The triangles that a ray may hit, in the root's own space."""
        return Collider([(part.surface, within) for part, within in zip(self.parts, self.within, strict=True)])


class Room:
    """Everything is found by name or by measure; nothing depends on how many sets there are, or where."""

    def __init__(self, model: Model, noise: tuple[int, ...], figure: FigureDesign = PACKS_FIGURE) -> None:
        """`noise` has the numbers of the screens that play noise, whatever texture they wear."""
        self._loaded = model, open_model(figure.model, figure.sides) if figure.model else None
        """The models as they were read. While this room holds them, the next one need not read them again."""
        drawn = {part.root for part in model.parts}
        root = next((r for r in model.roots if "sketchfab" in model.names[r].lower() and r in drawn), None)
        packs_parts = model.parts
        if figure != PACKS_FIGURE:
            packs_parts = [part for part in model.parts if part.root != root]
            floor = [part.vertices(model.world(), None) for part in model.parts if model.names[part.root] == FLOOR]
            level = float(np.median(np.concatenate(floor)[:, 1])) if floor else 0.0
            model = with_figure(model, root, level, figure, self._loaded[1])
            root = model.roots[-1]
        self.model = model
        self.rest = model.world()
        own = model.world(roots=dict.fromkeys(model.roots, np.eye(4)))
        rotations = quaternion_rotations(model.rest["rotation"])
        self.pieces: dict[int, Piece] = {}
        for each in model.roots:
            parts = [part for part in model.parts if part.root == each]
            placing = self.rest[each], rotations[each], model.rest["scale"][each]
            self.pieces[each] = Piece(model.names[each], each, *placing, parts, own[[part.node for part in parts]])

        pieces = list(self.pieces.values())
        numbered = [piece for piece in pieces if re.fullmatch("[0-9]+", piece.name)]
        self.sets = [piece for piece in numbered if _solid(piece)]
        self.places = [numbered.index(piece) for piece in self.sets]
        """Each set's place among the numbered roots, which sets the phase of its drift."""
        self._floor = next((piece for piece in pieces if piece.name == FLOOR), None)
        self.found_figure = None if root is None else self.pieces[root]
        self.props = [p for p in pieces if _solid(p) and p not in (self._floor, self.found_figure, *numbered)]
        self.screens = [screen for part in packs_parts if (screen := _screen(model, part, noise))]

    def above(self, wall: WallSettings) -> list[list[int]]:
        """For each set, returns the sets that rest on it."""
        return [
            [i for i, upper in enumerate(self.sets) if _rests_on(upper.box, lower.box, wall)] for lower in self.sets
        ]

    def faults(self) -> list[str]:
        """Returns everything that the film needs and this model lacks."""
        faults = []
        if not self.sets:
            faults.append('no televisions (roots named in digits, such as "1")')
        if not self.screens:
            faults.append('no screens (meshes named "screen N", or wearing a texture named after a clip)')
        elif unplayed := [clip for clip in WORK_CLIPS if all(screen.clip != clip for screen in self.screens)]:
            faults.append(f"no screen wearing a texture named {' or '.join(map(repr, unplayed))}")
        if not self.found_figure:
            faults.append('no figure (a root with "sketchfab" in its name)')
        if not self._floor:
            faults.append('no floor (a root named "Plane")')
        return faults

    @property
    def figure(self) -> Piece:
        assert self.found_figure, "the room has not been checked"
        return self.found_figure

    @cached_property
    def body(self) -> list[tuple[SkinnedCollider, Part]]:
        """Each part of the figure, with the triangles of it that a ray may hit."""
        return [(SkinnedCollider(part.surface), part) for part in self.figure.parts]

    @property
    def floor(self) -> Piece:
        assert self._floor, "the room has not been checked"
        return self._floor


@weak_cache
def open_room(model: Asset, noise: tuple[int, ...], figure: FigureDesign = PACKS_FIGURE) -> Room:
    """Reads a model as a room with that figure in it, and refuses a model that lacks a part of the room."""
    room = Room(load_model(model), noise, figure)
    if faults := room.faults():
        raise BadInput(f"{model.path}: the model has {'; '.join(faults)}.")
    return room


def _solid(piece: Piece) -> bool:
    """Tells whether a piece can be seen. Exporters leave empty nodes behind, and hide things by a scale of 0."""
    return bool(piece.parts) and bool(piece.scale.all())


def _screen(model: Model, part: Part, noise: tuple[int, ...]) -> Screen | None:
    name = model.names[part.node] or (model.names[model.parents[part.node]] if part.node != part.root else "")
    numbered = re.fullmatch(r"screen[\s_]*([0-9]+)", name, re.IGNORECASE)
    worn = part.surface.material.colour_map
    texture = worn.picture.name.strip().lower() if worn else None
    number = int(numbered[1]) if numbered else None
    if number in noise:
        return Screen(part, NOISE_CLIPS[0], number)
    if texture in WORK_CLIPS + NOISE_CLIPS:
        return Screen(part, texture, number)
    return Screen(part, None, number) if numbered else None


def _rests_on(upper: Array, lower: Array, wall: WallSettings) -> bool:
    """Tells whether one box rests on another. It runs one way, so a set that bridges two does not join them."""
    shared = np.maximum(np.minimum(upper[1], lower[1]) - np.maximum(upper[0], lower[0]), 0)[::2].prod()
    footprint = min((box[1] - box[0])[::2].prod() for box in (upper, lower))
    touching = upper[0, 1] > lower[0, 1] and abs(upper[0, 1] - lower[1, 1]) <= wall.stack_gap
    return bool(touching and footprint > 0 and shared / footprint >= wall.stack_overlap)
