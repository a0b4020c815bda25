"""The showreel's cut outputs, for brands of every shape. Only the test of the loop's seam draws."""

import itertools
import math
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from films.codescan.test_figure import card
from overlay.typesetting import ARABIC
from paths import DATA, PROBE

from codescan_render import open_film
from codescan_render.geometry.transforms import transform
from codescan_render.overlay.items import Card, Group, PictureBox, Text
from codescan_render.project.project import Project, Request
from codescan_render.render.sources import SourceCache

LENGTHS = {"trailer": 30, "vertical": 15, "bumper": 6, "loop": 10}
CUT = "trailer", "vertical", "bumper"
LOGO, STILL = DATA / "inputs/logo-svg/input.svg", PROBE / "team/1.png"
LONG = "Donaudampfschifffahrtsgesellschaft and the rest of a name that runs on"


def cast(works, members, name="Name"):
    """Returns the tables of this many works and members."""
    work = f"[[works]]\nname = '{name}'\ntags = ['UX / UI', '{name}']\nclip = '{STILL}'\n"
    return work * works + f"[[team]]\nname = '{name}'\nportrait = '{STILL}'\n" * members


BRANDS = {
    "stock": "",
    "least": f"assets = '{PROBE}'\nsigns.lines = []\nfigure.visible = false\nwords.mark = 'Fennel'\n{cast(3, 3)}",
    "most": f"""theme.logo = '{LOGO}'
        figure.model = 'figure.glb'
        palette = {{ background = '#f4ecdc', accent = '#c8401f' }}
        words = {{ headline = '{LONG}', closing = '{LONG}', closing_line = '{LONG}' }}
        {cast(8, 14, LONG)}""",
    "arabic": f"""assets = '{PROBE}'
        fonts = {{ language = 'ar', fallback = ['{ARABIC}'] }}
        words = {{ headline = 'سلام عليكم يا عرب', closing = 'سلام عليكم', closing_line = 'عمل كبير' }}
        {cast(8, 4, "عسل")}""",
}


@pytest.fixture(scope="module", params=BRANDS)
def films(request, tmp_path_factory):
    """Returns each output of one brand, by its name."""
    script, sources = tmp_path_factory.mktemp("brand") / "film.toml", SourceCache()
    card().save(script.with_name("figure.glb"))
    script.write_text(f"version = 1\nextends = 'codescan'\n{BRANDS[request.param]}", encoding="utf-8")
    sizes = dict.fromkeys(LENGTHS, "160x90") | {"vertical": "90x160"}
    return {name: Project(Request(script, output=name, size=size), sources) for name, size in sizes.items()}


@pytest.fixture(scope="module")
def sources():
    return SourceCache()


def frames_of(film, shot, *shares):
    start, end = film.shots[shot].start, film.shots[shot].end - 1 / film.fps
    return [exposure[0] for exposure in film.exposures(start + Fraction(share) * (end - start) for share in shares)]


def flattened(items):
    return [leaf for item in items for leaf in (flattened(item.items) if isinstance(item, Group) else [item])]


def spelling(items):
    """Returns the characters that some items show, sorted, since right-to-left lines come in any order."""
    return sorted("".join("".join(item.text for item in flattened(items) if isinstance(item, Text)).split()))


def first_hit(stage, scene, ray):
    """Returns the distance to the nearest set along a ray, and that set: a work's index, or a piece of the wall."""
    raised = {placed.which: placed.matrix for placed in scene.sets}
    hits = [
        (piece.collider.distance(ray.into(raised.get(index, piece.matrix))), piece)
        for index, piece in enumerate(stage.room.sets)
    ]
    hits += [(stage.carousel.members[each.which].distance(ray, each.matrix), each.which) for each in scene.members]
    return min(hits, key=lambda hit: hit[0])


def test_each_has_its_length_and_a_poster(films):
    assert {name: film.duration for name, film in films.items()} == LENGTHS
    assert all(0 < film.marks["poster"] < film.duration for film in films.values())


@pytest.mark.parametrize("name", CUT)
def test_every_work_fills_the_frame_from_side_to_side_or_top_to_bottom_and_is_seen_whole(films, name):
    film = films[name]
    for number in range(1, len(film.settings.works) + 1):
        [(scene, _)] = frames_of(film, f"work-{number}", 1)
        left, top, width, height = scene.place
        assert min(left, top) > -0.005 and max(width, height) == pytest.approx(1, abs=0.01)


def test_a_works_set_is_whole_alone_and_clear_of_its_name_until_the_camera_goes_through_its_glass(films):
    film = films["trailer"]
    for index in range(len(film.settings.works)):
        shot, named = f"set-{index + 1}", 0
        stage = film.programme.cuts[list(film.shots).index(shot)].source.production.stage
        for scene, items in frames_of(film, shot, *np.linspace(0, 1, 15)):
            [placed], piece = scene.members, stage.carousel.members[index].piece
            parts = zip(piece.parts, piece.within, strict=True)
            points = [transform(placed.matrix @ within, part.surface.geometry.positions) for part, within in parts]
            seen = scene.camera.project(np.concatenate(points))[:, :2]
            for text in (item for item in flattened(items) if isinstance(item, Text)):
                named += 1
                assert placed.which == index and text.at[0] + text.width < seen[:, 0].min() * film.viewport.width
                assert seen.min() > -0.01 and seen.max() < 1.01
        assert named and np.ptp(seen, axis=0).min() > 1


@pytest.mark.parametrize("tempo", ["bpm=60", "bpm=97 first_beat=0.31", "bpm=174 beats_per_bar=3"])
@pytest.mark.parametrize("name", LENGTHS)
def test_a_tempo_retimes_each_and_every_cut_falls_on_a_beat(name, tempo, sources):
    Path("film.toml").write_text("version = 1\n" + tempo.replace(" ", "\n"))
    film = Project(Request("film.toml", output=name, size="90x160" if name == "vertical" else "160x90"), sources)
    output = film.direction.output(name)
    beat = 60 / output.bpm
    assert output.bpm != 120
    for shot in film.shots.values():
        assert abs(math.remainder(shot.end - output.first_beat, beat)) <= 0.501 / film.fps
    if output.beats_per_bar == 4:
        assert abs(film.duration - output.first_beat - 2 * LENGTHS[name] * beat) < 1 / film.fps
    assert list(film.exposures([film.marks["poster"]]))


def test_the_loop_shows_every_work_in_the_wall(films):
    film, seen = films["loop"], set()
    stage = film.production.stage
    for scene, items in frames_of(film, "room", 0, 0.25, 0.5, 0.75):
        assert not items
        for screen, work in stage.playlist.works.items():
            glass = transform(stage.room.rest[screen.part.node], screen.part.surface.geometry.box).mean(axis=0)
            at = scene.camera.project(glass[None])[0, :2]
            if at.min() > 0 and at.max() < 1:
                hit = stage.wall.pick(scene.camera.ray(at), scene.figure_clock)
                seen |= {work} if hit is not None and stage.room.sets[hit].root == screen.part.root else set()
    assert seen == set(range(len(film.settings.works)))


@pytest.mark.parametrize("name", CUT)
def test_its_words_are_the_brands_and_lie_in_the_safe_area(films, name):
    film = films[name]
    words, area, logo = film.settings.words, film.settings.safe_area.within(film.viewport), film.settings.theme.logo
    mark, headline = "" if logo else words.mark, "" if name == "bumper" else words.headline
    wanted = {"brand": mark + headline, "card": mark + words.closing + words.closing_line}
    if label := {"trailer": "set", "vertical": "work"}.get(name):
        wanted |= {f"{label}-{n}": work.name + "".join(work.tags) for n, work in enumerate(film.settings.works, 1)}
    for shot, copy in wanted.items():
        [(_, items)] = frames_of(film, shot, 0.45)
        assert [letter for letter in spelling(items) if letter != "·"] == sorted("".join(copy.split()))
        for text in (item for item in flattened(items) if isinstance(item, Text)):
            assert area.holds((text.at[0], text.at[1] - 0.7 * text.size))
            assert area.holds((text.at[0] + text.width, text.at[1]))
        pictures = sum(isinstance(item, PictureBox | Card) for item in flattened(items))
        assert pictures == (bool(logo) and shot in ("brand", "card"))
    assert film.shots["brand"].start == 0


def test_the_trailer_has_no_chrome(films):
    for shot in "flight", "work-1", "closing":
        assert not any(spelling(items) for _, items in frames_of(films["trailer"], shot, 0, 0.5, 1))


def test_the_loops_seam_is_no_larger_than_its_ordinary_steps():
    film = open_film("codescan", output="loop", size="160x90")
    fps, count = film.project.fps, math.ceil(film.project.duration * film.project.fps)
    # The camera is as fast half-way round as it is at the seam.
    numbers = [count - 1, 0, *range(count // 2 - 3, count // 2 + 4)]
    last, first, *middle = (np.asarray(frame, float) for frame in film.frames(number / fps for number in numbers))
    ordinary = [np.abs(after - before).mean() for before, after in itertools.pairwise(middle)]
    assert 0 < np.abs(first - last).mean() <= max(ordinary)
