"""Unwraps painted parts into one atlas, and bakes their paint, printing and shade into it."""

import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from PIL import Image
from scipy import ndimage, sparse
from scipy.sparse.csgraph import connected_components

from .decals import Decals
from .glb import Primitive, Surface
from .mesh import Floats, Ints, Mesh, join, unit
from .paints import Paint, aged, to_srgb
from .rays import rasterise_atlas, sky_visibility

_GUTTER = 4  # texels round each chart
# Texel density of faces that look along +X, +Y, +Z, -X, -Y, -Z. The camera mostly sees the front.
_DENSITY = (0.55, 0.45, 1.0, 0.5, 0.16, 0.25)


@dataclass(frozen=True)
class Part:
    mesh: Mesh
    paint: Paint
    shallow: bool = False  # one chart seen from the front will do


def _islands(faces: Ints) -> Iterator[Ints]:
    uses = sparse.csr_array((np.ones(faces.size), (np.arange(faces.size) // 3, faces.ravel())))
    count, labels = connected_components(uses @ uses.T)
    return (np.flatnonzero(labels == label) for label in range(count))


def _compact(faces: Ints, flat: Floats) -> Iterator[tuple[Ints, Floats]]:
    """Cuts a hollow chart, such as a bezel's, into its four sides, which pack tightly."""
    low, high = flat.min((0, 1)), flat.max((0, 1))
    u, v = flat[:, 1] - flat[:, 0], flat[:, 2] - flat[:, 0]
    filled = np.abs(u[:, 0] * v[:, 1] - u[:, 1] * v[:, 0]).sum() / 2
    if filled > 0.55 * np.prod(high - low) or np.prod(high - low) < 0.02:
        yield faces, flat
        return
    middles = flat.mean(1)
    side = np.c_[middles - low, high - middles].argmin(1)
    for which in np.unique(side):
        yield faces[side == which], flat[side == which]


def _charts(part: Part) -> Iterator[tuple[Ints, Floats]]:
    """Groups of a part's faces, each with its corners (F, 3, 2) flattened along the axis it looks down."""
    corners, facing = part.mesh.corners, unit(part.mesh.areas)
    if part.shallow:
        yield np.arange(len(corners)), corners[..., :2]
        return
    looks = (np.c_[facing, -facing] * (1, 1, 1.3, 1, 1, 1)).argmax(1)
    for look in np.unique(looks):
        chosen = np.flatnonzero(looks == look)
        for island in _islands(part.mesh.faces[chosen]):
            yield from _compact(chosen[island], np.delete(corners[chosen[island]], look % 3, axis=2) * _DENSITY[look])


def _pack_rectangles(sizes: Ints, limit: int) -> Ints | None:
    """Where each rectangle goes, tallest first onto the first shelf with room; None if they do not fit."""
    places, shelves, top = np.zeros_like(sizes), [], 0
    for index in np.argsort(-sizes[:, 1], kind="stable"):
        width, height = sizes[index]
        shelf = next((shelf for shelf in shelves if shelf[0] + width <= limit), None)
        if shelf is None:
            shelves.append(shelf := [0, top])
            top += height
        if top > limit or width > limit:
            return None
        places[index] = shelf
        shelf[0] += width
    return places


def _unwrap(parts: Sequence[Part], size: int) -> Floats:
    """(F, 3, 2): every corner's place in the atlas, in texels."""
    charts, first = [], 0
    for part in parts:
        for faces, flat in _charts(part):
            flat = flat - flat.min((0, 1))
            width, height = flat.max((0, 1))
            charts.append((faces + first, flat if width >= height else flat[..., ::-1]))
        first += len(part.mesh.faces)
    extents = np.array([flat.max((0, 1)) for _, flat in charts])
    scale = float(size)
    while (places := _pack_rectangles(np.ceil(extents * scale).astype(int) + 2 * _GUTTER, size)) is None:
        scale *= 0.98
    texels = np.zeros((first, 3, 2))
    for (faces, flat), place in zip(charts, places, strict=True):
        texels[faces] = flat * scale + place + _GUTTER
    return texels


def bake(
    parts: Sequence[Part], decals: tuple[Decals, Decals], blockers: Floats, size: int, name: str, roughness: float
) -> Primitive:
    """`parts` as one textured primitive. `decals` print on the front and the sides; `blockers` cast the shade."""
    mesh, texels = join(part.mesh for part in parts), _unwrap(parts, size)
    normals = mesh.corner_normals()
    owner, weights = rasterise_atlas(texels, size)
    used = owner >= 0
    face = owner[used]
    p = np.einsum("nk,nkd->nd", weights[used], mesh.corners[face])
    n = unit(np.einsum("nk,nkd->nd", weights[used], normals[face]))

    colour = np.zeros_like(p)
    part_of = np.repeat(np.arange(len(parts)), [len(part.mesh.faces) for part in parts])[face]
    for index, part in enumerate(parts):
        mine = part_of == index
        colour[mine] = part.paint(p[mine], n[mine])
    front, side = n[:, 2] > 0.6, np.abs(n[:, 0]) > 0.85
    colour[front] = decals[0].over(colour[front], p[front, :2])
    colour[side] = decals[1].over(colour[side], p[side][:, [2, 1]])

    image = np.zeros((size, size, 3))
    image[used] = aged(colour, p, n, sky_visibility(p, n, blockers))
    # Gutters take the nearest chart's colour, so that mipmaps do not bleed black into the seams.
    image = image[tuple(ndimage.distance_transform_edt(~used, return_distances=False, return_indices=True))]
    jpeg = io.BytesIO()
    Image.fromarray(np.rint(to_srgb(image) * 255).astype(np.uint8)).save(jpeg, "JPEG", quality=88, optimize=True)
    return Primitive(Surface(name, roughness, image=jpeg.getvalue()), mesh.corners, normals, uvs=texels / size)
