"""Everyday edits, each of which must leave alone a part of the film that is easy to damage."""

import re
import shutil
from pathlib import Path

import pytest
from PIL import Image
from render.cutting import write
from studio.directing import SCRIPT, SHORT, Desk, written
from studio.random_scripts import RATES

from codescan_render import BadInput, open_film
from codescan_render.overlay.fonts import SERIF
from codescan_render.script.starter import start_film
from codescan_render.studio.camera_tool import CameraKey, CameraTool
from codescan_render.studio.document import value_at
from codescan_render.studio.edits.titles import title_boxes
from codescan_render.studio.script_file import Conflict

EACH = 'each = "work", from = 3, total = 2.5, camera = { look_at = "work {n}", orbit = [0, 0, 2] }'
WORKS = "".join(f'\n# About {name}.\n[[works]] # {name}.\nname = "{name}" # Short.\n' for name in "ABCD")


def frames(*numbers, **request):
    project = open_film(**{"fps": 10, "size": "160x90"} | request).project
    times = (number / project.fps for number in numbers or project.frame_numbers()[::4])
    return [repr(exposure) for exposure in project.exposures(times)]


@pytest.mark.parametrize("fps", RATES)
def test_a_title_starts_on_the_frame_at_which_it_was_added(fps):
    desk = Desk(SHORT, fps=fps, size="160x90")
    for frame in 31, 32, 33:
        desk.edit("add title", frame=frame)
    assert [title["start"] for title in desk.film["titles"]] == [31, 32, 33]
    assert [times.start * desk.project.fps for times in desk.project.programme.title_times] == [31, 32, 33]


def test_one_repeat_can_go_alone_or_with_the_others():
    write(EACH, "from = 4, length = 0.5")
    desk, before = Desk(size="160x90"), frames(2, 12, 22, 27)
    assert [cut["source"] for cut in desk.film["cuts"]] == [0] * 5 + [1]
    desk.edit("remove", index=1)
    assert len(desk.cuts) == 5 and frames(2, 7, 17, 22) == before
    desk.edit("undo")
    desk.edit("remove", index=1, repeats=True)
    assert len(desk.cuts) == 1 and frames(2) == before[-1:]


def test_a_second_click_on_remove_is_not_for_the_cut_that_took_its_place():
    write(*["from = 3, length = 0.5"] * 3)
    desk = Desk()
    seen = desk.film["version"]
    desk.edit("remove", index=0)
    with pytest.raises(Conflict):
        desk.edit("remove", index=0, seen=seen)
    assert len(desk.cuts) == 2


@pytest.mark.parametrize("target", ["work 2", "Halcyon"])
def test_a_key_that_is_set_on_a_repeat_keeps_its_number(target):
    write(EACH)
    Desk().edit("camera", frame=7, aims=[CameraKey(look_at=target, orbit=(9, 3, 2))])
    assert written()["cut"][0]["camera"] == {"look_at": "work {n}", "orbit": [9, 3, 2]}


def test_a_camera_and_a_beat_follow_their_work_through_a_new_name_and_a_new_place():
    script = SHORT.replace("move = [0.3, 0.5]", 'move = ["Halcyon", "any set"]')
    desk = Desk(f"{script}[[cut]]\nfrom = 3\nlength = 1\n")
    desk.edit("camera", frame=0, aims=[CameraKey(look_at="Halcyon", orbit=(9, 3, 2))])
    position = desk.workspace.version.exposures([0])[0][0].scene.camera.position
    # On its way, the name is empty, and then that of another work.
    for name in "", "Stride", "Stride Two":
        desk.edit("set", "works.2.name", name, gesture="typing")
        assert desk.workspace.version.exposures([0])[0][0].scene.camera.position == position
    desk.edit("move item", "works", index=1, to=0)
    assert written()["cut"][0]["camera"]["look_at"] == desk.film["values"]["works"][0]["name"] == "Stride Two"


@pytest.mark.parametrize("cuts", [[], ["from = 2.5, length = 1", 'to = "early"']])
def test_trimming_an_output_that_has_a_duration_changes_only_that_cut_of_that_output(cuts):
    write(*cuts, more="[output.teaser]\nduration = 2.9")
    desk, main = Desk(output="teaser", size="160x90"), frames()
    (_, _, end), count = desk.cuts[0], desk.film["count"]
    teaser = frames(0, end - 4, end, count - 1, output="teaser")
    desk.edit("trim", index=0, edge="end", frame=end - 3)
    assert frames() == main and frames(0, end - 4, end - 3, count - 4, output="teaser") == teaser


def test_a_setting_and_a_list_of_one_output_leave_the_others_alone():
    desk, scope = Desk(output="reel"), ["output", "reel"]
    before = [open_film(output=name).project.settings for name in (None, "feed")]
    desk.edit("set", "works.2.name", "Ours", scope=scope)
    desk.edit("add item", "works", scope=scope)
    desk.edit("remove item", "signs.lines", index=1, scope=scope)
    assert [open_film(output=name).project.settings for name in (None, "feed")] == before
    assert (len(desk.film["values"]["works"]), len(desk.film["values"]["signs"]["lines"])) == (6, 1)


def test_a_list_that_all_outputs_share_keeps_what_each_shape_says_of_its_items():
    desk = Desk(output="reel")
    signs = [open_film(output=name).project.settings.signs.lines for name in (None, "reel")]
    desk.edit("move item", "signs.lines", index=0, to=1)
    assert [open_film(output=name).project.settings.signs.lines[::-1] for name in (None, "reel")] == signs
    assert signs[0] != signs[1]


@pytest.mark.parametrize("output", [None, "tall"])
def test_a_take_plays_in_a_film_with_cuts_and_is_trimmed_as_an_output_of_its_own(output):
    tall = '[output.tall]\nfile = "tall.mp4"\nfps = 10\nfog.density = 0.2'
    write('from = "early", length = 1', more=f'title = [{{ text = "Late", from = "early" }}]\n{tall}')
    Path("takes").mkdir()
    Path("takes/2 go.json").write_text('{"version": 1, "duration": 3.02, "events": []}')
    desk, scripted = Desk(size="160x90"), frames()
    desk.show(output, "takes/2 go.json")
    whole = frames(0, 27, 30, take="takes/2 go.json", uncut=True, output=output)
    assert desk.cuts == [("take", 0, 31)]
    desk.edit("trim", index=0, edge="start", frame=27)
    assert frames() == scripted and frames(0, 3, output=desk.film["output"]) == whole[1:]
    assert open_film(output=desk.film["output"]).project.delivery.file is None
    desk.edit("undo")
    assert (desk.film["output"], desk.film["take"], desk.film["count"]) == (output, "takes/2 go.json", 31)
    with pytest.raises(BadInput, match="never reaches"):
        desk.show(output, "takes/2 go.json", uncut=False)


def test_a_reset_takes_out_only_its_own_key():
    write('card.text = "Hello", length = 1', more='[palette]\nbackground = "ivory"\naccent = "red"')
    desk = Desk()
    desk.edit("set", "palette.accent")
    desk.edit("set in cut", "card.text", index=0)
    assert (written()["palette"], written()["cut"]) == ({"background": "ivory"}, [{"card": {}, "length": 1}])
    desk.edit("set", "palette.background")
    assert "palette" not in written()


def test_removing_an_item_leaves_the_comments_and_the_last_sign_leaves_none():
    desk = Desk(SHORT + WORKS)
    desk.edit("remove item", "works", index=3)
    assert SCRIPT.read_text() == SHORT + WORKS.replace('[[works]] # D.\nname = "D" ', "# D.\n")
    for _ in range(2):
        desk.edit("remove item", "signs.lines", index=0)
    assert desk.film["values"]["signs"]["lines"] == []
    desk.edit("add item", "signs.lines")
    assert len(desk.film["values"]["signs"]["lines"]) == 1


def test_a_work_that_moves_takes_its_comments_and_the_packs_clip_with_it():
    desk = Desk(SHORT + WORKS)

    def clips():
        shown = (desk.project.production.pictures()[f"works.{place}.clip"].value for place in range(1, 5))
        return [getattr(clip, "file", clip).read_bytes() for clip in shown]

    first, second, *rest = clips()
    desk.edit("move item", "works", index=1, to=0)
    assert clips() == [second, first, *rest] and written()["works"][0]["clip"].startswith("media/")
    assert re.findall("# About (.)", SCRIPT.read_text()) == [work["name"] for work in written()["works"]] == [*"BACD"]


def test_a_new_file_keeps_the_other_keys_of_its_table():
    for name in "old.png", "new.png":
        Image.new("RGB", (8, 8)).save(name)
    cut = 'clip = { setting = "works.1.clip", zoom = 2 }, length = 1'
    write(cut, more='works.1.clip = { file = "old.png", fit = "contain", in = 0 }')
    desk = Desk()
    desk.edit("set", "works.1.clip", "new.png")
    desk.edit("set in cut", "clip", "old.png", index=0)
    assert written()["works"]["1"]["clip"] == {"file": "new.png", "fit": "contain", "in": 0}
    assert written()["cut"][0]["clip"] == {"file": "old.png", "zoom": 2}


@pytest.mark.parametrize("script", [SHORT, None])
def test_text_that_is_refused_leaves_no_fragment_and_no_step(script):
    desk = Desk(script)
    desk.edit("set", "fog.density", 0.2)
    desk.edit("undo")
    for text in "de", "deu":
        desk.edit("set", "fonts.language", text, gesture="typing")
    with pytest.raises(BadInput, match="not a language tag"):
        desk.edit("set", "fonts.language", "deutsch", gesture="typing")
    assert [path.read_text() for path in Path().iterdir()] == [script] * bool(script)
    assert (desk.editor.state["undo"], desk.editor.state["redo"]) == (None, "fog.density")


def test_a_change_that_turns_out_not_to_play_is_taken_back():
    desk = Desk(script := SHORT.replace("move = [0.3, 0.5]", 'hover = "any work"'))
    desk.edit("set", "camera.pitch", 1.5, gesture="sliding")
    desk.finish()
    assert SCRIPT.read_text() == script and desk.workspace.problem is None
    assert re.match(r"Your change to camera\.pitch was taken back\. film\.toml, shot\.room", *desk.notices)


def test_the_page_is_told_when_a_shared_change_stops_another_output():
    desk = Desk(f'{SHORT}{WORKS}[[output.own.cut]]\nlength = 1\nclip.setting = "works.4.clip"\n')
    desk.edit("remove item", "works", index=3)
    desk.finish()
    assert re.match(r"This change keeps own from playing\. .*works\.4", *desk.notices)


@pytest.mark.parametrize("slip", ["[tone", "[tone]\nexposure = -1", "[shot.late]\nbeats = [{ hover = 'closing set' }]"])
def test_a_slider_and_an_editor_that_breaks_and_mends_the_script_both_have_their_way(slip):
    desk = Desk(SHORT)
    desk.edit("set", "fog.density", 0.1, gesture="sliding")
    SCRIPT.write_text((broken := SCRIPT.read_text()) + slip)
    for value in 0.2, 0.3:
        desk.edit("set", "fog.density", value, gesture="sliding")
        desk.finish()
    assert desk.workspace.problem
    SCRIPT.write_text(f"{broken}[tone]\nexposure = 2\n")
    desk.editor.reload()
    assert (written()["fog"], written()["tone"]) == ({"density": 0.3}, {"exposure": 2})
    assert not desk.editor.state["waiting"]


@pytest.mark.parametrize(
    ("film", "changes"),
    [
        ("codescan", {"words.headline": "A", "words.menu": "B", "palette.accent": "red", "works.2.name": "C"}),
        ("codescan", {"signs.lines.2.text": "A", "signs.fit": False, "theme.logo_size": 2, "team.1.name": "B"}),
        ("banknotes", {"grid.seed": 3, "notes.2.name": "A", "palette.accent": "red"}),
    ],
)
def test_the_templates_examples_can_be_switched_on_after_changes_on_the_page(film, changes):
    start_film(Path(), film)
    template, desk = SCRIPT.read_text(), Desk(duration=20)
    for key, value in changes.items():
        desk.edit("set", key, value)
    edited = SCRIPT.read_text()
    # Those that name a file are left, since the files are not there.
    SCRIPT.write_text(re.sub(r'(?m)^# ?(?=\[|\w+ = |  [{#]|\]$)(?!.*\w\.(png|ttf|mov|mp4|jpg)")', "", edited))
    settings = Desk().film["values"]
    assert settings["palette"]["background"] in template and "#[" not in SCRIPT.read_text()
    for key, value in changes.items():
        assert value_at(settings, key.split(".")) == {"red": "#ff0000"}.get(value, value)

    SCRIPT.write_text(template)
    desk = Desk(duration=20)
    for value in "red", None:
        desk.edit("set", "palette.accent", value)
    assert SCRIPT.read_text().replace("#[palette]", "# [palette]") == template.replace("#[palette]", "# [palette]")


def test_keys_that_say_the_same_thing_replace_each_other():
    write('shot = "room"')
    desk = Desk()
    for key, value, table in (
        ("from", 3, {"from": 3, "length": 1.5}),
        ("to", "early", {"from": 3, "length": 1.5, "to": "early"}),
        ("speed", 2, {"from": 3, "length": 1.5, "speed": 2}),
        ("shot", "room", {"shot": "room", "length": 1.5, "speed": 2}),
    ):
        desk.edit("set in cut", key, value, index=0)
        assert written()["cut"] == [table]


def test_a_fallback_font_is_added_by_its_file():
    shutil.copy(SERIF, "serif.ttf")
    desk = Desk(SHORT)
    desk.edit("add item", "fonts.fallback", "serif.ttf")
    desk.edit("set", "fonts.fallback.1.roles", ["display"])
    assert written()["fonts"] == {"fallback": [{"file": "serif.ttf", "roles": ["display"]}]}


@pytest.mark.parametrize("placing", ["scrim = 0", 'place = "lower third"', "at = [[0.19, 0.5], [0.2, 0.6]]"])
@pytest.mark.parametrize("kind", ["cut", "title"])
def test_a_dragged_title_follows_the_pointer_at_its_own_size(placing, kind):
    title = f'{{ text = "Words", {placing} }}'
    write("from = 3, length = 2" + f", title = {title}" * (kind == "cut"), more=f"title = [{title}]" * (kind != "cut"))
    desk = Desk(size="160x90")
    left, top, right, bottom = title_boxes(desk.workspace.version, 10)[kind, 0]
    for by in [0.3, 0], [0.1, -0.2]:
        desk.edit("drag title", kind=kind, index=0, frame=10, by=by, gesture="drag")
    moved = title_boxes(desk.workspace.version, 10)[kind, 0]
    assert moved == pytest.approx((left + 0.1, top - 0.2, right + 0.1, bottom - 0.2), abs=0.004)


def test_a_key_that_is_dragged_to_a_beat_is_written_in_beats_and_the_others_stay():
    keys = '[1, 2, { at = "end - 0.3", value = 3 }, 4]'
    write(f"from = 3, length = 2, animate.fog.density = {keys}", more="bpm = 120")
    desk = Desk(fps=30)
    drag = {"kind": "cut", "index": 0, "keys": ["animate", "fog", "density"], "key": 2}
    desk.edit("key", **drag, frame=45, snapped=True)
    desk.edit("key", **drag, ease=[0.2, 0, 0, 1])
    moved = {"at": "end - 1 beat", "value": 3, "ease": [0.2, 0, 0, 1]}
    assert written()["cut"][0]["animate"]["fog"]["density"] == [1, {"at": "26/30 s", "value": 2}, moved, 4]


def test_an_edit_that_would_pull_repeats_along_is_refused_until_they_are_written_out():
    write("from = 3, length = 1", 'each = "work", length = 0.2')
    desk, before = Desk(size="160x90"), frames(10, 19)
    with pytest.raises(BadInput, match='would change the cut "cut-2" too'):
        desk.edit("trim", index=0, edge="end", frame=5)
    desk.edit("write out", index=1)
    desk.edit("trim", index=0, edge="end", frame=5)
    assert frames(5, 14) == before


def test_the_first_key_in_a_film_with_no_cuts_goes_to_its_shot_and_is_the_view_that_was_tried():
    desk, aim = Desk(size="160x90"), CameraKey(look_at="work 1", orbit=(20, 5, 2))
    index, (_, start, _) = next(found for found in enumerate(desk.cuts) if found[1][0] == "carousel")
    tried = CameraTool(desk.workspace.version, start + 5).frame(aim).scene.camera
    desk.edit("camera", frame=start + 5, aims=[aim])
    assert ["camera" in cut for cut in written()["cut"]].index(True) == index
    assert desk.workspace.version.exposures([start + 5])[0][0].scene.camera == tried


def test_clips_keep_their_frames_but_for_one_that_opens_out_of_the_edited_cuts_screen():
    write("from = 3, length = 1", 'each = "work", length = 0.5, clip = { setting = "works.{n}.clip", zoom = "screen" }')
    desk, (matched, *others) = Desk(size="160x90"), frames(10, 15, 20)
    desk.edit("trim", index=0, edge="end", frame=5)
    assert frames(10, 15) == others and frames(5) != [matched]
    assert written()["cut"][1]["clip"]["phase"][0] == "screen"
    before = frames(5, 10, 15)
    desk.edit("write out", index=1)
    desk.edit("remove", index=0)
    assert frames(0, 5, 10) == before


def test_resetting_an_outputs_only_change_leaves_nothing_of_it():
    text = 'version = 1\nextends = "codescan"\n'
    desk = Desk(text, output="reel")
    for value in 0.1, None:
        desk.edit("set", "fog.density", value, scope=["output", "reel"])
    assert SCRIPT.read_text() == text


def test_a_table_may_change_an_item_that_only_its_own_films_have():
    more = '[upright.works.6]\nname = "Sixth"\nclip = "a.png"\n[output.reel.works.7]\nname = "Seventh"\n'
    SCRIPT.write_text(f'version = 1\nextends = "codescan"\n{more}')
    assert len(open_film().project.settings.works) == 5
    SCRIPT.write_text(SCRIPT.read_text().replace("works.7", "works.8"))
    with pytest.raises(BadInput, match=r"output\.reel\.works"):
        open_film()


def test_parts_of_repeats_that_have_no_frame_keep_their_time_through_other_edits():
    parts = (f"{EACH}, part = {part}" for part in ("[0, 0.03]", "[0.03, 0.47]", '[0.47, "end"]'))
    write(*parts, "from = 3, length = 1", more='title = [{ text = "A", from = 0.2, length = 1 }]')
    desk, before = Desk(size="160x90"), frames()
    desk.edit("write out", index=0)
    assert frames() == before


@pytest.mark.parametrize("file", ["film.toml", "middle.toml"])
def test_a_list_does_not_bring_back_an_inherited_change_that_was_overridden(file):
    Path("base.toml").write_text('version = 1\nextends = "codescan"\noutput.reel.signs.lines.1.size = 0.2\n')
    for name, extended in ("film.toml", "middle.toml"), ("middle.toml", "base.toml"):
        Path(name).write_text(f'version = 1\nextends = "{extended}"\n' + "signs.lines.1.size = 0.3\n" * (name == file))
    desk = Desk(output="reel")
    desk.edit("remove item", "signs.lines", index=1, scope=["upright"])
    assert [line["size"] for line in desk.film["values"]["signs"]["lines"]] == [0.3]


def test_a_title_over_a_later_part_moves_just_as_its_picture_does():
    parts = (f"from = 3, length = 1, part = {part}" for part in ("[0, 0.06]", '[0.06, "end"]'))
    write(*parts, more='title = [{ text = "A", from = 0.2, length = 0.4 }]')
    desk, before = Desk(fps=25, size="160x90"), frames(5, 9, fps=25)
    desk.edit("add", index=-1, shot="room")
    assert frames(43, 47, fps=25) == before


def test_removing_the_only_item_that_an_output_changes_leaves_nothing_of_that_output():
    desk = Desk('version = 1\nextends = "codescan"\n[output.trailer.works.5]\nname = "Ours"\n')
    desk.edit("remove item", "works", index=4)
    assert "trailer" not in written().get("output", {})
