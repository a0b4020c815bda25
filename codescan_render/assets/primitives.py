"""The geometry of a glTF primitive: its vertices, its morph targets and its instances."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.gltf import Gltf, Json
from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_MORPH_OFFSETS, MAX_TRIANGLES
from codescan_render.geometry.surfaces import Geometry
from codescan_render.geometry.transforms import Array, box_around, compose, quaternion_rotations, transform

Indices = NDArray[np.int64]

AT_REST = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}
"""The transform of a node or an instance that gives none."""
MAX_JOINTS = 8
"""The most joints that influence one vertex, which is as many as the vertex shader blends."""
LINE_RADIUS = 0.002
"""Half the thickness of a line or a point, as a fraction of the diagonal of its primitive's box."""


@dataclass(frozen=True, eq=False)
class MorphTargets:
    """The offsets that each morph target adds to the vertices at a weight of 1, as (targets, vertices, 3)."""

    positions: Array
    normals: Array | None

    def applied(self, geometry: Geometry, weights: Array) -> Geometry:
        """Returns `geometry` with the weighted offsets added. Its normals are not brought back to unit length."""
        used = np.flatnonzero(weights)
        if not len(used):
            return geometry
        positions, normals = geometry.positions + np.tensordot(weights[used], self.positions[used], 1), geometry.normals
        if normals is not None and self.normals is not None:
            normals = normals + np.tensordot(weights[used], self.normals[used], 1)
        return replace(geometry, positions=positions, normals=normals, box=box_around(positions))


def read_geometry(gltf: Gltf, primitive: Json, name: str, skinned: bool) -> tuple[Geometry, Indices]:
    """Reads a primitive of the mesh called `name`, with no morph target applied.

    Also returns the stored vertex that each of the geometry's was made from, since lines and points become solids.
    """
    attributes, sources, faces = gltf.primitive(primitive, name)
    if not len(faces):
        return Geometry(attributes["POSITION"], faces, np.zeros((2, 3))), sources
    if faces.shape[1] < 3:
        if len(faces) > MAX_TRIANGLES // 6:
            raise BadInput(f'{gltf.path}: mesh "{name}" has more than {MAX_TRIANGLES // 6:,} lines or points.')
        ends, offsets, faces = _prisms(attributes["POSITION"], faces)
        attributes, sources = {key: values[ends] for key, values in attributes.items()}, sources[ends]
        attributes["POSITION"] += offsets
    index = primitive["attributes"]["POSITION"]
    accessor = gltf.json["accessors"][index]
    # The page measures stacks and screens by the declared bounds, which differ slightly from Draco's rounded points.
    bounds = gltf.scaled(index, [accessor["min"], accessor["max"]]) if gltf.as_page and "min" in accessor else None
    colours, joints, weights = attributes.get("COLOR_0"), None, None
    if skinned and "JOINTS_0" in attributes:
        sets = [key.removeprefix("JOINTS") for key in attributes if key.startswith("JOINTS_")]
        pulling, weights = (np.hstack([attributes[kind + each] for each in sets]) for kind in ("JOINTS", "WEIGHTS"))
        strongest = np.sort(np.argsort(-weights, stable=True)[:, :MAX_JOINTS])
        pulling, weights = (np.take_along_axis(values, strongest, 1) for values in (pulling, weights))
        weights[~weights.any(axis=1), 0] = 1
        weights /= np.abs(weights).sum(axis=1, keepdims=True)
        # Some exporters leave any number in the slots that carry no weight.
        joints = np.where(weights != 0, pulling, 0).astype(np.int64)
    geometry = Geometry(
        positions=attributes["POSITION"],
        faces=faces,
        box=box_around(attributes["POSITION"]) if bounds is None else bounds,
        normals=attributes.get("NORMAL"),
        tangents=attributes.get("TANGENT"),
        uvs=tuple(attributes[key] for key in sorted(attributes) if key.startswith("TEXCOORD_")),
        colours=None if colours is None else _rgba(colours),
        joints=joints,
        weights=weights,
    )
    return geometry, sources


def _prisms(positions: Array, ends: Indices) -> tuple[Indices, Array, Indices]:
    """Returns a thin prism for each of the (n, 2) lines or (n, 1) points: its vertices, their offsets and its faces."""
    ends, radius = ends[:, [0, -1]], LINE_RADIUS * math.dist(*box_around(positions))
    spans = positions[ends[:, 1]] - positions[ends[:, 0]]
    along = unit(np.where(spans.any(axis=1, keepdims=True), spans, (1, 1, 1)))
    across = unit(np.cross(along, np.eye(3)[np.abs(along).argmin(axis=1)]))
    ring = [math.cos(angle) * across + math.sin(angle) * np.cross(along, across) for angle in np.radians([0, 120, 240])]
    offsets = radius * np.stack([corner + end * along for end in (-1, 1) for corner in ring], axis=1)
    sides = [face for a, b in ((0, 1), (1, 2), (2, 0)) for face in ((a, b, b + 3), (a, b + 3, a + 3))]
    faces = np.array(sides) + 6 * np.arange(len(ends))[:, None, None]
    return ends.repeat(3), offsets.reshape(-1, 3), faces.reshape(-1, 3)


def read_morph_targets(gltf: Gltf, primitive: Json, sources: Indices, copies: int) -> MorphTargets:
    """Reads a primitive's targets for the vertices that `read_geometry` gave, of which `copies` will be made."""
    targets, vertices = primitive["targets"], len(sources)
    if len(targets) * vertices * copies > MAX_MORPH_OFFSETS:
        raise BadInput(
            f"{gltf.path}: a mesh's vertices times its morph targets pass the limit of {MAX_MORPH_OFFSETS:,}."
        )

    stored = gltf.json["accessors"][primitive["attributes"]["POSITION"]]["count"]

    def offsets(attribute: str) -> Array:
        stacked = np.zeros((len(targets), vertices, 3), np.float32)
        for row, target in enumerate(targets):
            if attribute in target:
                stacked[row] = gltf.scaled(target[attribute], gltf.raw(target[attribute]).reshape(stored, 3)[sources])
        return stacked

    return MorphTargets(offsets("POSITION"), offsets("NORMAL") if any("NORMAL" in each for each in targets) else None)


def instanced(
    gltf: Gltf, attributes: Json, geometry: Geometry, targets: MorphTargets | None
) -> tuple[Geometry, MorphTargets | None]:
    """Merges the copies of a mesh that EXT_mesh_gpu_instancing asks for, which cannot move apart, into one geometry."""
    (count,) = {gltf.json["accessors"][index]["count"] for index in attributes.values()}
    translation, rotation, scale = (
        gltf.floats(attributes[key.upper()]) if key.upper() in attributes else np.tile(rest, (count, 1))
        for key, rest in AT_REST.items()
    )
    matrices = compose(translation, quaternion_rotations(unit(rotation)) * scale[:, None])
    linear, vertices = matrices[:, :3, :3], len(geometry.positions)
    positions = transform(matrices, geometry.positions).reshape(-1, 3)
    mirrored = (np.linalg.det(matrices) < 0)[:, None, None]
    faces = np.where(mirrored, geometry.faces[:, ::-1], geometry.faces) + vertices * np.arange(count)[:, None, None]
    normals, tangents, colours, normal_offsets = geometry.normals, geometry.tangents, geometry.colours, None
    if normals is not None:
        inverse = np.linalg.pinv(linear)
        lengths = _lengths(normals @ inverse)
        normals = (normals @ inverse / lengths).reshape(-1, 3)
        if targets and targets.normals is not None:
            normal_offsets = (targets.normals[:, None] @ inverse / lengths).reshape(-1, len(positions), 3)
    if tangents is not None:
        directions = unit(tangents[:, :3] @ linear.mT)
        tangents = np.dstack([directions, np.where(mirrored, -1, 1) * tangents[:, 3:]]).reshape(-1, 4)
    colours = None if colours is None else np.tile(colours, (count, 1))
    if "_COLOR_0" in attributes:  # three.js multiplies each copy's own colour by this.
        tints = np.repeat(_rgba(gltf.floats(attributes["_COLOR_0"])), vertices, axis=0)
        colours = tints if colours is None else tints * colours
    if targets:
        targets = MorphTargets((targets.positions[:, None] @ linear.mT).reshape(-1, len(positions), 3), normal_offsets)
    uvs = tuple(np.tile(uvs, (count, 1)) for uvs in geometry.uvs)
    return Geometry(positions, faces.reshape(-1, 3), box_around(positions), normals, tangents, uvs, colours), targets


def unit(vectors: Array) -> Array:
    """Scales (…, width) vectors to unit length, and leaves a zero vector as it is."""
    return vectors / _lengths(vectors)


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.maximum(np.sqrt(np.vecdot(vectors, vectors)), 1e-30)[..., None])


def _rgba(colours: Array) -> Array:
    return np.pad(colours, ((0, 0), (0, 4 - colours.shape[1])), constant_values=1)
