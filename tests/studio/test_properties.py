"""What must hold for any run of edits to any script. `STUDIO_SEEDS=500` tries more of them.

Frames are compared by their whole descriptions, from a film that is opened afresh from the files.
"""

import difflib
import os
import random
import re
from collections import Counter
from fractions import Fraction
from pathlib import Path

import pytest
from PIL import Image
from studio.directing import SCRIPT, Desk
from studio.random_scripts import OUTPUTS, RATES, random_edit, write_scripts

from codescan_render import BadInput
from codescan_render.project.project import Project, Request
from codescan_render.render.sampling import Sampler
from codescan_render.render.sources import LiveSources, SourceCache
from codescan_render.studio.document import value_at
from codescan_render.studio.notation import script_value

SEEDS, EDITS, SAMPLES = int(os.environ.get("STUDIO_SEEDS", "10")), 6, 6
PRESERVING = "split", "write out"
TITLE_EDITS = "add title", "place title", "remove title", "set in title", "drag title"
NEVER_REFUSED = "add title", "remove title", "set in title", "write out"


class Film:
    """An output as the files have it now."""

    def __init__(self, output, fps, sources):
        self.project = project = Project(Request(SCRIPT, output=output, **({} if output else fps)), sources)
        self.programme, self.fps, self.count = project.programme, project.fps, len(project.frame_numbers())
        self.cuts = [range(*span) for shot in project.shots.values() if (span := self._frames(shot.start, shot.end))]
        self.titles = [range(*self._frames(title.start, title.end) or [0]) for title in self.programme.titles]
        self.settings = script_value(project.settings, Path(), whole=True)

    def frame(self, number, *, titled=True):
        sampler = Sampler(self.programme if titled else self.programme._replace(titles=()), overlay=True)
        sampler._checked = True
        for cut in self.programme.cuts:
            if cut.camera:
                cut.camera.begin(cut.source.playback.moments([cut.trim.at(0)])[cut.trim.at(0)], cut.trim.start)
        return repr(sampler.describe(next(sampler.sample([number / self.fps], [Fraction(0)]))))

    def is_transition(self, number):
        *below, top = self.programme.edit.layers(number / self.fps)
        fade = self.programme.cuts[top.cut].fade
        dissolves = below or top.cut != self.programme.edit.index_at(number / self.fps)
        return bool(dissolves or (fade and fade.opacity(top.elapsed)))

    def origin(self, index):
        """Returns the frame at which a cut's own time is 0. The shots of a film with no cuts start where they do."""
        placed = self.programme.placed
        return int(placed[index].slot.origin * self.fps) if placed else self.cuts[index].start

    def _frames(self, *times):
        start, end = (min(-(-time * self.fps // 1), self.count) for time in times)
        return (start, end) if start < end else None


def some(chance, frames):
    """Returns the first and the last of some frames, and a few between."""
    frames = list(frames)
    return {*frames[:1], *frames[-1:], *chance.sample(frames, min(len(frames), SAMPLES // 2))}


def assert_same_frames(chance, old, new, but=()):
    assert old.count == new.count
    edges = {
        frame for film in (old, new) for span in (*film.cuts, *film.titles) for frame in (span.start, span.stop - 1)
    }
    for frame in {*chance.sample(sorted(edges), min(len(edges), SAMPLES)), *some(chance, range(old.count))}:
        if 0 <= frame < old.count and not any(frame in span for span in but):
            assert old.frame(frame) == new.frame(frame), f"frame {frame}"


def new_order(edit, cuts, count):
    """Returns the old index of each cut that the edit should leave, or None for one that it adds."""
    order, action, index = list(range(len(cuts))), edit["action"], edit.get("index")
    if action == "add":
        after = max((i for i in order if index >= 0 and cuts[i]["run"] == cuts[index]["run"]), default=-1)
        order.insert(after + 1, None)
    elif action == "remove":
        order = [
            i for i in order if i != index and not (edit["repeats"] and cuts[i]["source"] == cuts[index]["source"])
        ]
    elif action == "move":
        run, goal = ([i for i in order if cuts[i]["run"] == cuts[one]["run"]] for one in (index, edit["to"]))
        order = [i for i in order if i not in run]
        at = order.index(goal[-1]) + 1 if edit["to"] > index else order.index(goal[0])
        order[at:at] = run
    return order if len(order) == count else None


def assert_other_cuts_stay(chance, edit, page, old, new):
    """Each cut that the edit does not name keeps its pictures, and each title its place among them."""
    cuts, action = page["cuts"], edit["action"]
    named = next(i for i, cut in enumerate(cuts) if edit["frame"] < cut["end"]) if action == "camera" else edit["index"]
    changed = [i for i, cut in enumerate(cuts) if cut["source"] == cuts[named]["source"]]
    changed = [] if action in ("add", "remove", "move") else changed
    order = new_order(edit, cuts, len(new.cuts))
    if order is None:  # A part of a repeat has no frame, and so no place among the cuts, if its repeat is too short.
        assert any("each" in cut["table"] and "part" in cut["table"] for cut in cuts)
        return
    assert len(new.titles) == len(old.titles)
    if trimmed := action == "trim" and len(changed) == 1:
        lost = edit["frame"] - cuts[named][edit["edge"]]
        assert new.count == old.count + (lost if edit["edge"] == "end" else -lost)
    for now, was in enumerate(order):
        if was is None:
            continue
        shift, placed = new.origin(now) - old.origin(was), new.programme.placed[now]
        if was in changed:
            if not trimmed or len(new.cuts[now]) > len(old.cuts[was]) or placed.table.card:
                continue
            shift = 0 if edit["edge"] == "end" else new.count - old.count
        elif placed.clock.tempo.first_beat and (was == 0) != (now == 0):
            continue
        else:
            assert abs(len(new.cuts[now]) - len(old.cuts[was])) <= (0 if trimmed else 1)
        kept = [frame for frame in old.cuts[was] if frame + shift in new.cuts[now]]
        for frame in some(chance, kept):
            if not (old.is_transition(frame) or new.is_transition(frame + shift)):
                assert old.frame(frame, titled=False) == new.frame(frame + shift, titled=False), f"cut {was}, {frame}"
        for before, after in zip(old.titles, new.titles, strict=True):
            if before and before.start in kept[1:-1]:
                assert after.start == before.start + shift


def assert_only_that_setting_changes(edit, old, new):
    keys = edit["keys"]
    before, after = (value_at(film.settings, keys) for film in (old, new))
    if edit["action"] == "set":
        assert edit["value"] in (None, after, value_at(after, ["file"]))
    else:
        items = list(before)
        if edit["action"] == "add item":
            items.append(after[-1])
        else:
            moved = items.pop(edit["index"])
            items[edit.get("to", 0) : edit.get("to", 0)] = [moved] * ("to" in edit)
        assert [item | {"clip": 0} for item in after] == [item | {"clip": 0} for item in items]
    for film in old, new:  # Naming any footage raises the bloom's threshold.
        film.settings["bloom"].pop("threshold")
        value_at(film.settings, keys[:-1]) and value_at(film.settings, keys[:-1]).pop(keys[-1], None)
    assert old.settings == new.settings and (old.cuts == new.cuts or keys == ["works"])


def assert_text_survives(edit, before, after):
    comments = [Counter(re.findall(r'# (?:"Note" \[\d+\]|Thought \d+)\.', text)) for text in (before, after)]
    assert comments[0] == comments[1]
    # A line goes only from a table of the kind that the edit is about.
    about = {"set": edit.get("keys", [""])[0], "item": "works|signs|upright ="}.get(
        edit["action"].split()[-1], "cut|title"
    )
    about += "".join(f"|{key}" for key in edit.get("scope", ())[:1] if key != "output")
    lines, heading = before.splitlines(), ""
    gone = {i for tag, i1, i2, _, _ in difflib.SequenceMatcher(None, lines, after.splitlines(), False).get_opcodes()
            if tag in ("replace", "delete") for i in range(i1, i2)}  # fmt: skip
    for number, line in enumerate(lines):
        heading = line if re.match(r"\[+\w|\w+ = \[$", line) else heading
        if number in gone and line.strip() and line not in after.splitlines():
            assert re.search(f"{about}|duration|stretch|look_at", heading + line) or heading == line, line


def files():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("seed", range(SEEDS))
def test_a_run_of_edits_changes_only_what_it_names(seed):
    check_a_run_of_edits(seed, write_scripts, random_edit)


def check_a_run_of_edits(seed, write_scripts, random_edit):
    chance, sources = random.Random(seed), SourceCache(live=LiveSources())
    fps = {"fps": RATES[seed % len(RATES)], "size": "160x90"}
    Image.new("RGB", (16, 9), "teal").save("still.png")

    def opened(output):
        try:
            return Film(output, fps, sources)
        except BadInput:
            return None

    for _ in range(20):
        write_scripts(chance)
        if all(films := {None: opened(None)}.values()) and opened("own"):
            break
    desk, texts = Desk(script=SCRIPT, **fps), [SCRIPT.read_bytes()]
    for _ in range(EDITS):
        films = {output: film for output in (None, *OUTPUTS) if (film := opened(output))}
        if chance.random() < 0.5 or len(texts) == 1:
            shown = chance.choice([None, *films])
            desk.workspace.request = Request(SCRIPT, **({} if shown else fps))
            desk.show(shown)
        page, before, old = desk.film, files(), films[shown]
        edit = random_edit(chance, page)
        action = edit["action"]
        print(f"With {shown} at {old.fps} fps: {edit}, on\n{SCRIPT.read_text()}")
        try:
            desk.edit(**edit)
        except BadInput as refusal:
            print(f"REFUSED {action}: {refusal}")
            assert files() == before
            assert action not in NEVER_REFUSED and (action != "split" or "playhead" in str(refusal))
            assert not re.search("would change the cut|cannot write", str(refusal))
            continue
        desk.editor.settle()
        assert desk.workspace.problem is None and not desk.notices
        if SCRIPT.read_bytes() == texts[-1]:
            continue
        print(f"ACCEPTED {action}\n{SCRIPT.read_text()}")
        texts.append(SCRIPT.read_bytes())
        assert_text_survives(edit, *(text.decode() for text in texts[-2:]))

        scope = edit.get("scope")
        sharing = page["sharedWith"] if scope is None else films if not scope else ["tall"] * (scope[0] != "output")
        for output, film in films.items():
            if output != shown and output not in sharing:
                now = opened(output)
                assert now.settings == film.settings
                assert_same_frames(chance, film, now)

        new = opened(shown)
        if scope is not None:
            assert_only_that_setting_changes(edit, old, new)
        elif action in PRESERVING:
            assert action != "split" or edit["frame"] in [cut.start for cut in new.cuts]
            assert old.project.marks == new.project.marks or not old.programme.placed
            assert_same_frames(chance, old, new)
        elif action in TITLE_EDITS or edit.get("kind") == "title":
            index = edit.get("index", len(old.titles))
            spans = old.titles[index : index + 1] + ([] if action == "remove title" else [new.titles[index]])
            assert_same_frames(chance, old, new, but=spans)
            assert spans[-1].start == edit.get("start", edit["frame"] if action == "add title" else spans[-1].start)
            assert spans[-1].stop == edit.get("end", spans[-1].stop)
        else:
            assert_other_cuts_stay(chance, edit, page, old, new)
        if action == "key" and "frame" in edit:
            tracks = desk.film[f"{edit['kind']}s"][edit["index"]]["tracks"]
            assert next(track for track in tracks if track["keys"] == edit["keys"])["frames"][1] == edit["frame"]

    for text in reversed(texts[:-1]):
        desk.edit("undo")
        assert SCRIPT.read_bytes() == text
    assert desk.editor.state["undo"] is None
    for text in texts[1:]:
        desk.edit("redo")
        assert SCRIPT.read_bytes() == text
