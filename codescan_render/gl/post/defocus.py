"""Depth of field that respects depth: a sharp thing keeps its edge against a blur, and a near blur spreads over it.

The method is that of Kraus and Strengert (2007), "Depth-of-field rendering by pyramidal image processing".

1. The picture is split by depth into layers, each of which is twice as blurred as the last. Each has a far field, for
   what lies beyond the focus, and a near field.
2. Each layer is blurred on its own, with its coverage, at a size just fine enough for its radius.
3. They are laid over each other in order of depth, with the sharp pixels between the near fields and the far ones.
"""

import math
from collections.abc import Sequence

from codescan_render.geometry.look import LookValues
from codescan_render.gl.post.focus import DefocusPass, Focus, largest_radius
from codescan_render.gl.post.image import Image
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import Framebuffer, Region

DISC_VARIANCE = 0.3376
"""The variance of a blur of radius 1, along one axis, as in shaders/post/circle_of_confusion.glsl."""
RESAMPLING_VARIANCE, TAP_VARIANCE = 1 / 4, 1 / 6
"""The variance, in square texels, that comes from shrinking a layer and enlarging it again, and from a bilinear tap."""
LEAST_RADIUS = 2 * math.sqrt(RESAMPLING_VARIANCE / DISC_VARIANCE)
"""The radius, in pixels, that going to half size and back gives by itself."""
AREA_OF_A_TAP = 2.0
"""The square texels of a disc that one bilinear tap stands for."""


class _Layer:
    def __init__(self, setup: Setup, sharper: float, radius: float, wider: "_Layer | None") -> None:
        """`sharper` is the radius of the next sharper layer, in pixels."""
        self.radius, self.sharper = radius, sharper
        self._texel: int = 2 ** max(math.floor(math.log2(radius)) - 1, 2) if radius >= 2 * LEAST_RADIUS else 2
        size = setup.size.divided(self._texel)
        self._split, self._merged = (
            setup.framebuffer(*(setup.texture(f"{side} field {radius} {step}", size) for side in ("far", "near")))
            for step in ("split", "merged")
        )
        defines = {"QUADS": self._texel // 2, "RADII": (sharper, radius, 2 * radius)}
        self._splitter = ScreenShader(setup, "post/defocus_split.frag", defines)

        # A disc's variance is a quarter of the square of its radius.
        variance = DISC_VARIANCE * (radius / self._texel) ** 2 - RESAMPLING_VARIANCE - TAP_VARIANCE
        disc = 2 * math.sqrt(max(variance, 0))
        pairs = max(round(math.pi * disc**2 / AREA_OF_A_TAP / 2), 2) if disc > 0.5 else 0
        defines = {"DISC": disc, "PAIRS": pairs, "TEXEL": (1 / size.width, 1 / size.height)}
        self._merger = ScreenShader(setup, "post/defocus_merge.frag", defines)
        self._to_wider = wider and tuple(self._texel / wider._texel / side for side in wider._split.size)

    def draw(
        self, look: LookValues, inputs: Uniforms, within: Sequence[Region], wider: Framebuffer | None
    ) -> Framebuffer:
        """Returns the far and the near field of this layer, merged with those of the `wider` ones."""
        texels = [region.divided(self._texel) for region in within]
        self._splitter.run(self._split, look, inputs, within=texels)
        uniforms = dict(zip(("uFar", "uNear"), self._split.colours, strict=True))
        uniforms |= zip(("uWiderFar", "uWiderNear"), wider.colours, strict=True) if wider else ()
        self._merger.run(self._merged, look, uniforms, within=texels, WIDER=wider and self._to_wider)
        return self._merged


class Defocus(DefocusPass):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        self._layers: list[_Layer] = []
        """The layers, from the widest."""
        radius = max(largest_radius(setup), LEAST_RADIUS)
        while radius:
            sharper = radius / 2 if radius >= 2 * LEAST_RADIUS else 0.0
            self._layers.append(_Layer(setup, sharper, radius, self._layers[-1] if self._layers else None))
            radius = sharper
        self._composite = ScreenShader(setup, "post/defocus_composite.frag", {"SHARPEST": self._layers[-1].radius})

    def _blur(self, look: LookValues, scene: Image, focus: Focus, within: Sequence[Region]) -> None:
        inputs, fields = {"uImage": scene.texture, "uFocus": focus}, None
        for layer in self._layers:
            if layer.sharper < focus.widest:
                fields = layer.draw(look, inputs, within, fields)
        assert fields
        far, near = fields.colours
        self._image.shade(self._composite, look, {**inputs, "uFar": far, "uNear": near}, within=within)
