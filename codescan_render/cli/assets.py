"""`assets fetch`, `assets check` and `assets stock`."""

import json
import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import Json, Quiet, takes_request, text
from codescan_render.cli.progress import progress_bar, say
from codescan_render.core.errors import BadInput

if TYPE_CHECKING:
    from codescan_render.project.project import Request
    from codescan_render.protocol.film import PackReport

assets = typer.Typer(help="Get a pack, vet one, or list what is stock.", no_args_is_help=True, rich_markup_mode=None)

ForScript = Annotated[str | None, text("--script", "NAME|FILE", "The script whose film the pack is for.")]


@assets.command()
def fetch(
    url: Annotated[str | None, text("--url", "URL", "The pack's folder. By default, the original's.")] = None,
    out: Annotated[Path | None, text("--out", "DIR", "By default packs/FILM.")] = None,
    script: ForScript = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Download a pack, whole or not at all, and check that each file is what it claims to be."""
    from codescan_render.assets import download
    from codescan_render.core.inputs import Inputs
    from codescan_render.protocol.registry import film_named
    from codescan_render.script.reading import Script, find_script

    inputs = Inputs()
    name = Script(find_script(script), inputs=inputs).film
    film, folder = film_named(name), out or Path("packs", name)
    address = film.origin if url is None else url
    if address is None:
        raise BadInput(f'The film "{name}" has no pack but its built-in one. Give --url.')
    begun: set[str] = set()

    def report(file: str, received: int, size: int | None) -> None:
        if file not in begun:
            begun.add(file)
            say(f"{len(begun)}/{len(film.files)} {file}", quiet)
        bar(received, size or received, f"{received / 1e6:.1f} MB")

    with progress_bar(quiet) as bar:
        kept = download.fetch(address, film.files, folder, report, inputs)
    for replaced, backup in kept.items():
        say(f"The earlier {replaced} was different. It is kept as {backup}.", quiet)
    chosen = ["--script", script] if script else []
    command = shlex.join(["codescan-render", "film", *chosen, "--assets", str(folder)])
    if as_json:
        backups = {replaced: str(backup) for replaced, backup in kept.items()}
        print(json.dumps({"folder": str(folder), "files": list(film.files), "kept": backups, "command": command}))
    elif not quiet:
        print(f"{len(film.files)} files in {folder}. To render with them:\n\n  {command}")


@assets.command()
def check(
    folder: Annotated[Path, typer.Argument(metavar="DIR|MODEL", help="The pack, or one model.")],
    script: ForScript = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Say what the film makes of a pack or a model, and everything wrong with it. Exits 2 if anything is."""
    from codescan_render.protocol.registry import film_named
    from codescan_render.script.reading import Script, find_script

    if not folder.exists():
        raise BadInput(f"{folder}: no such folder. Name the folder that holds the pack, or a .glb or .gltf file.")
    survey = film_named(Script(find_script(script)).film).survey if folder.is_dir() else _survey_model
    findings, problems = survey(folder)
    if as_json:
        print(json.dumps({**findings, "problems": problems}, indent=2))
    elif not quiet:
        sections = [_section(title, found) for title, found in findings.items()]
        print(*sections, *([] if problems else ["No problems."]), sep="\n")
    if problems:
        raise BadInput("\n  ".join([f"{folder} has {len(problems)} problem{'s' * (len(problems) > 1)}:", *problems]))


@assets.command()
@takes_request
def stock(request: "Request", as_json: Json = False, quiet: Quiet = False) -> None:
    """List each word and picture that the script has yet to replace. Exits 1 if there is any."""
    from codescan_render.project.project import Project
    from codescan_render.script.stock_content import still_stock

    project = Project(request)
    written = project.direction.own_layers(project.viewport.aspect, request.output)
    found = still_stock(project.film, project.settings, written, project.pack)
    report: dict[str, list[dict[str, str]]] = {"copy": [], "labels": [], "pictures": []}
    for key, kind, shown in found:
        shown = shown.relative_to(project.pack).as_posix() if isinstance(shown, Path) else shown
        report[kind if kind == "copy" else f"{kind}s"].append({"setting": key, "shows": shown})
    if as_json:
        print(json.dumps(report, indent=2))
    elif not quiet:
        print("\n".join(_section(title, rows) for title, rows in report.items() if rows) or "Nothing is stock.")
    if found:
        raise typer.Exit(1)


def _survey_model(path: Path) -> "PackReport":
    from codescan_render.assets.model import open_model
    from codescan_render.assets.model_files import side_files
    from codescan_render.core.inputs import Asset, Inputs
    from codescan_render.protocol.film import PackReport

    asset = Asset.at(path)
    model = open_model(asset, side_files(asset, Inputs()))
    return PackReport({**model.summary(), "animations": model.animation_names}, [])


def _section(title: str, found: Any) -> str:
    if not isinstance(found, list):
        return f"{title}: {found}"
    if not found or not isinstance(found[0], Mapping):
        return f"{title} ({len(found)}): {', '.join(map(str, found)) or 'none'}"
    rows = [list(found[0]), *([str(value) for value in row.values()] for row in found)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)
    return "\n".join([f"{title} ({len(found)}):", *lines])
