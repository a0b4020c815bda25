"""Renders a film, or some of its shots, into a folder with a review page and a contact sheet."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Asset
from codescan_render.core.notation import parse_seconds
from codescan_render.render.composition import Composition
from codescan_render.render.delivery import OnProgress, Rendered, render_files
from codescan_render.render.options import Options, output_spec
from codescan_render.render.planning import OutputFile
from codescan_render.review.reports.contact_sheet import is_our_sheet, write_contact_sheet
from codescan_render.review.reports.markup import is_our_page
from codescan_render.review.reports.overwriting import drafts_of
from codescan_render.review.reports.review_page import is_video_of, review_page
from codescan_render.review.reports.shot_list import Marker, ShotList, ShotRange, read_thumbnails


def review(
    composition: Composition,
    shots: Sequence[str],
    out: Path,
    options: Options,
    *,
    start: str = "0",
    end: str | None = None,
    progress: OnProgress | None = None,
) -> tuple[Path, Path, Rendered]:
    """Writes the review to `out`, which is a folder or the page's own file. Returns the page, sheet and video.

    The frames are cut into segments as `film` cuts them, or with `shots` as `shot` does, so the cache serves both.
    """
    span = parse_seconds(start, "--from"), None if end is None else parse_seconds(end, "--to")
    if shots and (span[0] or span[1] is not None):
        raise BadInput("Give the names of shots, or --from and --to, but not both.")
    if options.codec not in (None, "h264") or options.overlay_only:
        raise BadInput("A review is opaque H.264, which every browser plays. Leave out --codec and --overlay-only.")
    if out.suffix.lower() == ".html":
        page, video, sheet = out, out.with_suffix(".mp4"), out.with_suffix(".png")
    else:
        page, video, sheet = out / "index.html", out / "film.mp4", out / "contact-sheet.png"
    spans = sorted((shot.start, shot.end) for shot in composition.shots_named(shots)) if shots else [span]
    spec = output_spec(composition, video.suffix, replace(options, codec="h264"), preview=True)
    file = OutputFile(video, composition, [composition.frame_numbers(*span) for span in spans], spec)
    targets = {page: None if page == out else is_our_page, video: partial(is_video_of, page), sheet: is_our_sheet}
    # The page records the video's digest, so neither is replaced until both are ready.
    with drafts_of(targets, file.inputs) as (page_draft, video_draft, sheet_draft):
        (rendered,) = render_files([file._replace(path=video_draft)], progress)
        shot_list = _shot_list(composition, file.numbers)
        thumbnails = read_thumbnails(video_draft, shot_list)
        write_contact_sheet(sheet_draft, shot_list, thumbnails, composition.settings)
        page_draft.write_bytes(review_page(video.name, Asset.at(video_draft).digest, shot_list, thumbnails))
    return page, sheet, rendered._replace(file=video)


def _shot_list(composition: Composition, frames: Sequence[int]) -> ShotList:
    fps, progress_name = composition.fps, composition.film.progress_name
    progress = composition.progress([frame / fps for frame in frames])
    shots = composition.shots.values()
    ranges = [ShotRange(shot.name, math.ceil(shot.start * fps), math.ceil(shot.end * fps)) for shot in shots]
    markers = [Marker(math.ceil(beat.start * fps), beat.label) for beat in composition.beats]
    markers += [Marker(math.floor(time * fps), name, mark=True) for name, time in composition.marks.items()]
    return ShotList(composition.name, composition.size, fps, frames, progress, ranges, markers, progress_name)
