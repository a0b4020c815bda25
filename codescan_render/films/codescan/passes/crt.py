"""The CRT's scanlines and vignette, which finish the picture: see shaders/codescan/crt.frag."""

from fractions import Fraction

from codescan_render.core.maths import phase
from codescan_render.geometry.look import LookValues, from_look, linear, rgb
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader

FINEST_PITCH, FADED_PITCH = 2.2, 2.0
"""Scanlines closer than the first, in pixels, turn to moiré, so by the second they have faded to their mean."""


def _darkening(vignette: float, colour: str) -> list[float]:
    return [vignette * (1 - channel) for channel in rgb(colour)]


class Crt:
    def __init__(self, setup: Setup) -> None:
        def lines(count: float) -> float:
            return min(count, setup.viewport.height / FINEST_PITCH)

        def contrast(count: float) -> float:
            return phase(setup.size.height / lines(count), FADED_PITCH, FINEST_PITCH)

        defines = {
            **{name.upper(): from_look(f"crt.{name}") for name in ("scanline", "roll", "chroma")},
            "VIGNETTE": from_look("crt.vignette", "crt.vignette_colour", derive=_darkening),
            "SCAN_COUNT": from_look("crt.scan_count", derive=lines),
            "SCAN_CONTRAST": from_look("crt.scan_count", derive=contrast),
            # The page adds the dust's linear colour straight onto display values.
            "DUST_COLOUR": from_look("dust.colour", derive=linear),
        }
        self._stopwatch, self._shader = setup.stopwatch, ScreenShader(setup, "codescan/crt.frag", defines)

    def run(self, look: LookValues, shown: Image, dust: Image, time: Fraction, output: FinalImage) -> None:
        """Draws the display values in `shown` as the tube shows them, with each pixel's share of `dust` on top."""
        rolled = float(time) * look["crt.roll_speed"] % 1
        output.shade(self._shader, look, {"uImage": shown.texture, "uDust": dust.texture, "uRolled": rolled})
        self._stopwatch.lap("crt")
