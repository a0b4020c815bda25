"""Motion blur: the mean of an exposure's samples, in linear light. See shaders/common/accumulate.glsl."""

from collections.abc import Sequence
from functools import cached_property

from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import Blocks
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Blend, Defines, ScreenShader
from codescan_render.gl.textures import Region, Texture


class Accumulator:
    stage = "motion blur"

    def __init__(
        self, setup: Setup, fragment: str, defines: Defines | None = None, half: Texture | None = None
    ) -> None:
        """`fragment` hands each block's light to `accumulate`. The sum is also kept at half size in `half`."""
        self._setup, self._half = setup, half
        self._shader = ScreenShader(setup, fragment, {**(defines or {}), "ACCUMULATE": True, "HALF": bool(half)})

    @cached_property
    def _sum(self) -> Blocks:
        return Blocks(self._setup, "sum", self._half)

    def run(self, sample: Sample[object], inputs: Uniforms) -> Uniforms:
        """As a pass, it does nothing for a frame of one sample."""
        return self.add(sample, inputs) if sample.total > 1 else {}

    def add(
        self, sample: Sample[object], inputs: Uniforms, within: Sequence[Region] | None = None, **variant: object
    ) -> Uniforms:
        """Returns the sum so far, in blocks."""
        uniforms, blend = {**inputs, "uShare": 1 / sample.total}, Blend.ADD if sample.number else Blend.REPLACE
        self._shader.run(self._sum.target, sample.look, uniforms, within=within, blend=blend, depth=None, **variant)
        return self._sum.uniforms
