"""Random scripts, spelled in the many ways that people spell them, and random edits to them."""

import itertools
from pathlib import Path

from render.cutting import VISIT

from codescan_render.studio.toml_text import pair

RATES = 12, "23.976", 24, 25, "29.97", 30, 50, "59.94", 60, "13.7"
OUTPUTS = "tall", "quick", "own"
ORBIT = [[-20, 3, 2.5], {"at": 0.2, "value": [0, 3, 1.4], "ease": "out"}, [5, 3, 1.3]]
STARTS = [{"from": 2.6}, {"from": "room"}, {"from": "aside - 0.5"}, {"from": 3.137}, {}]
TIMINGS = [
    *({"length": length} for length in (0.5, 0.43, "1 beat")),
    {"length": 0.5, "speed": 0.7},
    {"length": 0.6, "speed": [1, 2, 0.5]},
]
WHOLES = [
    {"from": "aside", "to": "early", "length": 0.7},
    {"from": 3.5, "to": "aside"},
    {"to": "early", "length": 0.4},
    {"shot": "room", "length": 0.6},
    {"shot": "room", "speed": 3},
    {"from": 3, "to": 3.8, "speed": [1, 3, 1]},
]
DRESSINGS = [
    {"camera": {"look_at": "work 2", "orbit": ORBIT}},
    {"camera": {"look_at": "figure", "orbit": [[40, 0, 1.5], [10, 2, 1.5], [-20, 5, 1.6]]}, "ease": "in"},
    {"animate": {"fog": {"density": [0.05, 0.2]}}},
    {"animate": {"bloom.strength": [0.1, {"at": 0.15, "value": 1}, 0.3]}},
    {"set": {"bloom": {"strength": 0.6}}},
    {"title": {"text": "Over a cut", "from": 0.1}},
    {"dissolve": 0.15},
    {"fade_in": 0.1, "fade_out": 0.1},
]
OTHERS = [
    [{"card": {"text": "A card"}, "length": 0.5}],
    [{"clip": "still.png", "length": 0.4}],
    [{"clip": {"setting": "works.1.clip", "in": 0.2, "zoom": [1, 1.3]}, "length": 0.4}],
    [{"clip": {"setting": "works.2.clip"}, "length": 0.4}],
    [{"each": "work", "clip": {"setting": "works.{n}.clip"}, "total": 1.2}],
    [{"each": "work", "from": "room", "total": 1.3, "title": {"text": "Work {n}"}}],
    [
        {"each": "work", "from": 3, "total": "3 beats", "quantise": "1/2 beat", "name": "set-{n}"}
        | {"camera": {"look_at": "work {n}", "orbit": [[0, 0, 2], [9, 0, 2]]}},
        {"each": "work", "alternate": True, "length": 0.2, "card": {"text": {"setting": "works.{n}.name"}}},
    ],
]
TITLES = [
    {"text": "Early", "from": 0.1, "length": 0.4},
    {"text": "On the beat", "from": "1 beat", "length": "1 beat", "place": "lower third"},
    {"text": "Moving", "from": 0.3, "to": 0.8, "at": [[0.3, 0.3], {"at": 0.2, "value": [0.5, 0.6]}, [0.7, 0.3]]},
]
SETTINGS = {
    "fog.density": [0.02, 0.11],
    "words.menu": ['A "menu" # here', "Menü"],
    "theme.accent": ["#ff8800"],
    "works.2.name": ["Second", "Marlow"],
    "works.1.clip": ["still.png"],
    "works.1.clip.fit": ["contain"],
    "signs.lines.2.text": ["Ours"],
    "bloom.strength": [-1, 0.4],
}
IN_CUTS = {
    "length": [0.3, 0.77, "1 beat", -1],
    "speed": [0.5, [1, 2]],
    "from": ["aside", 2.9],
    "shot": ["room"],
    "dissolve": [0.1, None],
    "set.fog.density": [0.2, None],
    "animate.bloom.strength": [[0.2, 0.9], None],
    "title.text": [["New"], None],
    "card.text": [["Other", "words"], None],
}


class Writer:
    """Writes tables as TOML, in a random spelling and with a comment, unlike any other, wherever one can be."""

    def __init__(self, chance):
        self._chance, self._numbers = chance, itertools.count()

    def script(self, extends, table):
        return f'{self._above()}version = 1{self._beside()}\nextends = "{extends}"\n{self._table([], table)}'

    def _table(self, keys, table):
        lines, sections = "", ""
        for key, value in table.items():
            heading, tables = ".".join([*keys, key]), isinstance(value, list) and key in ("cut", "title", "works")
            headed = "." not in key and (self._chance.random() < 0.6 or "output" in [*keys[-1:], key])
            if tables and headed:
                sections += "".join(self._section(f"[[{heading}]]", [*keys, key], item) for item in value)
            elif tables:
                items = (f"  {pair(['a'], item)[4:]},{self._beside()}\n" for item in value)
                lines += f"{key} = [\n{''.join(items)}]\n"
            elif isinstance(value, dict) and headed:
                sections += self._section(f"[{heading}]", [*keys, key], value)
            else:
                dotted = isinstance(value, dict) and self._chance.random() < 0.5
                parts = (
                    [pair([key, *inner], item) for *inner, item in value.items()] if dotted else [pair([key], value)]
                )
                lines += "".join(f"{self._above()}{part}{self._beside()}\n" for part in parts)
        return lines + sections

    def _section(self, heading, keys, table):
        return f"\n{self._above()}{heading}{self._beside()}\n{self._table(keys, table)}"

    def _beside(self):
        return self._chance.choice(["", "", f' # "Note" [{next(self._numbers)}].'])

    def _above(self):
        return self._chance.choice(["", "", "", f"# Thought {next(self._numbers)}.\n"])


def random_cuts(chance):
    cuts = []
    for _ in range(chance.randint(2, 3)):
        if chance.random() < 0.35:
            cuts += [table for table in chance.choice(OTHERS) if table not in cuts or "each" not in table]
            continue
        start = chance.choice(STARTS[: None if any("from" in cut for cut in cuts) else -1])
        cut = chance.choice(WHOLES) if chance.random() < 0.35 else start | chance.choice(TIMINGS)
        for dressing in chance.sample(DRESSINGS, chance.randint(0, 2)):
            cut = cut | dressing
        cuts.append(cut | ({"mark": f"poster-{len(cuts)}"} if chance.random() < 0.2 else {}))
    return cuts


def write_scripts(chance):
    """Writes film.toml, which extends a script in another folder. Between them they have three outputs."""
    Path("base").mkdir(exist_ok=True)
    Path("base/visit.toml").write_text(VISIT)
    base, own = {"bpm": chance.choice([120, 117])}, {}

    def give(key, value, share=1.0):
        if chance.random() < share:
            *tables, last = key.split(".")
            table = chance.choice([base, own])
            for name in tables:
                table = table.setdefault(name, {})
            table[last] = value

    base["output"] = {name: {"fps": chance.choice(RATES), "size": "160x90"} for name in OUTPUTS}
    base["output"]["tall"] |= {"size": "90x160", "signs": {"lines": {"1": {"size": 0.2}}}}
    base["output"]["quick"]["duration"] = 4.3
    base["output"]["own"] |= {"cut": random_cuts(chance)} | chance.choice([{}, {"duration": 2.1}])
    give("first_beat", 0.13, 0.3)
    give("cut", random_cuts(chance), 0.75)
    give("title", chance.sample(TITLES, 2), 0.6)
    give("output.own.title", chance.sample(TITLES, 1), 0.4)
    give("output.tall.works.2.name", "Tall", 0.4)
    give("upright.fog.density", 0.09, 0.4)
    give("words.headline", "Ours", 0.7)
    give("works", [{"name": name} for name in ("One", "Two", "Three", "Four")], 0.5)
    if any("cut" in script for script in (base, own)):
        base["output"]["quick"]["duration"] = 1.9
        give("loop", 0.2, 0.2)
    writer = Writer(chance)
    Path("base/base.toml").write_text(writer.script("visit.toml", base).replace("still.png", "../still.png"))
    Path("film.toml").write_text(writer.script("base/base.toml", own))


def random_edit(chance, film):
    """Returns an edit that the page could make to a film, given its summary."""
    cuts, titles = film["cuts"], film["titles"]
    index, title = chance.randrange(len(cuts)), chance.randrange(len(titles) or 1)
    cut, scope = cuts[index], chance.choice(film["scopes"])["keys"]
    inside, reach = chance.randrange(cut["start"], cut["end"]), round(film["fps"] / 4)
    start = chance.randrange(film["count"])
    setting, key = chance.choice(list(SETTINGS)), chance.choice(list(IN_CUTS))
    listed = {"keys": chance.choice([["works"], ["signs", "lines"]]), "scope": scope}
    edits = [
        {
            "action": "set",
            "keys": setting.split("."),
            "scope": scope,
            "value": chance.choice([*SETTINGS[setting], None]),
        },
        chance.choice(
            [
                {"action": "add item"} | listed,
                {"action": "remove item", "index": chance.randrange(2)} | listed,
                {"action": "move item", "index": 1, "to": 0} | listed,
            ]
        ),
        {"action": "set in cut", "index": index, "keys": key.split("."), "value": chance.choice(IN_CUTS[key])},
        {"action": "trim", "index": index, "edge": "end", "frame": chance.choice([inside, cut["end"] + reach])},
        {"action": "trim", "index": index, "edge": "start", "frame": chance.choice([inside, cut["start"] - reach])},
        {"action": "split", "index": index, "frame": inside},
        {"action": "split", "index": index, "frame": inside},
        {"action": "add", "index": index - 1} | chance.choice([{}, {"shot": "room"}, {"value": "still.png"}]),
        {"action": "remove", "index": index, "repeats": chance.random() < 0.5},
        {"action": "move", "index": index, "to": chance.randrange(len(cuts))},
        {"action": "add title", "frame": start},
        {"action": "camera", "frame": inside, "aims": [{"look_at": "work 1", "orbit": [10, 5, 3]}]},
    ]
    edits += [{"action": "write out", "index": index}] * ("each" in cut["table"])
    if titles:
        end = chance.randint(start + 1, film["count"])
        shown = min((titles[title]["start"] + titles[title]["end"]) // 2, film["count"] - 1)
        edits += [
            {"action": "place title", "index": title, "start": start, "end": end},
            {"action": "remove title", "index": title},
            {"action": "set in title", "index": title, "keys": ["text"], "value": ["Reworded"]},
            {"action": "drag title", "kind": "title", "index": title, "frame": shown, "by": [0.05, -0.04]},
        ]
    for kind, number, owner in ("cut", index, cut), *([("title", title, titles[title])] if titles else []):
        for track in owner["tracks"]:
            frames = track["frames"]
            change = chance.choice([{"ease": "in-out"}, {"frame": max((frames[0] + frames[1] + 1) // 2, 0)}])
            edits.append({"action": "key", "kind": kind, "index": number, "keys": track["keys"], "key": 1} | change)
    return chance.choice(edits)
