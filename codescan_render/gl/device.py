"""The owner of a renderer's OpenGL objects, which also knows the limits of its context."""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, TypeVarTuple

from OpenGL import GL

Arguments = TypeVarTuple("Arguments")
T = TypeVar("T")

SAMPLES = 4
"""The samples in a multisampled pixel. OpenGL 4.1 promises this many only in a renderbuffer."""


class Device:
    """It belongs to the context that is current when it is made, and is used only while that one is current.

    An OpenGL object lives as long as the Python object that wraps it. Python may drop that one while another context
    is current, so the deletion waits for `collect`.
    """

    def __init__(self) -> None:
        self.largest_texture = int(GL.glGetInteger(GL.GL_MAX_TEXTURE_SIZE))
        self.largest_point = float(GL.glGetFloatv(GL.GL_POINT_SIZE_RANGE)[1])
        self.multisamples_textures = GL.glGetInteger(GL.GL_MAX_COLOR_TEXTURE_SAMPLES) >= SAMPLES
        """Whether a texture can hold a pixel's samples. If not, a renderbuffer does: see `Framebuffer.resolve`."""
        self.substitutes: dict[Any, Any] = {}
        """The classes and the shader files that stand in for others. The plain renderer has none."""
        self._shared: weakref.WeakValueDictionary[object, Any] = weakref.WeakValueDictionary()
        self._owned: dict[int, tuple[weakref.ref[object], Callable[[], object]]] = {}
        self._dropped: list[weakref.ref[object]] = []

    def shared(self, make: "Callable[[Device, *Arguments], T]", *arguments: *Arguments) -> T:
        """Returns `make(self, *arguments)`, or an earlier result of the same call if something still holds it."""
        made: T | None = self._shared.get((make, arguments))
        if made is None:
            made = self._shared[make, arguments] = make(self, *arguments)
        return made

    def release_after(self, owner: object, release: Callable[[], object]) -> None:
        """Has `release` called once `owner` is gone. It must not refer to `owner`."""
        reference = weakref.ref(owner, self._dropped.append)
        self._owned[id(reference)] = reference, release

    def new_name(self, owner: object, generate: Callable[..., None], delete: Callable[..., None]) -> int:
        """Returns the name of a new object from a glGen… function. It is deleted once `owner` is gone."""
        name = GL.GLuint()
        generate(1, ctypes.byref(name))
        self.release_after(owner, lambda: delete(1, ctypes.byref(name)))
        return int(name.value)

    def collect(self) -> None:
        """Releases all that has lost its owner."""
        while self._dropped:
            self._owned.pop(id(self._dropped.pop()))[1]()

    def close(self) -> None:
        """Releases everything."""
        while self._owned:
            self._owned.popitem()[1][1]()
        self._dropped.clear()
