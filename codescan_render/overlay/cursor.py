"""A drawn mouse cursor: white with a dark keyline and a soft shadow, so that it reads on any ground."""

from typing import Literal, NamedTuple

from codescan_render.core.maths import mix
from codescan_render.core.units import Point
from codescan_render.overlay.items import Box, Drawing, Group, Rect, Rgba, Stroke, grouped

CursorShape = Literal["arrow", "hand", "grab", "grabbing"]
Paths = tuple[tuple[Point, ...], ...]

_WHITE, _DARK = Rgba(255, 255, 255), Rgba(10, 12, 14)
_KEYLINE = 1.2
_PRESS_IN, _PRESS_OUT = 0.5, 0.16
_HOTSPOT = (0.0, 0.0)


class _Outline(NamedTuple):
    """A cursor's shape, in CSS px from the hotspot: filled `body` paths, stroked `weight` wide, and dark `creases`."""

    body: Paths
    weight: float
    creases: Paths = ()


_OUTLINES: dict[CursorShape, _Outline] = {
    "arrow": _Outline(
        (((1, 2), (1, 19.6), (5.1, 15.8), (8.2, 22.9), (10.7, 21.8), (7.6, 14.8), (13.4, 14.6), (1, 2)),), 1.0
    ),
    "hand": _Outline(
        (
            ((0, 2), (0, 15)),
            ((4, 9), (4, 15)),
            ((8, 10), (8, 15)),
            ((11.8, 11.6), (11.8, 16)),
            ((-5.4, 13.2), (-1.6, 18.2)),
            ((0, 13), (11.8, 13), (11.6, 17.6), (9.6, 22.4), (1.8, 22.4), (-1.6, 18.2), (0, 13)),
        ),
        3.3,
        (((2, 8), (2, 12.6)), ((6, 9), (6, 12.8)), ((9.95, 10.4), (9.95, 13.2))),
    ),
    "grab": _Outline(
        (
            ((-5.6, -8.2), (-4, 0)),
            ((-0.6, -10), (-0.2, 0)),
            ((4.3, -8.8), (3.6, 0)),
            ((8.8, -5.4), (7, 2)),
            ((-10.2, 0.2), (-5.6, 5.4)),
            ((-4, -0.4), (7.4, 0), (6.6, 4.6), (4.8, 9.6), (-2.6, 9.6), (-5.6, 5.4), (-4, -0.4)),
        ),
        3.3,
        (((-2.35, -4), (-2.1, -1.2)), ((1.8, -4), (1.7, -1.2)), ((5.9, -3), (5.5, -0.6))),
    ),
    "grabbing": _Outline(
        (
            ((-4.4, -3.4), (-4.2, 1)),
            ((-0.4, -4.2), (-0.4, 1)),
            ((3.6, -3.8), (3.6, 1)),
            ((7.4, -2.4), (7.2, 2)),
            ((-7.8, 0.8), (-7.4, 3.4), (-5.4, 6)),
            ((-4.2, 0), (7.2, 0), (6.8, 4.8), (4.8, 9.6), (-2.6, 9.6), (-6.4, 4.4), (-4.2, 0)),
        ),
        3.3,
        (((-2.4, -4.4), (-2.4, -1)), ((1.6, -4.6), (1.6, -1)), ((5.55, -3.6), (5.5, -0.6)), ((-6, -1), (-5.8, 1.6))),
    ),
}


class CursorMoment(NamedTuple):
    at: Point
    """The position of the hotspot, in CSS px."""
    shape: CursorShape
    press: float
    """As this goes from 0 to 1, the cursor shrinks a little and a ring closes in on it."""
    opacity: float

    def items(self, size: float) -> tuple[Drawing, ...]:
        """Returns the cursor's display list, scaled by `size`."""
        (body, weight, creases), press = _OUTLINES[self.shape], self.press
        keyline = Stroke(_HOTSPOT, body, weight + 2 * _KEYLINE, _DARK, filled=True)
        pointer: tuple[Drawing, ...] = (
            Group((keyline,), offset=(0.4, 1.4), opacity=0.35, blur=1.5),
            keyline,
            Stroke(_HOTSPOT, body, weight, _WHITE, filled=True),
            *([Stroke(_HOTSPOT, creases, 0.9, _DARK)] if creases else []),
        )
        circle = Rect.around(_HOTSPOT, 38, 38)
        ring = Box(circle.inset(-1, -1), _DARK.faded(0.45), 20, border=3.5), Box(circle, _WHITE, 19, border=1.5)
        pressed = grouped(ring, opacity=0.9 * press, zoom=1.4 - 0.4 * press) + grouped(pointer, zoom=1 - 0.12 * press)
        return grouped(pressed, offset=self.at, opacity=self.opacity, zoom=size)


class DrawnCursor:
    """Animates the cursor's fade and press, a tick at a time."""

    def __init__(self, fade: float) -> None:
        """`fade` is the share of the way to shown, or to hidden, that it goes in a tick."""
        self._fade = fade
        self._present = self._down = False
        self.moment = CursorMoment((0.0, 0.0), "arrow", 0.0, 0.0)

    def button(self, down: bool) -> None:
        self._down = down
        if down:  # A click within one tick must still show.
            self.moment = self.moment._replace(press=max(self.moment.press, _PRESS_IN))

    def step(self, pointer: Point | None, shape: CursorShape) -> None:
        at, last_shape, press, opacity = self.moment
        # The fade runs a tick behind, or a frame between two ticks would show it sliding in from its old place.
        opacity = mix(opacity, self._present, self._fade)
        press = mix(press, 1, _PRESS_IN) if self._down else mix(press, 0, _PRESS_OUT)
        self._present = pointer is not None
        if pointer:
            at, last_shape = (float(pointer[0]), float(pointer[1])), shape
        self.moment = CursorMoment(at, last_shape, press, opacity)
