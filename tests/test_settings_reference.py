"""The pages of settings: what they say of each, and that none goes without."""

import runpy

import pytest
from paths import ROOT

from codescan_render.core.descriptions import descriptions, tables_in
from codescan_render.core.schema import Table
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.script.tables import Direction, ScriptHeader

REFERENCE = runpy.run_path(ROOT / "tools/settings_reference.py")


def undescribed(settings):
    """Returns, as `module.Class.field`, each setting that holds a value and has no description."""
    return sorted(
        f"{kind.__module__}.{kind.__name__}.{name}"
        for kind in {settings, *REFERENCE["tables_under"](settings)}
        for name, words in descriptions(kind).items()
        if not words and not any(tables_in(kind.model_fields[name].annotation))
    )


class Lamp(Table):
    """A light."""

    watts: float = 1.0
    """The power, in watts."""
    colour: str = "white"


class Lighting(Table):
    spare: Lamp | None = None
    dimmer: float = 1.0


def test_a_setting_with_no_description_is_found_at_any_depth():
    assert descriptions(Lighting) == {"spare": "A light.", "dimmer": ""}
    assert undescribed(Lighting) == [f"{__name__}.Lamp.colour", f"{__name__}.Lighting.dimmer"]


def test_a_spring_is_one_row_and_its_keys_are_described_once():
    page = REFERENCE["page"]("codescan")
    assert "| [`wall.rise`](#feel-table) | `{ tension = 150.0, friction = 26.0 }` | The spring by which a set" in page
    assert page.count("The spring's stiffness") == 1


@pytest.mark.parametrize("table", [ScriptHeader, Direction, *(film_named(name).settings for name in film_names())])
def test_every_key_has_a_description(table):
    assert undescribed(table) == [], "write a docstring under each of these fields"
