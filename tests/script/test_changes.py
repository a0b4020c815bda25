"""`--set` and a batch's row reach the film that is being rendered, or are refused."""

from fractions import Fraction
from pathlib import Path

import pytest
from paths import DATA
from script.directing import changed, project, script

from codescan_render import BadInput, open_film
from codescan_render.api import render_batch
from codescan_render.project.project import Request, without_unused_changes
from codescan_render.render.options import Options
from codescan_render.script.overrides import Changes, parse_changes
from codescan_render.script.reading import Script

FILM = """
cut = [{ from = 0, length = 2 }, { length = 1 }]
title = [{ text = "main" }]
[output.shares]
fps = 24
[output.titled]
title = [{ text = "titled" }, { text = "more" }]
[output.own]
cut = [{ from = 1, length = 1 }, { length = 2 }, { length = 1 }]
title = [{ text = "own" }]
audio_in = 3
"""
OUTPUTS = None, "shares", "titled", "own"
CHANGES = {
    "captions=a.srt": lambda film: film.captions.file == Path("a.srt").absolute(),
    "loop=0.5": lambda film: film.loop.seconds == 0.5,
    "title.1.text=new": lambda film: film.title[0].text == ("new",),
    "cut.2.speed=3": lambda film: film.cut[1].speed[0].value == 3,
    "audio_in=1": lambda film: film.audio_in == 1,
    "bpm=90": lambda film: film.bpm == 90,
}


@pytest.fixture
def batch(monkeypatch):
    """Checks a batch as a render would, and returns its films."""
    monkeypatch.setattr("codescan_render.api.render_files", lambda files, *_: [file.composition for file in files])

    def run(*outputs, set=(), rows=None, options=None, **request):
        Path("rows.csv").write_text(rows or "")
        out = "{name}-{output}.mp4" if rows and outputs else "{name}.mp4" if rows else None
        asked = Request(script("hold = 6", more=FILM), set=set, size="320x180", **request)
        return render_batch(asked, out, outputs, rows and "rows.csv", 0, None, None, options or Options())

    return run


@pytest.mark.parametrize("output", OUTPUTS)
@pytest.mark.parametrize("change", CHANGES)
def test_a_change_reaches_the_film_and_alters_nothing_else_in_it(output, change):
    path, (key, value) = script("hold = 6", more=FILM), change.split("=")
    before, field = Script(path).output(output), key.split(".")[0]
    for changes in parse_changes([change]), Changes([(key, value)], "row"):
        after = Script(path).varied(changes, output).output(output)
        assert CHANGES[change](after)
        assert {**dict(after), field: None} == {**dict(before), field: None}
        assert (len(after.cut), after.title[1:]) == (len(before.cut), before.title[1:])


def test_a_shipped_output_takes_captions_a_title_and_a_change_to_its_own_cuts():
    Path("a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nWords\n")
    changes = ["captions=a.srt", "title.1.text=Now", "cut.3.length=2.5", "loop=0.5"]
    film = project(output="bumper", set=changes)
    assert (film.duration, film.loop) == (7, 0.5)
    assert (film.programme.texts["captions.1"], film.programme.texts["title.1.text"]) == ("Words", "Now")


def test_a_row_reaches_each_output_and_beats_set(batch):
    films = batch("shares", "own", set=["output.own.cut.1.length=2"], rows="name;cut.1.length\na;1,5\nb;\n")
    assert [film.duration for film in films] == [2.5, 4.5, 3, 5]


def test_a_key_that_names_the_output_beats_one_that_does_not():
    path = script("hold = 6", more=FILM)
    assert project(path, output="own", set=["output.own.loop=1", "loop=2"]).loop == 1


@pytest.mark.parametrize(
    ("change", "more", "cause"),
    [
        ("output.own.fps=12", {}, 'the output "own" is not being rendered'),
        ("output.onw.camera.fov=50", {"output": "own"}, 'the output "onw" is not being rendered'),
        ("upright.camera.fov=50", {}, "the picture is not upright"),
        ("assets=elsewhere", {"assets": DATA / "probe"}, "--assets overrides it"),
        ("shot.about.beats.2.hold=1", {"take": DATA / "tour.json", "path": "codescan"}, "--take is played in place"),
        ("fog.density=0", {"set": ["cut=[{ length = 1, set.fog.density = 1 }]"]}, 'each cut\'s own "set"'),
    ],
)
def test_a_change_that_reaches_nothing_is_refused(change, more, cause):
    options = {"path": script("hold = 6", more=FILM), **more, "set": [*more.get("set", ()), change]}
    with pytest.raises(BadInput, match=rf"^--set, {change.split('=')[0]}: this would change nothing, since {cause}"):
        project(**options)


def test_a_change_need_reach_only_one_film_of_a_batch(batch):
    assert [film.fps for film in batch("own", "shares", set=["output.own.fps=12"])] == [12, 24]
    with pytest.raises(BadInput, match=r"^rows.csv, row 2, output.own.fps: .* not being rendered"):
        batch("titled", "shares", rows="name,output.own.fps\na,12\n")
    with pytest.raises(BadInput, match=r"^rows.csv, row 2, output.own.crf: .* --crf overrides it"):
        batch("own", rows="name,output.own.crf\na,12\n", options=Options(crf=20))


def test_a_change_to_a_cut_passes_over_a_film_that_lacks_it_unless_all_do(batch):
    films = batch("own", "shares", set=["cut.3.speed=0.5"])
    assert [[cut.trim.speed for cut in film.programme.cuts] for film in films] == [[1, 1, 0.5], [1, 1]]
    with pytest.raises(BadInput, match=r'^--set, output.own.cut: "9" is not a place in this list. It has 3'):
        batch("own", "shares", set=["cut.9.speed=0.5"])
    with pytest.raises(BadInput, match=r"^rows.csv, row 3, output.own.cut.4.length: should be seconds"):
        batch("own", rows="name,cut.4.length\na,1\nb,long\n")


def test_the_library_opens_a_film_whose_change_is_for_an_output(batch):
    reel = open_film(script("hold = 6", more=FILM), set=["output.own.fps=12"], size="320x180")
    assert [film.fps for film in reel.render_batch(outputs=["own"])] == [12]
    with pytest.raises(BadInput, match="not being rendered"):
        reel.render()


@pytest.mark.parametrize(
    "key",
    [
        *("cut.1.length", "cut.1.from", "cut.1.dissolve", "loop", "title.1.from", "bpm", "first_beat"),
        *("cut.1.set.fog.density", "output.own.duration", "output.own.fps", "shot.only.beats.1.hold", "camera.fov"),
    ],
)
def test_a_decimal_comma_is_a_point_wherever_a_number_may_stand(key):
    def read(cell):
        found = Script(script("hold = 6", more=FILM)).varied(Changes([(key, cell)], literal=True))
        return found.direction, found.settings(2)

    number = "21,5" if key == "camera.fov" else "1,5"
    assert read(number) == read(number.replace(",", ".")) != read(number[:-2])


def test_a_comma_is_left_where_it_is_text_or_could_part_thousands():
    path = script("hold = 6", more=FILM)
    changes = ["cut.1.length=1,5 beats", "cut.1.from=only + 0,125", "title.1.text=1,5", "cut.2.set.words.menu=1,5"]
    film = changed(path, changes).output(None)
    assert (film.cut[0].length.beats, film.cut[0].start.offset.seconds) == (1.5, Fraction(1, 8))
    assert (film.title[0].text, film.cut[1].set) == (("1,5",), {"words": {"menu": "1,5"}})
    with pytest.raises(BadInput, match="'1,500'"):
        changed(path, ["cut.1.length=1,500"])


@pytest.mark.parametrize(
    ("output", "size", "viewport"),
    [("trailer", "1200x630", (1029, 540)), ("trailer", "360x640", (540, 960)), ("feed", "640x360", (1280, 720))],
)
def test_an_outputs_viewport_takes_the_shape_of_another_size(output, size, viewport):
    assert project(output=output, size=size).viewport == viewport


def test_a_viewport_of_the_wrong_shape_is_blamed_on_what_gave_it():
    with pytest.raises(BadInput, match=r"^test.toml, output.a.viewport 500x500 is not the shape"):
        project(script("hold = 1", more='output.a.viewport = "500x500"'), output="a", size=None)


def test_sound_for_a_file_that_has_none_is_refused():
    with pytest.raises(BadInput, match=r"^a\.gif: this kind of file has no sound"):
        open_film(script("hold = 1"), set=["audio=a.wav"], size="320x180").render("a.gif")


def test_a_studio_renders_an_output_without_the_changes_that_are_for_another():
    asked = Request(script("hold = 6", more=FILM), set=["output.own.fps=12", "bpm = 90", "upright.camera.fov=50"])
    assert without_unused_changes(asked).set == ("bpm = 90",)
