"""A glTF model: its nodes, their meshes, and their world transforms at any time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.animation import KeyframeTrack, Pose, animate, read_tracks
from codescan_render.assets.cameras_and_lamps import ModelCamera, ModelLamp, read_cameras, read_lamps
from codescan_render.assets.gltf import INSTANCING, VISIBILITY, Gltf, Json
from codescan_render.assets.materials import read_materials
from codescan_render.assets.model_files import SideFile, damaged
from codescan_render.assets.pictures import check_encoded
from codescan_render.assets.primitives import (
    AT_REST,
    Indices,
    MorphTargets,
    instanced,
    read_geometry,
    read_morph_targets,
)
from codescan_render.core.caching import weak_cache
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.limits import MAX_TRIANGLES
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import Array, compose, quaternion_rotations, transform


@dataclass(frozen=True, eq=False)
class Skin:
    joints: NDArray[np.int64]
    """The node of each joint."""
    inverse_binds: Array
    """The (joints, 4, 4) inverse bind matrices, or one (4, 4) identity for them all."""


@dataclass(frozen=True, eq=False)
class Morph:
    """The morph targets of a part, and the tracks that animate their weights."""

    targets: MorphTargets
    rest: Array
    """The (targets,) weights at rest, which the part's own geometry already includes."""
    tracks: list[KeyframeTrack]


@dataclass(frozen=True, eq=False)
class Part:
    """One primitive of the mesh on one node, with all its instances."""

    node: int
    root: int
    surface: Surface
    skin: Skin | None
    morph: Morph | None = None
    """A part has one only if its morph targets are animated."""

    def joints(self, world: Array) -> Array:
        """Returns (n, 4, 4) matrices from the mesh to the world: one for each joint, or else the node's own."""
        return world[self.skin.joints] @ self.skin.inverse_binds if self.skin else world[self.node, None]

    def morphed(self, clock: float | None) -> Geometry:
        """Returns the geometry `clock` seconds in, before skinning. With nothing to morph, it is `surface.geometry`."""
        if self.morph is None or clock is None:
            return self.surface.geometry
        weights = animate({"weights": self.morph.rest[None]}, self.morph.tracks, clock)["weights"][0]
        return self.morph.targets.applied(self.surface.geometry, weights - self.morph.rest)

    def vertices(self, world: Array, clock: float | None) -> Array:
        """Returns the (n, 3) vertices in the world, morphed and skinned. `world` is the model's at that `clock`."""
        geometry, joints = self.morphed(clock), self.joints(world)
        if geometry.joints is None or geometry.weights is None:
            return transform(joints[0], geometry.positions)
        blended = np.einsum("nk,nkij->nij", geometry.weights, joints[geometry.joints])
        return transform(blended, geometry.positions[:, None])[:, 0]


@dataclass(frozen=True, eq=False)
class Model:
    asset: Asset
    names: list[str]
    parents: NDArray[np.int64]
    """The parent of each node, or -1 for a root."""
    generations: list[NDArray[np.int64]]
    """The nodes at each depth: the scene's roots in file order, then their children, and so on."""
    parts: list[Part]
    """The parts come depth first, in file order."""
    rest: Pose
    tracks: list[KeyframeTrack]
    animation_names: list[str]
    """The name of each animation. One that has none is numbered, as "animation 1"."""
    ignored: list[str]
    """The extensions that the file uses, and that the model is drawn without."""
    cameras: list[ModelCamera]
    lamps: list[ModelLamp]

    @property
    def triangles(self) -> int:
        return sum(len(part.surface.geometry.faces) for part in self.parts)

    @property
    def all_tracks(self) -> list[KeyframeTrack]:
        """The tracks that move nodes, and those that weight morph targets."""
        return self.tracks + [track for part in self.parts if part.morph for track in part.morph.tracks]

    @property
    def loop(self) -> float:
        """The length of the longest animation, in seconds."""
        return max((track.loop for track in self.all_tracks), default=0.0)

    @property
    def roots(self) -> list[int]:
        return [int(root) for root in self.generations[0]]

    def summary(self) -> dict[str, int | list[str]]:
        """Returns what `assets check` says of any model."""
        return {"triangles": self.triangles, "extensions drawn without": self.ignored}

    def world(self, clock: float | None = None, roots: dict[int, Array] | None = None) -> Array:
        """Returns every node's (4, 4) world matrix, at rest or `clock` seconds in, with `roots` overriding some."""
        pose = self.rest if clock is None else animate(self.rest, self.tracks, clock)
        world = compose(pose["translation"], quaternion_rotations(pose["rotation"]) * pose["scale"][:, None])
        for root, matrix in (roots or {}).items():
            world[root] = matrix
        for nodes in self.generations[1:]:
            world[nodes] = world[self.parents[nodes]] @ world[nodes]
        return world


def load_model(asset: Asset) -> Model:
    """Reads a pack's model, which holds all its own data, as the page does."""
    return open_model(asset, None)


@weak_cache
def open_model(asset: Asset, sides: tuple[SideFile, ...] | None) -> Model:
    """Reads a model with what `side_files` found for it, and refuses one that could fail in the middle of a render."""
    try:
        model = _read(Gltf(asset, sides), asset, as_page=sides is None)
        # Posing it once shows any index that is out of range.
        world = model.world(0.0)
        for part in model.parts:
            part.morphed(0.0)
            if part.surface.geometry.joints is not None:
                part.joints(world)[part.surface.geometry.joints.max()]
    except (LookupError, ValueError, TypeError, AttributeError, RecursionError) as error:
        raise damaged(asset, error) from None
    return model


def _read(gltf: Gltf, asset: Asset, as_page: bool) -> Model:
    """Walks the default scene and reads what it uses. See `read_materials` for `as_page`."""
    nodes, materials = gltf.json.get("nodes", []), read_materials(gltf, as_page)
    for picture in {found.picture for material in materials for found in material.maps.values()}:
        check_encoded(picture.encoded or b"", f'{gltf.path}, texture "{picture.name}"')
    parents = np.full(len(nodes), -1)
    parts: list[Part] = []
    generations: list[list[int]] = [[]]
    seen: set[int] = set()
    tracks, morph_tracks = read_tracks(gltf)
    triangles = 0

    @cache
    def surfaces(mesh: int, skinned: bool) -> list[tuple[Json, Surface, Indices]]:
        entry, found = gltf.json["meshes"][mesh], []
        for primitive in entry["primitives"]:
            if "POSITION" in primitive["attributes"]:
                geometry, sources = read_geometry(gltf, primitive, entry.get("name", ""), skinned)
                material = materials[primitive["material"]] if "material" in primitive else Material()
                if primitive.get("mode", 4) < 4:
                    # The specification lights lines and points only if they have normals.
                    material = replace(material, double_sided=True, unlit=material.unlit or geometry.normals is None)
                found += [(primitive, Surface(geometry, material), sources)] if len(geometry.faces) else []
        return found

    @cache
    def skin(index: int) -> Skin:
        entry = gltf.json["skins"][index]
        if "inverseBindMatrices" not in entry:
            return Skin(np.array(entry["joints"]), np.eye(4))
        binds = gltf.floats(entry["inverseBindMatrices"]).reshape(-1, 4, 4).mT
        return Skin(np.array(entry["joints"]), binds[: len(entry["joints"])])

    def parts_on(index: int, root: int) -> Iterator[Part]:
        nonlocal triangles
        node = nodes[index]
        attributes = node.get("extensions", {}).get(INSTANCING, {}).get("attributes")
        copies = max(gltf.json["accessors"][each]["count"] for each in attributes.values()) if attributes else 1
        weights = node.get("weights", gltf.json["meshes"][node["mesh"]].get("weights", ()))
        # As in three.js, instances are not skinned.
        for primitive, surface, sources in surfaces(node["mesh"], "skin" in node and not attributes) if copies else ():
            geometry = surface.geometry
            triangles += copies * len(geometry.faces)
            if triangles > MAX_TRIANGLES or copies * len(geometry.positions) > 3 * MAX_TRIANGLES:
                raise BadInput(f"{gltf.path}: more than the limit of {MAX_TRIANGLES:,} triangles.")
            targets = None
            if primitive.get("targets") and (any(weights) or index in morph_tracks):
                targets = read_morph_targets(gltf, primitive, sources, copies)
                rest = np.array([*weights, *[0.0] * len(targets.positions)][: len(targets.positions)], float)
                geometry = targets.applied(geometry, rest)
            if attributes:
                geometry, targets = instanced(gltf, attributes, geometry, targets)
            morph = Morph(targets, rest, morph_tracks[index]) if targets and index in morph_tracks else None
            # The renderer writes a morphing part's vertices anew in each frame, so that part shares no geometry.
            own = Surface(replace(geometry), surface.material) if morph or geometry is not surface.geometry else surface
            yield Part(index, root, own, None if geometry.joints is None else skin(node["skin"]), morph)

    visible: list[int] = []
    stack = [(root, root, 0, True) for root in reversed(_scene_roots(gltf.json))]
    while stack:
        index, root, depth, shown = stack.pop()
        if index in seen or index < 0:
            raise ValueError(f"node {index} is in the scene twice")
        seen.add(index)
        if depth == len(generations):
            generations.append([])
        generations[depth].append(index)
        node = nodes[index]
        if shown := shown and node.get("extensions", {}).get(VISIBILITY, {}).get("visible", True):
            visible.append(index)
            parts.extend(parts_on(index, root) if "mesh" in node else ())
        for child in reversed(node.get("children", ())):
            parents[child] = index
            stack.append((child, root, depth + 1, shown))

    transforms = [_local_transform(node) for node in nodes]
    rest = {
        path: np.array([each[path] for each in transforms], float).reshape(-1, len(default))
        for path, default in AT_REST.items()
    }
    names = [node.get("name", "") for node in nodes]
    animations = [each.get("name") or f"animation {n}" for n, each in enumerate(gltf.json.get("animations", []), 1)]
    levels = [np.array(generation, np.int64) for generation in generations]
    ignored, cameras, lamps = gltf.ignored_extensions(), read_cameras(gltf, seen), read_lamps(gltf, visible)
    return Model(asset, names, parents, levels, parts, rest, tracks, animations, ignored, cameras, lamps)


def _scene_roots(document: Json) -> list[int]:
    """Returns the roots of the default scene. A file with no scenes shows every node that has no parent."""
    if scenes := document.get("scenes"):
        return list(scenes[document.get("scene", 0)].get("nodes", ()))
    nodes = document.get("nodes", [])
    children = {child for node in nodes for child in node.get("children", ())}
    return [index for index in range(len(nodes)) if index not in children]


def _local_transform(node: Json) -> Json:
    """Returns a node's translation, rotation and scale, however the file gives them."""
    if "matrix" not in node:
        return AT_REST | node
    from scipy.spatial.transform import Rotation

    matrix = np.array(node["matrix"], float).reshape(4, 4).T
    scale = np.linalg.norm(matrix[:3, :3], axis=0)
    # As in three.js, a mirror is put on the x axis.
    scale[0] *= -1 if np.linalg.det(matrix) < 0 else 1
    rotation = Rotation.from_matrix(matrix[:3, :3] / scale).as_quat() if scale.all() else AT_REST["rotation"]
    return {"translation": matrix[:3, 3], "rotation": rotation, "scale": scale}
