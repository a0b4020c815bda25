"""The CRT's glass, and the finished pixels: see shaders/crt.frag."""

from collections.abc import Sequence
from functools import cache

from codescan_render.gl.post.blocks import Blocks, halved
from codescan_render.gl.program import Pass
from codescan_render.gl.textures import DEEP_PIXEL_PAIRS, PIXEL_PAIRS, Target, Texture
from codescan_render.scene import look
from codescan_render.scene.surfaces import NEAREST
from codescan_render.schema import Vec3
from codescan_render.timeline.motion import phase
from codescan_render.units import Size

FINEST_PITCH, FADED_PITCH = 2.2, 2.0
"""Pixels to a scanline: under the first, lines turn to moiré, and by the second they have faded to their mean."""


class Crt:
    def __init__(self, settings: look.Crt, dust_colour: Vec3, size: Size, viewport: Size) -> None:
        self._settings = settings
        lines = min(settings.scan_count, viewport.height / FINEST_PITCH)
        self._uniforms = {
            "uSize": size,
            "uScanlines": (settings.scanline, lines, phase(size.height / lines, FADED_PITCH, FINEST_PITCH)),
            "uVignette": settings.vignette,
            "uChroma": settings.chroma,
            "uDustColour": dust_colour,
        }
        self._output = cache(lambda deep: _output(size, deep))

    def run(self, picture: Blocks, dust: Texture, time: float, deep: bool) -> Sequence[Texture]:
        """The picture's even rows and its odd rows, as RGBA: 16 bits a channel if `deep`, else 8."""
        shader, rows = self._output(deep)
        roll = self._settings.roll, time * self._settings.roll_speed % 1
        shader.run(rows, uDust=dust, uRoll=roll, **picture.uniforms, **self._uniforms)
        return rows.colours


def _output(size: Size, deep: bool) -> tuple[Pass, Target]:
    rows = (Texture(halved(size), DEEP_PIXEL_PAIRS if deep else PIXEL_PAIRS, minify=NEAREST) for _ in range(2))
    return Pass("crt.frag", DEEP=deep), Target(*rows)
