"""An OpenGL context that shows no window, and the devices that can give one."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from OpenGL import GL

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.gl.platform.advice import advice
from codescan_render.gl.platform.backend import OLDEST, NativeContext, Unusable
from codescan_render.gl.platform.loading import backend_name

FREE_MEMORY_QUERIES = {b"GL_NVX_gpu_memory_info": 0x9049, b"GL_ATI_meminfo": 0x87FC}
"""The extensions that tell how much video memory is free, each with the query whose first answer is that, in KiB."""


class Driver(NamedTuple):
    device: int
    """The device's place in the backend's list, which is the number that `--device` takes."""
    renderer: str
    version: str
    video_memory: int | None = None
    """The bytes of video memory that were free when a GPU was listed, if its driver tells."""
    plain: bool = False
    """Whether `--no-shortcuts` was given."""

    @property
    def takes_shortcuts(self) -> bool:
        """Whether it draws with `gl/shortcuts/`. A GPU never does."""
        return self.software and not self.plain

    @property
    def software(self) -> bool:
        """Whether the CPU does the drawing."""
        return bool(re.search("llvmpipe|softpipe|swiftshader|software|basic render", self.renderer, re.IGNORECASE))

    def __str__(self) -> str:
        return f"{self.renderer} ({'CPU' if self.software else 'GPU'})"


class UnusableDevice(RenderFailed):
    """A device is listed but gives no context: it has no driver, too old a one, or may not be opened."""

    def __init__(self, device: int, cause: str) -> None:
        super().__init__(device, cause)
        self.device, self.cause = device, cause

    def __str__(self) -> str:
        return f"Device {self.device} cannot be used: {self.cause}."


class Context:
    """A core profile of OpenGL 4.1 or later. A new context is the current one."""

    def __init__(self, device: int) -> None:
        self._device, self._closed = device, False
        with self._naming_device():
            self._native = _backend()(device)
            try:
                self._native.make_current()
                renderer, version = GL.glGetString(GL.GL_RENDERER), GL.glGetString(GL.GL_VERSION)
                if not renderer or not version:
                    raise Unusable("its context answers no call")
            except Unusable:
                self.close()
                raise
        self.driver = Driver(device, renderer.decode(errors="replace"), version.decode(errors="replace"))

    def use(self) -> None:
        """Makes this the context that OpenGL calls go to."""
        with self._naming_device():
            self._native.make_current()

    def finish(self) -> None:
        """Waits until all that has been asked for is drawn."""
        GL.glFinish()

    def check(self) -> None:
        """Raises if any call has failed since the last check."""
        if error := GL.glGetError():
            cause = "ran out of memory" if error == GL.GL_OUT_OF_MEMORY else f"reported OpenGL error {error:#x}"
            raise RenderFailed(f"{self.driver} {cause}. Try a smaller --size or fewer --jobs.")

    def free_video_memory(self) -> int | None:
        """Returns the bytes that are free, or None if the driver does not tell. This context must be current."""
        extensions = {GL.glGetStringi(GL.GL_EXTENSIONS, i) for i in range(GL.glGetIntegerv(GL.GL_NUM_EXTENSIONS))}
        for extension, query in FREE_MEMORY_QUERIES.items():
            if extension in extensions:
                GL.glGetIntegerv(query, answers := (GL.GLint * 4)())
                # A GPU that shares the system's memory may answer 0.
                return 1024 * answers[0] if answers[0] > 0 else None
        return None

    def close(self) -> None:
        if not self._closed:
            self._closed = True
            # A context that was lost cannot be freed, and the error that lost it is the one to report.
            with suppress(Unusable):
                self._native.destroy()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @contextmanager
    def _naming_device(self) -> Iterator[None]:
        try:
            yield
        except Unusable as error:
            raise UnusableDevice(self._device, str(error)) from None


def _backend() -> type[NativeContext]:
    if backend_name() == "egl":
        from codescan_render.gl.platform.egl import EglContext

        return EglContext
    if backend_name() == "cgl":
        from codescan_render.gl.platform.cgl import CglContext

        return CglContext
    from codescan_render.gl.platform.window import WindowContext

    return WindowContext


def survey() -> tuple[list[Driver], list[UnusableDevice]]:
    """Opens every listed device. Returns the drivers of those that give a context, and the errors of the rest."""
    usable, unusable = [], []
    for device in range(_backend().device_count()):
        try:
            with Context(device) as context:
                driver = context.driver
                usable.append(driver if driver.software else driver._replace(video_memory=context.free_video_memory()))
        except UnusableDevice as error:
            unusable.append(error)
    return usable, unusable


def drivers() -> list[Driver]:
    """Returns the driver of every device that gives a context. If devices are listed and none does, it raises why."""
    usable, unusable = survey()
    if unusable and not usable:
        raise RenderFailed(f"{unusable[0]} {advice()}")
    return usable


def by_preference(available: list[Driver]) -> list[Driver]:
    """Returns the drivers with the GPUs first."""
    return sorted(available, key=lambda driver: driver.software)


def choose(available: list[Driver], device: str) -> Driver:
    """Returns the one that `device` names: "auto" (a GPU if there is one), "gpu", "cpu" or a number from `doctor`."""
    if not available:
        raise RenderFailed(f"No device offers {OLDEST}. {advice()}")
    for driver in by_preference(available):
        if device in ("auto", "cpu" if driver.software else "gpu", str(driver.device)):
            return driver
    listed = "; ".join(f"{driver.device}: {driver}" for driver in available)
    raise BadInput(f"--device {device}: there is no such device. This machine has {listed}.")
