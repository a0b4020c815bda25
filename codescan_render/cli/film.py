"""`film`."""

import json
import time
from typing import TYPE_CHECKING, Annotated, Any

from codescan_render.cli.options import End, Json, Quiet, Start, takes_rendering, takes_request, text
from codescan_render.cli.progress import announce, frame_progress, record

if TYPE_CHECKING:
    from codescan_render.project import Request

OUT = "Ends in .mp4, .mov, .webm, .mkv, .gif, or / for PNG files. By default out/NAME.mp4."


@takes_rendering
@takes_request
def film(
    request: "Request",
    rendering: dict[str, Any],
    out: Annotated[str | None, text("--out", "PATH", OUT)] = None,
    start: Start = "0",
    end: End = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Render the whole film."""
    started = time.monotonic()
    from codescan_render.api import Reel

    with frame_progress(quiet) as progress:
        result = Reel(request).render(out, start=start, end=end, progress=progress, **rendering)
    if as_json:
        print(json.dumps(record(result, time.monotonic() - started)))
    elif not quiet:
        announce([result], time.monotonic() - started)
