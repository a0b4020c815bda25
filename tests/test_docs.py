"""The docs, held to the product."""

import re
import runpy

import pytest
import typer
from paths import ROOT

from codescan_render.cli.app import app
from codescan_render.protocol.registry import film_names

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("film", film_names())
def test_the_settings_page_is_current(film):
    page = runpy.run_path(ROOT / "tools/settings_reference.py")["page"]
    assert (ROOT / f"docs/settings-{film}.md").read_text() == page(film), "run: python -m tools.settings_reference"


def test_every_link_leads_somewhere_and_the_readme_lists_every_page():
    links = {page: re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()) for page in PAGES}
    assert [link for page in PAGES for link in links[page] if not (page.parent / link).exists()] == []
    assert {ROOT / link for link in links[PAGES[0]]} >= set(PAGES[1:])


def test_every_command_and_option_is_in_the_list_of_commands():
    def words(command):
        yield from (option for parameter in command.params for option in parameter.opts if option.startswith("--"))
        for name, child in getattr(command, "commands", {}).items():
            yield name
            yield from words(child)

    text = (ROOT / "docs/commands.md").read_text()
    assert {word for word in words(typer.main.get_command(app)) if not re.search(rf"[` ]{word}[` ]", text)} == set()
