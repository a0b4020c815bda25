"""The HTML of a `<foreignObject>`, as far as it can be shown without a browser's layout."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element

from PIL import Image

from codescan_render.assets.svg.gradients import gradient_picture
from codescan_render.assets.svg.markup import tag_of
from codescan_render.assets.svg.properties import ValueContext
from codescan_render.assets.svg.stylesheet import style_attribute
from codescan_render.assets.svg.values import FRACTION, INVALID, SvgError, function, number, parsed
from codescan_render.core.units import Point


def has_plain_fallback(foreign: Element, fallback: Element) -> bool:
    """Whether a `<switch>` follows a `<foreignObject>` with the same words or an image. draw.io may shorten them."""
    if tag_of(foreign) != "foreignObject":
        return False
    said, shown = (re.sub(r"\s", "", "".join(element.itertext())) for element in (foreign, fallback))
    return said == shown if shown else tag_of(fallback) == "image"


def foreign_picture(foreign: Element, size: Point, side: int) -> Image.Image | None:
    """Draws the HTML that needs no layout: nothing at all, or one box that fills the object with a conic gradient.

    That is how Figma exports an angular gradient. Its background blur is a box with only a `backdrop-filter`, which a
    browser does not draw in an `<img>`.
    """
    boxes = list(foreign.iter())[1:]
    words = " ".join("".join(foreign.itertext()).split())
    refusal = SvgError(
        f"""its <foreignObject>{f' ("{words:.40}")' if words else ""} holds HTML, which takes a browser's layout."""
        " Export it with plain SVG text, or as a PNG."
    )
    if words or len(boxes) > 1 or any(not box.tag.endswith("}div") or box.get("class") for box in boxes):
        raise refusal
    style = {name: text for box in boxes for name, text, _ in style_attribute(box.get("style", ""))}
    if set(style) <= {"backdrop-filter", "-webkit-backdrop-filter", "clip-path", "width", "height"}:
        return None
    with suppress(*INVALID):
        (gradient,), (opacity,) = parsed(style.pop("background")), parsed(style.pop("opacity", "1"))
        fills = style in ({"height": "100%"}, {"height": "100%", "width": "100%"})
        if fills and function(gradient) == "conic-gradient":
            return gradient_picture(gradient, size, side, ValueContext(size, size), number(opacity, FRACTION))
    raise refusal
