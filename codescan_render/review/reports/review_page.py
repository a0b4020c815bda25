"""The review page shows a render with its shots, beats and progress curve, to step through a frame at a time."""

import json
import os
import re
from collections.abc import Sequence
from fractions import Fraction
from pathlib import Path
from urllib.parse import quote

from codescan_render.assets.clips import open_clip
from codescan_render.core.inputs import Asset
from codescan_render.review.reports.markup import Html, curve, is_our_page, page, percent, picture, table, tag
from codescan_render.review.reports.overwriting import SIGNATURE
from codescan_render.review.reports.shot_list import FrameThumbnail, Marker, ShotList

_KEYS = {
    "Space": "play",
    "Left, Right": "a frame",
    "Shift + arrow": "a second",
    "Comma, Full stop": "a beat",
    "[ ]": "a shot",
    "Home, End": "the ends",
    "L": "loop the shot",
    "F": "full screen",
}


def is_video_of(page_file: Path, video: Path) -> bool:
    """Returns whether the review page in `page_file` was written with this video."""
    html = page_file.read_text("utf-8") if is_our_page(page_file) else ""
    found = re.search(r'<video [^>]*width="(\d+)" height="(\d+)".*id="data">(.*?)</script>', html, re.DOTALL)
    if not found:
        return False
    data, asset = json.loads(found[3]), Asset.at(video)
    if "video" in data:
        return bool(data["video"] == asset.digest)
    # A page with no digest still gives its video's size, rate and length.
    clip, rate = open_clip(asset), Fraction(*data["fps"])
    expected = (int(found[1]), int(found[2])), 1 / rate, len(data["frames"])
    return clip.timing is not None and (clip.size, clip.timing.period, len(clip.timing)) == expected


def review_page(video: str, digest: str, shot_list: ShotList, thumbnails: Sequence[FrameThumbnail]) -> bytes:
    """Returns the page. It names the `video` beside it and records its `digest`, and holds everything else itself."""
    count = len(shot_list.frames)
    beats = sorted((beat for beat in shot_list.markers if beat.frame in shot_list.frames), key=lambda beat: beat.frame)
    names = {"time": "time", "frame": "frame", "progress": shot_list.progress_name, "shot": "shot", "beat": "beat"}
    readouts = (tag("div", tag("dt", name), tag("dd", id=key)) for key, name in names.items())
    width, height = shot_list.size
    address = quote(os.fsencode(video))
    player = tag("video", data_src=address, preload="auto", playsinline="", width=width, height=height)
    screen = tag(
        "div.screen",
        tag("div.picture", player),
        tag("p", "Loading the video", tag("span", id="downloaded"), id="loading"),
        tag("p.absent", f"{video} cannot be played. Keep it where it was written.", id="lost"),
        tag("p", id="notice", role="status"),
        style=f"--aspect:{shot_list.size.aspect:.5f}",
    )
    panel = tag("div.panel", tag("h1", shot_list.title), tag("div", id="transport"), tag("dl.scores", *readouts))
    body = [
        tag("div.viewer", screen, tag("div", _progress(shot_list), id="timeline"), panel, data_video="seeking"),
        tag("div.strip", *(_thumbnail(shot_list, thumbnail) for thumbnail in thumbnails)),
        tag("p.keys", *(tag("span", tag("kbd", keys), action) for keys, action in _KEYS.items())),
        _beats(shot_list, beats),
    ]
    data = {
        "fps": [shot_list.fps.numerator, shot_list.fps.denominator],
        "frames": list(shot_list.frames),
        "video": digest,
        "progress": [round(float(progress), 5) for progress in shot_list.progress],
        "shots": [{"name": name, "start": start, "end": end} for name, start, end in shot_list.spans()],
        "markers": [{"index": shot_list.index_of(frame), "label": label, "mark": mark} for frame, label, mark in beats],
    }
    corners = SIGNATURE, shot_list.format, f"[ {count} frames ]", f"[ {shot_list.seconds(count)} ]"
    return page("review", f"{shot_list.title}: review", corners, body, data)


def _progress(shot_list: ShotList) -> Html:
    points = [((i + 0.5) / len(shot_list.frames), progress) for i, progress in enumerate(shot_list.progress)]
    rules = (tag("div.rule", tag("span", f"{y:g}"), style=f"bottom:{percent(y)}") for y in (0, 1))
    return tag("div.plot", *rules, curve(points), id="track", aria_label=shot_list.progress_name.capitalize())


def _thumbnail(shot_list: ShotList, thumbnail: FrameThumbnail) -> Html:
    image = picture(thumbnail.picture, f"Frame {thumbnail.frame}", lossy=True)
    time = tag("span", shot_list.seconds(thumbnail.frame))
    return tag("button", image, time, data_index=shot_list.index_of(thumbnail.frame))


def _beats(shot_list: ShotList, beats: Sequence[Marker]) -> Html | None:
    rows = []
    for frame, label, mark in beats:
        place, button = shot_list.index_of(frame), tag("button.chip" if mark else "button", label)
        cells = shot_list.shot_at(frame), shot_list.seconds(frame), str(frame), f"{shot_list.progress[place]:.4f}"
        rows.append(tag("tr", *(tag("td", cell) for cell in (*cells, button)), data_index=place))
    columns = "shot", "time", "frame", shot_list.progress_name, "beat"
    return tag("section", tag("h2", "Beats and marks"), table(columns, rows)) if rows else None
