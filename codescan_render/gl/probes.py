"""Tiny draws whose results follow from OpenGL's specification.

They find the faults that spoil only fine detail, which a comparison of whole pictures has to forgive.
"""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import Any

import numpy as np
from OpenGL import GL

from codescan_render.core.stopwatch import Stopwatch
from codescan_render.core.units import Size
from codescan_render.geometry.surfaces import TRILINEAR
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import SAMPLES, Device
from codescan_render.gl.pyrender_adapter import VertexArray
from codescan_render.gl.setup import Setup
from codescan_render.gl.shader import ADD, MAXIMUM, REPLACE, Blend, ScreenShader, Shader, draw_in_order
from codescan_render.gl.textures import DEPTH, R32F, RGBA8, RGBA32F, SRGB8, Format, Texture

SIDE = 16
"""The side of the target, in pixels."""
WHOLE = (0, 0, 0), (2, 0, 0), (0, 2, 0)
"""The corners of a triangle that covers the target, as shaders/common/probe.vert takes them."""
FILTER_ERROR = 0.04
"""The error that is allowed in a value from 0 to 1. A filter whose weights have only four bits keeps within it."""


class _Probes:
    """Each probe yields what the device should do, with whether it does."""

    def __init__(self, device: Device) -> None:
        size = Size(SIDE, SIDE)
        setup = Setup(device, size, size, {}, Stopwatch())
        self._device = device
        self._target = setup.framebuffer(setup.texture("probe", size), depth=setup.texture("probe", size, DEPTH))
        self._samples = setup.framebuffer(setup.texture("probe", size, samples=SAMPLES))
        self._shader = Shader(setup, "common/probe.vert", "common/probe.frag")
        self._average = ScreenShader(setup, "common/average.frag", {"SAMPLES": self._samples.texture.samples})

    def filters(self) -> Iterator[tuple[str, bool]]:
        ramp = np.clip((np.arange(SIDE) + 0.5) * 2 / SIDE - 0.5, 0, 1)
        corner, chequers = np.diag((0.0, 1.0)), np.tile(np.eye(2), (SIDE, SIDE))
        for format in RGBA8, RGBA32F, R32F:
            enlarged, shrunk = (self._drawn(self._texture(values, format)) for values in (corner, chequers))
            yield "filter a texture", _near(enlarged, np.outer(ramp, ramp)) and _near(shrunk, 0.5)
        yield "decode an sRGB texture", _near(self._drawn(self._texture(np.full((1, 1), 0.735), SRGB8)), 0.5)

    def mipmaps(self) -> Iterator[tuple[str, bool]]:
        # Each level holds its own number, and a pixel spans 2³ texels. A GPU only estimates that.
        sides = [8 * SIDE >> level for level in range((8 * SIDE).bit_length())]
        texture = Texture(self._device, Size(sides[0], sides[0]), R32F, minify=TRILINEAR)
        largest, *smaller = (np.full((side, side), float(level)) for level, side in enumerate(sides))
        texture.write(largest, smaller)
        yield "choose the right mipmap", _near(self._drawn(texture), 3, 1)
        # Only the four texels at each pixel's centre are black.
        dotted = np.tile(np.pad(np.zeros((2, 2)), 3, constant_values=1), (SIDE, SIDE))
        yield "make mipmaps", _near(self._drawn(self._texture(dotted, RGBA8, minify=TRILINEAR)), 15 / 16, 0.25)

    def edges(self) -> Iterator[tuple[str, bool]]:
        white = self._texture(np.ones((1, 1)))
        # This edge rises by one pixel from side to side, so it passes each sample of the top row, wherever they lie.
        self._samples.clear()
        self._draw(white, ((0, 0, 0), (1, 0, 0), (1, 1 / SIDE, 0)))
        self._samples.resolve()
        self._average.run(self._target, {}, {"uSamples": self._samples.texture})
        covered = self._read()[0]
        yield "antialias an edge", _near(covered.mean(), 0.5, 0.25) and bool((abs(covered - 0.5) < 0.4).any())

    def blends(self) -> Iterator[tuple[str, bool]]:
        bright, brighter = (self._texture(np.full((1, 1), light)) for light in (2.0, 3.0))
        self._drawn(brighter)
        self._draw(bright, blend=ADD)
        yield "add light beyond white", _near(self._read(), 5)
        self._draw(bright, blend=MAXIMUM)
        yield "blend by the maximum", _near(self._read(), 5)

    def depths(self) -> Iterator[tuple[str, bool]]:
        self._target.clear_depth()
        draw_in_order(REPLACE)
        GL.glEnable(GL.GL_DEPTH_TEST)
        for depth in 0.5, 0.25, 0.75:
            self._shader.use({}, {"uSource": self._texture(np.full((1, 1), depth))})
            self._triangle(np.add(WHOLE, (0, 0, depth)))
        yield "hide what is further away", _near(self._read(), 0.25)

    def _texture(self, values: Array, format: Format = RGBA32F, **sampling: int) -> Texture:
        texels = values if format.type == GL.GL_FLOAT else 255 * values
        return Texture.of(self._device, np.dstack([texels] * (1 if format == R32F else 4)), format, **sampling)

    def _draw(self, source: Texture, corners: Any = WHOLE, blend: Blend = REPLACE) -> None:
        draw_in_order(blend)
        self._shader.use({}, {"uSource": source})
        self._triangle(corners)

    def _triangle(self, corners: Any) -> None:
        VertexArray(self._device, np.array(corners, float), np.array([(0, 1, 2)])).draw_triangles()

    def _drawn(self, source: Texture, corners: Any = WHOLE) -> Array:
        self._target.clear()
        self._draw(source, corners)
        return self._read()

    def _read(self) -> Array:
        self._target.texture.read(pixels := np.zeros((SIDE, SIDE, 4), np.float32))
        return pixels[..., 0].astype(float)


def _near(found: Array, expected: Any, within: float = FILTER_ERROR) -> bool:
    return bool(np.abs(found - expected).max() <= within)


def failed_probe() -> str | None:
    """Returns a clause on the first thing that the current context does wrongly, or None."""
    with closing(Device()) as device:
        probes = _Probes(device)
        results = chain(probes.filters(), probes.mipmaps(), probes.edges(), probes.blends(), probes.depths())
        return next((f"it does not {task}" for task, done in results if not done), None)
