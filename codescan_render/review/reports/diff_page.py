"""The diff report: one page that holds its own pictures, with the same result as JSON and Markdown beside it."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from codescan_render.core.inputs import Inputs
from codescan_render.review.compare import summary
from codescan_render.review.compare.diff_images import HEAT, DiffImages, ImageSet
from codescan_render.review.compare.result import Comparison, FrameResult
from codescan_render.review.compare.scores import MEANINGS, SCORES
from codescan_render.review.reports.markup import Html, curve, is_our_page, page, percent, picture, table, tag
from codescan_render.review.reports.overwriting import SIGNATURE, Targets, drafts_of, head

_ROWS = 200
"""The table lists every frame that failed, and fills up to this many rows with those that passed."""
_SPARSE = 100
"""Up to this many frames are plotted as stems, since a line would suggest errors between them."""
_RULES = ("div.rule", 0, "0"), ("div.rule.limit", 1, "limit"), ("div.rule", 10, "10×"), ("div.rule", 100, "100×")
_MODES = ("before", "after", "wipe", "heat")
_WIPE_LEAD = 0.08
"""The share of the frame's width by which the wipe opens short of the worst spot, so that the change is in view."""


def report_files(out: Path) -> Targets:
    """Returns the page, the JSON file and the Markdown file. `out` is their folder, or the page's own file."""
    if out.suffix.lower() == ".html":
        return {out: None, out.with_suffix(".json"): _is_our_json, out.with_suffix(".md"): _is_our_markdown}
    return {out / "index.html": is_our_page, out / "diff.json": _is_our_json, out / "summary.md": _is_our_markdown}


def _is_our_json(file: Path) -> bool:
    opening = rb'{\s+"passed": \w+,\s+"summary": "(Identical|Alike|Different|Updated).*",\s+"before": .*\s+"after": '
    return bool(re.match(opening, head(file)))


def _is_our_markdown(file: Path) -> bool:
    opening = rb"### (Identical|Alike|Different|Updated)[:,] .* frames? .*\s+Before: .*\. After: .*\.\r?\n"
    # A summary that has been pasted into a longer document has lines of other kinds.
    return bool(re.fullmatch(opening + rb"(([-|] .*|>.*|And \d+ more that failed\.\r?|\r?)\n)*", head(file, 1 << 26)))


@contextmanager
def diff_report(out: Path, inputs: Inputs) -> Iterator[Callable[[Comparison], Path]]:
    """Yields a function to call once with the comparison, which returns the page's path.

    A report that cannot be written, or that would replace an input or someone else's file, is refused on entry.
    """
    targets = report_files(out)
    with drafts_of(targets, inputs) as (html, json, markdown):

        def write(comparison: Comparison) -> Path:
            html.write_bytes(diff_page(comparison))
            json.write_text(summary.as_json(comparison) + "\n", "utf-8")
            markdown.write_text(summary.as_markdown(comparison), "utf-8")
            return next(iter(targets))

        yield write


def diff_page(comparison: Comparison) -> bytes:
    headline = summary.headline(comparison)
    verdict = headline.split()[0].rstrip(":,")
    before, after = comparison.labels
    anchors = {id(frame): f"#frame-diff-{i}" for i, (frame, _) in enumerate(comparison.shown)}
    body = [
        tag(
            "header",
            tag("h1" if comparison.passed else "h1.bad", verdict),
            tag("p.lead", headline.removeprefix(verdict).lstrip(":, ")),
            _advice(comparison),
            tag("dl.sides", tag("dt", "Before"), tag("dd", before), tag("dt", "After"), tag("dd", after)),
        ),
        tag("ul.notes", *(tag("li", note) for note in summary.findings(comparison))),
        _chart(comparison, anchors),
        *(_frame_diff(frame, images, anchors[id(frame)][1:]) for frame, images in comparison.shown),
        _table(comparison, anchors),
        _meanings(comparison),
    ]
    tolerance = comparison.tolerance._asdict()
    limits = ", ".join(f"{score} {tolerance[score]:g}" for score in SCORES if tolerance[score] is not None)
    outcome = "UPDATED" if comparison.updated else "PASS" if comparison.passed else "FAIL"
    fate = "changed" if comparison.updated else "failed"
    tally = f"[ {summary.changed_count(comparison)} / {len(comparison.frames)} {fate} ]"
    corners = SIGNATURE, outcome, f"[ {tolerance['name']}: {limits} ]", tally
    return page("diff", headline, corners, body)


def _advice(comparison: Comparison) -> Html | None:
    parts = (tag("code", part) if i % 2 else part for i, part in enumerate(comparison.advice.split("`")))
    return tag("p.advice" if comparison.passed else "p.advice.bad", *parts) if comparison.advice else None


def _meanings(comparison: Comparison) -> Html:
    rows = (tag("tr", *(tag("td", cell) for cell in row)) for row in summary.score_legend(comparison))
    legend = table(("score", "limit", "measures"), rows, ".meanings")
    return tag("section", tag("h2", "The scores", tag("small", summary.SCALE)), legend, id="scores")


def _height(ratio: float) -> float:
    """Returns the chart's height, 0 to 1, for a score over its limit: linear to 0.5 at the limit, then logarithmic."""
    return ratio / 2 if ratio <= 1 else min(0.5 + math.log10(ratio) / 6, 1)


def _chart(comparison: Comparison, anchors: dict[int, str]) -> Html | None:
    frames = comparison.frames
    if len(frames) < 2:
        return None
    times = [float(frame.time) for frame in frames if frame.time is not None]
    timed = len(times) == len(frames) and times == sorted(times) and times[0] < times[-1]
    along = times if timed else list(map(float, range(len(frames))))
    points = [
        ((x - along[0]) / (along[-1] - along[0]), _height(frame.ratio) if frame.scores else 1.0)
        for x, frame in zip(along, frames, strict=True)
    ]
    dots = [
        tag(
            "a.dot" if frame.passed else "a.dot.bad",
            href=anchors[id(frame)],
            title=f"{frame.name}: {summary.verdict_text(frame)}",
            style=f"left:{percent(x)};bottom:{percent(y)}",
        )
        for frame, (x, y) in zip(frames, points, strict=True)
        if id(frame) in anchors
    ]
    if len(points) <= _SPARSE:
        points = [(x, height) for x, y in points for height in (0, y, 0)]
    rules = [tag(name, tag("span", label), style=f"bottom:{percent(_height(ratio))}") for name, ratio, label in _RULES]
    ticks = [f"{along[0] + (along[-1] - along[0]) * i / 4:.2f} s" for i in range(5)]
    axis = tag("div.axis", *(tag("span", label) for label in (ticks if timed else (frames[0].name, frames[-1].name))))
    title = "Error over time" if timed else "Error by frame"
    heading = tag("h2", title, tag("small", "the worst score over its limit"))
    return tag("section", heading, tag("div.plot", *rules, curve(points), curve(points, ".over"), *dots), axis)


def _frame_diff(frame: FrameResult, images: DiffImages, anchor: str) -> Html:
    name, time, *values, reason = summary.table_row(frame)
    chip = tag("b.chip" if frame.passed else "b.chip.bad", reason)
    heading = tag("h2", name, tag("small", None if time == f"{name} s" else time), chip)
    if images.detail is None or frame.scores is None:
        return tag("section.frame-diff", heading, tag("div.pair", *_figures(images.whole)[:2]), id=anchor)
    names = (tag("dt", tag("a", score, href="#scores", title=MEANINGS[score])) for score in SCORES)
    scores = (
        tag("div.bad" if score in frame.over else "div", term, tag("dd", value))
        for score, term, value in zip(SCORES, names, values, strict=True)
    )
    modes = (tag("button", mode.title(), data_mode=mode, aria_pressed=str(mode == "wipe").lower()) for mode in _MODES)
    x, y = frame.scores.worst
    size = next(size for size in frame.sizes if size)
    wipe = min(max(x / size.width - _WIPE_LEAD, 0), 0.5)
    labels = 0.85 if y < size.height / 2 else 0.1
    stage = tag(
        "div.stage",
        *(picture(image, view, f".{view}") for view, image in images.whole._asdict().items()),
        tag("i.spot", style=f"left:{percent(x / size.width)};top:{percent(y / size.height)}"),
        tag("i.divider", tag("span", "Before"), tag("span", "After")),
        tag("input", type="range", min=0, max=100, step="any", value=f"{100 * wipe:.3f}", aria_label="Wipe"),
        data_mode="wipe",
        style=f"--aspect:{size.aspect:.5f};--wipe:{percent(wipe)};--labels:{percent(labels)}",
    )
    legend = tag("p.legend", *(tag("span", str(level), style=f"--colour:{colour}") for level, colour in HEAT.items()))
    detail = tag("aside", *_figures(images.detail, f" at {x}, {y}"), legend)
    bar = tag("div.bar", tag("div.modes", *modes), tag("dl.scores", *scores))
    return tag("section.frame-diff", heading, bar, tag("div.views", stage, detail), id=anchor)


def _figures(views: ImageSet, place: str = "") -> list[Html]:
    return [
        tag("figure", picture(image, view) if image else tag("div.absent", "Missing"), tag("figcaption", view + place))
        for view, image in zip(("Before", "After", "Levels apart"), views, strict=True)
    ]


def _table(comparison: Comparison, anchors: dict[int, str]) -> Html | None:
    listed = summary.worst(comparison, max(_ROWS, summary.changed_count(comparison)))
    if not listed:
        return None
    rows = []
    for frame in listed:
        name, *rest = summary.table_row(frame)
        link = tag("a", name, href=anchors.get(id(frame)))
        named = zip(summary.COLUMNS, [link, *rest], strict=True)
        cells = (tag("td.bad" if column in frame.over else "td", value) for column, value in named)
        rows.append(tag("tr" if frame.passed else "tr.failed", *cells))
    count = tag("small", f"the worst {len(listed)}" if len(listed) >= _ROWS else "the worst first")
    scrolling = tag("div.scrolls", table(summary.COLUMNS, rows), tabindex=0)
    return tag("section", tag("h2", "Frames that changed", count), scrolling)
