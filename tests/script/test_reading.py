"""Scripts and takes as files: what they may say, what overrides what, and how they are refused."""

import json
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from script.directing import changed, project, script

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.films.codescan.settings import Settings
from codescan_render.protocol.events import Event
from codescan_render.script.beats import Beat
from codescan_render.script.reading import Script, find_script
from codescan_render.script.schedule import Schedule
from codescan_render.script.tables import SHAPES, Direction, Output
from codescan_render.timeline.take import Take, read_take

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def read(path, *changes, aspect=16 / 9, output=None):
    found = changed(path, changes)
    Schedule(found.direction.shot, found.source)
    return found.settings(aspect, output)


@pytest.mark.parametrize(
    ("beat", "message"),
    [
        ("scrol = 0.5", r'test.toml, shot.only.beats.2: unknown field "scrol". Did you mean "scroll"\?'),
        ("scroll = 2", "beats.2.scroll: should be a landmark's name or a progress from 0 to 1, not 2"),
        ("hold = -1", "beats.2.hold: should be greater than or equal to 0"),
        ("hold = true", "beats.2.hold: should be a valid number"),
        ("hold = nan", "beats.2.hold: should be a finite number"),
        ("move = [0.5, 3]", "beats.2.move: should be a target's name, a point"),
        ('hover = "ring", click = "next"', 'one hand cannot "hover" and "click"'),
        ('drag = "ring"', 'needs "by"'),
        ("hold = 1, throw = true", '"throw" goes with a "drag"'),
        ("seconds = 2", 'To wait, write "hold"'),
        ('mark = "idle"', "this beat does nothing"),
        ('hold = 1, mark = "2nd"', '"2nd" cannot be a name'),
        ('hold = 1, mark = "first"', 'an earlier beat has the mark "first"'),
        ("hold = 1, at = 0", "beats.2: cannot start at 0 s"),
        ("hold = 3600", "longer than the limit"),
    ],
)
def test_a_bad_beat_is_named(beat, message):
    with pytest.raises(BadInput, match=message):
        read(script('hold = 1, mark = "first"', beat))


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("[shots.a]", r'test.toml: unknown field "shots". Did you mean "shot"\?'),
        ("model = 'a.glb'", 'test.toml: "codescan" has no setting "model".* Put film = "scene" at the top'),
        ("[camera]\nfvo = 3", r'test.toml, camera: unknown field "fvo". Did you mean "fov"\?'),
        ("[tall]\ncamera.fov = 500", "test.toml, tall.camera.fov: should be less than or equal to 140"),
        ("[output.a]\nsise = 1", r'test.toml, output.a: unknown field "sise". Did you mean "size"\?'),
        ("[output.a]\ntheme.ink = 'redd'", 'test.toml, output.a.theme.ink: "redd" is not a colour'),
        ("works = [{ name = 'a' }, { name = 3 }, { name = 'c' }]", "works.2.name: should be text in quotes, not 3"),
        ("works = [{ name = 'a' }]", "works: should have at least 3 items, not 1"),
        ("works.0.name = 'a'", 'test.toml, works: "0" is not a place in this list. It has 5 items, counted from 1'),
        ("signs.lines.9.text = 'a'", 'test.toml, signs.lines: "9" is not a place'),
        ("film = 'codscan'", r'test.toml, film: .* Did you mean "codescan"\?'),
        ("upright = 3", "test.toml, upright: should be a table"),
        ("words =\xa01", r"test.toml: not TOML. .*line 2.*'words =\\xa01'"),
    ],
)
def test_a_bad_setting_is_named(more, message):
    with pytest.raises(BadInput, match=message):
        read(script(more=more))


@pytest.mark.parametrize(("text", "message"), [("", "version = 1"), ("version = 2", "version: should be 1, not 2")])
def test_the_version_is_required(text, message):
    Path("a.toml").write_text(text)
    with pytest.raises(BadInput, match=message):
        read(Path("a.toml"))


def test_a_setting_that_the_film_refuses_is_traced_to_its_file():
    with pytest.raises(BadInput, match=r'^test.toml, team.2.name: .* has no "Ж"'):
        project(script(more='team.2.name = "Ж"'))


def test_later_layers_win_and_keep_what_they_leave_out():
    layers = "camera = { fov = 41, pitch = 0.1 }\nupright.camera.fov = 42\ntall.camera.fov = 43\nsquare.camera.fov = 44"
    path = script("hold = 1", more=f"{layers}\noutput.a.camera.fov = 45")
    assert [read(path, aspect=aspect).camera.fov for aspect in (16 / 9, 4 / 5, 9 / 16, 1)] == [41, 42, 43, 44]
    assert read(path, aspect=9 / 16, output="a").camera.fov == 45
    camera = read(path, "camera.fov=46", aspect=9 / 16, output="a").camera
    assert (camera.fov, camera.pitch, camera.near) == (46, 0.1, 0.1)


def test_set_reads_toml_or_else_text():
    changed = read(
        None,
        *("works.2.name=Two words", 'works.2.tags=["a", "b"]', "works.6.name=Sixth", "theme.accent=#F00"),
        *("words.tally=1 # of 3", "words.fps=24", "words.menu=", "words.intro=a=b", "words.date=2030-01-31"),
    )
    assert [work.name for work in changed.works] == ["Stride", "Two words", "Kestrel", "Meridian", "Marlow", "Sixth"]
    assert (changed.works[1].tags, changed.theme.accent) == (("a", "b"), "#ff0000")
    words = changed.words
    assert (words.tally, words.fps, words.menu, words.intro, words.date) == (
        "1 # of 3",
        "24",
        "",
        "a=b",
        "31 / 01 / 30",
    )
    with pytest.raises(BadInput, match="write KEY=VALUE"):
        read(None, "camera.fov")


def test_set_reaches_into_beats_and_footage():
    path = script('hold = 1, mark = "kept"', more='works.1.clip = { file = "a.mp4", in = 2 }')
    beat = changed(path, ["shot.only.beats.1.hold=3"]).direction.shot["only"].beats[0]
    assert (beat.hold, beat.mark) == (3, "kept")
    clip = read(path, "works.1.clip.glow=0.5").works[0].clip
    assert (clip.file.name, clip.start, clip.glow) == ("a.mp4", 2, 0.5)


def test_paths_are_relative_to_where_they_were_written(tmp_path):
    Path("far").mkdir()
    path = script(more='audio = "a.wav"\ntheme.logo = "l.png"\noutput.a = { file = "a.mov", audio_in = 2 }')
    found = changed(path.rename("far/test.toml"), ["closing.still=s.png"])
    delivery, chosen = found.delivery("a"), found.settings(2)
    assert (delivery.audio, delivery.file, delivery.audio_in) == (tmp_path / "far/a.wav", tmp_path / "far/a.mov", 2)
    assert (chosen.theme.logo, chosen.closing.still.file) == (tmp_path / "far/l.png", tmp_path / "s.png")
    assert Script(find_script(None)).delivery("reel").file == tmp_path / "out/reel.mp4"


def test_the_command_line_overrides_an_output():
    path = script("hold = 4", more='grain.noise = false\noutput.a = { size = "90x160", fps = 29.97, duration = 2 }')
    film = project(path, output="a", size=None, default_fps=25)
    assert (film.size, film.fps, film.duration) == ((90, 160), Fraction(30000, 1001), 2)
    assert (film.settings.grain.noise, film.settings.overlay.cursor) == (False, True)
    film = project(path, output="a", fps="24", duration="3", cursor=False)
    assert (film.size, film.fps, film.duration) == ((320, 180), 24, 3)
    assert not film.settings.overlay.cursor
    assert project(path, default_fps=25).fps == 25


def test_a_take_has_its_folders_script_unless_told_otherwise():
    path = script("hold = 4", more="camera.fov = 50").rename("film.toml")
    Path("a.json").write_text('{"version": 1, "duration": 1.6666666666666667, "events": []}')
    bare, dressed = project("none", take="a.json"), project(take="a.json")
    assert (bare.name, bare.script, bare.settings.camera.fov) == ("codescan", None, 40)
    assert (dressed.name, dressed.shots, dressed.settings.camera.fov) == ("film", {}, 50)
    assert len(bare.frame_numbers()) == 100
    path.unlink()
    assert project(take="a.json").settings == bare.settings == Settings()


def test_files_saved_on_windows_read_the_same():
    def on_windows(text):
        Path("windows").write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
        return Path("windows")

    text = find_script("codescan").read_text(encoding="utf-8").replace("[words]", '[words]\nheadline = """Café\nÉté"""')
    assert Script(on_windows(text)).direction.shot == Script(find_script("codescan")).direction.shot
    assert read(on_windows(text)).words.headline == "Café\nÉté"
    take = Take(version=1, duration=1, events=(Event(t=0, zoom=1.1), Event(t=0.5, pointer=None, key="Escape")))
    assert read_take(on_windows(take.to_json()), Inputs()) == take


def test_a_take_names_an_event_by_its_index():
    Path("a.json").write_text('{"version": 1, "duration": 1, "events": [{"t": 0}, {"t": 0, "scrol": 1}]}')
    with pytest.raises(BadInput, match=r'a.json, events\[1\]: unknown field "scrol". Did you mean "scroll"\?'):
        read_take(Path("a.json"), Inputs())


def anything(keys):
    leaves = (
        st.booleans() | st.integers(-2, 9) | st.integers() | st.floats() | st.text(max_size=6) | st.sampled_from(keys)
    )
    return st.recursive(
        leaves, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(keys), inner), max_leaves=6
    )


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return repr(value) if isinstance(value, float) else json.dumps(value, ensure_ascii=False)


PLACES = [
    *Settings.field_names(),
    *Direction.field_names(),
    *SHAPES,
    *(f"output.a.{key}" for key in Output.field_names()),
    *(f"shot.only.beats.1.{key}" for key in Beat.field_names()),
    *("shot.only.beats", "works.1.clip", "closing.still", "signs.lines", "theme.logo", "words.lead"),
]


@seeded
@given(place=st.sampled_from(PLACES), value=anything(["1", "2", "name", "file", "beats", "hold", "only", "~x"]))
def test_any_value_anywhere_in_a_script_is_read_or_refused(place, value):
    with suppress(BadInput):
        read(script(more=f"{place} = {as_toml(value)}"))
    with suppress(BadInput):
        read(script("hold = 1"), f"{place}={as_toml(value)}")


@seeded
@given(st.dictionaries(st.sampled_from(list(Event.field_names())), st.none() | anything(["up", "Escape", "t"])))
def test_any_event_is_read_or_refused(event):
    Path("a.json").write_text(json.dumps({"version": 1, "duration": 1, "events": [{"t": 0} | event]}))
    with suppress(BadInput):
        read_take(Path("a.json"), Inputs()).by_tick()


shares = st.floats(0, 1)
fields = {"scroll": shares, "pointer": st.none() | st.tuples(shares, shares), "zoom": st.floats(0.5, 2)}


@seeded
@given(st.lists(st.fixed_dictionaries({"t": st.floats(0, 60)}, optional=fields), max_size=5))
def test_a_take_is_read_back_as_it_was_written(events):
    take = Take(version=1, duration=60, events=tuple(Event(**event) for event in events))
    Path("a.json").write_text(take.to_json())
    back = read_take(Path("a.json"), Inputs())
    assert (back, [event.moves for event in back.events]) == (take, ["pointer" in event for event in events])
