"""The studio on a user's own model, which has no visitor, and whose names are not ours to choose."""

import time
import tomllib
from pathlib import Path

import numpy as np
import pytest
from assets.glbs import Builder
from jsonschema import Draft7Validator
from PIL import Image
from studio import random_scripts
from studio.directing import SCRIPT, Desk, written
from studio.test_properties import SEEDS, check_a_run_of_edits

from codescan_render import BadInput
from codescan_render.cli import main
from codescan_render.script.json_schema import script_schema
from codescan_render.studio.camera_tool import CameraTool

NAMES = "Cube.001", 'Monitor 27"', "7", "Bob's turn.move", "__proto__"
SCENE = 'version = 1\nfilm = "scene"\nmodel = "model.glb"\n'
RANDOM = {
    "STARTS": [{"from": 0.4}, {"from": "midway"}, {"from": "end - 0.2"}, {"from": 5.137}, {}],
    "WHOLES": [{"shot": "scene", "speed": 3}, {"from": 1.5, "to": 2.7}, {"from": 3, "to": "midway", "length": 0.7}],
    "DRESSINGS": [
        {"camera": "Side"},
        {"camera": {"look_at": "Cube.001", "orbit": random_scripts.ORBIT}},
        {"animate": {"nodes.Cube.001.turn": [0, {"at": 0.15, "value": 20}, [5, 90, 0]]}},
        {"animate": {"materials": {"Paint": {"1": {"colour": ["red", "blue"]}}}}},
        {"set": {"screens": {"7": "still.png"}, "background": "transparent", "environment": "studio"}},
        *random_scripts.DRESSINGS[-3:],
    ],
    "OTHERS": [*random_scripts.OTHERS[:2], [{"clip": {"setting": "screens.__proto__"}, "length": 0.4}]],
    "SETTINGS": {"nodes.7.move": [[0, 1, 0]], "lights.turn": [20], "camera": ["Side", "Nowhere"]},
    "IN_CUTS": {key: random_scripts.IN_CUTS[key] for key in ("length", "speed", "dissolve", "title.text")}
    | {"from": ["midway", 9], "set.camera": ["turntable", None], "animate.nodes.7.scale": [[1, 2], None]},
}
"""What takes the place of Codescan's parts in the random scripts and edits."""


def write_model(path="model.glb", *, unit=1.0, cameras=True, empties=0):
    """Writes a row of squares, of which the first rises for 2 s. The first camera sees each in a fifth of its width."""
    builder = Builder()
    for place, name in enumerate(NAMES):
        mesh, x = builder.quad({"name": f"Paint.{place}"}), 3 * (place - 2) * unit
        builder.add("nodes", name=name, mesh=mesh, translation=[x, 0, 0], scale=[unit] * 3)
    builder.animate("translation", [0, 2], [(-6 * unit, 0, 0), (-6 * unit, 0.5 * unit, 0)], name="Rise")
    for name, x in (("Front", 0), ("Side", 4)) * cameras:
        camera = builder.add("cameras", type="perspective", perspective={"yfov": 0.8, "znear": 0.1 * unit})
        builder.add("nodes", name=name, camera=camera, translation=[x * unit, 0, 10 * unit])
    for count in range(empties):
        builder.add("nodes", name=f"Empty {count}")
    builder.tree["scenes"][0]["nodes"] = list(range(len(builder.tree["nodes"])))
    return builder.save(Path(path))


def desk_on(cuts="", **model):
    write_model(**model)
    return Desk(SCENE + cuts)


def tool_at(desk, frame):
    desk.workspace.current.exposures([0])
    return CameraTool(desk.workspace.current, frame)


def faults(text):
    return [error.json_path for error in Draft7Validator(script_schema("scene")).iter_errors(tomllib.loads(text))]


def test_the_first_edit_to_a_bare_model_makes_a_script_that_names_it():
    Path("models").mkdir()
    model = write_model("models/Our lamp.glb", cameras=False)
    before, desk = model.read_bytes(), Desk(script=str(model))
    assert (desk.editor.state["script"], desk.film["visitor"], desk.cuts) == (None, False, [("scene", 0, 80)])
    desk.edit("set", "turntable.turns", 2)
    assert written() == {"version": 1, "film": "scene", "model": "models/Our lamp.glb", "turntable": {"turns": 2}}
    desk.edit("undo")
    assert not SCRIPT.exists() and model.read_bytes() == before and desk.film["values"]["turntable"]["turns"] == 1


def test_a_started_script_takes_edits_among_its_comments(monkeypatch):
    with pytest.raises(SystemExit):
        main(["init", "--film", "scene", str(write_model().absolute()), "ours"])
    monkeypatch.chdir("ours")
    desk = Desk()
    desk.edit("set", keys=["materials", "Paint.0", "colour"], value="#ff0000")
    desk.edit("set", "background", "transparent")
    desk.edit("split", index=0, frame=5)
    assert written()["materials"] == {"Paint.0": {"colour": "#ff0000"}} and len(written()["cut"]) == 2


def test_a_new_export_is_noticed_and_a_name_that_it_lacks_can_be_removed():
    desk = desk_on('nodes."Empty 0".turn = 9\n', empties=1)
    write_model(cameras=False)
    assert any(desk.workspace.watcher.saved() or time.sleep(0.05) for _ in range(200))
    desk.editor.reload()
    assert 'no node "Empty 0"' in desk.workspace.problem
    desk.edit("set", keys=["nodes", "Empty 0"])
    assert (desk.workspace.problem, desk.film["choices"]["camera"]) == (None, ["turntable"])


def test_the_devices_take_a_picture_and_keep_their_cuts():
    Image.new("RGB", (16, 9), "teal").save("site.png")
    desk = Desk(script="devices", size="160x90")
    assert desk.film["values"]["screens"]["PhoneScreen"]["file"].endswith("PhoneScreen.webp")
    desk.edit("set", "screens.LaptopScreen", "site.png")
    assert written() == {"version": 1, "extends": "devices", "screens": {"LaptopScreen": "site.png"}}
    desk.show("bumper")
    before = desk.workspace.current.exposures([10, 30])
    desk.edit("split", index=0, frame=20)
    assert desk.workspace.current.exposures([10, 30]) == before
    assert tool_at(desk, 30).choices_at(None, (0.7, 0.35))["screens"] == "LaptopScreen"


def test_a_cut_runs_past_the_end_of_the_animation():
    desk = desk_on()
    assert desk.film["cuts"][0]["after"] is None
    desk.edit("trim", index=0, edge="end", frame=55)
    desk.edit("split", index=0, frame=45)
    desk.edit("add", index=1, shot="scene")
    desk.finish()
    assert [cut[1:] for cut in desk.cuts] == [(0, 45), (45, 55), (55, 75)] and not desk.notices


@pytest.mark.parametrize("name", NAMES)
def test_any_name_is_set_animated_and_looked_at(name):
    desk, turn = desk_on(), ["animate", "nodes", name, "turn"]
    desk.edit("set", keys=["nodes", name, "visible"], value=False)
    desk.edit("set in cut", index=0, keys=["set", "nodes", name, "visible"], value=True)
    desk.edit("set in cut", index=0, keys=turn, value=[0, 30, [0, 60, 0]])
    desk.edit("key", kind="cut", index=0, keys=turn, key=1, frame=4)
    assert desk.film["cuts"][0]["tracks"] == [{"keys": tuple(turn), "frames": [0, 4, 20], "eases": [None] * 3}]
    aim = tool_at(desk, 4).looking_at(None, (0.1 + 0.2 * NAMES.index(name), 0.5))
    desk.edit("camera", frame=4, aims=[aim.model_dump()])
    assert written()["cut"][0]["camera"]["look_at"] == name and faults(SCRIPT.read_text()) == []
    for keys in turn, ["set", "nodes", name, "visible"], ["camera"]:
        desk.edit("set in cut", index=0, keys=keys)
    desk.edit("set", keys=["nodes", name])
    assert written() == tomllib.loads(SCENE) | {"cut": [{"shot": "scene"}]}


@pytest.mark.parametrize("key", ["nodes.Cube.001.turn", '"nodes.Cube.001.turn"', 'nodes."Cube.001".turn'])
def test_an_animated_key_is_changed_as_the_script_spells_it(key):
    desk, turn = desk_on(f"[[cut]]\nlength = 2\nanimate.{key} = [0, 90]\n"), ["animate", "nodes", "Cube.001", "turn"]
    assert desk.film["cuts"][0]["table"]["animate"] == {"nodes": {"Cube.001": {"turn": [0, 90]}}}
    desk.edit("set in cut", index=0, keys=turn, value=[0, 45])
    assert SCRIPT.read_text().endswith(f"animate.{key} = [0, 45]\n") and faults(SCRIPT.read_text()) == []


@pytest.mark.parametrize(("unit", "cameras"), [(1, True), (1e-3, True), (1e4, False)])
def test_the_first_key_keeps_the_view_that_the_film_has(unit, cameras):
    desk = desk_on('[[cut]]\nlength = 2\ncamera = "Side"\n' * cameras, unit=unit, cameras=cameras)
    before = tool_at(desk, 7).frame(None).scene.shot.camera
    desk.edit("camera", frame=7, aims=[key.model_dump() for key in tool_at(desk, 7).keys()])  # noqa: SIM118
    after = tool_at(desk, 7).frame(None).scene.shot.camera
    for point in (0, 0), (1, 1):
        assert np.allclose(after.ray(point), before.ray(point), atol=0.02)
    desk.edit("set in cut", index=0, keys=["camera"])
    assert tool_at(desk, 7).frame(None).scene.shot.camera == before


def test_a_click_finds_a_node_where_the_cut_has_moved_it():
    desk = desk_on('[[cut]]\nlength = 2\nease = "linear"\nanimate.nodes.7.move = [[0, 0, 0], [0, 6, 0]]\n')
    tool, above = tool_at(desk, 10), (0.5, 0.15)
    assert tool.choices_at(None, above) == {"nodes": "7", "materials": "Paint.2", "screens": "7"}
    with pytest.raises(BadInput, match="nothing there"):
        tool.looking_at(None, (0.5, 0.5))
    aim, before = tool.looking_at(None, above), tool.frame(None).scene.shot.camera
    assert np.allclose(tool.frame(aim).scene.shot.camera.position, before.position, atol=0.01)
    assert tool_at(desk, 18).choices_at(aim, (0.5, 0.5))["nodes"] == "7"


def test_footage_goes_on_the_very_part_that_is_pointed_at():
    Image.new("RGB", (16, 9), "teal").save("site.png")
    builder = Builder()
    meshes = [builder.quad({"name": name}) for name in ("Case", "Glass", "Card")]
    case, glass, _ = (builder.tree["meshes"][mesh]["primitives"] for mesh in meshes)
    glass[0]["attributes"]["POSITION"] = builder.accessor(
        [(-0.4, 0.4, 0.1), (-0.4, -0.4, 0.1), (0.4, -0.4, 0.1), (0.4, 0.4, 0.1)]
    )
    case += glass
    builder.add("nodes", name="Tablet", mesh=0, children=[1])
    builder.add("nodes", name="Stand", children=[2])
    builder.add("nodes", name="Sign", mesh=2, translation=[2, 0, 0])
    builder.save(Path("model.glb"))
    desk = Desk(f"{SCENE}[[cut]]\nlength = 1\ncamera = {{ look_at = [0, 0, 0], position = [0, 0, 9] }}\n")

    def screens():
        return [tool_at(desk, 0).choices_at(None, (x, 0.5)).get("screens") for x in (0.1, 0.4, 0.5, 0.75)]

    assert screens() == [None, "Case", "Glass", "Sign"]
    for name in "Glass", "Stand":
        desk.edit("set", keys=["screens", name], value="site.png")
    assert screens() == [None, "Case", "Glass", "Stand"]


def test_the_schema_refuses_what_the_renderer_does():
    good = "nodes.a = { turn = 1, scale = [1, 2, 3], visible = true }\n[[cut]]\ncamera = 'Side'"
    assert faults(SCENE + good) == []
    for bad in "nodes.a.turn = [1, 2]", "nodes.a.move = 1", "nodes.a.spin = 1", "[[cut]]\ncamera = 1":
        assert faults(SCENE + bad)


def write_random_scripts(chance):
    Path("base").mkdir(exist_ok=True)
    Path("base/scene.toml").write_text(f'{SCENE}screens.__proto__ = "../still.png"\nnodes.7.visible = 0.5\n')
    write_model("base/model.glb", cameras=chance.random() < 0.7)
    outputs = {name: {"fps": chance.choice(random_scripts.RATES), "size": "160x90"} for name in random_scripts.OUTPUTS}
    outputs["tall"]["size"], outputs["quick"]["duration"] = "90x160", 2.9
    outputs["own"]["cut"] = random_scripts.random_cuts(chance)
    base, own, writer = {"bpm": 117, "output": outputs}, {}, random_scripts.Writer(chance)
    chance.choice([base, own, {}])["cut"] = random_scripts.random_cuts(chance)
    chance.choice([base, own, {}])["title"] = chance.sample(random_scripts.TITLES, 2)
    Path("base/base.toml").write_text(writer.script("scene.toml", base).replace("still.png", "../still.png"))
    SCRIPT.write_text(writer.script("base/base.toml", own))


def random_edit(chance, film):
    while (edit := random_scripts.random_edit(chance, film))["action"].endswith("item"):
        pass
    ours = {"shot": "scene", "aims": [{"look_at": "7", "orbit": [10, 5, 3]}]}
    return {key: ours.get(key, value) for key, value in edit.items()}


@pytest.mark.parametrize("seed", range(SEEDS // 3))
def test_a_run_of_edits_changes_only_what_it_names(seed, monkeypatch):
    for name, choices in RANDOM.items():
        monkeypatch.setattr(random_scripts, name, choices)
    check_a_run_of_edits(seed, write_random_scripts, random_edit)
