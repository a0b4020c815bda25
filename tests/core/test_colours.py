import subprocess
import sys

import pytest

from codescan_render.core.colours import contrast, readable
from codescan_render.core.errors import BadInput
from codescan_render.core.schema import Colour, Table


class Swatch(Table):
    colour: Colour


@pytest.mark.parametrize(
    ("text", "colour"),
    [
        ("#F80", "#ff8800"),
        ("#ff8800ff", "#ff8800"),
        (" Tomato ", "#ff6347"),
        ("rgb(200, 64, 31)", "#c8401f"),
        ("rgb(100% 0% 20% / 1)", "#ff0033"),
        ("hsl(120deg 100% 25%)", "#008000"),
        ("hwb(240 0% 0%)", "#0000ff"),
        ("oklch(62.8% 0.2577 29.23)", "#ff0000"),
        ("color(display-p3 1 1 1)", "#ffffff"),
    ],
)
def test_a_colour_is_read_as_css_writes_it(text, colour):
    assert Swatch.read({"colour": text}, "test").colour == colour


@pytest.mark.parametrize(
    "text", ["", "tomatoe", "ff8800", "#ff88f", "rgb(1 2)", "red blue", "lab(50 1e300 0)x", "(" * 9999]
)
def test_what_is_not_a_colour_is_refused(text):
    with pytest.raises(BadInput, match=r"test, colour: .* is not a colour\. Write one as CSS does"):
        Swatch.read({"colour": text}, "test")


@pytest.mark.parametrize("text", ["transparent", "#ff880080", "rgb(0 0 0 / 50%)"])
def test_a_colour_must_be_opaque(text):
    with pytest.raises(BadInput, match="is not opaque"):
        Swatch.read({"colour": text}, "test")


def test_a_colour_changes_only_as_much_as_it_must_to_be_read():
    # WCAG's well-known limit: #767676 is the lightest grey that has 4.5 on white.
    assert readable("#cccccc", "#ffffff", 4.5) == "#767676"
    assert readable("#333333", "#ffffff", 4.5) == "#333333"
    assert contrast("#000000", "#ffffff") == pytest.approx(21)


def test_a_film_in_plain_hex_does_not_load_the_library():
    code = (
        "import sys; from codescan_render.script.reading import Script, find_script, Changes;"
        "Script(find_script('codescan')).varied(Changes([('fog.colour', '#123')])).settings(1);"
        "sys.exit('coloraide' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
