"""The schema of a script, judged by a validator that knows nothing of the renderer."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from paths import ROOT

from codescan_render.core.errors import BadInput
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.script.files import shipped_scripts
from codescan_render.script.json_schema import script_schema
from codescan_render.script.reading import Script
from codescan_render.script.starter import start_film

PAGES = [ROOT / "README.md", *sorted({*ROOT.glob("docs/*.md")} - {ROOT / "docs/own-films.md"})]
"""The pages whose examples are for the built-in films."""


def faults(text, film="codescan", schema=None):
    # An editor hands TOML's dates to the validator as strings.
    data = json.loads(json.dumps({"version": 1} | tomllib.loads(text), default=str))
    return [f"{e.json_path}: {e.message}" for e in Draft7Validator(schema or script_schema(film)).iter_errors(data)]


def at(*keys, film="codescan"):
    """Returns the schema of a key, with its links followed."""
    root = schema = script_schema(film)
    for key in keys:
        schema = schema["items"] if key == 1 else schema["properties"][key]
        if link := schema.get("allOf", [schema])[0].get("$ref"):
            schema = root["definitions"][link.rpartition("/")[2]] | schema
    return schema


@pytest.mark.parametrize("film", film_names())
def test_the_schema_is_draft_7_and_takes_every_default(film):
    Draft7Validator.check_schema(schema := script_schema(film))
    defaults = film_named(film).settings().model_dump(mode="json", by_alias=True, exclude_none=True)
    Draft7Validator(schema).validate({"version": 1, **defaults})
    assert str(ROOT) not in json.dumps(schema)


@pytest.mark.parametrize(
    "path", [*shipped_scripts().values(), *sorted(ROOT.glob("tests/data/version-1/*.toml"))], ids=str
)
def test_whole_scripts_validate(path):
    assert faults(path.read_text("utf-8"), Script(path).film) == []


def test_the_examples_in_the_docs_validate():
    examples = [text for page in PAGES for text in re.findall(r"```toml\n(.*?)```", page.read_text("utf-8"), re.DOTALL)]
    assert len(examples) > 10
    # One example is a bare value, of a work's clip.
    examples = [f"works.1.clip = {text}" if text.startswith("{") else text for text in examples]
    assert [found for text in examples if (found := min((faults(text, film) for film in film_names()), key=len))] == []


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("bpm = 120", "bmp = 120"),
        ("bpm = 120", "bpm = 0"),
        ("bloom.strength = 1", "bloom.strenght = 1"),
        ('theme.accent = "gold"', "theme.accent = 0xf80"),
        ("words.date = 2031", "words.date = true"),
        ('works.2.name = "A"', 'works.2.nmae = "A"'),
        ('works.2.name = "A"', 'works.0.name = "A"'),
        ("tall.camera.fov = 70", "tall.camera.fvo = 70"),
        ("output.reel = { fps = 30, camera.fov = 70 }", "output.reel = { fsp = 30 }"),
        ('shot.a.beats = [{ hover = ["next", [0.5, 0.5]] }]', 'shot.a.beats = [{ hoover = "next" }]'),
        ('shot.a.beats = [{ move = [0.5, 0.5], at = "2 bars" }]', 'shot.a.beats = [{ hold = 1, at = "soon" }]'),
        ('cut = [{ from = "work + 1", length = "1 bar" }]', "cut = [{ start = 1, length = 1 }]"),
        ("cut = [{ to = 1, set.bloom.strength = 1 }]", "cut = [{ to = 1, set.bloom.strenght = 1 }]"),
        ("cut = [{ to = 1, animate.fog.density = [0, 1] }]", "cut = [{ to = 1, animate.fog.densty = [0, 1] }]"),
        ('cut = [{ to = 1, camera = { look_at = "ring", orbit = [0, 5, 1] } }]', "cut = [{ to = 1, camera.fov = 1 }]"),
        ('title = [{ text = "A", place = "center" }]', 'title = [{ text = "A", place = "middle" }]'),
    ],
)
def test_a_slip_is_refused_and_its_correction_is_not(right, wrong):
    assert faults(right) == [] and faults(wrong) != []


def test_keys_carry_their_own_defaults_and_the_inspectors_hints():
    assert at("wall", "rise", "tension")["default"] == 150
    assert at("theme", "accent")["format"] == "color" and at("audio")["format"] == "file"
    assert at("cut", 1, "mark_at")["x-range"] == [0, 1]
    assert at("bpm")["description"] == "The number of beats in a minute."
    assert at("bloom")["x-setting"] and "x-setting" not in at("shot")


@pytest.mark.parametrize("film", film_names())
def test_init_points_the_script_at_a_schema_that_takes_its_examples(film, tmp_path):
    script = start_film(tmp_path, film)["script"]
    text = script.read_text("utf-8")
    schema = json.loads((tmp_path / re.match(r"#:schema (\S+)\n", text)[1]).read_text("utf-8"))
    switched_on = re.sub(r"(?m)^#(?=[\w\[\]]|  )", "", text)
    assert ("shot" in tomllib.loads(switched_on)) == (film_named(film).seconds is None)
    assert faults(text, schema=schema) == faults(switched_on, schema=schema) == []


def test_init_writes_all_three_or_none(tmp_path, monkeypatch):
    (tmp_path / "film.schema.json").write_text("mine")
    with pytest.raises(BadInput, match=r"film\.schema\.json: already there"):
        start_film(tmp_path, "banknotes")

    def rename(source, target, real=Path.rename):
        if target.name == "film.toml":
            raise OSError("no room")
        return real(source, target)

    monkeypatch.setattr(Path, "rename", rename)
    with pytest.raises(BadInput, match="no room"):
        start_film(tmp_path / "new", "banknotes")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("film.schema.json", "mine")]
