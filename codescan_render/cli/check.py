"""The `check` command."""

import json
import os
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from codescan_render.cli.diff import REPORT, Report, ToleranceName, print_verdict
from codescan_render.cli.options import Json, NoShortcuts, Quiet, takes_request, text
from codescan_render.cli.progress import say
from codescan_render.core.errors import BadInput

if TYPE_CHECKING:
    from codescan_render.project.project import Request
    from codescan_render.review.goldens.check import Update

_FAILED = (
    "The check failed: this render differs from its goldens. "
    "To accept the change, run the same `codescan-render check` with `--update`, and commit the goldens."
)
_AGAINST = "This check shows what changed since another branch's goldens. There is nothing to accept here."
_UPDATED = "`codescan-render check --update` has accepted these changes. Commit the goldens."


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
    device: Annotated[str | None, text("--device", "auto|gpu|cpu|N", "By default the CPU, if it can draw.")] = None,
    no_shortcuts: NoShortcuts = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Draw the script's marks, small, and compare them with its goldens. Exits 1 if they differ."""
    if against and (update or goldens):
        raise BadInput("--against only reads another branch's goldens. Leave out --update and --goldens.")
    from codescan_render.core.inputs import Inputs
    from codescan_render.project.project import Project
    from codescan_render.render.devices import find_driver, reference_driver
    from codescan_render.review.compare.scores import tolerance_named
    from codescan_render.review.goldens.check import Check, golden_size, goldens_for
    from codescan_render.review.goldens.record import RECORD
    from codescan_render.review.reports.diff_page import diff_report, report_files

    if request.take:
        raise BadInput("--take: a take has no marks to check. Leave it out, or compare two renders with `diff`.")
    project = Project(request := replace(request, grain=False))
    if not project.script or not project.marks:
        raise BadInput(f'{project.script}: there is nothing to check. Give some beats or cuts a mark = "NAME".')
    own = goldens_for(project.script, request.output)
    if against and not (against / RECORD).is_file():
        raise BadInput(f"--against {against}: there is no {RECORD} in it. Name the other branch's goldens/{own.name}.")
    folder, driver = against or goldens or own, find_driver(device) if device else reference_driver()
    driver = driver._replace(plain=no_shortcuts)
    if not request.size:
        project = Project(replace(request, size=golden_size(project.size, folder), viewport=project.viewport))
    checking = Check(project, project.pack, folder, tolerance_named(tolerance), driver)
    inputs = Inputs(project.inputs)
    for file in checking.files:
        inputs.protect(file)
    if update:
        checking.require_updatable()
        if set(map(os.path.realpath, checking.files)) & set(map(os.path.realpath, report_files(out))):
            raise BadInput(f"--out {out}: the report would replace a file of the goldens. Name another.")
    with diff_report(out, inputs) as report:
        say(f"{len(project.marks)} marks of {project.size}, on {driver}", quiet)
        comparison, changes = checking.update() if update else (checking.compare(), None)
        advice = _UPDATED if update else _AGAINST if against else _FAILED
        page = report(replace(comparison, advice=advice) if comparison.updated or not comparison.passed else comparison)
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
        for line in changes.lines():
            print(line)
        print(f"Updated {folder}. What changed: {page}" if any(changes) else f"{folder} is up to date.")
