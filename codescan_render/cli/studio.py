"""The `studio` command."""

import json
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import End, Json, Quiet, Start, takes_rendering, takes_request, text
from codescan_render.cli.videos import EACH, OUT

if TYPE_CHECKING:
    from codescan_render.project.project import Request

Port = Annotated[int, typer.Option(metavar="N", min=0, max=65535, show_default=False, help="By default a free one.")]


@takes_rendering
@takes_request
def studio(
    request: "Request",
    rendering: dict[str, Any],
    port: Port = 0,
    no_open: Annotated[bool, typer.Option("--no-open", help="Print the address, and open no browser.")] = False,
    out: Annotated[str | None, text("--out", "PATH", OUT)] = None,
    output: Annotated[list[str] | None, text("--output", "NAME", "The [output.NAME] table to show first.")] = None,
    each: Annotated[Path | None, text("--each", "FILE", EACH)] = None,
    start: Start = "0",
    end: End = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """See, edit, cut, perform and render the film in a browser."""
    from codescan_render.project.batch import ALL
    from codescan_render.render.options import Options
    from codescan_render.studio.rendering import FilmCommand
    from codescan_render.studio.server import serve

    def ready(address: str) -> None:
        said = address if quiet else f"The studio is at {address}\nPress Ctrl-C to stop it."
        print(json.dumps({"address": address}) if as_json else said)

    request = replace(request, output=next((name for name in output or () if name != ALL), None))
    # Ctrl-C is how the studio is meant to end.
    with suppress(KeyboardInterrupt):
        serve(FilmCommand(request, out, each, start, end, Options(**rendering)), port, ready, browse=not no_open)
