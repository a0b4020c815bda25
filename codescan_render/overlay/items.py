"""The display list: what an overlay shows, as values.

Lengths are CSS px from the viewport's top-left, and later items lie over earlier ones. Colours blend as sRGB values,
as a browser's do. An item's `repr` decides its pixels, so a list can be hashed in place of its picture.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from codescan_render.core.inputs import Asset
from codescan_render.core.units import Point
from codescan_render.overlay.fonts import Typeface
from codescan_render.overlay.shaping import Line
from codescan_render.protocol.editing import OverlayItem


class Rgba(NamedTuple):
    """An sRGB colour with straight alpha. Each channel runs from 0 to 255."""

    red: int
    green: int
    blue: int
    alpha: int = 255

    @classmethod
    def of(cls, colour: str) -> "Rgba":
        """Reads a colour that is written as `#rrggbb`."""
        return cls(*bytes.fromhex(colour[1:]))

    @property
    def hex(self) -> str:
        """The colour as `#rrggbb`, without its alpha."""
        return f"#{bytes(self[:3]).hex()}"

    def faded(self, opacity: float) -> "Rgba":
        return self._replace(alpha=round(self.alpha * opacity))

    def towards(self, other: "Rgba", share: float) -> "Rgba":
        return Rgba(*(round(a + (b - a) * share) for a, b in zip(self, other, strict=True)))


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @classmethod
    def sized(cls, left: float, top: float, width: float, height: float) -> "Rect":
        return cls(left, top, left + width, top + height)

    @classmethod
    def around(cls, centre: Point, width: float, height: float) -> "Rect":
        return cls.sized(centre[0] - width / 2, centre[1] - height / 2, width, height)

    @classmethod
    def enclosing(cls, rects: Iterable[Sequence[float]]) -> "Rect":
        lefts, tops, rights, bottoms = zip(*rects, strict=True)
        return cls(min(lefts), min(tops), max(rights), max(bottoms))

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def centre(self) -> Point:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    @property
    def corners(self) -> tuple[Point, Point, Point, Point]:
        """The corners, clockwise from the top left."""
        return (self.left, self.top), (self.right, self.top), (self.right, self.bottom), (self.left, self.bottom)

    def moved(self, x: float, y: float) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def inset(self, x: float, y: float) -> "Rect":
        return Rect(self.left + x, self.top + y, self.right - x, self.bottom - y)

    def holds(self, point: Point, radius: float = 0.0) -> bool:
        """Returns whether `point` is inside, once the corners are rounded by `radius`."""
        x, y = point
        if not (self.left <= x < self.right and self.top <= y < self.bottom):
            return False
        across = max(self.left + radius - x, x - self.right + radius, 0)
        down = max(self.top + radius - y, y - self.bottom + radius, 0)
        return across * across + down * down <= radius * radius


@dataclass(frozen=True, slots=True)
class Box(OverlayItem):
    """A rectangle with rounded corners."""

    rect: Rect
    colour: Rgba
    radius: float = 0.0
    border: float = 0.0
    """The width of the band inside the edge that is painted. With 0, the whole box is."""


@dataclass(frozen=True, slots=True)
class GradientBox(OverlayItem):
    """A rectangle of one colour whose opacity changes along an axis."""

    rect: Rect
    colour: Rgba
    axis: Literal["x", "y"]
    stops: tuple[tuple[float, float], ...]
    """The stops in order, each a position from 0 to 1 along the axis, and an opacity."""


@dataclass(frozen=True, slots=True)
class SoftBox(OverlayItem):
    """A rectangle of one colour that fades to nothing at its edges."""

    rect: Rect
    colour: Rgba
    feather: float
    """The distance inside each edge over which it fades."""


@dataclass(frozen=True, slots=True)
class Text(OverlayItem):
    """One line of type, or a part of one."""

    at: Point
    """The left end of the baseline."""
    text: str
    face: Typeface
    size: float
    colour: Rgba
    in_context: Line | None = None
    """The text as its paragraph shapes it, where that differs from how it is shaped alone, as a joined letter does."""

    @property
    def shaped(self) -> Line:
        return self.in_context or self.face.shape(self.text)

    @property
    def width(self) -> float:
        return self.shaped.width * self.size


@dataclass(frozen=True, slots=True)
class Stroke(OverlayItem):
    """Straight lines through points, with round ends and joins."""

    at: Point
    """Where the paths' origin lies."""
    paths: tuple[tuple[Point, ...], ...]
    width: float
    colour: Rgba
    filled: bool = False
    """Whether the area that each path encloses is painted too."""


@dataclass(frozen=True, slots=True)
class PictureBox(OverlayItem):
    """An image file, centred in `rect`. It lands on whole pixels: put it on a `Card` to move it smoothly."""

    rect: Rect
    asset: Asset
    fit: Literal["cover", "contain"]
    centre: Point = (0.5, 0.5)
    """The point of the picture, in shares from its top left, that a crop keeps as near the middle as it can."""


@dataclass(frozen=True, slots=True)
class Cells(OverlayItem):
    """A grid of hard-edged squares from the origin."""

    size: float
    rows: tuple[int, ...]
    """Bit `n` of a row is set where its column `n` is painted."""
    colour: Rgba


@dataclass(frozen=True, slots=True)
class Card(OverlayItem):
    """A flat rectangle of items, seen in perspective."""

    items: "tuple[Drawing, ...]"
    """The items on the card, placed from its own top left."""
    width: float
    height: float
    radius: float
    corners: tuple[Point, Point, Point, Point]
    """The places where its corners land, clockwise from the top-left."""


@dataclass(frozen=True, slots=True)
class Group(OverlayItem):
    """Items treated as one picture, which is blurred, faded and clipped, then zoomed about the origin and moved."""

    items: "tuple[Drawing, ...]"
    offset: Point = (0.0, 0.0)
    opacity: float = 1.0
    blur: float = 0.0
    """The blur, as a Gaussian's sigma."""
    zoom: float = 1.0
    clip: Rect | None = None


@dataclass(frozen=True, slots=True)
class Frost(OverlayItem):
    """A rounded rectangle that blurs whatever has been painted under it, as CSS's `backdrop-filter` does."""

    rect: Rect
    radius: float
    blur: float


Primitive = Box | GradientBox | SoftBox | Text | Stroke | PictureBox | Cells | Card
Drawing = Primitive | Group
"""An item that does not depend on what lies under it."""
Item = Drawing | Frost


def grouped(
    items: tuple[Drawing, ...],
    *,
    offset: Point = (0.0, 0.0),
    opacity: float = 1.0,
    blur: float = 0.0,
    zoom: float = 1.0,
    clip: Rect | None = None,
) -> tuple[Drawing, ...]:
    """Returns `items` under these effects: nothing if they cannot be seen, and no `Group` if it would do nothing.

    The effects are rounded far below what shows, so that a spring's long tail gives equal lists.
    """
    opacity = round(min(opacity, 1.0) * 255) / 255
    if not items or opacity <= 0:
        return ()
    x, y = (round(length * 64) / 64 for length in offset)
    group = Group(items, (x, y), opacity, round(blur, 2) if blur >= 0.1 else 0.0, round(zoom, 4), clip)
    return items if group == Group(items) else (group,)
