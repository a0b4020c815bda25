"""A glowing surface as an area light: a rectangle, with a colour for its left half and one for its right."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from codescan_render.core import srgb
from codescan_render.core.units import Pixels
from codescan_render.geometry.proxies import face_vectors
from codescan_render.geometry.surfaces import REPEAT, Geometry, Map, Surface
from codescan_render.geometry.transforms import Array

SIDE = 32
"""The width and the height of a thumbnail, in texels."""
READS = 4
"""A thumbnail's texel is the mean of this many of the picture's pixels along each axis."""
PROBES = 4096
"""The count of points, spread evenly over a surface, that find which texels it shows."""
FLAT, COMPACT = 0.9, 0.5
"""A flat surface shows this share of its area from the front. A compact one fills this share of its rectangle."""
KEPT_THUMBNAILS = 600
"""A clip keeps this many thumbnails, so that once it has looped it need not be decoded for its light alone."""


def _premultiplied(pixels: Pixels) -> Array:
    """Returns sRGB pixels with straight alpha as linear light, times their opacity."""
    light = srgb.LIGHT_OF_LEVEL.take(pixels)
    light[..., 3] = 1
    return light if pixels[..., 3].min() == 255 else light * srgb.LEVELS.take(pixels[..., 3:])


class Thumbnail:
    """A moving picture, averaged down in linear light. It is so coarse that static on a screen comes out steady."""

    def __init__(self, frames: Callable[[int], Pixels]) -> None:
        self.pixels = lru_cache(KEPT_THUMBNAILS)(lambda index: _shrunk(frames(index)))
        """Returns a frame as (SIDE, SIDE, 4) sRGB with straight alpha."""

    def light(self, index: int) -> Array:
        """Returns a frame as (SIDE, SIDE, 4) linear light, premultiplied by its opacity."""
        return _premultiplied(self.pixels(index))


def _shrunk(pixels: Pixels) -> Pixels:
    rows, columns = ((np.arange(1, 2 * SIDE * READS, 2) * n) // (2 * SIDE * READS) for n in pixels.shape[:2])
    read = _premultiplied(pixels.take(rows, axis=0).take(columns, axis=1))
    light = read.reshape(SIDE, READS, -1).sum(axis=1).reshape(SIDE, SIDE, READS, 4).sum(axis=2) / READS**2
    colour = srgb.encode(light[..., :3] / light[..., 3:].clip(1e-6))
    return np.asarray(np.dstack([colour, light[..., 3]]) * 255 + 0.5).astype(np.uint8)


class Panel(NamedTuple):
    """The rectangle that stands for a surface, in the mesh's own space."""

    centre: Array
    axes: Array
    """The (2, 3) vectors from the centre to two edges. The front is along their cross product."""
    weights: Array
    """For each axis, the (2, SIDE²) shares of a thumbnail's texels in the colours of the halves before and along it."""
    compact: bool
    """Whether the surface fills the rectangle, and lies near its plane."""

    def placed(self, matrix: Array) -> tuple[Array, Array]:
        """Returns the centre, right and up in the world, as (3, 3), and the weights of the left and the right half."""
        linear = matrix[:3, :3]
        axes = self.axes @ linear.T
        level = int(abs(axes[1, 1]) * np.linalg.norm(axes[0]) < abs(axes[0, 1]) * np.linalg.norm(axes[1]))
        up = axes[1 - level] * math.copysign(1, np.linalg.det(linear)) * (1 - 2 * level)
        return np.array([linear @ self.centre + matrix[:3, 3], axes[level], up]), self.weights[level]


def picture_of(surface: Surface) -> Map | None:
    return surface.material.emissive_map or surface.material.colour_map


def fit_panel(surface: Surface) -> Panel | None:
    """Returns the rectangle with the surface's area, place and facing. A closed surface faces no way, and has none."""
    geometry = surface.geometry
    vectors = face_vectors(geometry.positions[geometry.faces])
    areas, area = np.linalg.norm(vectors, axis=1), float(np.linalg.norm(vectors.sum(axis=0)))
    if area <= 1e-3 * areas.sum():
        return None
    normal = vectors.sum(axis=0) / area
    vertices, shares = _probes(geometry, areas)
    points = np.einsum("nk,nkd->nd", shares, geometry.positions[vertices])
    # The sides lie as those of the smallest rectangle around the outline do, to the nearest degree.
    angles, plane = np.radians(np.arange(180)), np.linalg.svd(normal[None])[2][1:]
    directions = np.column_stack([np.cos(angles), np.sin(angles)]) @ plane
    widths = np.ptp(geometry.positions[np.bincount(geometry.faces.ravel()).nonzero()] @ directions.T, axis=0)
    best = int(np.argmin(widths[:90] * widths[90:]))
    axes, extent = np.array([directions[best], np.cross(normal, directions[best])]), widths[best::90]

    texels, picture = np.zeros(PROBES, int), picture_of(surface)
    if picture and picture.uv_set < len(geometry.uvs):
        uvs = np.einsum("nk,nkd->nd", shares, geometry.uvs[picture.uv_set][vertices])
        uvs = uvs @ picture.transform[:2, :2].T + picture.transform[:2, 2]
        uvs = np.where(np.equal(picture.picture.wrap, REPEAT), uvs % 1, uvs)
        texels = (uvs * SIDE).clip(0, SIDE - 1).astype(int) @ (1, SIDE)
    along = (0.5 + 2 * (points - points.mean(axis=0)) @ axes.T / extent).clip(0, 1).T
    halves = np.stack([1 - along, along], axis=1).reshape(4, -1)
    weights = np.array([np.bincount(texels, half / half.sum(), SIDE**2) for half in halves], float).reshape(2, 2, -1)
    compact = bool(area >= COMPACT * extent.prod() and np.ptp(points @ normal) <= COMPACT * extent.max())
    return Panel(points.mean(axis=0), axes * (extent * math.sqrt(area / extent.prod()) / 2)[:, None], weights, compact)


def fit_panels(surface: Surface) -> list[Panel]:
    """Returns the rectangles that stand for a glowing material: a sheet's sides, or the six of a box round a bulb.

    There are none if they would put the light where it is not, as for scattered lamps or a pattern on a solid.
    """
    faces = surface.geometry.faces
    vectors = face_vectors(surface.geometry.positions[faces])
    if np.linalg.norm(vectors.sum(axis=0)) >= FLAT * np.linalg.norm(vectors, axis=1).sum():
        sides = [faces, faces[:, ::-1]][: 1 + surface.material.double_sided]
    else:
        facing = np.hstack([vectors, -vectors]).argmax(axis=1)
        sides = [] if surface.material.emissive_map else [faces[facing == way] for way in np.unique(facing)]
    fitted = (fit_panel(replace(surface, geometry=replace(surface.geometry, faces=side))) for side in sides)
    panels = [panel for panel in fitted if panel]
    return panels if all(panel.compact for panel in panels) else []


def _probes(geometry: Geometry, areas: Array) -> tuple[NDArray[np.int64], Array]:
    """Returns the (PROBES, 3) vertices and barycentric shares of points that are spread evenly by area."""
    count = np.arange(PROBES) + 0.5
    faces = np.searchsorted(np.cumsum(areas), count / PROBES * areas.sum()).clip(max=len(areas) - 1)
    # Roberts' R2 sequence, folded into a triangle.
    pairs = np.outer(count, (0.7548776662, 0.5698402910)) % 1
    pairs = np.where(pairs.sum(axis=1, keepdims=True) > 1, 1 - pairs, pairs)
    return geometry.faces[faces], np.column_stack([pairs, 1 - pairs.sum(axis=1)])


class Emitters(NamedTuple):
    """Area lights in the world. Each array has a row for each."""

    rectangles: Array
    """The (n, 3, 3) centre, and the vectors from it to the right edge and the top. Light leaves along right × up."""
    colours: Array
    """The (n, 2, 3) radiance of the left half and of the right half."""
    reaches: Array
    """The distance at which the light has faded to nothing, which may be infinite."""
    hazes: Array
    """The factor on the glow that each makes in the fog."""
    gains: Array
    """The factor on the light that each throws on surfaces."""
    owners: NDArray[np.int64]
    """The index of each one's placement."""

    def packed(self) -> Array:
        """Returns the (n, 5, 4) numbers that shaders/light/emitters.glsl reads."""
        rows = np.zeros((len(self.rectangles), 5, 4), np.float32)
        rows[:, :3, :3], rows[:, 3:, :3] = self.rectangles, self.colours
        rows[:, :4, 3] = np.transpose([self.reaches**-2, self.hazes, self.owners, self.gains])
        return rows
