import math
from fractions import Fraction
from itertools import pairwise, product

import pytest

from codescan_render.core.inputs import Inputs
from codescan_render.core.units import RATE, Size
from codescan_render.films.banknotes.film import Banknotes
from codescan_render.films.banknotes.grid import Grid
from codescan_render.films.banknotes.paper import NoteMotion, repelled
from codescan_render.films.banknotes.settings import Settings
from codescan_render.protocol.events import Event
from codescan_render.timeline.interpolation import between

VIEWPORT = Size(1920, 1080)
CELL = 3.8, 1.7
MIDDLE = 0.5, 0.5


class Visitor:
    def __init__(self, pack, **settings):
        self.film = Banknotes(Settings.read(settings, "test"), pack, VIEWPORT, VIEWPORT, Inputs())
        self.visit, self.stage = self.film.visit(), self.film.stage

    def do(self, **fields):
        self.visit.step([Event(t=0.0, **fields)])
        return self.visit.snapshot()

    def wait(self, ticks):
        return [self.do() for _ in range(ticks)]

    def click(self, pointer):
        self.do(pointer=pointer, button="down")
        self.do(button="up")

    def on(self, cell):
        return self.stage.shares(self.visit.view.offset_of(self.stage.grid.tile(cell).centre))

    def frame(self, moment=None):
        return self.film.describe(moment or self.visit.snapshot(), Fraction(0))


def grid(designs=7, **layout):
    return Grid(Settings.read({"grid": layout}, "test").grid, [2.25] * designs)


def test_cells_are_staggered():
    tile = grid(jitter=0).tile
    for cell, centre in {(0, 1): (0, 1.7), (1, 0): (3.8, 0.85), (-1, 0): (-3.8, 0.85), (2, -1): (7.6, -1.7)}.items():
        assert tile(cell).centre == pytest.approx(centre)


def test_a_tile_depends_on_its_cell_and_the_seed_alone():
    cells = list(product(range(-40, 40), repeat=2))
    first, second = grid(), grid()
    assert [first.tile(cell) for cell in cells] == [second.tile(cell) for cell in reversed(cells)][::-1]
    assert first.tile((3, 4)) != grid(seed=1).tile((3, 4))
    assert {first.tile(cell).design for cell in cells} == set(range(7))


@pytest.mark.parametrize("designs", [3, 4, 7])
def test_neighbours_differ(designs):
    tiles = list(grid(designs, jitter=0).around((0, 0), (12, 6)))
    touching = [(a, b) for a, b in product(tiles, repeat=2) if 0 < _cells_apart(a, b) < 1.2]
    assert len(touching) > 4 * len(tiles)
    assert all(a.design != b.design for a, b in touching)


def _cells_apart(a, b):
    return math.hypot(*((a.centre[axis] - b.centre[axis]) / CELL[axis] for axis in (0, 1)))


def test_the_top_note_is_picked():
    table = grid()
    everything = list(table.around((0, 0), (20, 20)))
    overlaps = 0
    for point in product((x / 3 for x in range(-15, 15)), repeat=2):
        pile = sorted((tile for tile in everything if tile.holds(point)), key=lambda tile: tile.order)
        assert table.under(point) == (pile[-1] if pile else None)
        overlaps += len(pile) > 1
    assert overlaps


def test_notes_come_back_as_they_left(pack):
    visitor = Visitor(pack)
    visitor.do()
    before = visitor.frame().scene.notes
    visitor.do(pointer=MIDDLE, button="down")
    visitor.do(pointer=(-8.0, 5.0))
    assert not {pose.centre for pose in before} & {pose.centre for pose in visitor.frame().scene.notes}
    visitor.do(pointer=MIDDLE)
    visitor.wait(60)
    visitor.do(pointer=None)
    visitor.wait(240)
    assert visitor.frame().scene.notes == before


def test_the_push_is_round_in_cells():
    repel = Settings().hover.repel
    shoves = [repelled((CELL[0] * math.cos(turn), CELL[1] * math.sin(turn)), (0, 0), repel, CELL) for turn in range(7)]
    for turn, (push, buckle) in enumerate(shoves):
        outwards = math.cos(turn), math.sin(turn)
        # Half-way to the radius, a smooth step is a half.
        assert (push[0] / CELL[0], push[1] / CELL[1]) == pytest.approx([repel.strength / 2 * x for x in outwards])
        assert buckle == pytest.approx([-0.75 * x for x in outwards])
    assert repelled((0, repel.radius * CELL[1]), (0, 0), repel, CELL).push == (0, 0)


def test_hover_and_focus_push_alike(pack):
    repel = {"repel": {"radius": 2.5, "strength": 0.4}}
    visitor = Visitor(pack, hover=repel, focus=repel)
    visitor.do(pointer=visitor.on((0, 0)))
    hovered = visitor.wait(180)[-1].moving_notes.after
    visitor.click(visitor.on((0, 0)))
    focused = visitor.wait(180)[-1].moving_notes.after
    assert hovered[0, 0].lift == 1
    assert hovered[0, 1].push[1] > 0.2
    for cell, motion in hovered.items():
        assert focused[cell].push == pytest.approx(motion.push, abs=1e-3)


def test_motion_goes_on_out_of_view(pack):
    """One visitor lets go of the paper where it is; the other whips it out of view as well."""
    tracks = []
    for away in ((0.52, 0.5), (9.0, 0.5)):
        visitor = Visitor(pack)
        visitor.do(pointer=MIDDLE)
        visitor.wait(30)
        visitor.do(button="down")
        visitor.do(pointer=away)
        tracks.append([moment.moving_notes.after[0, 1] for moment in visitor.wait(20)])
    assert tracks[0] == tracks[1]
    assert tracks[0][0] != tracks[0][-1] != NoteMotion()


def test_paper_moves_evenly_between_ticks_as_notes_come_and_go(pack):
    visitor = Visitor(pack)
    moments = [visitor.do(pointer=(0.1 + tick / 50, 0.5)) for tick in range(40)]
    assert len({frozenset(moment.moving_notes.after) for moment in moments}) > 3
    for before, after in pairwise(moments):
        for cell in before.moving_notes.after:
            ends = before.moving_notes.motion(cell).push, after.moving_notes.motion(cell).push
            assert between(before, after, 0.25).moving_notes.motion(cell).push == pytest.approx(between(*ends, 0.25))


def test_a_lifted_note_dissolves_to_the_top(pack):
    visitor = Visitor(pack)
    visitor.do(pointer=visitor.on((0, 0)))
    tops = [visitor.frame(moment).scene.notes[-1] for moment in visitor.wait(60)]
    opacities = [top.opacity if top.height else 0 for top in tops]
    assert opacities == sorted(opacities)
    assert opacities[-1] == tops[-1].shadow == 1
    assert max(after - before for before, after in pairwise(opacities)) < 0.35


def test_a_drag_carries_the_table_and_a_throw_glides(pack):
    visitor = Visitor(pack)
    held = visitor.do(pointer=MIDDLE, button="down").view.point_at((0, 0))
    for tick in range(1, 21):
        view = visitor.do(pointer=(0.5 + tick / 192, 0.5)).view
    assert view.offset_of(held) == pytest.approx((200, 0))
    visitor.do(button="up")
    rest = visitor.wait(8 * RATE)[-1]
    glided = rest.view.offset_of(held)[0] - 200
    assert glided == pytest.approx(10 * RATE * visitor.stage.settings.camera.glide, rel=0.02)
    assert visitor.visit.focused is None
    assert rest.sway == NoteMotion()


def test_a_pinch_is_held_to_its_range_and_about_the_pointer(pack):
    visitor = Visitor(pack)
    start = visitor.do(pointer=(0.8, 0.3)).view
    offset = visitor.visit.pointer
    for factor, expected in ((1.5, 1.5), (50.0, 1.8), (0.5, 0.9), (0.02, 0.6)):
        view = visitor.do(zoom=factor).view
        assert view.zoom / start.zoom == pytest.approx(expected)
        assert view.point_at(offset) == pytest.approx(start.point_at(offset))


def test_the_flight_is_linear_on_screen_and_in_the_log_of_the_zoom(pack):
    visitor = Visitor(pack)
    start, tile = visitor.do().view, visitor.stage.grid.tile((1, 0))
    visitor.click(visitor.on(tile.cell))
    flight = visitor.wait(300)
    end = flight[-1].view
    assert flight[-1].flight == 1
    assert end.offset_of(tile.centre) == pytest.approx((0, (visitor.stage.settings.focus.level - 0.5) * 1080))
    assert all(before.flight <= after.flight for before, after in pairwise(flight))
    for moment in flight:
        expected = between(start.offset_of(tile.centre), end.offset_of(tile.centre), moment.flight)
        assert moment.view.offset_of(tile.centre) == pytest.approx(expected, abs=1e-6)
        assert math.log(moment.view.zoom / start.zoom) == pytest.approx(moment.flight * math.log(end.zoom / start.zoom))


@pytest.mark.parametrize("how", ["Escape", "backdrop", "mark"])
def test_closing(pack, how):
    # The note fills the corner, so that there the mark alone can close it.
    visitor = Visitor(pack, overlay={"cursor": False}, focus={"fill": [1, 0.8], "level": 0.3})
    start = visitor.do().view
    visitor.click(visitor.on((0, 0)))
    visitor.wait(200)
    visitor.click((0.5, 0.3))
    visitor.do(zoom=1.5)
    assert "text=" in repr(visitor.frame().overlay)
    x, y = visitor.visit.close_mark.centre
    if how == "Escape":
        visitor.do(key="Escape")
    else:
        visitor.click((x / 1920, y / 1080) if how == "mark" else (0.5, 0.95))
    assert visitor.wait(300)[-1].view == start
    assert visitor.frame().overlay == ()


def test_a_second_flight_takes_over_without_a_jump(pack):
    visitor = Visitor(pack)
    visitor.click(visitor.on((0, 0)))
    visitor.wait(200)
    visitor.do(key="Escape")
    before = visitor.wait(30)[-1]
    visitor.click(visitor.on((0, 1)))
    assert visitor.visit.focused.cell == (0, 1)
    for a, b in pairwise([before, *visitor.wait(100)]):
        assert math.hypot(*b.view.offset_of(a.view.centre)) < 30


def test_reduced_motion_cuts(pack):
    visitor = Visitor(pack, focus={"snap": True}, overlay={"cursor": False})
    visitor.click(visitor.on((0, 0)))
    assert visitor.visit.snapshot()[:2] == (1, 1)
    assert visitor.frame().overlay
