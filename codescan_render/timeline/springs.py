"""Damped springs, stepped on the tick clock."""

import math
from typing import Self

from pydantic import model_validator

from codescan_render.core.schema import Positive, Table
from codescan_render.core.units import RATE

SUBSTEPS = 2
SUBSTEP = 1 / (RATE * SUBSTEPS)
SETTLED_SPEED, SETTLED_DISTANCE = 0.01, 0.0001


class Feel(Table):
    """The constants of a damped spring."""

    tension: Positive
    """The spring's stiffness. At a mass of 1 its unit is 1/s², and a higher one is quicker."""
    friction: Positive
    """The spring's damping, in 1/s at a mass of 1. Under 2√(tension × mass), the spring overshoots."""
    mass: Positive = 1.0
    """The mass on the spring, as a factor that divides both the tension and the friction."""

    @model_validator(mode="after")
    def _stable(self) -> Self:
        # The stability bound of semi-implicit Euler: past it the spring flies apart.
        if SUBSTEP * (SUBSTEP * self.tension + 2 * self.friction) >= 4 * self.mass:
            raise ValueError("this spring is too stiff to settle. Lower its tension or friction, or raise its mass.")
        return self


class Spring:
    """A value that chases a goal. Make one with `Springs.add`."""

    __slots__ = ("_pending", "_wait", "feel", "goal", "value", "velocity")

    def __init__(self, feel: Feel, value: float) -> None:
        self.feel = feel
        self._wait = 0
        self.reset(value)

    def reset(self, value: float) -> None:
        """Jumps to `value`, and stops there."""
        self.value = self.goal = float(value)
        self.velocity = 0.0
        self._pending: tuple[float, Feel] | None = None

    def start(self, goal: float, feel: Feel | None = None, delay: float = 0.0) -> None:
        """Sets a new goal and, optionally, new constants. They take effect after `delay` seconds."""
        if delay > 0:
            self._pending, self._wait = (goal, feel or self.feel), math.ceil(RATE * delay)
        else:
            self._pending, self.goal, self.feel = None, float(goal), feel or self.feel

    def step(self) -> None:
        if self._pending:
            if self._wait == 0:
                self.start(*self._pending)
            self._wait -= 1
        x, v, goal = self.value, self.velocity, self.goal
        if x == goal and v == 0:
            return
        tension, friction, mass = self.feel.tension, self.feel.friction, self.feel.mass
        for _ in range(SUBSTEPS):
            v += SUBSTEP * (tension * (goal - x) - friction * v) / mass
            x += SUBSTEP * v
        settled = abs(v) < SETTLED_SPEED and abs(x - goal) < SETTLED_DISTANCE
        self.value, self.velocity = (goal, 0.0) if settled else (x, v)


class Springs:
    """All the springs of one visit, which step together."""

    def __init__(self) -> None:
        self._all: list[Spring] = []

    def add(self, feel: Feel, value: float = 0.0) -> Spring:
        self._all.append(Spring(feel, value))
        return self._all[-1]

    def step(self) -> None:
        for spring in self._all:
            # Most springs are at rest, and this test costs less than a call.
            if spring.velocity or spring.value != spring.goal or spring._pending:
                spring.step()
