"""Meshes and the projection, from pyrender. No other module uses its private API.

pyrender's own forward pass is 8-bit, has no fog, skinning or environment light, draws far to near, and looks up every
uniform for every draw. So its primitives hold the vertices, and our own passes draw them.
"""

import ctypes
import math
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray
from OpenGL import GL
from OpenGL.raw.GL.VERSION import GL_1_1
from pyrender.camera import PerspectiveCamera
from pyrender.primitive import Primitive

from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array
from codescan_render.gl.device import Device

FIRST_FREE_LOCATION = 8
"""pyrender's own attributes and its instance matrix end before this location."""
INDEX_BYTES = 4


def projection(camera: Camera) -> Array:
    """Returns the camera's (4, 4) projection, in which y runs up."""
    perspective = PerspectiveCamera(math.radians(camera.fov), camera.near, camera.far, camera.aspect)
    return np.asarray(perspective.get_projection_matrix())


class VertexArray:
    """Uploaded triangles, or points if there are no `faces`.

    Positions are at location 0, and those of the normals, tangents and colours that are given follow in that order.
    pyrender uploads no joints and only two sets of UVs, so `extra` has other (n, width) attributes by their locations.
    """

    def __init__(
        self,
        device: Device,
        positions: Array,
        faces: NDArray[np.int64] | None = None,
        *,
        normals: Array | None = None,
        tangents: Array | None = None,
        colours: Array | None = None,
        extra: Mapping[int, Array] | None = None,
    ) -> None:
        self._primitive = primitive = Primitive(positions, normals, tangents, color_0=colours, indices=faces)
        self._indices = 0 if faces is None else faces.size
        primitive._add_to_context()
        device.release_after(self, primitive._remove_from_context)
        primitive._bind()
        for location, values in (extra or {}).items():
            floats = np.ascontiguousarray(values, np.float32)
            primitive._buffers.append(GL.glGenBuffers(1))
            GL.glBindBuffer(GL.GL_ARRAY_BUFFER, primitive._buffers[-1])
            GL.glBufferData(GL.GL_ARRAY_BUFFER, floats.nbytes, floats, GL.GL_STATIC_DRAW)
            GL.glVertexAttribPointer(location, floats.shape[1], GL.GL_FLOAT, False, 0, ctypes.c_void_p(0))
            GL.glEnableVertexAttribArray(location)

    def move(self, positions: Array, normals: Array | None) -> None:
        """Replaces the positions, and the normals if the array has any."""
        primitive = self._primitive
        attributes = positions, normals, primitive.tangents, primitive.color_0
        interleaved = np.hstack([values for values in attributes if values is not None], dtype=np.float32)
        GL.glBindBuffer(GL.GL_ARRAY_BUFFER, primitive._buffers[0])
        GL.glBufferSubData(GL.GL_ARRAY_BUFFER, 0, interleaved.nbytes, interleaved)

    def draw_triangles(self, indices: range | None = None) -> None:
        """Draws all the faces, or a range of their flattened indices."""
        start, count = (0, self._indices) if indices is None else (indices.start, len(indices))
        self._primitive._bind()
        GL_1_1.glDrawElements(GL.GL_TRIANGLES, count, GL.GL_UNSIGNED_INT, ctypes.c_void_p(start * INDEX_BYTES))

    def draw_points(self, count: int) -> None:
        """Draws the first `count` vertices as squares whose size the shader sets."""
        GL.glEnable(GL.GL_PROGRAM_POINT_SIZE)
        self._primitive._bind()
        GL.glDrawArrays(GL.GL_POINTS, 0, count)
