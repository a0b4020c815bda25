"""Measures the elements of a flattened SVG, and outlines CSS's basic shapes."""

import math
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from xml.etree.ElementTree import Element

from fontTools.misc.bezierTools import segmentPointAtT
from fontTools.misc.transform import Transform
from fontTools.pens.boundsPen import BoundsPen
from fontTools.pens.perimeterPen import PerimeterPen
from fontTools.pens.recordingPen import RecordingPen
from fontTools.pens.svgPathPen import SVGPathPen
from fontTools.pens.transformPen import TransformPen
from fontTools.svgLib.path import parse_path

from codescan_render.assets.svg.transforms import Rectangle, numbers, position, view_box_transform
from codescan_render.assets.svg.values import DEGREES, Token, Units, cannot_draw, function, number, parsed, split, word
from codescan_render.core.units import Point

SHAPES = "path", "rect", "circle", "ellipse", "line", "polyline", "polygon"
_CHORDS = 256
"""The straight pieces into which each segment is cut to find a point along it."""


def outline(shape: Element) -> str:
    """Returns a shape or a picture as path data."""

    def sizes(names: str) -> list[float]:
        return [sum(numbers(shape.get(name, ""))) for name in names.split()]

    match shape.tag:
        case "path":
            return shape.get("d", "")
        case "line":
            return "M{} {}L{} {}".format(*sizes("x1 y1 x2 y2"))
        case "polyline" | "polygon":
            return f"M{shape.get('points', '0 0')}{'Z' if shape.tag == 'polygon' else ''}"
        case "circle" | "ellipse":
            x, y, rx, ry = sizes("cx cy r r" if shape.tag == "circle" else "cx cy rx ry")
            return _ellipse(x, y, rx or ry, ry or rx)
    return _rounded(*sizes("x y width height rx ry"))


def length(shape: Element) -> float:
    pen = PerimeterPen()
    parse_path(outline(shape), pen)
    return float(pen.value)


def bounds(element: Element, by_id: Mapping[str, Element]) -> Rectangle:
    """Returns the box round an element's fill, before its own transform."""
    pen = BoundsPen(None)
    for path, matrix in _outlines(element, Transform(), by_id):
        parse_path(path, TransformPen(pen, matrix))
    left, top, right, bottom = pen.bounds or (0, 0, 0, 0)
    return left, top, right - left, bottom - top


def own_transform(element: Element) -> Transform:
    return Transform(*numbers(element.get("transform", "")))


def contents_transform(element: Element, matrix: Transform) -> Transform:
    """Returns the transform of a container's children, given the container's own."""
    if element.tag != "g":
        matrix = matrix.translate(float(element.get("x", 0)), float(element.get("y", 0)))
    if element.tag == "svg":
        matrix = matrix.transform(view_box_transform(element.attrib, size_of(element.attrib, (1, 1))))
    return matrix


def transformed(shape: Element, matrix: Transform) -> str:
    pen = SVGPathPen(None)
    parse_path(outline(shape), TransformPen(pen, matrix))
    return str(pen.getCommands())


def motion_transform(path: str, distance: Token, units: Units, rotate: str) -> Transform:
    """Returns the transform to a point that far along a path, turned as `offset-rotate` or SMIL's `rotate` says."""
    parse_path(path, recording := RecordingPen())
    pieces: list[tuple[Point, Point]] = []
    at = 0, 0
    for verb, points in recording.value:
        if points and verb != "moveTo":
            curve = [at, *points]
            pieces += pairwise(segmentPointAtT(curve, step / _CHORDS) for step in range(_CHORDS + 1))
        at = points[-1] if points else at
    pieces = [(start, end) for start, end in pieces if start != end] or [(at, (at[0] + 1e-9, at[1]))]
    lengths = [math.dist(*piece) for piece in pieces]
    ends = list(accumulate(lengths))
    far = number(distance, {**units, "%": ends[-1] / 100})
    far = far % ends[-1] if path.rstrip().endswith(("z", "Z")) else min(max(far, 0), ends[-1])
    index = bisect_left(ends, far)
    (x0, y0), (x1, y1) = pieces[index]
    heading = math.atan2(y1 - y0, x1 - x0)
    bearing = math.degrees(heading)
    angles = {**DEGREES, "=auto": bearing, "=reverse": bearing + 180, "=auto-reverse": bearing + 180}
    turn = math.radians(sum(number(token, angles) for token in parsed(rotate)))
    return Transform().translate(x1, y1).rotate(heading).translate(far - ends[index]).rotate(turn - heading)


def basic_shape(shape: Token, units: Units, box: Rectangle) -> str:
    """Returns a function of `clip-path`, such as `circle()`, as path data."""
    x, y, width, height = box
    across, down = ({**units, "%": side / 100} for side in (width, height))
    parts = [part for part in split(shape.arguments) if not part or word(part[0]) not in ("evenodd", "nonzero")]
    match name := function(shape):
        case "polygon":
            return "M" + " ".join("{} {}".format(*position(part, units, box)) for part in parts) + "Z"
        case "path":
            return str(parts[0][0].value)
        case "inset":
            sides, *corners = split(parts[0], "round")
            top, right, bottom, left = (*sides, sides[1]) if len(sides) == 3 else (sides * 4)[:4]
            x0, x1, y0, y1 = number(left, across), number(right, across), number(top, down), number(bottom, down)
            radii = [number(radius, axis) for (radius,) in corners for axis in (across, down)]
            return _rounded(x + x0, y + y0, width - x0 - x1, height - y0 - y1, *radii)
        case "circle" | "ellipse":
            given, centre, *_ = *split(parts[0], "at"), []
            cx, cy = position(centre, units, box)
            gaps: list[tuple[float, ...]] = [(abs(cx - x), abs(x + width - cx)), (abs(cy - y), abs(y + height - cy))]
            if name == "circle":
                across = down = {**units, "%": math.hypot(width, height) / math.sqrt(2) / 100}
                gaps, given = [gaps[0] + gaps[1]] * 2, given * 2
            rx, ry = (
                number(given[at], axis | {"=closest-side": min(gap), "=farthest-side": max(gap)}) if given else min(gap)
                for at, (axis, gap) in enumerate(zip((across, down), gaps, strict=True))
            )
            return _ellipse(cx, cy, rx, ry)
    raise ValueError(name)


def size_of(attributes: Mapping[str, str], default: Point) -> Point:
    return float(attributes.get("width", default[0])), float(attributes.get("height", default[1]))


def _ellipse(x: float, y: float, rx: float, ry: float) -> str:
    return f"M{x + rx} {y}A{rx} {ry} 0 0 1 {x - rx} {y}A{rx} {ry} 0 0 1 {x + rx} {y}Z"


def _rounded(x: float, y: float, width: float, height: float, rx: float = 0, ry: float = 0) -> str:
    rx, ry = min(rx or ry, width / 2), min(ry or rx, height / 2)
    arc, across, down = f"a{rx} {ry} 0 0 1 " if rx and ry else "l", width - 2 * rx, height - 2 * ry
    top_right = f"h{across}{arc}{rx} {ry}v{down}{arc}{-rx} {ry}"
    return f"M{x + rx} {y}{top_right}h{-across}{arc}{-rx} {-ry}v{-down}{arc}{rx} {-ry}Z"


def _outlines(element: Element, matrix: Transform, by_id: Mapping[str, Element]) -> Iterator[tuple[str, Transform]]:
    if element.tag == "text":
        raise cannot_draw("text that is transformed, clipped or masked by its own box, which takes a browser's layout,")
    if element.tag in (*SHAPES, "image"):
        yield outline(element), matrix
        return
    matrix = contents_transform(element, matrix)
    for child in [by_id[element.attrib["href"][1:]]] if element.tag == "use" else element:
        yield from _outlines(child, matrix.transform(own_transform(child)), by_id)
