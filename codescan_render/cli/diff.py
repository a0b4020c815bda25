"""`diff`: compare two renders."""

import sys
from pathlib import Path
from typing import Annotated

import typer


def diff(
    before: Annotated[Path, typer.Argument(metavar="A", help="A video, a folder of frames or an image.")],
    after: Annotated[Path, typer.Argument(metavar="B", help="The one to hold to it.")],
    out: Annotated[Path, typer.Option(help="The report's folder, or its .html file.")] = Path("out/diff"),
    tolerance: Annotated[
        str, typer.Option(help="exact; default, for another CPU or Mesa; loose, for another GPU or a lossy encode.")
    ] = "default",
    json: Annotated[bool, typer.Option("--json", help="Print every frame's scores as JSON.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", help="Print nothing but errors.")] = False,
) -> None:
    """Compare two videos, folders of frames or images, and write a report. Exits 1 if they differ."""
    from rich.console import Console
    from rich.progress import Progress

    from codescan_render.compare.scores import tolerance_named
    from codescan_render.compare.sources import compare_paths
    from codescan_render.compare.summary import as_json, as_text, printable
    from codescan_render.report.diff import diff_report

    limits = tolerance_named(tolerance)
    with (
        diff_report(out) as report,
        Progress(console=Console(stderr=True), transient=True, disable=quiet or not sys.stderr.isatty()) as bar,
    ):
        task = bar.add_task("Comparing", total=None)
        comparison = compare_paths(before, after, limits, lambda done, of: bar.update(task, completed=done, total=of))
        page = report(comparison)
    if json:
        print(as_json(comparison))
    elif not quiet:
        print(f"{as_text(comparison)}\n\nReport: {printable(str(page))}")
    raise typer.Exit(0 if comparison.passed else 1)
