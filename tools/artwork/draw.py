"""A small illustrator's kit over Skia: splines through points, brush strokes, inks and a sheet to draw on.

Coordinates are pixels, y down. Angles are degrees, clockwise. Colours are sRGB, `#rrggbb` or `#rrggbbaa`.

An outline is written as the points it passes through, such as `"0,0! 40,-12 80,0! 40,9"`. The curve is smooth
at each point, except at those marked `!`, which are corners.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import reduce

import numpy as np
import skia
from numpy.typing import NDArray

Point = tuple[float, float]
Knot = tuple[float, float, bool]  # x, y, and whether it is a corner
Outline = str | Sequence[Knot]
Ink = str | skia.Shader
Pixels = NDArray[np.float32]  # (height, width, 3), sRGB, 0..1

MULTIPLY = skia.BlendMode.kMultiply
SCREEN = skia.BlendMode.kScreen
OVER = skia.BlendMode.kSrcOver


def rgba(colour: str) -> NDArray[np.float32]:
    """The four channels of a colour, 0..1."""
    return np.array(list(bytes.fromhex(colour[1:].ljust(8, "f"))), np.float32) / 255


def mix(a: str, b: str, share: float) -> str:
    """The colour `share` of the way from `a` to `b`."""
    return "#" + bytes(np.rint(255 * (rgba(a) + share * (rgba(b) - rgba(a)))).astype(np.uint8)).hex()


def fade(colour: str, alpha: float) -> str:
    """`colour` at an opacity of `alpha`."""
    return f"{colour[:7]}{round(255 * min(max(alpha, 0), 1)):02x}"


def _packed(colour: str) -> int:
    return skia.Color(*bytes.fromhex(colour[1:].ljust(8, "f")))


def linear(start: Point, end: Point, *colours: str, at: Sequence[float] | None = None) -> skia.Shader:
    """A straight gradient; its colours are evenly spaced unless `at` places them."""
    return skia.GradientShader.MakeLinear([start, end], [_packed(c) for c in colours], at and list(at))


def radial(centre: Point, radius: float, *colours: str, at: Sequence[float] | None = None) -> skia.Shader:
    """A round gradient, from its centre outwards."""
    return skia.GradientShader.MakeRadial(centre, radius, [_packed(c) for c in colours], at and list(at))


def knots(outline: Outline) -> list[Knot]:
    """An outline's points, whether it is given as text or as points already."""
    if not isinstance(outline, str):
        return list(outline)
    pairs = [(word.rstrip("!").split(","), word.endswith("!")) for word in outline.split()]
    return [(float(x), float(y), corner) for (x, y), corner in pairs]


def _spline(outline: Outline, closed: bool) -> skia.Path:
    """Béziers through the knots. A span that ends at a corner is an arc; one between two corners is straight."""
    marks = knots(outline)
    points = np.array([complex(x, y) for x, y, _ in marks])
    corner = [c or (not closed and i in (0, len(marks) - 1)) for i, (_, _, c) in enumerate(marks)]
    chords = np.roll(points, -1) - points
    lengths = np.maximum(np.abs(chords), 1e-9)
    # The shorter chord has more say in the tangent, so a tight turn next to a long run does not overshoot.
    weighted = chords / lengths**1.5
    tangents = np.exp(1j * np.angle(weighted + np.roll(weighted, 1)))
    path = skia.Path().moveTo(points[0].real, points[0].imag)
    for i in range(len(marks) if closed else len(marks) - 1):
        j = (i + 1) % len(marks)
        along = np.exp(1j * np.angle(chords[i]))
        leave, arrive = tangents[i], tangents[j]
        if corner[i]:
            leave = along if corner[j] else along**2 / arrive
        if corner[j]:
            arrive = along**2 / leave
        turn = abs(np.angle(leave / along)) + abs(np.angle(arrive / along))
        handle = lengths[i] / (3 * np.cos(min(turn, np.pi) / 4) ** 2)
        a, b, end = points[i] + handle * leave, points[j] - handle * arrive, points[j]
        path.cubicTo(a.real, a.imag, b.real, b.imag, end.real, end.imag)
    return path.close() if closed else path


def shape(outline: Outline) -> skia.Path:
    """The closed curve through an outline's points."""
    return _spline(outline, closed=True)


def curve(outline: Outline) -> skia.Path:
    """The open curve through an outline's points."""
    return _spline(outline, closed=False)


def along(path: skia.Path, count: int) -> NDArray[np.float64]:
    """(count, 2) points evenly spaced along a path, ends included."""
    measure = skia.PathMeasure(path, forceClosed=False, resScale=8)
    return np.array([tuple(measure.getPosTan(d)[0]) for d in np.linspace(0, measure.getLength(), count)])


def polygon(points: NDArray[np.float64]) -> skia.Path:
    """The polygon through (n, 2) points."""
    return skia.Path().addPoly([skia.Point(float(x), float(y)) for x, y in points], True)


def brush(outline: Outline, width: float, swell: Sequence[float] = (0, 0.8, 1, 0.8, 0)) -> skia.Path:
    """A brush stroke along an outline; `swell` is its share of `width` at even steps from start to end."""
    spine = along(curve(outline), 48)
    step = np.gradient(spine, axis=0)
    normal = step[:, ::-1] * (1, -1) / np.maximum(np.hypot(*step.T), 1e-9)[:, None]
    half = width / 2 * np.interp(np.linspace(0, 1, len(spine)), np.linspace(0, 1, len(swell)), swell)[:, None]
    return polygon(np.concatenate([spine + normal * half, (spine - normal * half)[::-1]]))


def oval(x: float, y: float, rx: float, ry: float | None = None) -> skia.Path:
    """An ellipse about (x, y); a circle if `ry` is left out."""
    ry = rx if ry is None else ry
    return skia.Path().addOval(skia.Rect(x - rx, y - ry, x + rx, y + ry))


def box(x: float, y: float, width: float, height: float, radius: float = 0) -> skia.Path:
    """A rectangle from its top-left corner, with round corners."""
    radius = min(radius, width / 2, height / 2)
    return skia.Path().addRoundRect(skia.Rect.MakeXYWH(x, y, width, height), radius, radius)


def arc(x: float, y: float, radius: float, start: float, sweep: float) -> skia.Path:
    """Part of a circle about (x, y), starting `start` degrees from three o'clock."""
    return skia.Path().addArc(skia.Rect(x - radius, y - radius, x + radius, y + radius), start, sweep)


def union(*paths: skia.Path) -> skia.Path:
    """Everything inside any of the paths."""
    return reduce(lambda a, b: skia.Op(a, b, skia.PathOp.kUnion_PathOp), paths)


def _placing(x: float, y: float, turn: float, scale: float | Point) -> skia.Matrix:
    sx, sy = scale if isinstance(scale, tuple) else (scale, scale)
    return skia.Matrix.Translate(x, y).preRotate(turn).preScale(sx, sy)


def placed(path: skia.Path, x: float = 0, y: float = 0, turn: float = 0, scale: float | Point = 1) -> skia.Path:
    """A copy of a path: scaled, turned about the origin, then moved by (x, y)."""
    copy = skia.Path(path)
    copy.transform(_placing(x, y, turn, scale))
    return copy


def _as_path(path: skia.Path | str) -> skia.Path:
    return shape(path) if isinstance(path, str) else path


def _paint(ink: Ink, blur: float, blend: skia.BlendMode) -> skia.Paint:
    paint = skia.Paint(AntiAlias=True, BlendMode=blend)
    if isinstance(ink, str):
        paint.setColor(_packed(ink))
    else:
        paint.setShader(ink)
    if blur:
        paint.setMaskFilter(skia.MaskFilter.MakeBlur(skia.kNormal_BlurStyle, blur))
    return paint


class Sheet:
    """A picture being drawn, at `oversample` times its size so that abutting shapes leave no seams."""

    def __init__(self, width: int, height: int, ground: Ink = "#000000", oversample: int = 2) -> None:
        self._oversample = oversample
        self._buffer = np.zeros((height * oversample, width * oversample, 4), np.uint8)
        self._surface = skia.Surface(self._buffer, skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
        self._canvas = self._surface.getCanvas()
        self._canvas.scale(oversample, oversample)
        self.wash(ground)

    def wash(self, ink: Ink, blend: skia.BlendMode = OVER) -> None:
        """Cover everything inside the current clip."""
        self._canvas.drawPaint(_paint(ink, 0, blend))

    def fill(self, path: skia.Path | str, ink: Ink, blur: float = 0, blend: skia.BlendMode = OVER) -> None:
        """Fill a path or an outline; `blur` is the sigma of its edge."""
        self._canvas.drawPath(_as_path(path), _paint(ink, blur, blend))

    def line(self, path: skia.Path | str, ink: Ink, width: float, blur: float = 0) -> None:
        """Draw along a path or an open outline with a round pen."""
        paint = _paint(ink, blur, OVER)
        paint.setStyle(skia.Paint.kStroke_Style)
        paint.setStrokeWidth(width)
        paint.setStrokeCap(skia.Paint.kRound_Cap)
        paint.setStrokeJoin(skia.Paint.kRound_Join)
        self._canvas.drawPath(curve(path) if isinstance(path, str) else path, paint)

    def rim(self, path: skia.Path, ink: Ink, dx: float, dy: float, blur: float = 0) -> None:
        """Ink the crescent of a shape that a copy of it moved by (dx, dy) leaves uncovered."""
        with self.inside(path):
            uncovered = placed(path, dx, dy)
            uncovered.toggleInverseFillType()
            self.fill(uncovered, ink, blur)

    @contextmanager
    def inside(self, path: skia.Path | str) -> Iterator[None]:
        """Draw only within a path."""
        with skia.AutoCanvasRestore(self._canvas):
            self._canvas.clipPath(_as_path(path), skia.ClipOp.kIntersect, True)
            yield

    @contextmanager
    def at(self, x: float = 0, y: float = 0, turn: float = 0, scale: float | Point = 1) -> Iterator[None]:
        """Draw with the origin at (x, y), turned and scaled."""
        with skia.AutoCanvasRestore(self._canvas):
            self._canvas.concat(_placing(x, y, turn, scale))
            yield

    def pixels(self) -> Pixels:
        """The picture at its own size."""
        return shrink(self._buffer[..., :3], self._oversample) / 255


def shrink(picture: NDArray[np.generic], factor: int) -> Pixels:
    """Average each `factor` by `factor` block of pixels."""
    blocks = (picture[y::factor, x::factor].astype(np.float32) for y in range(factor) for x in range(factor))
    return sum(blocks) / np.float32(factor**2)
