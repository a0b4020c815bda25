"""What a film's passes are built for."""

from typing import NamedTuple, TypeVar, cast

from codescan_render.assets.frame_cache import FrameCache
from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.surfaces import LINEAR
from codescan_render.gl.device import Device
from codescan_render.gl.textures import RGBA32F, Format, Framebuffer, Texture

T = TypeVar("T")


class Setup(NamedTuple):
    device: Device
    size: Size
    """The picture, in pixels."""
    viewport: Size
    """The page, in CSS px."""
    constants: LookValues
    """The look's values, with None for each animated one, so that nothing is built from one frame's value."""
    stopwatch: Stopwatch
    jittered: bool = False
    """Whether an exposure has so many samples that their jitter covers a pixel evenly."""
    frame_cache: FrameCache | None = None
    alpha: bool = False
    """Whether the picture keeps its alpha, if its background is transparent."""

    def choose(self, plain: type[T]) -> type[T]:
        """Returns a class of the plain renderer, or the shortcut that stands in for it."""
        return cast(type[T], self.device.substitutes.get(plain, plain))

    def animates(self, *keys: str) -> bool:
        """Whether any of these values changes from frame to frame."""
        return any(self.constants[key] is None for key in keys)

    def texture(
        self, name: str, size: Size, format: Format = RGBA32F, *, samples: int = 1, minify: int = LINEAR
    ) -> Texture:
        """Returns a texture to draw into. Other pipelines share it by its name, so it keeps nothing between frames."""
        return self.device.shared(_scratch, name, size, format, samples, minify)

    def framebuffer(self, *colours: Texture, depth: Texture | None = None) -> Framebuffer:
        return self.device.shared(Framebuffer, colours, depth)

    def target(self, name: str, size: Size) -> Framebuffer:
        """Returns a framebuffer with one float `texture`."""
        return self.framebuffer(self.texture(name, size))


def _scratch(device: Device, _: str, size: Size, format: Format, samples: int, minify: int) -> Texture:
    return Texture(device, size, format, samples=samples, minify=minify)
