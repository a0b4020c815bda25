"""Works round two gaps in how resvg composes layers, each by having an `<feImage>` draw part of a flattened SVG."""

from copy import copy
from xml.etree.ElementTree import Element, SubElement

from fontTools.misc.transform import Identity, Transform

from codescan_render.assets.svg.properties import INHERITED
from codescan_render.assets.svg.shapes import contents_transform, own_transform
from codescan_render.assets.svg.transforms import matrix_text
from codescan_render.assets.svg.values import cannot_draw
from codescan_render.core.units import Size

_LAYERS = {"opacity", "clip-path", "mask", "filter"}
_PLUS = "mix-blend-mode:plus-lighter"
_MOST_MARGIN = 2048


def is_layered(root: Element) -> bool:
    """Whether resvg would draw a flattened SVG wrongly, or might, unless it is `composed`."""
    layers = sum(_is_layer(each) or each.tag in ("svg", "marker") for each in root.iterfind(".//*"))
    # One of the layers is the root's viewport, which does not clip.
    return layers > 3 or any(map(_is_plus_lighter, root.iter()))


def composed(root: Element, size: Size) -> list[Element]:
    """Returns the contents of a canvas of that size that shows a flattened root.

    resvg clips each layer to a box that it does not offset by the enclosing layer, so a third nested layer that reaches
    far up or left is lost. Within an `<feImage>` that box starts at the picture's corner, and nothing is lost. Nothing
    is drawn outside that box, so it gets a margin if filters or patterns may read what is off the canvas.
    """
    if not is_layered(root):
        return [root]
    reads_outside = any("filter" in each.attrib or each.tag == "pattern" for each in root.iter())
    canvas = _Canvas(size, min(2 * max(size), _MOST_MARGIN) * reads_outside)
    canvas.rewrite_plus_lighter(root, Identity, 0)
    if any(map(_is_plus_lighter, root.iter())):
        raise cannot_draw('"plus-lighter" within what a <use>, a mask, a pattern or a marker draws')
    return [canvas.defs, Element("g", filter=canvas.filter_showing([root], canvas.margin))]


class _Canvas:
    def __init__(self, size: Size, margin: int) -> None:
        self.size, self.margin, self.defs = size, margin, Element("defs")

    def filter_showing(self, elements: list[Element], margin: int, added: bool = False) -> str:
        """Returns a filter that draws elements in the canvas's pixels, in place of its source or added to it."""
        name = f"layer{len(self.defs)}"
        SubElement(self.defs, "g", id=name, transform=f"translate({margin} {margin})").extend(elements)
        corner = str(0.25 - margin)  # resvg rounds this down, so it must not be a hair under a whole number.
        width, height = (str(side + 2 * margin - 0.5) for side in self.size)
        effect = SubElement(self.defs, "filter", id=f"{name}f", x=corner, y=corner, width=width, height=height)
        effect.attrib |= {"filterUnits": "userSpaceOnUse", "color-interpolation-filters": "sRGB"}
        SubElement(effect, "feImage", href=f"#{name}")
        if added:
            SubElement(effect, "feComposite", in2="SourceGraphic", operator="arithmetic", k2="1", k3="1")
        return f"url(#{name}f)"

    def rewrite_plus_lighter(
        self, group: Element, matrix: Transform, margin: int, inherited: Element | None = None
    ) -> None:
        """Rewrites each `plus-lighter` element in a group as a filter on all that is under it in its layer."""
        matrix = contents_transform(group, matrix)
        margin = self.margin if "filter" in group.attrib else margin
        paints = Element("g", inherited.attrib if inherited is not None else {})
        paints.attrib |= {name: text for name, text in group.items() if name in INHERITED}
        for child in group:
            if child.tag in ("g", "svg"):
                self.rewrite_plus_lighter(child, matrix.transform(own_transform(child)), margin, paints)
        if inherited is not None and not _is_layer(group):
            return
        while parts := _split_at_plus_lighter(group):
            under, light, group[:] = (list(part) for part in parts)
            if matrix.xx * matrix.yy != matrix.xy * matrix.yx:
                source = Element("g", paints.attrib, transform=matrix_text(matrix))
                source.extend(light)
                effect = self.filter_showing([source], margin, added=True)
                group.insert(0, total := Element("g", transform=matrix_text(matrix.inverse()), filter=effect))
                SubElement(total, "g", transform=matrix_text(matrix)).extend(under)


def _split_at_plus_lighter(group: Element) -> tuple[Element, Element, Element] | None:
    """Splits a group into three copies: what is under its first `plus-lighter` element, that element, and the rest."""
    for at, child in enumerate(group):
        if _is_plus_lighter(child):
            light = copy(child)
            light.attrib = child.attrib | {"style": child.attrib["style"].replace(_PLUS, "isolation:isolate")}
            unseen = Element("g", opacity="0")  # This keeps its share of the layer's bounding box.
            unseen.append(light)
            parts: tuple[Element, Element, Element] | None = Element("g"), light, unseen
        else:
            parts = _split_at_plus_lighter(child) if child.tag in ("g", "svg") and not _is_layer(child) else None
        if parts:
            under, alone, over = (Element(group.tag, group.attrib) for _ in range(3))
            under[:], alone[:], over[:] = [*group[:at], parts[0]], [parts[1]], [parts[2], *group[at + 1 :]]
            return under, alone, over
    return None


def _is_plus_lighter(element: Element) -> bool:
    return _PLUS in element.get("style", "")


def _is_layer(element: Element) -> bool:
    return bool(_LAYERS & element.attrib.keys()) or any(key in element.get("style", "") for key in ("blend", "isolat"))
