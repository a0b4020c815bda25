import numpy as np
import pytest

from codescan_render.geometry.camera import Camera
from codescan_render.geometry.lens import Lens, aperture
from codescan_render.geometry.transforms import transform


@pytest.mark.parametrize("samples", [6, 8, 16, 32, 64])
def test_the_samples_cover_a_disc_about_its_centre(samples):
    points, gap = aperture(samples)
    assert len(set(points)) == samples and points[0] == (0, 0)
    assert np.mean(points, axis=0) == pytest.approx(0, abs=1e-9)
    # An even disc has a variance of a quarter along any axis.
    assert np.cov(np.transpose(points), bias=True) + np.eye(2) * gap**2 / 4 == pytest.approx(np.eye(2) / 4, abs=0.04)


@pytest.mark.parametrize("depth", [1, 5, 20])
def test_a_point_moves_by_its_circle_of_confusion(depth):
    camera, point = Camera((0, 0, 0), 0, 0, 0, 40, 1.5, 0.1, 60), np.array([(0.3, 0.2, -depth)])
    moved = camera.project(transform(Lens(5, (0.01, 0)).shear(camera), point)) - camera.project(point)
    assert moved[0] == pytest.approx((0.01 * (1 - 5 / depth), 0, 0))
