"""A layer over a real context, which reports lower limits than the driver's and holds each call to them.

`install` must come before the first OpenGL call of a process, since PyOpenGL binds each function once.
"""

import ctypes
import re
from collections import defaultdict

from gl.glsl import declared, used_uniforms

import codescan_render.gl  # noqa: F401 (It chooses PyOpenGL's platform.)

# isort: split
from OpenGL import GL
from OpenGL.platform.baseplatform import BasePlatform

MINIMUMS = {
    GL.GL_MAX_TEXTURE_SIZE: 16384,
    GL.GL_MAX_RENDERBUFFER_SIZE: 16384,
    GL.GL_POINT_SIZE_RANGE: 1,
    GL.GL_MAX_VERTEX_ATTRIBS: 16,
    GL.GL_MAX_VERTEX_UNIFORM_VECTORS: 256,
    GL.GL_MAX_FRAGMENT_UNIFORM_VECTORS: 256,
    GL.GL_MAX_TEXTURE_IMAGE_UNITS: 16,
    GL.GL_MAX_VARYING_VECTORS: 15,
    GL.GL_MAX_COLOR_TEXTURE_SAMPLES: 1,
    GL.GL_MAX_DEPTH_TEXTURE_SAMPLES: 1,
    GL.GL_MAX_INTEGER_SAMPLES: 1,
    GL.GL_MAX_SAMPLES: 4,
    GL.GL_MAX_DRAW_BUFFERS: 8,
    GL.GL_MAX_COLOR_ATTACHMENTS: 8,
}
"""From the state tables of the OpenGL 4.1 core specification. A range has its upper end."""
UNCHECKED = r"\bsampler(?!2D\b|2DMS\b)\w+|\b\w+Offsets?\(|\buniform \w+\s*\{|\bsubroutine\b|#extension|gl_ClipDistance"
"""GLSL that has limits of its own, which this layer would have to learn before a shader used it."""

COLOURS = {
    *(
        getattr(GL, f"GL_{channels}{kind}")
        for channels in ("R", "RG", "RGBA")
        for kind in ("8", "16", "16F", "32F", "8I", "16I", "32I", "8UI", "16UI", "32UI")
    ),
    *(GL.GL_SRGB8_ALPHA8, GL.GL_RGB10_A2, GL.GL_RGB10_A2UI, GL.GL_R11F_G11F_B10F),
}
DEPTHS = {GL.GL_DEPTH_COMPONENT16, GL.GL_DEPTH_COMPONENT24, GL.GL_DEPTH_COMPONENT32F}
"""With COLOURS, the formats that section 3.8.3 requires a context to be able to draw into."""
TEXTURE_ONLY = {GL.GL_RGB9_E5}
"""That section also requires these, but only to be read."""
INTEGERS = {format for format in COLOURS if format.name.endswith("I")}
LOWEST_ENUM = 0x0500
"""An unsigned argument under this is a name, an index or one of OpenGL 1.0's own enums."""
NO_ENUMS = "count", "width", "height", "bufSize", "mask"


class Layer:
    """A method with the name of an OpenGL function follows each call of it, and raises if the call was too much."""

    def __init__(self):
        self.calls, self.enums, self.sources = set(), set(), set()
        self.own_call = False
        self.start({})

    def start(self, limits):
        """Begins a new context, which reports these limits. The driver's own stand for any that are left out."""
        self.limits, self.source, self.stages, self.needs = limits, {}, defaultdict(list), {}
        self.unit, self.program, self.framebuffer = 0, 0, 0
        self.bound, self.sizes, self.units, self.attached = {}, {}, defaultdict(list), defaultdict(dict)

    def hold(self, count, limit):
        assert count <= self.limits.get(limit, count), f"{count} is over {limit.name}"

    def glGetIntegerv(self, name, answers):
        if name in self.limits:
            answers[-1] = self.limits[name]

    glGetFloatv = glGetIntegerv

    def glActiveTexture(self, unit):
        self.unit = unit - GL.GL_TEXTURE0
        self.hold(self.unit + 1, GL.GL_MAX_TEXTURE_IMAGE_UNITS)

    def glBindTexture(self, target, name):
        self.bound[self.unit] = name

    def glTexImage2D(self, target, level, format, width, height, *_):
        assert format in COLOURS | DEPTHS | TEXTURE_ONLY, f"{format!r} is not a required format"
        self.hold(max(width, height), GL.GL_MAX_TEXTURE_SIZE)
        if not level:
            self.sizes[self.bound[self.unit]] = width, height

    def glTexImage2DMultisample(self, target, samples, format, width, height, _):
        self.glRenderbufferStorageMultisample(target, samples, format, width, height)
        self.hold(samples, GL.GL_MAX_DEPTH_TEXTURE_SAMPLES if format in DEPTHS else GL.GL_MAX_COLOR_TEXTURE_SAMPLES)
        self.glTexImage2D(target, 0, format, width, height)

    def glRenderbufferStorageMultisample(self, target, samples, format, width, height):
        assert format in COLOURS | DEPTHS, f"{format!r} is not a required format"
        self.hold(max(width, height), GL.GL_MAX_RENDERBUFFER_SIZE)
        self.hold(samples, GL.GL_MAX_INTEGER_SAMPLES if format in INTEGERS else GL.GL_MAX_SAMPLES)

    def glBindFramebuffer(self, target, name):
        self.framebuffer = self.framebuffer if target == GL.GL_READ_FRAMEBUFFER else name

    def glDeleteFramebuffers(self, _, name):
        self.attached.pop(name._obj.value, None)

    def glFramebufferTexture(self, target, slot, name, level):
        self.attached[self.framebuffer][slot] = name
        self.hold(len(self.attached[self.framebuffer].keys() - {GL.GL_DEPTH_ATTACHMENT}), GL.GL_MAX_COLOR_ATTACHMENTS)

    def glDrawBuffers(self, count, _):
        self.hold(count, GL.GL_MAX_DRAW_BUFFERS)

    def glEnableVertexAttribArray(self, location):
        self.hold(location + 1, GL.GL_MAX_VERTEX_ATTRIBS)

    def shader_source(self, shader, text):
        """Returns the text to compile, in which a point is no larger than the limit."""
        self.sources.add(text)
        self.source[shader] = text
        largest = self.limits.get(GL.GL_POINT_SIZE_RANGE)
        return re.sub(r"(gl_PointSize =)(.+);", rf"\1 min(\2, {largest});", text) if largest else text

    def glAttachShader(self, program, shader):
        self.stages[program].append(self.source[shader])

    def glLinkProgram(self, program):
        vertex, fragment = self.stages.pop(program)
        self.needs[program], self.units[program] = used_uniforms(vertex) | used_uniforms(fragment), []
        for text, limit in (vertex, GL.GL_MAX_VERTEX_UNIFORM_VECTORS), (fragment, GL.GL_MAX_FRAGMENT_UNIFORM_VECTORS):
            self.hold(sum(vectors for _, vectors in declared(text, "uniform").values()), limit)
            assert not re.search(UNCHECKED, text)
        outputs = declared(vertex, "out")
        assert declared(fragment, "in").items() <= outputs.items()
        # Nothing is taken to be packed.
        self.hold(sum(vectors for _, vectors in outputs.values()), GL.GL_MAX_VARYING_VECTORS)

    def glProgramUniform1i(self, program, location, unit):
        self.units[program].append(unit)

    def glUseProgram(self, program):
        self.program = program

    def given(self, uniforms):
        """Checks the values for the program in use, whose driver may have found fewer to be active than another."""
        names = {name.removesuffix("[0]") for name, value in uniforms.items() if value is not None}
        assert not (missing := self.needs[self.program] - names), f"{missing} may be active, and has no value"

    def glDrawElements(self, *_):
        attached = self.attached[self.framebuffer]
        if not self.limits:
            return
        assert not {self.bound[unit] for unit in self.units[self.program]} & {*attached.values()}, "a feedback loop"
        # Section 4.4.1 leaves undefined the part of an attachment that a smaller one lacks.
        assert len({self.sizes[name] for name in attached.values()}) <= 1

    glDrawArrays = glDrawElements


class _Followed:
    def __init__(self, layer, name, function):
        self.__dict__.update(layer=layer, name=name, function=function)

    def __getattr__(self, attribute):
        return getattr(self.function, attribute)

    def __setattr__(self, attribute, value):
        setattr(self.function, attribute, value)

    def __call__(self, *arguments):
        layer, result = self.layer, self.function(*arguments)
        if layer.own_call:
            return result
        layer.calls.add(self.name)
        for name, kind, value in zip(self.argNames, self.argtypes, arguments, strict=False):
            enum = (kind is ctypes.c_uint and name not in NO_ENUMS) or name in ("internalformat", "param")
            if enum and isinstance(value, int) and value >= LOWEST_ENUM and not self.name.startswith("glUniform"):
                layer.enums.add(int(value))
        if follow := getattr(layer, self.name, None):
            layer.own_call = True
            try:
                follow(*arguments)
            finally:
                layer.own_call = False
        return result


def install():
    from codescan_render.gl.program import Program

    layer, construct, shader_source, use = Layer(), BasePlatform.constructFunction, GL.glShaderSource, Program.use

    def followed(platform, name, *arguments, **more):
        function = construct(platform, name, *arguments, **more)
        return _Followed(layer, name, function) if name.startswith("gl") and not name.startswith("glX") else function

    BasePlatform.constructFunction = followed
    GL.glShaderSource = lambda shader, text: shader_source(shader, layer.shader_source(shader, text))
    Program.use = lambda program, uniforms: (use(program, uniforms), layer.given(uniforms))
    return layer
