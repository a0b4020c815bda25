"""`film`."""

import json
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from codescan_render.cli.options import Device, Json, Quiet, takes_request, text
from codescan_render.cli.progress import frame_progress, say

if TYPE_CHECKING:
    from codescan_render.project import Request


@takes_request
def film(
    request: "Request",
    out: Annotated[Path | None, text("--out", "PATH", "By default out/NAME.mp4.")] = None,
    start: Annotated[str, text("--from", "S", "Start here, in seconds.")] = "0",
    end: Annotated[str | None, text("--to", "S", "Stop before here.")] = None,
    jobs: Annotated[int | None, typer.Option(min=1, metavar="N", help="Workers. By default one to a core.")] = None,
    device: Device = "auto",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Render the whole film."""
    from codescan_render.formats import parse_seconds
    from codescan_render.project import Project
    from codescan_render.render.film import render_film
    from codescan_render.render.studio import find_driver

    started, project = time.monotonic(), Project(request)
    numbers = project.frame_numbers(parse_seconds(start, "--from"), parse_seconds(end, "--to") if end else None)
    target, driver = out or Path("out", f"{project.name}.mp4"), find_driver(device)
    say(f"{len(numbers)} frames of {project.recipe.size} at {float(project.fps):.5g} fps, on {driver}", quiet)
    with frame_progress(len(numbers), quiet) as progress:
        render_film(project, numbers, target, driver.device, jobs, progress)
    seconds = time.monotonic() - started
    if as_json:
        print(json.dumps({"file": str(target), "frames": len(numbers), "seconds": seconds, "driver": str(driver)}))
    elif not quiet:
        print(f"{target}: {len(numbers)} frames in {seconds:.1f} s")
