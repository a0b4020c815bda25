"""The showreel's cut outputs, for brands of every shape. Only the test of the loop's seam draws."""

import itertools
import math
from fractions import Fraction

import numpy as np
import pytest
from films.codescan.test_figure import card
from overlay.typesetting import ARABIC
from paths import DATA, PROBE

from codescan_render import open_film
from codescan_render.films.codescan.page.settings import Words
from codescan_render.geometry.transforms import transform
from codescan_render.overlay.items import Group, PictureBox, Text
from codescan_render.project.project import Project, Request
from codescan_render.render.sources import SourceCache

LENGTHS = {"trailer": 30, "vertical": 15, "bumper": 6, "loop": 10}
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


def glass_on_screen(member, pose, camera):
    """Returns the least and the greatest corner of a work's glass, in shares of the frame."""
    part, piece = member.screen.part, member.piece
    points = transform(pose @ piece.within[piece.parts.index(part)], part.surface.geometry.positions)
    seen = camera.project(points)[:, :2]
    return seen.min(axis=0), seen.max(axis=0)


def test_each_has_its_length_and_a_poster(films):
    assert {name: film.duration for name, film in films.items()} == LENGTHS
    assert all(0 < film.marks["poster"] < film.duration for film in films.values())


@pytest.mark.parametrize("name", ["trailer", "vertical", "bumper"])
def test_every_work_is_shown_large_whole_and_with_nothing_in_front_of_it(films, name):
    film = films[name]
    for index in range(len(film.settings.works)):
        shot = f"work-{index + 1}"
        stage = film.programme.cuts[list(film.shots).index(shot)].source.production.stage
        for scene, _ in frames_of(film, shot, 0, 0.5, 1):
            pose = next(each.matrix for each in scene.members if each.which == index)
            low, high = glass_on_screen(stage.carousel.members[index], pose, scene.camera)
            assert low.min() > 0 and high.max() < 1 and (high - low).max() > 0.35
            for shares in itertools.product((0.15, 0.5, 0.85), repeat=2):
                assert first_hit(stage, scene, scene.camera.ray(low + (high - low) * shares))[1] == index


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


@pytest.mark.parametrize("name", ["trailer", "vertical", "bumper"])
def test_no_camera_brushes_a_set_of_the_wall(films, name):
    film = films[name]
    for shot, cut in zip(film.shots, film.programme.cuts, strict=True):
        for scene, _ in frames_of(film, shot, *np.linspace(0, 1, 7)) if cut.camera and not cut.title else ():
            rays = map(scene.camera.ray, itertools.product((0, 0.5, 1), repeat=2))
            assert min(first_hit(cut.source.production.stage, scene, ray)[0] for ray in rays) > 2 * scene.camera.near


@pytest.mark.parametrize("name", ["trailer", "vertical", "bumper"])
def test_its_words_are_the_brands_and_lie_in_the_safe_area(films, name):
    film = films[name]
    words, area = film.settings.words, film.settings.safe_area.within(film.viewport)
    mark = "" if words.mark == Words().mark else words.mark
    wanted = {"figure": words.headline, "card": mark + words.closing + words.closing_line}
    if name != "bumper":
        wanted |= {f"work-{n}": work.name + "".join(work.tags) for n, work in enumerate(film.settings.works, 1)}
    for shot, copy in wanted.items():
        [(_, items)] = frames_of(film, shot, 0.9)
        assert [letter for letter in spelling(items) if letter != "·"] == sorted("".join(copy.split()))
        for text in (item for item in flattened(items) if isinstance(item, Text)):
            assert area.holds((text.at[0], text.at[1] - 0.7 * text.size))
            assert area.holds((text.at[0] + text.width, text.at[1]))
    [(_, items)] = frames_of(film, "card", 0.9)
    assert sum(isinstance(item, PictureBox) for item in flattened(items)) == bool(film.settings.theme.logo)


def test_the_trailer_has_no_chrome(films):
    for shot in "screen", "track", "lift", "flight", "arrival", "closing":
        assert not any(spelling(items) for _, items in frames_of(films["trailer"], shot, 0, 0.5, 1))


def test_the_loops_seam_is_no_larger_than_its_ordinary_steps():
    film = open_film("codescan", output="loop", size="160x90")
    fps, count = film.project.fps, math.ceil(film.project.duration * film.project.fps)
    # The camera is as fast half-way round as it is at the seam.
    numbers = [count - 1, 0, *range(count // 2 - 3, count // 2 + 4)]
    last, first, *middle = (np.asarray(frame, float) for frame in film.frames(number / fps for number in numbers))
    ordinary = [np.abs(after - before).mean() for before, after in itertools.pairwise(middle)]
    assert 0 < np.abs(first - last).mean() <= max(ordinary)
