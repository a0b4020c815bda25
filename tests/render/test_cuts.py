"""What a cut film shows, and when. Frames are compared by their descriptions, which is all that drawing reads."""

import math
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image
from render.cutting import SIZE, film, frames_at, visit_times, write
from script.directing import moments_at, project, script

from codescan_render import BadInput
from codescan_render.core.limits import MAX_CUTS, MAX_KEYS
from codescan_render.films.codescan.page.ring import front_slot
from codescan_render.project.project import Project, Request
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.render.exposure import Dissolve, Shutter
from codescan_render.render.sources import SourceCache
from codescan_render.review.goldens.settings import flattened
from codescan_render.script.animation import LookAnimation
from codescan_render.script.keys import KeyClock
from codescan_render.script.overrides import Overrides
from codescan_render.script.references import setting_at
from codescan_render.script.tempo import Tempo

CAMERA = "from = 3, length = 1, camera = {{ position = [[0, 1, 3], [1, 1, 3]], look_at = [0, 1, 0]{} }}"


def spans(project):
    return {name: (float(start), float(end)) for name, start, end in project.shots.values()}


@pytest.mark.parametrize(
    ("cut", "length", "first", "second"),
    [
        ('from = "room", length = 1', 1, 2.5, 2.6),
        ('from = "room\xa0+ 0.5", to = "flight"', 1, 3, 3.1),
        ('to = "end", length = 2', 2, 4, 4.1),
        ('shot = "flight", speed = 2', 1, 4, 4.2),
        ('shot = "flight", length = 0.5', 0.5, 4, 4.1),
        ("from = 3, to = 4, length = 4", 4, 3, 3.025),
        ("from = 3, length = 1, speed = 0", 1, 3, 3),
    ],
)
def test_a_cut_shows_the_visit_from_its_start_at_its_speed(cut, length, first, second):
    cut = film(cut)
    assert cut.duration == length and visit_times(cut, 0, 0.1) == [[first], [second]]


def test_a_cut_with_no_start_takes_up_where_the_last_picture_left_off():
    cut = film("from = 3, length = 1", "card = {}, length = 1", "length = 1")
    assert visit_times(cut, 2) == [[4]]


def test_plain_and_slow_cuts_have_the_uncut_films_frames_in_any_order():
    cut = film("from = 4.5, length = 1", "from = 3, length = 1, speed = 0.25")
    assert repr(frames_at(cut, 1.1, 0, 0.9, 1)) == repr(frames_at(film(), 3.025, 4.5, 5.4, 3))
    assert frames_at(cut, 1)[0].scene != frames_at(cut, 1.1)[0].scene


@pytest.mark.parametrize("first_beat", ["0", "0.37"])
def test_sixteen_one_bar_cuts_each_start_within_half_a_frame_of_their_bars(first_beat):
    cut = film(*['from = 3, length = "1 bar"'] * 16, more=f"bpm = 128\nfirst_beat = {first_beat}", fps="29.97")
    ends = [shot.end for shot in cut.shots.values()]
    bars = [Fraction(first_beat) + Fraction(240, 128) * bar for bar in range(1, 17)]
    assert cut.fps == Fraction(30000, 1001) and all((end * cut.fps).denominator == 1 for end in ends)
    assert max(abs(end - bar) for end, bar in zip(ends, bars, strict=True)) <= 1 / cut.fps / 2
    assert {time for (time,) in visit_times(cut, 0, *ends[:-1])} == {3}


def test_a_first_cut_in_seconds_is_the_lead_in_itself():
    cut = film("from = 3, length = 0.5", 'length = "2\xa0beats"', more="bpm = 120\nfirst_beat = 0.5")
    assert list(spans(cut).values()) == [(0, 0.5), (0.5, 1.5)]


def test_a_dissolve_adds_no_time_and_the_cut_before_runs_on():
    cut = film("from = 3, length = 1", "from = 5, length = 1, dissolve = 0.4")
    assert cut.duration == 2 and visit_times(cut, 0.9, 1, 1.2, 1.4) == [[3.9], [4], [4.2, 5.2], [5.4]]
    (middle,) = cut.exposures([Fraction(6, 5)])
    assert isinstance(middle, Dissolve) and middle.share == 0.5


def test_motion_blur_stays_inside_its_cut():
    cut, blur = film("from = 4, length = 0.5", "from = 3, length = 1"), Shutter(Fraction(360), 2)
    (last,) = cut.exposures([Fraction(2, 5)], blur)
    assert repr(list(last)) == repr(frames_at(film(), 4.4, 4.45))


def test_set_acts_the_visit_again_for_its_cut_alone():
    cut = film("from = 4.5, length = 1, set = { scroll.smoothing = 0.02 }", "from = 4.5, length = 1")
    (changed,), (plain,) = frames_at(film(more="scroll.smoothing = 0.02"), 4.9), frames_at(film(), 4.9)
    assert changed != plain and repr(frames_at(cut, 0.4, 1.4)) == repr([changed, plain])


def test_an_animation_is_eased_through_its_keys():
    cut = film("from = 3, length = 1, animate = { fog.density = [0.1, 0.3] }")
    densities = [frame.scene.look.fog.density for frame in frames_at(cut, 0, 0.1, 0.5)]
    assert densities == pytest.approx([0.1, 0.1056, 0.2])


@pytest.mark.parametrize("name", film_names())
def test_every_quantity_and_colour_of_the_look_can_be_animated_and_the_rest_is_refused(name):
    settings, look = film_named(name).settings(), film_named(name).look
    for key, value in flattened(settings.model_dump(by_alias=True, include=set(look))):
        keys = Overrides({key: [value, value]}, "film.toml", Path())
        try:
            animated = LookAnimation(keys, KeyClock(Fraction(1), Tempo()), settings, look).at(0.5).settings
        except BadInput as error:
            assert not isinstance(value, float) and not str(value).startswith("#") and key in str(error)
        else:
            assert setting_at(animated, key.split("."), "") == value


def test_a_second_camera_follows_its_keys_focuses_on_its_target_and_hides_the_page():
    start, middle = frames_at(film(CAMERA.format(", fov = [30, 50]")), 0, 0.5)
    assert start.overlay == () and start.scene.camera.position == (0, 1, 3) and start.scene.focus == 3
    assert middle.scene.camera.position == (0.5, 1, 3) and middle.scene.camera.fov == 40
    assert middle.scene.focus == pytest.approx(math.hypot(0.5, 3))
    (shown,) = frames_at(film(CAMERA.format(", overlay = true, focus = 2")), 0)
    assert shown.scene.focus == 2 and repr(shown.overlay) == repr(frames_at(film(), 3)[0].overlay)


def test_titles_and_captions_keep_the_films_time_across_cuts():
    Path("a.srt").write_text("1\n00:00:01,700 --> 00:00:01,900\nHello\n")
    more = 'captions = "a.srt"\ntitle = [{ text = "Hi", from = 0.5, length = 1 }]'
    cut = film(CAMERA.format(""), CAMERA.format(""), more=more)
    frames = frames_at(cut, 0.4, 0.9, 1.1, 1.5, 1.7, 1.9)
    assert [bool(frame.overlay) for frame in frames] == [False, True, True, False, True, False]


def test_a_title_that_stays_to_the_end_leaves_with_the_loops_dissolve():
    cut = film(CAMERA.format(""), more='loop = 0.4\ntitle = [{ text = "Hi", from = 0.1 }]')
    (last,) = cut.exposures([Fraction(9, 10)])
    assert last.under[0].overlay and not last.over[0].overlay and visit_times(cut, 0.9) == [[3.9, 2.9]]


@pytest.mark.parametrize("count", [3, 5])
def test_each_shares_a_total_among_however_many_works_there_are(count):
    works = ", ".join(f'{{ name = "W{n}", tags = ["Film"] }}' for n in range(count))
    title = 'title.text = { setting = "works.{n}.name" }'
    cut = film(
        f'each = "work", name = "w{{n}}", from = 3, total = 2, {title}', more=f"works = [{works}]\nclosing.work = 1"
    )
    assert list(cut.shots) == [f"w{n + 1}" for n in range(count)] and cut.duration == 2
    assert cut.programme.texts == {"cut.1.title.text": "\n".join(f"W{n}" for n in range(count))}


def test_each_member_can_be_brought_to_the_front_in_turn():
    beats = "hold = 2.5", 'scroll = "team", seconds = 0, hold = 1'
    visit = project(script(*beats, 'each = "member", click = "member {n}", seconds = 0.3, hold = 1, mark = "m{n}"'))
    team, moments = visit.production.layout.team, moments_at(visit, *visit.marks)
    assert [team.member(front_slot(moment.page.team.angle)) for moment in moments] == [*range(len(visit.settings.team))]


def test_shots_are_the_cuts_and_a_mark_is_its_first_showing():
    cut = film('shot = "flight"', 'from = "flight", length = 1', 'card = {}, length = 1, name = "flight", mark = "end"')
    assert spans(cut) == {"flight-2": (0, 2), "flight-3": (2, 3), "flight": (3, 4)}
    assert cut.marks == {"early": Fraction(1, 2), "end": Fraction(7, 2)}
    with pytest.raises(BadInput, match="no cut shows this mark"):
        cut.time_of("aside")


def test_a_duration_trims_cuts_from_the_ends_that_they_name_and_retimes_those_that_name_both():
    cuts = "from = 1, length = 2", "length = 2", 'to = "end", length = 2', 'shot = "flight"'
    cut = film(*cuts, duration=4, more='title = [{ text = "Hi", from = 6 }]')
    assert [each.trim[:3] for each in cut.programme.cuts] == [(1, 1, 1), (2, 1, 1), (5, 1, 1), (4, 1, 2)]
    assert cut.duration == 4 and cut.programme.titles[0].start == 3 and cut.take.duration == 6
    with pytest.raises(BadInput, match=r"cut\.1: fitted to the film's duration, this cut runs from 5.00 s to 8.00 s"):
        film("from = 5, length = 1", duration=3)


def test_an_output_has_its_own_cuts_and_an_inherited_duration_fits_only_cuts_that_it_was_meant_for():
    write(
        more="[output.short]\nduration = 4\ncut = [{ from = 0, length = 2 }]\n[output.teaser]\nduration = 3",
        name="a.toml",
    )

    def length(output, text="", *changes):
        Path("b.toml").write_text(f'version = 1\nextends = "a.toml"\n{text}')
        return Project(Request("b.toml", size=SIZE, output=output, set=changes)).duration

    own = "cut = [{ from = 0, length = 1 }]"
    assert [length(None, own), length("teaser", own), length("short", own)] == [1, 3, 4]
    assert [length("short", f"[output.short]\n{own}"), length("teaser", f"[output.teaser]\n{own}")] == [1, 1]
    assert length("short", "", "output.short.cut.1.from=1") == 4


def test_cuts_are_replaced_whole_and_their_paths_stay_with_their_file():
    write("from = 0, length = 1", 'card = { picture = "logo.png" }, length = 1', name="a.toml")
    Image.new("RGB", (8, 8)).save("logo.png")
    Path("client").mkdir()
    for text, count in ("", 2), ("[[cut]]\nfrom = 1\nlength = 1", 1):
        Path("client/b.toml").write_text(f'version = 1\nextends = "../a.toml"\n{text}')
        assert len(Project(Request("client/b.toml", size=SIZE)).shots) == count


def test_a_source_is_opened_again_when_one_of_its_files_changes():
    sources, request = SourceCache(), Request(write(more='theme.logo = "logo.png"'), size=SIZE)
    Image.new("RGB", (8, 8)).save("logo.png")
    first = Project(request, sources).source
    assert Project(request, sources).source is first
    Image.new("RGB", (80, 8)).save("logo.png")
    assert not Project(request, sources).inputs.outdated()


@pytest.mark.parametrize(
    ("cut", "more", "message"),
    [
        ("from = 5.5, length = 1", "", r"cut\.2: this cut runs from 5.50 s to 6.50 s of the visit, which lasts 6.00"),
        ('from = "room - 3", length = 1', "", r"cut\.2: this cut runs from -0.50 s"),
        ('from = "asid", length = 1', "", r'cut\.2\.from: there is no mark or shot "asid". Did you mean "aside"'),
        ('shot = "rom"', "", r'cut\.2\.shot: there is no shot "rom"'),
        ("from = 3, to = 2", "", r"cut\.2\.to: the cut would end at 2.00 s"),
        ("length = 0", "", r"cut\.2\.length: should be longer than nothing"),
        ("length = -1", "", r"cut\.2\.length: should be longer than nothing"),
        ('length = "0 bars"', "bpm = 120", r"cut\.2\.length: should be longer than nothing"),
        ("length = 0.01", "", r"cut\.2: this cut is too short to have a frame"),
        ("from = 1", "", r"cut\.2: say where this cut ends"),
        ('length = "1 bar"', "", r"cut\.2\.length: bars and beats need a tempo"),
        ("length = 1, speed = -1", "", r"cut\.2\.speed: should be greater than or equal to 0"),
        ("length = 1, dissolve = 2", "", r"cut\.2\.dissolve: this is longer than its cut"),
        ("length = 1, set = { fog.densty = 1 }", "", r'cut\.2\.set\.fog: unknown field "densty"'),
        ("length = 1, animate = { camera.fov = [20, 30] }", "", r"cut\.2\.animate\.camera\.fov: only the look"),
        ("length = 1, animate = { grain.noise = [true, false] }", "", r"cut\.2\.animate\.grain\.noise: only a quan"),
        ("length = 1, animate = { fog.density = [0.1, -1] }", "", r"cut\.2\.animate\.fog\.density: should be greater"),
        (f"length = 1, animate.fog.density = {[0.1] * (MAX_KEYS + 1)}", "", rf"cut\.2\.animate.*2 to {MAX_KEYS}"),
        (CAMERA.format(f", roll = {[0] * (MAX_KEYS + 1)}"), "", rf"cut\.2\.camera\.roll: .* at most {MAX_KEYS}"),
        ('length = 1, camera = { look_at = "wrk 1", orbit = [0, 0, 1] }', "", r"cut\.2\.camera\.look_at: .* nothing"),
        ('length = 1, camera = { look_at = "work 1", orbit = [0, 0, 0.001] }', "", r"cut\.2\.camera: .* inside"),
        (
            "length = 1, camera = { look_at = [0, 1, 0], position = [[0, 1, 1], [0, 1, -1.3]] }",
            "",
            r"cut\.2\.camera: the camera is inside what it looks at, 0\.4\d s into the cut",
        ),
        ('length = 1, each = "wrk"', "", r"cut\.2\.each: cannot repeat"),
        ('length = 1, card.text = { setting = "words.nope" }', "", r"cut\.2\.card\.text: there is no setting"),
        ("length = 3600, card = {}", "", "cut: the cuts last longer than the limit"),
        ("length = 1", 'title = [{ text = "Hi", from = 2 }]', r"title\.1\.from: the title would start at 2.00 s"),
        ("length = 1", "loop = 1.5", "loop: it may take at most half"),
    ],
)
def test_a_bad_cut_is_refused_with_its_place_before_the_first_frame(cut, more, message):
    with pytest.raises(BadInput, match=rf"^film\.toml, {message}"):
        frames_at(film("from = 3, length = 1", cut, more=more), 0)


def test_the_limit_on_cuts_counts_their_repeats():
    plain = ["from = 3, length = 0.1"]
    assert len(film(*plain * MAX_CUTS).shots) == MAX_CUTS
    with pytest.raises(BadInput, match=f"cut: should have at most {MAX_CUTS}"):
        film(*plain * (MAX_CUTS + 1))
    with pytest.raises(BadInput, match=rf"cut\.{MAX_CUTS}: with its repeats"):
        film(*plain * (MAX_CUTS - 1), 'each = "work", length = 0.1')


def test_a_clip_starts_from_its_first_frame_at_its_mark():
    def clips(at):
        clip = film_named("codescan").pack / next(
            name for name in film_named("codescan").files if name.endswith(".mp4")
        )
        cut = film(more=f"works.1.clip = {{ file = '{clip}', at = {at} }}")
        playlist = cut.production.stage.playlist
        own = playlist.feeds[cut.production.stage.room.screens.index(playlist.sources[0])].clip
        return [playlist.frames_at(cut.marks["early"] + after)[own] for after in (0, Fraction(1, 2))]

    first, later = clips('"early"')
    assert first == 0 < later and clips(4.5) == [first, later] != clips(0.2)
    with pytest.raises(BadInput, match=r'film\.toml, works\.1\.clip\.at: there is no mark or shot "erly"'):
        clips('"erly"')


def test_banknotes_has_titles_and_an_animated_look_but_no_second_camera():
    def notes(cut):
        Path("notes.toml").write_text(f'version = 1\nfilm = "banknotes"\n[shot.a]\nbeats = [{{ hold = 1 }}]\n{cut}')
        return Project(Request("notes.toml", size=SIZE))

    (plain,), cut = frames_at(notes(""), 0.5), "[[cut]]\nshot = 'a'\n"
    (titled,) = frames_at(notes(f"{cut}title.text = 'Hi'"), 0.5)
    assert repr(titled.scene) == repr(plain.scene) and len(titled.overlay) > len(plain.overlay)
    (animated,) = frames_at(notes(f"{cut}animate.post.navy = ['#000000', '#204060']"), 0.5)
    assert animated.scene.look.post.navy == "#102030"
    with pytest.raises(BadInput, match=r"cut\.1\.camera: this film has no second camera"):
        notes(f"{cut}camera = {{ position = [0, 1, 1], look_at = [0, 0, 0] }}")
