"""The command line. Each command imports what it needs only when it runs, so that `--help` is instant."""

import os
import sys
from collections.abc import Sequence

from codescan_render.errors import BadInput, RenderFailed


def main(arguments: Sequence[str] | None = None) -> None:
    # Our arrays are small: BLAS threads would only spin against the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from codescan_render.cli.app import app

    try:
        app(arguments, prog_name="codescan-render")
    except (BadInput, RenderFailed, OSError) as error:
        print(f"codescan-render: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, BadInput) else 3)
