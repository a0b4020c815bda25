"""The page's state during a visit. It draws nothing, and reads the layout only for hit tests."""

from typing import Literal, NamedTuple

from codescan_render.core.maths import half_up
from codescan_render.core.units import RATE, Point
from codescan_render.films.codescan.acts import Acts
from codescan_render.films.codescan.page.controls import ChipState, HeadingSprings, HoverTransitions, RingRotation
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.moment import AboutMoment, CasesMoment, PageMoment, PreloaderMoment, TeamMoment
from codescan_render.films.codescan.page.ring import STEP, front_slot
from codescan_render.films.codescan.page.stack import ABOUT, TEAM, place_of
from codescan_render.overlay.cursor import CursorShape, DrawnCursor
from codescan_render.timeline.springs import Springs

_TURNS = (-1, 1)
"""The turn of the carousel, in slots, that Previous and Next make."""
_KEYS = {"ArrowLeft": -1, "ArrowRight": 1}
_UP, _COMING = 0.1, 0.62
"""A panel takes input within the first of these offsets from its place, and its copy arrives within the second."""


class SceneHover(NamedTuple):
    """What the 3D scene has under the pointer."""

    kind: Literal["work", "noise", "closing"]
    work: int = 0


class PageState:
    """The page's state. A tick runs the events, the springs, `step_preloader` and then `step`, in that order."""

    def __init__(self, layout: Layout, springs: Springs) -> None:
        self._layout = layout
        self._motion = motion = layout.settings.motion
        self._tick = 0
        self._last_pointer: Point | None = None

        self._loaded, self._lift = 0.0, springs.add(motion.preloader.lift)
        self._headline, self._cases, self._team, self._about, self._closing = (
            HeadingSprings(len(part.heading), motion.scatter, springs)
            for part in (layout.hero, layout.cases, layout.team, layout.about, layout.closing)
        )

        self.cases_shown = False
        self._fade, self._swap = springs.add(motion.cases.feel), springs.add(motion.cases.feel)
        self._swap.start(1)
        self._buttons = HoverTransitions(len(_TURNS), motion.cases.hover)
        self._pressed: int | None = None

        self.team_up = self.ring_pointed = False
        self.card_pointed: int | None = None
        self._cards = layout.team.arrangement
        self._team_y = 0.0
        self._spin = RingRotation(motion.ring)
        self.ring_step = STEP / motion.ring.drag
        """The px of drag that turn the ring one slot. Dragging right brings slot +1, on the left, to the front."""

        self._trail = [springs.add(motion.panels.trail) for _ in layout.about.cards]
        self._chip, self._cursor = ChipState(motion.chip), DrawnCursor(motion.cursor.fade)

    @property
    def intro_done(self) -> bool:
        return self._loaded >= 1

    @property
    def team_angle(self) -> float:
        """The ring's turn, in degrees."""
        return self._spin.angle

    def move(self, pointer: Point) -> None:
        self._last_pointer = pointer
        self._spin.pull(pointer[0])

    def press(self, pointer: Point | None) -> None:
        self._cursor.button(True)
        self._pressed = self._button_at(pointer)
        if on_panel := self._on_team_panel(pointer):
            self._spin.grab(on_panel[0])

    def release(self, pointer: Point | None) -> int:
        """Returns the turn of the carousel that this click makes: -1, 0 or 1."""
        self._cursor.button(False)
        self._spin.let_go(self._slot_at(pointer))
        pressed, self._pressed = self._pressed, None
        if pressed is None or pressed != self._button_at(pointer):
            return 0
        self._swap.reset(0)
        self._swap.start(1)
        return _TURNS[pressed]

    def key(self, key: str) -> None:
        if self.team_up and key in _KEYS:
            self._spin.seek(front_slot(self._spin.angle) + _KEYS[key])

    def step_preloader(self, tick: int) -> None:
        if tick and not self.intro_done:
            motion = self._motion.preloader
            goal, pace = (motion.hold, motion.pace) if tick < half_up(motion.ready * RATE) else (1.0, motion.finish)
            self._loaded = min(self._loaded + pace / RATE, goal)
            self._lift.start(self.intro_done)

    def step(self, tick: int, acts: Acts, pointer: Point | None, hover: SceneHover | None) -> None:
        layout = self._layout
        self._tick = tick
        self._headline.show(self.intro_done and layout.hero.gone(acts) < 0.25)

        self.cases_shown = acts.scroll > self._motion.cases.shown_from and acts.finale == 0
        self._fade.start(self.cases_shown)
        self._cases.show(self.cases_shown)
        button = self._button_at(pointer)
        self._buttons.advance(tick)
        self._buttons.hold(button, tick)

        self._step_panels(tick, acts.offset, pointer)
        self._closing.show(layout.closing.level(acts) > 0.2)

        self.ring_pointed = on_panel = self._on_team_panel(pointer) is not None
        chip = layout.chip
        hovered = hover and {"work": chip.works[hover.work], "noise": chip.noise, "closing": chip.closing}[hover.kind]
        self._chip.step(tick, chip.ring if on_panel else hovered, self._last_pointer)
        shape: CursorShape = "hand" if button is not None or (hover and hover.kind != "noise") else "arrow"
        self._cursor.step(pointer, "grabbing" if self._spin.dragging else "grab" if on_panel else shape)

    def snapshot(self) -> PageMoment:
        return PageMoment(
            tick=self._tick,
            preloader=PreloaderMoment(self._loaded, self._lift.value),
            headline=self._headline.snapshot(),
            cases=CasesMoment(self._cases.snapshot(), self._fade.value, self._swap.value, tuple(self._buttons.values)),
            team=TeamMoment(self._team.snapshot(), self._spin.angle, tuple(self._spin.hovers.values)),
            about=AboutMoment(self._about.snapshot(), tuple([spring.value for spring in self._trail])),
            closing=self._closing.snapshot(),
            chip=self._chip.snapshot(self._tick),
            cursor=self._cursor.moment,
        )

    def card_point(self, slot: int) -> Point | None:
        """Returns a point, in CSS px, on the ring's card in `slot`, or None if the pointer cannot reach that card."""
        middle = self._cards.middle(slot, self._spin.angle)
        point = middle and (middle[0], middle[1] + self._team_y)
        return point if self._card_at(point) == self._cards.card_in(slot) else None

    def _step_panels(self, tick: int, offset: float, pointer: Point | None) -> None:
        self.team_up = abs(offset - TEAM) < _UP
        if self.team_up:
            self._team_y = place_of(TEAM, offset, self._layout.sheet).y
        self._team.show(abs(offset - TEAM) < _COMING)
        self._spin.coast()
        self._spin.hovers.advance(tick)
        self.card_pointed = self._card_at(pointer)
        self._spin.hovers.hold(self.card_pointed, tick)

        coming = abs(offset - ABOUT) < _COMING
        self._about.show(coming)
        goal = float(coming)
        for spring in self._trail:
            spring.start(goal)
            goal = spring.value

    def _on_page(self, pointer: Point) -> bool:
        nav = self._layout.nav
        return self._layout.sheet.frame.holds(pointer) and not nav.rect.holds(pointer, nav.radius)

    def _button_at(self, pointer: Point | None) -> int | None:
        if not (pointer and self.cases_shown and self._on_page(pointer)):
            return None
        point = pointer[0], pointer[1] - self._layout.cases.drop * (1 - self._fade.value)
        buttons = enumerate(self._layout.cases.turns)
        return next((index for index, button in buttons if button.rect.holds(point, button.radius)), None)

    def _on_team_panel(self, pointer: Point | None) -> Point | None:
        """Returns `pointer` from the team panel's top-left, if the panel has it."""
        if not (pointer and self.team_up and self._on_page(pointer)):
            return None
        point = pointer[0], pointer[1] - self._team_y
        return point if self._layout.sheet.frame.holds(point) else None

    def _slot_at(self, pointer: Point | None) -> int | None:
        point = self._on_team_panel(pointer)
        return None if point is None else self._cards.slot_at(point, self._spin.angle, self._spin.hovers.values)

    def _card_at(self, pointer: Point | None) -> int | None:
        slot = self._slot_at(pointer)
        return None if slot is None else self._cards.card_in(slot)
