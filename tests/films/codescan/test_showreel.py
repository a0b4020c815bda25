"""The shipped script, and Codescan's landmarks and targets."""

from itertools import pairwise, product

import numpy as np
import pytest
from paths import PROBE
from script.directing import every_tick, moments_at, moments_of, project, script

from codescan_render.core.errors import BadInput
from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.page.ring import STEP
from codescan_render.films.codescan.signs import Sign
from codescan_render.geometry.transforms import transform
from codescan_render.overlay.items import Rect
from codescan_render.timeline.playback import play

CURTAIN = "hold = 2"


def test_the_showreel_has_its_six_shots():
    film = project()
    shots = list(film.shots.values())
    assert list(film.shots) == ["room", "flight", "carousel", "team", "about", "finale"]
    assert 40 <= film.duration <= 60 and (shots[0].start, shots[-1].end) == (0, film.duration)
    assert all(before.end == after.start for before, after in pairwise(shots))
    for shot in shots:
        assert shot.end - shot.start >= 3
        assert sum(shot.start <= time < shot.end for time in film.marks.values()) >= 2
    with pytest.raises(BadInput, match=r'no such mark. Did you mean "closing"'):
        film.time_of("closng")


def test_its_take_plays_back_as_it_was_acted_and_without_a_jolt():
    film = project()
    times = every_tick(film)
    acted = list(moments_of(film, times))
    assert acted == list(play(film.production.visit(), film.take, times))
    assert project().take == film.take

    stage = film.production.stage
    lenses = [stage.camera(acts_at(moment.scroll, stage.settings.scroll), moment.scene.parallax) for moment in acted]
    poses = np.array([(*camera.position, camera.yaw, camera.pitch) for camera in lenses])
    seen = [before.cuts == after.cuts for before, after in zip(acted, acted[2:], strict=False)]
    assert (np.abs(np.diff(poses, 2, axis=0))[seen].max(axis=0) < (0.002, 0.002, 0.004, 0.0005, 0.0005)).all()


@pytest.mark.parametrize("pack", [None, PROBE], ids=["built-in", "probe"])
@pytest.mark.parametrize("size", ["420x180", "180x180", "144x180", "180x320"])
def test_a_short_cut_shows_every_act_on_any_pack_in_any_frame(pack, size):
    film = project(assets=pack, size=size, duration=30)
    at = dict(zip(film.marks, moments_at(film, *film.marks), strict=True))
    assert [at[mark].page.chip.tone for mark in ("work", "coming-soon", "stack")] == ["work", "noise", "work"]
    assert max(max(at[mark].scene.steps) for mark in ("work", "stack")) > 1.5
    assert [at[mark].scene.front for mark in ("first-work", "second-work", "fourth-work")] == [0, 1, 3]
    assert at["chosen"].page.team.angle > STEP and at["invitation"].scene.closing_hover > 0.9

    stage = film.production.stage
    for sign, mark in zip(stage.signs, ("first-sign", "second-sign"), strict=True):
        camera = stage.camera(acts_at(at[mark].scroll, stage.settings.scroll), at[mark].scene.parallax)
        corners = camera.project(transform(Sign(*sign).matrix, np.array([(-0.5, -0.5, 0), (0.5, 0.5, 0)])))[:, :2]
        assert corners.min() > 0 and corners.max() < 1


@pytest.mark.parametrize("pack", [None, PROBE], ids=["built-in", "probe"])
def test_the_cursor_stays_on_each_work_as_the_lens_drifts(pack):
    film = project(script(CURTAIN, *(f'hover = "work {n}", seconds = 0.3, hold = 2' for n in range(1, 6))), assets=pack)
    visit, events = film.production.visit(), film.take.by_tick()
    for work, beat in enumerate(film.beats[1:]):
        while visit.tick < beat.end * 60 - 1:
            visit.step(events.get(visit.tick + 1, ()))
        assert visit.set_under(visit.camera().ray(visit.pointer)) == visit.hovered_set
        assert visit.stage.work_on(visit.hovered_set) == work


def test_the_carousel_and_the_ring_do_as_they_are_told():
    film = project(
        script(
            CURTAIN,
            'scroll = "carousel", click = "previous", seconds = 2, hold = 1',
            'hover = "Marlow", hold = 1, mark = "last"',
            'hover = "right work", hold = 1, mark = "right"',
            'scroll = "team", hold = 0.5',
            'drag = "ring", by = -2, hold = 2, mark = "dragged"',
            'click = "card -1", hold = 2, mark = "tapped"',
            'key = "ArrowLeft", hold = 2, mark = "keyed"',
            'key = "Escape", zoom = 2, mark = "ignored"',
        )
    )
    last, right, *ring = moments_at(film, *film.marks)
    assert (last.scene.front, np.argmax(last.scene.lifts), np.argmax(right.scene.lifts)) == (4, 4, 0)
    assert [moment.page.team.angle / STEP for moment in ring] == pytest.approx([2, 1, 2, 2])


@pytest.mark.parametrize(
    ("beats", "message"),
    [
        (['hover = "any work", seconds = 0.5'], "the page did not answer"),
        (
            [CURTAIN, 'click = "next"'],
            'beats.2 .click next.: "next" is not in view at 2.00 s. .*: work 1',
        ),
        ([CURTAIN, 'scroll = "carousel", hold = 1', 'key = "ArrowRight"'], "only the team's ring answers"),
        ([CURTAIN, "drag = [0.5, 0.5], by = [0.1, 0]"], "only the team's ring answers to drag"),
    ],
)
def test_what_the_page_cannot_do_is_refused_before_any_moment_is_given(beats, message):
    with pytest.raises(BadInput, match=message):
        moments_at(project(script(*beats)), 0)


@pytest.mark.parametrize("change", ["signs.lines=[]", "camera.fov=33"])
def test_it_plays_upright_with_no_signs_or_through_a_long_lens(change):
    film = project(size="180x320", set=[change])
    assert moments_at(film, "fourth-work")[0].scene.front == 3


def ticks_of(film, start, end, step=6):
    """Yields the page's moment and its scene at every few ticks from one mark to another."""
    times = [time for time in every_tick(film)[::step] if film.marks[start] <= time <= film.marks[end]]
    for time, moment in zip(times, moments_of(film, times), strict=True):
        yield moment, film.production.describe(moment, time, overlay=False).scene


def rays_through(rect, scene):
    width, height = scene.design.viewport
    across, down = np.linspace(rect.left, rect.right, 7) / width, np.linspace(rect.top, rect.bottom, 3) / height
    return map(scene.camera.ray, product(across, down))


def bounds_of(texts):
    left, right = min(text.at[0] for text in texts), max(text.at[0] + text.width for text in texts)
    return Rect(left, min(text.at[1] - 0.8 * text.size for text in texts), right, max(text.at[1] for text in texts))


@pytest.fixture(scope="module", params=["320x180", "420x180", "180x180", "180x320"])
def showreel(request):
    return project("codescan", size=request.param)


def test_the_signs_have_gone_before_the_carousels_caption_comes(showreel):
    shown = {
        (bool(scene.signs), moment.page.cases.fade > 0) for moment, scene in ticks_of(showreel, "second-sign", "next")
    }
    assert (True, True) not in shown and shown >= {(True, False), (False, True)}


def test_no_set_lies_under_the_carousels_heading_or_buttons_at_its_marks(showreel):
    panel, carousel = showreel.production.layout.cases, showreel.production.stage.carousel
    for mark in "first-work", "next", "second-work", "fourth-work":
        [(_, scene)] = ticks_of(showreel, mark, mark, step=1)
        poses = {placed.which: placed.matrix for placed in scene.members}
        for rect in bounds_of(panel.heading), *(button.rect for button in panel.turns):
            assert all(carousel.pick(ray, poses) is None for ray in rays_through(rect, scene)), (mark, rect)


def test_the_closing_copy_keeps_off_the_figure(showreel):
    copy, stage = showreel.production.layout.closing, showreel.production.stage
    figure, heading, checked = stage.room.figure, bounds_of(copy.heading), 0
    for moment, scene in ticks_of(showreel, "clearing", "closing", step=15):
        if copy.level(acts_at(moment.scroll, stage.settings.scroll)) > 0:
            world = stage.room.model.world(scene.figure_clock, roots={figure.root: stage.closing.figure})
            points = np.concatenate([part.vertices(world, scene.figure_clock) for part in figure.parts])
            x, y = (scene.camera.project(points)[:, :2] * scene.design.viewport).T
            # The line under the heading is no taller than the heading.
            assert not ((x < heading.right) & (heading.top < y) & (y < heading.bottom + 1.5 * heading.height)).any()
            checked += 1
    assert checked > 10


def test_a_brands_palette_beats_the_showreels_sky():
    brand = "palette = { background = '#f4ecdc', accent = '#c8401f' }"
    derived = project(script("hold = 1", more=brand)).settings.sky.top
    assert project(script(more=f"extends = 'codescan'\n{brand}")).settings.sky.top == derived
    assert project("codescan").settings.sky.top != derived
