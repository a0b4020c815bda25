"""The tone map and the grain: see shaders/codescan/tone_map.frag."""

import zlib
from functools import partial

from codescan_render.films.codescan.look import mean_gain
from codescan_render.films.codescan.passes.defocus import defocused
from codescan_render.films.codescan.scene import Scene
from codescan_render.geometry.look import from_look
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import Blocks, halved
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader


class ToneMap:
    """Mixes in the defocus and the bloom, and returns display values in blocks."""

    stage = "tone and grain"

    def __init__(self, setup: Setup) -> None:
        defines = {
            "EXPOSURE": from_look("tone.exposure"),
            "NEUTRAL": setup.constants["tone.neutral"],
            "MEAN_GAIN": from_look("grain.intensity", "crt.scanline", derive=mean_gain),
            "GRAIN": from_look("grain.intensity"),
            "HALF_SIZE": halved(setup.size),
            "NOISE": setup.constants["grain.noise"],
            "SCALE": setup.size.height / setup.viewport.height,
        }
        self._blocks = Blocks(setup, "tone-mapped")
        self._shader = ScreenShader(setup, "codescan/tone_map.frag", defines)

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        uniforms = {**inputs, "uSeed": zlib.crc32(str(sample.scene.time).encode())}
        drawn = inputs["drawn tiles"]
        run = partial(
            self._shader.run, self._blocks.target, sample.look, uniforms, BLOOM_MAPPING=inputs["bloom mapping"]
        )
        run(within=drawn.blocks, DEFOCUS=defocused(inputs))
        run(within=(~drawn).blocks, SMOOTH=True)
        return self._blocks.uniforms
