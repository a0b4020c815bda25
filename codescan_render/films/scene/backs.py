"""A poster, a relief or the scan of a face has no back, and would vanish for half of a turntable's turn."""

from dataclasses import replace
from functools import cache

import numpy as np

from codescan_render.assets.model import Model, Part
from codescan_render.geometry.proxies import face_vectors
from codescan_render.geometry.surfaces import Material, Surface
from codescan_render.geometry.transforms import Array, winding

SEEN = 0.2
"""A model has no back if, from behind, the area that is drawn is less than this share of the area that is culled."""
SAMPLES = 4096
"""The most faces of a part that are measured."""


def with_back(model: Model) -> Model:
    """Returns the model with two sides to the parts that face its front, if it has no back.

    Any other model keeps its culling, on which an outline shell or a room that is seen through its walls depends.
    """
    if all(part.surface.material.double_sided for part in model.parts):
        return model
    world = model.world()
    vectors = [_face_vectors(part, world) for part in model.parts]
    one_sided = np.repeat([not part.surface.material.double_sided for part in model.parts], list(map(len, vectors)))
    faces = np.concatenate(vectors)
    front = faces[one_sided].sum(axis=0) * (1, 0, 1)
    areas = faces @ front
    culled = one_sided & (areas > 0)
    if np.abs(areas[~culled]).sum() >= SEEN * areas[culled].sum():
        return model

    @cache  # Parts that shared a material still do, and so can be merged.
    def two_sided(material: Material) -> Material:
        return replace(material, double_sided=True)

    parts = [
        replace(part, surface=Surface(part.surface.geometry, two_sided(part.surface.material)))
        if own.sum(axis=0) @ front > 0
        else part
        for part, own in zip(model.parts, vectors, strict=True)
    ]
    return replace(model, parts=parts)


def _face_vectors(part: Part, world: Array) -> Array:
    """Returns the normals of a sample of a part's faces, each as long as the area that it stands for."""
    faces = sample = part.surface.geometry.faces
    if len(faces) > SAMPLES:
        sample = np.random.default_rng(0).choice(faces, SAMPLES, replace=False)
    corners = part.vertices(world, None)[sample[:, :: winding(part.joints(world)[0])]]
    return face_vectors(corners) * len(faces) / len(sample)
