"""A pair of shader files with their parameters, compiled into variants as they are needed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_3_0

from codescan_render.geometry.look import FromLook, LookValues
from codescan_render.gl.device import Device
from codescan_render.gl.program import Program, Uniforms
from codescan_render.gl.setup import Setup
from codescan_render.gl.textures import Framebuffer, Region

Defines = Mapping[str, object]
"""Macros for the head of both stages. One that is False or None is left undefined, and one may be `from_look(…)`.

Whatever holds for a whole film goes here: llvmpipe pays four operations' worth to read each number of a uniform."""

Variant = tuple[tuple[str, object], ...]
"""The items of some more macros, which are chosen for each draw."""


@dataclass(frozen=True)
class Blend:
    """How a draw's result is combined with its target, in OpenGL's own terms."""

    source: int
    destination: int
    alpha: tuple[int, int] | None = None
    """The two factors for alpha, if they differ from those for RGB."""
    equations: tuple[int, int] = (GL.GL_FUNC_ADD, GL.GL_FUNC_ADD)
    """The equation for RGB, and that for alpha."""
    constant: float = 0.0

    def use(self) -> None:
        if self is REPLACE:
            GL.glDisable(GL.GL_BLEND)
            return
        GL.glEnable(GL.GL_BLEND)
        GL.glBlendFuncSeparate(self.source, self.destination, *(self.alpha or (self.source, self.destination)))
        GL.glBlendEquationSeparate(*self.equations)
        GL.glBlendColor(*[self.constant] * 4)


REPLACE, ADD = Blend(GL.GL_ONE, GL.GL_ZERO), Blend(GL.GL_ONE, GL.GL_ONE)
OVER = Blend(GL.GL_ONE, GL.GL_ONE_MINUS_SRC_ALPHA)
"""The draw's result is premultiplied."""
MAXIMUM = Blend(GL.GL_ONE, GL.GL_ONE, equations=(GL.GL_MAX, GL.GL_MAX))


def running_mean(before: int) -> Blend:
    """Returns the blend that leaves the mean RGB, and the largest alpha, of this draw and the count `before` it."""
    factors, equations = (GL.GL_CONSTANT_ALPHA, GL.GL_ONE_MINUS_CONSTANT_ALPHA), (GL.GL_FUNC_ADD, GL.GL_MAX)
    return Blend(*factors, equations=equations, constant=1 / (before + 1)) if before else REPLACE


def draw_in_order(blend: Blend) -> None:
    """Has the next draws land in the order given, with no depth test and no culling."""
    GL.glDisable(GL.GL_DEPTH_TEST)
    GL.glDisable(GL.GL_CULL_FACE)
    blend.use()


def _constant(value: object) -> str:
    if isinstance(value, tuple | list | np.ndarray):
        return f"vec{len(value)}({', '.join(repr(float(item)) for item in value)})"
    return str(int(value) if isinstance(value, bool) else value)


class Shader:
    def __init__(self, setup: Setup, vertex: str, fragment: str, defines: Defines | None = None) -> None:
        self._device, self._files = setup.device, (vertex, fragment)
        self._defines: dict[str, object] = {}
        self._animated: dict[str, FromLook] = {}
        for name, value in (defines or {}).items():
            if not isinstance(value, FromLook):
                self._defines[name] = value
            elif setup.animates(*value.keys):
                self._animated[name] = value
            else:
                self._defines[name] = value.value(setup.constants)
        self._used: dict[Variant, Program] = {}
        self._look: LookValues | None = None
        self._from_look: Uniforms = {}

    def use(self, look: LookValues, uniforms: Uniforms, variant: Variant = ()) -> None:
        """Has the next draws use this shader. `look` gives the values of its animated parameters."""
        if self._animated:
            if look is not self._look:
                self._from_look = {name: parameter.value(look) for name, parameter in self._animated.items()}
                self._look = look
            uniforms = {**uniforms, **self._from_look}
        program = self._used.get(variant)
        if program is None:
            program = self._used[variant] = self._device.shared(Program, *self._files, self._head(variant))
        program.use(uniforms)

    def _head(self, variant: Variant) -> str:
        macros = (self._defines | dict(variant)).items()
        lines = [
            f"#define {name} {_constant(value)}" for name, value in macros if value is not False and value is not None
        ]
        for name, value in self._from_look.items():
            # The macro lets a shader test for the parameter with #ifdef, whether or not it is animated.
            lines += [f"#define {name} {name}", f"uniform {f'vec{len(value)}' if np.ndim(value) else 'float'} {name};"]
        return "".join(f"{line}\n" for line in lines)


class _NoAttributes:
    def __init__(self, device: Device) -> None:
        self.name = device.new_name(self, GL_3_0.glGenVertexArrays, GL_3_0.glDeleteVertexArrays)


class ScreenShader:
    """A fragment shader that is run over the whole of a target, or some regions of it.

    Its macro SIZE is the size of the whole picture, in pixels.
    """

    def __init__(self, setup: Setup, fragment: str, defines: Defines | None = None) -> None:
        self._shader = Shader(setup, "common/screen.vert", fragment, {"SIZE": setup.size, **(defines or {})})
        self._vertices = setup.device.shared(_NoAttributes)

    def run(
        self,
        target: Framebuffer,
        look: LookValues,
        uniforms: Uniforms,
        *,
        within: Sequence[Region] | None = None,
        viewport: Region | None = None,
        blend: Blend = REPLACE,
        depth: int | None = None,
        **variant: object,
    ) -> None:
        """The shader's `vUv` spans the `viewport`, or the whole target. `variant` has more macros.

        With a `depth` function, each pixel is tested and written with a depth of one half.
        """
        regions = [target.whole] if within is None else within
        if not regions:
            return
        target.use(viewport=viewport)
        draw_in_order(blend)
        if depth is not None:
            GL.glEnable(GL.GL_DEPTH_TEST)
            GL.glDepthFunc(depth)
        self._shader.use(look, uniforms, tuple(variant.items()))
        GL.glBindVertexArray(self._vertices.name)
        for region in regions:
            GL.glScissor(*region)
            GL.glDrawArrays(GL.GL_TRIANGLES, 0, 3)
