"""The `shot` command."""

import json
import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import Json, Quiet, takes_rendering, takes_request, text
from codescan_render.cli.progress import announce, frame_progress, record, say
from codescan_render.core.errors import BadInput

if TYPE_CHECKING:
    from codescan_render.project.project import Project, Request

OUT = "A folder, by default out/shots; a file, for one shot; or a pattern such as 'out/{shot}.mov'."


@takes_rendering
@takes_request
def shot(
    request: "Request",
    rendering: dict[str, Any],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", show_default=False)] = None,
    every: Annotated[bool, typer.Option("--all", help="Every shot, each to its own file.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Print the shots' times, and render nothing.")] = False,
    out: Annotated[str | None, text("--out", "PATH", OUT)] = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Render shots: exactly the film's frames over each one's range."""
    started = time.monotonic()
    if bool(names) + every + listing != 1:
        raise BadInput("Give the names of shots, or --all, or --list.")
    from codescan_render.api import Reel

    reel = Reel(request)
    if listing:
        _list(reel.project, as_json)
        return
    if every and (empty := [shot.name for shot in reel.project.shots_named() if not reel.project.frames_of(shot)]):
        say(f"Left out for falling between two frames: {', '.join(empty)}.", quiet)
    with frame_progress(quiet) as progress:
        results = reel.render_shots(names or None, out, progress=progress, **rendering)
    if as_json:
        print(json.dumps([record(result, time.monotonic() - started) for result in results]))
    elif not quiet:
        announce(results, time.monotonic() - started)


def _list(project: "Project", as_json: bool) -> None:
    rows = [(shot.name, float(shot.start), float(shot.end), project.frames_of(shot)) for shot in project.shots_named()]
    if as_json:
        keys = "name", "start", "end", "first_frame", "frames"
        print(json.dumps([dict(zip(keys, (*row, frames.start, len(frames)), strict=True)) for *row, frames in rows]))
        return
    width = max(len(name) for name in ("shot", *project.shots))
    print(f"{'shot':<{width}}    from      to  seconds  frames")
    for name, start, end, frames in rows:
        span = f"{frames[0]} to {frames[-1]}" if frames else "none"
        print(f"{name:<{width}} {start:7.2f} {end:7.2f} {end - start:8.2f}  {span}")
