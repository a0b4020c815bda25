"""Full-size pictures, which post passes hand to each other. Their shaders build on shaders/post/each_pixel.glsl."""

from collections.abc import Sequence
from typing import Any

from codescan_render.core.units import AnyPixels
from codescan_render.geometry.look import LookValues
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import REPLACE, Blend, ScreenShader
from codescan_render.gl.textures import R32F, RGBA8, RGBA16, RGBA32F, Region


class Image:
    """A picture of floats. The scene's has linear light in RGB, and one over the depth in alpha."""

    fragment_width = 1
    """The width, in pixels, of one fragment of its `target`."""

    def __init__(self, setup: Setup, name: str, channels: int = 4) -> None:
        """Pipelines share an image by its `name`, so it keeps nothing between frames."""
        self.texture = setup.texture(name, setup.size, R32F if channels == 1 else RGBA32F)
        self.target = setup.framebuffer(self.texture)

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
        """Draws each pixel, or those `within` some regions, with the shader's `shade()`."""
        shader.run(self.target, look, uniforms, within=within, blend=blend, **variant)


class FinalImage:
    """The finished picture, as RGBA with 8 bits a channel, or 16 if it is `deep`."""

    def __init__(self, setup: Setup, deep: bool) -> None:
        self._target = setup.framebuffer(setup.texture("output", setup.size, RGBA16 if deep else RGBA8))

    def shade(self, shader: ScreenShader, look: LookValues, uniforms: Uniforms, **variant: Any) -> None:
        """Draws each pixel with the shader's `shade()`, which returns display values."""
        shader.run(self._target, look, uniforms, **variant)

    def read(self, into: AnyPixels) -> None:
        self._target.texture.read(into)
