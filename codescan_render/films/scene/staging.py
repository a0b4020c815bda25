"""A model that is ready to film: its animations chosen, its nodes named, and its size and its light measured."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.animation import KeyframeTrack
from codescan_render.assets.animation_choice import compatible_animations, playing
from codescan_render.assets.cameras_and_lamps import ModelCamera
from codescan_render.assets.model import Model, Part, open_model
from codescan_render.assets.model_files import SideFile
from codescan_render.assets.scene_graph import grafted, with_roots, with_tracks
from codescan_render.core.caching import weak_cache
from codescan_render.core.errors import BadInput, BadSetting, suggest
from codescan_render.core.inputs import Asset
from codescan_render.films.scene.backs import with_back
from codescan_render.films.scene.settings import Node
from codescan_render.geometry.lamps import Lamps, cone
from codescan_render.geometry.outlines import extremes, outline_of
from codescan_render.geometry.transforms import Array, box_around, compose, euler, transform

WHOLE = "model"
"""The name of the node from which the whole model hangs."""
POSES = 16
"""An animated model is measured at this many moments."""
BLENDER_LUX = 683.0
"""The lux that Blender's exporter writes for a sun of strength 1."""
DARK = 20.0
"""Lamps that give three quarters of a model fewer lux than this were not made in Blender's units. A sun for three.js
has up to about 10, and Blender's moonlight about 35."""


class ModelFiles(NamedTuple):
    """All that decides a `Staged` model."""

    asset: Asset
    sides: tuple[SideFile, ...]
    animations: tuple[str, ...] | None


class Pose(NamedTuple):
    """Each array has a row for each node."""

    world: Array
    opacities: Array


@weak_cache
def staged(files: ModelFiles) -> "Staged":
    return Staged(files)


class Staged:
    def __init__(self, files: ModelFiles) -> None:
        self.original = original = open_model(files.asset, files.sides)
        """The model as its file has it."""
        if not original.parts:
            raise BadInput(f"{files.asset.path}: the model has nothing to draw. Export it with its meshes.")
        chosen = _chosen_animations(original, files.animations)
        model = playing(original, chosen) if original.cameras else with_back(_looping(original, chosen))
        nothing = replace(with_roots(model, []), names=[], parents=model.parents[:0], tracks=[])
        nothing = replace(nothing, generations=[], rest={path: values[:0] for path, values in model.rest.items()})
        self.model = grafted(nothing, model, WHOLE, [{}])
        """The model under a new first node, with only the animations that play."""
        names = [name or f"node {index}" for index, name in enumerate(self.model.names)]
        numbered = unique([*names[1:], WHOLE])
        self.nodes = {numbered[-1]: 0} | {name: index for index, name in enumerate(numbered[:-1], 1)}
        """Each node's index by its name. A name that comes again is numbered."""
        self.materials = list(dict.fromkeys(part.surface.material.name for part in self.model.parts))
        self.cameras = dict(zip(unique(map(self._camera_name, self.model.cameras)), self.model.cameras, strict=True))
        self._below: dict[int, NDArray[np.bool_]] = {}

    def _camera_name(self, camera: ModelCamera) -> str:
        """Blender names a camera's node after the object that its user sees, or else hangs it from that."""
        name = self.model.names[camera.node].removesuffix("_Orientation")
        return name or camera.name or "camera"

    def node(self, name: str, key: str) -> int:
        """Returns the index of a node that the setting at `key` names."""
        if name not in self.nodes:
            raise BadSetting(key, f'{self.model.asset.path.name} has no node "{name}". {suggest(name, self.nodes)}')
        return self.nodes[name]

    def below(self, node: int) -> NDArray[np.bool_]:
        """Returns a flag for each node, which is set for this one and its descendants."""
        if node not in self._below:
            flags = self._below[node] = np.arange(len(self.model.names)) == node
            for nodes in self.model.generations[1:]:
                flags[nodes] |= flags[self.model.parents[nodes]]
        return self._below[node]

    def parts_below(self, node: int) -> list[Part]:
        below = self.below(node)
        return [part for part in self.model.parts if below[part.node]]

    def pose(self, clock: float, changes: Mapping[int, Node]) -> Pose:
        """Returns the nodes `clock` seconds into the animations, with a script's changes."""
        world, opacities = self.model.world(clock), np.ones(len(self.model.names))
        # A child's change comes first, so that its parent's carries it along.
        for node in sorted(changes, key=lambda node: self.below(node).sum()):
            change, below = changes[node], self.below(node)
            origin = world[node, :3, 3] if node else self.foot
            linear = euler(*np.radians(change.turn)) * change.scale
            moved = below | self._joints_of.get(node, False)
            world[moved] = compose(origin + change.move - linear @ origin, linear) @ world[moved]
            opacities[below] *= change.visible
        return Pose(world, opacities)

    @cached_property
    def _joints_of(self) -> dict[int, NDArray[np.bool_]]:
        """The flags of each skinned mesh's joints. They move when a script moves the mesh, which only follows them."""
        nodes = np.arange(len(self.model.names))
        return {part.node: np.isin(nodes, part.skin.joints) for part in self.model.parts if part.skin}

    def outline(self, parts: Iterable[Part], clock: float) -> Array:
        """Returns (n, 3) points in the world whose convex hull is nearly that of some parts."""
        return extremes(np.concatenate(self._outlines(parts, clock)))

    def _outlines(self, parts: Iterable[Part], clock: float) -> list[Array]:
        world = self.model.world(clock)
        return [
            extremes(part.vertices(world, clock))
            if part.skin or part.morph
            else transform(world[part.node], outline_of(part.surface.geometry))
            for part in parts
        ]

    @cached_property
    def swept(self) -> Array:
        """The (n, 3) outline of the whole model through all of its animations."""
        loop = self.model.loop
        clocks = np.linspace(0, loop, POSES if loop else 1, endpoint=False).tolist()
        return np.concatenate([self.outline(self.model.parts, clock) for clock in clocks])

    @cached_property
    def box(self) -> Array:
        box = box_around(self.swept)
        if not 0 < np.ptp(box, axis=0).max() < math.inf:
            raise BadInput(f"{self.model.asset.path}: the model has no size. Check that its scale is not 0.")
        return box

    @property
    def foot(self) -> Array:
        """The point under the middle of the model, level with its lowest vertex."""
        x, _, z = self.box.mean(axis=0)
        return np.array((x, self.box[0, 1], z))

    def lamps(self, pose: Pose, scale: float, lux: float) -> Lamps:
        """Returns the lamps of a pose that is `scale` times as large as the model, in units of so many lux."""
        rows = []
        for lamp in self.model.lamps:
            backwards, position = pose.world[lamp.node, :3, 2:].T
            backwards = backwards / (np.linalg.norm(backwards) or 1)
            far = lamp.kind == "directional"
            colour = np.multiply(lamp.colour, pose.opacities[lamp.node] * (1 if far else scale**2) / lux)
            beam = cone(backwards, *lamp.cone) if lamp.kind == "spot" else (0, 0, 0, 1)
            place, reach = ((*backwards, 0), math.inf) if far else ((*position, 1), lamp.range * scale)
            rows.append((*place, *colour, reach, *beam))
        table = np.reshape(rows, (-1, 12))
        return Lamps(table[:, :4], table[:, 4:7], table[:, 7], table[:, 8:])

    @cached_property
    def lux(self) -> float:
        """The lux that count as one unit of light, judged by how much the lamps could light the model."""
        if not self.model.lamps:
            return BLENDER_LUX
        light = self.lamps(self.pose(0.0, {}), 1.0, 1.0).irradiance(self.centres).sum(axis=1)
        return BLENDER_LUX if np.quantile(light, 0.75) >= DARK else 1.0

    @cached_property
    def centres(self) -> Array:
        """The (n, 3) middle of each part as the animations start."""
        return np.array([box_around(points).mean(axis=0) for points in self._outlines(self.model.parts, 0.0)])


def unique(names: Iterable[str]) -> list[str]:
    """Returns the names, with a number after each that has come before."""
    listed, counts, found = list(names), Counter[str](), []
    written = set(listed)
    for name in listed:
        counts[name] += 1
        while counts[name] > 1 and f"{name} {counts[name]}" in written:
            counts[name] += 1
        found.append(f"{name} {counts[name]}" if counts[name] > 1 else name)
    return found


def _chosen_animations(model: Model, wanted: tuple[str, ...] | None) -> tuple[int, ...]:
    names = model.animation_names
    for name in wanted or ():
        if name not in names:
            advice = suggest(name, names) if names else "It has none."
            raise BadSetting("animations", f'{model.asset.path.name} has no animation "{name}". {advice}')
    candidates = (index for index, name in enumerate(names) if wanted is None or name in wanted)
    return compatible_animations(model, candidates, by_property=True)


def _looping(model: Model, chosen: tuple[int, ...]) -> Model:
    """Returns the model walking on the spot, with each cycle paced to come round a whole number of times."""
    if any(part.skin for part in model.parts) and chosen:
        from codescan_render.assets.root_motion import in_place  # It imports SciPy, which is slow.

        model = in_place(model, chosen)
    model = playing(model, chosen)
    longest = model.loop

    def paced(track: KeyframeTrack) -> KeyframeTrack:
        factor = longest / round(longest / track.loop) / track.loop if track.loop else 1.0
        return replace(track, loop=track.loop * factor, times=[time * factor for time in track.times])

    return with_tracks(model, paced)
