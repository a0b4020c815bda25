"""The `film` command."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from codescan_render.cli.options import End, Json, Quiet, Start, takes_rendering, takes_request, text
from codescan_render.cli.progress import announce, frame_progress, record

if TYPE_CHECKING:
    from codescan_render.project.project import Request

OUT = "Ends in .mp4, .mov, .webm, .mkv, .gif, or / for PNG files. By default out/NAME.mp4."
OUTPUT = "One of the script's [output.NAME] tables, or all of them. May be repeated."
EACH = "A CSV file, with a film for each row. A column is a setting's key, or a {name} in --out."


@takes_rendering
@takes_request
def film(
    request: "Request",
    rendering: dict[str, Any],
    out: Annotated[str | None, text("--out", "PATH", OUT)] = None,
    output: Annotated[list[str] | None, text("--output", "NAME|all", OUTPUT)] = None,
    each: Annotated[Path | None, text("--each", "FILE", EACH)] = None,
    start: Start = "0",
    end: End = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Render the whole film, or a batch of them."""
    started = time.monotonic()
    from codescan_render.api import render_batch
    from codescan_render.project.batch import ALL
    from codescan_render.render.options import Options

    with frame_progress(quiet) as progress:
        results = render_batch(request, out, output or (), each, start, end, progress, Options(**rendering))
    if as_json:
        records = [record(result, time.monotonic() - started) for result in results]
        print(json.dumps(records if each or len(results) > 1 or ALL in (output or ()) else records[0]))
    elif not quiet:
        announce(results, time.monotonic() - started)
