"""Post passes that shade 2×2 pixels in each fragment: see shaders/shortcuts/each_pixel.glsl.

A CPU rasteriser pays for each fragment and each lookup, whatever they carry. A block shares those among four pixels.
"""

from collections.abc import Sequence
from dataclasses import astuple
from typing import Any

from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_1

from codescan_render.core.units import AnyPixels, Size
from codescan_render.geometry.look import LookValues
from codescan_render.gl.device import Device
from codescan_render.gl.post.image import FinalImage, Image
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import REPLACE, Blend, ScreenShader
from codescan_render.gl.textures import RGBA32F, Format, Framebuffer, Region, Texture

RG32UI = Format(GL.GL_RG32UI, GL.GL_RG_INTEGER, GL.GL_UNSIGNED_INT)
RGBA32UI = Format(GL.GL_RGBA32UI, GL.GL_RGBA_INTEGER, GL.GL_UNSIGNED_INT)


class _Planes(Texture):
    """An array texture with a layer for each channel. Each goes to the attachment of its own number."""

    def __init__(self, device: Device, size: Size, channels: int) -> None:
        self.size, self.format, self.renderbuffer = size, RGBA32F, None
        self.target = GL.GL_TEXTURE_2D_ARRAY
        self.name = device.new_name(self, GL_1_1.glGenTextures, GL_1_1.glDeleteTextures)
        self.bind()
        GL.glTexStorage3D(self.target, 1, RGBA32F.internal, *size, channels)

    def attach(self, slot: int) -> None:
        GL.glFramebufferTextureLayer(GL.GL_FRAMEBUFFER, slot, self.name, 0, slot - GL.GL_COLOR_ATTACHMENT0)


def _planes(device: Device, _: str, size: Size, channels: int) -> Framebuffer:
    return Framebuffer(device, (_Planes(device, size, channels),) * channels)


class _PlaneBlend(Blend):
    """Alpha's equation goes to the whole of the fourth plane, and RGB's to the whole of the others."""

    def use(self) -> None:
        super().use()
        GL.glBlendEquation(self.equations[0])
        GL.glBlendEquationi(3, self.equations[1])


class BlockImage(Image):
    fragment_width = 2

    def __init__(self, setup: Setup, name: str, channels: int = 4) -> None:
        self.target = setup.device.shared(_planes, name, setup.size.divided(2), channels)
        self.texture = self.target.texture

    def shade(
        self,
        shader: ScreenShader,
        look: LookValues,
        uniforms: Uniforms,
        *,
        within: Sequence[Region] | None = None,
        blend: Blend = REPLACE,
        **variant: Any,
    ) -> None:
        blocks = within and [Region(*(side // 2 for side in region)) for region in within]
        blend = blend if blend is REPLACE else _PlaneBlend(*astuple(blend))
        super().shade(shader, look, uniforms, within=blocks, blend=blend, **variant)


class BlockFinalImage(FinalImage):
    """The pixels are packed by hand, into one texture of the even rows and one of the odd."""

    def __init__(self, setup: Setup, deep: bool) -> None:
        self._white, format = (65535, RGBA32UI) if deep else (255, RG32UI)
        self._target = setup.framebuffer(*(setup.texture(n, setup.size.divided(2), format) for n in ("even", "odd")))

    def shade(self, shader: ScreenShader, look: LookValues, uniforms: Uniforms, **variant: Any) -> None:
        shader.run(self._target, look, uniforms, WHITE=self._white, **variant)

    def read(self, into: AnyPixels) -> None:
        for first, rows in enumerate(self._target.colours):
            rows.read(into[first::2])
