"""The tone map and the film grain: see shaders/post/tone_map.frag."""

import zlib
from fractions import Fraction

from codescan_render.geometry.look import FromLook, LookValues, from_look
from codescan_render.geometry.post_settings import MEAN_GRAIN
from codescan_render.gl.post.bloom import Glow
from codescan_render.gl.post.image import Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader


class ToneMap:
    """It reads the look's table `tone`, and adds grain if the look has a table `grain`."""

    def __init__(self, setup: Setup, later_gain: FromLook | float = 1.0) -> None:
        """`later_gain` is the mean gain of the grain and the passes that follow, which a neutral tone map takes out."""
        defines: Defines = {
            "EXPOSURE": from_look("tone.exposure"),
            "NEUTRAL": setup.constants["tone.neutral"] and later_gain,
            "GRAIN": "grain.intensity" in setup.constants and from_look("grain.intensity"),
            "NOISE": setup.constants.get("grain.noise"),
            "MEAN_GRAIN": MEAN_GRAIN,
            "SCALE": setup.size.height / setup.viewport.height,
        }
        self._stopwatch, self._image = setup.stopwatch, setup.choose(Image)(setup, "tone-mapped", channels=3)
        self._shader = ScreenShader(setup, "post/tone_map.frag", defines)

    def run(self, look: LookValues, light: Image, glow: Glow | None, time: Fraction) -> Image:
        """Returns the display values of the light and its glow. The film's `time` seeds the grain."""
        uniforms = {"uImage": light.texture, "uBloom": glow and glow.texture, "uSeed": zlib.crc32(str(time).encode())}
        self._image.shade(self._shader, look, uniforms, BLOOM=glow and glow.mapping)
        self._stopwatch.lap("tone and grain")
        return self._image
