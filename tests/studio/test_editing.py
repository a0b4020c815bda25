"""The page's edits, made on a workspace with no server and no pictures."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from studio.directing import SCRIPT, SHORT, Desk, written
from systems import symlink

from codescan_render import open_film
from codescan_render.core.errors import BadInput
from codescan_render.studio.camera_tool import CameraKey, CameraTool
from codescan_render.studio.script_file import Conflict, ScriptFile
from codescan_render.studio.version import with_uniform_look


def shown(frames, fps=10):
    return [repr(exposure) for exposure in open_film(fps=fps).project.exposures(Fraction(n, fps) for n in frames)]


def test_a_change_made_in_an_editor_is_never_overwritten(monkeypatch):
    desk = Desk(SHORT)
    desk.edit("set", "words.menu", "Ours")
    seen = desk.film["version"]
    SCRIPT.write_text(theirs := SCRIPT.read_text().replace("hold = 3", "hold = 2"))
    with pytest.raises(Conflict, match="has changed since"):
        desk.edit("split", index=0, frame=25, seen=seen)
    with pytest.raises(BadInput, match="nothing to undo"):
        desk.edit("undo")
    desk.edit("set", "words.menu", "Late", seen=seen)
    assert SCRIPT.read_text() == theirs.replace('Ours"', 'Late"')

    encoded = ScriptFile.encoded
    monkeypatch.setattr(ScriptFile, "encoded", lambda *given: SCRIPT.write_text(SHORT) and encoded(*given))
    with pytest.raises(Conflict, match="changed in an editor"):
        desk.edit("set", "bpm", 90)
    assert SCRIPT.read_text() == SHORT and [*Path().iterdir()] == [SCRIPT]


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_gesture_is_one_step_and_a_file_keeps_its_encoding_its_mark_and_its_line_ends(encoding, ending):
    SCRIPT.write_bytes((original := "\ufeff" + SHORT.replace("\n", ending)).encode(encoding))
    desk = Desk()
    for words in "A", "Aé":
        desk.edit("set", "words.headline", words, gesture="typing")
    assert SCRIPT.read_bytes() == (edited := original.replace("First words", "Aé").encode(encoding))
    assert desk.film["values"]["words"]["headline"] == "Aé"
    desk.edit("undo")
    assert SCRIPT.read_bytes() == original.encode(encoding) and desk.editor.state["undo"] is None
    desk.edit("redo")
    assert SCRIPT.read_bytes() == edited


def test_a_script_in_a_legacy_encoding_is_left_alone():
    desk = Desk(SHORT)
    SCRIPT.write_bytes(legacy := SHORT.replace("First", "Déjà").encode("cp1252"))
    desk.editor.reload()
    desk.edit("set", "words.headline", "Mine")
    assert SCRIPT.read_bytes() == legacy and "Save it as UTF-8" in desk.workspace.problem


def test_the_first_script_takes_a_free_name_and_a_refused_edit_makes_none():
    SCRIPT.write_text(SHORT)
    desk = Desk(script="banknotes")
    with pytest.raises(BadInput, match=r"headline\.size"):
        desk.edit("set", "headline.size", "large")
    assert [*Path().iterdir()] == [SCRIPT]
    desk.edit("set", "notes.1.name", "Ours")
    assert SCRIPT.read_text() == SHORT
    assert open_film("film-2.toml").project.settings.notes[0].name == "Ours"


def test_a_script_that_links_out_of_the_folder_is_not_written(tmp_path_factory):
    symlink(SCRIPT, elsewhere := tmp_path_factory.mktemp("elsewhere") / "film.toml")
    with pytest.raises(BadInput, match="only inside the project's folder"):
        Desk(SHORT).edit("set", "words.menu", "Ours")
    assert elsewhere.read_text() == SHORT


def test_a_setting_goes_to_the_table_that_the_page_names():
    script = f'{SHORT}[upright]\ncamera.fov = 50\n[output.reel]\nsize = "90x160"\n'
    desk = Desk(script, output="reel", set=["fog.density=0"])
    with pytest.raises(BadInput, match=r"\[upright\] sets this too"):
        desk.edit("set", "camera.fov", 45)
    desk.edit("set", "camera.fov", 45, scope=["upright"])
    desk.edit("set", "words.menu", "All")
    desk.edit("set", "words.tally", "Reel", scope=["output", "reel"])
    assert (written()["upright"], written()["words"]["menu"]) == ({"camera": {"fov": 45}}, "All")
    assert written()["output"]["reel"]["words"] == {"tally": "Reel"}
    assert ["words.tally" in scope["own"] for scope in desk.film["scopes"]] == [False, False, False, True]
    desk.edit("set", "words.tally", scope=["output", "reel"])
    assert desk.film["values"]["words"]["tally"] == "REC"
    with pytest.raises(BadInput, match=r"--set fog\.density decides this"):
        desk.edit("set", "fog.density", 1)


def test_lists_grow_and_shrink_and_a_bare_file_takes_other_keys():
    Image.new("RGB", (8, 8)).save("still.png")
    desk = Desk(f'{SHORT}[works.5]\nclip = "still.png"\n')
    desk.edit("set", "works.5.clip.fit", "contain")
    desk.edit("add item", "works")
    assert [work.get("clip", {}).get("fit") for work in desk.film["values"]["works"]] == [None] * 4 + ["contain"] * 2
    for index in 5, 4:
        desk.edit("remove item", "works", index=index)
    desk.edit("set", "works.2.name", "Ours")
    assert [work["name"] for work in written()["works"]] == ["Stride", "Ours", "Kestrel", "Meridian"]


def test_a_beat_that_fails_late_brings_back_the_last_good_film():
    desk = Desk(SHORT)
    desk.finish()
    good = desk.workspace.version
    SCRIPT.write_text(SHORT.replace("scroll = 0.1", 'hover = "closing set"'))
    desk.editor.reload()
    # An early picture does not wait for the rest of the visit.
    desk.workspace.version.exposures([5])
    desk.finish()
    assert desk.workspace.version is good and desk.workspace.problem.startswith("film.toml, shot.flight.beats.1")


def test_only_an_edit_that_could_change_the_visit_acts_it_out_again():
    desk = Desk(SHORT, fps=25)
    for key, value, same in (
        ("theme.accent", "#ff0000", True),
        ("fog.density", 0.2, True),
        ("words.headline", "Hi", False),
    ):
        before = desk.project.source.playback
        desk.edit("set", key, value)
        assert (desk.project.source.playback is before) == same
        frames = [90, 71, 130]
        fresh = open_film(fps=25).project.exposures(Fraction(frame, 25) for frame in frames)
        assert repr(desk.workspace.version.exposures(frames)) == repr(
            [with_uniform_look(exposure) for exposure in fresh]
        )


def test_splitting_and_moving_keep_what_each_cut_shows():
    desk = Desk(f'{SHORT}[[cut]]\nfrom = 1\nto = 3\nlength = 1\n[[cut]]\nlength = 1\n[[cut]]\nto = "end"\n')
    before = shown([2, 7, 12, 25])
    desk.edit("split", index=0, frame=5)
    assert shown([2, 7, 12, 25]) == before
    desk.edit("move", index=2, to=0)
    assert shown([12, 17, 2, 25]) == before
    desk.edit("remove", index=0)
    desk.edit("trim", index=2, edge="start", frame=13)
    assert shown([2, 7, 12]) == [before[0], before[1], before[3]]
    with pytest.raises(BadInput, match=r"of the visit, which lasts 6\.00 s"):
        desk.edit("trim", index=2, edge="end", frame=90)


def test_an_inherited_film_is_copied_in_to_be_cut():
    desk = Desk(output="trailer")
    before = desk.cuts
    desk.edit("remove", index=0)
    assert desk.cuts == [(name, start - before[0][2], end - before[0][2]) for name, start, end in before[1:]]
    assert "cut" not in written() and written()["output"]["trailer"]["cut"][0]["name"] == before[1][0]


def test_keys_with_different_targets_put_the_camera_where_each_view_had_it():
    desk = Desk(f"{SHORT}[[cut]]\nfrom = 3\nlength = 1\n")
    aims = [CameraKey(look_at="Stride", orbit=(20, 10, 3)), CameraKey(look_at="figure", orbit=(-30, 5, 1.5))]
    tried = [
        CameraTool(desk.workspace.version, frame).frame(aim).scene.camera
        for frame, aim in zip((0, 10), aims, strict=True)
    ]
    desk.edit("camera", frame=0, aims=aims)
    for time, camera in enumerate(tried):
        ((frame,),) = open_film(fps=10).project.exposures([Fraction(time)])
        assert np.allclose(
            [*frame.scene.camera.position, frame.scene.camera.yaw], [*camera.position, camera.yaw], atol=0.02
        )
    desk.workspace.version.exposures([0])
    for key, aim in zip(CameraTool(desk.workspace.version, 0).keys(), aims, strict=True):
        assert (key.look_at, key.orbit) == (aim.look_at, pytest.approx(aim.orbit, abs=0.2))
