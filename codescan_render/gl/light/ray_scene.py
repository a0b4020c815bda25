"""A frame's triangles and materials, in the two textures that shaders/light/rays.glsl reads."""

from collections.abc import Collection, Mapping, Sequence
from itertools import groupby

import numpy as np

from codescan_render.core.units import Size
from codescan_render.geometry.bvh import hierarchy
from codescan_render.geometry.emitters import SIDE, Thumbnail
from codescan_render.geometry.placement import Placement
from codescan_render.geometry.surfaces import NEAREST, TextureSource
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device
from codescan_render.gl.light.area_lights import radiance
from codescan_render.gl.light.casters import Caster
from codescan_render.gl.program import Uniforms
from codescan_render.gl.textures import Texture

ROW = 4096
"""Each texture is one list of texels, in rows of this many."""
MATERIAL_TEXELS = 4
DEFINES = {"ROW": ROW, "THUMBNAIL_SIDE": SIDE}
KEPT_TREES = 4

Casting = Sequence[tuple[Placement, Caster]]


class _List:
    """A texture that grows to hold a list of texels."""

    def __init__(self, device: Device) -> None:
        self._device, self.texture = device, Texture(device, Size(ROW, 1), minify=NEAREST)

    def write(self, parts: Sequence[Array]) -> None:
        count = sum(map(len, parts))
        # A walk reads a little past the end, and ignores what it finds.
        rows = count // ROW + 2
        if not rows <= self.texture.size.height <= 4 * rows:
            self.texture = Texture(self._device, Size(ROW, rows + rows // 8), minify=NEAREST)
        texels = np.concatenate([*parts, np.zeros((rows * ROW - count, 4))], dtype=np.float32)
        self.texture.write(texels.reshape(rows, ROW, 4))


def _tree(casting: Casting, first: int) -> Array:
    """Returns the hierarchy over some placements, whose indices start at `first`."""
    found = [caster.triangles(placement) for placement, caster in casting]
    corners, own = (np.concatenate(each) for each in zip(*found, strict=True))
    records = np.zeros((len(corners), 6, 4), np.float32)
    records[:, 0, :3], records[:, 1:3, :3] = corners[:, 0], corners[:, 1:] - corners[:, :1]
    records[:, 0, 3] = np.repeat(np.arange(len(found)) + first, [len(each) for each, _ in found])
    doubled = np.linalg.norm(np.cross(records[:, 1, :3], records[:, 2, :3]), axis=1)
    records[:, 1, 3], records[:, 2, 3] = own[:, 0] * doubled, doubled
    records[:, 3], records[:, 4, :2], records[:, 5, :3] = own[:, 1:5], own[:, 5:7], own[:, 7:]
    kept = np.isfinite(doubled) & (doubled > 0)
    return hierarchy(corners[kept], records[kept])


def _pose(placement: Placement, caster: Caster) -> tuple[object, ...]:
    joints = None if placement.joints is None else placement.joints.tobytes()
    return caster, placement.matrix.tobytes(), joints, placement.morphed


class RayScene:
    """What is at rest has one tree, and what moves another. A tree depends on nothing but its placements' poses."""

    def __init__(self, device: Device) -> None:
        self._nodes, self._materials = _List(device), _List(device)
        self._trees: dict[object, Array] = {}
        self._written: list[object] | None = None

    def update(
        self, casting: Casting, frames: Mapping[TextureSource, int], sampled: Collection[int], gain: float
    ) -> Uniforms:
        """Uploads the placements, of which those at rest must come first.

        `sampled` has the indices of those that are area lights, and `gain` is the factor on a screen's image.
        """
        keys, first = list[object](), 0
        for _, group in groupby(casting, lambda each: each[0].moves):
            some = list(group)
            keys.append(key := (first, *(_pose(*each) for each in some)))
            self._trees[key] = self._trees.pop(key) if key in self._trees else _tree(some, first)
            first += len(some)
        self._trees = dict(list(self._trees.items())[-KEPT_TREES:])
        trees = [self._trees[key] for key in keys]
        if keys != self._written:
            self._nodes.write(trees)
            self._written = keys
        self._materials.write(_materials(casting, frames, sampled, gain))
        return {
            "uNodes": self._nodes.texture,
            "uNodeCount": sum(map(len, trees)),
            "uMaterials": self._materials.texture,
        }


def _materials(
    casting: Casting, frames: Mapping[TextureSource, int], sampled: Collection[int], gain: float
) -> list[Array]:
    """Returns the texels of each placement's material, and then those of the thumbnails that they point to."""
    starts: dict[Thumbnail, int] = {}
    rows, thumbnails = [], [np.ones((SIDE * SIDE, 4), np.float32)]
    white = MATERIAL_TEXELS * len(casting)

    def start(picture: tuple[TextureSource, Thumbnail] | None) -> int:
        if picture and picture[1] not in starts:
            starts[picture[1]] = white + SIDE * SIDE * len(thumbnails)
            thumbnails.append(picture[1].light(frames.get(picture[0], 0)).reshape(-1, 4))
        return starts[picture[1]] if picture else white

    for index, (placement, caster) in enumerate(casting):
        material = placement.surface.material
        # A screen whose light is out of reach is dark, so that its clip need not be decoded.
        dark = placement.emits and index not in sampled
        colour = (0, 0, 0) if material.unlit or dark else placement.base_colour
        glow = radiance(placement) * (0 if dark else gain if placement.emits else 1)
        opacity = min(placement.alpha if placement.blends else 1, 1) * placement.casts * caster.stops
        # A lamp may be inside a bulb, and the sun outside a painted sky.
        clear = not placement.emits and (material.unlit or len(caster.panels) > 2)
        pictures = (white, white) if dark else tuple(map(start, caster.pictures))
        cut = material.alpha != "OPAQUE"
        rows += [
            (opacity, 0 if clear else opacity, pictures[0], cut),
            (*np.multiply(colour, caster.diffuses), 0 if dark else caster.finish),
            (*glow, -pictures[1] if index in sampled else pictures[1]),
            (placement.favour, 0, 0, 0),
        ]
    return [np.reshape(rows, (-1, 4)), *thumbnails]
