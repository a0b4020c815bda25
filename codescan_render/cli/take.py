"""The `take` command."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from codescan_render.cli.options import Json, Quiet, takes_request, text

if TYPE_CHECKING:
    from codescan_render.project.project import Request


@takes_request
def take(
    request: "Request",
    out: Annotated[Path | None, text("--out", "FILE", "By default out/NAME.take.json.")] = None,
    as_json: Json = False,
    quiet: Quiet = False,
) -> None:
    """Compile the script to a take: the visitor's input, tick by tick."""
    from codescan_render.core.outputs import written_whole
    from codescan_render.project.project import Project

    project = Project(request)
    visit, viewport = project.take, project.viewport
    target = out or Path("out", f"{project.name}.take.json")
    with written_whole(target, project.inputs) as draft:
        draft.write_text(visit.to_json(), encoding="utf-8")
    if as_json:
        # A take is the whole visit, so its marks keep the visit's time, whatever the cuts show.
        marks = {name: float(time) for name, time in project.source.schedule.marks.items()}
        found = {"duration": visit.duration, "events": len(visit.events), "viewport": str(viewport), "marks": marks}
        print(json.dumps({"file": str(target), **found}))
    elif not quiet:
        print(f"{target}: {len(visit.events)} events over {visit.duration:.2f} s, for a {viewport} viewport")
