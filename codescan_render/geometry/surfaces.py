"""Triangles, and what they are made of. These compare by identity: each is uploaded once, however often it is used."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.schema import Vec3
from codescan_render.geometry.transforms import Array

# glTF spells its samplers with OpenGL's own numbers.
NEAREST, LINEAR, TRILINEAR, REPEAT, CLAMP = 9728, 9729, 9987, 10497, 33071


@dataclass(frozen=True, eq=False)
class Geometry:
    positions: Array
    """(n, 3)"""
    faces: NDArray[np.int64]
    """(m, 3), counter-clockwise from the front."""
    box: Array
    """(2, 3)"""
    normals: Array | None = None
    """(n, 3); without them, faces are flat."""
    tangents: Array | None = None
    """(n, 4)"""
    uvs: tuple[Array, ...] = ()
    """Each (n, 2); v = 0 is a picture's top row."""
    colours: Array | None = None
    """(n, 4), linear."""
    joints: NDArray[np.int64] | None = None
    """(n, 4) or (n, 8)"""
    weights: Array | None = None
    """As `joints`, each row summing to 1."""


@dataclass(frozen=True, eq=False)
class TextureSource:
    """A texture's pixels: either `encoded` in a model, or a moving picture's `frames`."""

    name: str
    encoded: bytes | None = field(default=None, repr=False)
    wrap: tuple[int, int] = (CLAMP, CLAMP)
    minify: int = TRILINEAR
    magnify: int = LINEAR
    frames: Callable[[int], NDArray[np.uint8]] | None = field(default=None, repr=False)
    """Returns the RGBA pixels of the frame with a given index."""
    ahead: Callable[[int], None] | None = field(default=None, repr=False)
    """Starts to read, on another thread, a frame that `frames` is about to be asked for."""


@dataclass(frozen=True, eq=False)
class Map:
    picture: TextureSource
    uv_set: int = 0
    transform: Array = field(default_factory=lambda: np.eye(3))
    """(3, 3), from the mesh's UVs to the picture's."""


@dataclass(frozen=True, eq=False)
class Material:
    """glTF's metallic-roughness material. Colours are linear; the colour and emissive maps are sRGB."""

    colour: Vec3 = (1.0, 1.0, 1.0)
    opacity: float = 1.0
    metalness: float = 1.0
    roughness: float = 1.0
    emissive: Vec3 = (0.0, 0.0, 0.0)
    reflectance: Vec3 = (0.04, 0.04, 0.04)
    """The reflectance of the dielectric head on, which is f0."""
    grazing: float = 1.0
    """The reflectance of the dielectric edge on, which is f90."""
    colour_map: Map | None = None
    metallic_roughness_map: Map | None = None
    """The map has roughness in green and metalness in blue."""
    normal_map: Map | None = None
    normal_scale: float = 1.0
    occlusion_map: Map | None = None
    occlusion: float = 1.0
    emissive_map: Map | None = None
    alpha: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    cutoff: float = 0.5
    double_sided: bool = False
    unlit: bool = False
    clear_depth: float | None = None
    """The depth up to which the fog leaves the surface alone. Further away, the surface fades as others do."""
    tone_gain: float | None = None
    """If given, the colour map is what should be seen once the ACES tone map has run and this gain has followed it."""

    @property
    def maps(self) -> dict[str, Map]:
        slots = {
            "base_colour": self.colour_map,
            "metallic_roughness": self.metallic_roughness_map,
            "normal": self.normal_map,
            "occlusion": self.occlusion_map,
            "emissive": self.emissive_map,
        }
        return {slot: found for slot, found in slots.items() if found}


@dataclass(frozen=True, eq=False)
class Surface:
    geometry: Geometry
    material: Material
