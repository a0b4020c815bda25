"""Reads a PLY mesh or point cloud through trimesh.

trimesh takes every face of a binary file to be as long as the first, which is not so where triangles and quads mix.
So it is given the faces sorted into one element for each length.
"""

import io
import re
import struct
from collections import defaultdict
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from trimesh.exchange.ply import load_ply

from codescan_render.assets.model_files import SideFile, ply_texture, read_model_bytes, require_few_triangles
from codescan_render.assets.mtl import read_materials
from codescan_render.assets.plain_mesh import PLAIN, Z_UP, Piece, PlainMesh
from codescan_render.assets.polygons import triangulated
from codescan_render.assets.wavefront import MtlMaterial, MtlTexture, model_text
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.geometry.transforms import Array

_CODES = {"char": "b", "uchar": "B", "short": "h", "ushort": "H", "int": "i", "uint": "I", "float": "f", "double": "d"}
_CODES |= dict(zip("int8 uint8 int16 uint16 int32 uint32 float32 float64".split(), "bBhHiIfd", strict=True))  # noqa: SIM905
_SPLAT_COLOUR = 0.28209479
"""The constant spherical harmonic, by which a Gaussian splat stores its colour's distance from mid grey."""


class _Element(NamedTuple):
    name: str
    rows: int
    properties: list[list[str]]
    """The words of each property's line in the header, after "property"."""


def read_ply(asset: Asset, sides: tuple[SideFile, ...]) -> PlainMesh:
    """Returns the file's faces, or its points if it has no faces."""
    data = read_model_bytes(asset)
    end = re.search(rb"end_header[ \t]*(\r\n|\n|\r)", data[: 1 << 20])
    header = model_text(data[: end.end()]) if end else ""
    if not (end and header.lstrip().startswith("ply")):
        raise BadInput(f"{asset.path}: not a PLY model, or one that is cut short. Copy or export it again.")
    vertices, *face_groups = _elements(asset, header, data[end.end() :])
    positions, normals = _columns(vertices, "x y z"), _columns(vertices, "nx ny nz")
    if positions is None:
        raise ValueError("its vertices have no x, y and z")
    if "blender" in header.lower():  # PLY has no up axis, and Blender writes its own.
        positions, normals = positions @ Z_UP, None if normals is None else normals @ Z_UP
    uvs = _columns(vertices, "s t", "u v", "texture_u texture_v")
    mesh = PlainMesh(positions, np.empty((0, 3), np.int64), [], normals, uvs, _colours(vertices))
    if face_groups := [group for group in face_groups if _corners(group).shape[1] > 2]:
        mesh = _with_faces(mesh, face_groups)
    require_few_triangles(asset, len(mesh.faces))
    material, missing = PLAIN, tuple[str, ...]()
    if uri := ply_texture(header):
        entry = MtlMaterial({}, {"map_kd": MtlTexture(uri)}, linear=False)
        (material,), missing = read_materials(asset, {"material 1": entry}, sides)
    return replace(mesh, pieces=[Piece(asset.path.stem, material, np.arange(len(mesh.faces)))], missing=missing)


def _with_faces(mesh: PlainMesh, groups: list[dict[str, NDArray[Any]]]) -> PlainMesh:
    """Returns the vertices joined into triangles. UVs or colours on the faces give each corner its own vertex."""
    polygons = [_corners(group) for group in groups]
    textured = all(
        group.get("texcoord", np.empty(0)).size == 2 * p.size for group, p in zip(groups, polygons, strict=True)
    )
    painted = [_colours(group) for group in groups]
    by_face = [each.repeat(p.shape[1], 0) for each, p in zip(painted, polygons, strict=True) if each is not None]
    if textured or (by_face and mesh.colours is None):
        sources, starts = np.concatenate(polygons, axis=None), np.cumsum([0, *(p.size for p in polygons)])
        polygons = [start + np.arange(p.size).reshape(p.shape) for start, p in zip(starts, polygons, strict=False)]
        mesh = replace(
            mesh,
            positions=mesh.positions[sources],
            normals=None if mesh.normals is None else mesh.normals[sources],
            uvs=np.vstack([group["texcoord"].reshape(-1, 2) for group in groups]) if textured else None,
            colours=mesh.colours[sources] if mesh.colours is not None else np.vstack(by_face) if by_face else None,
        )
    return replace(mesh, faces=np.vstack([mesh.faces, *(triangulated(mesh.positions, p) for p in polygons)]))


def _corners(faces: dict[str, NDArray[Any]]) -> NDArray[np.int64]:
    return faces["vertex_index" if "vertex_index" in faces else "vertex_indices"].astype(np.int64)


def _columns(element: dict[str, NDArray[Any]], *spellings: str) -> Array | None:
    """Returns, as floats side by side, the first set of properties that the element has all of."""
    for names in map(str.split, spellings):
        if all(name in element for name in names):
            return np.hstack([element[name] for name in names], dtype=float)
    return None


def _colours(element: dict[str, NDArray[Any]]) -> Array | None:
    """Returns an element's sRGB colours, from 0 to 1."""
    if (levels := _columns(element, "red green blue", "diffuse_red diffuse_green diffuse_blue", "r g b")) is not None:
        stored = next(element[name] for name in ("red", "diffuse_red", "r") if name in element)
        return levels / (65535 if levels.max() > 255 else 255 if levels.max() > 1 or stored.dtype.kind != "f" else 1)
    splats = _columns(element, "f_dc_0 f_dc_1 f_dc_2")
    return None if splats is None else 0.5 + _SPLAT_COLOUR * splats


def _elements(asset: Asset, header: str, body: bytes) -> list[dict[str, NDArray[Any]]]:
    """Returns the vertices, and then each group of faces, as a (rows, width) array for each property."""
    declared: list[_Element] = []
    encoding = ""
    for keyword, *words in filter(None, map(str.split, header.splitlines())):
        if keyword == "format":
            encoding = words[0]
        elif keyword == "element":
            declared.append(_Element(words[0], int(words[1]), []))
        elif keyword == "property":
            declared[-1].properties.append(words)
    counts = {element.name: element.rows for element in declared}
    require_few_triangles(asset, counts.get("face", 0))
    if not counts.get("vertex"):
        raise BadInput(f"{asset.path}: it has no vertices. Export it again.")
    try:
        groups = _text_groups(declared, body) if encoding == "ascii" else _binary_groups(declared, body, encoding)
    except (EOFError, struct.error):
        raise BadInput(f"{asset.path}: cut short. Copy or download it again.") from None
    groups = [group for name in ("vertex", "face") for group in groups if group[0].name == name and group[0].rows]
    lines = ["ply", f"format {encoding} 1.0"]
    for number, (element, _) in enumerate(groups):
        lines += [f"element group{number} {element.rows}", *(f"property {' '.join(p)}" for p in element.properties)]
    file = io.BytesIO(b"".join(["\n".join([*lines, "end_header\n"]).encode(), *(rows for _, rows in groups)]))
    loaded = load_ply(file, skip_materials=True)["metadata"]["_ply_raw"]
    return [{name: _property(each, name) for name in each["properties"]} for each in loaded.values()]


def _property(element: dict[str, Any], name: str) -> NDArray[Any]:
    values = np.asarray(element["data"][name])
    # A binary list is a record of its length and its values.
    return (values["f1"] if values.dtype.names else values).reshape(element["length"], -1)


def _text_groups(declared: list[_Element], body: bytes) -> list[tuple[_Element, bytes]]:
    """Returns each element's rows, in groups that have the same number of values."""
    lines, groups, start = [line for line in body.splitlines() if line.strip()], [], 0
    for element in declared:
        if start + element.rows > len(lines):
            raise EOFError
        by_length = defaultdict(list)
        for line in lines[start : start + element.rows]:
            by_length[len(line.split()) if element.name == "face" else 0].append(line)
        groups += [(element._replace(rows=len(rows)), b"\n".join([*rows, b""])) for rows in by_length.values()]
        start += element.rows
    return groups


def _binary_groups(declared: list[_Element], body: bytes, encoding: str) -> list[tuple[_Element, bytes]]:
    """Returns each element's rows, in groups that have the same number of bytes."""
    order, groups, start = ">" if "big" in encoding else "<", [], 0
    for element in filter(lambda element: element.rows, declared):
        layout = [
            (
                struct.Struct(order + _CODES[words[1]]) if words[0] == "list" else None,
                struct.calcsize(_CODES[words[-2]]),
            )
            for words in element.properties
        ]
        end = start + element.rows * (_row_end(layout, body, start) - start)
        if end == len(body) or not any(counter for counter, _ in layout):
            groups.append((element, body[start:end]))
        else:
            by_length, end = defaultdict(list), start
            for _ in range(min(element.rows, len(body))):
                start, end = end, _row_end(layout, body, end)
                by_length[end - start].append(body[start:end])
            groups += [(element._replace(rows=len(rows)), b"".join(rows)) for rows in by_length.values()]
        if (start := end) > len(body):
            raise EOFError
    return groups


def _row_end(layout: list[tuple[struct.Struct | None, int]], body: bytes, at: int) -> int:
    """Returns where the row at `at` ends. `layout` has each property's counter, if any, and its values' size."""
    for counter, size in layout:
        at += counter.size + size * max(counter.unpack_from(body, at)[0], 0) if counter else size
    return at
