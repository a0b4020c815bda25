"""Triangles, and what they are made of. These compare by identity: each is uploaded once, however often it is used."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from codescan_render.core.schema import Vec3
from codescan_render.geometry.transforms import Array

# glTF spells its samplers with OpenGL's own numbers.
NEAREST, LINEAR, TRILINEAR, REPEAT, CLAMP = 9728, 9729, 9987, 10497, 33071
CLEAR_ROUGHNESS = 0.12
"""Glass that is no rougher than this does not visibly blur what is behind it."""
_SLOTS = {"colour_map": "base_colour"}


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
    """glTF's metallic-roughness material, with its extensions. Colours are linear, and the maps of colours are sRGB."""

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
    name: str = ""
    specular_map: Map | None = None
    """The map's alpha scales both `reflectance` and `grazing`."""
    specular_colour_map: Map | None = None
    """The map scales `reflectance`."""
    clearcoat: float = 0.0
    clearcoat_map: Map | None = None
    """The map has the clearcoat's strength in red."""
    clearcoat_roughness: float = 0.0
    clearcoat_roughness_map: Map | None = None
    """The map has the clearcoat's roughness in green."""
    clearcoat_normal_map: Map | None = None
    clearcoat_normal_scale: float = 1.0
    sheen: Vec3 = (0.0, 0.0, 0.0)
    sheen_colour_map: Map | None = None
    sheen_roughness: float = 0.0
    sheen_roughness_map: Map | None = None
    """The map has the sheen's roughness in alpha."""
    transmission: float = 0.0
    transmission_map: Map | None = None
    """The map has the transmission in red."""
    ior: float = 1.5
    thickness: float = 0.0
    """The depth of the volume under the surface, in the mesh's units. At 0 the surface is a thin wall."""
    thickness_map: Map | None = None
    """The map has the thickness in green."""
    absorption: Vec3 = (0.0, 0.0, 0.0)
    """The volume's attenuation coefficient, for each world unit. Beer's law lets exp(-absorption · d) through."""
    clear_depth: float | None = None
    """The depth up to which the fog leaves the surface alone. Further away, the surface fades as others do."""
    tone_gain: float | None = None
    """If given, the colour map is what should be seen once the ACES tone map has run and this gain has followed it."""

    @property
    def refracts(self) -> bool:
        """Whether it bends or blurs what is seen through it. Other glass is a clear, thin wall."""
        return self.transmission > 0 and not self.unlit and (self.thickness > 0 or self.roughness > CLEAR_ROUGHNESS)

    @property
    def thin_glass(self) -> bool:
        return self.transmission > 0 and not (self.unlit or self.refracts)

    @cached_property
    def maps(self) -> dict[str, Map]:
        """The maps that the material has, by the names that the shaders give them."""
        return {_SLOTS.get(name, name[:-4]): found for name, found in vars(self).items() if isinstance(found, Map)}


@dataclass(frozen=True, eq=False)
class Surface:
    geometry: Geometry
    material: Material
