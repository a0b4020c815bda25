"""The full-size target of a scene, and the two ways in which its draws fill it.

    in layers   what is far, what is sharp and what is near, in turn; only the sharp is multisampled
    in fields   for an exposure whose samples smooth the edges: one view, or one for the even rows and one for the odd

Multisampling more than doubles the cost of a draw on a CPU, and is wasted on an edge that the defocus will blur.
"""

import math
from collections.abc import Sequence
from enum import Enum, auto

from codescan_render.core.maths import clamp
from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.transforms import box_around
from codescan_render.gl.device import SAMPLES
from codescan_render.gl.forward.content import Content
from codescan_render.gl.forward.painter import ANY_DEPTH, Painter
from codescan_render.gl.post.blocks import SPARE, halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, ScreenShader
from codescan_render.gl.textures import DEPTH, RG32UI, RGBA32F, Region
from codescan_render.gl.tiles import TILE, Tiles

OVERLAP = 0.05
"""How far the sharp layer's solids reach into the layers beside it, in world units, so that no crack opens."""
COLUMN_BYTES, MOST_COLUMNS = 23_000_000, 8
"""Samples take much memory, so the sharp layer is drawn in columns whose colours fit in this, or in this many."""


class Depth(Enum):
    """How much of a sample's depth the later passes need."""

    NONE = auto()
    THINGS = auto()
    """The depth of what stands on the ground, and of the ground only where it hides one of those."""
    WHOLE = auto()


class _Target:
    def __init__(self, setup: Setup, painter: Painter, size: Size, samples: int = 0, *, packed: bool = False) -> None:
        """Nothing can blend in a target that is `packed`: see shaders/common/packed.glsl."""
        colour = setup.texture("scene", size, RG32UI if packed else RGBA32F, samples)
        depth = setup.texture("depth", size, DEPTH, samples)
        self.both, self._depth_only = setup.framebuffer(colour, depth=depth), setup.framebuffer(depth=depth)
        self._painter, self.packed, self._column = painter, packed, bool(samples)

    def clear(self, regions: Sequence[Region]) -> None:
        # All of the scene's depth is read later, but a column's only where something is drawn.
        self.both.clear_depth(regions if self._column else None)
        self.both.clear(regions)

    def paint(self, content: Content, picture: Region, *, whole_depth: bool = False) -> None:
        """`picture` is where the whole view lies, which may be partly outside the target."""
        sunk = content.sunk().bounds
        if whole_depth or len(sunk):
            self._depth_only.use(picture if whole_depth else picture.around(box_around(sunk.reshape(-1, 2))), picture)
            self._painter.paint_depth(content.ground)
        self.both.use(picture, picture)
        self._painter.paint(content.draws, picture, packed=self.packed)

    def add_glass(self, content: Content, picture: Region) -> None:
        self._depth_only.use(picture, picture)
        self._painter.paint_depth(content.glass())


class Layers:
    """Each way returns the inputs of `Resolve`. The scene is cleared and drawn only within `tiles`."""

    def __init__(self, setup: Setup, painter: Painter) -> None:
        self._setup, self._painter = setup, painter
        self._scene = _Target(setup, painter, setup.size)
        self._outputs = {"uScene": self._scene.both.texture, "uDepth": self._scene.both.depth}
        self._average = ScreenShader(setup, "common/average.frag", {"COLUMN": True})
        self._cover = ScreenShader(setup, "common/sharp_cover.frag")
        self._sharp_cover = setup.target(SPARE, halved(setup.size))
        self._columns: dict[bool, _Target] = {}

    def in_layers(
        self, content: Content, tiles: Tiles, look: LookValues, sharp: tuple[float, float], depth: Depth, lens: Uniforms
    ) -> Uniforms:
        """Only the hard edges between the two `sharp` depths are smoothed. `lens` is for focus.glsl."""
        scene, picture, (first, last) = self._scene, self._scene.both.whole, content.hard_edges()
        near, far = (clamp(end, first, last) for end in sharp)
        behind, before = (content.between(*ends).out_of_focus() for ends in ((far, ANY_DEPTH[1]), (ANY_DEPTH[0], near)))
        # The near solids go with the far layer, so that what they hide of it is never shaded.
        solid = [draw for draw in before.draws if not draw.placement.blends]
        scene.clear(tiles.pixels)
        scene.paint(behind._replace(draws=[*solid, *behind.draws]), picture, whole_depth=depth is Depth.WHOLE)
        blank = not (solid or behind.draws)
        if depth is not Depth.NONE:
            self._sharp_cover.clear(tiles.blocks)
        if near < far and (between := content.between(near, far, OVERLAP)).draws:
            blends = any(draw.placement.blends for draw in between.draws)
            column = self._column(packed=self._setup.device.multisamples_integers and not blends)
            front = content.view.stored_depth(near - OVERLAP)
            for left in range(0, picture.width, column.both.size.width):
                self._lay(column, between, left, look, depth, None if blank else front, lens)
        scene.paint(before._replace(draws=[draw for draw in before.draws if draw.placement.blends]), picture)
        if depth is Depth.WHOLE:
            scene.add_glass(content, picture)
        return {**self._outputs, "uSharpCover": self._sharp_cover.texture, "scene layout": {"LAYERED": True}}

    def in_fields(self, fields: Sequence[Content], tiles: Tiles, depth: Depth) -> Uniforms:
        """Two fields lie one above the other. The depth is that of the first."""
        count, (width, height), whole_depth = len(fields), self._setup.size, depth is Depth.WHOLE
        tops = range(0, height, height // count)
        self._scene.clear([Region(x, top + y // count, w, h // count) for top in tops for x, y, w, h in tiles.pixels])
        for top, content in zip(tops, fields, strict=True):
            self._scene.paint(content, Region(0, top, width, tops.step), whole_depth=whole_depth and not top)
        if whole_depth:
            self._scene.add_glass(fields[0], Region(0, 0, width, tops.step))
        return {**self._outputs, "scene layout": {"ODD_ROWS": count > 1 and tops.step}}

    def _column(self, *, packed: bool) -> _Target:
        if packed not in self._columns:
            width, height = self._setup.size
            count = min(math.ceil(width * height * SAMPLES * (8 if packed else 16) / COLUMN_BYTES), MOST_COLUMNS)
            size = Size(min(TILE * math.ceil(width / count / TILE), width), height)
            self._columns[packed] = _Target(self._setup, self._painter, size, SAMPLES, packed=packed)
        return self._columns[packed]

    def _lay(
        self,
        sharp: _Target,
        content: Content,
        left: int,
        look: LookValues,
        depth: Depth,
        front: float | None,
        lens: Uniforms,
    ) -> None:
        """Draws one column of the sharp layer, and lays it over all of the scene whose stored depth is past `front`.

        There is no `front` if the scene is still blank.
        """
        size, right = self._setup.size, left + sharp.both.size.width
        content = content.across((left - 1) / size.width, (right + 1) / size.width)
        if not content.draws:
            return
        tiles = content.tiles(size, 1).across(left, right)
        sharp.clear([region._replace(x=region.x - left) for region in tiles.pixels])
        sharp.paint(content, Region(-left, 0, *size))
        sharp.both.resolve()
        uniforms = {"uSamples": sharp.both.texture, "uDepth": sharp.both.depth, "uLeft": left, **lens}
        blend = Blend.REPLACE if front is None else Blend.OVER
        self._average.run(
            self._scene.both, look, uniforms, within=tiles.pixels, blend=blend, depth=front, PACKED=sharp.packed
        )
        if depth is not Depth.NONE:
            self._cover.run(self._sharp_cover, look, uniforms, within=tiles.blocks, EDGES=depth is Depth.WHOLE)
