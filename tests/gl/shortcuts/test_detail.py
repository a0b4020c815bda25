"""A dense mesh, drawn with fewer triangles where they would not show."""

import numpy as np
import pytest
import trimesh
from gl.drawing import halved, open_device, pixels_of, sample_of, setup_for
from gl.test_surfaces import BLACK_SKY, CAMERA, Look

from codescan_render.core.units import Size
from codescan_render.geometry.look import Fog, KeyLight, Lights
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import box_around
from codescan_render.gl.forward.renderer import ForwardRenderer, World
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.shortcuts import detail

SIZE = Size(96, 96)


def ball(radius):
    mesh = trimesh.creation.icosphere(6, radius)
    points = np.array(mesh.vertices)
    return Geometry(points, np.array(mesh.faces), box_around(points), normals=points / radius)


@pytest.mark.parametrize("morphed", [None, 0.4])
def test_a_dense_mesh_keeps_its_picture_with_a_fraction_of_its_triangles(monkeypatch, morphed):
    surface, counts, draw = Surface(ball(0.5), Material(metalness=0.0)), [], VertexArray.draw_triangles
    monkeypatch.setattr(VertexArray, "draw_triangles", lambda self, some: counts.append(len(some)) or draw(self, some))
    key = KeyLight(position=(1, 1, 1), colour="#fff", intensity=np.pi)
    look, results = Look(Lights(key=key, spill=(), environment=0), Fog(colour="#000", density=0)), []
    placement = Placement(surface, np.eye(4), morphed=morphed and ball(morphed))
    for dense in (10**9, 1000):
        monkeypatch.setattr(detail, "DENSE", dense)
        with open_device(shortcuts=True) as device:
            setup, sample = setup_for(device, look, SIZE), sample_of(look)
            picture = halved(pixels_of(ForwardRenderer(setup).draw(sample, World(CAMERA, BLACK_SKY, [placement], {}))))[
                ..., 0
            ]
        results.append((picture, sum(counts)))
        counts.clear()
    (exact, every), (coarse, fewer) = results
    assert fewer < every / 3
    assert exact.max() > 0.9 and np.abs(coarse - exact).max() < 0.12
    assert coarse.sum() == pytest.approx(exact.sum(), rel=0.01)
