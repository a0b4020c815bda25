"""A few plain shapes, for tests of light whose right answer is known."""

import math
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import trimesh

from codescan_render.core.units import Size
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import LINEAR, Geometry, Map, Material, Surface, TextureSource
from codescan_render.geometry.transforms import box_around, compose, euler

SIZE = Size(320, 240)
CAMERA = Camera((0, 0, 0), 0, 0, 0, 50, SIZE.aspect, 0.1, 60).moved((0, 1.5, 4), (0, 0, 0), 50, 0)
UVS = np.array([(0.0, 0), (0, 1), (1, 1), (1, 0)])
CORNERS = np.pad((UVS - 0.5) * (1, -1), ((0, 0), (0, 1)))
QUAD = Geometry(CORNERS, np.array([(0, 1, 2), (0, 2, 3)]), box_around(CORNERS), uvs=(UVS,))
WHITE, GLOWING = Material(metalness=0, reflectance=(0, 0, 0), grazing=0), Material(unlit=True)
BLACK = replace(WHITE, colour=(0, 0, 0))
FACING_UP, FACING_AWAY = euler(-math.pi / 2, 0, 0), euler(0, math.pi, 0)

_BALL, _BOX = trimesh.creation.icosphere(3), trimesh.creation.box()
BALL = Geometry(_BALL.vertices, _BALL.faces, _BALL.bounds, normals=_BALL.vertices)
BOX = Geometry(_BOX.vertices, _BOX.faces, _BOX.bounds)


def quad(material, place, width=1.0, height=1.0, turned=None, **more):
    linear = np.diag((width, height, 1.0))
    return Placement(Surface(QUAD, material), compose(place, linear if turned is None else turned @ linear), **more)


def solid(geometry, material, place, size, **more):
    return Placement(Surface(geometry, material), compose(place, np.eye(3) * size), **more)


def screen(place, width=1.0, height=1.0, material=GLOWING, **more):
    return quad(material, place, width, height, emits=True, **more)


def showing(frames):
    return replace(GLOWING, colour_map=Map(TextureSource("clip", minify=LINEAR, frames=frames)))


class Drawn(NamedTuple):
    light: np.ndarray
    camera: Camera

    def __call__(self, point):
        """Returns the light at a point of the world."""
        x, y, _ = self.camera.project(np.array([point], float))[0]
        return self.light[int(y * self.light.shape[0]), int(x * self.light.shape[1])]
