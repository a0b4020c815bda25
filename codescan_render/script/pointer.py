"""The scripted pointer: it finds a beat's target, moves there, presses, and checks that the page responded."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.maths import clamp
from codescan_render.core.units import RATE, Point
from codescan_render.protocol.film import Locator, Target
from codescan_render.script.beats import Choices
from codescan_render.script.easing import BOW, hand_path
from codescan_render.script.schedule import Cue

Fields = dict[str, Any]
"""The fields of one tick's event."""

DIGITS = 4
"""The decimals kept of a coordinate: a fifth of a pixel at 1920, and far coarser than two CPUs' maths differ."""
CLICK_TICKS = 7
MOST_LISTED = 12
"""The most targets that an error lists as being in view."""
APPROACH = 0.4
"""The share of a drag that is spent getting to its target, unless the pointer is there already."""
STILL = 0.00015
"""A resting pointer follows its target until that moves less than this share of the frame in a tick."""


class ScriptedPointer:
    def __init__(self, locator: Locator, aspect: float) -> None:
        self._locator, self._aspect = locator, aspect
        self._at: Point = (0.5, 0.5)
        self._present = False
        self._resting_on: Target | None = None

    def check(self, cue: Cue) -> None:
        for name in cue.beat.place or ():
            if isinstance(name, str) and name not in self._locator.targets:
                raise cue.error(f'there is no target "{name}". {suggest(name, self._locator.targets)}')

    def play(self, cue: Cue) -> Iterator[Fields]:
        """Yields the event fields of each tick of a beat. The caller must step the visit before taking the next."""
        beat, acting = cue.beat, cue.acted - cue.start
        if beat.place or beat.scroll is not None or beat.zoom or beat.key:
            self._resting_on = None
        if beat.leave:
            self._present, self._resting_on = False, None
            yield {"pointer": None}
            yield from ({} for _ in range(cue.start + 1, cue.end))
            return
        if beat.place:
            yield from self._point(cue, beat.place, acting)
        else:
            yield from ({} for _ in range(acting))
        for _ in range(cue.acted, cue.end):
            yield self._rest()

    def _point(self, cue: Cue, choices: Choices, ticks: int) -> Iterator[Fields]:
        beat = cue.beat
        while not (target := next(filter(None, map(self._find, choices)), None)):
            if beat.scroll is None or ticks <= beat.fewest_ticks:
                raise self._out_of_view(cue, choices, cue.acted - ticks)
            # The beat's own scroll may bring it into view.
            ticks -= 1
            yield {}
        if beat.click:
            yield from self._click(cue, target, ticks)
        elif beat.drag:
            yield from self._drag(cue, target, ticks)
        else:
            yield from self._reach(target, ticks)
            self._require(cue, beat.move or target.reached(), "the pointer got there, but the page did not answer")
            self._resting_on = target

    def _find(self, choice: str | Point) -> Target | None:
        if isinstance(choice, str):
            return self._locator.find(choice)
        return Target(lambda: choice, lambda: self._present and self._at == _rounded(choice))

    def _out_of_view(self, cue: Cue, choices: Choices, tick: int) -> BadInput:
        names = " or ".join(f'"{name}"' for name in choices)
        seen = list(islice(filter(self._locator.find, self._locator.targets), MOST_LISTED))
        others = f"You could point at: {', '.join(seen)}." if seen else "Nor is any other target."
        return cue.error(f"{names} is not in view at {tick / RATE:.2f} s. {others}")

    def _require(self, cue: Cue, met: object, cause: str) -> None:
        if not met:
            fix = "Scroll to it first, or give the page longer to arrive."
            raise cue.error(f"by {cue.acted / RATE:.2f} s {cause}. {fix}")

    def _put(self, point: Point, *, always: bool = False) -> Fields:
        point = _rounded(point)
        moved = always or point != self._at or not self._present
        self._at, self._present = point, True
        return {"pointer": point} if moved else {}

    def _reach(self, target: Target, ticks: int) -> Iterator[Fields]:
        start = self._at
        for tick in range(1, ticks + 1):
            x, y = hand_path(start, target.point(), tick / ticks, self._aspect)
            # A page may pick only when the pointer moves, so the last tick always counts as a move.
            yield self._put((clamp(x), clamp(y)), always=tick == ticks)

    def _rest(self) -> Fields:
        """Follows a hovered target for one tick, since the camera's parallax would move it from under the pointer."""
        if self._resting_on:
            x, y = self._resting_on.point()
            if max(abs(x - self._at[0]), abs(y - self._at[1])) > STILL:
                return self._put((clamp(x), clamp(y)))
        self._resting_on = None
        return {}

    def _click(self, cue: Cue, target: Target, ticks: int) -> Iterator[Fields]:
        pressed = max(min(CLICK_TICKS, ticks // 3), 2)
        yield from self._reach(target, ticks - pressed)
        self._require(cue, target.reached(), "the pointer got there, but there was nothing to click")
        before = target.clicks and target.clicks()
        yield {"button": "down"}
        yield from ({} for _ in range(pressed - 2))
        yield {"button": "up"}
        self._require(cue, not target.clicks or target.clicks() != before, "the click had changed nothing")

    def _drag(self, cue: Cue, target: Target, ticks: int) -> Iterator[Fields]:
        approach = 0 if target.reached() else max(int(APPROACH * ticks), 1)
        yield from self._reach(target, approach)
        self._require(cue, target.reached(), "the pointer got there, but there was nothing to take hold of")
        if refusal := self._locator.refusal("drag"):
            raise cue.error(refusal)
        yield {"button": "down"}
        by, start, stroke = cue.beat.by or 0.0, self._at, ticks - approach - 1
        across, down = by if isinstance(by, tuple) else (by * target.step[0], by * target.step[1])
        end = clamp(start[0] + across, -9, 9), clamp(start[1] + down, -9, 9)
        # A throw lets go at full speed, and the hand follows through.
        release = stroke // 2 + 1 if cue.beat.throw else stroke
        for tick in range(1, stroke + 1):
            fields = self._put(hand_path(start, end, tick / stroke, self._aspect, BOW / 3))
            yield fields | ({"button": "up"} if tick == release else {})


def _rounded(point: Point) -> Point:
    # Adding zero turns -0.0 into 0.0.
    return round(point[0], DIGITS) + 0.0, round(point[1], DIGITS) + 0.0
