"""The `init` command."""

import json
import shlex
from pathlib import Path
from typing import Annotated

import typer

from codescan_render.cli.options import Json, Quiet, text
from codescan_render.core.errors import BadInput

PATHS = "The folder, which is made if it is missing. With a model, it is this one by default."


def init(
    paths: Annotated[list[Path], typer.Argument(metavar="[MODEL] DIR", help=PATHS)],
    script: Annotated[str | None, text("--script", "NAME", "The shipped script to extend.")] = None,
    film: Annotated[str | None, text("--film", "NAME", 'The film to direct, such as "scene" for a model.')] = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Start your own film: a commented script, its JSON Schema and a copy of the pack. Overwrites nothing."""
    from codescan_render.script.files import is_model
    from codescan_render.script.starter import start_film

    models, folders = ([path for path in paths if is_model(path) == wanted] for wanted in (True, False))
    if models[1:] or folders[1:]:
        raise BadInput("init takes one folder, and for a scene, one model.")
    if script and film:
        raise BadInput("A script has its own film. Give --script or --film, but not both.")
    folder = folders[0] if folders else Path()
    written = start_film(folder, script or film, models[0] if models else None)
    if as_json:
        print(json.dumps({kind: str(path) for kind, path in written.items()}))
    elif not quiet:
        *others, last = map(str, written.values())
        print(f"Wrote {', '.join(others)} and {last}. Edit the script, or open it with `studio`. Then:\n")
        print(f"  cd {shlex.quote(str(folder.absolute()))}\n  codescan-render film --quality draft")
