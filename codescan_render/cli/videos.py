"""The commands that render video: `film`, `shot` and `review`."""

import json
import time
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import End, Json, Quiet, Start, takes_rendering, takes_request, text
from codescan_render.cli.progress import frame_progress, say
from codescan_render.core.errors import BadInput

if TYPE_CHECKING:
    from codescan_render.project.project import Project, Request
    from codescan_render.render.delivery import Rendered

SHOTS_OUT = "A folder, by default out/shots; a file, for one shot; or a pattern such as 'out/{shot}.mov'."
REVIEW_OUT = "A folder, by default out/review, or the page's .html file."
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
        records = [_record(result, started) for result in results]
        print(json.dumps(records if each or len(results) > 1 or ALL in (output or ()) else records[0]))
    elif not quiet:
        _announce(results, started)


@takes_rendering
@takes_request
def shot(
    request: "Request",
    rendering: dict[str, Any],
    names: Annotated[list[str] | None, typer.Argument(metavar="[NAME]...", show_default=False)] = None,
    every: Annotated[bool, typer.Option("--all", help="Every shot, each to its own file.")] = False,
    listing: Annotated[bool, typer.Option("--list", help="Print the shots' times, and render nothing.")] = False,
    out: Annotated[str | None, text("--out", "PATH", SHOTS_OUT)] = None,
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
        print(json.dumps([_record(result, started) for result in results]))
    elif not quiet:
        _announce(results, started)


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


@takes_rendering
@takes_request
def review(
    request: "Request",
    rendering: dict[str, Any],
    shots: Annotated[list[str] | None, typer.Argument(metavar="[SHOT]...", show_default=False)] = None,
    out: Annotated[Path, text("--out", "PATH", REVIEW_OUT)] = Path("out/review"),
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
        print(json.dumps({"page": str(page), "sheet": str(sheet), **_record(video, started)}))
    elif not quiet:
        _announce([video], started)
        print(f"Contact sheet: {sheet}\nOpen {page.absolute().as_uri()}")


def _record(result: "Rendered", started: float) -> dict[str, object]:
    """Returns what `--json` prints of a file. `started` is when the command began."""
    return {**result._asdict(), "file": str(result.file), "seconds": round(time.monotonic() - started, 3)}


def _announce(results: Sequence["Rendered"], started: float) -> None:
    for result in results:
        reused = f", {result.frames - result.drawn} of them reused" if result.drawn < result.frames else ""
        print(f"{result.file}: {result.frames} frames{reused}", flush=True)
    say(f"Done in {time.monotonic() - started:.1f} s.")
