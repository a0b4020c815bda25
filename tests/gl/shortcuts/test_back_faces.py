"""Only a face that cannot be seen is left out."""

import sys
from fractions import Fraction

import pytest
import trimesh
from films.scene.sets import Set, matte

from codescan_render.assets.normals import encloses_solids
from codescan_render.protocol.registry import film_named
from tools.shortcuts import BOUND, both_renderers, deviations


def box(x=0, inside_out=False, faces=slice(None)):
    shape = trimesh.creation.box().apply_translation((x, 0, 0))
    return trimesh.Trimesh(shape.vertices, shape.faces[faces, :: -1 if inside_out else 1])


SHAPES = {
    "two boxes": (box() + box(2), True),
    "a box with a vertex for each corner of each face": (trimesh.graph.smooth_shade(box()), True),
    "an open box": (box(faces=slice(2, None)), False),
    "a large box, and a small one that is inside out": (box(1).apply_scale(2) + box(inside_out=True), False),
}


@pytest.mark.parametrize("name", SHAPES)
def test_a_solid_is_closed_and_faces_outwards_in_every_piece(name):
    shape, solid = SHAPES[name]
    assert encloses_solids(shape.vertices, shape.faces) == solid


@pytest.mark.skipif(sys.platform != "linux", reason="Only llvmpipe takes shortcuts.")
def test_the_picture_is_the_plain_one_from_outside_from_inside_and_where_the_near_plane_cuts():
    with both_renderers(film_named("scene").renderer) as renderers:
        for shape, _ in SHAPES.values():
            made = Set()
            made.node("Shape", mesh=made.solid(shape, matte() | {"doubleSided": True}), scale=[1, 1, -1])
            made.animate("translation", [0, 1, 2, 3], [(0, 0, z) for z in (4, 0.55, 0, 0)], node=made.camera())
            assert max(deviations(made.film().project, [Fraction(time) for time in range(3)], *renderers)) <= BOUND
