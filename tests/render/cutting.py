"""A short visit to the probe pack for tests to cut, and ways to see what a film shows of it."""

from fractions import Fraction
from pathlib import Path

from render.processes import DATA

from codescan_render.core.units import Size
from codescan_render.project.project import Project, Request
from codescan_render.render.exposure import parts_of

SIZE = Size(160, 90)
VISIT = f"""
version = 1
assets = '{DATA / "probe"}'

[shot.curtain]
beats = [{{ hold = 2.5 }}]

[shot.room]
beats = [{{ move = [0.3, 0.6], hold = 0.5, mark = "aside" }}]

[shot.flight]
beats = [{{ scroll = 0.1, seconds = 1, marks.early = 0.5 }}, {{ scroll = "closing", seconds = 0, hold = 1 }}]
"""
"""Six seconds: the room from 2.5 s, a flight from 4 s, and the closing shot from 5 s."""


def write(*cuts, more="", name="film.toml"):
    """Writes a script that cuts `VISIT`. Each of `cuts` is the inside of an inline table."""
    Path("visit.toml").write_text(VISIT, encoding="utf-8")
    listed = "cut = [{}]".format(", ".join(f"{{ {cut} }}" for cut in cuts)) if cuts else ""
    Path(name).write_text(f'version = 1\nextends = "visit.toml"\n{listed}\n{more}\n', encoding="utf-8")
    return name


def film(*cuts, more="", **request):
    return Project(Request(write(*cuts, more=more), **{"size": SIZE, "fps": 10, **request}))


def frames_at(project, *times):
    """Returns the uppermost cut's frame at each time."""
    exposures = project.exposures(Fraction(str(time)) for time in times)
    return [list(parts_of(exposure))[-1][0][0] for exposure in exposures]


def visit_times(project, *times):
    """Returns the time of the visit that each cut shows at each time of the film, the lowest first."""
    cuts, edit = project.programme.cuts, project.programme.edit
    frames = [edit.layers(Fraction(str(time))) for time in times]
    return [[float(cuts[layer.cut].trim.at(layer.elapsed)) for layer in layers] for layers in frames]
