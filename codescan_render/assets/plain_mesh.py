"""What OBJ, STL and PLY files have in common: triangles or points in named pieces, with no hierarchy or animation."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from codescan_render.assets.materials import CLAY
from codescan_render.assets.normals import crease_normals
from codescan_render.assets.primitives import Indices, unit
from codescan_render.core import srgb
from codescan_render.core.errors import BadInput
from codescan_render.core.limits import MAX_POINTS
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import Array, box_around

Z_UP = np.array([(1, 0, 0), (0, 0, -1), (0, 1, 0)], float)
"""Rows of points that have +Z up are multiplied by this to have +Y up, as glTF does."""
PLAIN = replace(CLAY, double_sided=True)
"""The material of a piece that has none. These formats do not promise that faces are wound alike."""
_OCTAHEDRON = np.vstack([np.eye(3), -np.eye(3)])
_OCTAHEDRON_FACES = np.array([(0, 1, 2), (1, 3, 2), (3, 4, 2), (4, 0, 2), (1, 0, 5), (3, 1, 5), (4, 3, 5), (0, 4, 5)])


class Piece(NamedTuple):
    """The faces of one object that have one material."""

    name: str
    material: Material
    faces: Indices
    """The piece's rows in its mesh's `faces`."""


@dataclass(frozen=True, eq=False)
class PlainMesh:
    positions: Array
    """(n, 3), with +Y up."""
    faces: Indices
    """(m, 3). With none, the mesh is a point cloud, which takes the name and material of its one piece."""
    pieces: list[Piece]
    normals: Array | None = None
    """(n, 3). A normal that is zero or not a number is made anew."""
    uvs: Array | None = None
    """(n, 2), with v = 0 at a picture's bottom row."""
    colours: Array | None = None
    """(n, 3), in sRGB from 0 to 1."""
    missing: tuple[str, ...] = ()
    """The files that the mesh names, and that it is drawn without."""


def objects(mesh: PlainMesh, file: Path) -> Iterator[tuple[str, Array, list[Surface]]]:
    """Yields each object's name, the centre of its box, and its surfaces, whose origin is that centre."""
    finite = np.asarray(np.isfinite(mesh.positions).all(axis=1))
    if not finite.any():
        raise BadInput(f"{file}: it has no vertices, or none that is a number. Export it again.")
    mesh = mesh if len(mesh.faces) else _beads(mesh)
    if mesh.faces.min() < 0 or mesh.faces.max() >= len(mesh.positions):
        raise BadInput(f"{file}: a face refers to a vertex that the file does not have. Export it again.")
    if not np.isfinite(mesh.positions).all():
        # A face with a corner that is not a number is shrunk to a point.
        stand_in = finite.argmax()
        faces = np.where(finite[mesh.faces].all(axis=1, keepdims=True), mesh.faces, stand_in)
        mesh = replace(mesh, faces=faces, positions=np.where(finite[:, None], mesh.positions, mesh.positions[stand_in]))
    normals, corners = _corner_normals(mesh)
    by_name: dict[str, list[Surface]] = {}
    for piece in mesh.pieces:
        by_name.setdefault(piece.name, []).append(_surface(mesh, piece, normals, corners[piece.faces]))
    for name, surfaces in by_name.items():
        centre = box_around(np.vstack([surface.geometry.box for surface in surfaces])).mean(axis=0)
        yield name, centre, [Surface(_moved(each.geometry, -centre), each.material) for each in surfaces]


def _corner_normals(mesh: PlainMesh) -> tuple[Array, Indices]:
    """Returns unit normals, and the index of the one at each corner of each face. The file's own are preferred."""
    if mesh.normals is None:
        return crease_normals(mesh.positions, mesh.faces)
    given = unit(np.nan_to_num(mesh.normals, posinf=0, neginf=0))
    lacking = ~np.take(given.any(axis=1), mesh.faces).all(axis=1)
    if not lacking.any():
        return given, mesh.faces
    made, indices = crease_normals(mesh.positions, mesh.faces[lacking])
    corners = mesh.faces.copy()
    corners[lacking] = indices + len(given)
    return np.vstack([given, made]), corners


def _surface(mesh: PlainMesh, piece: Piece, normals: Array, corners: Indices) -> Surface:
    """Returns a piece with only the vertices that it uses. `corners` indexes `normals` for each of its faces."""
    material, stored = piece.material, mesh.faces[piece.faces].ravel()
    if mesh.uvs is None and material.maps:
        material = replace(PLAIN, name=material.name)
    # Corners that share a normal are in the same place, so only a UV or a colour can tell them apart.
    bare = mesh.uvs is None and mesh.colours is None
    keys, faces = np.unique(corners.ravel() if bare else corners.ravel() << 32 | stored, return_inverse=True)
    sources = np.empty(len(keys), np.int64)
    sources[faces] = stored
    colours = None
    if mesh.colours is not None and not material.colour_map:
        colours = np.pad(srgb.decode(mesh.colours[sources].clip(0, 1)), ((0, 0), (0, 1)), constant_values=1)
        material = replace(material, colour=(1.0, 1.0, 1.0))
    positions = mesh.positions[sources]
    geometry = Geometry(
        positions=positions,
        faces=faces.reshape(-1, 3),
        box=box_around(positions),
        normals=normals[keys if bare else keys >> 32],
        uvs=() if mesh.uvs is None else (np.nan_to_num(mesh.uvs[sources]) * (1, -1) + (0, 1),),
        colours=colours,
    )
    return Surface(geometry, material)


def _moved(geometry: Geometry, offset: Array) -> Geometry:
    return replace(geometry, positions=geometry.positions + offset, box=geometry.box + offset)


def _beads(cloud: PlainMesh) -> PlainMesh:
    """Returns a point cloud as octahedra that are large enough to close the gaps between its points."""
    # A depth camera writes a point that is not a number for each pixel that it could not measure.
    kept = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(cloud.positions).all(axis=1)))[:MAX_POINTS]
    points = cloud.positions[np.sort(kept)]
    size = float(np.ptp(points, axis=0).max()) or 1.0
    spacing = float(np.median(KDTree(np.unique(points, axis=0)).query(cloud.positions[kept[:2000]], [5])[0]))
    sources = np.sort(kept).repeat(6)
    outwards = np.tile(_OCTAHEDRON, (len(points), 1))
    faces = (_OCTAHEDRON_FACES + 6 * np.arange(len(points))[:, None, None]).reshape(-1, 3)
    normals = cloud.normals[sources] if cloud.normals is not None and cloud.normals.any() else None
    # A scan's colours already hold its light, and beads with no normal of the surface would only add noise to it.
    material = replace(CLAY, unlit=normals is None and cloud.colours is not None)
    return PlainMesh(
        positions=cloud.positions[sources] + min(spacing, size / 50) * outwards,
        faces=faces,
        pieces=[Piece(cloud.pieces[0].name, material, np.arange(len(faces)))],
        normals=outwards if normals is None else normals,
        colours=None if cloud.colours is None else cloud.colours[sources],
    )
