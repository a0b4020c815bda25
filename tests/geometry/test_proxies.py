from dataclasses import replace

import numpy as np
import pytest
import trimesh

from codescan_render.geometry.emitters import fit_panel, fit_panels
from codescan_render.geometry.proxies import Simplified, cell_side, face_vectors
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import box_around, euler


def geometry_of(points, faces):
    return Geometry(np.array(points), np.array(faces), box_around(np.array(points)))


def area(geometry):
    return np.linalg.norm(face_vectors(geometry.positions[geometry.faces]), axis=1).sum()


@pytest.mark.parametrize("scale", [1, 0.01])
def test_a_proxy_has_far_fewer_faces_and_the_same_shape(scale):
    ball = trimesh.creation.icosphere(5, 0.5 / scale)
    proxy = Simplified(geometry_of(ball.vertices, ball.faces), 0.11 / scale).geometry
    assert len(proxy.faces) < len(ball.faces) / 20
    assert np.linalg.norm(proxy.positions, axis=1) * scale == pytest.approx(0.5, abs=0.01)
    assert area(proxy) * scale**2 == pytest.approx(np.pi, rel=0.05)


@pytest.mark.parametrize("most", [2000, 10_000])
def test_the_cells_leave_about_as_many_triangles_as_are_allowed(most):
    ball = trimesh.creation.icosphere(5, 0.5)
    meshes = [(geometry_of(ball.vertices, ball.faces), scale) for scale in (1, 1, 3)]
    side = cell_side(meshes, most)
    assert most / 2 < sum(len(Simplified(each, side / scale).geometry.faces) for each, scale in meshes) < 1.5 * most
    assert cell_side(meshes, 3 * len(ball.faces)) == 0


def test_a_bulb_is_a_box_of_panels_and_scattered_lamps_have_none():
    ball, glowing = trimesh.creation.icosphere(3), Material(emissive=(1, 1, 1))
    panels = fit_panels(Surface(geometry_of(ball.vertices, ball.faces), glowing))
    assert [np.cross(*panel.axes) @ panel.centre > 0 for panel in panels] == [True] * 6
    pair = trimesh.util.concatenate([ball, ball.copy().apply_translation((20, 0, 0))])
    assert not fit_panels(Surface(geometry_of(pair.vertices, pair.faces), glowing))


def test_a_proxy_follows_a_morph():
    ball = trimesh.creation.icosphere(3, 0.5)
    proxy = Simplified(geometry_of(ball.vertices, ball.faces), 0.11)
    moved = proxy.following(geometry_of(2 * ball.vertices + 1, ball.faces))
    assert moved.positions == pytest.approx(2 * proxy.geometry.positions + 1)


def test_a_panel_is_the_rectangle_of_its_surface_and_a_closed_one_has_none():
    turned = euler(0.3, 0.5, 0.7)
    corners = np.array([(-1, 2, 0), (-1, -2, 0), (1, -2, 0), (1, 2, 0)]) @ turned.T + (5, 6, 7)
    panel = fit_panel(Surface(geometry_of(corners, [(0, 1, 2), (0, 2, 3)]), Material()))
    assert panel.centre == pytest.approx((5, 6, 7), abs=0.01)
    assert np.abs(panel.axes @ turned).sum(axis=0) == pytest.approx((1, 2, 0), abs=0.03)
    assert 4 * np.cross(*panel.axes) == pytest.approx(8 * turned[:, 2])
    box = trimesh.creation.box()
    assert fit_panel(Surface(geometry_of(box.vertices, box.faces), Material())) is None


def test_welding_leaves_fewer_vertices_and_keeps_a_seam_apart():
    ball = trimesh.creation.icosphere(5, 0.5)
    count = len(ball.vertices)
    upper = ball.triangles_center[:, 1:2] > 0
    halves = geometry_of([*ball.vertices, *ball.vertices], ball.faces + count * upper)
    halves = replace(halves, uvs=(np.repeat([(0.0, 0.0), (1.0, 1.0)], count, axis=0),))
    loose, welded = (Simplified(halves, 0.06, weld=weld).geometry for weld in (False, True))
    assert len(welded.faces) == len(loose.faces) and area(welded) == pytest.approx(area(loose))
    assert len(welded.positions) < 0.4 * len(loose.positions)
    assert not np.ptp(welded.uvs[0][welded.faces], axis=1).any()
