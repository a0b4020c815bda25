"""How a note moves: the repulsion from the pointer, the springs that follow it, and the bends that result."""

import math
from typing import NamedTuple

from codescan_render.core.maths import clamp, smooth
from codescan_render.core.units import Point
from codescan_render.films.banknotes.grid import turned
from codescan_render.films.banknotes.settings import Paper, Repel
from codescan_render.timeline.springs import Spring

NONE: Point = (0.0, 0.0)


class Repulsion(NamedTuple):
    """The goals of a note's springs while the pointer or a focused note pushes it away."""

    push: Point
    """The note's displacement, in table units."""
    buckle: Point
    """The buckle points towards the source, and is from 0 to 1 long."""


def repelled(centre: Point, source: Point, repel: Repel, cell: Point) -> Repulsion:
    """Returns how a note at `centre` is pushed from `source`. Distance is in cells, so rows and columns move alike."""
    x, y = (centre[0] - source[0]) / cell[0], (centre[1] - source[1]) / cell[1]
    distance = math.hypot(x, y)
    weight = smooth(clamp(1 - distance / repel.radius))
    # Paper gives way to a light push, and then stiffens.
    push, buckle = (amount / (distance or 1) for amount in (weight * repel.strength, weight * (2 - weight)))
    return Repulsion((push * x * cell[0], push * y * cell[1]), (-buckle * x, -buckle * y))


class NoteMotion(NamedTuple):
    """How far a note is from lying at rest."""

    push: Point = NONE
    buckle: Point = NONE
    flex: Point = NONE
    """The flex points along the note's velocity, and is from 0 to 1 long."""
    lean: float = 0.0
    """The share of `paper.lean` by which the note turns, from -1 to 1."""
    lift: float = 0.0
    held: float = 0.0
    """The progress of the camera's flight to this note."""


class NoteSprings:
    """The springs of one note. The visit keeps them, whether or not the note is in view, until it is at rest."""

    def __init__(self, paper: Paper) -> None:
        self._brisk = paper.brisk
        self._push = [Spring(paper.push_spring, 0) for _ in "xy"]
        self._buckle = [Spring(paper.bend_spring, 0) for _ in "xy"]
        self._flex = [Spring(paper.bend_spring, 0) for _ in "xy"]
        self._lean, self._lift = Spring(paper.lean_spring, 0), Spring(paper.lift_spring, 0)
        self._springs = *self._push, *self._buckle, *self._flex, self._lean, self._lift

    def step(self, repulsion: Repulsion, lifted: bool, carried: Point = NONE) -> None:
        """Runs one tick. `carried` is any velocity that the note has besides its own."""
        x, y = ((spring.velocity + extra) / self._brisk for spring, extra in zip(self._push, carried, strict=True))
        speed = math.hypot(x, y)
        eased = math.tanh(speed) / (speed or 1)
        goals = *repulsion.push, *repulsion.buckle, x * eased, y * eased, x * eased, float(lifted)
        for spring, goal in zip(self._springs, goals, strict=True):
            spring.goal = goal
            spring.step()

    @property
    def at_rest(self) -> bool:
        return not any(spring.value or spring.velocity for spring in self._springs)

    def motion(self, held: float = 0.0) -> NoteMotion:
        push, buckle, flex = ((x.value, y.value) for x, y in (self._push, self._buckle, self._flex))
        return NoteMotion(push, buckle, flex, self._lean.value, self._lift.value, held)


class Bend(NamedTuple):
    """The parabola z = curvature·u², u being the distance past `hinge` along (x, y), in the note's own axes."""

    x: float = 1.0
    y: float = 0.0
    hinge: float = 0.0
    curvature: float = 0.0

    def peak(self, half: Point) -> float:
        """Returns the height of the tip of a note of this half size."""
        return self.curvature * (abs(self.x) * half[0] + abs(self.y) * half[1] - self.hinge) ** 2


def bend(slope: Point, turn: float, half: Point, reach: float) -> Bend:
    """Returns the bend that lifts the share `reach` of a note whose half size is `half`.

    The direction of `slope`, turned by `turn` radians, is the side that rises. Its length is the gradient at the tip.
    """
    steepness = math.hypot(*slope)
    if not steepness:
        return Bend()
    x, y = turned((slope[0] / steepness, slope[1] / steepness), turn)
    tip = abs(x) * half[0] + abs(y) * half[1]
    risen = 2 * tip * reach
    return Bend(x, y, tip - risen, steepness / (2 * risen))
