"""The clustered ray tests, against a plain solve over every triangle."""

import math

import numpy as np
import pytest
from paths import PROBE

from codescan_render.assets.model import load_model
from codescan_render.core.inputs import Asset
from codescan_render.geometry.camera import Camera, Ray
from codescan_render.geometry.picking import Collider, SkinnedCollider
from codescan_render.geometry.surfaces import Geometry, Material, Surface
from codescan_render.geometry.transforms import transform

MODEL = PROBE / "hero/TV.glb"


def plain_distance(ray, triangles):
    a, b, c = triangles.transpose(1, 0, 2)
    front = np.cross(b - a, c - a) @ ray.direction < -1e-14
    system = np.stack([b - a, c - a, np.broadcast_to(-ray.direction, a.shape)], axis=2)[front]
    u, v, t = np.linalg.solve(system, (ray.origin - a)[front, :, None])[..., 0].T
    return t[(u >= 0) & (v >= 0) & (u + v <= 1) & (t >= 0)].min(initial=math.inf)


def test_a_posed_figure_is_hit_where_its_skinned_triangles_are():
    model = load_model(Asset.at(MODEL))
    part = max((part for part in model.parts if part.skin), key=lambda part: len(part.surface.geometry.faces))
    geometry, joints = part.surface.geometry, part.joints(model.world(1.3))
    blended = np.einsum("nk,nkij->nij", geometry.weights, joints[geometry.joints])
    points = transform(blended, geometry.positions[:, None])[:, 0]
    random, origin = np.random.default_rng(1), np.array([0.3, 1.4, 6.5])
    rays = [Ray(origin, aim - origin) for aim in random.choice(points, 40) + random.normal(0, 0.08, (40, 3))]
    expected = [plain_distance(ray, points[geometry.faces]) for ray in rays]
    assert 10 < np.isfinite(expected).sum() < 40
    collider = SkinnedCollider(part.surface)
    assert [collider.distance(ray, joints) for ray in rays] == pytest.approx(expected)


@pytest.mark.parametrize("mirror", [1, -1])
@pytest.mark.parametrize("double_sided", [False, True])
def test_a_back_face_counts_only_if_double_sided(mirror, double_sided):
    points = np.array([(-1.0, -1, 0), (1, -1, 0), (0, 1, 0)])
    surface = Surface(Geometry(points, np.array([(0, 1, 2)]), points[:2]), Material(double_sided=double_sided))
    collider = Collider([(surface, np.diag([mirror, 1.0, 1, 1]))])
    assert collider.distance(Ray(np.array([0.0, 0, 2]), np.array([0.0, 0, -1]))) == 2
    assert collider.distance(Ray(np.array([0.0, 0, -2]), np.array([0.0, 0, 1]))) == (2 if double_sided else math.inf)


def test_a_ray_through_a_point_projects_back_to_it():
    camera = Camera((1, 2, 3), 0.3, -0.2, 0.16, 40, 1.5, 0.1, 60)
    ray = camera.ray((0.2, 0.9))
    assert camera.project((ray.origin + 4 * ray.direction)[None])[0, :2] == pytest.approx((0.2, 0.9))
