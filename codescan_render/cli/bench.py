"""The `bench` command."""

import json
import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

import typer

from codescan_render.cli.options import Device, Json, NoShortcuts, Quiet, takes_request
from codescan_render.cli.progress import say

if TYPE_CHECKING:
    from codescan_render.project.project import Request
    from codescan_render.review.bench import Timing

MASTER_SHARE = 10
"""A master is timed over one frame for every so many of the others, since each takes about that much longer."""


@takes_request
def bench(
    request: "Request",
    frames: Annotated[int, typer.Option(min=1, metavar="N", help="How many frames of each shot to time.")] = 40,
    master: Annotated[bool, typer.Option(help="Time the film as a master too, in ProRes, with fewer frames.")] = True,
    device: Device = "auto",
    no_shortcuts: NoShortcuts = False,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Time each shot and each stage, on one core."""
    from codescan_render.project.project import Project
    from codescan_render.render.devices import find_driver
    from codescan_render.render.options import Options, default_ending, output_spec
    from codescan_render.render.workers.machine import usable_cores
    from codescan_render.review.bench import processor, time_shots

    project, driver = Project(request), find_driver(device, shortcuts=not no_shortcuts)

    def report(film: Project, ending: str, most: int) -> dict[str, Any]:
        spec, timings = output_spec(film, ending, Options()), []
        for timing in time_shots(film, spec, driver, most):
            say(f"{timing.shot} at {film.size}: timed {timing.timed} of {timing.frames} frames", quiet)
            timings.append(timing)
        return {"size": film.size, "fps": float(film.fps), "samples": spec.shutter.samples, "shots": timings}

    reports = [report(project, default_ending(project, Options()), frames)]
    if master and project.quality != "master":
        as_master = Project(replace(request, quality="master"))
        reports.append(report(as_master, ".mov", math.ceil(frames / MASTER_SHARE)))
    machine = {"driver": f"{driver}, OpenGL {driver.version}", "cpu": processor(), "cores": usable_cores()}
    if as_json:
        for each in reports:
            each["shots"] = [timing._asdict() | {"fps": timing.fps} for timing in each["shots"]]
        first, *others = reports
        print(json.dumps(machine | first | {"master": others[0] if others else None}, indent=2))
    else:
        print("{driver}\n{cpu}, one of {cores} cores".format(**machine))
        for size, _, samples, timings in map(dict.values, reports):
            print(f"\nAt {size}" + (f", with {samples} samples" if samples > 1 else ""), _table(timings), sep="\n")


def _table(timings: Sequence["Timing"]) -> str:
    # A shot passes over the stages it has no use for, so the one with the most gives their order.
    fullest_first = sorted(timings, key=lambda timing: -len(timing.stages))
    stages = dict.fromkeys(stage for timing in fullest_first for stage in timing.stages)
    rows = [["ms a frame", *(timing.shot for timing in timings)]]
    rows += [[stage, *(f"{timing.stages.get(stage, 0):.1f}" for timing in timings)] for stage in stages]
    rows.append(["total", *(f"{1000 / timing.fps:.1f}" for timing in timings)])
    rows.append(["frames a second", *(f"{timing.fps:.1f}" for timing in timings)])
    rows.append(["peak MB", *(f"{timing.peak_mb:.0f}" for timing in timings)])
    width = max(len(cell) for row in rows for cell in row[1:]) + 2
    return "\n".join(f"{name:16}" + "".join(cell.rjust(width) for cell in cells) for name, *cells in rows)
