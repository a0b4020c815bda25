"""The `diff` command, and the options and the printed result that `check` shares with it."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from codescan_render.cli.options import Json, Quiet, text
from codescan_render.cli.progress import progress_bar

if TYPE_CHECKING:
    from codescan_render.review.compare.result import Comparison

REPORT = Path("out/diff")
Report = Annotated[Path, text("--out", "PATH", f"The report's folder, by default {REPORT}, or its .html file.")]
ToleranceName = Annotated[
    str, text("--tolerance", "exact|default|loose", "default passes another CPU or Mesa; loose, a GPU or an encode.")
]


def diff(
    before: Annotated[Path, typer.Argument(metavar="A", help="A video, a folder of frames or an image.")],
    after: Annotated[Path, typer.Argument(metavar="B", help="The video, folder or image to compare with A.")],
    out: Report = REPORT,
    tolerance: ToleranceName = "default",
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Compare two videos, folders of frames or images, and write a report. Exits 1 if they differ."""
    from codescan_render.core.inputs import Inputs
    from codescan_render.review.compare.matching import Sides
    from codescan_render.review.compare.scores import tolerance_named
    from codescan_render.review.reports.diff_page import diff_report, report_files

    limits, inputs = tolerance_named(tolerance), Inputs()
    sides = Sides(before, after, inputs, report_files(out))
    with diff_report(out, inputs) as report, progress_bar(quiet) as bar:
        comparison = sides.compare(limits, lambda done, total: bar(done, total, f"Compared {done} frames"))
        page = report(comparison)
    print_verdict(comparison, page, as_json, quiet)
    raise typer.Exit(0 if comparison.passed else 1)


def print_verdict(comparison: "Comparison", page: Path, as_json: bool, quiet: bool) -> None:
    from codescan_render.review.compare import summary

    if as_json:
        print(summary.as_json(comparison))
    elif not quiet:
        print(f"{summary.as_text(comparison)}\n\nReport: {summary.printable(str(page))}")
