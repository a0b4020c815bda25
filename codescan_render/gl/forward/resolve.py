"""Motion blur, and the backdrop behind the scene: see shaders/common/resolve.frag."""

from codescan_render.gl.forward.layers import Depth
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.accumulator import Accumulator
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.textures import Texture
from codescan_render.gl.tiles import Tiles


class Resolve:
    """Adds what `ForwardRenderer.draw` returns to the exposure's linear light, in blocks and at half size as `uHalf`.

    The first sample's depth goes into the alpha of that texture, which is also `uDepths`. Outside the "drawn tiles",
    every sample has shown only the smooth backdrop.
    """

    stage = "resolve"

    def __init__(self, setup: Setup, half: Texture) -> None:
        self._half = half
        self._sum = Accumulator(setup, "common/resolve.frag", half=half)
        self._drawn: Tiles

    def run(self, sample: Sample[object], inputs: Uniforms) -> Uniforms:
        drawn, depth = inputs["drawn tiles"], inputs["depth kept"]
        variant = {**inputs["scene layout"], "DEPTH": depth is not Depth.NONE, "EDGES": depth is Depth.WHOLE}
        if inputs["uBackdrops"]:
            self._sum.add(sample, inputs, (~drawn).blocks, **variant)
        self._drawn = self._drawn | drawn if sample.number else drawn
        outputs = self._sum.add(sample, inputs, drawn.blocks, **variant, SCENE=True)
        return {**outputs, "uDepths": self._half, "drawn tiles": self._drawn}
