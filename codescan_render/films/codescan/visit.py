"""One visit to the page, a tick at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from codescan_render.core.units import RATE, Point
from codescan_render.films.codescan.acts import acts_at
from codescan_render.films.codescan.page.layout import Layout
from codescan_render.films.codescan.page.moment import PageMoment
from codescan_render.films.codescan.page.state import PageState, SceneHover
from codescan_render.films.codescan.stage import FIGURE_DRAWN, Drivers, Stage
from codescan_render.geometry.camera import Camera, Ray
from codescan_render.protocol.events import Event
from codescan_render.timeline.springs import Springs


class Moment(NamedTuple):
    scroll: float
    cuts: int
    """The number of jump cuts so far. Moments are not interpolated across one."""
    scene: Drivers
    page: PageMoment


class Visit:
    def __init__(self, stage: Stage, layout: Layout) -> None:
        self.stage, settings = stage, stage.settings
        self.tick = -1
        self.acts = acts_at(0.0, settings.scroll)
        self.pointer: Point | None = None
        """The pointer's position, as shares of the viewport."""
        self.hovered_set: int | None = None
        self.hovered_member: int | None = None
        self.closing_hovered = False
        self._raw_scroll = self._figure_clock = 0.0
        self._cuts = 0
        self.turns = 0
        """The carousel's goal, in slots: the clicks on Next, less the clicks on Previous."""

        self._springs = springs = Springs()
        self._parallax = springs.add(settings.camera.parallax_spring), springs.add(settings.camera.parallax_spring)
        self._focus = springs.add(settings.camera.focus_spring, settings.camera.focus)
        self._steps = [springs.add(settings.wall.release) for _ in stage.room.sets]
        self._rotation = springs.add(settings.carousel.spring)
        self._lifts = [springs.add(settings.carousel.lift_spring) for _ in settings.works]
        self._closing_hover = springs.add(settings.closing.spring)
        self.page = PageState(layout, springs)

    def step(self, events: Sequence[Event]) -> None:
        self.tick += 1
        for event in events:
            self._apply(event)
        if self.tick:
            self._springs.step()
        self.page.step_preloader(self.tick)
        self._smooth_scroll()
        if self.tick and self.acts.staged < 1:
            self._figure_clock += 1 / RATE
        camera = self.camera()
        self._pick(camera, moved=any(event.moves for event in events))
        self._focus.start(self._focus_goal(camera))
        self.page.step(self.tick, self.acts, self._pointer_px(), self._hover())

    def snapshot(self) -> Moment:
        return Moment(self.acts.scroll, self._cuts, self.drivers(), self.page.snapshot())

    def drivers(self) -> Drivers:
        return Drivers(
            parallax=(self._parallax[0].value, self._parallax[1].value),
            focus=self._focus.value,
            steps=tuple(spring.value for spring in self._steps),
            rotation=self._rotation.value,
            front=self.turns % len(self._lifts),
            lifts=tuple(spring.value for spring in self._lifts),
            closing_hover=self._closing_hover.value,
            figure_clock=self._figure_clock,
        )

    def camera(self) -> Camera:
        return self.stage.camera(self.acts, (self._parallax[0].value, self._parallax[1].value))

    def _pointer_px(self) -> Point | None:
        width, height = self.stage.viewport
        return self.pointer and (self.pointer[0] * width, self.pointer[1] * height)

    def _apply(self, event: Event) -> None:
        if event.scroll is not None:
            self._raw_scroll = event.scroll
        if event.moves:
            self.pointer = event.pointer
        at = self._pointer_px()
        if event.pointer and at:
            for spring, goal in zip(self._parallax, parallax_goal(event.pointer), strict=True):
                spring.start(goal)
            self.page.move(at)
        if event.button == "down":
            self.page.press(at)
        elif event.button == "up":
            self.turns += self.page.release(at)
            self._rotation.start(self.turns)
        if event.key:
            self.page.key(event.key)

    def _smooth_scroll(self) -> None:
        spans, before = self.stage.settings.scroll, self.acts
        raw = self._raw_scroll if self.page.intro_done else 0.0
        if raw == before.scroll:
            return
        jumps = abs(raw - before.scroll) > spans.snap
        self.acts = acts_at(raw if jumps else before.scroll + spans.smoothing * (raw - before.scroll), spans)
        # It is a cut too where the closing shot is staged, and where its camera takes over.
        was, now = ((acts.staged > 0, acts.reveal > 0) for acts in (before, self.acts))
        self._cuts += jumps or was != now

    def _pick(self, camera: Camera, moved: bool) -> None:
        """Updates the hovers. A ray is cast only if the pointer moved, or the camera's drift would end a hover."""
        stage, acts, pointer = self.stage, self.acts, self.pointer
        ray = camera.ray(pointer) if pointer and moved and self.page.intro_done else None

        if not pointer or not self.wall_open:
            self._hover_set(None)
        elif ray:
            self._hover_set(self.set_under(ray))

        if not pointer or acts.finale > 0 or self.hovered_set is not None:
            self.hovered_member = None
        elif ray:
            poses = stage.members(self.drivers(), acts, self.tick / RATE, camera)
            self.hovered_member = stage.carousel.pick(ray, poses)
        for index, lift in enumerate(self._lifts):
            lift.start(stage.settings.carousel.lift if index == self.hovered_member else 0)

        if not pointer or acts.staged < 1 or acts.covered:
            self.closing_hovered = False
        elif ray:
            pose = stage.closing.pose(acts.reveal, self._closing_hover.value)
            self.closing_hovered = stage.closing.member.distance(ray, pose) < math.inf
        self._closing_hover.start(self.closing_hovered)

    @property
    def wall_open(self) -> bool:
        """Whether the wall's sets can be hovered."""
        return self.acts.scroll < self.stage.settings.scroll.entrance[0]

    def set_under(self, ray: Ray) -> int | None:
        return self.stage.wall.pick(ray, self._figure_clock if self.acts.figure_opacity > FIGURE_DRAWN else None)

    def _hover_set(self, hovered: int | None) -> None:
        if hovered == self.hovered_set:
            return
        self.hovered_set, wall = hovered, self.stage.settings.wall
        depths = {} if hovered is None else self.stage.wall.stack(hovered)
        for index, steps in enumerate(self._steps):
            # The count of steps is the spring's goal, so a set whose depth changes in mid-air glides.
            if index in depths:
                steps.start(depths[index] + 1, wall.rise, depths[index] * wall.stagger)
            else:
                steps.start(0, wall.release)

    def _focus_goal(self, camera: Camera) -> float:
        stage, hovered = self.stage, self.hovered_set
        if self.acts.reveal > 0:
            screen = stage.closing.screen_box(stage.closing.pose(self.acts.reveal, self._closing_hover.value))
            return math.dist(screen.mean(axis=0), camera.position)
        if hovered is None:
            return stage.settings.camera.focus
        return camera.depth_of(stage.wall.centre(hovered, self._steps[hovered].value, self.tick / RATE))

    def _hover(self) -> SceneHover | None:
        if self.closing_hovered:
            return SceneHover("closing")
        if self.hovered_set is None:
            return None
        work = self.stage.work_on(self.hovered_set)
        return SceneHover("noise") if work is None else SceneHover("work", work)


def parallax_goal(pointer: Point) -> Point:
    """Converts a pointer from shares of the viewport to -1..1, with y up."""
    return 2 * pointer[0] - 1, 1 - 2 * pointer[1]
