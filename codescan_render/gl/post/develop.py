"""The tone map and the grain: see shaders/develop.frag."""

import zlib
from fractions import Fraction
from functools import cache

from codescan_render.gl.post.blocks import Blocks
from codescan_render.gl.post.bloom import Glow
from codescan_render.gl.program import Pass
from codescan_render.gl.textures import Target, Texture
from codescan_render.scene import look
from codescan_render.units import Size


class Develop:
    def __init__(self, tone: look.Tone, grain: look.Grain, size: Size, viewport: Size) -> None:
        scale = size.height / viewport.height
        # A pixel that spans several grains shows their mean, whose noise is less by their count along one side.
        self._uniforms = {"uExposure": tone.exposure, "uGrain": (grain.intensity, min(scale, 1), min(1 / scale, 1))}
        self._blocks = Blocks(size)
        self._target = Target(*self._blocks.channels)
        self._shader = cache(lambda defocus: Pass("develop.frag", NOISE=grain.noise, DEFOCUS=defocus))

    def run(self, sharp: Blocks, blurred: Texture | None, glow: Glow, time: Fraction) -> Blocks:
        self._shader(blurred is not None).run(
            self._target,
            uBlurred=blurred,
            uBloom=glow.texture,
            uMapping=glow.mapping,
            uSeed=zlib.crc32(str(time).encode()),
            **sharp.uniforms,
            **self._uniforms,
        )
        return self._blocks
