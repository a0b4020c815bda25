"""The review page: a render with its chapters, beats and scroll curve, to step through a frame at a time."""

import os
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from codescan_render.assets.files import written_whole
from codescan_render.report.markup import Html, curve, page, percent, picture, tag
from codescan_render.report.rushes import Beat, Rushes, Thumbnail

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


def write_review(target: Path, video: Path, rushes: Rushes, thumbnails: Sequence[Thumbnail]) -> None:
    """Writes the page to `target`. It names `video` by a relative path, and holds everything else itself."""
    count = len(rushes.frames)
    beats = sorted((beat for beat in rushes.beats if beat.frame in rushes.frames), key=lambda beat: beat.frame)
    source = quote(os.fsencode(os.path.relpath(video, target.parent)))
    readouts = (tag("div", tag("dt", name), tag("dd", id=name)) for name in ("shot", "time", "frame", "scroll"))
    buttons = (
        tag("button", "<", id="back", aria_label="Back a frame"),
        tag("button.primary", "Play", id="play"),
        tag("button", ">", id="forward", aria_label="Forward a frame"),
        tag("button", "Loop", id="loop", aria_pressed="false"),
    )
    body = [
        tag(
            "div.screen",
            tag(
                "video", src=source, preload="auto", playsinline="", width=rushes.size.width, height=rushes.size.height
            ),
            tag("p.absent", f"{video.name} cannot be played. Keep it where it was written.", id="lost", hidden=""),
        ),
        tag("div.bar", tag("h1", rushes.title), tag("div.modes", *buttons), tag("dl.scores", *readouts)),
        _timeline(rushes, beats),
        tag("div.strip", *(_thumbnail(rushes, thumbnail) for thumbnail in thumbnails)),
        tag("p.keys", *(tag("span", tag("kbd", keys), action) for keys, action in _KEYS.items())),
        _beats(rushes, beats),
    ]
    data = {
        "fps": [rushes.fps.numerator, rushes.fps.denominator],
        "frames": list(rushes.frames),
        "scroll": [round(float(progress), 5) for progress in rushes.scroll],
        "chapters": [{"name": name, "start": start, "end": end} for name, start, end in rushes.spans()],
        "beats": [{"place": rushes.place(beat.frame), "text": _caption(beat)} for beat in beats],
    }
    corners = "codescan-render", rushes.format, f"[ {count} frames, {rushes.seconds(count)} ]", tag("span", id="beat")
    with written_whole(target) as draft:
        draft.write_bytes(page("review", f"{rushes.title}: review", corners, body, data))


def _caption(beat: Beat) -> str:
    return f"mark: {beat.label}" if beat.mark else beat.label


def _timeline(rushes: Rushes, beats: Sequence[Beat]) -> Html:
    count = len(rushes.frames)
    points = [((i + 0.5) / count, progress) for i, progress in enumerate(rushes.scroll)]
    chapters = (
        tag(
            "button",
            name,
            title=name,
            data_place=start,
            style=f"left:{percent(start / count)};width:{percent((end - start) / count)}",
        )
        for name, start, end in rushes.spans()
    )
    dots = []
    for beat in beats:
        place = rushes.place(beat.frame)
        x, y = points[place]
        # A mark is often a frame before the next beat, so marks have a row of their own, above the curve.
        style = f"left:{percent(x)}" if beat.mark else f"left:{percent(x)};bottom:{percent(y)}"
        dots.append(tag("i.dot.mark" if beat.mark else "i.dot", title=_caption(beat), data_place=place, style=style))
    rules = (tag("div.rule", tag("span", f"{y:g}"), style=f"bottom:{percent(y)}") for y in (0, 0.5, 1))
    plot = tag("div.plot", *rules, curve(points), *dots, tag("i", id="head"), id="track", aria_label="Scroll progress")
    return tag("div.timeline", tag("nav.chapters", *chapters), plot)


def _thumbnail(rushes: Rushes, thumbnail: Thumbnail) -> Html:
    image = picture(thumbnail.picture, f"Frame {thumbnail.frame}", lossy=True)
    return tag("button", image, tag("span", rushes.seconds(thumbnail.frame)), data_place=rushes.place(thumbnail.frame))


def _beats(rushes: Rushes, beats: Sequence[Beat]) -> Html | None:
    if not beats:
        return None
    rows = []
    for beat in beats:
        place = rushes.place(beat.frame)
        values = (
            rushes.chapter_at(beat.frame),
            rushes.seconds(beat.frame),
            str(beat.frame),
            f"{rushes.scroll[place]:.4f}",
        )
        label = tag("b.chip", beat.label) if beat.mark else beat.label
        rows.append(tag("tr", *(tag("td", value) for value in values), tag("td", label), data_place=place))
    head = tag("tr", *(tag("th", column) for column in ("shot", "time", "frame", "scroll", "beat")))
    return tag(
        "section",
        tag("h2", "Beats and marks"),
        tag("div.scrolls", tag("table", tag("thead", head), tag("tbody", *rows))),
    )
