"""Single frames, drawn in this process."""

from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

from PIL import Image

from codescan_render.assets.files import written_whole
from codescan_render.project import Project
from codescan_render.render.studio import Studio

if TYPE_CHECKING:
    from codescan_render.gl.context import Driver


def save_stills(project: Project, files: Mapping[Fraction, Path], driver: "Driver") -> None:
    times = sorted(files)
    with Studio(project.production, project.recipe.size, driver) as studio:
        for time, frame in zip(times, project.frames(times), strict=True):
            with written_whole(files[time]) as draft:
                # Grain does not compress, so trying harder would only take longer.
                Image.fromarray(studio.draw(frame)).convert("RGB").save(draft, compress_level=1)
