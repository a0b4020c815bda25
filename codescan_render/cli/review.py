"""The `review` command."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import End, Json, Quiet, Start, takes_rendering, takes_request, text
from codescan_render.cli.progress import announce, frame_progress, record

if TYPE_CHECKING:
    from codescan_render.project.project import Request

OUT = "A folder, by default out/review, or the page's .html file."


@takes_rendering
@takes_request
def review(
    request: "Request",
    rendering: dict[str, Any],
    shots: Annotated[list[str] | None, typer.Argument(metavar="[SHOT]...", show_default=False)] = None,
    out: Annotated[Path, text("--out", "PATH", OUT)] = Path("out/review"),
    start: Start = "0",
    end: End = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Write a page for looking through the film or some shots, and a contact sheet."""
    started = time.monotonic()
    from codescan_render.project.project import Project
    from codescan_render.render.options import Options
    from codescan_render.review.package import review

    with frame_progress(quiet) as progress:
        page, sheet, video = review(
            Project(request), shots or (), out, Options(**rendering), start=start, end=end, progress=progress
        )
    if as_json:
        print(json.dumps({"page": str(page), "sheet": str(sheet), **record(video, time.monotonic() - started)}))
    elif not quiet:
        announce([video], time.monotonic() - started)
        print(f"Contact sheet: {sheet}\nOpen {page.absolute().as_uri()}")
