"""The CRT's glass, and the finished pixels: see shaders/crt.frag."""

from codescan_render.gl.post.blocks import Blocks, halved
from codescan_render.gl.program import Pass
from codescan_render.gl.textures import PIXEL_PAIRS, Target, Texture
from codescan_render.scene import look
from codescan_render.scene.surfaces import NEAREST
from codescan_render.schema import Vec3
from codescan_render.timeline.motion import phase
from codescan_render.units import Pixels, Size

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
        self._rows = Target(*(Texture(halved(size), PIXEL_PAIRS, minify=NEAREST) for _ in range(2)))
        self._shader = Pass("crt.frag")

    def run(self, picture: Blocks, dust: Texture, time: float) -> None:
        roll = self._settings.roll, time * self._settings.roll_speed % 1
        self._shader.run(self._rows, uDust=dust, uRoll=roll, **picture.uniforms, **self._uniforms)

    def read(self, into: Pixels) -> None:
        for first, rows in enumerate(self._rows.colours):
            rows.read(into[first::2])
