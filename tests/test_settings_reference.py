"""The pages of settings: what they say of each, and that none goes without."""

import runpy

import pytest
from paths import ROOT

from codescan_render.core.descriptions import descriptions
from codescan_render.core.schema import Table
from codescan_render.protocol.registry import film_named, film_names
from codescan_render.script.tables import Direction, Heading

REFERENCE = runpy.run_path(ROOT / "tools/settings_reference.py")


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
    assert REFERENCE["undescribed"](Lighting) == [f"{__name__}.Lamp.colour", f"{__name__}.Lighting.dimmer"]


def test_a_spring_is_one_row_and_its_keys_are_described_once():
    page = REFERENCE["page"]("codescan")
    assert (
        "| `wall.rise` | `{ tension = 150.0, friction = 26.0, mass = 1.0 }` | The spring by which a set rises. See ["
        in page
    )
    assert page.count("The spring's stiffness") == 1


@pytest.mark.parametrize("table", [Heading, Direction, *(film_named(name).settings for name in film_names())])
def test_every_key_has_a_description(table):
    assert REFERENCE["undescribed"](table) == [], "write a docstring under each of these fields"
