"""Freezes an SVG's animations. One that ends is shown as it ends, and one that never does is shown as it starts."""

import re
from collections.abc import Iterator, Mapping
from itertools import cycle
from xml.etree.ElementTree import Element

from codescan_render.assets.svg.markup import href, tag_of
from codescan_render.assets.svg.properties import GEOMETRY, PROPERTIES
from codescan_render.assets.svg.shapes import motion_transform
from codescan_render.assets.svg.stylesheet import Declaration
from codescan_render.assets.svg.transforms import attribute_as_css, matrix_text, numbers
from codescan_render.assets.svg.values import NUMBER, cannot_draw, parsed, split

SMIL = "set", "animate", "animateTransform", "animateMotion"
_PART_WAY = "an animation that never ends, and that a negative delay starts part of the way through,"
_TIMED = re.compile(r"\s*([-+]?[\d.]|[\w-]+\.(begin|end|repeat))")
"""The start of a `begin` that needs no click or other event."""


def keyframe_declarations(
    style: Mapping[str, str], keyframes: Mapping[str, Mapping[float, list[Declaration]]]
) -> Iterator[Declaration]:
    """Yields what the CSS animations in an element's style set."""
    names = [getattr(token, "value", "") for part in split(parsed(style["animation-name"])) for token in part[:1]]
    keys = (f"animation-{key}" for key in ("iteration-count", "direction", "fill-mode", "play-state", "delay"))
    lists = (cycle(style.get(key, PROPERTIES[key].initial).replace(" ", "").split(",")) for key in keys)
    for name, count, direction, fill, state, delay in zip(names, *lists, strict=False):
        ends = count != "infinite" and state != "paused"
        if not ends and delay.startswith("-") and any(numbers(delay)) and name in keyframes:
            raise cannot_draw(_PART_WAY)
        if not ends or fill in ("forwards", "both"):
            returns = "alternate" in direction and sum(numbers(count)) % 2 == 0
            at_last_frame = (ends and not returns) != ("reverse" in direction)
            yield from keyframes.get(name, {}).get(100 if at_last_frame else 0, [])


def freeze_smil(root: Element, by_id: Mapping[str, Element]) -> dict[Element, list[Declaration]]:
    """Sets the attributes that SMIL animates, and returns the properties that it animates for each element."""
    declared: dict[Element, list[Declaration]] = {}
    for parent, animation in ((each, child) for each in root.iter() for child in each):
        tag, get = tag_of(animation), animation.get
        if tag not in SMIL:
            continue
        target = by_id.get(href(animation)[1:]) if href(animation) else parent
        ends = "indefinite" not in (get("repeatCount"), get("repeatDur"), get("dur", "indefinite"))
        begins = any(map(_TIMED.match, get("begin", "0s").split(";")))
        if target is None or not begins or (ends and get("fill") != "freeze"):
            continue
        if not ends and tag != "set" and re.match(r"\s*-[0.]*[1-9]", get("begin", "")):
            raise cannot_draw(_PART_WAY)
        name, values = get("attributeName", ""), get("values", "").strip("; \n\t").split(";")
        value = values[-1 if ends else 0].strip() or get("to" if ends or tag == "set" else "from", "")
        is_added = get("additive") == "sum"
        if (ends and not value and get("by")) or (is_added and tag == "animate" and ends):
            raise cannot_draw(f"an <{tag}> that adds to a value")
        if tag == "animateMotion":
            links = (by_id.get(href(child)[1:], child).get("d") for child in animation if tag_of(child) == "mpath")
            path = next(links, None) or get("path") or f"M{value or '0 0'}h0"
            motion = motion_transform(path, parsed("100%" if ends else "0")[0], NUMBER, get("rotate", "0"))
            name, value = "transform", f"{matrix_text(motion)} {target.get('transform', '')}"
        elif tag == "animateTransform" and value:
            value = f"{target.get(name, '') if is_added else ''} {get('type', 'translate')}({value})"
        elif is_added or not value or not re.fullmatch(r"[a-zA-Z][\w:-]*", name):
            continue
        if name in PROPERTIES and name not in GEOMETRY:
            declaration = Declaration(name, attribute_as_css(value) if name == "transform" else value)
            declared.setdefault(target, []).append(declaration)
        if name not in PROPERTIES or name in GEOMETRY or name == "transform":
            target.set(name.removeprefix("xlink:"), value)
    return declared
