"""`check`, on a script of a user's own."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace

import pytest
from paths import DATA
from PIL import Image

from codescan_render.core.errors import BadInput
from codescan_render.core.resources import SHIPPED_SCRIPTS
from codescan_render.gl.platform.context import Driver
from codescan_render.review.goldens.check import goldens_for
from codescan_render.review.goldens.record import Record, changes, remarks, retimings

SCRIPT = """
version = 1
shot.open.beats = [{ hold = 0.5, mark = "count" }, { hold = 2 }]
shot.panel.beats = [{ scroll = "about", seconds = 0.1, hold = 1.4, mark = "about" }]
shot.rest.beats = [{ hold = 0.5 }]
output.tall.size = "1080x1920"
"""
GOLDENS = Path("goldens/film")


@pytest.fixture
def check(run, tmp_path_factory):
    """`check`, in a folder that has the script and its goldens."""
    made = tmp_path_factory.getbasetemp() / "checked"
    if not made.exists():
        Path("film.toml").write_text(SCRIPT)
        assert run("check", "--update").out.startswith("Added 2: count, about\n")
        shutil.copytree(".", made)
    shutil.copytree(made, ".", dirs_exist_ok=True)
    return lambda *arguments: run("check", *arguments)


def edit(file, old, new):
    assert old in Path(file).read_text()
    Path(file).write_text(Path(file).read_text().replace(old, new))


def stamps():
    return {file.name: (file.stat().st_ino, file.stat().st_mtime_ns) for file in GOLDENS.iterdir()}


def test_goldens_hold_exactly_and_an_update_leaves_them_alone(check):
    before, done = stamps(), check("--tolerance", "exact")
    assert sorted(before) == ["about.webp", "count.webp", "goldens.json"]
    assert done.status == 0
    assert done.out.startswith("Not checked, for want of a mark: rest.\nIdentical: 2 frames")
    assert (check("--update").out, stamps()) == (f"{GOLDENS} is up to date.\n", before)
    assert str(SHIPPED_SCRIPTS.parent) not in (GOLDENS / "goldens.json").read_text()


def test_timing_leads_and_an_update_rewrites_only_what_changed(check, page):
    shutil.copytree(GOLDENS, "main")
    edit("film.toml", "hold = 2 ", "hold = 2.5 ")
    before, done = stamps(), check("--set", "tone.exposure=0.9")
    assert (done.status, done.out.splitlines()[0]) == (1, "open is 0.5 s longer.")
    assert "tone.exposure is 0.9, and was 0.8." in done.out
    page.goto(Path("out/diff/index.html").absolute().as_uri())
    assert page.inner_text(".notes li") == "open is 0.5 s longer."
    assert page.inner_text(".frame-diff h2").startswith("about")

    assert check("--update").out.startswith("Rewrote 1: about\n")
    assert {name for name, stamp in stamps().items() if stamp != before[name]} == {"about.webp", "goldens.json"}
    assert check().status == 0
    report = json.loads(check("--against", "main", "--json").out)
    assert (report["failed"], report["differences"]) == (1, [{"kind": "timing", "text": "open is 0.5 s longer."}])


def test_a_missing_golden_and_a_lost_mark_fail(check):
    edit("film.toml", '"count"', '"début"')
    Image.new("RGB", (8, 8)).save(GOLDENS / "mine.webp")
    done = check()
    assert done.status == 1
    assert done.out.startswith(f"Missing from {GOLDENS}: début.\nMissing from this render: count.\n")
    update = json.loads(check("--update", "--json").out)
    assert (update["added"], update["rewritten"], update["removed"]) == (["début"], [], ["count"])
    assert sorted(stamps()) == ["about.webp", "début.webp", "goldens.json", "mine.webp"]


def test_a_change_of_wording_fails_though_no_golden_shows_it(check):
    done = check("--set", "words.closing=Have an Ieda?")
    assert done.status == 1
    assert done.out.startswith('words.closing is "Have an Ieda?", and was "Have an Idea?".')


def test_every_change_is_named_in_every_report(check):
    keys = [f"works.{work}.tags.{tag}" for work in range(1, 5) for tag in (1, 2)]
    done = check(*(f"--set={key}=Changed" for key in keys))
    for text in done.out, *(file.read_text("utf-8") for file in Path("out/diff").iterdir()):
        assert [key for key in keys if f"{key} is " not in text] == []


def test_an_updates_report_says_what_was_done_and_not_that_it_failed(check, page):
    edit("film.toml", '"count"', '"start"')
    edit("film.toml", "hold = 2 ", "hold = 2.5 ")
    assert check("--update").status == 0
    page.goto(Path("out/diff/index.html").absolute().as_uri())
    assert page.text_content("h1") == "Updated"
    assert page.locator(".corner").all_inner_texts()[1::2] == ["UPDATED", "[ 3 / 3 changed ]"]
    done = ["Added 1: start.", "Rewrote 1: about.", "Removed 1: count.", "open is 0.5 s longer."]
    assert page.locator(".notes li").all_inner_texts()[:-1] == done
    assert page.locator(".frame-diff .chip:not(.bad)").all_inner_texts() == ["rewritten", "added", "removed"]
    report = json.loads(Path("out/diff/diff.json").read_text())
    assert (report["passed"], report["failed"]) == (True, 0)
    assert Path("out/diff/summary.md").read_text().startswith("### Updated: ")


def test_an_output_has_its_own_goldens_which_keep_their_size(check):
    assert check("--output", "tall", "--quiet") == (1, "", "")
    check("--output", "tall", "--size", "90x160", "--update")
    assert check("--output", "tall").status == 0
    assert Image.open("goldens/film-tall/about.webp").size == (90, 160)


def test_a_kept_golden_keeps_its_driver(check):
    ours = json.loads((GOLDENS / "goldens.json").read_text())["marks"]["about"]["driver"]
    edit(GOLDENS / "goldens.json", ours, "otherpipe")
    (GOLDENS / "about.webp").unlink()
    check("--update")
    marks = json.loads((GOLDENS / "goldens.json").read_text())["marks"]
    assert [mark["driver"] for mark in marks.values()] == ["otherpipe", ours]


@pytest.mark.parametrize(
    ("arguments", "damage", "cause"),
    [
        ("--against nowhere", None, "there is no goldens.json in it"),
        ("--against goldens/film --update", None, "only reads"),
        ("--take visit.json", None, "a take has no marks"),
        ("", (GOLDENS / "goldens.json", '"version": 2', '"version": 3'), "goldens.json, version: should be 1 or 2"),
        ("", (GOLDENS / "goldens.json", '"size"', "<<<<<<< HEAD"), "goldens.json: not JSON"),
        ("--update", (GOLDENS / "goldens.json", '"count": {', '"../count": {'), "cannot be a name"),
    ],
)
def test_bad_input_gets_one_line(check, arguments, damage, cause):
    if damage:
        edit(*damage)
    done = check(*arguments.split())
    assert (done.status, len(done.err.splitlines())) == (2, 1) and cause in done.err


def test_an_update_that_stops_short_changes_nothing(check):
    (GOLDENS / "about.webp").write_bytes((GOLDENS / "about.webp").read_bytes()[:-200])
    before, done = stamps(), check("--update", "--set", "theme.accent=#f00")
    assert (done.status, stamps()) == (2, before) and "about.webp: not a whole picture" in done.err


def test_a_script_with_no_marks_is_refused(run):
    Path("bare.toml").write_text("version = 1\nshot.a.beats = [{ hold = 1 }]")
    assert "nothing to check" in run("check", "--script", "bare.toml").err


def test_two_marks_that_differ_only_in_case_are_refused(run):
    Path("film.toml").write_text(SCRIPT.replace('"count"', '"About"'))
    done = run("check", "--update")
    assert done.status == 2 and "would be on some disks" in done.err and not GOLDENS.exists()


def test_goldens_lie_beside_a_script_but_never_in_the_package(run):
    assert goldens_for(Path("ads/spring.toml"), None) == Path("ads/goldens/spring")
    assert goldens_for(SHIPPED_SCRIPTS / "codescan.toml", "reel") == Path("goldens/codescan-reel")
    assert goldens_for(SHIPPED_SCRIPTS.resolve() / "codescan.toml", None) == Path("goldens/codescan")


def test_our_own_goldens_stay_small():
    files = (Path(__file__).parents[2] / "goldens").glob("*/*")
    assert sum(file.stat().st_size for file in files) < 3e6, "mark fewer beats, or update at a smaller --size"


def record(shots, marks, driver="llvmpipe", **settings):
    marks = {name: {"shot": shot, "after": after, "driver": driver} for name, (shot, after) in marks.items()}
    return Record(version=2, files={}, size=(480, 270), shots=shots, marks=marks, settings=settings)


def test_each_change_of_timing_is_named_once():
    before = record({"a": 2, "b": 3, "c": 1, "old": 1}, {"in-a": ("a", 1), "in-b": ("b", 1), "roving": ("b", 2)})
    after = record({"a": 1.75, "c": 1, "b": 3, "new": 1}, {"in-a": ("a", 0.75), "in-b": ("b", 1.1), "roving": ("c", 0)})
    assert [difference.text for difference in retimings(before, after)] == [
        "new is a new shot.",
        "old is no longer a shot.",
        "The shots are in a new order: a, c, b, new.",
        "a is 0.25 s shorter.",
        "The mark in-b is 0.1 s later in b.",
        "The mark roving has moved from b to c.",
    ]


def test_another_driver_and_every_setting_are_noted():
    marks = {"m": ("a", 0)}
    before, after = record({}, marks, "old"), record({}, marks, "new", **dict.fromkeys("abcdefgh", 1))
    assert changes(before, after, ()).caveats == [f"{key} is 1, and was not set." for key in "abcdefgh"]
    assert remarks(before, after) == ["Goldens were drawn by old; this render by new."]


@pytest.mark.parametrize(
    ("before", "after", "stock", "fails"),
    [
        ({"w.1.tags.1": "a"}, {"w.1.tags.1": "a", "w.1.tags.2": "b"}, ["w.1.tags.2"], True),
        ({"w.1.tags.1": "a", "w.1.tags.2": "b"}, {"w.1.tags.1": "a"}, [], True),
        ({"w.1.name": "a", "w.2.name": "b"}, {"w.1.name": "b", "w.2.name": "a"}, [], True),
        ({"w.1.name": "a"}, {"w.1.name": "a", "w.2.name": "b"}, ["w.2.name"], True),
        ({"lead": []}, {"lead.1": "a"}, ["lead.1"], True),
        ({"lead.1": "a"}, {"lead": []}, [], True),
        ({"clip.file": "a.mp4"}, {"clip": None}, ["clip"], True),
        ({}, {"logo": "a.png"}, [], True),
        ({}, {"added": "a", "list.1": "b"}, ["added", "list.1"], False),
        ({"w.1.name": "a"}, {"w.1.name": "a", "w.1.fit": "cover"}, ["w.1.fit"], False),
        ({"unset": None}, {"unset": "now a default"}, ["unset"], False),
        ({"removed": "a", "list.1": "b"}, {}, [], False),
        ({"logo": "a.png"}, {"logo.file": "a.png"}, [], False),
    ],
)
def test_a_users_change_fails_and_a_releases_does_not(before, after, stock, fails):
    found = changes(record({}, {}, **before), record({}, {}, **after), stock)
    assert (bool(found.differences), found.caveats) == (fails, [])


@pytest.mark.parametrize("name", ["film", "notes"])
def test_a_record_of_version_1_passes_and_an_update_migrates_it(run, name):
    shutil.copy(DATA / "goldens-v1" / f"{name}.toml", "film.toml")
    Image.new("RGB", (32, 32), "red").save("me.png")
    run("check", "--update", "--size", "160x90")
    current = (GOLDENS / "goldens.json").read_text()
    shutil.copy(DATA / "goldens-v1" / f"{name}.json", GOLDENS / "goldens.json")
    done = run("check")
    assert done.status == 0, done.out
    added = "team.2.portrait.file=me.png" if name == "film" else "notes.7.picture=me.png"
    assert f'{added.split("=")[0]} is "me.png", and was not set.' in run("check", "--set", added).out
    assert run("check", "--update").status == 0
    assert json.loads((GOLDENS / "goldens.json").read_text())["files"] == json.loads(current)["files"]


def test_a_file_is_known_by_its_contents_wherever_it_lies(run):
    Path("a").mkdir()
    shutil.copy(DATA / "goldens-v1/film.toml", "a")
    Image.new("RGB", (32, 32), "red").save("a/me.png")
    run("check", "--script", "a/film.toml", "--update", "--size", "160x90")
    shutil.move("a", "b")
    assert run("check", "--script", "b/film.toml").status == 0
    Image.new("RGB", (32, 32), "blue").save("b/me.png")
    done = run("check", "--script", "b/film.toml")
    assert done.status == 1 and done.out.startswith("The file of team.1.portrait")


def test_an_added_tag_fails_though_no_golden_shows_it(check):
    done = check("--set", "works.1.tags.4=Sound")
    assert done.status == 1 and done.out.startswith('works.1.tags.4 is "Sound", and was not set.')


def test_only_goldens_are_replaced(check):
    Path("mine").mkdir()
    Image.new("RGB", (480, 270)).save("mine/about.webp", lossless=True)
    shutil.rmtree("out")
    before = stamps()
    for arguments, cause in (
        ("--update --goldens mine", "not a file that codescan-render wrote"),
        ("--against goldens/film --out goldens/film/goldens.html", "this command reads that file"),
        ("--update --goldens new --out new/goldens.html", "would replace a file of the goldens"),
    ):
        done = check(*arguments.split())
        assert done.status == 2 and cause in done.err
    assert stamps() == before and sorted(map(str, Path().iterdir())) == ["film.toml", "goldens", "mine"]
    assert list(Path("mine").iterdir()) == [Path("mine/about.webp")]
    # A golden with no signature is known by the record.
    shutil.copy("mine/about.webp", GOLDENS)
    assert check("--update").out.startswith("Rewrote 1: about")


def test_a_failed_check_says_so_and_how_to_accept_it_in_its_page_and_summary(check, page):
    edit("film.toml", "hold = 2 ", "hold = 2.5 ")
    assert check().status == 1
    page.goto(Path("out/diff/index.html").absolute().as_uri())
    summary = Path("out/diff/summary.md").read_text()
    for text in page.inner_text("header"), summary:
        assert "The check failed" in text and "--update" in text
    assert "`mean` (limit: 1.5) is the difference, averaged over the frame." in summary
    assert check("--update").status == 0
    assert "has accepted these changes" in Path("out/diff/summary.md").read_text()
    assert check().status == 0
    assert "--update" not in Path("out/diff/summary.md").read_text()


@pytest.mark.parametrize(
    ("renderers", "options", "chosen"),
    [
        (["Radeon", "llvmpipe"], [], "llvmpipe"),
        (["Radeon", "llvmpipe"], ["--device", "gpu"], "Radeon"),
        (["Apple M2"], [], "Apple M2"),
    ],
)
def test_the_default_device_is_the_cpu_where_there_is_one(run, monkeypatch, renderers, options, chosen):
    def stop(*arguments):
        raise BadInput(f"drawing on {arguments[-1].renderer}")

    listed = [Driver(index, renderer, "4.1") for index, renderer in enumerate(renderers)]
    monkeypatch.setattr("codescan_render.gl.platform.context.drivers", lambda: listed)
    monkeypatch.setattr("codescan_render.render.devices.trial_result", lambda _: SimpleNamespace(fault=None))
    monkeypatch.setattr("codescan_render.review.goldens.check.Check", stop)
    Path("film.toml").write_text(SCRIPT)
    assert f"drawing on {chosen}" in run("check", *options).err
