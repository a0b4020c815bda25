"""`check`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from codescan_render.cli.diff import REPORT, Report, ToleranceName, print_verdict
from codescan_render.cli.options import Json, Quiet, takes_request, text
from codescan_render.cli.progress import say
from codescan_render.errors import BadInput

if TYPE_CHECKING:
    from codescan_render.goldens.check import Update
    from codescan_render.project import Request


@takes_request
def check(
    request: "Request",
    update: Annotated[
        bool, typer.Option("--update", help="Accept this render: rewrite the goldens that fail.")
    ] = False,
    goldens: Annotated[Path | None, text("--goldens", "DIR", "By default goldens/NAME, beside the script.")] = None,
    against: Annotated[Path | None, text("--against", "DIR", "Another branch's goldens, to compare with.")] = None,
    out: Report = REPORT,
    tolerance: ToleranceName = "default",
    device: Annotated[str, text("--device", "auto|gpu|cpu|N", "By default the CPU, which any machine has.")] = "cpu",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Draw the script's marks, small, and compare them with its goldens. Exits 1 if they differ."""
    if against and (update or goldens):
        raise BadInput("--against only reads another branch's goldens. Leave out --update and --goldens.")
    from codescan_render.compare.scores import tolerance_named
    from codescan_render.goldens.check import Check, goldens_for
    from codescan_render.goldens.record import RECORD
    from codescan_render.render.studio import find_driver
    from codescan_render.report.diff import diff_report

    own = goldens_for(request)
    if against and not (against / RECORD).is_file():
        raise BadInput(f"--against {against}: there is no {RECORD} in it. Name the other branch's goldens/{own.name}.")
    folder, driver = against or goldens or own, find_driver(device)
    checking = Check(request, folder, tolerance_named(tolerance), driver)
    with diff_report(out) as report:
        say(f"{len(checking.project.marks)} marks of {checking.project.recipe.size}, on {driver}", quiet)
        comparison, changes = checking.update() if update else (checking.compare(), None)
        page = report(comparison)
    if changes:
        _print_update(folder, changes, page, as_json, quiet)
        return
    print_verdict(comparison, page, as_json, quiet)
    if not comparison.passed and not against:
        say("If this render is right, run the same command with --update.", quiet)
    raise typer.Exit(0 if comparison.passed else 1)


def _print_update(folder: Path, changes: "Update", page: Path, as_json: bool, quiet: bool) -> None:
    if as_json:
        print(json.dumps({"goldens": str(folder), **changes._asdict()}))
    elif not quiet:
        for verb, names in ("Added", changes.added), ("Rewrote", changes.rewritten), ("Removed", changes.removed):
            if names:
                print(f"{verb} {len(names)}: {', '.join(names)}")
        print(f"Updated {folder}. What changed: {page}" if any(changes) else f"{folder} is up to date.")
