"""Linked shader programs, from the files in shaders/."""

import re
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import numpy as np
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_3, GL_2_0, GL_2_1, GL_3_0

from codescan_render.core.errors import RenderFailed
from codescan_render.core.resources import SHADERS
from codescan_render.gl.device import Device
from codescan_render.gl.textures import Texture

Uniforms = Mapping[str, Any]
"""Values by the names of the uniforms that take them. A sampler or an image takes a `Texture`, and an array of vec4,
which is named `uName[0]`, takes its first elements."""

_Setter = Callable[[int, Any], None]


def _matrix(upload: Callable[..., None], transpose: bool) -> _Setter:
    return lambda at, value: upload(at, 1, transpose, np.ascontiguousarray(value, np.float32))


def _vectors(at: int, values: Any) -> None:
    floats = np.ascontiguousarray(values, np.float32)
    GL_2_0.glUniform4fv(at, floats.size // 4, floats)


def _bind_sampler(unit: int, texture: Texture) -> None:
    GL_1_3.glActiveTexture(GL.GL_TEXTURE0 + unit)
    texture.bind()


def _bind_image(unit: int, texture: Texture) -> None:
    GL.glBindImageTexture(unit, texture.name, 0, True, 0, GL.GL_READ_ONLY, texture.format.internal)


_SETTERS: dict[int, _Setter] = {
    GL.GL_FLOAT: GL_2_0.glUniform1f,
    GL.GL_INT: GL_2_0.glUniform1i,
    GL.GL_UNSIGNED_INT: GL_3_0.glUniform1ui,
    GL.GL_FLOAT_VEC2: lambda at, value: GL_2_0.glUniform2f(at, *value),
    GL.GL_FLOAT_VEC3: lambda at, value: GL_2_0.glUniform3f(at, *value),
    GL.GL_FLOAT_VEC4: lambda at, value: GL_2_0.glUniform4f(at, *value),
    GL.GL_FLOAT_MAT3: _matrix(GL_2_0.glUniformMatrix3fv, True),
    GL.GL_FLOAT_MAT4: _matrix(GL_2_0.glUniformMatrix4fv, True),
    # Its columns are the first three rows of an affine matrix.
    GL.GL_FLOAT_MAT3x4: _matrix(GL_2_1.glUniformMatrix3x4fv, False),
    GL.GL_SAMPLER_2D: _bind_sampler,
    GL.GL_SAMPLER_2D_MULTISAMPLE: _bind_sampler,
    GL.GL_IMAGE_2D_ARRAY: _bind_image,
    GL.GL_IMAGE_2D: _bind_image,
    GL.GL_IMAGE_2D_MULTISAMPLE: _bind_image,
}


@cache
def source(name: str) -> str:
    """Returns a shader without its comments, since some drivers refuse anything but ASCII even there.

    Its `name` is a path from shaders/, or an absolute one. An include that starts with `./` lies beside it.
    """
    text = re.sub(r"//.*", "", (file := SHADERS / name).read_text(encoding="utf-8"))
    return text.replace('#include "./', f'#include "{file.parent}/')


def expanded(text: str, device: Device) -> str:
    """Returns GLSL with its includes in place. The device may have a substitute for any of them."""

    def included(found: re.Match[str]) -> str:
        return expanded(source(device.substitutes.get(found[1], found[1])), device)

    return re.sub(r'^#include "(.+)"', included, text, flags=re.MULTILINE)


class Program:
    def __init__(self, device: Device, vertex: str, fragment: str, head: str) -> None:
        """Compiles two files in shaders/, each after the lines in `head`."""
        self._files, self._name, log = f"{vertex} with {fragment}", GL.glCreateProgram(), b""
        device.release_after(self, partial(GL.glDeleteProgram, self._name))
        for stage, name in ((GL.GL_VERTEX_SHADER, vertex), (GL.GL_FRAGMENT_SHADER, fragment)):
            shader = GL.glCreateShader(stage)
            GL.glShaderSource(shader, expanded(f'#include "common/version.glsl"\n{head}#include "{name}"', device))
            GL.glCompileShader(shader)
            GL.glAttachShader(self._name, shader)
            log += GL.glGetShaderInfoLog(shader) or b""
        GL.glLinkProgram(self._name)
        for shader in GL.glGetAttachedShaders(self._name):
            GL.glDetachShader(self._name, shader)
            GL.glDeleteShader(shader)
        if not GL.glGetProgramiv(self._name, GL.GL_LINK_STATUS):
            log += GL.glGetProgramInfoLog(self._name) or b""
            raise RenderFailed(f"The driver refused {self._files}: {log.decode(errors='replace')}")

        self._uniforms: list[tuple[str, _Setter, int]] = []
        for index in range(GL.glGetProgramiv(self._name, GL.GL_ACTIVE_UNIFORMS)):
            uniform, count, kind = GL.glGetActiveUniform(self._name, index)
            name, setter, at = uniform.decode(), _SETTERS.get(kind), GL.glGetUniformLocation(self._name, uniform)
            if count > 1:
                setter = _vectors if kind == GL.GL_FLOAT_VEC4 else None
            if setter is None:
                raise RenderFailed(f"{self._files}: the uniform {name} has a type that gl/program.py cannot set.")
            if setter in (_bind_sampler, _bind_image):
                unit = sum(other is setter for _, other, _ in self._uniforms)
                GL.glProgramUniform1i(self._name, at, unit)
                at = unit
            self._uniforms.append((name, setter, at))

    def use(self, uniforms: Uniforms) -> None:
        """Sets every uniform that the program has, so that none keeps an earlier draw's value. Others are ignored."""
        GL_2_0.glUseProgram(self._name)
        for name, setter, at in self._uniforms:
            if (value := uniforms.get(name)) is None:
                raise RenderFailed(f"{self._files}: the uniform {name} was given no value.")
            setter(at, value)
