"""Computes each element's style: the cascade, custom properties and inheritance."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count
from math import inf
from typing import Any, NamedTuple, cast
from xml.etree.ElementTree import Element

from cssselect2 import ElementWrapper  # type: ignore[import-untyped]

from codescan_render.assets.svg.animation import SMIL, freeze_smil, keyframe_declarations
from codescan_render.assets.svg.markup import MOST_ELEMENTS, XML_SPACE, elements_by_id, tag_of
from codescan_render.assets.svg.properties import BOX, GEOMETRY, INHERITED, PROPERTIES, UNDRAWN, ValueContext, computed
from codescan_render.assets.svg.shorthands import CSS_WIDE, longhands
from codescan_render.assets.svg.stylesheet import CssRules, Declaration, Scope, style_attribute
from codescan_render.assets.svg.transforms import attribute_as_css, numbers, view_box
from codescan_render.assets.svg.values import SUBSTITUTION, parsed, substituted, too_complex, within_size_limit
from codescan_render.core.units import Point

Node = Any
"""An element as cssselect2 wraps it, with its parent and siblings."""

_BOXED = "x", "y", "width", "height"
SHAPED_BY = {
    "rect": (*_BOXED, "rx", "ry"),
    "circle": ("cx", "cy", "r"),
    "ellipse": ("cx", "cy", "rx", "ry"),
    **dict.fromkeys(("image", "foreignObject", "svg", "symbol", "use"), _BOXED),
}
"""The geometry attributes of each element that are also CSS properties."""
_CSS_ONLY = (
    "mix-blend-mode isolation translate rotate scale transform-box background-color color-scheme font-kerning"
    " font-feature-settings font-variation-settings text-transform text-shadow white-space border-radius"
    " mask-image mask-position mask-size mask-repeat mask-composite mask-origin mask-clip"
    " offset-path offset-distance offset-rotate"
)
_PRESENTATION = {*PROPERTIES, "font-variant", "mask"} - {*GEOMETRY, *UNDRAWN, *BOX, *_CSS_ONLY.split()}
_ORDER = {name: place for place, name in enumerate(PROPERTIES)}
_MOST_STEPS = 5_000_000
"""The most times that a selector or a declaration may be tried on an element."""


class ComputedStyle(NamedTuple):
    """An element's computed values."""

    values: dict[str, str]
    """The properties that do not have their initial value, and those that might otherwise inherit another."""
    variables: dict[str, str]
    context: ValueContext

    def __call__(self, name: str) -> str:
        return self.values.get(name, PROPERTIES[name].initial)

    def within(self, viewport: Point) -> "ComputedStyle":
        return self._replace(context=self.context._replace(viewport=viewport))


class _Node(ElementWrapper):  # type: ignore[misc]
    """Limits the steps that selectors take through ancestors and siblings, since a long one takes exponential time."""

    @cached_property
    def steps(self) -> Iterator[int]:
        return cast(Iterator[int], self.parent.steps)

    @property
    def ancestors(self) -> Iterator[Node]:
        return self._chain("parent")

    @property
    def previous_siblings(self) -> Iterator[Node]:
        return self._chain("previous")

    def _chain(self, link: str) -> Iterator[Node]:
        node = self
        while node := getattr(node, link):
            if next(self.steps) > _MOST_STEPS:
                raise too_complex()
            yield node


def transform_attribute(tag: str) -> str:
    return "gradientTransform" if tag.endswith("Gradient") else "patternTransform" if tag == "pattern" else "transform"


class Cascade:
    """The styles of one SVG whose size is `window`."""

    def __init__(self, root: Element, window: Point) -> None:
        self.by_id = elements_by_id(root)
        self.initial = ComputedStyle({}, {}, ValueContext(window, window))
        """The style that the root inherits."""
        styles = (each for each in root.iterfind(".//{*}style") if each.get("type", "") in ("", "text/css"))
        applies = CssRules([], window).media_applies
        sheets = ["".join(each.itertext()) for each in styles if applies(parsed(each.get("media", "")))]
        within_size_limit("".join(sheets))
        self.sheet = CssRules(sheets, window)
        self._animated = freeze_smil(root, self.by_id)
        self.is_animated = bool(self.sheet.keyframes) or any(tag_of(element) in SMIL for element in root.iter())
        self._root, self._steps, self._tries = root, count(), 0

    def wrapped(self, element: Element) -> Node:
        """Wraps an element for cssselect2. Any but the root gets a shadow tree of its own, as in a `<use>`."""
        holder = Element("shadow-root")
        holder.append(element)
        top = _Node.from_xml_root(element if element is self._root else holder)
        top.steps = self._steps
        return top if element is self._root else next(top.iter_children())

    def style(self, node: Node, parent: ComputedStyle) -> ComputedStyle:
        """Returns an element's computed style, given that of its parent."""
        element = node.etree_element
        matcher = self.sheet.matcher
        self._tries += len(matcher.other_selectors) + len(matcher.lower_local_name_selectors.get(tag_of(element), ()))
        matches = matcher.match(node)
        self._tries += sum(len(rule.declarations) for *_, rule in matches) + len(parent.variables) // 64
        if self._tries > _MOST_STEPS:
            raise too_complex()
        inline = style_attribute(element.get("style", ""))
        # Of two rules that are equally specific, the one whose `@scope` is nearer wins.
        ranked = ((weight, -_hops(node, rule.scope), order, rule) for weight, order, _, rule in matches)
        rules = [rule for _, nearness, _, rule in sorted(ranked, key=lambda each: each[:3]) if nearness > -inf]
        # Among important declarations, the order of the layers is reversed.
        upwards = sorted(rules, key=lambda rule: rule.layer)
        downwards = sorted(rules, key=lambda rule: [-place for place in rule.layer])
        from_rules = [each for rule in upwards for each in rule.declarations]
        normal = [*_attribute_declarations(element), *from_rules, *inline, *self._animated.get(element, [])]
        important = [each for rule in downwards for each in rule.declarations if each.important]
        important += (each for each in inline if each.important)
        style = self._computed([*normal, *important], parent, element)
        if "animation-name" in style.values:
            animated = keyframe_declarations(style.values, self.sheet.keyframes)
            style = self._computed([*normal, *animated, *important], parent, element)
        if element is self._root:
            return style._replace(context=style.context._replace(root_font_size=style.context.font_size))
        return style

    def _computed(self, declarations: list[Declaration], parent: ComputedStyle, element: Element) -> ComputedStyle:
        """Computes a style from declarations in ascending order of precedence."""
        custom = {name: text for name, text, _ in declarations if name.startswith("--")}
        variables = self._variables(custom, parent, element)
        candidates: dict[str, list[str]] = {}
        for name, text, _ in declarations:
            if SUBSTITUTION.search(text) and longhands(name, "unset"):
                plain, text = text, "unset"
                with suppress(ValueError):
                    text = substituted(parsed(plain), variables.get, element.attrib)
                # If this turns out invalid, no earlier declaration takes its place.
                candidates |= {key: ["unset"] for key in longhands(name, "unset")}
            for key, part in longhands(name, text).items():
                candidates.setdefault(key, []).append(part)
        values = {name: value for name, value in parent.values.items() if name in INHERITED}
        context = parent.context
        for name in sorted(candidates, key=_ORDER.__getitem__):
            tried = (_value(name, text, parent, context) for text in reversed(candidates[name]))
            if (value := next(filter(None, tried), None)) is None:
                continue
            values[name] = value
            if name not in INHERITED and value == PROPERTIES[name].initial and name != "overflow":
                del values[name]
            elif name == "color-scheme":
                context = context._replace(dark="dark" in value and "light" not in value)
            elif name == "font-size":
                context = context._replace(font_size=float(value))
            elif name == "color":
                context = context._replace(colour=value)
        return ComputedStyle(values, variables, context)

    def _variables(self, declared: dict[str, str], parent: ComputedStyle, element: Element) -> dict[str, str]:
        """Returns an element's custom properties, with those that they refer to written into them."""
        registered = self.sheet.registered
        if not declared and not registered:
            return parent.variables
        variables = dict(parent.variables)
        for name, descriptors in registered.items():
            if "initial-value" in descriptors and (name not in variables or descriptors.get("inherits") == "false"):
                variables[name] = descriptors["initial-value"]

        def resolved(name: str) -> str | None:
            text = declared.pop(name, "inherit")
            if text == "initial" or text not in CSS_WIDE:
                variables.pop(name, None)  # So one that refers to itself has no value.
            if text not in CSS_WIDE:
                with suppress(ValueError):
                    variables[name] = substituted(parsed(text), resolved, element.attrib)
            return variables.get(name)

        for name in list(declared):
            resolved(name)
        return variables


def intrinsic_size(root: Element) -> Point:
    """Returns the size in CSS px that an SVG asks for. A browser gives a picture that asks for none 300 by 150."""
    cascade = Cascade(Element(root.tag), (300, 150))
    style = cascade.style(cascade.wrapped(root), cascade.initial.within((0, 0)))
    width, height = (sum(numbers(style(name))) for name in ("width", "height"))
    if box := view_box(root.attrib):
        width = width or (height * box[2] / box[3] if height else box[2])
        height = height or width * box[3] / box[2]
    return width or 300, height or 150


def _hops(node: Node, scope: Scope | None) -> float:
    """Returns a rule's scope proximity: the levels up to its `@scope` root, or infinity if the node is outside it."""
    if not scope:
        return MOST_ELEMENTS
    for hops, each in enumerate((node, *node.ancestors)):
        if any(root.test(each) for root in scope.roots):
            return hops
        if any(limit.test(each) for limit in scope.limits):
            break
    return inf


def _attribute_declarations(element: Element) -> Iterator[Declaration]:
    """Yields the attributes that count as declarations, below any rule."""
    tag = tag_of(element)
    for name, text in element.items():
        if name == transform_attribute(tag):
            yield Declaration("transform", attribute_as_css(text))
        elif name == XML_SPACE:
            yield Declaration("white-space", "pre" if text == "preserve" else "normal")
        elif (name in _PRESENTATION and name != "transform") or name in SHAPED_BY.get(tag, ()):
            yield Declaration(name, text.strip())


def _value(name: str, text: str, parent: ComputedStyle, context: ValueContext) -> str | None:
    """Computes one declaration, with the keywords that refer to the parent. Returns None if it is not valid."""
    keyword = text.lower()
    if keyword in CSS_WIDE:
        inherits = keyword == "inherit" or (keyword != "initial" and name in INHERITED)
        return parent(name) if inherits else PROPERTIES[name].initial
    value = computed(name, text, context)
    if name == "font-weight" and value in ("bolder", "lighter"):
        weight = float(parent(name))
        if value == "bolder":
            return "400" if weight < 350 else "700" if weight < 550 else "900"
        return "100" if weight < 550 else "400" if weight < 750 else "700"
    return value
