"""Transforms as matrices: CSS's functions, SVG's attribute, and the fitting of a `viewBox`."""

import math
import re
from collections.abc import Mapping

import numpy as np
from fontTools.misc.transform import Transform
from numpy.typing import NDArray

from codescan_render.assets.svg.values import (
    DEGREES,
    FRACTION,
    NUMBER,
    Tokens,
    Units,
    cannot_draw,
    function,
    number,
    parsed,
    serialised,
    split,
    word,
)
from codescan_render.core.units import Point

Rectangle = tuple[float, float, float, float]
"""The x, y, width and height."""

DECIMAL = r"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_SIDES = {"=left": 0, "=top": 0, "=center": 0.5, "=right": 1, "=bottom": 1}


def numbers(text: str) -> list[float]:
    return [float(found) for found in re.findall(DECIMAL, text)]


def matrix_text(matrix: Transform) -> str:
    return f"matrix({','.join(str(float(value)) for value in matrix)})"


def attribute_as_css(text: str) -> str:
    """Rewrites a `transform` attribute, which has its own grammar, as the value of the CSS property."""
    matrix = Transform()
    for name, arguments in re.findall(r"\b(\w+)\s*\(([^()]*)\)", text):
        match name, numbers(arguments):
            case "matrix", [_, _, _, _, _, _] as values:
                matrix = matrix.transform(values)
            case "translate" | "scale", [_] | [_, _] as values:
                matrix = matrix.scale(*values) if name == "scale" else matrix.translate(*values)
            case "rotate", [angle] | [angle, _, _] as values if math.isfinite(angle):
                x, y = values[1:] or (0, 0)
                matrix = matrix.translate(x, y).rotate(math.radians(angle)).translate(-x, -y)
            case "skewX" | "skewY", [angle] if math.isfinite(angle):
                matrix = matrix.skew(**{name[-1].lower(): math.radians(angle)})
            case _:  # It may yet be valid as CSS.
                return text
    return matrix_text(matrix)


def plain_matrix(text: str) -> Transform | None:
    """Reads what `matrix_text` writes. Nearly every transform is one, and this spares it the parsing of CSS."""
    return Transform(*numbers(text)) if re.fullmatch(rf"matrix\((?:{DECIMAL},){{5}}{DECIMAL}\)", text) else None


def from_style(style: Mapping[str, str], units: Units, box: Rectangle, motion: Transform | None = None) -> Transform:
    """Returns what all of an element's transform properties do together, where `box` is their reference box."""
    functions = []
    if "translate" in style:
        functions.append(f"translate({','.join(serialised([each]) for each in parsed(style['translate'])[:2])})")
    if "rotate" in style:
        *axis, angle = (serialised([each]) for each in parsed(style["rotate"]))
        functions.append(f"rotate3d({','.join(axis)},{angle})" if axis[1:] else f"rotate{''.join(axis)}({angle})")
    if "scale" in style:
        functions.append(f"scale({','.join(serialised([each]) for each in parsed(style['scale'])[:2])})")
    x, y = position(parsed(style.get("transform-origin", "0 0"))[:2], units, box)
    if motion is not None:
        functions += f"translate({-x}px,{-y}px)", matrix_text(motion)
    matrix = from_functions(parsed(" ".join([*functions, style.get("transform", "")])), units, box[2:])
    return Transform().translate(x, y).transform(matrix).translate(-x, -y)


def position(tokens: Tokens, units: Units, box: Rectangle) -> Point:
    """Evaluates a CSS position, of up to two lengths or keywords, within a box."""
    x, y = [*tokens, *parsed("center center")][:2]
    if word(x) in ("top", "bottom") or word(y) in ("left", "right"):
        x, y = y, x
    across, down = ({**units, "%": side / 100} | {k: side * v for k, v in _SIDES.items()} for side in box[2:])
    return box[0] + number(x, across), box[1] + number(y, down)


def from_functions(tokens: Tokens, units: Units, size: Point) -> Transform:
    """Multiplies CSS's transform functions in three dimensions, and returns the result as it is seen from the front."""
    matrix = np.eye(4)
    for token in tokens:
        if not function(token):
            raise ValueError(token)
        matrix = matrix @ _matrix(function(token), [each for (each,) in split(token.arguments)], units, size)
    if not np.allclose(matrix[3, :2], 0):
        raise cannot_draw("a transform with perspective")
    return Transform(*(matrix[:2, [0, 1, 3]].T.ravel() / matrix[3, 3]).tolist())


def _matrix(name: str, arguments: Tokens, units: Units, size: Point) -> NDArray[np.float64]:
    matrix = np.eye(4)
    kind = re.sub("(x|y|z|3d)$", "", name) if name != "matrix" else name
    axes = ["xyz".index(name[-1])] if name[:-1] == kind else range(len(arguments))
    if kind in ("translate", "rotate", "skew"):
        dimensions = arguments[-1:] if kind == "rotate" else arguments
        if any(each.type == "number" and each.value for each in dimensions):  # Only 0 may go without a unit.
            raise ValueError(name)
    match kind:
        case "matrix" if name == kind:
            matrix[:2, [0, 1, 3]] = np.reshape([number(each, NUMBER) for each in arguments], (3, 2)).T
        case "matrix":
            matrix[:] = np.reshape([number(each, NUMBER) for each in arguments], (4, 4)).T
        case "translate":
            for axis, each in zip(axes, arguments, strict=True):
                matrix[axis, 3] = number(each, {**units, "%": (*size, 0)[axis] / 100})
        case "scale":
            for axis, each in zip(axes, arguments, strict=True):
                matrix[axis, axis] = number(each, FRACTION)
            if name == kind and len(arguments) == 1:
                matrix[1, 1] = matrix[0, 0]
        case "skew":
            for axis, each in zip(axes, arguments, strict=True):
                matrix[axis, 1 - axis] = math.tan(math.radians(number(each, DEGREES)))
        case "rotate":
            *given, last = arguments
            about = [number(each, NUMBER) for each in given] or np.eye(3)[2 if name == kind else axes[0]].tolist()
            cross = np.cross(np.eye(3), [part / math.hypot(*about) for part in about])
            angle = math.radians(number(last, DEGREES))
            matrix[:3, :3] += math.sin(angle) * cross + (1 - math.cos(angle)) * cross @ cross  # Rodrigues' formula
        case "perspective":
            matrix[3, 2] = -1 / max(number(arguments[0], units), 1)
        case _:
            raise ValueError(name)
    return matrix


def view_box(attributes: Mapping[str, str]) -> Rectangle | None:
    box = numbers(attributes.get("viewBox", ""))
    return (box[0], box[1], box[2], box[3]) if len(box) == 4 and all(0 < side < math.inf for side in box[2:]) else None


def view_box_transform(attributes: Mapping[str, str], size: Point) -> Transform:
    """Returns the transform that fits an element's `viewBox` to a viewport of that size."""
    x, y, width, height = view_box(attributes) or (0, 0, *size)
    across, down = size[0] / width, size[1] / height
    fit = attributes.get("preserveAspectRatio", "")
    if "none" not in fit:
        across = down = max(across, down) if "slice" in fit else min(across, down)
    left, top = (0 if f"{axis}Min" in fit else 1 if f"{axis}Max" in fit else 0.5 for axis in "xY")
    moved = Transform().translate(left * (size[0] - width * across), top * (size[1] - height * down))
    return moved.scale(across, down).translate(-x, -y)
