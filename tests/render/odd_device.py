"""Runs the trial on a device that differs as a sound GPU may, and prints its fault. Run it as a program."""

import numpy as np

from codescan_render.geometry.surfaces import TRILINEAR
from codescan_render.gl import pipeline, program
from codescan_render.gl.program import GL
from codescan_render.gl.textures import RGBA32F, Texture
from codescan_render.render.devices import reference_driver
from codescan_render.render.trial import trial

SNAPPED = 1 / 32
"""With the four subpixel bits that OpenGL promises, a vertex may be out by this many pixels."""
bind, source, jitter = Texture.bind, program.source, pipeline.Sample.jitter.fget


def biased(texture):
    bind(texture)
    # Devices differ in the mipmap that they work out, and not in one that a shader names, as it does for linear light.
    if (
        texture.target == GL.GL_TEXTURE_2D
        and texture.format != RGBA32F
        and GL.glGetTexParameteriv(texture.target, GL.GL_TEXTURE_MIN_FILTER) == TRILINEAR
    ):
        GL.glTexParameterf(texture.target, GL.GL_TEXTURE_LOD_BIAS, 0.5)


def two_samples(name):
    return source(name).replace("(uSamples, at, index)", "(uSamples, at, index % 2 * 3)")


if __name__ == "__main__":
    pipeline.Sample.jitter = property(lambda sample: tuple(np.add(jitter(sample), SNAPPED)))
    Texture.bind, program.source = biased, two_samples
    print(trial(reference_driver().device).fault)
