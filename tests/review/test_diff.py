import json
import re
import subprocess
import sys
import weakref
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.making import H264, chart, encode, numbered
from markdown_it import MarkdownIt
from PIL import Image
from systems import linux

from codescan_render.core.inputs import Inputs
from codescan_render.review.compare import result
from codescan_render.review.compare.matching import Sides
from codescan_render.review.compare.result import Pair, compare_pairs
from codescan_render.review.compare.scores import DEFAULT, LOOSE
from codescan_render.review.compare.summary import as_markdown, as_text
from codescan_render.review.reports.diff_page import diff_page

LOSSLESS = "-c:v libx264rgb -qp 0 -preset ultrafast"

pytestmark = pytest.mark.usefixtures("run")


def compare_paths(before, after, tolerance=DEFAULT):
    return Sides(before, after, Inputs()).compare(tolerance)


def video(name, frames, fps=25):
    return encode(Path(name), frames, LOSSLESS, fps)


def folder(name, frames):
    Path(name).mkdir()
    for file, pixels in frames.items():
        Image.fromarray(pixels).save(Path(name, file))
    return Path(name)


def kinds(comparison):
    return [difference.kind for difference in comparison.differences]


def test_equal_videos_exit_0_and_quiet_is_quiet(run):
    done = run("diff", video("a.mp4", numbered(5)), video("b.mkv", numbered(5)), "--tolerance", "exact", "--quiet")
    assert (done.status, done.out) == (0, "")
    assert sorted(path.name for path in Path("out/diff").iterdir()) == ["diff.json", "index.html", "summary.md"]
    assert Path("out/diff/summary.md").read_text().startswith("### Identical: 5 frames compared.")


@pytest.mark.parametrize(("fps", "count"), [(60, 30), (60, 31), (24, 12), (Fraction(30000, 1001), 15)])
def test_stamps_rounded_to_milliseconds_are_no_difference(fps, count):
    assert compare_paths(video("a.mkv", numbered(count), fps), video("b.mp4", numbered(count), fps)).passed


def test_changed_frames_exit_1_and_are_listed_worst_first(run):
    frames = numbered(30)
    frames[7, 32:, :32] += 8
    frames[26, 32:, :32] += 30
    done = run("diff", video("a.mp4", numbered(30)), video("b.mp4", frames))
    lines = done.out.splitlines()
    assert (done.status, lines[0]) == (1, "Different: 2 of 30 frames failed at the default tolerance.")
    assert lines[3].split()[:6] == ["frame", "26", "1.040", "s", "5.00", "30.00"]
    assert lines[4].split()[:6] == ["frame", "7", "0.280", "s", "1.33", "8.00"]
    report = json.loads(run("diff", "a.mp4", "b.mp4", "--json", "--out", "x/y.html").out)
    assert report == json.loads(Path("x/y.json").read_text())
    assert (report["passed"], report["frames"][7]["over"], report["frames"][7]["time"]) == (False, ["local"], 0.28)


def test_count_rate_and_size_are_named():
    a = video("a.mp4", numbered(10))
    shorter = compare_paths(a, video("short.mp4", numbered(8)))
    assert [difference.text for difference in shorter.differences] == [
        "The frame count differs: 10 in a.mp4, 8 in short.mp4.",
        "Missing from short.mp4: frame 8, frame 9.",
    ]
    assert kinds(compare_paths(Path("short.mp4"), a)) == ["count", "missing"]
    faster = compare_paths(a, video("fast.mp4", numbered(10).repeat(2, axis=0), 50))
    assert "The frame rate differs: 25 fps in a.mp4, 50 fps in fast.mp4." in as_text(faster)
    assert not faster.failures and not faster.passed
    larger = compare_paths(a, video("large.mp4", [chart(128, 64)] * 10))
    assert "The size differs: 96x64 in a.mp4, 128x64 in large.mp4." in as_text(larger) and not larger.passed


def test_folders_are_matched_by_name_in_order_of_time():
    a = folder("a", {"10.000.png": chart(), "2.500.png": chart(), "9.000.png": chart()})
    b = folder("b", {"10.000.bmp": chart(), "2.500.png": chart(64, 64), "11.000.png": chart()})
    (b / ".DS_Store").touch()
    comparison = compare_paths(a, b)
    statuses = [(float(frame.time), frame.status) for frame in comparison.frames]
    assert statuses == [(2.5, "size"), (9, "missing"), (10, "same"), (11, "missing")]
    assert kinds(comparison) == ["size", "missing", "missing"]
    assert not compare_paths(a, folder("none", {})).passed


def test_a_lossy_video_passes_for_its_frames_only_loosely():
    frames = folder("frames", {f"{i}.png": frame for i, frame in enumerate(numbered(12))})
    lossy = encode(Path("a.mp4"), numbered(12), f"{H264} -crf 20")
    assert compare_paths(frames, lossy, LOOSE).passed and not compare_paths(frames, lossy).passed


def test_images_are_compared_with_their_alpha(run):
    folder("a", {"solid.png": chart(), "veiled.png": np.dstack([chart(), np.full((64, 96), 200, np.uint8)])})
    assert run("diff", "a/solid.png", "a/solid.png").status == 0
    assert run("diff", "a/solid.png", "a/veiled.png").status == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("a nowhere", "nowhere: (No such file|The system cannot find)"),
        ("a a/1.png", "a.1.png is one image and a is not"),
        ("none none", "hold no pictures"),
        ("a cut", r"cut.1\.png: .*cut short"),
        ("a a --out a/1.png", "cannot be written"),
    ],
)
def test_bad_input_is_refused_and_leaves_the_last_report(run, arguments, cause):
    run("diff", folder("a", {"1.png": chart()}), folder("none", {}))
    (folder("cut", {}) / "1.png").write_bytes(Path("a/1.png").read_bytes()[:-60])
    earlier = {path: path.read_bytes() for path in Path("out/diff").iterdir()}
    done = run("diff", *arguments.split())
    assert done.status == 2 and re.search(cause, done.err)
    assert {path: path.read_bytes() for path in Path("out/diff").iterdir()} == earlier


def test_pairs_stream_and_only_the_worst_are_kept(monkeypatch):
    monkeypatch.setattr(result, "SHOWN_PIXELS", 3 * 96 * 64)
    seen = []

    def pairs():
        for level in (9, 1, 30, 12, 0, 31, 20, 5):
            assert sum(frame() is not None for frame in seen) <= 1
            after = chart() + level
            seen.append(weakref.ref(after))
            yield Pair(str(level), chart(), after, group=level // 10 if level >= 30 else None)

    assert [frame.name for frame, _ in compare_pairs(pairs()).shown] == ["31", "20", "12"]


def test_every_missing_or_failed_frame_is_named_and_a_long_run_by_its_ends():
    names = [*"abcdefghijkl", *(f"frame {i}" for i in (*range(8, 300), 301, 302))]
    comparison = compare_pairs([Pair(name, chart(), None) for name in names])
    lines = as_text(comparison).splitlines()
    rest = "k, l, frame 8 to frame 299, frame 301, frame 302."
    assert lines[0] == f"Missing from after: a, b, c, d, e, f, g, h, i, j, {rest}"
    assert lines[-1] == f"And 296 more that failed: {rest}"
    assert re.findall(r'<tr class="failed"><td><a[^>]*>(.*?)</a>', diff_page(comparison).decode()) == names


def test_notes_lead_and_fail_nothing():
    comparison = compare_pairs([Pair("room", chart(), chart() + 1)], notes=["room is 0.5 s longer"])
    assert comparison.passed
    assert as_text(comparison).startswith("room is 0.5 s longer\nAlike: 1 frame passed")


@pytest.mark.parametrize("name", ["<img src=x>", "a|b", "``x`` *y* _z_", "[a](b)", "@team #1", "# a", "1. a", "&amp;"])
def test_a_name_stays_text_in_markdown(name):
    comparison = compare_pairs([Pair(name, chart(), None)], labels=(name, "b"), notes=[name])
    blocks = MarkdownIt().enable("table").parse(as_markdown(comparison))
    spans = [span for block in blocks for span in block.children or ()]
    assert {span.type for span in spans} == {"text", "code_inline"}
    assert [span.content for span in spans].count(name) == 3


@pytest.mark.parametrize(
    ("name", "shown"),
    [("\x9b2J\u202e", r"\x9b2J\u202e"), pytest.param("\udcff\x1b[2J\n", r"\udcff\x1b[2J\n", marks=linux)],
    ids=["UTF-8", "bytes"],
)
def test_a_name_that_is_not_printable_is_spelled_out(run, name, shown):
    done = run("diff", folder("a", {f"{name}.png": chart()}), folder("b", {}))
    assert f"Missing from b: {shown}." in done.out


def test_declaring_the_commands_loads_nothing_heavy():
    code = "import sys, codescan_render.cli.app; sys.exit(bool({'av', 'numpy', 'PIL'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
