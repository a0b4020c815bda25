"""The CRT's glass, and the finished pixels: see shaders/codescan/crt.frag."""

from codescan_render.core.maths import phase
from codescan_render.films.codescan.scene import Scene
from codescan_render.geometry.look import from_look, linear, rgb
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.blocks import PixelRows
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup

FINEST_PITCH, FADED_PITCH = 2.2, 2.0
"""Scanlines closer than the first, in pixels, turn to moiré, so by the second they have faded to their mean."""


def _darkening(vignette: float, colour: str) -> list[float]:
    return [vignette * (1 - channel) for channel in rgb(colour)]


class Crt:
    stage = "crt"

    def __init__(self, setup: Setup) -> None:
        def lines(count: float) -> float:
            return min(count, setup.viewport.height / FINEST_PITCH)

        def contrast(count: float) -> float:
            return phase(setup.size.height / lines(count), FADED_PITCH, FINEST_PITCH)

        defines = {
            "SIZE": setup.size,
            **{name.upper(): from_look(f"crt.{name}") for name in ("scanline", "roll", "chroma")},
            "VIGNETTE": from_look("crt.vignette", "crt.vignette_colour", derive=_darkening),
            "SCAN_COUNT": from_look("crt.scan_count", derive=lines),
            "SCAN_CONTRAST": from_look("crt.scan_count", derive=contrast),
            # The page adds the dust's linear colour straight onto display values.
            "DUST_COLOUR": from_look("dust.colour", derive=linear),
        }
        self._rows = PixelRows(setup, "codescan/crt.frag", defines)

    def run(self, sample: Sample[Scene], inputs: Uniforms) -> Uniforms:
        rolled = float(sample.scene.time) * sample.look["crt.roll_speed"] % 1
        return self._rows.write(sample, {**inputs, "uRolled": rolled})
