"""Which triangles can be lit at their corners.

A CPU rasteriser shades 4×4 pixels for a triangle however few it covers, so lighting a fine mesh per pixel costs many
times its area. Yet it is just where triangles are fine that lighting their corners looks the same.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from codescan_render.geometry.surfaces import Geometry, Material, Surface

THIN = 6
"""A triangle thinner than this, in pixels, hides any error, and any detail of a normal map."""
USUAL_SHOT = 4.5
"""The height of the frame, in world units, at the distance from which a surface is usually seen."""
NEAREST_LIGHT = 1.5
"""The distance, in world units, at which a triangle's size is turned into an angle."""
LOBE_SHARE = 0.6
"""How much of the highlight's width the light may turn through across one triangle."""
WORTH_A_DRAW = 64
"""The fewest triangles that are worth a draw of their own."""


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


def subset(geometry: Geometry, chosen: NDArray[np.bool_]) -> Geometry:
    """Returns the chosen faces, with only the vertices that they use."""
    return geometry if chosen.all() else with_faces(geometry, geometry.faces[chosen])


def with_faces(geometry: Geometry, faces: NDArray[np.int64]) -> Geometry:
    """Returns the geometry with other faces, and only the vertices that they use."""
    vertices, faces = np.unique(faces, return_inverse=True)
    return _picked(geometry, vertices, faces.reshape(-1, 3))


def _maps_light(material: Material) -> bool:
    """Whether a map changes the lighting itself, and not just the colour it falls on."""
    tinted_metal = material.colour_map is not None and material.metalness > 0
    return bool(material.metallic_roughness_map or material.normal_map or material.occlusion_map or tinted_metal)


def lit_per_pixel(surface: Surface, scale: float, height: int) -> NDArray[np.bool_]:
    """Returns whether each face must be lit per pixel. `scale` takes the surface to the world."""
    material, every = surface.material, np.ones(len(surface.geometry.faces), bool)
    if material.unlit:
        return ~every
    if material.emissive_map not in (None, material.colour_map):
        return every
    geometry = with_normals(surface.geometry)
    assert geometry.normals is not None
    points = geometry.positions[geometry.faces] * scale
    normals = (geometry.normals / np.linalg.norm(geometry.normals, axis=1, keepdims=True).clip(1e-20))[geometry.faces]
    edges = points - np.roll(points, 1, axis=1)
    lengths = np.linalg.norm(edges, axis=2)
    bends = np.linalg.norm(normals - np.roll(normals, 1, axis=1), axis=2)
    width = np.linalg.norm(np.cross(edges[:, 0], edges[:, 1]), axis=1) / lengths.max(axis=1).clip(1e-20)
    # A screen's own light outshines what falls on it, and any error with it.
    allowed = LOBE_SHARE * material.roughness**2 * (1 + 2 * min(material.emissive))
    fine = width < THIN * USUAL_SHOT / height
    if not _maps_light(material):
        fine |= (bends + lengths / NEAREST_LIGHT).max(axis=1) < allowed
    return np.asarray(~fine) if fine.all() or fine.sum() >= WORTH_A_DRAW else every
