"""Rewrites an SVG as the plain SVG 1.1 that resvg knows, with every style computed and written as attributes.

Only what is shown is visited, so nothing that is hidden or unused can get a file refused.
"""

import re
from collections.abc import Callable
from functools import partial
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree.ElementTree import Element, SubElement

from fontTools.misc.transform import Identity, Transform

from codescan_render.assets.svg import shapes, transforms
from codescan_render.assets.svg.attributes import (
    MARKERS,
    TRANSFORMS,
    adapt_primitive,
    copy_element,
    in_linear_light,
    presentation,
    require_initial,
    rotated_offset,
    scale_stroke,
    transform_of,
)
from codescan_render.assets.svg.cascade import Cascade, ComputedStyle, Node, intrinsic_size, transform_attribute
from codescan_render.assets.svg.fonts import FontFaceRule
from codescan_render.assets.svg.foreign_object import has_plain_fallback
from codescan_render.assets.svg.images import EmbeddedImages, LoadPicture
from codescan_render.assets.svg.markup import MOST_ELEMENTS, SVG, href, tag_of
from codescan_render.assets.svg.masks import css_mask
from codescan_render.assets.svg.properties import BOX, INHERITED, PROPERTIES
from codescan_render.assets.svg.shapes import SHAPES
from codescan_render.assets.svg.text import (
    Typesetter,
    paint_decoration,
    paints,
    set_direction,
    span_style,
    text_shadows,
)
from codescan_render.assets.svg.transforms import Rectangle, matrix_text, view_box
from codescan_render.assets.svg.values import (
    INVALID,
    SvgError,
    Token,
    cannot_draw,
    external_link,
    function,
    parsed,
    serialised,
    too_complex,
    url,
    word,
)

_GRAPHICS = *SHAPES, "text", "image", "use", "foreignObject", "flowRoot", "g", "a", "switch", "svg"
_GRADIENTS = "linearGradient", "radialGradient"
_SERVERS = *_GRADIENTS, "pattern"
_OF_VIEWPORT = "x", "y", "viewBox", "preserveAspectRatio", "overflow"


class SharedResources:
    """The fonts, the pictures and the count of elements that an SVG shares with the SVGs that it embeds."""

    def __init__(self, raster_side: int, load_picture: LoadPicture) -> None:
        self.typesetter = Typesetter()
        self.images = EmbeddedImages(raster_side, load_picture, lambda root: Flattener(root, self).flattened())
        self.is_animated, self._visited = False, 0

    def visit(self) -> None:
        self._visited += 1
        if self._visited > MOST_ELEMENTS:
            raise too_complex()


class ParentState(NamedTuple):
    """What a container passes down to its children."""

    style: ComputedStyle
    to_window: Transform
    """The transform from its children's units to the picture's CSS px. Its translation is not kept right."""
    using: tuple[Element, ...] = ()
    """The elements that each enclosing `<use>` copies."""
    decorator: ComputedStyle | None = None
    """The style of the nearest container that sets `text-decoration`."""


class Flattener:
    def __init__(self, root: Element, resources: SharedResources) -> None:
        self._size, self._resources = intrinsic_size(root), resources
        self._cascade = cascade = Cascade(root, self._size)
        self._root = cascade.wrapped(root)
        self._nodes = {node.etree_element: node for node in self._root.iter_subtree()}
        self._font_faces = [FontFaceRule(descriptors) for descriptors in cascade.sheet.font_faces]
        self._defs = Element("defs")
        self._defined: dict[str, Element] = {}
        self._ids: dict[object, str] = {}
        self._styles: dict[Element, ComputedStyle] = {}
        resources.is_animated |= cascade.is_animated

    def flattened(self) -> Element:
        """Returns the new root. The old one's style applies to its CSS box, which is a group around it."""
        source, (width, height) = self._root.etree_element, self._size
        root = Element("svg", xmlns=SVG, width=str(width), height=str(height), viewBox=f"0 0 {width} {height}")
        root.append(self._defs)
        style = self._cascade.style(self._root, self._cascade.initial)
        require_initial(style, *BOX)
        style.values.setdefault("transform-origin", "center")
        SubElement(root, "rect", width="100%", height="100%", fill=style("background-color"))
        root.append(box := self._with_paints(Element("g", presentation(style, self._cascade.initial))))
        fitted = transforms.view_box_transform(source.attrib, self._size)
        inner = style.within((view_box(source.attrib) or (0, 0, width, height))[2:])
        contents = SubElement(box, "g")
        if "border-radius" in style.values:
            corners = f"inset(0 round {style('border-radius')})"
            contents.set("clip-path", self._shape_clip(corners, style, (0, 0, width, height)))
        fitting = {name: source.attrib[name] for name in ("viewBox", "preserveAspectRatio") if name in source.attrib}
        viewport = SubElement(contents, "svg", fitting, width=str(width), height=str(height), overflow="visible")
        viewport.extend(self._children(self._root, ParentState(inner, fitted)))
        self._add_effects(box, style, css_box=(0, 0, width, height))
        return root

    def _children(self, node: Node, parent: ParentState) -> list[Element]:
        """Returns the flattened children of a container."""
        children = [child for child in node.iter_children() if _is_chosen(child.etree_element)]
        if tag_of(node.etree_element) == "switch":
            choices = [child.etree_element for child in children[:2]]
            children = children[1:2] if choices[1:] and has_plain_fallback(*choices) else children[:1]
        return [flat for child in children if (flat := self._graphic(child, parent)) is not None]

    def _graphic(self, node: Node, parent: ParentState, use: ComputedStyle | None = None) -> Element | None:
        """Flattens an element that is drawn where it stands, or where a `<use>` with that style puts it."""
        source = node.etree_element
        style, tag = self._cascade.style(node, parent.style), tag_of(source)
        self._resources.visit()
        if style("display") == "none" and tag != "symbol":
            return None
        flat = self._with_paints(copy_element(source, style, parent.style))
        own = transform_of(style, (0, 0, 0, 0), self._motion(style))
        inside = parent._replace(style=style, to_window=parent.to_window.transform(own))
        if "text-decoration" in style.values:
            inside = inside._replace(decorator=style)
        if tag in ("svg", "symbol"):
            flat = self._viewport(node, flat, inside, use)
        elif tag in ("g", "a", "switch"):
            flat.tag = "g"
            flat.extend(self._children(node, inside))
        elif tag == "use":
            if not self._add_copy(flat, source, inside):
                return None
        elif tag == "text":
            self._add_text(flat, node, style)
            if parent.decorator and "text-decoration" not in style.values:
                own_paint, line_paint = (self._with_paints(paints(each)) for each in (style, parent.decorator))
                paint_decoration(flat, own_paint.attrib, line_paint.attrib)
        elif tag == "flowRoot":
            if "".join(source.itertext()).strip():
                raise SvgError("its flowed text (<flowRoot>) is drawn only by Inkscape. Convert its text to outlines.")
            return None
        elif tag in SHAPES:
            scale_stroke(flat, style, inside.to_window)
        elif style("visibility") != "visible" or not self._resources.images.fill(flat, source):
            return None
        self._add_effects(flat, style, inside.to_window)
        return flat

    def _with_paints(self, flat: Element) -> Element:
        """Points an element's paints and markers at their flattened copies."""
        for name in ("fill", "stroke", *MARKERS):
            if (text := flat.get(name, "")).startswith("url("):
                link, *fallback = parsed(text)
                found = self._linked(url(link), *(["marker"] if name in MARKERS else _SERVERS))
                flat.set(name, f"{found or ''} {serialised(fallback)}".strip() or "none")
        return flat

    def _add_effects(
        self, flat: Element, style: ComputedStyle, to_window: Transform = Identity, css_box: Rectangle | None = None
    ) -> None:
        """Adds an element's transform, clip, mask and filters, once its contents are there to be measured."""

        def box(name: str) -> Rectangle:
            if css_box or name == "view-box":
                return css_box or (0, 0, *style.context.viewport)
            x, y, width, height = shapes.bounds(flat, self._defined)
            edge = float(style("stroke-width")) * (name != "fill-box" and style("stroke") != "none")
            return x - edge / 2, y - edge / 2, width + edge, height + edge

        if style.values.keys() & TRANSFORMS:
            matrix = transform_of(style, box(style("transform-box")), self._motion(style))
            flat.set(transform_attribute(flat.tag), matrix_text(matrix))
        if "clip-path" in style.values:
            tokens = parsed(style("clip-path"))
            if (address := url(tokens[0])) is not None:
                flat.set("clip-path", self._linked(address, "clipPath") or "none")
            else:
                area = box(next(filter(None, map(word, tokens)), "stroke-box"))
                flat.set("clip-path", self._shape_clip(style("clip-path"), style, area))
        if "mask-image" in style.values:
            flat.set("mask", self._mask(style, box))
        filters = [*(text_shadows(style) if flat.tag == "text" else []), *parsed(style.values.get("filter", ""))]
        if drawn := " ".join(filter(None, (self._filter(each, to_window) for each in filters))):
            flat.set("filter", drawn)

    def _motion(self, style: ComputedStyle) -> Transform | None:
        """Returns the transform to an element's place on its `offset-path`, if it has one."""
        if "offset-path" not in style.values:
            return None
        try:
            (shape,), (distance,) = parsed(style("offset-path")), parsed(style("offset-distance"))
            if (address := url(shape)) is None:
                path = PROPERTIES["d"].compute([shape], style.context)
            else:
                linked = self._path_at(address)
                path = "M0 0" if linked is None else shapes.outline(linked)
            return shapes.motion_transform(path, distance, style.context.lengths(), style("offset-rotate"))
        except INVALID:
            raise cannot_draw(f'"offset-path: {style("offset-path"):.40}"') from None

    def _mask(self, style: ComputedStyle, box: Callable[[str], Rectangle]) -> str:
        first, *rest = parsed(style("mask-image"))
        if (address := url(first)) is not None and not address.startswith("data:") and not rest:
            require_initial(style, "mask-mode")
            return self._linked(address, "mask") or "none"
        require_initial(style, "mask-origin", "mask-clip")
        name = f"mask{len(self._defs)}"
        try:
            self._defs.append(css_mask(style, box("fill-box"), box("stroke-box"), self._resources.images, name))
        except INVALID:
            raise cannot_draw(f'the CSS mask "{style("mask-image"):.40}"') from None
        return f"url(#{name})"

    def _filter(self, token: Token, to_window: Transform) -> str | None:
        """Returns one function of `filter`, for an element with that transform."""
        if url(token) is not None:
            return self._linked(url(token), "filter", to_window=to_window)
        if function(token) != "drop-shadow":
            return serialised([token])
        colour = serialised(each for each in token.arguments if each.type == "hash")
        x, y, blur, *_ = *(each.value for each in token.arguments if each.type == "dimension"), 0, 0, 0
        return "drop-shadow({} {}px {}px {}px)".format(colour, *rotated_offset((x, y), to_window), blur)

    def _shape_clip(self, text: str, style: ComputedStyle, box: Rectangle) -> str:
        shape = next(filter(function, [*parsed(text), *parsed("inset(0)")]))
        try:
            path = Element("path", d=shapes.basic_shape(shape, style.context.lengths(), box))
        except INVALID:
            raise cannot_draw(f'the shape "{text:.40}"') from None
        path.set("clip-rule", "evenodd" if "evenodd" in text else "nonzero")
        if function(shape) == "path":
            path.set("transform", f"translate({box[0]} {box[1]})")
        clip = SubElement(self._defs, "clipPath", id=f"clip{len(self._defs)}")
        clip.append(path)
        return f"url(#{clip.get('id')})"

    def _viewport(self, node: Node, flat: Element, inside: ParentState, use: ComputedStyle | None) -> Element:
        """Returns a nested `<svg>` or a `<symbol>` as a group that holds an `<svg>` of a known size."""
        style = inside.style
        sizes = style.values | (use.values if use else {})
        width, height = shapes.size_of(sizes, style.context.viewport)
        moved = {name: flat.attrib.pop(name) for name in _OF_VIEWPORT if name in flat.attrib}
        flat.tag = "g"
        if width and height:
            inner = SubElement(flat, "svg", moved, width=str(width), height=str(height))
            within = style.within((view_box(moved) or (0, 0, width, height))[2:])
            to_window = inside.to_window.transform(transforms.view_box_transform(moved, (width, height)))
            inner.extend(self._children(node, inside._replace(style=within, to_window=to_window)))
        return flat

    def _target(self, address: str | None, kind: str) -> Element | None:
        if address and not address.startswith("#"):
            raise external_link(kind, address)
        return self._cascade.by_id.get(unquote((address or "")[1:]))

    def _define(self, key: object, flatten: Callable[[], Element | None]) -> str:
        """Returns the id of a flattened element in `<defs>`, which is made the first time that `key` asks for it."""
        if key not in self._ids:
            name = self._ids[key] = f"n{len(self._ids)}"
            flat = flatten()
            self._defined[name] = flat = Element("g") if flat is None else flat
            flat.set("id", name)
            self._defs.append(flat)
        return self._ids[key]

    def _add_copy(self, flat: Element, source: Element, inside: ParentState) -> bool:
        """Links a `<use>` to a copy of its target, which inherits this element's style and custom properties."""
        target = self._target(href(source), "drawing")
        if target is None or target in inside.using or not (tag_of(target) == "symbol" or _is_chosen(target)):
            return False
        style, inside = inside.style, inside._replace(using=(*inside.using, target))
        passed_on = [pair for pair in style.values.items() if pair[0] in INHERITED or pair[0] in ("width", "height")]
        key = target, *passed_on, *style.variables.items(), style.context, inside.to_window[:4]
        name = self._define(key, lambda: self._graphic(self._cascade.wrapped(target), inside, style))
        flat.set("href", f"#{name}")
        return True

    def _linked(self, address: str | None, *tags: str, to_window: Transform = Identity) -> str | None:
        """Returns a `url()` of the flattened gradient, mask or the like at that address, if there is one."""
        target = self._target(address, tags[-1])
        if target is not None and tag_of(target) in ("meshgradient", "hatch"):
            raise cannot_draw(f"Inkscape's <{tag_of(target)}>")
        if target is None or tag_of(target) not in tags:
            return None
        name = self._define((target, to_window[:4]), lambda: self._resource(self._nodes[target], to_window))
        return f"url(#{name})"

    def _style_in_place(self, node: Node | None) -> ComputedStyle:
        """Returns the style that an element has where it stands in the file, as its children inherit it."""
        if node is None:
            return self._cascade.initial
        if (source := node.etree_element) not in self._styles:
            style, box = self._cascade.style(node, self._style_in_place(node.parent)), view_box(source.attrib)
            self._styles[source] = style.within(box[2:]) if box and tag_of(source) in ("svg", "symbol") else style
        return self._styles[source]

    def _resource(self, node: Node, to_window: Transform, parent: ComputedStyle | None = None) -> Element:
        """Flattens a paint server, marker, clip, mask or filter, or one of a gradient's or a filter's parts."""
        source, style = node.etree_element, self._style_in_place(node)
        self._resources.visit()
        flat = self._with_paints(copy_element(source, style, parent or self._cascade.initial))
        if flat.get("primitiveUnits") == "objectBoundingBox" and source.find("*/*[@z]") is not None:
            raise cannot_draw('a filter\'s light in "objectBoundingBox" units')
        adapt_primitive(flat, to_window)
        if flat.tag in ("pattern", "marker", "clipPath", "mask"):
            # A clip draws no strokes and may hold no groups. With no scale, `scale_stroke` makes none.
            flat.extend(self._children(node, ParentState(style, Identity.scale(flat.tag != "clipPath"))))
        else:
            parts = (child for child in node.iter_children() if re.match("stop$|fe[A-Z]", tag_of(child.etree_element)))
            flat.extend([self._resource(child, to_window, style) for child in parts])
        address = href(source)
        if flat.tag == "feImage" and address.startswith("#"):
            self._add_copy(flat, source, ParentState(style, Identity))
        elif flat.tag == "feImage" and address:
            flat.set("href", self._resources.images.decoded(address)[0])
        elif flat.tag in _SERVERS and (template := self._linked(address, *_SERVERS)):
            flat.set("href", template[4:-1])
        if style("color-interpolation") == "linearRGB":
            if flat.tag == "mask" and flat.get("mask-type") != "alpha":
                raise cannot_draw('"color-interpolation: linearRGB" on a mask')
            if flat.tag in _GRADIENTS:
                if not len(flat) and "href" in flat.attrib:
                    raise cannot_draw('"color-interpolation: linearRGB" on a gradient that borrows its stops')
                flat[:] = list(in_linear_light(list(flat)))
        if flat.tag in _SERVERS and source.get(transform_attribute(flat.tag)):
            flat.set(transform_attribute(flat.tag), "scale(1)")
        if flat.tag in (*_SERVERS, "clipPath"):
            self._add_effects(flat, style)
        return flat

    def _add_text(self, flat: Element, node: Node, style: ComputedStyle) -> None:
        """Adds the characters and spans within a `<text>`, a `<tspan>` or a `<textPath>`."""
        write = partial(self._resources.typesetter.write, flat, style, self._font_faces)
        write(node.etree_element.text or "")
        for child in node.iter_children():
            source, own = child.etree_element, self._cascade.style(child, style)
            self._resources.visit()
            if tag_of(source) in ("tspan", "a", "textPath") and own("display") != "none" and _conditions_hold(source):
                own = span_style(own, style)
                flat.append(span := self._with_paints(copy_element(source, own, style)))
                if span.tag == "textPath":
                    span.set("href", f"#{self._define(source, partial(self._text_path, source))}")
                self._add_text(span, child, own)
            write(source.tail or "")
        if flat.tag == "text":
            self._resources.typesetter.finish()
        set_direction(flat, style)

    def _text_path(self, source: Element) -> Element | None:
        if "path" in source.attrib:
            return Element("path", d=source.attrib["path"])
        return self._path_at(href(source))

    def _path_at(self, address: str) -> Element | None:
        target = self._target(address, "path")
        if target is None or tag_of(target) not in SHAPES:
            return None
        style = self._style_in_place(self._nodes[target])
        path = copy_element(target, style, style)
        path.set("transform", matrix_text(transform_of(style, (0, 0, *style.context.viewport))))
        return path


def _conditions_hold(source: Element) -> bool:
    """Whether a browser set to English would draw the element. Browsers ignore `requiredFeatures`."""
    languages = [language.strip().partition("-")[0] for language in source.get("systemLanguage", "en").split(",")]
    return "en" in languages and source.get("requiredExtensions", "/xhtml").endswith(("/xhtml", "/MathML"))


def _is_chosen(source: Element) -> bool:
    return tag_of(source) in _GRAPHICS and _conditions_hold(source)
