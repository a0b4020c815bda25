"""Reads a Wavefront OBJ file through trimesh, with the materials of its MTL libraries.

trimesh goes over every vertex again for each object, counts negative indices from the end of the file, and runs the
names of objects and materials together. So it is given the faces sorted by their form, and the pieces are kept here.
"""

import io
import re
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from trimesh.exchange.obj import load_obj

from codescan_render.assets.model_files import SideFile, read_model_bytes, require_few_triangles, require_local
from codescan_render.assets.mtl import read_materials
from codescan_render.assets.plain_mesh import PLAIN, Piece, PlainMesh
from codescan_render.assets.polygons import triangulated
from codescan_render.assets.wavefront import MtlMaterial, library_uris, model_text, parse_library
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.geometry.surfaces import Material
from codescan_render.geometry.transforms import Array


class _Sorted(NamedTuple):
    """An OBJ file's statements, sorted so that trimesh reads them quickly and rightly."""

    text: str
    """The vertices, and then a numbered object for each form of face, such as quads with normals."""
    owners: list[list[int]]
    """The index in `pieces` of each face of each of those objects."""
    pieces: list[tuple[str, str]]
    """The names of an object and of a material. Either may be empty."""


def read_obj(asset: Asset, sides: tuple[SideFile, ...]) -> PlainMesh:
    """Returns the file's faces, or its vertices as points if it has no faces."""
    text = model_text(read_model_bytes(asset)).replace("\\\n", " ")
    require_few_triangles(asset, text.count("\nf "))
    if not re.search(r"^[ \t]*v[ \t]", text, re.MULTILINE):
        raise BadInput(f"{asset.path}: not an OBJ model, or one with no vertices. Export it again.")
    statements = _sorted(asset, text)
    libraries = library_uris(text)
    del text  # A large file's is hundreds of megabytes.
    loaded = load_obj(io.StringIO(statements.text), group_material=False, skip_materials=True, split_objects=True)
    groups = [loaded["geometry"][str(n)] for n in range(len(statements.owners))] or [loaded]
    positions, colours = np.vstack([group["vertices"] for group in groups]), _joined(groups, "vertex_colors", 3)
    if positions.shape[1] != 3:
        raise ValueError("a vertex has fewer than three coordinates")
    if colours is not None and colours.max() > 1.5:
        colours = colours / 255
    if not statements.owners:
        no_faces = np.empty((0, 3), np.int64)
        normals = loaded["vertex_normals"] if np.shape(loaded.get("vertex_normals", ())) == positions.shape else None
        return PlainMesh(positions, no_faces, [Piece(asset.path.stem, PLAIN, no_faces)], normals, None, colours)

    starts = np.cumsum([0, *(len(group["vertices"]) for group in groups)])
    faces = np.vstack([triangulated(positions, starts[n] + group["faces"]) for n, group in enumerate(groups)])
    owners = np.hstack([np.repeat(statements.owners[n], group["faces"].shape[1] - 2) for n, group in enumerate(groups)])
    rows = np.split(np.argsort(owners, stable=True), np.cumsum(np.bincount(owners))[:-1])
    materials, missing = _materials(asset, libraries, [material for _, material in statements.pieces], sides)
    pieces = [
        Piece(name or asset.path.stem, materials[material], each)
        for (name, material), each in zip(statements.pieces, rows, strict=True)
    ]
    for group in groups:
        group["uvs"] = getattr(group["visual"], "uv", None)
    normals, uvs = _joined(groups, "vertex_normals", 3), _joined(groups, "uvs", 2)
    return PlainMesh(positions, faces, pieces, normals, uvs, colours, missing)


def _sorted(asset: Asset, text: str) -> _Sorted:
    vertices: dict[str, list[str]] = {"v": [], "vt": [], "vn": []}
    forms: defaultdict[tuple[int, int, bool], tuple[list[str], list[int]]] = defaultdict(lambda: ([], []))
    pieces: dict[tuple[str, str], int] = {}
    # Maya and 3ds Max write no objects, and name a group for each instead.
    naming = "o" if re.search(r"\n[ \t]*o[ \t]", "\n" + text) else "g"
    name = material = ""
    for line in text.split("\n"):
        if "#" in line and line.lstrip().startswith(("v", "f")):
            line = line.partition("#")[0]
        if not (words := line.split()):
            continue
        if words[0] in vertices:
            vertices[words[0]].append(" ".join(words))
        elif words[0] == "f" and len(words) > 3:
            if "-" in line:
                words[1:] = (_absolute(corner, vertices) for corner in words[1:])
            lines, owners = forms[len(words) - 3, line.count("/"), "//" in line]
            lines.append(" ".join(words))
            owners.append(pieces.setdefault((name, material), len(pieces)))
        elif words[0] == naming:
            name = " ".join(words[1:])
        elif words[0] == "usemtl":
            material = " ".join(words[1:])
    require_few_triangles(asset, sum(form[0] * len(lines) for form, (lines, _) in forms.items()))
    objects = ([f"o {number}", *lines] for number, (lines, _) in enumerate(forms.values()))
    text = "\n".join("\n".join(lines) for lines in (*vertices.values(), *objects))
    return _Sorted(text, [owners for _, owners in forms.values()], list(pieces))


def _absolute(corner: str, vertices: dict[str, list[str]]) -> str:
    """Returns a face's corner with each negative index counted from the start, given the vertices read so far."""
    indices = zip(corner.split("/"), vertices.values(), strict=False)
    return "/".join(str(range(1, len(read) + 1)[int(index)]) if "-" in index else index for index, read in indices)


def _joined(groups: list[dict[str, Any]], key: str, width: int) -> Array | None:
    """Returns an attribute of all the groups' vertices, which is zero in a group that lacks it."""
    if all(group.get(key) is None for group in groups):
        return None
    return np.vstack([np.zeros((len(g["vertices"]), width)) if g.get(key) is None else g[key] for g in groups])


def _materials(
    asset: Asset, libraries: list[str], names: list[str], sides: tuple[SideFile, ...]
) -> tuple[dict[str, Material], tuple[str, ...]]:
    """Returns the material for each of `names`, and the files that are missing. An undefined material is clay."""
    files, absent = dict(sides), []
    entries: dict[str, MtlMaterial] = {}
    for uri in libraries:
        if uri in files:
            entries |= parse_library(files[uri].read(), uri)
        else:
            require_local(asset.path, uri)
            absent.append(uri)
    used = {name: entries[name] for name in names if name in entries}
    defined, missing = read_materials(asset, used, sides)
    materials = {name: replace(PLAIN, name=name or PLAIN.name) for name in names}
    return materials | {material.name: material for material in defined}, (*absent, *missing)
