"""Single frames, drawn in this process."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from PIL import Image

from codescan_render.project import Project
from codescan_render.render.exposure import Shutter, exposures
from codescan_render.render.studio import Studio

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver


def stills(project: Project, times: Sequence[Fraction], driver: "Driver", shutter: Shutter) -> Iterator[Image.Image]:
    """An RGB image for each of `times`, in any order."""
    # Each run is played from the start, so a new one begins only where an exposure would overlap the last.
    runs: list[list[Fraction]] = []
    for time in times:
        if not runs or time < runs[-1][-1] + shutter.angle / 360 / project.fps:
            runs.append([])
        runs[-1].append(time)
    with Studio(project.production, project.recipe.size, driver) as studio:
        for run in runs:
            for exposure in exposures(project, run, shutter):
                yield Image.fromarray(studio.draw(*exposure)).convert("RGB")
