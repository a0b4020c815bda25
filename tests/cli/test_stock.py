import json
import shutil
from pathlib import Path

from PIL import Image
from script.directing import run, script

from codescan_render.films.codescan.packs import BUILT_IN
from codescan_render.films.codescan.page.settings import Words


def report(capsys, options=""):
    status = run(f"assets stock --json {options}")
    lists = json.loads(capsys.readouterr().out)
    assert status == int(any(lists.values()))
    return {row["setting"]: row["shows"] for rows in lists.values() for row in rows}


def test_the_showreel_is_all_stock(capsys):
    found = report(capsys)
    words = {key.split(".")[1] for key in found if key.startswith("words.")}
    assert words == Words.field_names().keys() - {"tag_brackets", "readout_brackets"}
    assert (found["words.fps"], found["words.closing_line"]) == ("60 fps", "Let's collaborate!")
    assert (found["team.8.portrait"], found["works.2.tags.1"]) == ("team/8.png", "Art direction")


def test_what_is_written_replaced_or_hidden_is_not_stock(capsys):
    before = report(capsys)
    shutil.copytree(BUILT_IN, "pack")
    Image.new("RGB", (8, 8)).save("pack/team/2.png")
    more = 'assets = "pack"\nwords.next = "Next"\nsigns.lines.1.text = "Ours"\noverlay.closing = false\n'
    script(more=more + 'works.3.clip = "pack/team/2.png"\nwords.cards.1.icon = "pack/team/2.png"')
    after = report(capsys, "--script test.toml --set words.fps=")
    gone = "team.2.portrait words.next signs.lines.1.text words.closing words.closing_line works.3.clip words.fps"
    assert before.keys() - after.keys() == {*gone.split(), "words.cards.1.icon"}


def test_banknotes_has_a_report_too(capsys):
    Image.new("RGB", (90, 40)).save("own.png")
    notes = '[[notes]]\nname = "One"\npicture = "own.png"\n[[notes]]\nname = "Two"'
    Path("film.toml").write_text(f'version = 1\nfilm = "banknotes"\n{notes}')
    assert report(capsys) == {"notes.2.picture": "notes/2.avif", "wood.picture": "table.avif"}
    assert report(capsys, "--script banknotes")["notes.7.headline"] == "Always in circulation."
