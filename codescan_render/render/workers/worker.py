"""A worker process. It has its own GL context, and draws and encodes one segment at a time.

On its standard input it is sent the driver to use, the digest of the code that it must be running, the frame cache,
and whether to encode on a second thread. Then for each segment it is sent a file's name and a packed job. On its
standard output it answers `DREW` after each frame, and then `DONE` or the error. At any time it may be sent `HOLD`, and
then stands still until it is sent `GO`.
"""

import _thread
import functools
import gc
import os
import pickle
import queue
import signal
import threading
import time
from contextlib import suppress
from typing import IO

from codescan_render.core.errors import BadInput, RenderFailed
from codescan_render.render.workers.child import take_pipes

DREW, DONE = "drew", "done"
HOLD, GO = "hold", "go"
HELD_POLL_SECONDS = 0.01


def send(pipe: IO[bytes], message: object) -> None:
    """Pickles the message twice, so that it can be taken from the pipe without importing the classes in it."""
    pickle.dump(pickle.dumps(message), pipe)
    pipe.flush()


def serve(requests: IO[bytes], answers: IO[bytes]) -> None:
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    held = threading.Event()

    def stand_still(*_: object) -> None:
        # This handler can interrupt itself, so it must not wait on a lock.
        while held.is_set():
            time.sleep(HELD_POLL_SECONDS)

    signal.signal(signal.SIGINT, stand_still)
    threading.Thread(target=_listen, args=(requests, inbox, held), daemon=True).start()
    try:
        from codescan_render.render.cache.keys import Code, PluginVersion
        from codescan_render.render.frame_renderer import FrameRenderer

        driver, code_digest, frame_cache, overlap = pickle.loads(inbox.get())
        code = Code()
        if code.digest != code_digest:
            raise RenderFailed("The renderer's own code or shaders changed during the render. Run the command again.")
        renderer_for = functools.cache(
            lambda make_scene_renderer: FrameRenderer(make_scene_renderer, driver, frame_cache)
        )
        files_of = functools.cache(PluginVersion.files)
        while True:
            path, packed = pickle.loads(inbox.get())
            job = packed.unpacked()
            plugin_files = files_of(job.plugin) if job.plugin else ()
            try:
                job.run(renderer_for(job.make_scene_renderer), path, lambda: send(answers, DREW), overlap=overlap)
            finally:
                # A file that was overwritten while it was open gives wrong pixels, or an error that blames its content.
                for asset in (*packed.assets, *code.files, *plugin_files):
                    asset.require_unchanged()
            send(answers, DONE)
    except (BadInput, RenderFailed) as error:
        send(answers, error)
    except OSError as error:
        send(answers, OSError(error.errno, error.strerror))
    except Exception as error:
        send(answers, RenderFailed(f"A worker failed with {type(error).__name__}: {error}"))


def _listen(requests: IO[bytes], inbox: "queue.SimpleQueue[bytes]", held: threading.Event) -> None:
    """The pipe closes when the parent ends, however it ends, and the worker then exits at once."""
    try:
        while True:
            if (message := pickle.load(requests)) == pickle.dumps(HOLD):
                held.set()
                # On every system, the main thread then runs the handler of SIGINT before its next line of Python.
                _thread.interrupt_main()
            elif message == pickle.dumps(GO):
                held.clear()
            else:
                inbox.put(message)
    finally:
        os._exit(0)


def main() -> None:
    # A frame makes many objects, but few cycles.
    gc.set_threshold(100_000)
    requests, answers = take_pipes()
    # If even the error cannot be sent, the parent has gone.
    with suppress(OSError):
        serve(requests, answers)
    # An ordinary exit would wait for the lock that the listening thread holds on its pipe.
    os._exit(0)


if __name__ == "__main__":
    main()
