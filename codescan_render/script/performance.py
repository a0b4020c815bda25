"""Plays a script's beats on a running visit, a tick at a time, and records the input as a take."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import Any

from codescan_render.core.errors import suggest
from codescan_render.core.maths import clamp, mix
from codescan_render.core.units import RATE
from codescan_render.protocol.events import Event
from codescan_render.protocol.film import AnyProduction
from codescan_render.script.easing import SLOPES, STEEPEST, eased, passing_speed
from codescan_render.script.pointer import ScriptedPointer
from codescan_render.script.schedule import Cue
from codescan_render.timeline.take import Take


class Performance:
    def __init__(self, cues: Sequence[Cue], production: AnyProduction) -> None:
        """Refuses a landmark or a target that the film does not know, before any tick is run."""
        self.visit, self._locator = production.scripted_visit()
        self._cues = cues
        self._pointer = ScriptedPointer(self._locator, production.viewport.aspect)
        self._stops = [0.0]
        """The raw scroll before each beat, and after the last."""
        for cue in cues:
            self._stops.append(self._stops[-1] if cue.beat.scroll is None else self._progress(cue, cue.beat.scroll))
            self._pointer.check(cue)
        self._events: list[Event] = []
        self._tick = -1
        self.ticks = self._run()
        """Runs the visit's next tick each time it is advanced. Past the script's end, the visitor keeps still."""

    def take(self, duration: Fraction) -> Take:
        """Plays any remaining beats, and returns the take of the whole visit."""
        while self._tick < self._cues[-1].end:
            next(self.ticks)
        return Take(version=1, duration=float(duration), events=tuple(self._events))

    def _run(self) -> Iterator[None]:
        for index in range(len(self._cues)):
            for fields in self._beat(index):
                self._step(fields)
                yield
        while True:
            self._step({})
            yield

    def _step(self, fields: dict[str, Any]) -> None:
        self._tick += 1
        # A hand that lets go as it moves lets go first, or what it threw would be carried twice in this tick.
        release = {"button": fields.pop("button")} if fields.get("button") == "up" else {}
        events = [Event(t=round(self._tick / RATE, 4), **part) for part in (release, fields) if part]
        self._events += events
        self.visit.step(events)

    def _beat(self, index: int) -> Iterator[dict[str, Any]]:
        """Yields the fields of each tick's event."""
        cue = self._cues[index]
        beat, acting = cue.beat, cue.acted - cue.start
        start, goal, slopes = self._stops[index], self._stops[index + 1], self._slopes(index)
        for gesture in filter(None, (beat.key, "zoom" if beat.zoom else None)):
            if refusal := self._locator.refusal(gesture):
                raise cue.error(refusal)
        for tick, fields in enumerate(self._pointer.play(cue)):
            if tick == 0 and beat.key:
                fields["key"] = beat.key
            if tick < acting and beat.scroll is not None:
                fields["scroll"] = round(mix(start, goal, eased((tick + 1) / acting, *slopes)), 6)
            if tick < acting and beat.zoom:
                share = eased((tick + 1) / acting, *slopes) - eased(tick / acting, *slopes)
                fields["zoom"] = round(math.pow(beat.zoom, share), 7)
            yield fields

    def _progress(self, cue: Cue, goal: float | str) -> float:
        landmarks = self._locator.landmarks
        if isinstance(goal, str) and goal not in landmarks:
            fix = suggest(goal, landmarks) if landmarks else "This film has none."
            raise cue.error(f'there is no landmark "{goal}". {fix}')
        return landmarks[goal] if isinstance(goal, str) else goal

    def _slopes(self, index: int) -> tuple[float, float]:
        ease, speed = self._cues[index].beat.ease, self._speed(index)
        if ease != "smooth" or not speed:
            return SLOPES[ease]
        entry, exit = (clamp(self._handover(at) / speed, 0, STEEPEST) for at in (index, index + 1))
        return entry, exit

    def _speed(self, index: int) -> float:
        """Returns a beat's mean scrolling speed, in progress a tick."""
        cue = self._cues[index]
        return (self._stops[index + 1] - self._stops[index]) / max(cue.acted - cue.start, 1)

    def _handover(self, index: int) -> float:
        """Returns the scroll's speed as this beat starts. Scrolls with no hold between them are one movement."""
        if not 0 < index < len(self._cues) or self._cues[index - 1].acted < self._cues[index].start:
            return 0.0
        before, after = (cue.beat.ease for cue in self._cues[index - 1 : index + 1])
        if before != "smooth":
            return SLOPES[before][1] * self._speed(index - 1)
        if after != "smooth":
            return SLOPES[after][0] * self._speed(index)
        return passing_speed(self._speed(index - 1), self._speed(index))
