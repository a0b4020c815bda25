"""The state of the page's animated parts, stepped a tick at a time."""

from codescan_render.core.maths import mix, sine_hash, smooth
from codescan_render.core.units import RATE, Point
from codescan_render.films.codescan.page.moment import ChipMoment, ChipTone, Letters
from codescan_render.films.codescan.page.ring import STEP, front_slot
from codescan_render.films.codescan.page.settings import RING_SLOTS, Chip, RingSettings, Scatter
from codescan_render.timeline.springs import Feel, Springs

_TAP_SLOP = 6
"""The distance, in CSS px, that a press may stray and still be a tap."""
_LANDED = 0.01
"""The degrees from a card within which the ring has landed on it."""


def ease_entrance(share: float) -> float:
    """Returns CSS's cubic-bezier(0.2, 0, 0, 1), for `share` in 0..1."""
    # x(u) = 0.6u(1 − u)² + u³ always rises, so Newton's method finds u; y(u) is then a smoothstep.
    u = 0.6
    for _ in range(12):
        u -= (((1.6 * u - 1.2) * u + 0.6) * u - share) / ((4.8 * u - 2.4) * u + 0.6)
    return smooth(u)


class HoverTransitions:
    """A CSS hover transition for each of a row of controls, one of which at most is under the pointer."""

    def __init__(self, count: int, seconds: float) -> None:
        self.values = [0.0] * count
        self._ticks = seconds * RATE
        self._held: int | None = None
        self._latest: dict[int, tuple[float, int]] = {}

    def advance(self, tick: int) -> None:
        for index, (start, since) in self._latest.items():
            share, goal = (tick - since) / self._ticks, float(index == self._held)
            self.values[index] = mix(start, goal, ease_entrance(share)) if share < 1 else goal

    def hold(self, index: int | None, tick: int) -> None:
        if index != self._held:
            self._latest |= {at: (self.values[at], tick) for at in (self._held, index) if at is not None}
            self._held = index


class HeadingSprings:
    """A spring for each letter. The letter that arrives first is the last to leave."""

    def __init__(self, count: int, scatter: Scatter, springs: Springs) -> None:
        def feel(pace: float) -> Feel:
            slow, fast = scatter.slowest, scatter.fastest
            return slow.model_copy(update={key: mix(value, getattr(fast, key), pace) for key, value in slow})

        seeds = [sine_hash(index + 1, 12.9898) for index in range(count)]
        self._letters = [(springs.add(scatter.slowest), feel(seed), feel(1 - seed)) for seed in seeds]
        self._active = False

    def show(self, active: bool) -> None:
        if active != self._active:
            self._active = active
            for spring, arriving, leaving in self._letters:
                spring.start(active, arriving if active else leaving)

    def snapshot(self) -> Letters:
        return tuple([spring.value for spring, _, _ in self._letters])


class RingRotation:
    """The angle of the team's ring, in degrees. It follows a drag, coasts with friction, and eases onto a card."""

    def __init__(self, motion: RingSettings) -> None:
        self._motion = motion
        self.angle = self._speed = 0.0
        self._target: int | None = 0
        self.dragging = self._strayed = False
        self._start = self._x = 0.0
        self.hovers = HoverTransitions(RING_SLOTS, motion.hover)

    def grab(self, x: float) -> None:
        self.dragging, self._strayed, self._start, self._x = True, False, x, x
        self._speed, self._target = 0.0, None

    def pull(self, x: float) -> None:
        if self.dragging:
            self._speed = self._motion.drag * (self._x - x)
            self.angle += self._speed
            self._x, self._strayed = x, self._strayed or abs(x - self._start) > _TAP_SLOP

    def let_go(self, slot: int | None) -> None:
        """Ends a drag over `slot`, which a mere tap brings to the front."""
        if self.dragging and not self._strayed and slot is not None:
            self.seek(slot)
        self.dragging = False

    def seek(self, slot: int) -> None:
        self._speed, self._target = 0.0, slot

    def coast(self) -> None:
        if self.dragging:
            return
        motion = self._motion
        self.angle += self._speed
        self._speed *= motion.damp
        if abs(self._speed) < motion.rest:
            if self._target is None:
                self._target = front_slot(self.angle)
            goal = -self._target * STEP
            self.angle = goal if abs(goal - self.angle) < _LANDED else mix(self.angle, goal, motion.snap)


class ChipState:
    """The hover chip, which trails the pointer and types its label."""

    def __init__(self, motion: Chip) -> None:
        self._motion = motion
        self._at: Point = (0.0, 0.0)
        self._level, self._since = 0.0, 0
        self._wanted: str | None = None
        self._shown: tuple[str, ChipTone] = ("", "plain")

    def step(self, tick: int, content: tuple[str, ChipTone] | None, pointer: Point | None) -> None:
        """Advances the chip by a tick. `content` is its label and tone, and `pointer` the last known position."""
        if content:
            self._shown, self._since = content, self._since if content[0] == self._wanted else tick
        self._wanted = content[0] if content else None
        if pointer:
            chase = 1 if content and self._level < 0.01 else self._motion.chase
            self._at = mix(self._at[0], pointer[0], chase), mix(self._at[1], pointer[1], chase)
        self._level = mix(self._level, bool(content), self._motion.fade)

    def snapshot(self, tick: int) -> ChipMoment:
        label, tone = self._shown
        typed = min(int(self._motion.speed * (tick - self._since) / RATE), len(label))
        return ChipMoment(self._at, self._level, label, tone, typed)
