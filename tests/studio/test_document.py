"""Changes to a script's text keep all that they do not touch."""

import copy
import random
import tomllib

import pytest
from studio.random_scripts import Writer, random_cuts

from codescan_render.studio.document import Document, value_at
from codescan_render.studio.edits.writing import prune
from codescan_render.studio.toml_text import comments_of, entries_of

TEXT = """\
# Ours.
version = 1 # Always.

#[words]
#menu = "Off"

[square]
camera.fov = 52 # Wider.
signs.fit = true
camera.pitch = 0

[[works]] # The best.
name = "One"

[[works]]
name = "Two" # The next.

[lights]
key = { intensity = 2 } # Brighter.

[[cut]] # First.
shot = "room"

[[cut]] # Second.
shot = "team"
"""


@pytest.mark.parametrize(
    ("key", "value", "old", "new"),
    [
        ("square.camera.fov", 60, "52", "60"),
        ("works.2.name", 'A "b"\n', '"Two"', '"A \\"b\\"\\n"'),
        ("works.1.tags", ["a", "b"], '"One"\n', '"One"\ntags = ["a", "b"]\n'),
        ("lights.key.intensity", 2.5, "intensity = 2", "intensity = 2.5"),
        ("bpm", 120, "# Always.\n", "# Always.\nbpm = 120\n"),
        ("cut.1.camera.fov", 30, '"room"\n', '"room"\ncamera.fov = 30\n'),
        ("team.2.name", "Zoë", '"team"\n', '"team"\n\n[team.2]\nname = "Zoë"\n'),
    ],
)
def test_a_value_is_changed_where_it_stands_or_added_where_it_belongs(key, value, old, new):
    document = Document(TEXT)
    document.set(key.split("."), value)
    assert document.text == TEXT.replace(old, new)


@pytest.mark.parametrize(
    "key",
    ["square.camera.near", "square.fog.density", "square.signs.lines.1.text", "lights.key.colour", "lights.spill.1.x",
     "output.reel.words.menu", "works.1.clip.fit"],
)  # fmt: skip
def test_a_value_that_is_added_and_removed_leaves_the_rest(key):
    document = Document(TEXT)
    document.set(key.split("."), "new")
    assert document.get(key.split(".")) == "new"
    document.remove(key.split("."))
    prune(document, [], key.split(".")[:-1])
    assert {**tomllib.loads(document.text), "output": None} == {**tomllib.loads(TEXT), "output": None}
    assert [line.partition("#")[2] for line in document.text.splitlines() if "#" in line] == [
        line.partition("#")[2] for line in TEXT.splitlines() if "#" in line
    ]


def test_tables_of_a_list_move_with_their_comments_and_stay_apart():
    document, head = Document(TEXT), TEXT.partition("[[cut]]")[0]
    document.reorder(["cut"], [1, 0])
    document.insert(["cut"], 2, {"card": {"text": "Hi"}, "length": 2})
    cuts = '[[cut]] # Second.\nshot = "team"\n\n[[cut]] # First.\nshot = "room"\n\n'
    assert document.text == f'{head}{cuts}[[cut]]\ncard = {{ text = "Hi" }}\nlength = 2\n'


def test_a_comment_above_a_table_belongs_to_that_table():
    blocks = [f'# About {name}.\n[[cut]]\nshot = "{name}"\n\n' for name in "abc"]
    tail = "# The brand.\n[words]\nmenu = 'Ours'\n"
    document = Document(f"version = 1\n\n{''.join(blocks)}{tail}")
    document.reorder(["cut"], [2, 0, 1])
    assert document.text == f"version = 1\n\n{blocks[2]}{blocks[0]}{blocks[1]}{tail}"
    document.remove(["cut", "3"])
    assert document.text == f"version = 1\n\n{blocks[2]}{blocks[0]}# About b.\n\n{tail}"
    document.insert(["cut"], 2, {"shot": "d"})
    document.set(["cut", "1", "speed"], 2)
    first = blocks[2].replace('"\n', '"\nspeed = 2\n')
    assert document.text == f'version = 1\n\n{first}{blocks[0]}[[cut]]\nshot = "d"\n\n# About b.\n\n{tail}'


def test_cuts_move_with_their_own_tables_and_in_an_inline_list():
    nested = Document("[[cut]]\nlength = 1\n[cut.camera]\nfov = 9\n\n[words]\n\n[[cut]]\nlength = 2\n")
    inline = Document("cut = [\n  { length = 1, camera.fov = 9 },\n  { length = 2 },\n]\n")
    for document in nested, inline:
        document.reorder(["cut"], [1, 0])
        document.insert(["cut"], 0, {"length": 3})
        assert document.get(["cut"]) == [{"length": 3}, {"length": 2}, {"length": 1, "camera": {"fov": 9}}]


def test_strings_dates_and_quoted_keys_are_not_taken_for_anything_else():
    odd = 'a = """x\n[[cut]] # "y""""\n\'b.c\' = \'# ]\'\nd = 2030-01-31 07:32:00 # When.\n'
    document = Document(f"{odd}[ words . 'é' ] # Spaced.\n\tmenu = 1")
    document.set(["b.c"], "new")
    document.set(["words", "é", "menu"], 2)
    assert document.text == odd.replace("'# ]'", '"new"') + "[ words . 'é' ] # Spaced.\n\tmenu = 2\n"


@pytest.mark.parametrize("seed", range(12))
def test_any_change_gives_the_right_values_and_keeps_every_comment_and_every_other_line(seed):
    chance = random.Random(seed)
    table = {"cut": random_cuts(chance), "words": {"menu": "A", "lead": ["b", "c"]}, "output": {"a": {"fps": 9}}}
    document = Document(Writer(chance).script("codescan", table))
    for _ in range(15):
        before, expected, entries = document.text, document.get([]), entries_of(document.text)
        *outer, last = keys = chance.choice(entries).keys
        old, holder = document.get(keys), value_at(expected, outer)
        place = int(last) - 1 if isinstance(holder, list) else last
        value = copy.deepcopy(chance.choice([1.5, "a # b", [], {}, [1, 2], {"k": {"l": 1}}, [{"m": 1}, {"n": [2]}]]))
        action = chance.choice(["set", "remove", {list: "insert", dict: "add"}.get(type(old), "set"), "reorder"])
        if action == "remove":
            document.remove(keys)
            del holder[place]
        elif action == "insert":
            document.insert(keys, index := chance.randint(0, len(old)), value)
            holder[place].insert(index, copy.deepcopy(value))
        elif action == "add":
            document.set([*keys, "new", "key"], value)
            holder[place]["new"] = document.get([*keys, "new"]) | {"key": value}
        elif action == "reorder" and isinstance(old, list) and old:
            document.reorder(keys, order := chance.sample(range(len(old)), len(old)))
            holder[place] = [old[index] for index in order]
        else:
            document.set(keys, value)
            holder[place] = value
        assert tomllib.loads(document.text) == expected
        assert all(comment[0] in document.text for comment in comments_of(before))
        others = (entry for entry in entries if entry.inside is None and entry.keys[0] != keys[0])
        assert all(before[entry.start : entry.end] in document.text for entry in others)
