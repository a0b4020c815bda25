"""One surface, somewhere in the world, for one frame."""

from typing import NamedTuple

from codescan_render.core.schema import Vec3
from codescan_render.geometry.surfaces import Geometry, Surface
from codescan_render.geometry.transforms import Array


class Placement(NamedTuple):
    surface: Surface
    matrix: Array
    """The (4, 4) matrix from the mesh to the world. For a skinned surface it only tells whether that is mirrored."""
    joints: Array | None = None
    """The (n, 4, 4) matrices from a skinned mesh to the world."""
    opacity: float | None = None
    """The factor on the material's opacity. A surface that has one still hides what is drawn behind it later."""
    glow: float = 1.0
    """The factor on the material's emissive colour."""
    ground: bool = False
    """Whether it lies behind everything that it does not hide."""
    morphed: Geometry | None = None
    """The surface's geometry with its vertices moved by morph targets, before any skinning."""
    emits: bool = False
    """Whether it is a screen, which is an area light and takes no cast light, so that its picture keeps its colours."""
    haze: float = 1.0
    """The factor on the glow that it makes in the fog, if it emits."""
    favour: float = 1.0
    """The factor on the light that it takes from area lights, as an actor is lit. Over 1, it has a rim too."""
    casts: float = 1.0
    """The factor, from 0 to 1, on the light, the shadow and the reflection that it casts."""
    colour: Vec3 | None = None
    """The linear colour that replaces the material's. A plain glow takes it too, at the strength that it had."""
    moves: bool = False
    """Whether it is likely to be elsewhere in the next frame. What is not has its share of the work done only once."""

    @property
    def base_colour(self) -> Vec3:
        return self.colour or self.surface.material.colour

    @property
    def emissive(self) -> list[float]:
        material = self.surface.material
        if self.colour and not material.emissive_map:
            return [channel * max(material.emissive) * self.glow for channel in self.colour]
        return [channel * self.glow for channel in material.emissive]

    @property
    def alpha(self) -> float:
        """The opacity of the surface, apart from that of its map and its vertices."""
        material = self.surface.material
        if self.opacity is None:
            return material.opacity
        return self.opacity * (1 if material.alpha == "OPAQUE" else material.opacity)

    @property
    def blends(self) -> bool:
        material = self.surface.material
        return material.alpha == "BLEND" or material.thin_glass or (self.opacity is not None and self.opacity < 1)

    @property
    def geometry(self) -> Geometry:
        return self.morphed or self.surface.geometry


class Sky(NamedTuple):
    """A gradient between two linear colours."""

    top: Vec3
    bottom: Vec3
    latitudes: tuple[float, float]
    """The latitudes of the gradient's foot and its head, in radians."""

    def uniforms(self) -> dict[str, object]:
        """Returns the uniforms of shaders/surface/sky.frag."""
        return {"uTop": self.top, "uBottom": self.bottom, "uAngles": self.latitudes}
