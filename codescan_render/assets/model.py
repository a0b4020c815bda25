"""A model: its nodes, their meshes, and their world transforms at any time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.animation import KeyframeTrack, Pose, animate, read_tracks
from codescan_render.assets.cameras_and_lamps import ModelCamera, ModelLamp, read_cameras, read_lamps
from codescan_render.assets.gltf import INSTANCING, Gltf, Json
from codescan_render.assets.materials import CLAY, material_reader
from codescan_render.assets.model_files import SideFile, damaged, model_format, require_few_triangles
from codescan_render.assets.node_tree import read_node_tree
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
from codescan_render.core.limits import MAX_NODES
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import Array, compose, quaternion_rotations, transform

_PAINTED_CLAY = replace(CLAY, colour=(1.0, 1.0, 1.0))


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
    missing: tuple[str, ...] = ()
    """The material libraries and textures that an OBJ or a PLY file names, and that it is drawn without."""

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
        missing = {"missing files": list(self.missing)} if self.missing else {}
        return {"triangles": self.triangles, "extensions drawn without": self.ignored, **missing}

    def local(self, clock: float | None = None) -> Array:
        """Returns every node's (4, 4) matrix to its parent, at rest or `clock` seconds in."""
        pose = self.rest if clock is None else animate(self.rest, self.tracks, clock)
        return compose(pose["translation"], quaternion_rotations(pose["rotation"]) * pose["scale"][:, None])

    def world(self, clock: float | None = None, roots: dict[int, Array] | None = None) -> Array:
        """Returns every node's (4, 4) world matrix, at rest or `clock` seconds in, with `roots` overriding some."""
        world = self.local(clock)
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
        if model_format(asset) != "glTF":
            return _read_plain(asset, sides or ())
        model = _read(Gltf(asset, sides))
        # Posing it once shows any index that is out of range.
        world = model.world(0.0)
        if not np.isfinite(world).all():
            raise ValueError("a node's transform is not a number")
        for part in model.parts:
            part.morphed(0.0)
            if part.surface.geometry.joints is not None:
                part.joints(world)[part.surface.geometry.joints.max()]
    except (LookupError, ValueError, TypeError, AttributeError, ArithmeticError) as error:
        raise damaged(asset, error) from None
    return model


def _read_plain(asset: Asset, sides: tuple[SideFile, ...]) -> Model:
    """Reads an OBJ, an STL or a PLY file, with a root node for each object."""
    # trimesh and SciPy are slow to import, and a glTF model needs neither.
    from codescan_render.assets import obj, plain_mesh, ply, stl

    kind = model_format(asset)
    mesh = stl.read_stl(asset) if kind == "STL" else (obj.read_obj if kind == "OBJ" else ply.read_ply)(asset, sides)
    if len({piece.name for piece in mesh.pieces}) > MAX_NODES:
        raise BadInput(f"{asset.path}: more than the limit of {MAX_NODES:,} objects. Join some of them.")
    names, centres, surfaces = zip(*plain_mesh.objects(mesh, asset.path), strict=True)
    parts = [Part(node, node, surface, None) for node, each in enumerate(surfaces) for surface in each]
    rest = {path: np.tile(np.array(default, float), (len(names), 1)) for path, default in AT_REST.items()}
    rest["translation"] = np.array(centres)
    parents, generations = np.full(len(names), -1), [np.arange(len(names))]
    return Model(asset, list(names), parents, generations, parts, rest, [], [], [], [], [], mesh.missing)


def _read(gltf: Gltf) -> Model:
    """Reads what the default scene uses."""
    tree, read_material = read_node_tree(gltf), material_reader(gltf)
    nodes = gltf.json.get("nodes", [])
    parts: list[Part] = []
    tracks, morph_tracks = read_tracks(gltf)
    triangles = 0

    @cache
    def surfaces(mesh: int, skinned: bool) -> list[tuple[Json, Surface, Indices]]:
        entry, found = gltf.json["meshes"][mesh], []
        for primitive in entry["primitives"]:
            if "POSITION" in primitive["attributes"]:
                geometry, sources = read_geometry(gltf, primitive, entry.get("name", ""), skinned)
                default = Material() if gltf.as_page else CLAY if geometry.colours is None else _PAINTED_CLAY
                material = read_material(primitive["material"]) if "material" in primitive else default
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
            require_few_triangles(gltf.asset, max(triangles, copies * len(geometry.positions) // 3))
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

    for index, root in tree.visible:
        parts.extend(parts_on(index, root) if "mesh" in nodes[index] else ())
    names = [str(node.get("name") or "") for node in nodes]
    animations = [each.get("name") or f"animation {n}" for n, each in enumerate(gltf.json.get("animations", []), 1)]
    cameras = read_cameras(gltf, np.concatenate(tree.generations).tolist())
    lamps, ignored = read_lamps(gltf, [index for index, _ in tree.visible]), gltf.ignored_extensions()
    return Model(
        gltf.asset, names, tree.parents, tree.generations, parts, tree.rest, tracks, animations, ignored, cameras, lamps
    )
