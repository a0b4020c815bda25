"""A surface as the GPU has it: its vertices, its textures and the variant of the surface shader that it needs."""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from codescan_render.geometry.surfaces import Geometry, Map, Surface
from codescan_render.geometry.transforms import Array
from codescan_render.geometry.triangles import with_normals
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


class _Attributes(NamedTuple):
    """The attributes that a material needs besides its geometry's positions, colours and skin."""

    normals: bool
    tangents: bool
    uv_sets: tuple[_UvSet, ...]


class _Vertices:
    """An uploaded geometry, which surfaces with the same attributes share."""

    def __init__(self, device: Device, geometry: Geometry, attributes: _Attributes) -> None:
        self._normals, self._shape = attributes.normals, geometry
        geometry = with_normals(geometry) if self._normals else geometry
        extra = {LOCATIONS["UV"] + index: uv_set.uvs(geometry) for index, uv_set in enumerate(attributes.uv_sets)}
        if geometry.joints is not None and geometry.weights is not None:
            extra |= {
                LOCATIONS["JOINTS"]: geometry.joints[:, :4].astype(float),
                LOCATIONS["WEIGHTS"]: geometry.weights[:, :4],
            }
            if geometry.joints.shape[1] > 4:
                # Only one of OpenGL's 16 attributes is left, so a weight rides in the fraction of its joint's index.
                extra[LOCATIONS["MORE_JOINTS"]] = (geometry.joints + geometry.weights / 2)[:, 4:]
        self._array = VertexArray(
            device,
            geometry.positions,
            geometry.faces,
            normals=geometry.normals if self._normals else None,
            tangents=geometry.tangents if attributes.tangents else None,
            colours=geometry.colours,
            extra=extra,
        )

    def shaped(self, shape: Geometry) -> VertexArray:
        if shape is not self._shape:
            moved, self._shape = with_normals(shape) if self._normals else shape, shape
            self._array.move(moved.positions, moved.normals if self._normals else None)
        return self._array


class Mesh:
    """A surface, which is uploaded when it is first drawn."""

    def __init__(self, device: Device, surface: Surface) -> None:
        self._device, self._geometry, material = device, surface.geometry, surface.material
        self.textures = material_textures(device, material)
        geometry, lit = surface.geometry, not material.unlit
        maps = {slot: placed for slot, placed in material.maps.items() if slot == "base_colour" or lit}
        uv_sets = tuple(dict.fromkeys(map(_UvSet.of, maps.values())))
        self._attributes = _Attributes(
            lit, bool({"normal", "clearcoat_normal"} & {*maps}) and geometry.tangents is not None, uv_sets
        )
        present = {"NORMALS": lit, "TANGENTS": self._attributes.tangents, "COLOURS": geometry.colours is not None}
        is_screen = bool(material.emissive_map) and material.emissive_map is material.colour_map
        defines = {
            **{name: location for location, name in enumerate(filter(present.get, present), 1)},
            **{f"{name}_LOCATION": location for name, location in LOCATIONS.items()},
            **{f"{slot.upper()}_MAP": f"vUvs[{uv_sets.index(_UvSet.of(placed))}]" for slot, placed in maps.items()},
            "UV_COUNT": len(uv_sets),
            "SKINNED": geometry.joints is not None,
            "MORE_JOINTS": geometry.joints is not None and geometry.joints.shape[1] > 4,
            "LIT": lit,
            "EMITS_BASE_COLOUR": is_screen,
            "EMITS": any(material.emissive) and (is_screen or lit),
            "CLEAR_DEPTH": material.clear_depth,
            "TONE_GAIN": material.tone_gain,
            "REFLECTANCE": (*material.reflectance, material.grazing),
            "METAL": material.metalness > 0,
            "DOUBLE_SIDED": material.double_sided,
            "HAS_ALPHA": material.alpha != "OPAQUE",
            "MASK": material.alpha == "MASK",
            "CLEARCOAT": lit and material.clearcoat > 0,
            "SHEEN": lit and any(material.sheen),
            "TRANSMISSION": lit and material.transmission > 0,
        }
        self.uniforms = {
            "uRoughnessMetallic": (material.roughness, material.metalness),
            "uMapScales": (material.normal_scale, material.occlusion, material.cutoff),
            "uClearcoat": (material.clearcoat, material.clearcoat_roughness, material.clearcoat_normal_scale),
            "uSheen": (*material.sheen, material.sheen_roughness),
            "uAbsorption": material.absorption,
        }
        self.variant: Variant = tuple(defines.items())

    def vertices(self, shape: Geometry) -> VertexArray:
        """Returns the vertices with the positions and normals of `shape`, which is the geometry or a morph of it."""
        return self._vertices.shaped(shape)

    @cached_property
    def _vertices(self) -> _Vertices:
        return self._device.shared(_Vertices, self._geometry, self._attributes)
