"""Textures, and the framebuffers that draw into them."""

import ctypes
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_0, GL_1_1, GL_3_0

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.units import Size
from codescan_render.geometry.surfaces import CLAMP, LINEAR, NEAREST
from codescan_render.gl.device import Device


class Format(NamedTuple):
    """OpenGL's three names for how a texel is stored and handed over."""

    internal: int
    layout: int
    type: int


# llvmpipe converts half floats in software, so light is kept in whole floats.
RGBA32F = Format(GL.GL_RGBA32F, GL.GL_RGBA, GL.GL_FLOAT)
R32F = Format(GL.GL_R32F, GL.GL_RED, GL.GL_FLOAT)
RGB9E5 = Format(GL.GL_RGB9_E5, GL.GL_RGBA, GL.GL_FLOAT)
RGBA8 = Format(GL.GL_RGBA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
SRGB8 = Format(GL.GL_SRGB8_ALPHA8, GL.GL_RGBA, GL.GL_UNSIGNED_BYTE)
RGBA16 = Format(GL.GL_RGBA16, GL.GL_RGBA, GL.GL_UNSIGNED_SHORT)
DEPTH = Format(GL.GL_DEPTH_COMPONENT32F, GL.GL_DEPTH_COMPONENT, GL.GL_FLOAT)

LINEAR_MIPMAP_NEAREST = 9985


class Region(NamedTuple):
    """A rectangle of texels, from the top left."""

    x: int
    y: int
    width: int
    height: int

    def around(self, box: NDArray[Any]) -> "Region":
        """Returns the texels that a (2, 2) box touches, whose corners are shares of this rectangle."""
        inside = box.clip(0, 1) * self[2:] + self[:2]
        low, high = np.floor(inside[0]), np.ceil(inside[1])
        return Region(*(int(value) for value in (*low, *(high - low))))


def _pointer(array: NDArray[Any]) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.ctypes.data)


class Texture:
    """A new texture holds whatever the driver left there, which may be NaN."""

    def __init__(
        self,
        device: Device,
        size: Size,
        format: Format = RGBA32F,
        *,
        samples: int = 1,
        minify: int = LINEAR,
        magnify: int | None = None,
        wrap: tuple[int, int] = (CLAMP, CLAMP),
        levels: int | None = None,
    ) -> None:
        """If it is minified through mipmaps, it has that many `levels`, or else all."""
        if max(size) > device.largest_texture:
            raise BadInput(f"A picture of {size} is more than this device can hold: {device.largest_texture} a side.")
        self.size, self.format = size, format
        self.renderbuffer: int | None = None
        """Where the samples are, if they are depths, which no shader reads, or if textures cannot hold them."""
        if samples > 1 and not (device.multisamples_textures and format != DEPTH):
            self.renderbuffer = device.new_name(self, GL_3_0.glGenRenderbuffers, GL_3_0.glDeleteRenderbuffers)
            GL.glBindRenderbuffer(GL.GL_RENDERBUFFER, self.renderbuffer)
            GL.glRenderbufferStorageMultisample(GL.GL_RENDERBUFFER, samples, format.internal, *size)
            samples = 1
        self.samples = samples
        """The samples that a shader finds in each texel."""
        self.target = GL.GL_TEXTURE_2D_MULTISAMPLE if samples > 1 else GL.GL_TEXTURE_2D
        levels = 1 if minify in (NEAREST, LINEAR) else levels or max(size).bit_length()
        self._mipmapped = levels > 1
        self.name = device.new_name(self, GL_1_1.glGenTextures, GL_1_1.glDeleteTextures)
        self.bind()
        if samples > 1:
            GL.glTexImage2DMultisample(self.target, samples, format.internal, *size, True)
            return
        for parameter, value in (
            (GL.GL_TEXTURE_MIN_FILTER, minify),
            (GL.GL_TEXTURE_MAG_FILTER, magnify or (NEAREST if minify == NEAREST else LINEAR)),
            (GL.GL_TEXTURE_WRAP_S, wrap[0]),
            (GL.GL_TEXTURE_WRAP_T, wrap[1]),
            (GL.GL_TEXTURE_MAX_LEVEL, levels - 1),
        ):
            GL.glTexParameteri(self.target, parameter, value)
        for level in range(levels):
            level_size = (max(side >> level, 1) for side in size)
            GL_1_0.glTexImage2D(self.target, level, format.internal, *level_size, 0, *format[1:], None)

    @classmethod
    def of(cls, device: Device, values: NDArray[Any], format: Format = RGBA32F, **sampling: Any) -> "Texture":
        texture = cls(device, Size(values.shape[1], values.shape[0]), format, **sampling)
        texture.write(values)
        return texture

    def bind(self) -> None:
        GL_1_1.glBindTexture(self.target, self.name)

    def attach(self, slot: int) -> None:
        """Attaches the texture to the framebuffer that is bound."""
        GL.glFramebufferTexture(GL.GL_FRAMEBUFFER, slot, self.name, 0)

    def make_mipmaps(self) -> None:
        self.bind()
        GL.glGenerateMipmap(self.target)

    def write(self, values: NDArray[Any], smaller: Iterable[NDArray[Any]] | None = None) -> None:
        """Writes (height, width, channels) values into the top left. Its mipmaps are `smaller`, or the driver's."""
        self._write_level(0, values)
        if not self._mipmapped:
            return
        if smaller is None:
            self.make_mipmaps()
        for level, texels in enumerate(smaller or (), 1):
            self._write_level(level, texels)

    def read(self, into: NDArray[Any]) -> None:
        """Reads the texels into a (height, …) array, whose rows may lie apart."""
        texel_bytes = into[0].nbytes // self.size.width
        self.bind()
        GL.glPixelStorei(GL.GL_PACK_ROW_LENGTH, into.strides[0] // texel_bytes)
        GL_1_0.glGetTexImage(self.target, 0, *self.format[1:], _pointer(into))

    def _write_level(self, level: int, values: NDArray[Any]) -> None:
        values = np.ascontiguousarray(values, np.float32 if self.format.type == GL.GL_FLOAT else np.uint8)
        height, width = values.shape[:2]
        self.bind()
        GL_1_1.glTexSubImage2D(self.target, level, 0, 0, width, height, *self.format[1:], _pointer(values))


class Framebuffer:
    """Making one binds it, so no draw may be under way."""

    def __init__(self, device: Device, colours: tuple[Texture, ...], depth: Texture | None = None) -> None:
        self._device, self.colours, self.depth = device, colours, depth
        attached = {GL.GL_COLOR_ATTACHMENT0 + index: texture for index, texture in enumerate(colours)}
        attached |= {GL.GL_DEPTH_ATTACHMENT: depth} if depth else {}
        self.size = colours[0].size
        self.whole = Region(0, 0, *self.size)
        self._name = self._attach(attached, renderbuffers=True)
        resolves = colours[0].renderbuffer is not None
        self._resolved = self._attach({GL.GL_COLOR_ATTACHMENT0: colours[0]}, renderbuffers=False) if resolves else None

    def _attach(self, attached: Mapping[int, Texture], *, renderbuffers: bool) -> int:
        """Returns the name of a new framebuffer of the textures, or of their `renderbuffers` where they have them."""
        name = self._device.new_name(self, GL_3_0.glGenFramebuffers, GL_3_0.glDeleteFramebuffers)
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, name)
        for slot, texture in attached.items():
            if renderbuffers and texture.renderbuffer:
                GL.glFramebufferRenderbuffer(GL.GL_FRAMEBUFFER, slot, GL.GL_RENDERBUFFER, texture.renderbuffer)
            else:
                texture.attach(slot)
        slots = list(attached)[: len(self.colours)]
        GL.glDrawBuffers(len(slots), np.array(slots, np.uint32))
        GL.glReadBuffer(slots[0])
        if (status := GL.glCheckFramebufferStatus(GL.GL_FRAMEBUFFER)) != GL.GL_FRAMEBUFFER_COMPLETE:
            raise RenderFailed(
                f"The driver cannot draw into a picture of {self.size} (status {status:#x}). "
                "Try a smaller --size, fewer --jobs or another --device."
            )
        return name

    @property
    def texture(self) -> Texture:
        return self.colours[0]

    def use(self, within: Region | None = None, viewport: Region | None = None) -> None:
        """Sends draws here from now on. They fill the `viewport`, or all of it, and touch only what is `within`."""
        GL.glBindFramebuffer(GL.GL_FRAMEBUFFER, self._name)
        GL.glViewport(*(viewport or self.whole))
        GL.glEnable(GL.GL_SCISSOR_TEST)
        GL.glScissor(*(within or self.whole))

    def clear(self) -> None:
        """Uses the framebuffer, and sets its colours to zeros."""
        self.use()
        GL.glClear(GL.GL_COLOR_BUFFER_BIT)

    def clear_depth(self) -> None:
        """Uses the framebuffer, and sets its depth to the furthest."""
        self.use()
        GL.glClear(GL.GL_DEPTH_BUFFER_BIT)

    def resolve(self) -> None:
        """Makes what was drawn into a multisampled texture ready to be read.

        No shader can read a renderbuffer, so its texture is given the mean of each pixel's samples.
        """
        if self._resolved:
            self.use()
            GL.glBindFramebuffer(GL.GL_DRAW_FRAMEBUFFER, self._resolved)
            GL.glBlitFramebuffer(*self.whole, *self.whole, GL.GL_COLOR_BUFFER_BIT, GL.GL_NEAREST)
