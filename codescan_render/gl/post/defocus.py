"""Depth of field that respects depth: a sharp thing keeps its edge against a blur, and a near blur spreads over it.

The method is that of Kraus and Strengert (2007), "Depth-of-field rendering by pyramidal image processing".

1. The picture is split by depth into layers, each about twice as blurred as the last. Each has a far field, for
   what lies beyond the focus, and a near field.
2. Each layer is blurred on its own, with its coverage, at a size just fine enough for its radius.
3. They are laid over each other in order of depth, with the sharp pixels between the near fields and the far ones.
"""

import math
from typing import NamedTuple

import numpy as np

from codescan_render.geometry.lens import aperture
from codescan_render.geometry.look import LookValues
from codescan_render.geometry.post_settings import DefocusSettings
from codescan_render.geometry.transforms import Array
from codescan_render.gl.post.focus import DISC_VARIANCE, Focus, largest_radius, radius_of
from codescan_render.gl.post.image import Image
from codescan_render.gl.program import Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ScreenShader
from codescan_render.gl.textures import Framebuffer

TAP_VARIANCE = 1 / 6
"""The variance that a bilinear tap adds, in square texels."""
AREA_OF_A_TAP = 2.0
"""The square texels of a disc that one bilinear tap stands for."""
LEAST_DISC = 5.5
"""The least radius, in pixels, of a layer that is blurred with a disc. Sharper ones are only shrunk and enlarged."""


def _resampled(texel: int) -> float:
    """Returns the variance, in square pixels, that comes from shrinking to this texel, and doubling back."""
    return (texel**2 - 1) / 3


class _Step(NamedTuple):
    """A layer's radius, and the side of its texels, both in pixels."""

    radius: float
    texel: int

    @property
    def taps(self) -> Array:
        """The (n, 2) offsets, in texels, that fill a disc and so add the variance that resampling leaves out."""
        if self.radius < LEAST_DISC:
            return np.zeros((1, 2))
        variance = (DISC_VARIANCE * self.radius**2 - _resampled(self.texel)) / self.texel**2 - TAP_VARIANCE
        # A disc's variance is a quarter of the square of its radius.
        points = np.array(aperture(max(round(4 * math.pi * variance / AREA_OF_A_TAP), 6)).points)
        return np.asarray(points * math.sqrt(variance / np.mean(points**2)))


def _steps(setup: Setup) -> list[_Step]:
    """Returns the layers, from the sharpest. One has just the radius of the default blur, which so keeps its disc."""
    usual = radius_of(setup, DefocusSettings().max_blur)
    radii = [usual * 2 ** math.ceil(math.log2(LEAST_DISC / usual))]
    while radii[-1] < largest_radius(setup):
        radii.append(2 * radii[-1])
    discs = [_Step(radius, max(2 ** int(math.log2(radius) - 1), 4)) for radius in radii]
    return [*(_Step(math.sqrt(_resampled(texel) / DISC_VARIANCE), texel) for texel in (2, 4)), *discs]


class _Layer:
    def __init__(self, setup: Setup, sharper: _Step, step: _Step, wider: _Step) -> None:
        self.sharper, size = sharper.radius, setup.size.divided(step.texel)
        self._split, self._merged = (
            setup.framebuffer(*(setup.texture(f"{side} {name} {step.radius}", size) for side in ("far", "near")))
            for name in ("split", "merged")
        )
        radii, taps = (sharper.radius, step.radius, wider.radius), step.taps / size
        self._splitter = ScreenShader(setup, "post/defocus_split.frag", {"QUADS": step.texel // 2, "RADII": radii})
        listed = ", ".join(f"vec2({x}, {y})" for x, y in taps)
        self._merger = ScreenShader(setup, "post/defocus_merge.frag", {"TAPS": listed, "TAP_COUNT": len(taps)})
        self._to_wider = tuple(step.texel / wider.texel / side for side in setup.size.divided(wider.texel))

    def draw(self, look: LookValues, inputs: Uniforms, wider: Framebuffer | None) -> Framebuffer:
        """Returns the far and the near field of this layer, merged with those of the `wider` ones."""
        self._splitter.run(self._split, look, inputs)
        uniforms = dict(zip(("uFar", "uNear"), self._split.colours, strict=True))
        uniforms |= zip(("uWiderFar", "uWiderNear"), wider.colours, strict=True) if wider else ()
        self._merger.run(self._merged, look, uniforms, WIDER=wider and self._to_wider)
        return self._merged


class Defocus:
    """It reads the look's table `defocus`."""

    def __init__(self, setup: Setup, name: str = "defocused") -> None:
        self._stopwatch, self._image = setup.stopwatch, setup.choose(Image)(setup, name)
        steps = _steps(setup)
        # Before the first is what is sharp. No pixel is blurred by more than the last.
        around = zip([_Step(0.0, 1), *steps], steps, [*steps[1:], _Step(2 * steps[-1].radius, 1)], strict=False)
        self._layers = [_Layer(setup, *neighbours) for neighbours in around]
        self._composite = ScreenShader(setup, "post/defocus_composite.frag", {"SHARPEST": steps[0].radius})

    def run(self, look: LookValues, scene: Image, focus: Focus) -> Image:
        """Returns the scene's light, blurred, with its depth as it was."""
        inputs, fields = {"uImage": scene.texture, "uFocus": focus}, None
        for layer in reversed(self._layers):
            if layer.sharper < focus.widest:
                fields = layer.draw(look, inputs, fields)
        if not fields:
            return scene
        far, near = fields.colours
        self._image.shade(self._composite, look, {**inputs, "uFar": far, "uNear": near})
        self._stopwatch.lap("defocus")
        return self._image
