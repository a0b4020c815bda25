"""A clip that is played at one place, and at two."""

from itertools import pairwise

import pytest

from codescan_render.assets import playheads


@pytest.fixture
def play(monkeypatch):
    """Plays frames by their indices, and gives those that each reader was asked for."""
    readers = []

    class Reader:
        def __init__(self, _, cache):
            readers.append(asked := [])
            self.frame = lambda index: asked.append(index) or index

    def run(indices):
        heads = playheads.Playheads(None)
        assert [heads.frame(index) for index in indices] == indices
        return readers

    monkeypatch.setattr(playheads, "ClipReader", Reader)
    return run


def test_a_loop_needs_one_reader(play):
    assert len(play(list(range(10)) * 3)) == 1


def test_a_dissolve_soon_stops_seeking(play):
    readers = play([index for step in range(30) for index in (100 + step, step)])
    assert len(readers) == 2
    assert sum(later < earlier for asked in readers for earlier, later in pairwise(asked)) == 1
