"""A segment is reused when its frames' descriptions are the same. So whatever changes a picture must change those."""

import contextlib
import shutil
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from assets.making import encode, numbered
from paths import DATA
from PIL import Image
from script.directing import moments_of

from codescan_render.core.errors import BadInput
from codescan_render.core.inputs import Inputs
from codescan_render.core.units import Size
from codescan_render.films.codescan import packs
from codescan_render.overlay.fonts import DISPLAY, SANS
from codescan_render.project.project import Project, Request
from codescan_render.protocol.registry import film_named
from codescan_render.render.cache.keys import segment_key
from codescan_render.render.devices import find_driver
from codescan_render.render.frame_renderer import FrameRenderer, Raster

SIZE, VIEWPORT = Size(160, 90), Size(1920, 1080)
TIMES = [Fraction(time) for time in ("5", "16.5", "23", "31", "33", "34", "44")]
"""The room, a sign, the carousel, the team as its ring turns, and the closing shot."""
FILM = film_named("codescan")


@pytest.fixture(scope="module")
def moments():
    return moments_of(Project(Request(take=DATA / "tour.json", assets=DATA / "probe", size=SIZE)), TIMES)


@pytest.fixture
def own_files(tmp_path):
    """Settings that name a file wherever one can be named."""
    clips = [str(encode(tmp_path / f"{name}.mp4", numbered(50) ^ flip)) for name, flip in (("a", 0), ("b", 255))]
    footage = [{"file": clip, "in": 0.25, "out": 1.5, "centre": [0.3, 0.3], "glow": 0.9} for clip in clips]
    return {
        "works": {"1": {"clip": footage[0]}, "2": {"clip": footage[1]}, "3": {"clip": footage[0]}},
        "team": {"1": {"portrait": str(DATA / "probe/team/3.png")}},
        "closing": {"still": footage[1]},
        "theme": {"logo": str(DATA / "probe/team/4.png")},
    }


def opened(data, pack=DATA / "probe"):
    return FILM.open(FILM.settings.read(data, "the test"), pack, SIZE, VIEWPORT, Inputs())


def frames_of(production, moments, **options):
    return [production.describe(moment, time, **options) for moment, time in zip(moments, TIMES, strict=False)]


def keys_of(production, moments, **options):
    return [segment_key((), [(frame,)]) for frame in frames_of(production, moments, **options)]


def plates_of(production, moments, film=FILM):
    with FrameRenderer(film.renderer, find_driver()) as renderer:
        return np.stack(
            [
                renderer.draw([frame], Raster(SIZE, VIEWPORT)).copy()
                for frame in frames_of(production, moments, overlay=False)
            ]
        )


def leaves(node, place=()):
    if isinstance(node, dict | list):
        for step, child in node.items() if isinstance(node, dict) else enumerate(node):
            yield from leaves(child, (*place, step))
    else:
        yield place, node


def with_value(node, place, value):
    if not place:
        return value
    copy = node.copy()
    copy[place[0]] = with_value(node[place[0]], place[1:], value)
    return copy


def others(value):
    """Values that a setting might take in place of this one."""
    if value is None:
        return [True, "#c03060", 0.5]
    if isinstance(value, bool):
        return [not value]
    if isinstance(value, int):
        return [value + 1, value - 1]
    if isinstance(value, float):
        return [value * 0.75 if value else 0.125, value * 1.25]
    if value.startswith("#"):
        return ["#c03060"]
    if (path := Path(value)).suffix == ".ttf":
        return [str(SANS if path == DISPLAY else DISPLAY)]
    if path.suffix in (".mp4", ".png"):
        return [str(other) for other in sorted(path.parent.glob(f"*{path.suffix}")) if other != path]
    return ["contain"] if value == "cover" else [value + "e"]


def test_every_setting_changes_the_key_or_leaves_the_scene_alone(moments, own_files):
    """The overlay is painted from its description alone. The scene's camera also reads the settings."""
    base = FILM.settings.read(own_files, "the test").model_dump(mode="json", by_alias=True)
    original = opened(base)  # While this lives, the others share its model and clips.
    keys, unseen, tried = keys_of(original, moments, overlay=False), base, 0
    for place, value in leaves(base):
        for other in others(value):
            try:
                production = opened(changed := with_value(unseen, place, other))
            except BadInput:
                continue
            tried += 1
            if keys_of(production, moments, overlay=False) == keys:
                unseen = changed
            break
        else:
            assert value is None, f"no other value was found for {place}"
    assert tried > 300
    assert keys_of(opened(unseen), moments, overlay=False) == keys_of(opened(base), moments, overlay=False)
    assert np.array_equal(plates_of(opened(unseen), moments), plates_of(opened(base), moments))


@pytest.mark.parametrize(
    "change", [{"in": 0.5}, {"out": 1.0}, {"centre": [0.9, 0.9]}, {"glow": 0.5}, {"file": "b.mp4"}]
)
def test_each_part_of_a_works_footage_changes_the_key(change, moments, own_files):
    changed = with_value(own_files, ("works", "3", "clip"), own_files["works"]["3"]["clip"] | change)
    assert keys_of(opened(changed), moments)[0] != keys_of(opened(own_files), moments)[0]


def test_every_file_of_a_pack_changes_the_key_but_its_place_does_not(moments, tmp_path):
    original = keys_of(opened({}), moments)
    assert keys_of(opened({}, Path(shutil.copytree(DATA / "probe", "copy"))), moments) == original
    for place, name in enumerate(FILM.files):
        pack = tmp_path / str(place)
        for each in FILM.files:
            (pack / each).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile((packs.BUILT_IN if each == name else DATA / "probe") / each, pack / each)
        assert keys_of(opened({}, pack), moments) != original, name


def test_a_members_name_changes_only_the_frames_that_show_it(moments):
    renamed, original = keys_of(opened({"team": {"1": {"name": "Ada"}}}), moments), keys_of(opened({}), moments)
    changed = {time for time, a, b in zip(TIMES, renamed, original, strict=True) if a != b}
    assert changed and changed <= set(TIMES[3:6])


def test_every_setting_of_banknotes_changes_the_key_or_leaves_the_scene_alone(tmp_path):
    """The unseen settings are all changed together, so one pair of drawings shows that the camera reads none."""
    notes = film_named("banknotes")
    for name in ("table", *(f"notes/{place}" for place in range(1, 8))):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        Image.open(DATA / "probe/team/1.png").resize((90, 40)).save(tmp_path / f"{name}.png")
    project = Project(Request("banknotes", assets=tmp_path, size=SIZE))
    moments = list(moments_of(project, [project.marks["buckled"], project.marks["flight"]]))

    def production(data):
        return notes.open(notes.settings.read(data, "the test"), tmp_path, SIZE, VIEWPORT, Inputs())

    unseen = base = notes.settings().model_dump(mode="json", by_alias=True)
    keys, seen = keys_of(production(base), moments, overlay=False), 0
    for place, value in leaves(base):
        for other in others(value)[:1]:
            with contextlib.suppress(BadInput):
                if keys_of(production(changed := with_value(unseen, place, other)), moments, overlay=False) == keys:
                    unseen = changed
                else:
                    seen += 1
    assert seen > 20 and unseen != base
    assert np.array_equal(plates_of(production(unseen), moments, notes), plates_of(production(base), moments, notes))
