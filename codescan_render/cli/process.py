"""Handles a command's standard streams, and the signals that stop it."""

import errno
import io
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, BinaryIO, TextIO

READER_GONE = errno.EPIPE, errno.EINVAL, errno.EIO
"""The errors from writing to a closed pipe, to a closed pipe on Windows, and to a terminal that has hung up."""
STOP_SIGNALS = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP", "SIGBREAK")]


class _TolerantWriter(io.BufferedIOBase):
    """Passes bytes on to a standard stream, and discards them once that stream has failed."""

    def __init__(self, stream: BinaryIO, essential: bool) -> None:
        """If the stream is `essential`, a failed write raises, unless the reader has simply gone."""
        self._stream, self._essential = stream, essential

    def write(self, data: Any) -> int:
        try:
            self._stream.write(data)
            self._stream.flush()
        except OSError as error:
            # Python would otherwise try what is left in the stream's buffer again as it exits, and exit 120.
            with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
                os.dup2(nowhere.fileno(), self.fileno())
            if self._essential and error.errno not in READER_GONE:
                raise
        return len(data)

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self._stream.isatty()

    def fileno(self) -> int:
        return self._stream.fileno()


def _tolerant(stream: TextIO | None, *, essential: bool) -> TextIO:
    if stream is None:
        return io.StringIO()
    outlet: Any = _TolerantWriter(stream.buffer, essential)
    return io.TextIOWrapper(outlet, stream.encoding, "backslashreplace", write_through=True)


@contextmanager
def tolerant_streams() -> Iterator[None]:
    """Makes printing safe from a reader that has gone, and from a character that the terminal's encoding lacks."""
    with (
        redirect_stdout(_tolerant(sys.stdout, essential=True)),
        redirect_stderr(_tolerant(sys.stderr, essential=False)),
    ):
        yield


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    """Makes a termination signal unwind the block as Ctrl-C does, and then exits with 128 plus its number."""
    received: list[int] = []

    def interrupt(number: int, _: object) -> None:
        # A closing terminal may signal twice, and the second must not cut the cleaning up short.
        if not received:
            received.append(number)
            raise KeyboardInterrupt

    # A signal that is being ignored, as under nohup, stays ignored.
    taken = [number for number in STOP_SIGNALS if signal.getsignal(number) == signal.SIG_DFL]
    for number in taken:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in taken:
            signal.signal(number, signal.SIG_DFL)
        if received:
            sys.exit(128 + received[0])
