"""A cut's `camera` table: where the second camera is, and what it looks at, at each instant of the cut."""

import math
from collections.abc import Callable, Collection
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import AfterValidator, Field, StrictBool, model_validator

from codescan_render.core.errors import BadInput, suggest
from codescan_render.core.schema import Share, Table, Vec3
from codescan_render.geometry import framing
from codescan_render.geometry.camera import Camera
from codescan_render.geometry.transforms import Array
from codescan_render.protocol.editing import Animation, Subject, Subjects, Viewpoint
from codescan_render.protocol.film import Moment
from codescan_render.script.keys import FEW, NUMBERS, POINTS, Key, KeyClock, constant

NEAREST = 0.05
"""The least distance, in the film's `unit`s, from the camera to the point that it looks at or focuses on."""
WIDEST, NARROWEST = 140, 5
"""The limits of the field of view, in degrees."""
SMALLEST_BOX = 0.01
FURTHEST = 1e7
"""The largest coordinate, which a model in millimetres or on a map may need."""


def _box(edges: tuple[float, float, float, float]) -> tuple[float, float, float, float]:
    if min(edges[2] - edges[0], edges[3] - edges[1]) < SMALLEST_BOX:
        raise ValueError(f"should be left, top, right and bottom, with some room between them, not {list(edges)}.")
    return edges


Coordinate = Annotated[float, Field(strict=True, ge=-FURTHEST, le=FURTHEST)]
Angle = Annotated[float, Field(strict=True, ge=-3600, le=3600)]
FieldOfView = Annotated[float, Field(strict=True, ge=NARROWEST, le=WIDEST)]
Distance = Annotated[float, Field(strict=True, gt=0, le=FURTHEST)]
Point = tuple[Coordinate, Coordinate, Coordinate]
Orbit = tuple[Angle, Annotated[float, Field(strict=True, gt=-90, lt=90)], Distance]
FrameBox = Annotated[tuple[Share, Share, Share, Share], AfterValidator(_box)]
"""The left, top, right and bottom of a box, in shares of the frame."""


class CameraTable(Table):
    """A second camera. Each of its quantities takes one value, or a list of keys."""

    look_at: Annotated[tuple[Key[str | Point], ...], FEW, POINTS]
    """The target, or the point in world units, at which the camera looks."""
    position: Annotated[tuple[Key[Point], ...], FEW, POINTS] | None = None
    """The camera's position, in world units."""
    orbit: Annotated[tuple[Key[Orbit], ...], FEW, POINTS] | None = None
    """The degrees round to the target's side and above it, and the distance, at 1 of which it just fits the frame."""
    within: Annotated[tuple[Key[FrameBox | Literal["screen"]], ...], FEW, POINTS] | None = None
    """The box that the target's outline fits at a distance of 1: its left, top, right and bottom, from 0 to 1.

    With "screen", an orbit of [0, 0, 1] is square to the target's screen, which then just covers the frame.
    """
    offset: Annotated[tuple[Key[Point], ...], FEW, POINTS] = constant((0.0, 0.0, 0.0))
    """The world units that are added to `look_at`."""
    fov: Annotated[tuple[Key[FieldOfView], ...], FEW, NUMBERS] | None = None
    """The field of view, in degrees."""
    roll: Annotated[tuple[Key[Angle], ...], FEW, NUMBERS] = constant(0.0)
    """The degrees by which the camera turns about its line of sight."""
    focus: Annotated[tuple[Key[Distance | str], ...], FEW, NUMBERS] | None = None
    """The target, or the distance in world units, that is in focus. The default is what the camera looks at."""
    overlay: StrictBool = False
    """Whether the page's copy, chrome and cursor are drawn all the same."""

    def replaced_by(self, keys: Collection[str]) -> Collection[str]:
        return ("position",) if "orbit" in keys else ("orbit",) if "position" in keys else ()

    @model_validator(mode="after")
    def _placed_once(self) -> Self:
        if (self.position is None) == (self.orbit is None):
            raise ValueError('give the camera either a "position" or an "orbit".')
        return self


class SecondCamera:
    def __init__(
        self,
        table: CameraTable,
        clock: KeyClock,
        subjects: Subjects[Moment] | None,
        aspect: float,
        where: str,
        animation: Callable[[Fraction], Animation | None] = lambda _: None,
    ) -> None:
        """`animation` gives the cut's animated settings at some seconds into it, since they may move a target."""
        if subjects is None:
            raise BadInput(f"{where}: this film has no second camera.")
        self.table, self._subjects, self._aspect, self._where = table, subjects, aspect, where
        self._animation, self._nearest = animation, NEAREST * subjects.unit
        self._follow: dict[str, Callable[[Moment, Fraction], Subject]] = {}
        self.with_targets: Callable[[Any, Moment, Fraction], Any] = lambda scene, *_: scene
        """Returns the page's scene with all that the camera looks at or focuses on in it."""
        self._names: dict[str, str] = {}
        """Each target's name, with the place in the script that names it."""
        for field, keys in ("focus", table.focus or ()), ("look_at", table.look_at):
            self._names |= {key.value: f"{where}.{field}" for key in keys if isinstance(key.value, str)}
        for name, place in self._names.items():
            if name not in subjects.names:
                raise BadInput(f'{place}: there is nothing named "{name}". {suggest(name, subjects.names)}')
        placing = "position" if table.position else "orbit"
        self._place = clock.curve(getattr(table, placing), f"{where}.{placing}", path=True)
        self._offset = clock.curve(table.offset, f"{where}.offset", path=True)
        self._fov = clock.curve(table.fov or [Key(value=subjects.fov)], f"{where}.fov", limits=(NARROWEST, WIDEST))
        self._roll = clock.curve(table.roll, f"{where}.roll", limits=(-math.inf, math.inf))
        self._box_weights = table.within and clock.curve(table.within, f"{where}.within", np.eye(len(table.within)))
        # Targets move, so each instant blends their places of that instant, with weights that are known now.
        self.look_weights = clock.curve(table.look_at, f"{where}.look_at", np.eye(len(table.look_at)))
        self._focus_weights = table.focus and clock.curve(table.focus, f"{where}.focus", np.eye(len(table.focus)))

    def begin(self, moment: Moment, time: Fraction) -> None:
        """Resolves each target's name at the cut's first moment. Refuses a target that cannot be shown."""
        moment = self._subjects.animated(moment, self._animation(Fraction(0)))
        self._follow = {name: self._subjects.follow(name, moment, time) for name in self._names}
        for name, follow in self._follow.items():
            if cause := follow(moment, time).absence:
                raise BadInput(f'{self._names[name]}: "{name}" is not there. {cause}')
        self.with_targets = self._subjects.keep(self._names, moment, time)

    def at(self, elapsed: Fraction, moment: Moment, time: Fraction) -> Viewpoint:
        """Returns the camera at some seconds into the cut. Refuses one that is inside its target."""
        moment = self._subjects.animated(moment, self._animation(elapsed))
        table, found = self.table, {name: follow(moment, time) for name, follow in self._follow.items()}
        targets = [found[key.value] if isinstance(key.value, str) else _point(key.value) for key in table.look_at]
        weights, offset = self.look_weights(elapsed), self._offset(elapsed)
        look_at = subject = _mean([target.centre for target in targets], weights) + offset
        fov, roll = self._lens(elapsed)
        if table.within and self._box_weights:
            # The camera is a blend of those that would frame each target in each box.
            shares = np.outer(weights, self._box_weights(elapsed))
            pairs = ((targets[target], table.within[box].value) for target, box in np.argwhere(shares))
            position, look_at = _mean([self._framed(elapsed, *pair, offset) for pair in pairs], shares[shares > 0])
            on_screen = shares @ [key.value == "screen" for key in table.within] / shares.sum()
            roll += float(on_screen @ [target.tilt[1] for target in targets])
        else:
            position = self._place(elapsed) if table.position else look_at + self._orbit(elapsed, targets[0])
        distance = math.dist(position, look_at)
        if distance < self._nearest or any(target.contains(_vector(position)) for target in targets):
            when = f"{max(float(elapsed), 0):.2f} s into the cut"
            raise BadInput(f"{self._where}: the camera is inside what it looks at, {when}. Move it further off.")
        axis = (look_at - position) / distance
        focus = float(axis @ (subject - position))
        if table.focus and self._focus_weights:
            foci = (key.value for key in table.focus)
            depths = [axis @ (found[at].centre - position) if isinstance(at, str) else at for at in foci]
            focus = float(_mean(depths, self._focus_weights(elapsed)))
        return Viewpoint(_vector(position), _vector(look_at), fov, roll, max(focus, self._nearest))

    def _lens(self, elapsed: Fraction) -> tuple[float, float]:
        return float(self._fov(elapsed)), float(self._roll(elapsed))

    def _orbit(self, elapsed: Fraction, target: Subject, *, covers: bool = False) -> Array:
        """Returns the vector from the target to the camera. Only the first `fov` sets its length, so a zoom shows.

        At a distance of 1 the target's front just fits the frame. If it `covers`, it just covers the frame at any
        `fov`, and the angles are measured square to it.
        """
        around, above, distance = self._place(elapsed).tolist()
        (width, height), side = target.size, min if covers else max
        fit = side(height, width / self._aspect) / (2 * math.tan(math.radians(float(self._fov(elapsed * covers))) / 2))
        yaw, pitch = target.facing + math.radians(around), math.radians(above + covers * target.tilt[0])
        direction = math.sin(yaw) * math.cos(pitch), math.sin(pitch), math.cos(yaw) * math.cos(pitch)
        return np.asarray(np.multiply(direction, distance * (fit or 1)))

    def _framed(self, elapsed: Fraction, target: Subject, within: FrameBox | str, offset: Array) -> tuple[Array, Array]:
        """Returns the position and the point to look at that put a target's outline in the middle of a box.

        A camera in an orbit keeps its direction, and slides. One that has a position keeps that, and turns.
        """
        position, look_at, orbits = self._place(elapsed), target.centre + offset, bool(self.table.orbit)
        if isinstance(within, str):
            return look_at + self._orbit(elapsed, target, covers=True) if orbits else position, look_at
        box, outline, (fov, roll) = np.array(within), target.outline() + offset, self._lens(elapsed)

        def camera() -> Camera:
            lens = Camera((0, 0, 0), 0, 0, 0, fov, self._aspect, 0, 0)
            return lens.moved(_vector(position), _vector(look_at), fov, roll)

        if orbits:
            distance, position = position[2], look_at + self._orbit(elapsed, target)
            fit = framing.fitting_distance(outline - look_at, camera(), box) or 1
            position = look_at + camera().rotation()[:, 2] * fit * distance
        for _ in range(framing.ROUNDS):
            step = framing.centring_step(outline, camera(), box)
            position, look_at = position + step * orbits, look_at + step
        return position, look_at


def _point(at: Vec3) -> Subject:
    return Subject(at, 0.0, (0.0, 0.0), lambda _: False, lambda: np.array([at]))


def _mean(values: Any, weights: Array) -> Array:
    return np.asarray(np.tensordot(weights, values, 1) / weights.sum())


def _vector(values: Array) -> Vec3:
    x, y, z = values.tolist()
    return x, y, z
