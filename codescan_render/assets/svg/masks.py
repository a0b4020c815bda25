"""Writes a CSS mask of gradients and embedded pictures as a `<mask>`."""

from itertools import cycle
from xml.etree.ElementTree import Element, SubElement

from codescan_render.assets.svg.cascade import ComputedStyle
from codescan_render.assets.svg.images import EmbeddedImages
from codescan_render.assets.svg.markup import data_uri_bytes, is_svg, parse
from codescan_render.assets.svg.properties import ValueContext
from codescan_render.assets.svg.transforms import Rectangle, position
from codescan_render.assets.svg.values import Tokens, number, parsed, serialised, split, url, word
from codescan_render.core.units import Point

_REPEATS = {"repeat-x": "repeat no-repeat", "repeat-y": "no-repeat repeat"}


def css_mask(style: ComputedStyle, box: Rectangle, painted: Rectangle, images: EmbeddedImages, name: str) -> Element:
    """Returns a mask that is laid out in `box` and covers `painted`. Raises one of `INVALID` if it cannot."""
    mask = Element("mask", _placed(painted), id=name, maskUnits="userSpaceOnUse")
    layers = split(parsed(style("mask-image")))
    mask.set("mask-type", "luminance" if style("mask-mode") == "luminance" else "alpha")
    if layers[1:] and (style("mask-mode") == "luminance" or style("mask-composite") not in ("add", "source-over")):
        raise ValueError(layers)
    lists = (cycle(split(parsed(style(f"mask-{key}")))) for key in ("size", "position", "repeat"))
    for (layer,), sizes, place, repeat in zip(layers, *lists, strict=False):
        if word(layer) == "none" or not all(box[2:]):
            continue
        address, own = images.decoded(link) if (link := url(layer)) else ("", None)
        fit = "none"
        data = data_uri_bytes(link, "picture") if link else b""
        if is_svg(data[: 1 << 16]) and "viewBox" in (root := parse(data)).attrib:
            fit = root.get("preserveAspectRatio", "xMidYMid")
            if all(map(word, sizes)) and all(root.get(side, "%").endswith("%") for side in ("width", "height")):
                sizes = sizes if word(sizes[0]) == "cover" else list(parsed("contain"))  # It has a shape but no size.
        width, height = _tile_size(sizes, own, box[2:], style.context)
        x, y = position(place, style.context.lengths(), (*box[:2], box[2] - width, box[3] - height))
        tile, area = (x, y, width, height), [x, y, width, height]
        for axis, each in enumerate((_REPEATS.get(serialised(repeat), serialised(repeat)).split() * 2)[:2]):
            if {"repeat": True, "no-repeat": False}[each]:
                area[axis::2] = painted[axis::2]
        address = address or images.gradient(layer, (width, height), style.context)
        picture = Element("image", _placed(tile), href=address, preserveAspectRatio=fit)
        if tuple(area) == tile:
            mask.append(picture)
        else:
            key = f"{name}-{len(mask)}"
            pattern = SubElement(mask, "pattern", _placed(tile), id=key, patternUnits="userSpaceOnUse")
            SubElement(pattern, "image", picture.attrib, x="0", y="0")
            SubElement(mask, "rect", _placed(area), fill=f"url(#{key})")
    return mask


def _placed(box: Rectangle | list[float]) -> dict[str, str]:
    return dict(zip(("x", "y", "width", "height"), map(str, box), strict=True))


def _tile_size(sizes: Tokens, own: Point | None, area: Point, context: ValueContext) -> Point:
    """Evaluates `mask-size` for a picture of its `own` size, or for a gradient, which has none."""
    across, down = own or area
    if fit := {"cover": max, "contain": min}.get(word(sizes[0])):
        scale = fit(area[0] / across, area[1] / down)
        return across * scale, down * scale
    given = zip([*sizes, *parsed("auto")], area, strict=False)
    width, height = (None if word(size) == "auto" else number(size, context.lengths(side)) for size, side in given)
    scale = 1 if not own else width / across if width else height / down if height else 1
    return across * scale if width is None else width, down * scale if height is None else height
