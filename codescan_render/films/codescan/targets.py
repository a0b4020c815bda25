"""The words that a Codescan script can use: landmarks to scroll to, and targets to point at."""

from bisect import bisect_left
from collections.abc import Callable
from functools import partial
from itertools import product

import numpy as np

from codescan_render.core.maths import mix
from codescan_render.core.units import RATE, Point
from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.carousel import Member, signed_slot
from codescan_render.films.codescan.hover_points import HoverPlanner, on_screen
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.ring import front_slot
from codescan_render.films.codescan.settings import Settings, SignLine, Signs
from codescan_render.films.codescan.visit import Moment, Visit
from codescan_render.geometry.transforms import Array, transform
from codescan_render.protocol.film import Target

ON_BUTTON = 0.86, 0.72
"""The point to aim at, as shares of a button from its top left. There the cursor leaves the label clear."""
ON_MEMBER, ON_CLOSING_SET = (0.99, 0.38), (0.3, 0.97)
"""The points to aim at, as shares of a screen. At its edge, the cursor and its chip leave the picture clear."""
ON_CARD = 0.3
"""The point to aim at, in card heights below a card's middle, which is clear of the face."""
SLOTS = {"any": 0, "near": 0, "left": -1, "right": 1}
"""The slot of the carousel, counted from the front, that each of these words means."""
CARDS = (-2, -1, 0, 1, 2)
LANDMARK_STEPS = 10_000
AT_REST = 0.002
"""A scroll that is this near to a landmark has arrived there."""


def landmarks(settings: Settings) -> dict[str, float]:
    spans = settings.scroll
    # The places of the page's own signs are landmarks even where a script has removed them.
    lines = (*settings.signs.lines, *Signs().lines[len(settings.signs.lines) :])
    signs = {f"sign {place}": _legible(line, settings) for place, line in enumerate(lines, 1)}
    # The last of the entrance and the first of the finale: nothing moves between them.
    carousel = {"carousel": spans.entrance[1], "carousel end": mix(spans.entrance[1], spans.finale[0], 0.98)}
    panels = {"team": spans.hold[0], "about": spans.hold[1]}
    return {
        "top": 0.0,
        "corridor": mix(*spans.flight, spans.split_at),
        **signs,
        **carousel,
        **panels,
        "closing": spans.reveal[1],
        "end": 1.0,
    }


def _legible(line: SignLine, settings: Settings) -> float:
    """Returns the first progress at which every letter of a sign has arrived."""
    camera, z = settings.camera, min(line.position[2] + line.fade_in[1], settings.signs.clear_of[1])

    def passed(step: int) -> bool:
        return camera.position[2] + camera.flight[2] * acts_at(step / LANDMARK_STEPS, settings.scroll).travel <= z

    return bisect_left(range(LANDMARK_STEPS), True, key=passed) / LANDMARK_STEPS


def situation(moment: Moment, settings: Settings) -> tuple[float, str]:
    """Returns the scroll, and a phrase for the rest of the state there, such as "with work 2 in front"."""
    spans, page, scroll = settings.scroll, moment.page, moment.scroll
    pointed = {"work": "a work", "noise": "a set with no work", "plain": "the closing set"}[page.chip.tone]
    pointing = f"with the pointer on {pointed}" if page.chip.level > 0.5 else ""
    if page.preloader.lift < 0.99:
        return scroll, "with the curtain down"
    if scroll < AT_REST:
        return scroll, pointing
    if spans.entrance[1] - AT_REST < scroll <= spans.finale[0]:
        # Scrolling moves nothing here, so all of it is one place.
        return spans.entrance[1], f"with work {moment.scene.front + 1} in front"
    if abs(scroll - spans.hold[0]) < AT_REST:
        return scroll, f"with the team's ring turned by {front_slot(page.team.angle)} cards"
    return (spans.reveal[1], pointing) if scroll > spans.reveal[1] - AT_REST else (scroll, "")


class Locator:
    def __init__(self, visit: Visit, layout: Layout) -> None:
        self._visit, self._stage, self._layout = visit, visit.stage, layout
        self._planner = HoverPlanner(visit, layout)
        self._visited: set[int] = set()
        self.landmarks = landmarks(self._stage.settings)

        stage, works = self._stage, self._stage.settings.works
        shown = {index: stage.work_on(index) for index in range(len(stage.room.sets))}
        self.targets: dict[str, Callable[[], Target | None]] = {}
        for index, work in enumerate(works):
            finder = partial(self._work, [piece for piece in shown if shown[piece] == index], index)
            self.targets |= {f"work {index + 1}": finder, work.name: finder}
        kinds = {
            "work": [index for index in shown if shown[index] is not None],
            "noise": [index for index in shown if shown[index] is None],
            "set": list(shown),
        }
        centres = np.array([piece.box.mean(axis=0) for piece in stage.room.sets])
        left = centres[:, 0] < stage.settings.camera.position[0]
        far = centres[:, 2] < (centres[:, 2].min() + centres[:, 2].max()) / 2
        quarters = {"any": left | ~left, "left": left, "right": ~left, "near": ~far, "far": far}
        for (kind, sets), (word, within) in product(kinds.items(), quarters.items()):
            slot = None if kind == "noise" else SLOTS.get(word)
            self.targets[f"{word} {kind}"] = partial(self._placed, [index for index in sets if within[index]], slot)
        self.targets |= {f"set {stage.room.sets[index].name}": partial(self._wall, [index]) for index in shown}
        self.targets |= {"previous": partial(self._button, 0), "next": partial(self._button, 1), "ring": self._ring}
        self.targets |= {f"card {offset}": partial(self._card, offset) for offset in CARDS}
        self.targets |= {f"member {n + 1}": partial(self._card_of, n) for n in range(len(stage.settings.team))}
        self.targets["closing set"] = self._closing

    def find(self, name: str) -> Target | None:
        return self.targets[name]()

    def refusal(self, gesture: str) -> str | None:
        if gesture in ("drag", "ArrowLeft", "ArrowRight") and not self._visit.page.team_up:
            return f'only the team\'s ring answers to {gesture}. Scroll to "team" first, and let it arrive.'
        return None

    def _shares(self, point: Point) -> Point:
        return point[0] / self._layout.viewport.width, point[1] / self._layout.viewport.height

    def _seen(self, point: Array) -> Point:
        x, y, _ = self._visit.camera().project(point[None])[0].tolist()
        return x, y

    def _on_screen(self, member: Member, spot: Point) -> Array:
        """Returns the (1, 3) point of a carousel set's screen at `spot`, in the set's own space."""
        return transform(np.linalg.inv(member.piece.matrix), on_screen(self._stage.room, member.screen, [spot]))

    def _work(self, sets: list[int], work: int) -> Target | None:
        return self._wall(sets) if self._visit.wall_open else self._member(work)

    def _placed(self, sets: list[int], slot: int | None) -> Target | None:
        if self._visit.wall_open or slot is None:
            return self._wall(sets)
        return self._member((self._visit.turns + slot) % len(self._stage.carousel.members))

    def _wall(self, sets: list[int]) -> Target | None:
        """Returns the one of `sets` that makes the best picture, preferring one that has not been hovered yet."""
        visit = self._visit
        points = (self._planner.point_on(index) for index in sets if visit.wall_open)
        if not (found := list(filter(None, points))):
            return None
        best = max(found, key=lambda seen: (seen.set_index not in self._visited, seen.score))

        def reached() -> bool:
            if visit.hovered_set == best.set_index:
                self._visited.add(best.set_index)
            return visit.hovered_set == best.set_index

        return Target(partial(self._seen, best.anchor), reached)

    def _member(self, work: int) -> Target | None:
        visit, members = self._visit, self._stage.carousel.members
        # The target is where the set will come to rest. A cursor that moved with the set would look tied to it.
        drivers = visit.drivers()._replace(rotation=visit.turns, lifts=(0.0,) * len(members))
        arrived = acts_at(self.landmarks["carousel"], self._stage.settings.scroll)
        camera = self._stage.camera(arrived, (0, 0))
        pose = self._stage.members(drivers, arrived, visit.tick / RATE, camera).get(work)
        if pose is None or visit.acts.finale > 0:
            return None
        # A set at the frame's right shows only its left edge.
        x, y = ON_MEMBER
        edge = (1 - x if signed_slot(work - visit.turns, len(members)) > 0 else x), y
        # Through a long lens, the front set's edge is out of the frame.
        for spot in edge, (0.5, y):
            anchor = transform(pose, self._on_screen(members[work], spot))[0]
            if all(0 < share < 1 for share in camera.project(anchor[None])[0, :2]):
                return Target(partial(self._seen, anchor), lambda: visit.hovered_member == work)
        return None

    def _button(self, index: int) -> Target | None:
        visit, button = self._visit, self._layout.cases.turns[index].rect
        point = self._shares(
            (mix(button.left, button.right, ON_BUTTON[0]), mix(button.top, button.bottom, ON_BUTTON[1]))
        )
        if visit.wall_open or visit.acts.finale > 0:
            return None
        return Target(lambda: point, lambda: visit.page.cases_shown and visit.pointer is not None, lambda: visit.turns)

    def _ring(self) -> Target | None:
        visit, page = self._visit, self._visit.page
        centre = self._shares(self._layout.sheet.area.centre)
        if not 0 < visit.acts.offset < 2:
            return None
        return Target(lambda: centre, lambda: page.ring_pointed, step=self._shares((page.ring_step, 0)))

    def _card(self, offset: int) -> Target | None:
        """Returns the team's card that is `offset` places to the right of the front one on the ring."""
        page, cards = self._visit.page, self._layout.team.arrangement
        slot = front_slot(page.team_angle) - offset

        def point() -> Point | None:
            middle = page.card_point(slot)
            return middle and (middle[0], middle[1] + ON_CARD * cards.card.height)

        first, ring = point(), self._ring()
        if first is None or ring is None:
            return None
        card = cards.card_in(slot)
        return ring._replace(point=lambda: self._shares(point() or first), reached=lambda: page.card_pointed == card)

    def _card_of(self, member: int) -> Target | None:
        """Returns the card in view that shows a member of the team and is nearest to the front."""
        front, team = front_slot(self._visit.page.team_angle), self._layout.team
        within = range(-team.arrangement.reach, team.arrangement.reach + 1)
        offsets = (offset for offset in sorted(within, key=abs) if team.member(front - offset) == member)
        return next(filter(None, map(self._card, offsets)), None)

    def _closing(self) -> Target | None:
        visit, closing = self._visit, self._stage.closing
        if visit.acts.reveal == 0:
            return None
        anchor = self._on_screen(closing.member, ON_CLOSING_SET)

        def point() -> Point:
            return self._seen(transform(closing.pose(visit.acts.reveal, 0), anchor)[0])

        return Target(point, lambda: visit.closing_hovered)
