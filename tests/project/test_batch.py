"""Batches: several outputs, and a film for each row of a table."""

import gc
import json
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from render.card import decoded, names_in
from render.cutting import SIZE, write
from script.directing import run

from codescan_render import BadInput, open_film
from codescan_render.core.inputs import Inputs
from codescan_render.core.limits import MAX_ROWS
from codescan_render.films.codescan.film import Codescan
from codescan_render.project import batch
from codescan_render.render import delivery, sources
from codescan_render.script.csv_rows import read_rows

pytestmark = pytest.mark.usefixtures("in_process")

END_CARD = "length = 0.5, card = { picture.setting = 'theme.logo', text = [{ setting = 'words.closing' }, 'a.com'] }"
CLEAN = "from = 3, length = 0.5, set.overlay.nav = false"


def render(rows, *cuts, out="films/{name}.mkv", more="", **options):
    Path("rows.csv").write_text(rows, encoding="utf-8")
    reel = open_film(write(*cuts or [END_CARD], more=more), size=SIZE, fps=6)
    return reel.render_batch(out, each="rows.csv", **options)


@pytest.fixture
def work(monkeypatch):
    """Counts the pools started."""
    counts = Counter()
    start = delivery.LocalPool
    monkeypatch.setattr(
        delivery, "LocalPool", lambda *given, **more: counts.update(["LocalPool"]) or start(*given, **more)
    )
    return counts


def test_rows_that_differ_in_their_end_card_share_everything_else(work):
    Image.new("RGB", (64, 16), "red").save("logo.png")
    rows = "name,words.closing,words.closing_line,theme.logo\na,One,,\nb,Number two,Call,\nc,One,,logo.png\nd,One,,\n"
    results = render(rows, CLEAN, END_CARD, cache=False)
    assert [(result.file.name, result.drawn) for result in results] == [
        ("a.mkv", 6),
        ("b.mkv", 3),
        ("c.mkv", 3),
        ("d.mkv", 0),
    ]
    assert work["LocalPool"] == 1
    open_film(size=SIZE, fps=6, set=["words.closing=Number two"]).render("alone.mkv", cache=False)
    assert np.array_equal(decoded("films/b.mkv", size=SIZE), decoded("alone.mkv", size=SIZE))


def test_a_long_batch_holds_only_a_few_films_open(monkeypatch):
    monkeypatch.setattr(batch, "MAX_OPEN_FILMS", 1)
    monkeypatch.setattr(sources, "MAX_CACHED_SOURCES", 2)

    def held():
        gc.collect()
        return sum(type(thing) is Codescan for thing in gc.get_objects())

    before, peaks = held(), []
    original = delivery._deliver
    monkeypatch.setattr(delivery, "_deliver", lambda *given: peaks or peaks.append(held()) or original(*given))
    assert len(render("name,words.closing\n" + "".join(f"{n},No. {n}\n" for n in range(12)))) == 12
    assert peaks[0] - before <= 5


def test_output_repeats_and_takes_all(capsys):
    write(
        more="".join(f"[output.{name}]\ncut = [{{ card = {{}}, length = {n} }}]\n" for n, name in enumerate("abc", 1))
    )
    film = "film --size 160x90 --fps 2 --json"
    assert run(f"{film} --output c --output a --output c") == 0
    made = [(Path(record["file"]).name, record["frames"]) for record in json.loads(capsys.readouterr().out)]
    assert made == [("film-c.mp4", 6), ("film-a.mp4", 2)]
    assert run(f"{film} --output all --out 'all/{{Output}}.mkv'") == 0 and names_in("all") == [
        "a.mkv",
        "b.mkv",
        "c.mkv",
    ]
    Path("rows.csv").write_text("name\nx\ny\n")
    assert run(f"{film} --output a --output b --each rows.csv --out 'rows/{{name}}-{{output}}.mkv'") == 0
    assert names_in("rows") == ["x-a.mkv", "x-b.mkv", "y-a.mkv", "y-b.mkv"]
    assert run(f"{film} --output all --out one.mp4") == 2 and "need a name each" in capsys.readouterr().err


def test_a_setting_that_names_the_file_is_still_a_setting():
    results = render("bpm,team\n60,a\n120,b\n", "card = {}, length = '1 beat'", out="{team}{bpm}.mkv", more="bpm = 30")
    assert [(result.file.name, result.frames) for result in results] == [("a60.mkv", 6), ("b120.mkv", 3)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        *(
            (f"name\na\n{name}\n", "row 3: .* cannot be a file's name")
            for name in ("../up", "/tmp/a", "a\\b", "C:a", "aux")
        ),
        ("name\nCafé\nCAFE\u0301\n", "row 3: .* the same file as"),
        ("name\na\na\n", "row 3: .* the same file as"),
        ("name,fog.density\na,0.1\n,0.2\n", 'row 3: its "name" is empty'),
        ("name,fog.density\na,0.1\nb,thick\n", r"row 3, fog\.density: should be"),
        ("name,theme.logo\na,\nb,gone.png\n", r"gone\.png.*row 3"),
        ("name,shot.room.beats.1.move\na,\nb,nothing\n", 'row 3.*no target "nothing"'),
        ("name,words.closng\na,b\n", 'row 1: unknown field "closng". Did you mean "closing"'),
        ("name,words.closing\na,Hello, you\n", "row 2: 'you' lies under no heading"),
        ("name,Name\na,b\n", "row 1: two columns"),
        ("name\n", "0 rows"),
        ("name\n" + "a\n" * (MAX_ROWS + 1), f"from 1 to {MAX_ROWS}"),
    ],
    ids=lambda value: value[:40],
)
def test_every_row_is_checked_before_any_is_drawn(rows, message, work):
    with pytest.raises(BadInput, match=message):
        render(rows, CLEAN)
    assert not work["LocalPool"] and names_in() == ["film.toml", "rows.csv", "visit.toml"]


def test_a_cell_cannot_name_the_folder_above():
    with pytest.raises(BadInput, match="cannot be a file's name"):
        render("name\n..\n", out="films/{name}/a.mkv")


def test_the_table_is_never_overwritten():
    Path("a.mkv").write_text("name\na\n")
    with pytest.raises(BadInput, match="reads that file"):
        open_film(write(END_CARD), size=SIZE).render_batch("{name}.mkv", each="a.mkv")
    assert Path("a.mkv").read_text() == "name\na\n"


@pytest.mark.parametrize(
    "text",
    [
        'name,line\na,"Hé, you"\nb,\n',
        "\ufeffname;line\r\na;Hé, you\r\nb;\r\n;\r\n",
        "sep=;\nname;line\na;Hé, you\nb\n",
        "name\tline\t\n a \tHé, you\t\n\nb\t\t",
        'Spring films,\n,\nname,line\na,"Hé, you"\nb,\n',
    ],
)
def test_a_table_reads_the_same_however_a_spreadsheet_saves_it(text):
    def column(heading, where):
        if heading not in ("name", "line"):
            raise BadInput(where)
        return heading

    Path("rows.csv").write_bytes(text.encode())
    rows = read_rows(Path("rows.csv"), Inputs(), column)
    assert [row.cells for row in rows] == [{"name": "a", "line": "Hé, you"}, {"name": "b", "line": ""}]
