"""Full-size pictures stored 2×2 pixels to a texel: see shaders/common/block.glsl and pixels.glsl."""

from codescan_render.core.units import Size
from codescan_render.gl.pipeline import Sample
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import Defines, ScreenShader
from codescan_render.gl.textures import RG32UI, RGBA32UI, Framebuffer, Texture

CHANNELS = "uRed", "uGreen", "uBlue"
SPARE = "spare"
"""The name of a half-size target that passes use in turn. Each must have finished with it before the next writes."""


def halved(size: Size) -> Size:
    return Size(-(-size.width // 2), -(-size.height // 2))


class Blocks:
    """A picture in blocks. With `half`, a shader also writes it at half size into the top left of that texture."""

    def __init__(self, setup: Setup, name: str, half: Texture | None = None) -> None:
        self.uniforms = {channel: setup.texture(f"{name} {channel}", halved(setup.size)) for channel in CHANNELS}
        self.uniforms |= {"uHalf": half} if half else {}
        self.target = setup.framebuffer(*self.uniforms.values())


class PixelRows:
    """The finished pixels, as RGBA: one texture of the picture's even rows, and one of its odd rows."""

    def __init__(self, setup: Setup, fragment: str, defines: Defines | None = None) -> None:
        """`fragment` runs once for each block, and ends in `writePixels`."""
        self._setup, self._shader = setup, ScreenShader(setup, fragment, defines)
        self._targets: dict[bool, Framebuffer] = {}

    def write(self, sample: Sample[object], uniforms: Uniforms) -> Uniforms:
        setup, deep = self._setup, sample.deep
        if deep not in self._targets:
            rows = (setup.texture(rows, halved(setup.size), RGBA32UI if deep else RG32UI) for rows in ("even", "odd"))
            self._targets[deep] = setup.framebuffer(*rows)
        self._shader.run(self._targets[deep], sample.look, uniforms, DEEP=deep)
        return {"rows": self._targets[deep].colours}
