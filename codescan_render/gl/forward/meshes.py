"""Surfaces as uploaded primitives, each of which knows the variant of the surface shader that it needs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from codescan_render.geometry.shading_rate import lit_per_pixel, subset, with_normals
from codescan_render.geometry.surfaces import Geometry, Map, Material, Surface
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.forward.material_textures import material_textures
from codescan_render.gl.pyrender_adapter import FIRST_FREE_LOCATION, VertexArray
from codescan_render.gl.shader import Variant

LOCATIONS = {name: FIRST_FREE_LOCATION + index for index, name in enumerate(("JOINTS", "WEIGHTS", "MORE_JOINTS", "UV"))}


class _UvSet(NamedTuple):
    """A set of UVs with a texture transform applied. Maps that lie the same way share one."""

    stored: int
    transform: tuple[float, ...]

    @classmethod
    def of(cls, placed: Map) -> "_UvSet":
        return cls(placed.uv_set, tuple(placed.transform.ravel().tolist()))

    def uvs(self, geometry: Geometry) -> Array:
        matrix, missing = np.reshape(self.transform, (3, 3)), self.stored >= len(geometry.uvs)
        stored = np.zeros((len(geometry.positions), 2)) if missing else geometry.uvs[self.stored]
        return np.asarray(stored @ matrix[:2, :2].T + matrix[:2, 2])


class _Layout(NamedTuple):
    """The attributes that a primitive needs besides its geometry's positions, colours and skin."""

    normals: bool
    tangents: bool
    uv_sets: tuple[_UvSet, ...]


class _Faces:
    """The uploaded faces of a geometry whose flags in `chosen` are set."""

    def __init__(self, device: Device, geometry: Geometry, chosen: bytes, layout: _Layout) -> None:
        self._chosen, self._layout, self._shape = np.frombuffer(chosen, bool), layout, geometry
        geometry = self._picked(geometry)
        extra = {LOCATIONS["UV"] + index: uv_set.uvs(geometry) for index, uv_set in enumerate(layout.uv_sets)}
        if geometry.joints is not None and geometry.weights is not None:
            extra |= {
                LOCATIONS["JOINTS"]: geometry.joints[:, :4].astype(float),
                LOCATIONS["WEIGHTS"]: geometry.weights[:, :4],
            }
            if geometry.joints.shape[1] > 4:
                # Only one of OpenGL's 16 attributes is left, so a weight rides in the fraction of its joint's index.
                extra[LOCATIONS["MORE_JOINTS"]] = (geometry.joints + geometry.weights / 2)[:, 4:]
        self._vertices = VertexArray(
            device,
            geometry.positions,
            geometry.faces,
            normals=geometry.normals if layout.normals else None,
            tangents=geometry.tangents if layout.tangents else None,
            colours=geometry.colours,
            extra=extra,
        )

    def draw(self, shape: Geometry) -> None:
        """Draws the faces with the positions and normals of `shape`, which is their geometry or a morph of it."""
        if shape is not self._shape:
            picked, self._shape = self._picked(shape), shape
            self._vertices.move(picked.positions, picked.normals if self._layout.normals else None)
        self._vertices.draw_triangles()

    def _picked(self, geometry: Geometry) -> Geometry:
        return subset(with_normals(geometry) if self._layout.normals else geometry, self._chosen)


class Primitive(NamedTuple):
    faces: _Faces
    variant: Variant
    thin: bool
    """Whether its faces are too fine to show the step from one mipmap to the next."""


def _primitive(
    device: Device, geometry: Geometry, material: Material, chosen: bytes, per_pixel: bool, thin: bool
) -> Primitive:
    maps = {slot: placed for slot, placed in material.maps.items() if slot == "base_colour" or not material.unlit}
    if not per_pixel:
        maps.pop("normal", None)
    uv_sets = tuple(dict.fromkeys(map(_UvSet.of, maps.values())))
    layout = _Layout(not material.unlit, "normal" in maps and geometry.tangents is not None, uv_sets)
    present = {"NORMALS": layout.normals, "TANGENTS": layout.tangents, "COLOURS": geometry.colours is not None}
    is_screen = bool(material.emissive_map) and material.emissive_map is material.colour_map
    defines = {
        **{name: location for location, name in enumerate(filter(present.get, present), 1)},
        **{f"{name}_LOCATION": location for name, location in LOCATIONS.items()},
        **{f"{slot.upper()}_MAP": f"vUvs[{uv_sets.index(_UvSet.of(placed))}]" for slot, placed in maps.items()},
        "UV_COUNT": len(uv_sets),
        "SKINNED": geometry.joints is not None,
        "MORE_JOINTS": geometry.joints is not None and geometry.joints.shape[1] > 4,
        "PIXEL_LIT": per_pixel,
        "VERTEX_LIT": not per_pixel and not material.unlit,
        "EMITS_BASE_COLOUR": is_screen,
        "EMITS": any(material.emissive) and (is_screen or not material.unlit),
        "CLEAR_DEPTH": material.clear_depth,
        "TONE_GAIN": material.tone_gain,
        "REFLECTANCE": (*material.reflectance, material.grazing),
        "METAL": material.metalness > 0,
        "DOUBLE_SIDED": material.double_sided,
        "HAS_ALPHA": material.alpha != "OPAQUE",
        "MASK": material.alpha == "MASK",
    }
    return Primitive(device.shared(_Faces, geometry, chosen, layout), tuple(defines.items()), thin)


class Mesh:
    """A surface, which is uploaded when it is first drawn."""

    def __init__(self, device: Device, surface: Surface, scale: float, height: int) -> None:
        """`scale` is the most that the surface is enlarged on its way into the world, and `height` is the picture's."""
        self._device, self._surface, self._scale, self._height = device, surface, scale, height
        self.textures = material_textures(device, surface.material)

    @cached_property
    def primitives(self) -> list[Primitive]:
        """The faces that are lit per pixel, and those that are not, where there are any."""
        surface = self._surface
        per_pixel, material = lit_per_pixel(surface, self._scale, self._height), surface.material
        # Where some faces have to be lit per pixel, those that need not be are the fine ones.
        thin = per_pixel.any() and not any(material.emissive)
        return [
            _primitive(self._device, surface.geometry, material, chosen.tobytes(), lit, bool(thin) and not lit)
            for chosen, lit in ((per_pixel, True), (~per_pixel, False))
            if chosen.any()
        ]
