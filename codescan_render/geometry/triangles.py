"""Changes to the faces of a geometry."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.surfaces import Geometry


def with_normals(geometry: Geometry) -> Geometry:
    """Returns the geometry with flat normals, if it has none of its own."""
    if geometry.normals is not None:
        return geometry
    a, b, c = geometry.positions[geometry.faces].transpose(1, 0, 2)
    apart = _picked(geometry, geometry.faces.ravel(), np.arange(geometry.faces.size).reshape(-1, 3))
    return replace(apart, normals=np.repeat(np.cross(b - a, c - a), 3, axis=0))


def _picked(geometry: Geometry, vertices: NDArray[np.int64], faces: NDArray[np.int64]) -> Geometry:
    names = ("positions", "normals", "tangents", "colours", "joints", "weights")
    arrays = {name: values[vertices] for name in names if (values := getattr(geometry, name)) is not None}
    return replace(geometry, faces=faces, uvs=tuple(uvs[vertices] for uvs in geometry.uvs), **arrays)


def with_faces(geometry: Geometry, faces: NDArray[np.int64]) -> Geometry:
    """Returns the geometry with other faces, and only the vertices that they use."""
    vertices, faces = np.unique(faces, return_inverse=True)
    return _picked(geometry, vertices, faces.reshape(-1, 3))
