"""The command line. Each command imports what it needs only when it runs, so that `--help` is instant."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from codescan_render.cli.process import stopping_on_signals, tolerant_streams
from codescan_render.core.errors import BadInput, RenderFailed

DIFFERENT, BAD_INPUT, FAILED, INTERRUPTED = 1, 2, 3, 130
"""The exit statuses other than success."""


def main(arguments: Sequence[str] | None = None) -> None:
    # Our arrays are small: BLAS threads would only spin against the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Most objects are made by imports and live to the end. Searching them for cycles, as they load and again on the
    # way out, would be a sixth of the time that one frame takes.
    gc.set_threshold(300_000)
    atexit.register(gc.freeze)
    with tolerant_streams(), stopping_on_signals():
        try:
            _run(arguments)
        except KeyboardInterrupt:
            sys.exit(INTERRUPTED)
        except (BadInput, RenderFailed, OSError) as error:
            print(f"codescan-render: {error}", file=sys.stderr)
            sys.exit(BAD_INPUT if isinstance(error, BadInput) else FAILED)
        except Exception:
            sys.excepthook(*sys.exc_info())
            sys.exit(FAILED)


def _run(arguments: Sequence[str] | None) -> None:
    import typer

    from codescan_render.cli.app import app

    try:
        app(arguments, prog_name="codescan-render")
    except SystemExit as end:
        # Typer also exits with 1 after an EOFError or any broken pipe, which must not pass for a verdict.
        if end.code == DIFFERENT and end.__context__ and not isinstance(end.__context__, typer.Exit):
            raise end.__context__ from end.__context__.__cause__
        raise
