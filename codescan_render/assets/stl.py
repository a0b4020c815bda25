"""Reads a binary or an ASCII STL file through trimesh. STL has +Z up, and its stored normals are only its faces'."""

import io
import re

import numpy as np
from trimesh.exchange.stl import load_stl_ascii, load_stl_binary

from codescan_render.assets.model_files import read_model_bytes, require_few_triangles
from codescan_render.assets.plain_mesh import PLAIN, Z_UP, Piece, PlainMesh
from codescan_render.assets.wavefront import model_text
from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset

_HEADER_BYTES, _FACE_BYTES = 84, 50


def read_stl(asset: Asset) -> PlainMesh:
    """Returns the file's triangles, with a piece for each solid."""
    data = read_model_bytes(asset)
    count = int.from_bytes(data[_HEADER_BYTES - 4 : _HEADER_BYTES], "little")
    length = _HEADER_BYTES + _FACE_BYTES * count
    # A binary file's header may start with "solid" too, and some programs pad the file's end.
    if length != len(data) and re.match(r"\s*solid.*\s(facet|endsolid)", model_text(data[:1024]), re.I | re.S):
        text = model_text(data).rstrip("\x1a\0")
        lowered = text.lower()
        require_few_triangles(asset, lowered.count("endfacet"))
        if lowered.rfind("endsolid") < lowered.rfind("vertex"):
            raise BadInput(f'{asset.path}: cut short, with no "endsolid". Copy or download it again.')
        loaded = load_stl_ascii(io.BytesIO(text.encode()))
    elif length > len(data):
        raise BadInput(f"{asset.path}: not an STL model, or one that is cut short. Copy or export it again.")
    else:
        require_few_triangles(asset, count)
        loaded = load_stl_binary(io.BytesIO(data[:length]))
    solids = loaded.get("geometry", {asset.path.stem: loaded})
    positions = np.vstack([np.empty((0, 3)), *(solid["vertices"] for solid in solids.values())]) @ Z_UP
    ends = np.cumsum([len(solid["faces"]) for solid in solids.values()], dtype=np.int64)
    rows = np.split(np.arange(len(positions) // 3), ends[:-1])
    pieces = [Piece(name, PLAIN, faces) for name, faces in zip(solids, rows, strict=False)]
    return PlainMesh(positions, np.arange(len(positions)).reshape(-1, 3), pieces)
