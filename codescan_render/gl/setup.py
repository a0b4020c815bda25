"""What a film's passes are built for."""

from typing import NamedTuple

from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.surfaces import CLAMP
from codescan_render.gl.device import Device
from codescan_render.gl.textures import RGBA32F, Format, Framebuffer, Texture


class Setup(NamedTuple):
    device: Device
    size: Size
    """The picture, in pixels."""
    viewport: Size
    """The page, in CSS px."""
    constants: LookValues
    """The look's values, with None for each animated one, so that nothing is built from one frame's value."""
    stopwatch: Stopwatch
    multisampled: bool = True
    """Whether each sample of an exposure must be antialiased by itself, since they are too few to do it together."""

    def animates(self, *keys: str) -> bool:
        """Whether any of these values changes from frame to frame."""
        return any(self.constants[key] is None for key in keys)

    def texture(self, name: str, size: Size, format: Format = RGBA32F, samples: int = 0, wrap: int = CLAMP) -> Texture:
        """Returns a texture to draw into. Other pipelines share it by its name, so it keeps nothing between frames."""
        return self.device.shared(_scratch, name, size, format, samples, wrap)

    def framebuffer(self, *colours: Texture, depth: Texture | None = None) -> Framebuffer:
        return self.device.shared(Framebuffer, colours, depth)

    def target(self, name: str, size: Size) -> Framebuffer:
        """Returns a framebuffer with one float `texture`."""
        return self.framebuffer(self.texture(name, size))


def _scratch(device: Device, _: str, size: Size, format: Format, samples: int, wrap: int) -> Texture:
    return Texture(device, size, format, samples=samples, wrap=(wrap, wrap))
