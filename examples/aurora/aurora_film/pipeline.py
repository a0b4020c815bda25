"""The film's one pass."""

from collections.abc import Sequence
from pathlib import Path

from aurora_film.film import Design, Scene
from codescan_render.geometry.look import from_look, linear
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.post.image import FinalImage
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader


class AuroraPipeline:
    def __init__(self, setup: Setup, design: Design) -> None:
        colours = {"NIGHT": from_look("sky.night", derive=linear), "GLOW": from_look("sky.glow", derive=linear)}
        self._shader = ScreenShader(setup, str(Path(__file__).with_name("aurora.frag")), colours)

    def draw(self, samples: Sequence[Sample[Scene]], output: FinalImage) -> None:
        """Draws only the first sample, since nothing moves fast enough to blur."""
        output.shade(self._shader, samples[0].look, {"uProgress": samples[0].scene.progress})
