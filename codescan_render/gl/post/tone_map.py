"""The tone map and the film grain: see shaders/post/tone_map.frag."""

import zlib
from fractions import Fraction
from functools import cached_property

from codescan_render.geometry.look import FromLook, LookValues, from_look
from codescan_render.geometry.post_settings import MEAN_GRAIN
from codescan_render.gl.post.bloom import Glow
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader


class ToneMap:
    """It reads the look's table `tone`, and adds grain if the look has a table `grain`."""

    def __init__(
        self, setup: Setup, later_gain: FromLook | float = 1.0, *, curve: bool = True, dither: bool = False
    ) -> None:
        """`later_gain` is the mean gain of the grain and the passes that follow, which a neutral tone map takes out.

        With no `curve`, it takes linear display values, and keeps their mean.
        """
        defines: Defines = {
            "EXPOSURE": curve and from_look("tone.exposure"),
            "NEUTRAL": curve and setup.constants["tone.neutral"] and later_gain,
            "GRAIN": setup.constants.get("grain.intensity", 0) != 0 and from_look("grain.intensity"),
            "NOISE": setup.constants.get("grain.noise"),
            "DITHER": dither,
            "MEAN_GRAIN": MEAN_GRAIN,
            "SCALE": setup.size.height / setup.viewport.height,
        }
        self._setup, self._shader = setup, ScreenShader(setup, "post/tone_map.frag", defines)

    @cached_property
    def _image(self) -> Image:
        return self._setup.choose(Image)(self._setup, "tone-mapped", channels=3)

    def run(self, look: LookValues, light: Image, glow: Glow | None, time: Fraction) -> Image:
        """Returns the display values of the light and its glow. The film's `time` seeds the grain."""
        self.run_into(self._image, look, light, glow, time)
        return self._image

    def run_into(
        self,
        target: Image | FinalImage,
        look: LookValues,
        light: Image,
        glow: Glow | None,
        time: Fraction,
        over_white: Image | None = None,
    ) -> None:
        """Does as `run` does. If `light` is over black, the same picture `over_white` gives the result its alpha."""
        uniforms = {
            "uImage": light.texture,
            "uOverWhite": over_white and over_white.texture,
            "uBloom": glow and glow.texture,
            "uSeed": zlib.crc32(str(time).encode()),
        }
        target.shade(self._shader, look, uniforms, BLOOM=glow and glow.mapping, MATTE=bool(over_white))
        self._setup.stopwatch.lap("tone and grain")
