"""A worker process. It has its own GL context, and draws and encodes one segment at a time.

It is sent a `Brief`, then for each segment a file's name and the exposures. It answers `DREW` after each frame, then
`DONE` or the error.
"""

import os
import queue
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from codescan_render.errors import BadInput, RenderFailed

if TYPE_CHECKING:
    from codescan_render.encode.codecs import Encoding
    from codescan_render.gl.context import Driver
    from codescan_render.project import Recipe
    from codescan_render.render.exposure import Exposure
    from codescan_render.render.studio import Studio
    from codescan_render.units import AnyPixels

DREW, DONE = "drew", "done"


class Brief(NamedTuple):
    """All that is the same for every segment of a render."""

    recipe: "Recipe"
    encoding: "Encoding"
    driver: "Driver"

    def studio(self) -> "Studio":
        from codescan_render.render.studio import Studio

        codec = self.encoding.codec
        return Studio(self.recipe.open(), self.encoding.size, self.driver, deep=codec.deep, alpha=codec.alpha)


def render_segment(
    studio: "Studio", exposures: Iterable["Exposure"], path: Path, encoding: "Encoding", drew: Callable[[], object]
) -> None:
    from codescan_render.encode.segments import encode_segment

    def pictures() -> Iterator["AnyPixels"]:
        for exposure in exposures:
            yield studio.draw(*exposure)
            drew()

    encode_segment(path, pictures(), encoding, studio.stopwatch)


def serve(line: Connection, root: Path) -> None:
    """`root` is where the paths in what it is sent are counted from."""
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(line, inbox), daemon=True).start()
    from codescan_render.render.sources import unpacked

    try:
        brief: Brief = unpacked(inbox.get(), root)
        studio = brief.studio()
        while True:
            path, exposures = Path(os.fsdecode(inbox.get())), unpacked(inbox.get(), root)
            render_segment(studio, exposures, path, brief.encoding, lambda: line.send(DREW))
            line.send(DONE)
    except ConnectionError:
        return
    except (BadInput, RenderFailed) as error:
        line.send(error)
    except OSError as error:
        line.send(OSError(error.errno, error.strerror))
    except Exception as error:
        line.send(RenderFailed(f"A worker failed with {type(error).__name__}: {error}"))


def _listen(line: Connection, inbox: "queue.SimpleQueue[bytes]") -> None:
    """The line closes when the parent ends, however it ends, and the worker goes at once."""
    try:
        while True:
            inbox.put(line.recv_bytes())
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(Connection(int(sys.argv[1])), Path(sys.argv[2]))
