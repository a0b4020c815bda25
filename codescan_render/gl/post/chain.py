"""The post passes, in order. Defocus comes before bloom, so that the glow spreads from screens that are already soft;
grain comes after the tone map, as it does on film."""

from fractions import Fraction
from typing import Protocol

from codescan_render.gl.post.blocks import halved
from codescan_render.gl.post.bloom import Bloom
from codescan_render.gl.post.crt import Crt
from codescan_render.gl.post.defocus import Defocus
from codescan_render.gl.post.develop import Develop
from codescan_render.gl.post.dust import Dust
from codescan_render.gl.post.resolve import Resolve
from codescan_render.gl.renderer import Drawn
from codescan_render.scene import look
from codescan_render.stopwatch import Stopwatch
from codescan_render.units import Pixels, Size


class Look(Protocol):
    @property
    def defocus(self) -> look.Defocus: ...
    @property
    def bloom(self) -> look.Bloom: ...
    @property
    def tone(self) -> look.Tone: ...
    @property
    def grain(self) -> look.Grain: ...
    @property
    def crt(self) -> look.Crt: ...
    @property
    def dust(self) -> look.Dust: ...


class Chain:
    def __init__(self, settings: Look, size: Size, viewport: Size, stopwatch: Stopwatch) -> None:
        self._lap = stopwatch.lap
        self._defocus = Defocus(settings.defocus, size, viewport)
        self._resolve = Resolve(size, self._defocus.levels)
        self._bloom = Bloom(settings.bloom, halved(size), viewport)
        self._develop = Develop(settings.tone, settings.grain, size, viewport)
        self._dust = Dust(settings.dust, size, viewport)
        # The page adds the dust's linear colour straight onto display values.
        self._crt = Crt(settings.crt, look.linear(settings.dust.colour), size, viewport)

    def run(self, drawn: Drawn, focus: float, blur: float, time: Fraction, into: Pixels) -> None:
        """`blur` is the share of the defocus to apply. With none, the page has no depth for dust to hide behind."""
        clip, blurred = (drawn.lens.near, drawn.lens.far), None
        sharp = self._resolve.run(drawn)
        self._lap("resolve")
        if blur:
            blurred = self._defocus.run(drawn.depth, clip, focus, blur)
            self._lap("defocus")
        glow = self._bloom.run(blurred or self._defocus.levels)
        self._lap("bloom")
        picture = self._develop.run(sharp, blurred, glow, time)
        self._lap("tone and grain")
        dust = self._dust.run(drawn.view_projection, drawn.depth, clip, bool(blur), float(time))
        self._lap("dust")
        self._crt.run(picture, dust, float(time))
        self._lap("crt")
        self._crt.read(into)
        self._lap("read back")
