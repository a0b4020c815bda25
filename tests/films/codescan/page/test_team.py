"""A team of any size is seen once each, and answers to the same gestures."""

import itertools
import random

import pytest
from films.codescan.page.visiting import DESKTOP, PHONE, placed, scripted
from paths import PROBE
from script.directing import moments_at, project, script

from codescan_render.core.units import Size
from codescan_render.films.codescan.page.moment import TeamMoment
from codescan_render.films.codescan.page.ring import STEP, front_slot
from codescan_render.overlay.items import Card, Text

SHAPES = [
    (DESKTOP, {}),
    (PHONE, {"top": 0.13, "bottom": 0.2}),
    (Size(960, 540), {}),
    (Size(1024, 300), {"left": 0.3}),
]


def people(count):
    """Each portrait has a crop of its own, which tells the cards apart."""
    return [
        {"name": f"Person {n}" + " Long" * (n % 3), "tags": ["Art direction"] * (n % 5), "portrait": portrait(n)}
        for n in range(count)
    ]


def portrait(n):
    return {"file": str(PROBE / "team/1.png"), "centre": [n / 20, 0.5]}


def drawn(layout, angle):
    moment = TeamMoment((1.0,) * len(layout.team.heading), angle, (1.0,) * 14)
    return [(item, rect) for item, rect in placed(layout.team.items(moment, 0)) if isinstance(item, Card | Text)]


@pytest.mark.parametrize("count", range(3, 15))
def test_nobody_is_seen_twice_at_any_angle(count):
    layout, chance = scripted(team=people(count)), random.Random(count)
    for _ in range(30):
        faces = [item.items for item, _ in drawn(layout, chance.uniform(-999, 999)) if isinstance(item, Card)]
        assert len(set(faces)) == len(faces) >= min(count, 7)


@pytest.mark.parametrize("count", range(3, 8))
@pytest.mark.parametrize(("viewport", "safe_area"), SHAPES, ids=str)
def test_a_line_up_names_everyone_in_the_safe_area_and_nothing_overlaps(count, viewport, safe_area):
    layout = scripted(viewport, team=people(count), safe_area=safe_area, words={"team": "T"})
    area = layout.sheet.area
    for slot in range(count):
        items = drawn(layout, -slot * STEP)
        cards = [rect for item, rect in items if isinstance(item, Card)]
        assert len(cards) == count and max(cards, key=lambda rect: rect.width) == cards[slot]
        assert sum(isinstance(item, Text) and item.text.startswith("Person") for item, _ in items) == count
        assert all(area.holds(rect[:2]) and area.holds(rect[2:]) for _, rect in items)
        for (_, a), (_, b) in itertools.combinations(items, 2):
            assert min(a.right, b.right) <= max(a.left, b.left) or min(a.bottom, b.bottom) <= max(a.top, b.top)


@pytest.mark.parametrize(("count", "size"), [(3, "90x160"), (4, "160x90"), (7, "90x160")])
def test_gestures_choose_the_same_people_in_a_line_up_as_on_the_ring(count, size):
    gestures = (
        "drag = 'ring', by = -2, throw = true, seconds = 0.4",
        "click = 'card 1'",
        "key = 'ArrowRight'",
        "click = 'card -1'",
    )
    beats = [f"{gesture}, hold = 2, mark = 'm{n}'" for n, gesture in enumerate(gestures)]
    team = "team = [" + ", ".join(f"{{ name = 'P{n}' }}" for n in range(count)) + "]\n"

    def chosen(more, *last):
        film = project(script("hold = 1.5", "scroll = 'team', hold = 0.5", *beats, *last, more=team + more), size=size)
        return [front_slot(moment.page.team.angle) % count for moment in moments_at(film, *film.marks)]

    anyone = "each = 'member', click = 'member {n}', seconds = 0.2, hold = 0.5, mark = 'member-{n}'"
    assert chosen("", anyone) == [*chosen("layout.line_up = false"), *range(count)]
