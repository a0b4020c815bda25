"""`extends`, which of several values wins, and files of format version 1."""

from fractions import Fraction
from pathlib import Path

import pytest
from paths import DATA
from script.directing import changed, moments_at, project, script

from codescan_render.core.errors import BadInput
from codescan_render.script.files import MAX_EXTENDS
from codescan_render.script.overrides import Changes
from codescan_render.script.reading import Script

TALL = 9 / 16


def write(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(f"version = 1\n{text}\n", encoding="utf-8")
    return Path(name)


def test_tables_merge_by_key_shots_by_name_and_paths_stay_with_their_file(tmp_path):
    write("brand/brand.toml", 'audio = "a.wav"\ntheme = { logo = "l.png", accent = "#111", ink = "#222" }')
    shots = "shot.about.beats = [{ hold = 1 }]\nshot.extra.beats = [{ hold = 2 }]"
    found = Script(write("cut/short.toml", f'extends = "../brand/brand.toml"\ntheme.ink = "#333"\n{shots}'))
    theme = found.settings(2).theme
    assert (theme.accent, theme.ink, theme.logo.resolve()) == ("#111111", "#333333", tmp_path / "brand/l.png")
    assert list(found.direction.shot) == ["room", "flight", "carousel", "team", "about", "finale", "extra"]
    assert [beat.hold for beat in found.direction.shot["about"].beats] == [1]
    delivery = found.delivery("reel")
    assert (delivery.audio.resolve(), delivery.file) == (tmp_path / "brand/a.wav", tmp_path / "cut/out/reel.mp4")
    assert found.place(("shot", "room", "beats", 1)) == "codescan.toml, shot.room.beats.2"
    assert found.origin(("audio",), "reel").folder == Path("cut/../brand")


def test_the_film_is_inherited():
    assert Script(script(more='extends = "banknotes"')).film == "banknotes"


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ('extends = "b.toml"', "b.toml, extends: .* test.toml extends b.toml extends test.toml"),
        ('extends = "codscan"', 'test.toml, extends "codscan": no such script. Did you mean "codescan"'),
        ('extends = "c.toml"', "test.toml, extends: there is no file c.toml"),
        ('extends = "codescan"\nfilm = "banknotes"', 'test.toml, film: it extends a script of "codescan"'),
        ('extends = "0.toml"', f"at most {MAX_EXTENDS} others"),
        ('extend = "codescan"', 'Did you mean "extends"'),
    ],
)
def test_a_bad_extends_is_named(more, message):
    write("b.toml", 'extends = "./test.toml"')
    for number in range(MAX_EXTENDS + 1):
        write(f"{number}.toml", f'extends = "{number + 1}.toml"')
    with pytest.raises(BadInput, match=message):
        Script(script(more=more))


def test_a_users_value_beats_every_inherited_one():
    write("base.toml", "output.reel = { audio_in = 5, bpm = 90 }")
    more = 'extends = "base.toml"\naudio_in = 1\ncamera.fov = 33\nsafe_area.top = 0.02\nsigns.lines = []'
    found = Script(script(more=more))
    chosen = found.settings(TALL, "reel")
    assert (chosen.camera.fov, chosen.safe_area.top, chosen.safe_area.bottom) == (33, 0.02, 0.16)
    assert chosen.signs.lines == found.settings(2).signs.lines == ()
    assert (found.output("reel").audio_in, found.output("reel").bpm) == (1, 90)


def test_a_script_with_its_own_shots_keeps_the_framing():
    found = Script(script("hold = 1"))
    assert (list(found.direction.shot), found.settings(TALL).camera.fov) == (["only"], 74)


@pytest.mark.parametrize("text", ["1984", "3.14", "true", "1.10", "2030-01-31", "007", "[1]", "1_000"])
def test_set_keeps_text_as_it_was_typed(text):
    keys = "works.1.name", "words.headline", "works.1.tags.1", "tall.words.menu", "output.a.words.intro"
    chosen = changed(None, [f"{key}={text}" for key in keys]).settings(TALL, "a")
    words = chosen.words
    assert {chosen.works[0].name, chosen.works[0].tags[0], words.headline, words.menu, words.intro} == {text}


def test_variants_are_independent_and_have_their_own_source_and_folder(tmp_path):
    base = changed(script("scroll = 1"), ['words.menu="1.10"'])
    pairs = [("works.6.clip", "a.mp4"), ("works.6.name", "1984"), ("shot.only.beats.1.scroll", "0.5")]
    variant = base.varied(Changes(pairs, "rows.csv, row 2", Path("rows")))
    chosen = variant.settings(2)
    assert (chosen.works[5].clip.file, chosen.words.menu) == (tmp_path / "rows/a.mp4", "1.10")
    assert [found.direction.shot["only"].beats[0].scroll for found in (base, variant)] == [1, 0.5]
    assert len(base.settings(2).works) == 5
    with pytest.raises(BadInput, match=r"^row 3, camera.fov: "):
        base.varied(Changes([("camera.fov", "wide")], "row 3")).settings(2)


def test_a_refusal_names_the_source_of_the_very_key():
    with pytest.raises(BadInput, match=r"^test.toml, team.2.name: too long"):
        project(script(more=f'team.2.name = "{"W" * 900}"'), set=["team.1.name=Fine"])
    with pytest.raises(BadInput, match=r"gone.png: .* It is named by --set, theme.logo\.$"):
        project(script(more='theme.ink = "#111"'), set=["theme.logo=gone.png"])


@pytest.mark.parametrize("name", ["init", "brand"])
def test_a_script_of_version_1_keeps_its_meaning(name):
    found = Script(DATA / f"version-1/{name}.toml")
    reel, wide = found.settings(TALL, "reel"), found.settings(16 / 9)
    schedule = found.schedule(wide)
    assert [shot.end * 60 for shot in schedule.shots.values()] == [648, 1296, 1800, 2199, 2589, 3111]
    assert schedule.marks["first-work"] == Fraction(1379, 60)
    assert (wide.camera.fov, reel.camera.fov, reel.safe_area.top) == (40, 74, 0.1)
    assert found.output("feed").size == "1080x1350"
    if name == "brand":
        assert (wide.words.date, wide.theme.accent, wide.works[1].name) == ("31 / 01 / 30", "#ffb347", "Café Été")
        assert (reel.signs.lines[0].text, reel.signs.lines[0].position) == ("Made at Your Studio.", (0, 1.6, -7.6))
    else:
        assert found.direction.assets == DATA / "version-1/pack"


def test_a_take_of_version_1_keeps_its_meaning(caplog):
    film = project(take=DATA / "version-1/take.json")
    assert (film.duration, caplog.text) == (6, "")
    assert [moment.scene.front for moment in moments_at(film, 4, 4.9, 6)] == [0, 1, 2]


def test_events_after_a_takes_end_are_pointed_out(caplog):
    Path("a.json").write_text('{"version": 1, "duration": 1, "events": [{"t": 1}, {"t": 2}, {"t": 3}]}')
    assert project(take="a.json").duration == 1
    assert "a.json, events[1]: at 2 s, this is after the take's end at 1 s" in caplog.text
