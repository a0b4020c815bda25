"""Vertex attributes."""

import numpy as np
from OpenGL import GL

from codescan_render.gl.textures import create
from codescan_render.scene.transforms import Array


def attach(vertex_array: int, location: int, values: Array) -> int:
    """Feeds the attribute at `location` from a new buffer of (n, width) `values`, and returns that buffer."""
    buffer, floats = create(GL.glCreateBuffers), np.ascontiguousarray(values, np.float32)
    GL.glNamedBufferData(buffer, floats.nbytes, floats, GL.GL_STATIC_DRAW)
    GL.glVertexArrayVertexBuffer(vertex_array, location, buffer, 0, floats.strides[0])
    GL.glVertexArrayAttribFormat(vertex_array, location, floats.shape[1], GL.GL_FLOAT, False, 0)
    GL.glEnableVertexArrayAttrib(vertex_array, location)
    return buffer
