"""Writes an element's computed style and geometry as the attributes that resvg reads."""

import re
from collections.abc import Iterator
from itertools import pairwise
from xml.etree.ElementTree import Element

import numpy as np
from coloraide import Color
from fontTools.misc.transform import Transform

from codescan_render.assets.svg import shapes, transforms
from codescan_render.assets.svg.cascade import SHAPED_BY, ComputedStyle
from codescan_render.assets.svg.colours import as_hex
from codescan_render.assets.svg.markup import tag_of
from codescan_render.assets.svg.properties import INHERITED, PROPERTIES, UNDRAWN
from codescan_render.assets.svg.transforms import Rectangle, numbers
from codescan_render.assets.svg.values import INVALID, cannot_draw, number, parsed, substituted, word
from codescan_render.core.units import Point

TRANSFORMS = {"transform", "translate", "rotate", "scale", "offset-path"}
MARKERS = "marker-start", "marker-mid", "marker-end"
_AS_ATTRIBUTES = {
    *("color", "fill", "fill-opacity", "fill-rule", "clip-rule", "paint-order", "visibility", "opacity", "overflow"),
    *(name for name in PROPERTIES if name.startswith(("stroke", "stop-", "flood-", "marker-"))),
    *("shape-rendering", "image-rendering", "color-interpolation-filters", "lighting-color", "mask-type"),
    *("font-size", "font-stretch", "letter-spacing", "word-spacing", "text-decoration"),
    *("writing-mode", "alignment-baseline", "baseline-shift"),
}
"""The properties that resvg reads, just as they are computed, from attributes."""
_AS_STYLE = "mix-blend-mode", "isolation", "font-kerning"
"""Those that it reads only from `style`."""
_NOT_COPIED = {
    *PROPERTIES,
    *("id", "class", "style", "href", "mask", "font", "font-variant", "kerning"),
    *("gradientTransform", "patternTransform", "requiredFeatures", "requiredExtensions", "systemLanguage"),
}
_LENGTHS = {
    **dict.fromkeys(("x", "x1", "x2", "cx", "fx", "dx", "width", "markerWidth", "textLength"), 0),
    **dict.fromkeys(("y", "y1", "y2", "cy", "fy", "dy", "height", "markerHeight"), 1),
    **dict.fromkeys(("r", "fr", "startOffset"), None),
}
"""The attributes that are lengths, each with the axis that its percentages refer to, or None for the diagonal."""


def copy_element(source: Element, style: ComputedStyle, parent: ComputedStyle) -> Element:
    """Returns a copy of an element with no children, `href`, transform, clip, mask or filter."""
    tag = tag_of(source)
    attributes = {name: text for name, text in source.items() if "{" not in name and name not in _NOT_COPIED}
    if tag.startswith("fe") or tag in ("text", "tspan"):  # These have attributes that share a property's name.
        attributes |= {name: source.attrib[name] for name in ("scale", "rotate") if name in source.attrib}
    if tag in SHAPED_BY:
        attributes |= {name: style.values[name] for name in SHAPED_BY[tag] if name in style.values}
    elif tag == "path":
        attributes["d"] = style.values.get("d", source.get("d", ""))
    else:
        attributes |= {name: _lengths(source, name, style) for name in _LENGTHS if name in source.attrib}
    attributes |= presentation(style, parent)
    if tag in ("rect", "circle", "ellipse"):  # Browsers draw no markers on these.
        attributes |= {name: "none" for name in MARKERS if name in style.values}
    return Element(tag, attributes)


def presentation(style: ComputedStyle, parent: ComputedStyle) -> dict[str, str]:
    """Returns the attributes for the properties that an element does not inherit from `parent`."""
    require_initial(style, *UNDRAWN)
    own = {key: text for key, text in style.values.items() if key not in INHERITED or text != parent.values.get(key)}
    attributes = {name: text for name, text in own.items() if name in _AS_ATTRIBUTES}
    if declarations := ";".join(f"{name}:{own[name]}" for name in _AS_STYLE if name in own):
        attributes["style"] = declarations
    return attributes


def require_initial(style: ComputedStyle, *names: str) -> None:
    """Refuses an element that sets any of these properties."""
    for name in names:
        if name in style.values and style(name) != PROPERTIES[name].initial:
            raise cannot_draw(f'"{name}: {style(name):.40}"')


def transform_of(style: ComputedStyle, box: Rectangle, motion: Transform | None = None) -> Transform:
    """Returns an element's transform, where `motion` leads to its place on its `offset-path`."""
    if not style.values.keys() & TRANSFORMS:
        return Transform()
    matrix = transforms.plain_matrix(style("transform"))
    has_others = style.values.keys() & {"translate", "rotate", "scale", "transform-origin", "transform-box"}
    if matrix and motion is None and not has_others:
        return matrix
    try:
        return transforms.from_style(style.values, style.context.lengths(), box, motion)
    except INVALID:  # The origin, or one of the single properties, is not valid.
        return transforms.from_style({"transform": style.values.get("transform", "")}, style.context.lengths(), box)


def rotated_offset(offset: Point, to_window: Transform) -> Point:
    """Rotates a filter's offset with its element. resvg applies only the element's scale to it."""
    x, y = to_window.transformVector(offset)
    return x / (np.hypot(to_window.xx, to_window.yx) or 1), y / (np.hypot(to_window.xy, to_window.yy) or 1)


def adapt_primitive(primitive: Element, to_window: Transform) -> None:
    """Rewrites, or refuses, a filter primitive that resvg would not draw as a browser does."""
    is_upright = np.allclose(to_window[1:3], 0, atol=1e-4) and min(to_window.xx, to_window.yy) >= 0
    match primitive.tag:
        case "feOffset" | "feDropShadow" as tag:
            x, y = (sum(numbers(primitive.get(name, "0" if tag == "feOffset" else "2"))) for name in ("dx", "dy"))
            primitive.attrib.update(zip(("dx", "dy"), map(str, rotated_offset((x, y), to_window)), strict=True))
        case "feColorMatrix" if primitive.get("type") == "saturate":  # resvg stops at 1.
            amount, *_ = *numbers(primitive.get("values", "")), 1
            matrix = np.eye(4, 5)
            matrix[:3, :3] = amount * np.eye(3) + (1 - amount) * np.array((0.213, 0.715, 0.072))
            primitive.attrib.update(type="matrix", values=" ".join(map(str, matrix.ravel())))
        case "feImage" | "feTile" | "fePointLight" | "feSpotLight" as tag if not is_upright:
            raise cannot_draw(f"an <{tag}> on an element that is turned, skewed or flipped")


def scale_stroke(shape: Element, style: ComputedStyle, to_window: Transform) -> None:
    """Writes `vector-effect: non-scaling-stroke` and `pathLength` into a shape's stroke width and dashes."""
    if style("stroke") == "none":
        return
    scale = 1.0
    if style("vector-effect") != "none" and to_window.xx * to_window.yy != to_window.xy * to_window.yx:
        largest, least = np.linalg.svd(np.reshape(to_window[:4], (2, 2)), compute_uv=False).tolist()
        if largest > 1.01 * least and not style("stroke").startswith("url("):
            _stroke_apart(shape, style, Transform(*to_window[:4]))
            return
        if largest > 1.25 * least:
            raise cannot_draw("a non-scaling stroke with a gradient or a pattern, on a shape that is stretched,")
        scale = (largest * least) ** -0.5
        shape.set("stroke-width", str(float(style("stroke-width")) * scale))
    dashes = numbers(style("stroke-dasharray"))
    if dashes and (stated := sum(numbers(shape.get("pathLength", "")))) > 0:
        scale = shapes.length(shape) / stated
    if dashes and scale != 1:
        shape.set("stroke-dasharray", " ".join(str(dash * scale) for dash in dashes))
        shape.set("stroke-dashoffset", str(float(style("stroke-dashoffset")) * scale))


def _stroke_apart(shape: Element, style: ComputedStyle, stretch: Transform) -> None:
    """Makes a shape a group of its fill and its stroke, which follows the stretched outline and is not stretched."""
    unmarked = dict.fromkeys(MARKERS, "none")
    stroke = Element("path", unmarked, d=shapes.transformed(shape, stretch), fill="none")
    stroke.attrib |= {"transform": transforms.matrix_text(stretch.inverse()), "pathLength": shape.get("pathLength", "")}
    scale_stroke(stroke, style, Transform())
    fill = Element(shape.tag, shape.attrib, stroke="none", opacity="1", style="")
    shape.tag = "g"
    shape.extend([stroke, fill] if style("paint-order").startswith("stroke") else [fill, stroke])


def in_linear_light(stops: list[Element]) -> Iterator[Element]:
    """Yields a gradient's stops, with enough between them to follow `color-interpolation: linearRGB`."""
    offsets = [sum(numbers(text := stop.get("offset", ""))) / (100 if "%" in text else 1) for stop in stops]
    colours = [Color(stop.get("stop-color", "black")) for stop in stops]
    for stop, each in zip(stops, colours, strict=True):
        each.set("alpha", each.alpha() * float(stop.get("stop-opacity", 1)))
    yield from stops[:1]
    ordered = np.maximum.accumulate(np.clip(offsets, 0, 1))
    for (start, first), (end, last) in pairwise(zip(ordered, colours, strict=True)):
        for share in (1 - np.cos(np.linspace(0, np.pi, 33))) / 2:  # sRGB bends most near black, which is at an end.
            mixed = as_hex(first.mix(last, share, space="srgb-linear", premultiplied=False))
            yield Element("stop", {"offset": str(start + share * (end - start)), "stop-color": mixed})


def _lengths(source: Element, name: str, style: ComputedStyle) -> str:
    """Computes an attribute's lengths. Percentages stay where they may refer to a bounding box or a path."""
    text, axis = source.attrib[name], _LENGTHS[name]
    if not re.search(r"[^-+.,\d\s]", text):
        return text
    keeps_shares = tag_of(source) not in ("line", "text", "tspan")
    units = style.context.lengths(None if axis is None else style.context.viewport[axis])
    try:
        tokens = (each for each in parsed(substituted(parsed(text), style.variables.get, {})) if word(each) != ",")
        return " ".join(
            each.serialize() if keeps_shares and each.type == "percentage" else str(number(each, units))
            for each in tokens
        )
    except INVALID:
        return text
