"""The studio's own thread, which holds the film and the GL context, and does one thing at a time.

Whatever the page asks for goes first, and the workers are paused meanwhile. In between, it simulates the visit and
describes segments for the workers, in steps of a few milliseconds.
"""

import gc
import queue
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from typing import Any, Self, TypeVar

from starlette.responses import Response

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.core.inputs import FileChanged
from codescan_render.core.scratch import scratch_folder
from codescan_render.core.units import Size
from codescan_render.render.cache.keys import Code
from codescan_render.render.cache.store import SegmentCache
from codescan_render.render.devices import find_driver
from codescan_render.render.exposure import Exposure
from codescan_render.render.frame_renderer import FrameRenderer
from codescan_render.render.options import require_jobs
from codescan_render.studio.editor import Editor
from codescan_render.studio.event_stream import EventStream
from codescan_render.studio.pictures import encoded
from codescan_render.studio.recording import Recording
from codescan_render.studio.rendering import FilmCommand, RenderRunner
from codescan_render.studio.segments import PreviewSegments
from codescan_render.studio.sound import SoundCache
from codescan_render.studio.version import QUICK, Version, with_coarse_light
from codescan_render.studio.workspace import error_message

POLL_SECONDS = 0.02
PAUSE_SECONDS = 0.1
"""The background waits this long after a picture or an edit, since another is likely to follow."""

T = TypeVar("T")


def _trim(store: SegmentCache) -> None:
    """Trims the cache to its limit. One that cannot be written has not grown, so that error is ignored."""
    with suppress(OSError):
        store.trim(store.limit)


class Studio:
    """It is made, run and closed on the main thread, which is the only one on which macOS opens a GL window."""

    def __init__(self, command: FilmCommand) -> None:
        require_jobs(command.options.jobs)
        self.command, self.event_stream = command, EventStream()
        self.editor = Editor(command.request, command.options, self._publish)
        self.workspace = self.editor.workspace
        self.rendering = RenderRunner(self.event_stream)
        self.recording: Recording | None = None
        self._calls = queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]]]()
        self._shown: Version | None = None
        self._busy_until, self._has_garbage = 0.0, False
        with ExitStack() as stack:
            driver = find_driver(command.options.device, shortcuts=command.options.shortcuts)
            scratch = stack.enter_context(scratch_folder())
            store = SegmentCache.of_user()
            frame_cache = store.frame_cache(Code().digest)
            stack.callback(_trim, store)
            self.sounds = SoundCache(scratch)
            self.segments = PreviewSegments(scratch, driver, command.options.jobs, frame_cache)
            stack.callback(self.segments.close)
            stack.callback(self.rendering.cancel)
            self._renderer = cache(lambda make: self._stack.enter_context(FrameRenderer(make, driver, frame_cache)))
            self.editor.reload()
            # A mistake in the user's script can be fixed while the studio runs, but one on the command line cannot.
            file, problem = self.workspace.file, self.workspace.problem
            if problem and (problem.startswith("--") or file.data is None):
                raise BadInput(problem)
            self._stack = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def submit(self, call: Callable[[], T]) -> Future[T]:
        """Queues a call for the studio's thread. This is the only method that another thread may call."""
        self._calls.put((call, future := Future[T]()))
        return future

    def run(self) -> None:
        """Works until it is interrupted."""
        polled, worked = 0.0, False
        while True:
            if time.monotonic() >= polled + POLL_SECONDS:
                if self.workspace.watcher.saved():
                    self._in_foreground(self.editor.reload)
                polled = time.monotonic()
            try:
                call, future = self._calls.get(timeout=0 if worked else POLL_SECONDS)
            except queue.Empty:
                worked = time.monotonic() > self._busy_until and self._work()
                continue
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._in_foreground(call))
                except Exception as error:
                    future.set_exception(error)
            del call, future

    def draw(self, version: Version, exposure: Exposure, box: Size | None = None) -> Response:
        """Returns the quick picture of a frame as a JPEG, or the sharp one that fits `box` as a PNG."""
        exposure = exposure if box else with_coarse_light(exposure)
        pixels = self._renderer(version.project.film.renderer).draw(exposure, version.raster(box or QUICK))
        version.project.inputs.require_unchanged()
        headers, media_type = {"Film-Version": str(version.number)}, "image/png" if box else "image/jpeg"
        return Response(encoded(pixels, lossless=bool(box)), headers=headers, media_type=media_type)

    def _in_foreground(self, call: Callable[[], T]) -> T:
        self.segments.hold(True)
        try:
            return call()
        finally:
            self._busy_until = time.monotonic() + PAUSE_SECONDS

    @contextmanager
    def reverting_on_error(self, version: Version | None) -> Iterator[None]:
        try:
            yield
        except BadInput as error:
            if version is self.workspace.version:
                self.editor.settle()
            if version is self.workspace.version:
                self.workspace.fail(str(error))
            raise

    def _work(self) -> bool:
        """Does a few milliseconds of background work, and returns whether there was any to do."""
        self.segments.hold(False)
        try:
            with self.reverting_on_error(self.workspace.version):
                if self._has_garbage:
                    # Reference cycles hold an old version's models, which Python would not free for many edits.
                    self._has_garbage = False
                    gc.collect()
                    return True
                if self.editor.work():
                    return True
                if self.rendering.running or not self.segments.work():
                    return False
        except (BadInput, FileChanged):
            # The workspace has gone back to its last good version, or is about to read the file again.
            self._busy_until = time.monotonic() + PAUSE_SECONDS
        except RenderFailed as error:
            self.event_stream.publish("notice", str(error))
        except Exception as error:
            self.workspace.fail(error_message(error))
            self.segments.show(None)
        self.event_stream.publish("segments", self.segments.listing)
        return True

    def _publish(self, topic: str, value: object) -> None:
        version = self.workspace.version
        if version is not self._shown:
            self._shown, self._has_garbage = version, True
            self.segments.show(version)
        self.event_stream.publish(topic, value)
        self.event_stream.publish("segments", self.segments.listing)
