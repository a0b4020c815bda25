"""Renders a film, or some of its shots, into a folder with a review page and a contact sheet."""

import math
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from codescan_render.api import SHOT, Reel, Time, shots_of
from codescan_render.assets.files import draft_for, written_whole
from codescan_render.encode import join
from codescan_render.errors import BadInput
from codescan_render.formats import parse_seconds
from codescan_render.project import Project
from codescan_render.render.film import OnProgress, Rendered
from codescan_render.render.order import Options, place_order
from codescan_render.report.review import write_review
from codescan_render.report.rushes import Beat, Chapter, Rushes, read_thumbnails
from codescan_render.report.sheet import write_contact_sheet


class Reviewed(NamedTuple):
    page: Path
    sheet: Path
    video: Rendered


def review(
    reel: Reel,
    shots: Sequence[str] = (),
    out: Path = Path("out/review"),
    *,
    start: Time = 0,
    end: Time | None = None,
    progress: OnProgress | None = None,
    **options: Any,
) -> Reviewed:
    """`out` is a folder, or the page's own file. The other keywords are those of `Reel.render`.

    The frames are cut into segments as `film` cuts them, or with `shots` as `shot` does, so either's are reused.
    """
    project = reel.project
    span = parse_seconds(start, "--from"), None if end is None else parse_seconds(end, "--to")
    if shots and (span[0] or span[1] is not None):
        raise BadInput("Give the names of shots, or --from and --to, but not both.")
    if options.get("codec") not in (None, "h264") or options.get("overlay_only"):
        raise BadInput("A review is opaque H.264, which every browser plays. Leave out --codec and --overlay-only.")
    options["codec"] = "h264"
    if out.suffix.lower() == ".html":
        page, video, sheet = out, out.with_suffix(".mp4"), out.with_suffix(".png")
    else:
        page, video, sheet = out / "index.html", out / "film.mp4", out / "contact-sheet.png"
    for file in page, video, sheet:
        draft_for(file).unlink()

    if shots:
        rendered, frames = _render_shots(reel, shots, video, progress, options)
    else:
        rendered = reel.render(video, start=start, end=end, progress=progress, **options)
        frames = list(project.frame_numbers(*span))
    rushes = _rushes(project, frames)
    thumbnails = read_thumbnails(video, rushes)
    write_contact_sheet(sheet, rushes, thumbnails)
    write_review(page, video, rushes, thumbnails)
    return Reviewed(page, sheet, rendered)


def _render_shots(
    reel: Reel, names: Sequence[str], video: Path, progress: OnProgress | None, options: dict[str, Any]
) -> tuple[Rendered, list[int]]:
    """Joined in the film's order, with the film's number for each frame. Only unbroken shots keep their sound."""
    project, shots = reel.project, shots_of(reel.project)
    order = place_order(project, video.suffix, Options(**options))
    with tempfile.TemporaryDirectory(prefix=".", dir=video.parent) as folder, written_whole(video) as draft:
        parts = reel.render_shots(names, Path(folder, SHOT + video.suffix), progress=progress, **options)
        parts.sort(key=lambda part: shots[part.file.stem].start)
        frames: list[int] = []
        chapters = []
        for shot in (shots[part.file.stem] for part in parts):
            place = len(frames)
            frames += project.frame_numbers(shot.start, shot.end)
            chapters.append(join.Chapter(shot.name, range(frames[0] + place, frames[0] + len(frames))))
        numbers = range(frames[0], frames[0] + len(frames))
        sound = order.soundtrack if numbers[-1] == frames[-1] else None
        join.join_video([part.file for part in parts], draft, order.container, order.encoding, numbers, chapters, sound)
    return Rendered(video, len(frames), sum(part.drawn for part in parts), parts[0].driver), frames


def _rushes(project: Project, frames: Sequence[int]) -> Rushes:
    fps = project.fps
    scroll = [moment.scroll for moment in project.moments(frame / fps for frame in frames)]
    shots = project.shots.values()
    chapters = [Chapter(shot.name, math.ceil(shot.start * fps), math.ceil(shot.end * fps)) for shot in shots]
    beats = [Beat(math.ceil(beat.start * fps), beat.label) for beat in project.beats]
    beats += [Beat(math.floor(time * fps), name, mark=True) for name, time in project.marks.items()]
    return Rushes(project.name, project.recipe.size, fps, frames, scroll, chapters, beats)
