"""Merges the small parts of a model that move as one, so that thousands of nodes need only a few draw calls."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from codescan_render.assets.model import Model, Part
from codescan_render.geometry.surfaces import Geometry, Surface
from codescan_render.geometry.transforms import Array, box_around, compose, transform

FEWEST_PARTS = 200
"""A model with fewer parts is left as it is, since each of those can then be culled and sorted."""
SMALL = 2000
"""A part with more triangles than this costs more to draw than its call does."""


def batched(model: Model, parts: Sequence[Part], moved: Collection[int]) -> list[tuple[Part, Array]]:
    """Returns parts that look the same as these, each with the (4, 4) matrix from its mesh to its node.

    The nodes in `moved` may move apart from their parents, as may any joint and any that is animated.
    """
    if len(parts) < FEWEST_PARTS:
        return [(part, np.eye(4)) for part in parts]
    free = model.parents < 0
    skins = {part.skin for part in parts if part.skin}
    free[[*moved, *(node for skin in skins for node in skin.joints)]] = True
    for track in model.tracks:
        free[track.nodes] = True
    anchors, within = np.arange(len(free)), model.local(None)
    within[free] = np.eye(4)
    for generation in model.generations[1:]:
        nodes = generation[~free[generation]]
        anchors[nodes], within[nodes] = anchors[model.parents[nodes]], within[model.parents[nodes]] @ within[nodes]

    groups = defaultdict[object, list[Part]](list)
    for part in parts:
        geometry, material = part.surface.geometry, part.surface.material
        sorted_by_depth = material.alpha == "BLEND" or material.transmission
        alone = part.skin or part.morph or sorted_by_depth or len(geometry.faces) > SMALL
        lacks = tuple(each is None for each in (geometry.normals, geometry.tangents, geometry.colours))
        groups[part if alone else (int(anchors[part.node]), material, lacks, len(geometry.uvs))].append(part)
    found: list[tuple[Part, Array]] = []
    for first, *others in groups.values():
        if not others:
            found.append((first, np.eye(4)))
            continue
        geometry = _merged([(part.surface.geometry, within[part.node]) for part in (first, *others)])
        # Vertices are uploaded in 32 bits, so they are kept near their own origin.
        middle = geometry.box.mean(axis=0)
        centred = replace(geometry, positions=geometry.positions - middle, box=geometry.box - middle)
        part = replace(first, node=int(anchors[first.node]), surface=Surface(centred, first.surface.material))
        found.append((part, compose(middle, np.eye(3))))
    return found


def _merged(placed: Sequence[tuple[Geometry, Array]]) -> Geometry:
    """Joins geometries that have the same attributes, each moved by its matrix."""
    geometries, matrices = [geometry for geometry, _ in placed], np.array([matrix for _, matrix in placed])
    counts, mirrored = [len(each.positions) for each in geometries], np.linalg.det(matrices) < 0

    def joined(name: str) -> Array | None:
        return None if getattr(geometries[0], name) is None else np.vstack([getattr(each, name) for each in geometries])

    def turned(vectors: Array, linear: Array) -> Array:
        return np.asarray(np.einsum("nij,nj->ni", linear.repeat(counts, axis=0), vectors))

    positions = np.vstack([transform(matrix, geometry.positions) for geometry, matrix in placed])
    starts = zip(geometries, np.cumsum([0, *counts]), mirrored, strict=False)
    faces = np.vstack([(each.faces[:, ::-1] if flipped else each.faces) + start for each, start, flipped in starts])
    if (normals := joined("normals")) is not None:
        normals = turned(normals, np.linalg.pinv(matrices[:, :3, :3]).mT)
    if (tangents := joined("tangents")) is not None:
        tangents = np.column_stack([turned(tangents[:, :3], matrices[:, :3, :3]), tangents[:, 3]])
    uvs = tuple(np.vstack(sets) for sets in zip(*(each.uvs for each in geometries), strict=True))
    return Geometry(positions, faces, box_around(positions), normals, tangents, uvs, joined("colours"))
