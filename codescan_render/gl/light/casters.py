"""A surface as rays meet it: its triangles, its material in brief, and the area lights that stand for its glow."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from codescan_render.assets.pictures import load_texture
from codescan_render.geometry.emitters import Panel, Thumbnail, fit_panel, fit_panels
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.proxies import FEW, Simplified, cell_side, face_vectors
from codescan_render.geometry.surfaces import Geometry, Surface, TextureSource
from codescan_render.geometry.transforms import Array, transform, winding
from codescan_render.gl.device import Device

DARKEST_PAINT = 0.02
THIN_GLASS_PASSES, GLASS_PASSES = 0.92, 0.6
"""The share of the light that goes straight through a clear pane, and that is taken to go through other glass."""


def _still(source: TextureSource, _: int) -> NDArray[np.uint8]:
    return np.asarray(load_texture(source.encoded or b"", source.name))


def _thumbnail(_: Device, source: TextureSource) -> Thumbnail:
    return Thumbnail(source.frames or partial(_still, source))


def _simplified(_: Device, geometry: Geometry, side: float) -> Simplified:
    return Simplified(geometry, side)


def _outlines(surface: Surface) -> bool:
    """Whether it is a cartoon's outline: a black shell, turned inside out, that is seen only round a thing's edge."""
    material, geometry = surface.material, surface.geometry
    if material.double_sided or max(material.colour) > DARKEST_PAINT:
        return False
    corners = geometry.positions[geometry.faces] - geometry.positions.mean(axis=0)
    return bool(np.vdot(face_vectors(corners), corners[:, 0]) < -1e-6 * np.ptp(geometry.box, axis=0).max() ** 3)


class Caster:
    def __init__(self, device: Device, surface: Surface, side: float, front: Surface | None) -> None:
        """Rays meet a proxy with cells of that `side`, unless it is 0. A screen's light leaves its `front`."""
        self._surface, self._side, self._front, material = surface, side, front, surface.material
        self._proxy = device.shared(_simplified, surface.geometry, side) if side else None
        self._geometry = self._proxy.geometry if self._proxy else surface.geometry
        glow = material.colour_map if material.unlit else material.emissive_map
        self.pictures = [
            (placed.picture, device.shared(_thumbnail, placed.picture)) if placed else None
            for placed in (material.colour_map, glow)
        ]
        """The source and the thumbnail of its colour, and those of its glow, if it has them."""
        passes = THIN_GLASS_PASSES if material.thin_glass else GLASS_PASSES
        self.stops = 0.0 if _outlines(surface) else 1 - passes * material.transmission * sum(material.colour) / 3
        """The share of a ray that it stops, unless it fades."""
        metal = material.metalness > 0.5 and not material.metallic_roughness_map
        self.diffuses = 1 - 0.4 * material.roughness**3 if metal else 0.953 + 0.108 * material.roughness
        """The share of its colour that it reflects of an even light. The formulas are fits to GGX and to Burley."""
        sheen = 0 if material.unlit else material.reflectance[1] + material.grazing * (1 - material.roughness) / 21
        # A smooth surface's sheen is an image, which an even scatter would make into a grey veil.
        self.finish = max(material.roughness, 0.01) if metal else -sheen * min(2.5 * material.roughness, 1) ** 2
        """A metal's roughness. For anything else it is the share of white that it reflects as well, negated."""

    @cached_property
    def panels(self) -> list[Panel]:
        if self._front:
            return [panel] if (panel := fit_panel(self._front)) else []
        material = self._surface.material
        rigid = self._surface.geometry.joints is None
        return fit_panels(self._surface) if any(material.emissive) and not material.unlit and rigid else []

    def triangles(self, placement: Placement) -> tuple[Array, Array]:
        """Returns the (n, 3, 3) corners of its triangles in the world, and ten more numbers for each.

        Those are how far the drawn surface may lie from it, then its corners' UVs, then its vertices' mean colour.
        """
        shape = placement.morphed or self._geometry
        shape = self._proxy.following(shape) if self._proxy and placement.morphed else shape
        matrices = placement.matrix[None] if placement.joints is None else placement.joints
        if shape.joints is None or shape.weights is None:
            points = transform(matrices[0], shape.positions)
        else:
            blended = (shape.weights[:, None] @ matrices.reshape(-1, 16)[shape.joints]).reshape(-1, 4, 4)
            points = transform(blended, shape.positions[:, None])[:, 0]
        own = self._attributes.copy()
        own[:, 0] *= np.linalg.norm(matrices[0, :3, :3], axis=0).max()
        corners = points.astype(np.float32)[shape.faces]
        if winding(placement.matrix) < 0:
            return corners[:, [0, 2, 1]], own[:, [0, 1, 2, 5, 6, 3, 4, 7, 8, 9]]
        return corners, own

    @cached_property
    def _attributes(self) -> Array:
        geometry, material = self._geometry, self._surface.material
        faces, found = geometry.faces, np.ones((len(geometry.faces), 10), np.float32)
        found[:, 0] = self._side / 2
        if geometry.normals is not None:
            # Smooth normals stand for a surface that bulges from its triangles.
            normals = geometry.normals / np.linalg.norm(geometry.normals, axis=1, keepdims=True).clip(1e-20)
            edges, bends = (each[faces] - each[np.roll(faces, 1, axis=1)] for each in (geometry.positions, normals))
            found[:, 0] += np.abs(np.einsum("nkd,nkd->nk", edges, bends)).max(axis=1, initial=0)
        placed = material.colour_map or material.emissive_map
        if placed and placed.uv_set < len(geometry.uvs):
            uvs = geometry.uvs[placed.uv_set] @ placed.transform[:2, :2].T + placed.transform[:2, 2]
            found[:, 1:7] = uvs[faces].reshape(-1, 6)
        if geometry.colours is not None:
            found[:, 7:] = geometry.colours[faces, :3].mean(axis=1)
        return found


class Casters:
    """The caster of each surface that a film may place."""

    def __init__(
        self, device: Device, scaled: Sequence[tuple[Surface, float]], most: int, fronts: Mapping[Surface, Surface]
    ) -> None:
        """`scaled` has each surface as often as it is placed, with the most that it is enlarged in the world.

        Dense meshes are simplified until about the `most` triangles are left. A screen may have its `fronts` apart.
        """
        self._device, self._fronts, self._made = device, fronts, dict[Surface, Caster]()
        self.side = side = cell_side([(surface.geometry, scale) for surface, scale in scaled], most)
        """The side of the proxies' cells, in the world, or 0 if there are no proxies."""
        dense = (each for each in sorted(scaled, key=lambda each: each[1]) if len(each[0].geometry.faces) > FEW)
        self._sides = {surface: side / scale for surface, scale in dense if scale}

    def of(self, placement: Placement) -> Caster:
        surface = placement.surface
        if surface not in self._made:
            front = self._fronts.get(surface, surface) if placement.emits else None
            self._made[surface] = self._device.shared(Caster, surface, self._sides.get(surface, 0.0), front)
        return self._made[surface]
